"""One Gaussian less a multiple of another."""

from typing import Any

import numpy as np

from distkit import (
    Free,
    Observations,
    Parameter,
    Values,
    cached_property,
    formula,
    parameter,
)
from distkit_gaussian import Gaussian
from distkit_negative_mixture._difference import EPSILON, Difference
from distkit_negative_mixture._fit import best_fit
from distkit_negative_mixture._gaussian_pair import closest_approach, log_density


class NegativeMixture(Difference):
    """The density (f1 - a f2) / (1 - a), for Gaussian densities f1 and f2.

    Parameters
    ----------
    a
        The weight taken away: at least 0, at most `a_star`, and below 1.
    mu1, sigma1
        The mean and standard deviation of f1.
    mu2, sigma2
        The mean and standard deviation of f2.

    Examples
    --------
    >>> import distkit
    >>> mix = distkit.NegativeMixture(a=0.2)
    >>> print(f"{mix.a_star:.4f} {mix.normalization}")
    0.3131 1.25
    """

    name = "negative_mixture"

    a: Parameter = parameter(default=0.2, at_least=0)
    mu1: Parameter = parameter(default=0.0)
    sigma1: Parameter = parameter(default=3.0, above=0)
    mu2: Parameter = parameter(default=1.0)
    sigma2: Parameter = parameter(default=1.0, above=0)

    def _validate(self) -> None:
        a_star = self.a_star
        rounding = EPSILON * (8 - 4 * np.log(np.maximum(a_star, 1e-300)))
        rule = "a must be at most a_star, or the pdf would be negative"
        self._require(self.a <= a_star * (1 + rounding), rule, self.a, a_star=a_star)
        self._require(self.a < 1, "a must be below 1, or no mass is left", self.a)

    @property
    def a_star(self) -> Values:
        """The largest a that gives a density: the minimum of f1 / f2."""
        return self._closest_approach()[1]

    @property
    def x_star(self) -> Values:
        """Where f1 / f2 is least; nan unless sigma1 > sigma2."""
        return self._closest_approach()[0]

    @property
    def normalization(self) -> Values:
        """1 / (1 - a)."""
        return 1 / (1 - self.a)

    def _closest_approach(self) -> tuple[Values, Values]:
        return closest_approach(self.mu1, self.sigma1, self.mu2, self.sigma2)

    @cached_property
    def _parts(self) -> tuple[Gaussian, Gaussian]:
        return Gaussian(self.mu1, self.sigma1), Gaussian(self.mu2, self.sigma2)

    @property
    def _a(self) -> Values:
        return self.a

    def _mean(self) -> Values:
        return self.mu1 + self._combined(0, self.mu2 - self.mu1)

    _logpdf = formula(log_density)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        return best_fit(self, data, free)

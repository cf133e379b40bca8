"""One Gaussian less a multiple of another."""

from functools import cached_property
from typing import Any

import numpy as np

from distkit import Density, Floats, Free, Observations, Parameter, Stream, Values, parameter
from distkit.kernels import (
    KERNEL_BLOCK,
    Generator,
    Vector,
    accepted_draws,
    fma,
    uniform,
)
from distkit.samplers import Rejection
from distkit_gaussian import Gaussian, gaussian_table, standard_gaussian
from distkit_negative_mixture._bound import closest_approach, log_density, share_kept
from distkit_negative_mixture._fit import best_fit

_EPSILON = np.finfo(float).eps


class NegativeMixture(Density):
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
        rounding = _EPSILON * (8 - 4 * np.log(np.maximum(a_star, 1e-300)))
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

    def _combined(self, positive: Values, negative: Values) -> Values:
        return (positive - np.where(self.a > 0, self.a * negative, 0)) / (1 - self.a)

    def _mean(self) -> Values:
        return self.mu1 + self._combined(0, self.mu2 - self.mu1)

    def _hints(self) -> Values:
        return np.concatenate([part._hints() for part in self._parts])

    def _std(self) -> Values:
        # About mu1 and in units of sigma1, so that neither location nor scale costs digits.
        shift, ratio = (self.mu2 - self.mu1) / self.sigma1, self.sigma2 / self.sigma1
        second = self._combined(1, ratio**2 + shift**2)
        return self.sigma1 * np.sqrt(second - self._combined(0, shift) ** 2)

    def _moment(self, order: int) -> Values:
        first, second = (part.moment(order) for part in self._parts)
        return np.where(np.isinf(first), first, self._combined(first, second))

    def _logpdf(self, x: Floats) -> Values:
        return log_density(x, *self._numbers())

    def _cdf(self, x: Floats) -> Values:
        return np.clip(self._combined(*(part._cdf(x) for part in self._parts)), 0, 1)

    def _sf(self, x: Floats) -> Values:
        return np.clip(self._combined(*(part._sf(x) for part in self._parts)), 0, 1)

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        first, second = (part._logsf(x) if upper else part._logcdf(x) for part in self._parts)
        taken = self.a * np.exp(np.where((self.a > 0) & (first > -np.inf), second - first, -np.inf))
        return first + np.log1p(-np.minimum(taken, 1)) - np.log1p(-self.a)

    def _rounding(self, x: Floats) -> Values:
        first = self._parts[0]
        return 1e-13 * np.minimum(first.cdf(x), first.sf(x)) / (1 - self.a)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        return best_fit(self, data, free)

    def _default_sampler(self) -> str:
        if not self._shape:
            return "table"
        # Below this rate, rejection is slower than solving for each quantile.
        return "rejection" if np.all(1 - self.a > 0.002) else "inversion"


@accepted_draws
def _by_rejection(
    random: Generator,
    table: Floats,
    a: Vector,
    mu1: Vector,
    sigma1: Vector,
    mu2: Vector,
    sigma2: Vector,
) -> tuple[Vector, Vector]:
    x = fma(standard_gaussian(random, table), sigma1, mu1)
    return x, uniform(random) < share_kept(x, a, mu1, sigma1, mu2, sigma2)


class NegativeMixtureRejection(Rejection):
    """Proposes from f1 with the bound 1 / (1 - a), and so accepts 1 - a of its proposals."""

    applies_to = NegativeMixture

    def __init__(
        self, density: NegativeMixture, *, proposal: Any = None, bound: Any = None
    ) -> None:
        self._own_envelope = proposal is None and bound is None
        if proposal is None:
            proposal = density._frozen._parts[0]
            bound = density._frozen.normalization if bound is None else bound
        super().__init__(density, proposal=proposal, bound=bound)
        if self._own_envelope:
            # Fewer draws a block where each takes many proposals, so that Ctrl-C is heard.
            self._block = KERNEL_BLOCK >> int(
                -np.log2(np.min(1 - density._frozen.a, initial=1)) * 0.8
            )

    @classmethod
    def _is_ready_for(cls, density: Any) -> bool:
        return bool(np.all(1 - density.a >= cls.lowest_acceptance))

    def _acceptance_rate(self) -> Values:
        return 1 - self.density.a if self._own_envelope else super()._acceptance_rate()

    def _accept(self, x: Floats) -> Values:
        return share_kept(x, *self.density._numbers()) if self._own_envelope else super()._accept(x)

    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        if not self._own_envelope:
            return super()._fill(stream, out)
        d = self.density
        return _by_rejection(
            stream.key, out, gaussian_table(), d.a, d.mu1, d.sigma1, d.mu2, d.sigma2
        )

"""The negative binomial distribution."""

import math
from typing import Any

import numpy as np
import scipy

from distkit import (
    DiscreteDensity,
    Floats,
    Free,
    NoMaximumError,
    Observations,
    Parameter,
    Stream,
    TransformSampler,
    Values,
    converting,
    formula,
    parameter,
)
from distkit.kernels import Vector, elementwise, log, where
from distkit.samplers import fill_in_rounds
from distkit.special import beta_tail, log_beta_tail
from distkit_continuous import Gamma
from distkit_discrete._binomial import log_trials
from distkit_discrete._counts import LARGEST_MEAN, TabledLater
from distkit_discrete._poisson import poisson_draws


@elementwise
def logpmf(k: Vector, n: Vector, p: Vector) -> Vector:
    return where(k == 0.0, n * log(p), log(n / (n + k)) + log_trials(n, where(k > 0.0, k, 1.0), p))


class NegativeBinomial(DiscreteDensity):
    """The failures before the nth success: pmf = C(k + n - 1, k) p^n (1 - p)^k, for k = 0, 1, ...

    Parameters
    ----------
    n
        The number of successes, above 0. It need not be whole.
    p
        The chance of success in each trial, above 0 and at most 1.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.NegativeBinomial(n=3, p=0.25).mean())
    9.0
    """

    name = "negative_binomial"

    n: Parameter = parameter(default=1.0, above=0, at_most=1e300)
    p: Parameter = parameter(default=0.5, above=0, at_most=1)

    def _validate(self) -> None:
        farthest = self.n + 10 * self.n**0.5 + 40  # For the gamma variable of `GammaPoisson`.
        rule = "p must be large enough for draws to stay below 2**53"
        self._require(farthest * (1 - self.p) <= LARGEST_MEAN * self.p, rule, self.p, n=self.n)

    def _support(self) -> tuple[Values, Values]:
        return 0.0, np.where(self.p < 1, math.inf, 0.0)

    def _mean(self) -> Values:
        return self.n * (1 - self.p) / self.p

    def _var(self) -> Values:
        return self._mean() / self.p

    def _moment(self, order: int) -> Values:
        return self._factorial_moments(order, lambda j: (self.n + (j - 1)) * (1 - self.p) / self.p)

    _logpdf = formula(logpmf)

    def _cdf(self, x: Floats) -> Values:
        return beta_tail(self.n, x + 1, self.p, 1 - self.p, False)

    def _sf(self, x: Floats) -> Values:
        return beta_tail(self.n, x + 1, self.p, 1 - self.p, True)

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        return log_beta_tail(self.n, x + 1, self.p, 1 - self.p, upper)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        mean = data.mean
        if "n" not in free or data.low < 0 or (not mean and "p" in free):
            return {"n": self.n, "p": self.n / (self.n + mean)}
        counts = data.tallied()
        excess = counts.spread(mean) ** 2 - mean
        if not mean or (self.p == 1 and "p" not in free):
            raise NoMaximumError("only zeros leave n undetermined")
        if "p" in free and excess <= 0:
            raise NoMaximumError("their variance is not above their mean, so it rises as n grows")

        def slope(log_n: float) -> Values:
            n = math.exp(log_n)
            log_p = -math.log1p(mean / n) if "p" in free else math.log(self.p)
            rise = scipy.special.digamma(counts.x + n) - scipy.special.digamma(n)
            return counts.average(rise) + log_p

        low = high = math.log(mean**2 / excess if "p" in free else mean * self.p / (1 - self.p))
        while slope(low) < 0:
            low -= 0.5
        while slope(high) > 0 and high < 40:
            high += 0.5
        bracketed = slope(high) < 0 < slope(low)
        n = math.exp(scipy.optimize.brentq(slope, low, high, xtol=1e-10) if bracketed else low)
        return {"n": n, "p": n / (n + mean)}

    def _default_sampler(self) -> str:
        return "gamma_poisson"


class _Mixing(TransformSampler):
    _per_element = ("_gamma", "_odds")

    def __init__(self, density: NegativeBinomial) -> None:
        super().__init__(density)
        self._gamma = Gamma(self.density.n).sampler()
        self._odds = (1 - self.density.p) / self.density.p

    def _transform(self, u: Floats) -> Values:
        return self.density._ppf(u)

    @converting
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        rates = self._gamma.draw(stream, len(out))
        rates *= self._odds
        return fill_in_rounds(poisson_draws, stream, out, rates)


class GammaPoisson(TabledLater, _Mixing):
    """Draws a Poisson count whose rate is itself drawn from a gamma law."""

    name = "gamma_poisson"
    applies_to = NegativeBinomial

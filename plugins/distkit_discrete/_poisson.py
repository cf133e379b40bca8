"""The Poisson distribution."""

import math
from typing import Any

import numpy as np

from distkit import (
    DiscreteDensity,
    Floats,
    Free,
    Observations,
    Parameter,
    Values,
    formula,
    parameter,
)
from distkit.kernels import (
    Generator,
    Vector,
    accepted_draws,
    bitmask,
    deviance,
    elementwise,
    exp,
    fma,
    inline,
    log,
    maximum,
    reals,
    sqrt,
    stirling_error,
    uniform,
    where,
)
from distkit.special import gamma_tail, log_gamma_tail
from distkit_discrete._counts import (
    HAT_MARGIN,
    LARGEST_MEAN,
    SMALL_MEAN,
    Hormann,
    TabledLater,
    search_from_zero,
    under_hat,
)


@elementwise
def logpmf(k: Vector, rate: Vector) -> Vector:
    n = maximum(k, 1.0)
    saddle = fma(log(n), -0.5, -0.5 * math.log(2 * math.pi)) - stirling_error(n)
    return where(k == 0.0, -rate, saddle - deviance(n, rate, n - rate))


class Poisson(DiscreteDensity):
    """The Poisson distribution: pmf = rate^k exp(-rate) / k!, for k = 0, 1, ...

    Parameters
    ----------
    rate
        The mean, from 0 to 8e15.

    Examples
    --------
    >>> import distkit
    >>> print(f"{distkit.Poisson(rate=2).pmf(0):.4f}")
    0.1353
    """

    name = "poisson"

    rate: Parameter = parameter(default=1.0, at_least=0, at_most=LARGEST_MEAN)

    def _support(self) -> tuple[Values, Values]:
        return 0.0, np.where(self.rate > 0, math.inf, 0.0)

    def _mean(self) -> Values:
        return self.rate

    def _var(self) -> Values:
        return self.rate

    def _moment(self, order: int) -> Values:
        return self._factorial_moments(order, lambda j: self.rate)

    _logpdf = formula(logpmf)

    def _cdf(self, x: Floats) -> Values:
        return gamma_tail(x + 1, self.rate, True)

    def _sf(self, x: Floats) -> Values:
        return gamma_tail(x + 1, self.rate, False)

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        return log_gamma_tail(x + 1, self.rate, not upper)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        return {"rate": data.mean}

    def _default_sampler(self) -> str:
        return "hormann"


@inline
def hat(rate: Vector) -> tuple[Vector, Vector, Vector]:
    """The constants a, b and area of Hörmann's PTRS."""
    b = fma(sqrt(rate), 2.53, 0.931)
    return fma(b, 0.02483, -0.059), b, HAT_MARGIN * (1.1239 + 1.1328 / (b - 3.4))


@accepted_draws
def poisson_draws(random: Generator, rate: Vector) -> tuple[Vector, Vector]:
    u, v, small = uniform(random), uniform(random), rate < SMALL_MEAN
    k, accepted = reals(0.0), small
    if bitmask(small):
        k, accepted = search_from_zero(u, exp(-rate), rate, reals(0.0), small)
    if bitmask(~small):
        a, b, area = hat(rate)
        proposal, height = under_hat(u, v, a, b, rate, reals(0.43), area)
        passed = (proposal >= 0.0) & (height <= logpmf(proposal, rate))
        k, accepted = where(small, k, proposal), (small & accepted) | (~small & passed)
    return k, accepted


class PoissonSampler(TabledLater, Hormann):
    applies_to = Poisson
    kernel = staticmethod(poisson_draws)

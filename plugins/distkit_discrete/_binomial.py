"""The binomial distribution."""

import math
from typing import Any

import numpy as np

from distkit import (
    DiscreteDensity,
    Floats,
    Free,
    NoMaximumError,
    Observations,
    Parameter,
    Values,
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
    log1p,
    minimum,
    reals,
    sqrt,
    stirling_error,
    uniform,
    where,
)
from distkit.numerics.roots import bisect_integers
from distkit.special import beta_tail, log_beta_tail
from distkit_discrete._counts import (
    HAT_MARGIN,
    SMALL_MEAN,
    Hormann,
    TabledLater,
    search_from_zero,
    under_hat,
)


@inline
def log_trials(wins: Vector, losses: Vector, p: Vector) -> Vector:
    """The log-probability of so many wins and losses, both above 0, in any order."""
    n, q, expected = wins + losses, 1.0 - p, losses * p
    # wins - n p, with what rounding took from each product and from q put back.
    excess = (fma(wins, q, -expected) - fma(losses, p, -expected)) + wins * ((1.0 - q) - p)
    stirling = stirling_error(n) - stirling_error(wins) - stirling_error(losses)
    spread = 0.5 * log((1.0 / wins + 1.0 / losses) * (0.5 / math.pi))
    return stirling + spread - deviance(wins, n * p, excess) - deviance(losses, n * q, -excess)


@elementwise
def logpmf(k: Vector, n: Vector, p: Vector) -> Vector:
    mixed = log_trials(where(k > 0.0, k, 1.0), where(k < n, n - k, 1.0), p)
    if not bitmask((k == 0.0) | (k == n) | (n == 0.0)):
        return mixed
    return where(n == 0.0, 0.0, where(k == 0.0, n * log1p(-p), where(k == n, n * log(p), mixed)))


class Binomial(DiscreteDensity):
    """The successes in n trials: pmf = C(n, k) p^k (1 - p)^(n - k), for k = 0, ..., n.

    Parameters
    ----------
    n
        The number of trials, from 0 to 2**53.
    p
        The chance of success in each, from 0 to 1.

    Examples
    --------
    >>> import distkit
    >>> print(f"{distkit.Binomial(n=4, p=0.5).pmf(2):.4f}")
    0.3750
    """

    name = "binomial"

    n: Parameter = parameter(default=10, at_least=0, integer=True)
    p: Parameter = parameter(default=0.5, at_least=0, at_most=1)

    def _support(self) -> tuple[Values, Values]:
        return self.n * (self.p == 1), self.n * (self.p > 0)

    def _mean(self) -> Values:
        return self.n * self.p

    def _var(self) -> Values:
        return self.n * self.p * (1 - self.p)

    def _moment(self, order: int) -> Values:
        return self._factorial_moments(order, lambda j: (self.n - j + 1) * self.p)

    def _logpdf(self, x: Floats) -> Values:
        return logpmf(x, np.float64(self.n), self.p)

    def _cdf(self, x: Floats) -> Values:
        return beta_tail(x + 1, self.n - x, self.p, 1 - self.p, True)

    def _sf(self, x: Floats) -> Values:
        return beta_tail(x + 1, self.n - x, self.p, 1 - self.p, False)

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        return log_beta_tail(x + 1, self.n - x, self.p, 1 - self.p, not upper)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        mean = data.mean
        if "n" not in free or data.low < 0 or not data.high:
            return {"n": self.n, "p": mean / self.n if self.n else self.p}
        if "p" in free and data.spread(mean) ** 2 >= mean:
            raise NoMaximumError("their variance is not below their mean, so it rises as n grows")
        counts = data.tallied()

        def chance(n: Values) -> Values:
            return mean / n if "p" in free else self.p

        def falls_after(n: Floats) -> Values:
            here, on = (logpmf(counts.x, m, chance(m)) for m in (n.item(), n.item() + 1))
            return np.array([not counts.average(on - here) > 0])

        # The likelihood has one peak in n. Doubling finds it before rounding does.
        high = np.array([data.high])
        while not falls_after(high) and high < 2**52:
            high *= 2
        n = bisect_integers(falls_after, np.array([data.high - 1]), high).item()
        return {"n": n, "p": chance(n)}

    def _default_sampler(self) -> str:
        return "hormann"


@inline
def hat(n: Vector, p: Vector) -> tuple[Vector, Vector, Vector]:
    """The constants a, b and area of Hörmann's BTRS, for p <= 1/2."""
    std = sqrt(n * p * (1.0 - p))
    b = fma(std, 2.53, 1.15)
    peak = (1.0 + 0.05 / (std * std)) / math.sqrt(2.0 * math.pi)  # At least std times any pmf.
    return fma(b, 0.0248, fma(p, 0.01, -0.0873)), b, HAT_MARGIN * (2.83 + 5.1 / b) * peak


@accepted_draws
def _draws(random: Generator, n: Vector, success: Vector) -> tuple[Vector, Vector]:
    p = minimum(success, 1.0 - success)  # Count the rarer outcome.
    u, v, small = uniform(random), uniform(random), n * p < SMALL_MEAN
    k, accepted = reals(0.0), small
    if bitmask(small):
        odds = p / (1.0 - p)
        k, accepted = search_from_zero(u, exp(n * log1p(-p)), fma(n, odds, odds), -odds, small)
    if bitmask(~small):
        a, b, area = hat(n, p)
        proposal, height = under_hat(u, v, a, b, n * p, 0.5 + fma(n, p, -(n * p)), area)
        passed = (proposal >= 0.0) & (height <= logpmf(proposal, n, p))
        k, accepted = where(small, k, proposal), (small & accepted) | (~small & passed)
    return where(success > 0.5, n - k, k), accepted & (k <= n)


class BinomialSampler(TabledLater, Hormann):
    applies_to = Binomial
    kernel = staticmethod(_draws)

    def _arguments(self) -> tuple[Values, Values]:
        return np.float64(self.density.n), self.density.p

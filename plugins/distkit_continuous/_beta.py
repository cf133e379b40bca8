"""The beta distribution."""

import math
from functools import partial
from typing import Any

import numpy as np
import scipy

from distkit import (
    Floats,
    Free,
    NoMaximumError,
    Observations,
    Parameter,
    Values,
    formula,
    parameter,
)
from distkit.fitting import Expansion, averages, newton
from distkit.kernels import (
    Generator,
    Vector,
    accepted_draws,
    bitmask,
    elementwise,
    exp,
    expm1,
    fma,
    inline,
    kernel,
    lane,
    log,
    log1p,
    log_positive,
    maximum,
    minimum,
    reals,
    uniform,
    wanted,
    where,
)
from distkit.special import beta_log_front, beta_log_odds, beta_log_tail, split_odds
from distkit_continuous._digamma import scalar_gaps
from distkit_continuous._elementary import log_quotient, log_quotient_given
from distkit_continuous._gamma import gamma_entropy, gamma_proposal
from distkit_continuous._log_tails import FromGaussians, LogTails
from distkit_continuous._moments import product


@elementwise
def logpdf(x: Vector, a: Vector, b: Vector) -> Vector:
    log_x, log_y = log(x), log1p(-x)
    inside = beta_log_front(a, b, (x, 1.0 - x, log_x, log_y)) - log_x - log_y
    # With a shape of 1 the constant is a b, and at an end of the support it makes no difference.
    powers = where(a == 1.0, 0.0, (a - 1.0) * log_x) + where(b == 1.0, 0.0, (b - 1.0) * log_y)
    plain = (a == 1.0) | (b == 1.0) | (x == 0.0) | (x == 1.0)
    return where(plain, powers + log(a) + log(b), inside) if bitmask(plain) else inside


@elementwise
def _log_tail(x: Vector, upper: Vector, a: Vector, b: Vector) -> Vector:
    return beta_log_tail(a, b, (x, 1.0 - x, log(x), log1p(-x)), upper != 0.0)[0]


@elementwise
def _quantile(q: Vector, upper: Vector, a: Vector, b: Vector) -> Vector:
    s, rest = beta_log_odds(a, b, q, upper != 0.0)
    (x, y, _, _), growth = split_odds(s), expm1(rest)
    step = x * y * growth / fma(x, growth, 1.0)
    return where(x < y, x + step, 1.0 - (y - step))


class Beta(LogTails):
    """The beta distribution: pdf = x^(a - 1) (1 - x)^(b - 1) / B(a, b), from 0 to 1.

    Parameters
    ----------
    a, b
        The shapes, each from 1e-150 to 1e150. The mean is a / (a + b).

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Beta(1, 3).mean())
    0.25
    """

    name = "beta"

    a: Parameter = parameter(default=2.0, above=0)
    b: Parameter = parameter(default=2.0, above=0)

    def _validate(self) -> None:
        for name, shape in ("a", self.a), ("b", self.b):  # So that a / b is a float.
            valid = (shape >= 1e-150) & (shape <= 1e150)
            self._require(valid, f"{name} must be from 1e-150 to 1e150", shape)

    def _support(self) -> tuple[Values, Values]:
        return 0.0, 1.0

    def _std(self) -> Values:
        n = self.a + self.b
        return np.sqrt(self.a / n * (self.b / n)) / np.sqrt(n + 1)

    def _moment(self, order: int) -> Values:
        return product((self.a + k) / (self.a + self.b + k) for k in range(order))

    def _entropy(self) -> Values:
        a, b, n = self.a, self.b, self.a + self.b
        return gamma_entropy(a) + gamma_entropy(b) - gamma_entropy(n) - scipy.special.digamma(n)

    _logpdf = formula(logpdf)
    _log_tail_kernel = staticmethod(_log_tail)
    _quantile_kernel = staticmethod(_quantile)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        for name, end, bound in ("a", data.low, 0), ("b", data.high, 1):
            if not 0 < end < 1 and (end != bound or name in free or getattr(self, name) != 1):
                raise NoMaximumError(f"the density can be infinite at x = {float(end)!r}")
        mean = float(data.mean)
        if not 0 < mean < 1:
            raise NoMaximumError("all the values are on a bound")
        log_x, log_y, dispersion = _about_mean(data, mean)
        if len(free) == 2:
            if not dispersion:
                raise NoMaximumError("all the values are equal")
            n = max(1 / dispersion - 1, 1e-3)
            start = {"a": mean * n, "b": (1 - mean) * n}
            if min(start.values()) > 1e10:  # So narrow that the moments are as good.
                return start
        elif "a" in free:  # Where the mean is tiny, the logarithms say more.
            a = self.b * mean / (1 - mean) + min(self.b, 1 / (1 - math.log(mean) - log_x))
            start = {"a": a, "b": self.b}
        else:
            start = {"a": self.a, "b": self.a * (1 - mean) / mean}
        return newton(partial(_expansion, mean, log_x, log_y), start, free)

    def _default_sampler(self) -> str:
        return "gamma_ratio"


@averages
def _about_mean(x: Vector, mean: Vector) -> tuple[Vector, Vector, Vector]:
    """log x and log(1 - x), less their values at the mean; and (x - mean)^2 over its limit."""
    # A value on a bound comes with a shape held at 1, and its logarithm doesn't count.
    log_x = where(x > 0.0, log_quotient(x, mean), 0.0)
    log_y = where(x < 1.0, log_quotient_given(1.0 - x, 1.0 - mean, mean - x), 0.0)
    return log_x, log_y, (x - mean) / mean * ((x - mean) / (1.0 - mean))


@kernel
def _expansion(mean: float, log_x: float, log_y: float, a: float, b: float) -> Expansion:
    n = a + b
    gap_a, excess_a = scalar_gaps(a)
    gap_b, excess_b = scalar_gaps(b)
    gap_n, excess_n = scalar_gaps(n)
    height = lane(logpdf(reals(mean), reals(a), reals(b)), 0) + (a - 1) * log_x + (b - 1) * log_y
    for_a = math.log(mean) + math.log1p(b / a) + log_x + gap_a - gap_n
    for_b = math.log1p(-mean) + math.log1p(a / b) + log_y + gap_b - gap_n
    p, q = a / n, b / n
    across = -p * (b + q * excess_n)
    bends = (p * (b - p * excess_n) + excess_a, across), (across, q * (a - q * excess_n) + excess_b)
    return height, (a * for_a, b * for_b), bends


@inline
def _share(first: Vector, second: Vector) -> Vector:
    """first / (first + second), right to the last bit near 1 too."""
    least = minimum(first, second) / (first + second)
    return where(first < second, least, 1.0 - least)


@inline
def _relative(log_first: Vector, log_second: Vector) -> tuple[Vector, Vector]:
    """Two numbers, each over the larger, for both may underflow."""
    behind, ratio = log_first < log_second, exp(-abs(log_first - log_second))
    return where(behind, ratio, 1.0), where(behind, 1.0, ratio)


@accepted_draws
def _by_ratio(random: Generator, table: Floats, a: Vector, b: Vector) -> tuple[Vector, Vector]:
    if not wanted(random, (a != 1.0) & (b != 1.0)):  # X or 1 - X is a power of a uniform.
        power = log_positive(uniform(random)) * (1.0 / (a * b))
        return where(b == 1.0, exp(power), -expm1(power)), power < 0.0
    if not wanted(random, maximum(a, b) > 1.0):
        log_first = log_positive(uniform(random)) * (1.0 / a)
        log_second = log_positive(uniform(random)) * (1.0 / b)
        first, second = _relative(log_first, log_second)
        return _share(first, second), exp(maximum(log_first, log_second)) * (first + second) <= 1.0
    first, log_first, first_accepted = gamma_proposal(random, table, a)
    second, log_second, second_accepted = gamma_proposal(random, table, b)
    if bitmask(minimum(a, b) < 1.0):
        factors = _relative(log_first, log_second)
        first, second = first * factors[0], second * factors[1]
    return _share(first, second), first_accepted & second_accepted


class BetaRejection(FromGaussians):
    """Draws X / (X + Y), for X and Y gamma with shapes a and b.

    For two scalar shapes below 1, X and Y are u^(1 / a) and v^(1 / b), accepted if their sum is at
    most 1, as in Jöhnk (1964).
    """

    name = "gamma_ratio"
    applies_to = Beta
    kernel = staticmethod(_by_ratio)

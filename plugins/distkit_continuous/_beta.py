"""The beta distribution."""

import numpy as np
import scipy

from distkit import Floats, Parameter, Values, parameter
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
    log,
    log1p,
    log_positive,
    maximum,
    minimum,
    uniform,
    wanted,
    where,
)
from distkit.special import beta_log_front, beta_log_odds, beta_log_tail, split_odds
from distkit_continuous._gamma import FromGaussians, gamma_entropy, gamma_proposal
from distkit_continuous._log_tails import LogTails, product


@elementwise
def _logpdf(x: Vector, a: Vector, b: Vector) -> Vector:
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

    _logpdf_kernel = staticmethod(_logpdf)
    _log_tail_kernel = staticmethod(_log_tail)
    _quantile_kernel = staticmethod(_quantile)

    def _validate(self) -> None:
        for name, shape in ("a", self.a), ("b", self.b):  # So that a / b is a float.
            valid = (shape >= 1e-150) & (shape <= 1e150)
            self._require(valid, f"{name} must be from 1e-150 to 1e150", shape)

    def _support(self) -> tuple[Values, Values]:
        return 0.0, 1.0

    def _hints(self) -> Values:
        hints = super()._hints()
        return hints[hints < 1 - 1e-9]  # Nearer ones leave too few floats to measure a pole at 1.

    def _std(self) -> Values:
        n = self.a + self.b
        return np.sqrt(self.a / n * (self.b / n)) / np.sqrt(n + 1)

    def _moment(self, order: int) -> Values:
        return product((self.a + k) / (self.a + self.b + k) for k in range(order))

    def _entropy(self) -> Values:
        a, b, n = self.a, self.b, self.a + self.b
        return gamma_entropy(a) + gamma_entropy(b) - gamma_entropy(n) - scipy.special.digamma(n)

    def _default_sampler(self) -> str:
        return "gamma_ratio"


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

"""The inverse Gaussian distribution."""

import math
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
from distkit.fitting import averages
from distkit.kernels import (
    Generator,
    Vector,
    accepted_draws,
    bitmask,
    copysign,
    elementwise,
    exp,
    expm1,
    fma,
    helper,
    inline,
    log,
    maximum,
    minimum,
    polynomial,
    scaled_normal_tail,
    sqrt,
    uniform,
    where,
)
from distkit.special import invert_tail, log_complement, smaller_tail
from distkit_continuous._elementary import scaled_exp
from distkit_continuous._log_tails import FromGaussians, LogTails
from distkit_continuous._moments import product
from distkit_gaussian import standard_gaussian

# Throughout, r = sqrt(shape / x) and z = r (x - mu) / mu, whose square is chi-squared.

_PEAK = 1 / math.sqrt(2 * math.pi)


@inline
def _standardised(x: Vector, mu: Vector, shape: Vector) -> tuple[Vector, Vector]:
    inverse = 1.0 / sqrt(x)
    return (x - mu) * inverse * (sqrt(shape) / mu), sqrt(shape) * inverse


@inline
def _log_front(z: Vector, r: Vector) -> Vector:
    """The log of the density of log x."""
    return fma(-0.5 * z, z, log(minimum(r, 1e300) * _PEAK))


@helper
def _fall(t: Vector) -> Vector:
    """Minus the slope of `scaled_normal_tail`."""
    series = polynomial(1.0 / (t * t), (0.0, 1.0, -3.0, 15.0, -105.0, 945.0, -10395.0))
    return where(t < 40.0, fma(-t, scaled_normal_tail(t), _PEAK), _PEAK * series)


@helper
def _standard_log_tail(z: Vector, r: Vector, upper: Vector) -> Vector:
    # The tails are exp(-z^2 / 2) times a sum and a difference of scaled Gaussian tails.
    near, far, middle = scaled_normal_tail(abs(z)), scaled_normal_tail(fma(r, 2.0, z)), z + r
    log_scaled = log(where(z > 0.0, near - far, near + far))
    close = r < 5e-4 * maximum(middle, 1.0)
    if bitmask(close):  # The difference would cancel, so integrate the slope, by Gauss's rule.
        node = r / math.sqrt(3.0)
        integral = log(r) + log(_fall(middle - node) + _fall(middle + node))
        log_scaled = where(close, integral, log_scaled)
    log_p = where(z * z == math.inf, -math.inf, minimum(fma(-0.5 * z, z, log_scaled), 0.0))
    return where(((z > 0.0) | close) ^ upper, log_complement(log_p), log_p)


@elementwise
def logpdf(x: Vector, mu: Vector, shape: Vector) -> Vector:
    return where(x == 0.0, -math.inf, _log_front(*_standardised(x, mu, shape)) - log(x))


@elementwise
def _log_tail(x: Vector, upper: Vector, mu: Vector, shape: Vector) -> Vector:
    z, r = _standardised(x, mu, shape)
    return _standard_log_tail(z, r, upper != 0.0)


@inline
def _root_ratio(z: Vector, mu: Vector, shape: Vector) -> Vector:
    """sqrt(x / mu), for the larger of the two x that have this z^2. The other is mu^2 / x."""
    k = abs(z) * (0.5 * sqrt(mu / shape))
    return k + sqrt(fma(k, k, 1.0))


@helper
def _at_log(s: Vector, root_shape: Vector, upper: Vector) -> tuple[Vector, Vector, Vector]:
    """What `invert_tail` takes, at s = log(x / mu)."""
    r = root_shape * exp(-0.5 * s)
    z = where(s < 1.0, r * expm1(s), fma(root_shape, exp(0.5 * s), -r))
    return _standard_log_tail(z, r, upper), _log_front(z, r), fma(-z, fma(z, 0.5, r), -0.5)


@elementwise
def _quantile(q: Vector, upper: Vector, mu: Vector, shape: Vector) -> Vector:
    log_q, from_above, z = smaller_tail(q, upper != 0.0)
    # The law lies below its limit for an infinite mu, whose upper tail is under sqrt(shape / x).
    highest = log(shape / mu) - 2.0 * where(from_above, log_q, log_complement(log_q))
    guess = minimum(copysign(2.0 * log(_root_ratio(z, mu, shape)), z), highest)
    s, rest = invert_tail(_at_log, sqrt(shape / mu), log_q, from_above, guess)
    return scaled_exp(s, mu) * exp(rest)


class InverseGaussian(LogTails):
    """The inverse Gaussian: pdf = sqrt(shape / (2 pi x^3)) exp(-shape (x - mu)^2 / (2 mu^2 x)).

    Parameters
    ----------
    mu
        The mean, above 0.
    shape
        Above 0, and within a factor 1e300 of `mu`. The variance is mu^3 / shape.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.InverseGaussian(mu=4, shape=1).std())
    8.0
    """

    name = "inverse_gaussian"
    aliases = ("wald",)

    mu: Parameter = parameter(default=1.0, above=0)
    shape: Parameter = parameter(default=1.0, above=0)

    def _validate(self) -> None:
        valid = abs(np.log10(self.shape) - np.log10(self.mu)) <= 300
        self._require(valid, "shape must be within a factor 1e300 of mu", self.shape, mu=self.mu)

    def _support(self) -> tuple[Values, Values]:
        return 0.0, math.inf

    def _std(self) -> Values:
        return self.mu * np.sqrt(self.mu / self.shape)

    def _moment(self, order: int) -> Values:
        ratios = [1.0]  # Of each moment to the one before it, over mu: Bessel's recurrence.
        for k in range(1, order):
            ratios.append((2 * k - 1) * (self.mu / self.shape) + 1 / ratios[-1])
        return product(self.mu * ratio for ratio in ratios)

    def _entropy(self) -> Values:
        t = 2 * (self.shape / self.mu)
        fraction = 1 / (t + 1 - 1 / (t + 3 - 4 / (t + 5)))
        mean_log = np.log(self.mu) - np.where(t < 500, np.exp(t) * scipy.special.exp1(t), fraction)
        return 1.5 * mean_log + 0.5 * (1 - np.log(self.shape)) - math.log(_PEAK)

    _logpdf = formula(logpdf)
    _log_tail_kernel = staticmethod(_log_tail)
    _quantile_kernel = staticmethod(_quantile)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        mu, low, high = self.mu, np.minimum(x, x0), np.maximum(x, x0)
        slope = (high - mu) / high + (low - mu) / low * (mu / high)  # 1 - mu^2 / (x x0).
        ratio = (x0 - x) / mu * slope * (0.5 * self.shape / mu) - 1.5 * (np.log(x) - np.log(x0))
        return np.where(x == 0, -math.inf, ratio)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        if data.low <= 0:
            raise NoMaximumError("a value is not above 0")
        mu = data.mean if "mu" in free else self.mu
        return {"mu": mu, "shape": mu / _dispersion(data, mu)[0]}

    def _default_sampler(self) -> str:
        return "two_roots"


@averages
def _dispersion(x: Vector, mu: Vector) -> tuple[Vector]:
    return ((x - mu) / mu * ((x - mu) / x),)


@accepted_draws
def _by_roots(random: Generator, table: Floats, mu: Vector, shape: Vector) -> tuple[Vector, Vector]:
    root = _root_ratio(standard_gaussian(random, table), mu, shape)
    ratio = root * root
    # Dividing gives the smaller root, which the quadratic formula would cancel away.
    larger = uniform(random) * (1.0 + ratio) < 1.0
    return where(larger, mu * ratio, mu / ratio), root > 0.0


class InverseGaussianRoots(FromGaussians):
    """Draws z^2, proposes the smaller x that has it, and on rejecting that takes the larger.

    The method is from Michael, Schucany and Haas, "Generating random variates using
    transformations with multiple roots" (1976).
    """

    name = "two_roots"
    applies_to = InverseGaussian
    kernel = staticmethod(_by_roots)

    def _acceptance_rate(self) -> Values:
        return 1.0

"""The gamma distribution."""

import math
from typing import Any

import numpy as np

from distkit import Floats, Free, NoMaximumError, Observations, Parameter, Values, parameter
from distkit.fitting import averages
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
    log_positive,
    minimum,
    rarely,
    reals,
    sqrt,
    stirling_error,
    uniform,
    wanted,
    where,
)
from distkit.special import gamma_log_front, gamma_log_quantile, gamma_log_tail
from distkit_continuous._digamma import digamma_gap, gaps
from distkit_continuous._log_tails import FromGaussians, LogTails
from distkit_continuous._moments import product
from distkit_gaussian import standard_gaussian


@elementwise
def logpdf(x: Vector, shape: Vector, rate: Vector) -> Vector:
    log_x, log_rate = log(x), log(rate)
    inside = gamma_log_front(shape, rate * x, log_rate + log_x, fma(-rate, x, shape)) - log_x
    value = where(x == 0.0, (shape - 1.0) * log_x, inside)
    return where(shape == 1.0, fma(-rate, x, log_rate), value)


@elementwise
def log_ratio(x: Vector, x0: Vector, shape: Vector, rate: Vector) -> Vector:
    power, step = shape - 1.0, (x - x0) / x0
    near = step * (fma(-rate, x0, shape) - 1.0) - power * deviance(reals(1.0), x / x0, -step)
    far = fma(rate, x0 - x, where(power == 0.0, 0.0, power * (log(x) - log(x0))))
    return where(abs(step) < 0.5, near, far)


@elementwise
def _log_tail(x: Vector, upper: Vector, shape: Vector, rate: Vector) -> Vector:
    z = rate * x
    log_z = where(z > 1e-300, log(z), log(rate) + log(x))
    return gamma_log_tail(shape, z, log_z, fma(-rate, x, shape), upper != 0.0)[0]


@elementwise
def _quantile(q: Vector, upper: Vector, shape: Vector, rate: Vector) -> Vector:
    s, rest = gamma_log_quantile(shape, q, upper != 0.0)
    root = exp(0.5 * s)  # A small rate can bring back what the whole power would lose.
    return root * exp(rest) / rate * root


@elementwise
def _entropy_given(shape: Vector, gap: Vector) -> Vector:
    return 0.5 * (log(shape) + math.log(2.0 * math.pi)) + stirling_error(shape) + (shape - 1) * gap


def gamma_entropy(shape: Values) -> Values:
    """The entropy at rate 1."""
    return _entropy_given(shape, digamma_gap(shape))


class GammaLaw(LogTails):
    """A gamma law under any parameters: `_arguments` gives its shape and rate."""

    def _support(self) -> tuple[Values, Values]:
        return 0.0, math.inf

    def _var(self) -> Values:
        return self._mean() / self._arguments()[1]

    def _std(self) -> Values:
        shape, rate = self._arguments()
        return np.sqrt(shape) / rate

    def _moment(self, order: int) -> Values:
        shape, rate = self._arguments()
        return product((shape + k) / rate for k in range(order))

    def _entropy(self) -> Values:
        shape, rate = self._arguments()
        return gamma_entropy(shape) - np.log(rate)

    def _logpdf(self, x: Floats) -> Values:
        return logpdf(x, *self._arguments())

    _log_tail_kernel = staticmethod(_log_tail)
    _quantile_kernel = staticmethod(_quantile)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        return log_ratio(x, x0, *self._arguments())

    def _default_sampler(self) -> str:
        return "marsaglia_tsang"


class Gamma(GammaLaw):
    """The gamma distribution: pdf = rate^shape x^(shape - 1) exp(-rate x) / Gamma(shape).

    Parameters
    ----------
    shape
        Above 0. The mean is shape / rate.
    rate
        Above 0. It is keyword-only, since NumPy and SciPy take a scale.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Gamma(3, rate=2).mean())
    1.5
    """

    name = "gamma"

    shape: Parameter = parameter(default=1.0, above=0)
    rate: Parameter = parameter(default=1.0, above=0, kw_only=True)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        if "shape" in free:
            shape = best_shape(data, None if "rate" in free else self.rate)
        elif data.low <= 0 and self.shape != 1:
            raise NoMaximumError("the density is infinite at x = 0.0")
        else:
            shape = self.shape
        return {"shape": shape, "rate": shape / data.mean}


@averages
def _log_multiple(x: Vector, factor: Vector) -> tuple[Vector]:
    return (log(x * factor),)


@averages
def _deviance(x: Vector, mean: Vector) -> tuple[Vector]:
    """Its mean is log(mean x) - mean(log x), which for narrow data would cancel."""
    return (deviance(mean, x, mean - x) / mean,)


def best_shape(data: Observations, rate: float | None) -> float:
    """The shape of maximum likelihood, for this rate or else for the best one."""
    if data.low <= 0:
        raise NoMaximumError("the density can be infinite at x = 0.0")
    mean = float(data.mean)
    s = -_log_multiple(data, 1 / mean)[0]
    if not 1e-3 < s < 100:
        (s,) = _deviance(data, mean)
    # Both starts are within a few percent, for any data.
    if rate is None:
        if not s:
            raise NoMaximumError("all the values are equal")
        shape = (3 - s + math.hypot(s - 3, math.sqrt(24 * s))) / (12 * s)
    else:
        s -= math.log(rate) + math.log(mean)
        shape = float(np.exp(-s)) + 0.5 if s < 2.22 else 1 / (s - np.euler_gamma)
    held = rate is not None
    for _ in range(8):
        gap, excess = gaps(shape)
        step = shape * (gap - s - held * math.log(shape)) / (excess + held * shape)
        shape *= math.exp(step)
        if abs(step) < 1e-7:
            break
    return shape


@inline
def gamma_proposal(
    random: Generator, table: Floats, shape: Vector
) -> tuple[Vector, Vector, Vector]:
    """g, t and flags: where flagged, g exp(t) is a gamma draw. Below shape 1 it may underflow."""
    if not wanted(random, shape != 1.0):  # An exponential, which needs no test.
        return -log_positive(uniform(random)), reals(0.0), shape == 1.0
    small = shape < 1.0
    d = shape + where(small, 2.0 / 3.0, -1.0 / 3.0)
    w, u = standard_gaussian(random, table) * (1.0 / (3.0 * sqrt(d))), uniform(random)
    root, square = 1.0 + w, w * w
    # The log of the chance is -3d times the integral of t^3 / (1 + t) from 0 to w. This bound on
    # it is tight for a large d, which is just where the full test cancels.
    accepted = u * minimum(root, 1.0) > 0.75 * d * square * square
    if rarely(~accepted):
        integral = fma(square, fma(w, 1.0 / 3.0, -0.5), w) - log_positive(root)
        accepted |= (root > 0.0) & (log_positive(1.0 - u) < -3.0 * d * integral)
    log_factor = reals(0.0)
    if wanted(random, small):  # A draw of shape + 1, times u^(1 / shape).
        log_factor = where(small, log_positive(uniform(random)) * (1.0 / shape), 0.0)
    return d * root * (root * root), log_factor, accepted


@accepted_draws
def _by_rejection(
    random: Generator, table: Floats, shape: Vector, rate: Vector
) -> tuple[Vector, Vector]:
    x, log_factor, accepted = gamma_proposal(random, table, shape)
    if not bitmask(shape < 1.0):
        return x * (1.0 / rate), accepted
    root = exp(0.5 * log_factor)
    return x * root * (1.0 / rate) * root, accepted


class GammaRejection(FromGaussians):
    """Proposes the cube of a shifted Gaussian, and accepts over 95% at any shape.

    The method is from Marsaglia and Tsang, "A simple method for generating gamma variables" (2000).
    """

    name = "marsaglia_tsang"
    applies_to = GammaLaw
    kernel = staticmethod(_by_rejection)

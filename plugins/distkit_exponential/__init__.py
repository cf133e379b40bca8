"""The exponential family."""

import math
from typing import Any

import numpy as np

from distkit import (
    Density,
    Floats,
    Free,
    Observations,
    Parameter,
    Sampler,
    Stream,
    Values,
    hookimpl,
    parameter,
)
from distkit.kernels import (
    KERNEL_BLOCK,
    Generator,
    Vector,
    draws,
    elementwise,
    exp,
    expm1,
    fma,
    inline,
    log,
    log1p,
    log_positive,
    uniform,
    where,
    ziggurat,
)
from distkit.samplers import CompiledInversion, Ziggurat

__all__ = ["Exponential", "ExponentialInversion", "ExponentialZiggurat"]


class Exponential(Density):
    """The exponential distribution: pdf = rate exp(-rate x), for x >= 0.

    Parameters
    ----------
    rate
        The inverse of the mean, above 0. It is keyword-only, since NumPy and SciPy take a scale.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Exponential(rate=4).mean())
    0.25
    """

    name = "exponential"

    rate: Parameter = parameter(default=1.0, above=0, kw_only=True)

    def _support(self) -> tuple[Values, Values]:
        return 0.0, math.inf

    def _mean(self) -> Values:
        return 1 / self.rate

    def _var(self) -> Values:
        return self.rate**-2.0

    def _std(self) -> Values:
        return 1 / self.rate

    def _moment(self, order: int) -> Values:
        # order! / rate^order, with the powers of two kept apart so that neither overflows alone.
        mantissa, exponent = np.frexp(self.rate)
        bits = math.factorial(order).bit_length()
        return np.ldexp(math.factorial(order) / 2**bits / mantissa**order, bits - exponent * order)

    def _entropy(self) -> Values:
        return 1 - np.log(self.rate)

    def _logpdf(self, x: Floats) -> Values:
        return _logpdf(x, self.rate)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        return self.rate * (x0 - x)

    def _pdf(self, x: Floats) -> Values:
        return _pdf(x, self.rate)

    def _cdf(self, x: Floats) -> Values:
        return _cdf(x, self.rate)

    def _logcdf(self, x: Floats) -> Values:
        return _logcdf(x, self.rate)

    def _sf(self, x: Floats) -> Values:
        return _decay(self.rate * x)

    def _logsf(self, x: Floats) -> Values:
        return -self.rate * x

    def _ppf(self, q: Floats) -> Values:
        return _ppf(q, self.rate)

    def _isf(self, q: Floats) -> Values:
        return np.log(q) / -self.rate

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        return {"rate": 1 / data.mean}


@elementwise
def _decay(x: Vector) -> Vector:
    return exp(-x)


@elementwise
def _logpdf(x: Vector, rate: Vector) -> Vector:
    return fma(-rate, x, log(rate))


@elementwise
def _pdf(x: Vector, rate: Vector) -> Vector:
    root = exp(-0.5 * rate * x)  # A large rate can bring back what the whole power would lose.
    return rate * root * root


@elementwise
def _cdf(x: Vector, rate: Vector) -> Vector:
    return -expm1(-rate * x)


@elementwise
def _logcdf(x: Vector, rate: Vector) -> Vector:
    z = rate * x
    near = where(z < 1e-300, log(rate) + log(x), log(_cdf(x, rate)))
    return where(z < 1.0, near, log1p(-exp(-z)))


@elementwise
def _ppf(q: Vector, rate: Vector) -> Vector:
    return log1p(-q) / -rate


@inline
def _standard(random: Generator) -> Vector:
    return -log_positive(1.0 - uniform(random))  # For these uniforms, 1 - u is exact.


@draws
def _by_inversion(random: Generator, rate: Vector) -> Vector:
    return _standard(random) * (1.0 / rate)


class ExponentialInversion(CompiledInversion):
    """Draws -log(1 - u) / rate."""

    applies_to = Exponential
    kernel = staticmethod(_by_inversion)


@inline
def _beyond(random: Generator, x1: float) -> Vector:
    return x1 + _standard(random)


@draws
def _by_ziggurat(random: Generator, table: Floats, rate: Vector) -> Vector:
    return ziggurat(random, table, _decay, _beyond)[0] * (1.0 / rate)


class ExponentialZiggurat(Ziggurat):
    """The ziggurat under exp(-x), with 2048 layers by default."""

    applies_to = Exponential
    default_layers = 2048
    default_x1 = 10.022897068405042
    _block = KERNEL_BLOCK

    _curve = _tail_area = staticmethod(_decay)

    @staticmethod
    def _inverse(y: float) -> float:
        return -math.log(y)

    def _fill(self, stream: Stream, out: Floats) -> bool:
        return _by_ziggurat(stream.key, out, self.table.packed, self.density.rate)


@hookimpl
def distkit_densities() -> list[type[Density]]:
    return [Exponential]


@hookimpl
def distkit_samplers() -> list[type[Sampler]]:
    return [ExponentialZiggurat, ExponentialInversion]

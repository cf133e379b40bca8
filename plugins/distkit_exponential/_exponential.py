"""The exponential distribution."""

import math
from typing import Any

import numpy as np

from distkit import (
    Density,
    Floats,
    Free,
    Observations,
    Parameter,
    Stream,
    Values,
    formula,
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


@elementwise
def _decay(x: Vector) -> Vector:
    return exp(-x)


@elementwise
def logpdf(x: Vector, rate: Vector) -> Vector:
    return fma(-rate, x, log(rate))


@elementwise
def pdf(x: Vector, rate: Vector) -> Vector:
    root = exp(-0.5 * rate * x)  # A large rate can bring back what the whole power would lose.
    return rate * root * root


@elementwise
def cdf(x: Vector, rate: Vector) -> Vector:
    return -expm1(-rate * x)


@elementwise
def logcdf(x: Vector, rate: Vector) -> Vector:
    z = rate * x
    near = where(z < 1e-300, log(rate) + log(x), log(cdf(x, rate)))
    return where(z < 1.0, near, log1p(-exp(-z)))


@elementwise
def ppf(q: Vector, rate: Vector) -> Vector:
    return log1p(-q) / -rate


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

    _logpdf = formula(logpdf)
    _pdf = formula(pdf)
    _cdf = formula(cdf)
    _logcdf = formula(logcdf)
    _ppf = formula(ppf)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        return self.rate * (x0 - x)

    def _sf(self, x: Floats) -> Values:
        return _decay(self.rate * x)

    def _logsf(self, x: Floats) -> Values:
        return -self.rate * x

    def _isf(self, q: Floats) -> Values:
        return np.log(q) / -self.rate

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        return {"rate": 1 / data.mean}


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

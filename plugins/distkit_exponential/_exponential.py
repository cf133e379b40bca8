"""The exponential distribution."""

import math
from typing import Any, ClassVar

import numpy as np

from distkit import (
    Density,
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
    Key,
    Vector,
    draws,
    elementwise,
    exp,
    expm1,
    fill_by_ziggurat,
    fma,
    inline,
    kernel,
    log,
    log1mexp,
    log1p,
    log_positive,
    uniform,
)
from distkit.samplers import CompiledInversion, CompiledZiggurat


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
    return log1mexp(rate * x, log(rate) + log(x))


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

    def _default_sampler(self) -> str:
        return "ziggurat"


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


@inline
def fill_from_exponentials(
    key: Key, out: Floats, table: Floats, place: Any, parameters: tuple[Any, ...]
) -> bool:
    """`kernels.fill_by_ziggurat`, for the table of an `ExponentialZiggurat`."""
    return fill_by_ziggurat(key, out, table, _decay, _beyond, place, parameters)


@inline
def _place(x: Vector, bits: Vector, rate: Vector) -> Vector:
    return x * (1.0 / rate)


@kernel
def _by_ziggurat(key: Key, out: Floats, table: Floats, rate: Values) -> bool:
    return fill_from_exponentials(key, out, table, _place, (rate,))


class ExponentialZiggurat(CompiledZiggurat):
    """The ziggurat under exp(-x), with 2048 layers by default.

    For a function of an exponential, extend it with a `kernel` that takes the family's parameters.
    """

    applies_to: ClassVar[Any] = Exponential
    kernel: ClassVar[Any] = staticmethod(_by_ziggurat)
    default_layers = 2048
    default_x1 = 10.022897068405042

    _curve = _tail_area = staticmethod(_decay)

    @staticmethod
    def _inverse(y: float) -> float:
        return -math.log(y)

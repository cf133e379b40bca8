"""The Laplace distribution."""

import math
from typing import Any

import numpy as np

from distkit import Floats, Free, Observations, Values, formula
from distkit.fitting import averages
from distkit.kernels import (
    Generator,
    Key,
    Vector,
    copysign,
    draws,
    elementwise,
    exp,
    fma,
    inline,
    kernel,
    log,
    log1p,
    log_positive,
    minimum,
    standardised,
    uniform,
    where,
    with_sign,
)
from distkit.samplers import CompiledInversion
from distkit_continuous._moments import shifted_moment
from distkit_continuous._symmetric import Symmetric
from distkit_exponential import ExponentialZiggurat, fill_from_exponentials


@elementwise
def logpdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return -abs(standardised(x, loc, scale)) - (log(scale) + math.log(2.0))


@elementwise
def pdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return exp(logpdf(x, loc, scale))


@elementwise
def cdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    z = standardised(x, loc, scale)
    tail = 0.5 * exp(-abs(z))
    return where(z < 0.0, tail, 1.0 - tail)


@elementwise
def logcdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    z = standardised(x, loc, scale)
    return where(z < 0.0, z - math.log(2.0), log1p(-0.5 * exp(-z)))


@inline
def _both_tails(q: Vector) -> Vector:
    return 2.0 * minimum(q, 1.0 - q)


@elementwise
def ppf(q: Vector, loc: Vector, scale: Vector) -> Vector:
    return fma(copysign(log(_both_tails(q)), q - 0.5), scale, loc)


class Laplace(Symmetric):
    """The Laplace, or double exponential, distribution: pdf = exp(-|z|) / (2 scale).

    Parameters
    ----------
    loc
        The mean; z = (x - loc) / scale.
    scale
        The mean distance from `loc`, above 0.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Laplace(loc=1, scale=2).var())
    8.0
    """

    name = "laplace"

    def _points(self) -> Values:
        return (self.loc,)

    def _var(self) -> Values:
        return 2 * self.scale**2

    def _std(self) -> Values:
        return math.sqrt(2) * self.scale

    def _moment(self, order: int) -> Values:
        series = ((k, 1.0) for k in range(0, order + 1, 2))
        return shifted_moment(order, self.loc, self.scale, series)

    def _entropy(self) -> Values:
        return np.log(self.scale) + (1 + math.log(2))

    _logpdf = formula(logpdf)
    _pdf = formula(pdf)
    _cdf = formula(cdf)
    _sf = formula(cdf, mirrored=True)
    _logcdf = formula(logcdf)
    _logsf = formula(logcdf, mirrored=True)
    _ppf = formula(ppf)
    _isf = formula(ppf, mirrored=True)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        loc = data.median if "loc" in free else self.loc
        return {"loc": loc, "scale": _distance(data, loc)[0]}

    def _default_sampler(self) -> str:
        return "ziggurat"


@averages
def _distance(x: Vector, loc: Vector) -> tuple[Vector]:
    return (abs(x - loc),)


@draws
def _by_inversion(random: Generator, loc: Vector, scale: Vector) -> Vector:
    u = uniform(random)
    return fma(copysign(log_positive(_both_tails(u)), u - 0.5), scale, loc)


class LaplaceInversion(CompiledInversion):
    """Draws loc + scale log(2u) for u below 1/2, and its mirror image above."""

    applies_to = Laplace
    kernel = staticmethod(_by_inversion)


@inline
def _place(x: Vector, bits: Vector, loc: Vector, scale: Vector) -> Vector:
    return fma(with_sign(x, bits), scale, loc)


@kernel
def _by_ziggurat(key: Key, out: Floats, table: Floats, loc: Values, scale: Values) -> bool:
    return fill_from_exponentials(key, out, table, _place, (loc, scale))


class LaplaceZiggurat(ExponentialZiggurat):
    """Draws loc + scale e, with e from the exponential's ziggurat and a random sign."""

    applies_to = Laplace
    symmetric = True
    kernel = staticmethod(_by_ziggurat)

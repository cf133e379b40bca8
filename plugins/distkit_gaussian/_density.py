"""The Gaussian density."""

import math
from typing import Any

import numpy as np

from distkit import Density, Floats, Free, Observations, Parameter, Values, formula, parameter
from distkit.kernels import Vector, elementwise, exp, fma, log, log_ndtr, ndtr, ndtri, standardised

_LOG_SQRT_2PI = 0.5 * math.log(2 * math.pi)


@elementwise
def logpdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    z = standardised(x, loc, scale)
    return fma(-0.5 * z, z, -_LOG_SQRT_2PI - log(scale))


@elementwise
def pdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return exp(logpdf(x, loc, scale))


@elementwise
def cdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return ndtr(standardised(x, loc, scale))


@elementwise
def logcdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return log_ndtr(standardised(x, loc, scale))


@elementwise
def ppf(q: Vector, loc: Vector, scale: Vector) -> Vector:
    return fma(ndtri(q), scale, loc)


class Gaussian(Density):
    """The Gaussian, or normal, distribution: pdf = exp(-z^2 / 2) / (scale sqrt(2 pi)).

    Parameters
    ----------
    loc
        The mean; z = (x - loc) / scale.
    scale
        The standard deviation, above 0.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Gaussian(loc=1, scale=2).cdf(1))
    0.5
    """

    name = "gaussian"
    aliases = ("normal",)

    loc: Parameter = parameter(default=0.0)
    scale: Parameter = parameter(default=1.0, above=0)

    def _mean(self) -> Values:
        return self.loc

    def _var(self) -> Values:
        return self.scale**2

    def _std(self) -> Values:
        return self.scale

    def _moment(self, order: int) -> Values:
        # By Stein's identity, on |loc| so that no overflow meets one of the other sign.
        size = np.abs(self.loc)
        previous, moment = 1.0, size
        for k in range(1, order):
            shifted = np.where(size > 0, size * moment, 0)
            previous, moment = moment, shifted + k * previous * self.scale * self.scale
        return np.copysign(moment, self.loc) if order % 2 else moment

    def _entropy(self) -> Values:
        return np.log(self.scale) + (_LOG_SQRT_2PI + 0.5)

    _logpdf = formula(logpdf)
    _pdf = formula(pdf)
    _cdf = formula(cdf)
    _sf = formula(cdf, mirrored=True)
    _logcdf = formula(logcdf)
    _logsf = formula(logcdf, mirrored=True)
    _ppf = formula(ppf)
    _isf = formula(ppf, mirrored=True)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        return (x0 - x) / self.scale * ((x - self.loc) / 2 + (x0 - self.loc) / 2) / self.scale

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        loc = data.mean if "loc" in free else self.loc
        return {"loc": loc, "scale": data.spread(loc)}

    def _default_sampler(self) -> str:
        return "ziggurat"

    def _truncated_sampler(self) -> str:
        return "robert"

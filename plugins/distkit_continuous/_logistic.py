"""The logistic distribution."""

import math
from typing import Any

import numpy as np
import scipy

from distkit import Floats, Free, Observations, Values, formula
from distkit.fitting import averages, fit_location_scale, location_scale_terms
from distkit.kernels import (
    Generator,
    Vector,
    copysign,
    draws,
    elementwise,
    exp,
    fma,
    log,
    log1p,
    log_positive,
    minimum,
    standardised,
    uniform,
    where,
)
from distkit.samplers import CompiledInversion
from distkit_continuous._elementary import log_quotient_given
from distkit_continuous._moments import shifted_moment
from distkit_continuous._symmetric import Symmetric


@elementwise
def _log_damping(x: Vector, loc: Vector, scale: Vector) -> Vector:
    """log(1 + exp(-|z|)), by which the tail falls short of exp(-|z|)."""
    return log1p(exp(-abs(standardised(x, loc, scale))))


@elementwise
def logpdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return fma(_log_damping(x, loc, scale), -2.0, -abs(standardised(x, loc, scale)) - log(scale))


@elementwise
def pdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    root = exp(-0.5 * abs(standardised(x, loc, scale)))  # A small scale undoes an underflow.
    half = root / fma(root, root, 1.0)
    return half / scale * half


@elementwise
def cdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    z = standardised(x, loc, scale)
    odds = exp(-abs(z))
    return where(z < 0.0, odds, 1.0) / (1.0 + odds)


@elementwise
def logcdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return minimum(standardised(x, loc, scale), 0.0) - _log_damping(x, loc, scale)


@elementwise
def ppf(q: Vector, loc: Vector, scale: Vector) -> Vector:
    return fma(log_quotient_given(q, 1.0 - q, fma(q, 2.0, -1.0)), scale, loc)


class Logistic(Symmetric):
    """The logistic distribution: cdf = 1 / (1 + exp(-z)).

    Parameters
    ----------
    loc
        The mean; z = (x - loc) / scale.
    scale
        The standard deviation times sqrt(3) / pi, above 0.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Logistic().logpdf(-800))
    -800.0
    """

    name = "logistic"

    def _std(self) -> Values:
        return math.pi / math.sqrt(3) * self.scale

    def _moment(self, order: int) -> Values:
        even = range(0, order + 1, 2)
        series = ((k, (2 - 2.0 ** (2 - k)) * scipy.special.zeta(k)) for k in even)
        return shifted_moment(order, self.loc, self.scale, series)

    def _entropy(self) -> Values:
        return np.log(self.scale) + 2

    _logpdf = formula(logpdf)
    _pdf = formula(pdf)
    _cdf = formula(cdf)
    _sf = formula(cdf, mirrored=True)
    _logcdf = formula(logcdf)
    _logsf = formula(logcdf, mirrored=True)
    _ppf = formula(ppf)
    _isf = formula(ppf, mirrored=True)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        at_x, at_x0 = (_log_damping(each, self.loc, self.scale) for each in (x, x0))
        return super()._log_ratio(x, x0) + 2 * (at_x0 - at_x)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        if "scale" not in free:
            return fit_location_scale(_terms, data, {"loc": data.median, "scale": self.scale}, free)
        loc = data.mean if "loc" in free else self.loc
        start = {"loc": loc, "scale": math.sqrt(3) / math.pi * data.spread(loc)}
        return fit_location_scale(_terms, data, start, free)


@averages
def _terms(x: Vector, loc: Vector, scale: Vector) -> tuple[Vector, ...]:
    z = (x - loc) / scale
    odds = exp(-abs(z))
    tail = odds / (1.0 + odds)
    height, slope = fma(log_positive(1.0 + odds), -2.0, -abs(z)), copysign(fma(tail, 2.0, -1.0), -z)
    return location_scale_terms(z, height, slope, 2.0 * tail * (tail - 1.0))


@draws
def _by_inversion(random: Generator, loc: Vector, scale: Vector) -> Vector:
    u = uniform(random)
    return fma(log_positive(u / (1.0 - u)), scale, loc)


class LogisticInversion(CompiledInversion):
    """Draws loc + scale log(u / (1 - u))."""

    applies_to = Logistic
    kernel = staticmethod(_by_inversion)

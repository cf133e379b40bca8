"""The Weibull distribution."""

import math
from typing import Any

import numpy as np
import scipy

from distkit import (
    Density,
    Floats,
    Free,
    NoMaximumError,
    Observations,
    Parameter,
    Values,
    formula,
    parameter,
)
from distkit.kernels import (
    Generator,
    Vector,
    draws,
    elementwise,
    exp,
    expm1,
    log,
    log1mexp,
    log1p,
    log_positive,
    minimum,
    uniform,
    where,
)
from distkit.samplers import CompiledInversion
from distkit_continuous._elementary import (
    exp_difference,
    log_minus_log,
    log_quotient,
    scaled_exp,
    scaled_root,
)
from distkit_continuous._gumbel import fit_gumbel


@elementwise
def logsf(x: Vector, shape: Vector, scale: Vector) -> Vector:
    return -exp(shape * log_quotient(x, scale))


@elementwise
def logpdf(x: Vector, shape: Vector, scale: Vector) -> Vector:
    y = log_quotient(x, scale)
    hazard = exp(shape * y)
    power = where(shape == 1.0, 0.0, (shape - 1.0) * y)
    power = where(y > 0.0, minimum(power, 1e308), power)  # So that inf never meets inf.
    return log(shape) - log(scale) + power - hazard


@elementwise
def pdf(x: Vector, shape: Vector, scale: Vector) -> Vector:
    return exp(logpdf(x, shape, scale))


@elementwise
def cdf(x: Vector, shape: Vector, scale: Vector) -> Vector:
    return -expm1(logsf(x, shape, scale))


@elementwise
def sf(x: Vector, shape: Vector, scale: Vector) -> Vector:
    return exp(logsf(x, shape, scale))


@elementwise
def logcdf(x: Vector, shape: Vector, scale: Vector) -> Vector:
    t = shape * log_quotient(x, scale)
    return log1mexp(exp(t), t)


@elementwise
def ppf(q: Vector, shape: Vector, scale: Vector) -> Vector:
    return scaled_exp(log_minus_log(1.0 - q, log1p(-q)) / shape, scale)


@elementwise
def isf(q: Vector, shape: Vector, scale: Vector) -> Vector:
    return scaled_exp(log_minus_log(q, log(q)) / shape, scale)


class Weibull(Density):
    """The Weibull distribution: sf = exp(-(x / scale)^shape), for x >= 0.

    Parameters
    ----------
    shape
        Above 0. The hazard falls with x for a shape below 1, and rises for one above.
    scale
        The quantile at 1 - 1/e, above 0.

    Examples
    --------
    >>> import distkit
    >>> print(f"{distkit.Weibull(shape=2, scale=10).logsf(30):.1f}")
    -9.0
    """

    name = "weibull"

    shape: Parameter = parameter(default=1.0, above=0)
    scale: Parameter = parameter(default=1.0, above=0)

    def _support(self) -> tuple[Values, Values]:
        return 0.0, math.inf

    def _std(self) -> Values:
        # var = E[X^2] (1 - exp(-d)), for d = log(Gamma(1 + 2t) / Gamma(1 + t)^2). At small t the
        # logarithms cancel, and d / t^2 comes from their Taylor series.
        special, t, k = scipy.special, np.minimum(1 / self.shape, 1e100), np.arange(12, 1, -1)
        log_second = special.gammaln(1 + 2 * t)
        series = np.polyval(special.zeta(k) * (2.0**k - 2) / k, -t)
        reduced = np.where(t < 0.02, series, (log_second - 2 * special.gammaln(1 + t)) / t**2)
        share = t * np.sqrt(reduced * special.exprel(-reduced * t**2))
        return scaled_exp(log_second / 2 + np.log(share), self.scale)

    def _moment(self, order: int) -> Values:
        log_root = scipy.special.gammaln(1 + order / self.shape) / order
        return scaled_exp(log_root, self.scale) ** order

    def _entropy(self) -> Values:
        return np.euler_gamma * (1 - 1 / self.shape) + log_quotient(self.scale, self.shape) + 1

    _logpdf = formula(logpdf)
    _pdf = formula(pdf)
    _cdf = formula(cdf)
    _sf = formula(sf)
    _logcdf = formula(logcdf)
    _logsf = formula(logsf)
    _ppf = formula(ppf)
    _isf = formula(isf)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        t, t0 = (self.shape * log_quotient(each, self.scale) for each in (x, x0))
        rise = log_quotient(x, x0)
        power = np.where(self.shape == 1, 0, rise)
        return (self.shape - 1) * power - exp_difference(t, t0, self.shape * rise)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        if data.low < 0 or (data.low == 0 and ("shape" in free or self.shape != 1)):
            raise NoMaximumError("the density can be infinite at x = 0.0")
        if data.low == 0:
            return {"scale": data.mean}
        # log(unit / X) is Gumbel, with loc = log(unit / scale) and a scale of 1 / shape.
        unit = data.high if "scale" in free else self.scale
        gumbel = fit_gumbel(
            Observations(-log_quotient(data.x, unit), data.weights),
            None if "scale" in free else 0.0,
            None if "shape" in free else 1 / self.shape,
        )
        return {"shape": 1 / gumbel["scale"], "scale": float(scaled_exp(-gumbel["loc"], unit))}


@draws
def _by_inversion(random: Generator, shape: Vector, scale: Vector) -> Vector:
    return scaled_root(-log_positive(1.0 - uniform(random)), shape, scale)


class WeibullInversion(CompiledInversion):
    """Draws scale (-log(1 - u))^(1 / shape)."""

    applies_to = Weibull
    kernel = staticmethod(_by_inversion)

"""The Gumbel distribution."""

import math
from typing import Any

import numpy as np
import scipy

from distkit import Density, Floats, Free, Observations, Parameter, Values, formula, parameter
from distkit.fitting import averages, fit_location_scale, location_scale_terms
from distkit.kernels import (
    Generator,
    Vector,
    draws,
    elementwise,
    exp,
    expm1,
    fma,
    log,
    log1mexp,
    log1p,
    log_positive,
    minimum,
    standardised,
    uniform,
)
from distkit.samplers import CompiledInversion
from distkit_continuous._elementary import exp_difference, log_minus_log
from distkit_continuous._moments import shifted_moment


@elementwise
def logcdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return -exp(-standardised(x, loc, scale))


@elementwise
def logpdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    t = minimum(-standardised(x, loc, scale), 1e308)  # So that inf never meets inf.
    return t - exp(t) - log(scale)


@elementwise
def pdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return exp(logpdf(x, loc, scale))


@elementwise
def cdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return exp(logcdf(x, loc, scale))


@elementwise
def sf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return -expm1(logcdf(x, loc, scale))


@elementwise
def logsf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    return log1mexp(-logcdf(x, loc, scale), -standardised(x, loc, scale))


@elementwise
def ppf(q: Vector, loc: Vector, scale: Vector) -> Vector:
    return fma(log_minus_log(q, log(q)), -scale, loc)


@elementwise
def isf(q: Vector, loc: Vector, scale: Vector) -> Vector:
    return fma(log_minus_log(1.0 - q, log1p(-q)), -scale, loc)


class Gumbel(Density):
    """The Gumbel distribution, of maxima: cdf = exp(-exp(-z)). That of minima is `-Gumbel()`.

    Parameters
    ----------
    loc
        The mode; z = (x - loc) / scale.
    scale
        The standard deviation times sqrt(6) / pi, above 0.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Gumbel(loc=1, scale=2).logcdf(1))
    -1.0
    """

    name = "gumbel"

    loc: Parameter = parameter(default=0.0)
    scale: Parameter = parameter(default=1.0, above=0)

    def _mean(self) -> Values:
        return self.loc + np.euler_gamma * self.scale

    def _std(self) -> Values:
        return math.pi / math.sqrt(6) * self.scale

    def _moment(self, order: int) -> Values:
        # Central moments over k!, from the cumulants (k - 1)! zeta(k).
        zeta, series = scipy.special.zeta(np.arange(2.0, order + 1)), np.eye(1, order + 1)[0]
        for k in range(2, order + 1):
            series[k] = zeta[: k - 1] @ series[k - 2 :: -1] / k
        mean, terms = np.atleast_1d(self._mean()), [(k, c) for k, c in enumerate(series) if c]
        moment, size = (
            shifted_moment(order, shift, self.scale, terms) for shift in (mean, np.abs(mean))
        )
        cancels = (mean < 0) & ~(size / 100 < np.abs(moment))
        moment = self._patched(moment, cancels, lambda d, _: d._summed_moment(order), mean)
        return moment.reshape(self._shape)

    def _summed_moment(self, order: int) -> Values:
        """By the trapezoidal rule, whose error for this integrand is about exp(-pi^2 / step)."""
        step, unit = 1 / 8, np.maximum(np.abs(self.loc), self.scale)
        z = np.arange(-6, 2 * order + 60, step)[:, None]
        x = self.loc / unit + self.scale / unit * z
        terms = order * np.log(np.abs(x)) - z - np.exp(-z)
        total, sign = scipy.special.logsumexp(terms, 0, np.sign(x) ** order, return_sign=True)
        return sign * np.exp(total + math.log(step) + order * np.log(unit))

    def _entropy(self) -> Values:
        return np.log(self.scale) + (1 + np.euler_gamma)

    _logpdf = formula(logpdf)
    _pdf = formula(pdf)
    _cdf = formula(cdf)
    _sf = formula(sf)
    _logcdf = formula(logcdf)
    _logsf = formula(logsf)
    _ppf = formula(ppf)
    _isf = formula(isf)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        t, t0 = (standardised(each, self.loc, -self.scale) for each in (x, x0))
        rise = np.minimum(standardised(x0, x, self.scale), 1e308)
        return rise - exp_difference(t, t0, rise)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        loc, scale = None if "loc" in free else self.loc, None if "scale" in free else self.scale
        return fit_gumbel(data, loc, scale)


def fit_gumbel(data: Observations, loc: float | None, scale: float | None) -> dict[str, float]:
    """The best values of those that are None."""
    if scale is not None:
        shortfall = np.log(data.average(np.exp((data.low - data.x) / scale)))
        return {"loc": data.low - scale * shortfall, "scale": scale}
    free = ("loc", "scale") if loc is None else ("scale",)
    centre = data.mean if loc is None else loc
    # Far down the steep side, each of Newton's steps would gain only one unit of z.
    scale = max(math.sqrt(6) / math.pi * data.spread(centre), (centre - data.low) / 5)
    start = {"loc": centre - np.euler_gamma * scale if loc is None else loc, "scale": scale}
    return fit_location_scale(_terms, data, start, free)


@averages
def _terms(x: Vector, loc: Vector, scale: Vector) -> tuple[Vector, ...]:
    z = (x - loc) / scale
    decay = exp(-z)
    return location_scale_terms(z, -z - decay, decay - 1.0, -decay)


@draws
def _by_inversion(random: Generator, loc: Vector, scale: Vector) -> Vector:
    return fma(log_positive(-log_positive(uniform(random))), -scale, loc)


class GumbelInversion(CompiledInversion):
    """Draws loc - scale log(-log u)."""

    applies_to = Gumbel
    kernel = staticmethod(_by_inversion)

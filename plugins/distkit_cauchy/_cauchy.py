"""The Cauchy distribution."""

import math
from typing import Any

import numpy as np

from distkit import Density, Free, Observations, Parameter, Values, formula, parameter
from distkit.fitting import averages, fit_location_scale, heavy_tailed_start, location_scale_terms
from distkit.kernels import (
    Generator,
    Vector,
    draws,
    elementwise,
    fma,
    inline,
    log,
    log1p,
    maximum,
    minimum,
    polynomial,
    rarely,
    sincospi_small,
    uniform,
    where,
)
from distkit.samplers import CompiledInversion

# atan(t) / (pi t), in t^2, for |t| <= tan(pi / 8): a Chebyshev fit (`mpmath.chebyfit`).
_ATAN = (
    0.3183098861837907, -0.1061032953945962, 0.06366197723656826, -0.0454728408626545,
    0.03536776395752836, -0.028937223043830732, 0.024484536390207076, -0.02120878436777283,
    0.01861082382330881, -0.01602555184476002, 0.012080405834791223, -0.005662858774182443,
)  # fmt: skip


@inline
def _legs(x: Vector, loc: Vector, scale: Vector) -> tuple[Vector, Vector, Vector]:
    """The shorter and the longer of |x - loc| and scale, both times a unit; and that unit.

    It is 1 unless their sum could overflow.
    """
    unit = where(maximum(abs(x - loc), scale) > 1e300, 0.25, 1.0)
    distance = abs(unit * x - unit * loc)
    return minimum(distance, unit * scale), maximum(distance, unit * scale), unit


@elementwise
def pdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    short, long, unit = _legs(x, loc, scale)
    ratio = short / long
    return scale / long * (unit * unit) / fma(ratio * ratio, math.pi, math.pi) / long


@elementwise
def logpdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    short, long, unit = _legs(x, loc, scale)
    ratio, log_pi = short / long, where(unit < 1.0, math.log(16 * math.pi), math.log(math.pi))
    return fma(log(long), -2.0, log(scale) - log_pi) - log1p(ratio * ratio)


@inline
def _nearer_tail(x: Vector, loc: Vector, scale: Vector) -> Vector:
    """As an angle, which keeps what 1/2 + atan(z) / pi would cancel away."""
    short, long, _ = _legs(x, loc, scale)
    steep = short > (math.sqrt(2.0) - 1.0) * long  # Then it is measured from the diagonal.
    t = where(steep, short - long, short) / where(steep, short + long, long)
    angle = fma(t, polynomial(t * t, _ATAN), where(steep, 0.25, 0.0))
    return where(abs(x - loc) > scale, angle, 0.5 - angle)


@elementwise
def cdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    tail = _nearer_tail(x, loc, abs(scale))
    return where((x < loc) ^ (scale < 0.0), tail, 1.0 - tail)


@elementwise
def logcdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    tail = _nearer_tail(x, loc, abs(scale))
    log_tail = log(tail)
    if rarely(tail < 1e-300):
        _, long, unit = _legs(x, loc, abs(scale))
        far = log(abs(scale)) - log(long) + log(unit / math.pi)
        log_tail = where(tail < 1e-300, far, log_tail)
    return where((x < loc) ^ (scale < 0.0), log_tail, log1p(-tail))


@elementwise
def ppf(q: Vector, loc: Vector, scale: Vector) -> Vector:
    # tan(pi (q - 1/2)) is -cot(pi q) and cot(pi (1 - q)), which keep the tails' digits.
    central = abs(q - 0.5) < 0.25
    sin, cos = sincospi_small(where(central, q - 0.5, where(q < 0.5, -q, 1.0 - q)))
    rise, run = scale * where(central, sin, cos), where(central, cos, sin)
    x = loc + rise / run
    if rarely(abs(x) == math.inf):  # The location may bring it back.
        x = where(abs(x) == math.inf, 2.0 * fma(loc, 0.5, 0.5 * rise / run), x)
    return x


class Cauchy(Density):
    """The Cauchy distribution: pdf = scale / (pi ((x - loc)^2 + scale^2)). It has no mean.

    Parameters
    ----------
    loc
        The median.
    scale
        Half the distance between the quartiles, above 0.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Cauchy(loc=1, scale=2).cdf(3))
    0.75
    """

    name = "cauchy"

    loc: Parameter = parameter(default=0.0)
    scale: Parameter = parameter(default=1.0, above=0)

    def _moment(self, order: int) -> Values:
        return math.nan if order % 2 else math.inf

    def _var(self) -> Values:
        return math.nan

    def _entropy(self) -> Values:
        return np.log(self.scale) + math.log(4 * math.pi)

    _logpdf = formula(logpdf)
    _pdf = formula(pdf)
    _cdf = formula(cdf)
    _sf = formula(cdf, mirrored=True)
    _logcdf = formula(logcdf)
    _logsf = formula(logcdf, mirrored=True)
    _ppf = formula(ppf)
    _isf = formula(ppf, mirrored=True)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        loc, scale = None if "loc" in free else self.loc, None if "scale" in free else self.scale
        return fit_location_scale(_terms, data, heavy_tailed_start(data, loc, scale, 1), free)


@averages
def _terms(x: Vector, loc: Vector, scale: Vector) -> tuple[Vector, ...]:
    z = maximum(minimum((x - loc) / scale, 1e50), -1e50)  # Further out, nothing changes.
    near = 1.0 / fma(z, z, 1.0)
    height = logpdf(x, loc, scale) + log(scale)
    return location_scale_terms(z, height, -2.0 * z * near, near * fma(near, -4.0, 2.0))


@draws
def _by_inversion(random: Generator, loc: Vector, scale: Vector) -> Vector:
    return ppf(uniform(random), loc, scale)


class CauchyInversion(CompiledInversion):
    """Draws loc + scale tan(pi (u - 1/2))."""

    applies_to = Cauchy
    kernel = staticmethod(_by_inversion)

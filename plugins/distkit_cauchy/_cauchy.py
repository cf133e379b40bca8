"""The Cauchy distribution."""

import math
from typing import Any

import numpy as np

from distkit import Density, Floats, Free, Observations, Parameter, Values, formula, parameter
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
    sincospi_small,
    uniform,
    where,
)
from distkit.samplers import CompiledInversion


@inline
def _hypotenuse(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    """`long` and r with a^2 + b^2 = long^2 (1 + r), neither of which overflows."""
    long = maximum(abs(a), b)
    ratio = minimum(abs(a), b) / long
    return long, ratio * ratio


@elementwise
def pdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    long, rest = _hypotenuse(x - loc, scale)
    return scale / long / fma(rest, math.pi, math.pi) / long


@elementwise
def logpdf(x: Vector, loc: Vector, scale: Vector) -> Vector:
    long, rest = _hypotenuse(x - loc, scale)
    return fma(log(long), -2.0, log(scale) - math.log(math.pi)) - log1p(rest)


@elementwise
def ppf(q: Vector, loc: Vector, scale: Vector) -> Vector:
    # tan(pi (q - 1/2)) is -cot(pi q) and cot(pi (1 - q)), which keep the tails' digits.
    central = abs(q - 0.5) < 0.25
    sin, cos = sincospi_small(where(central, q - 0.5, where(q < 0.5, -q, 1.0 - q)))
    return loc + scale * where(central, sin, cos) / where(central, cos, sin)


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
    _ppf = formula(ppf)
    _isf = formula(ppf, mirrored=True)

    # The angle keeps the tail that 1/2 + atan(z) / pi would cancel away.

    def _cdf(self, x: Floats) -> Values:
        return np.arctan2(self.scale, self.loc - x) / math.pi

    def _sf(self, x: Floats) -> Values:
        return np.arctan2(self.scale, x - self.loc) / math.pi

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        return np.log(self.scale) - np.log(np.abs(x - self.loc)) - math.log(math.pi)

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

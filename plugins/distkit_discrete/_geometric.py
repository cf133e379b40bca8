"""The geometric distribution."""

import math
from typing import Any

import numpy as np

from distkit import (
    DiscreteDensity,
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
    floor,
    fma,
    inline,
    kernel,
    log,
    log1p,
    log_positive,
    maximum,
    uniform,
    where,
)
from distkit.samplers import CompiledInversion
from distkit_exponential import ExponentialZiggurat, fill_from_exponentials


@elementwise
def logpmf(k: Vector, p: Vector) -> Vector:
    return where(k == 1.0, log(p), fma(k - 1.0, log1p(-p), log(p)))


@elementwise
def cdf(k: Vector, p: Vector) -> Vector:
    return where(k == 1.0, p, -expm1(k * log1p(-p)))


@elementwise
def sf(k: Vector, p: Vector) -> Vector:
    return where(k == 1.0, 1.0 - p, exp(k * log1p(-p)))


# Each quantile rounds to the nearest integer, and lets the function it inverts settle a tie.


@elementwise
def ppf(q: Vector, p: Vector) -> Vector:
    k = maximum(floor(log1p(-q) / log1p(-p) + 0.5), 1.0)
    return where(cdf(k, p) >= q, k, k + 1.0)


@elementwise
def isf(q: Vector, p: Vector) -> Vector:
    k = maximum(floor(log(q) / log1p(-p) + 0.5), 1.0)
    return where(sf(k, p) <= q, k, k + 1.0)


class Geometric(DiscreteDensity):
    """The trials up to and including the first success: pmf = p (1 - p)^(k - 1), for k = 1, 2, ...

    Parameters
    ----------
    p
        The chance of success in each, from 5e-15 to 1. Below that, draws could pass 2**53.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Geometric(p=0.25).mean())
    4.0
    """

    name = "geometric"

    p: Parameter = parameter(default=0.5, at_least=5e-15, at_most=1)

    def _support(self) -> tuple[Values, Values]:
        return 1.0, np.where(self.p < 1, math.inf, 1.0)

    def _mean(self) -> Values:
        return 1 / self.p

    def _var(self) -> Values:
        return (1 - self.p) / self.p**2

    def _moment(self, order: int) -> Values:
        return self._factorial_moments(order, lambda j: (j * (1 - self.p) if j > 1 else 1) / self.p)

    def _entropy(self) -> Values:
        return np.where(self.p < 1, -np.log(self.p) - (1 - self.p) / self.p * np.log1p(-self.p), 0)

    _logpdf = formula(logpmf)
    _cdf = formula(cdf)
    _sf = formula(sf)
    _ppf = formula(ppf)
    _isf = formula(isf)

    def _logsf(self, x: Floats) -> Values:
        return x * np.log1p(-self.p)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        return {"p": 1 / data.mean}

    def _default_sampler(self) -> str:
        return "ziggurat"


@inline
def _trials(exponential: Vector, bits: Any, p: Vector) -> Vector:
    return floor(exponential * (-1.0 / log1p(-p))) + 1.0


@draws
def _by_inversion(random: Generator, p: Vector) -> Vector:
    return _trials(-log_positive(1.0 - uniform(random)), 0, p)


class GeometricInversion(CompiledInversion):
    """Draws 1 + floor(log(1 - u) / log(1 - p))."""

    applies_to = Geometric
    kernel = staticmethod(_by_inversion)


@kernel
def _by_ziggurat(key: Key, out: Floats, table: Floats, p: Values) -> bool:
    return fill_from_exponentials(key, out, table, _trials, (p,))


class GeometricZiggurat(ExponentialZiggurat):
    """Draws 1 + floor(-e / log(1 - p)), with e from the exponential's ziggurat."""

    applies_to = Geometric
    kernel = staticmethod(_by_ziggurat)

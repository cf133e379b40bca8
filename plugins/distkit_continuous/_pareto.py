"""The Pareto distribution."""

import math
from typing import Any

import numpy as np

from distkit import Density, Floats, Free, Observations, Parameter, Values, formula, parameter
from distkit.fitting import averages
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
    uniform,
)
from distkit.samplers import CompiledInversion
from distkit_continuous._elementary import log_quotient, scaled_exp, scaled_root


@elementwise
def logsf(x: Vector, shape: Vector, scale: Vector) -> Vector:
    return -shape * log_quotient(x, scale)


@elementwise
def logpdf(x: Vector, shape: Vector, scale: Vector) -> Vector:
    return log(shape) - log(scale) + logsf(x, shape + 1.0, scale)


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
    y = log_quotient(x, scale)
    return log1mexp(shape * y, log(shape) + log(y))


@elementwise
def ppf(q: Vector, shape: Vector, scale: Vector) -> Vector:
    return scaled_exp(log1p(-q) / -shape, scale)


@elementwise
def isf(q: Vector, shape: Vector, scale: Vector) -> Vector:
    return scaled_exp(log(q) / -shape, scale)


class Pareto(Density):
    """The Pareto distribution: sf = (scale / x)^shape, for x >= scale.

    Parameters
    ----------
    shape
        The tail index, above 0. Moments of this order and higher diverge.
    scale
        The lower end of the support, above 0.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Pareto(shape=3, scale=2).mean())
    3.0
    """

    name = "pareto"

    shape: Parameter = parameter(default=1.0, above=0)
    scale: Parameter = parameter(default=1.0, above=0)

    def _support(self) -> tuple[Values, Values]:
        return self.scale, math.inf

    def _std(self) -> Values:
        shape = self.shape
        return np.where(shape > 2, self.scale / (shape - 1) * np.sqrt(shape / (shape - 2)), np.inf)

    def _moment(self, order: int) -> Values:
        finite = self.shape / (self.shape - order) * self.scale**order
        return np.where(self.shape > order, finite, np.inf)

    def _entropy(self) -> Values:
        return log_quotient(self.scale, self.shape) + 1 / self.shape + 1

    _logpdf = formula(logpdf)
    _pdf = formula(pdf)
    _cdf = formula(cdf)
    _sf = formula(sf)
    _logcdf = formula(logcdf)
    _logsf = formula(logsf)
    _ppf = formula(ppf)
    _isf = formula(isf)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        return logsf(x, self.shape + 1, x0)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        scale = data.low if "scale" in free else self.scale
        return {"shape": 1 / np.float64(_excess(data, scale)[0]), "scale": scale}


@averages
def _excess(x: Vector, scale: Vector) -> tuple[Vector]:
    return (log_quotient(x, scale),)


@draws
def _by_inversion(random: Generator, shape: Vector, scale: Vector) -> Vector:
    return scaled_root(1.0 - uniform(random), -shape, scale)


class ParetoInversion(CompiledInversion):
    """Draws scale (1 - u)^(-1 / shape)."""

    applies_to = Pareto
    kernel = staticmethod(_by_inversion)

"""The lognormal distribution."""

import math
from typing import Any, ClassVar

import numpy as np

from distkit import (
    Density,
    Floats,
    Free,
    NoMaximumError,
    Observations,
    Parameter,
    Values,
    cached_property,
    parameter,
)
from distkit.kernels import (
    Key,
    Vector,
    elementwise,
    exp,
    fma,
    inline,
    kernel,
    log,
    log_ndtr,
    ndtr,
    ndtri,
    reals,
    where,
    with_sign,
)
from distkit_continuous._elementary import log_quotient
from distkit_gaussian import GaussianZiggurat, fill_from_gaussians

_LOG_SQRT_2PI = 0.5 * math.log(2 * math.pi)
# ln 2 in two parts, the first so short that its product with any exponent is exact.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10


@elementwise
def _beyond_log(mu: Vector, mantissa: Vector, exponent: Vector) -> Vector:
    """mu - log(mantissa 2^exponent), where the two agree to rounding."""
    head = fma(exponent, -_LN2_HIGH, mu)
    r = fma(exponent, -_LN2_LOW, head)
    # exp(r) = high + low by Taylor's series, with each rounding error carried in low.
    high, low = reals(1.0), reals(0.0)
    for n in range(24, 0, -1):
        term = high * r / n
        product = term * n
        error = (fma(high, r, -product) - fma(term, n, -product) + low * r) / n
        high = 1.0 + term
        low = (1.0 - high) + term + error
    return fma(exponent, -_LN2_LOW, head - r) + (high - mantissa + low) / high


@elementwise
def _standardised(x: Vector, unit: Vector, shift: Vector, sigma: Vector) -> Vector:
    return (log_quotient(x, unit) - shift) / sigma


@elementwise
def logpdf(x: Vector, unit: Vector, shift: Vector, sigma: Vector) -> Vector:
    y = log_quotient(x, unit)
    z = (y - shift) / sigma
    return where(x > 0.0, fma(-0.5 * z, z, -(log(unit) + log(sigma) + _LOG_SQRT_2PI) - y), y)


@elementwise
def pdf(x: Vector, unit: Vector, shift: Vector, sigma: Vector) -> Vector:
    return exp(logpdf(x, unit, shift, sigma))


@elementwise
def cdf(x: Vector, unit: Vector, shift: Vector, sigma: Vector) -> Vector:
    return ndtr(_standardised(x, unit, shift, sigma))


@elementwise
def logcdf(x: Vector, unit: Vector, shift: Vector, sigma: Vector) -> Vector:
    return log_ndtr(_standardised(x, unit, shift, sigma))


@elementwise
def ppf(q: Vector, unit: Vector, shift: Vector, sigma: Vector) -> Vector:
    return unit * exp(fma(ndtri(q), sigma, shift))


class Lognormal(Density):
    """The lognormal distribution: that of exp(Y), for a Gaussian Y.

    Parameters
    ----------
    mu
        The mean of log X.
    sigma
        The standard deviation of log X, above 0.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Lognormal(mu=0, sigma=2).median())
    1.0
    """

    name = "lognormal"

    mu: Parameter = parameter(default=0.0)
    sigma: Parameter = parameter(default=1.0, above=0)

    @cached_property
    def _anchor(self) -> tuple[Values, Values]:
        """`unit` and `shift`, with mu = log(unit) + shift.

        The unit is 1, unless the law is so narrow that rounding log x would blur it.
        """
        size = abs(self.mu)
        narrow = (1e-3 * size > self.sigma) & (size < 709)
        if not (narrow.any() if self._shape else narrow):
            return 1.0, self.mu
        unit = np.exp(np.where(narrow, self.mu, 0))
        return unit, np.where(narrow, _beyond_log(self.mu, *np.frexp(unit)), self.mu)[()]

    def _support(self) -> tuple[Values, Values]:
        return 0.0, math.inf

    def _std(self) -> Values:
        sigma = self.sigma
        share = np.where(sigma < 1e-100, sigma, np.sqrt(-np.expm1(-(sigma**2))))
        return np.exp(self.mu + sigma**2 + np.log(share))

    def _moment(self, order: int) -> Values:
        return np.exp(order * (self.mu + order / 2 * self.sigma**2))

    def _entropy(self) -> Values:
        return self.mu + np.log(self.sigma) + (_LOG_SQRT_2PI + 0.5)

    def _logpdf(self, x: Floats) -> Values:
        return logpdf(x, *self._anchor, self.sigma)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        z, z0 = (_standardised(each, *self._anchor, self.sigma) for each in (x, x0))
        return np.where(x > 0, log_quotient(x0, x) * (1 + (z + z0) / 2 / self.sigma), -np.inf)

    def _pdf(self, x: Floats) -> Values:
        return pdf(x, *self._anchor, self.sigma)

    # The upper tail is the lower tail with sigma negated.

    def _cdf(self, x: Floats) -> Values:
        return cdf(x, *self._anchor, self.sigma)

    def _sf(self, x: Floats) -> Values:
        return cdf(x, *self._anchor, -self.sigma)

    def _logcdf(self, x: Floats) -> Values:
        return logcdf(x, *self._anchor, self.sigma)

    def _logsf(self, x: Floats) -> Values:
        return logcdf(x, *self._anchor, -self.sigma)

    def _ppf(self, q: Floats) -> Values:
        return ppf(q, *self._anchor, self.sigma)

    def _isf(self, q: Floats) -> Values:
        return ppf(q, *self._anchor, -self.sigma)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        if data.low <= 0:
            raise NoMaximumError("a value is not above 0")
        logs = Observations(np.log(data.x), data.weights)
        mu = logs.mean if "mu" in free else self.mu
        return {"mu": mu, "sigma": logs.spread(mu)}

    def _default_sampler(self) -> str:
        return "ziggurat"


@inline
def _place(x: Vector, bits: Vector, unit: Vector, shift: Vector, sigma: Vector) -> Vector:
    return unit * exp(fma(with_sign(x, bits), sigma, shift))


@kernel
def _by_ziggurat(key: Key, out: Floats, table: Floats, *parameters: Values) -> bool:
    return fill_from_gaussians(key, out, table, _place, parameters)


class LognormalZiggurat(GaussianZiggurat):
    """Draws exp(mu + sigma z), with z from the Gaussian's ziggurat."""

    applies_to: ClassVar[Any] = Lognormal
    kernel = staticmethod(_by_ziggurat)

    def _arguments(self) -> tuple[Any, ...]:
        return *self.density._anchor, self.density.sigma

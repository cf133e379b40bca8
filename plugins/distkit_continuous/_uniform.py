"""The uniform distribution."""

import math
import sys
from typing import Any

import numpy as np

from distkit import Density, Floats, Free, Observations, Parameter, Values, parameter
from distkit.kernels import Generator, Vector, draws, elementwise, fma, log, uniform, where
from distkit.samplers import CompiledInversion
from distkit_continuous._elementary import log_quotient_given


@elementwise
def _log_width(low: Vector, high: Vector) -> Vector:
    # Next to a width of 1, what rounding took from it is much of the logarithm.
    width = high - low
    lost = where(high > -low, (high - width) - low, high - (width + low))
    return log(width) + lost / width


@elementwise
def cdf(x: Vector, start: Vector, end: Vector) -> Vector:
    return (x - start) / (end - start)


@elementwise
def logcdf(x: Vector, start: Vector, end: Vector) -> Vector:
    return log_quotient_given(abs(x - start), abs(end - start), -abs(end - x))


@elementwise
def ppf(q: Vector, start: Vector, end: Vector) -> Vector:
    # From the nearer end, whose digits the width may have lost.
    return where(q <= 0.5, fma(q, end - start, start), fma(q - 1.0, end - start, end))


class Uniform(Density):
    """The uniform distribution: pdf = 1 / (high - low), for low <= x <= high.

    Parameters
    ----------
    low
        The lower end.
    high
        The upper end, above `low` by a width that a float can hold.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Uniform(low=1, high=5).cdf(2))
    0.25
    """

    name = "uniform"

    low: Parameter = parameter(default=0.0)
    high: Parameter = parameter(default=1.0)

    def _validate(self) -> None:
        low, high = self.low, self.high
        if not self._shape and 0 < float(high) - float(low) < math.inf:
            return  # The usual case, without NumPy's overhead.
        self._require(low < high, "low must be below high", low, high=high)
        if low.min(initial=0) > -1e300 and high.max(initial=0) < 1e300:
            return
        fits = 0.5 * high - 0.5 * low <= 0.5 * sys.float_info.max
        self._require(fits, "low must be within the largest float of high", low, high=high)

    def _support(self) -> tuple[Values, Values]:
        return self.low, self.high

    def _mean(self) -> Values:
        return self.low / 2 + self.high / 2

    def _var(self) -> Values:
        return (self.high - self.low) * ((self.high - self.low) / 12)

    def _std(self) -> Values:
        return (self.high - self.low) / math.sqrt(12)

    def _moment(self, order: int) -> Values:
        # far^order (1 - r^n) / (n (1 - r)), for n = order + 1 and the ends' ratio r in [-1, 1).
        n, middle = order + 1, self._mean()
        far = np.maximum(-self.low, self.high)
        near = np.minimum(np.abs(self.low), np.abs(self.high))
        rest = -np.expm1(n * np.log1p((near - far) / far))
        rest = np.where((self.low < 0) & (self.high > 0) & (n % 2 == 1), 2 - rest, rest)
        root = far ** (order / 2)
        size = np.where(rest > 0, root * (rest / n / ((self.high - self.low) / far)) * root, 0)
        return np.copysign(size, middle) if order % 2 else size

    def _entropy(self) -> Values:
        return _log_width(self.low, self.high)

    def _logpdf(self, x: Floats) -> Values:
        return -self._entropy()

    def _pdf(self, x: Floats) -> Values:
        return 1 / (self.high - self.low)

    # The upper tail is the lower tail with the ends swapped.

    def _cdf(self, x: Floats) -> Values:
        return cdf(x, self.low, self.high)

    def _sf(self, x: Floats) -> Values:
        return cdf(x, self.high, self.low)

    def _logcdf(self, x: Floats) -> Values:
        return logcdf(x, self.low, self.high)

    def _logsf(self, x: Floats) -> Values:
        return logcdf(x, self.high, self.low)

    def _ppf(self, q: Floats) -> Values:
        return ppf(q, self.low, self.high)

    def _isf(self, q: Floats) -> Values:
        return ppf(q, self.high, self.low)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        return {"low": data.low, "high": data.high}


@draws
def _by_inversion(random: Generator, low: Vector, high: Vector) -> Vector:
    # Never past high: u is at least 2^-53 short of 1, and rounding adds less to the width.
    return fma(uniform(random), high - low, low)


class UniformInversion(CompiledInversion):
    """Draws low + u (high - low)."""

    applies_to = Uniform
    kernel = staticmethod(_by_inversion)

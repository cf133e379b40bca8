"""Data as people hold it, turned into one clean array with optional weights."""

import math
from typing import Any

import numpy as np

from distkit._parameters import real_array, require
from distkit._types import Floats, Values
from distkit.fitting._averages import averages, range_and_sum
from distkit.kernels import Vector


class NoMaximumError(ValueError):
    """The likelihood keeps rising toward parameters that the family doesn't have."""


def column(values: Any, name: str) -> tuple[Floats, Any]:
    """One finite column as float64, and its mask if it has one. Masked entries become 0."""
    mask = None
    if type(values) is not np.ndarray or values.dtype != np.float64:
        if isinstance(values, np.ma.MaskedArray):
            values, mask = values.filled(0), np.ma.getmaskarray(values).ravel()
        values = real_array(values, name)
    if values.ndim != 1 and values.shape[1:] != (1,):
        raise ValueError(f"{name} must be one column, of shape (n,) or (n, 1), got {values.shape}")
    return values.ravel(), mask


def require_finite(values: Floats, name: str) -> None:
    require(
        np.isfinite(values), name, "every value must be finite, with no nan or infinity", values
    )


@averages
def _square(x: Vector, about: Vector, factor: Vector) -> tuple[Vector]:
    z = (x - about) * factor
    return (z * z,)


class Observations:
    """Finite values, each with a weight above 0.

    Attributes
    ----------
    x
        The values, as a contiguous float64 array. Don't write to it.
    weights
        Their weights, which sum to 1; or None, if they are equal.
    low, high
        The smallest value and the largest.
    """

    def __init__(self, x: Floats, weights: Floats | None = None) -> None:
        if weights is not None:
            if not weights.all():
                x, weights = x[weights > 0], weights[weights > 0]
            weights = weights / weights.max(initial=0.0)
            weights /= weights.sum()
        if not len(x):
            raise ValueError("X is empty, or all its values are masked or have no weight")
        self.x, self.weights = x.ravel(), weights
        low, high, self._sum = range_and_sum(self.x)
        self.low, self.high = np.float64(low), np.float64(high)

    @classmethod
    def of(cls, X: Any, sample_weight: Any = None) -> "Observations":
        """Check what a user passed. Masked entries, in either, are left out."""
        (x, mask), weights = column(X, "X"), None
        if sample_weight is not None:
            weights, _ = column(sample_weight, "sample_weight")
            if len(weights) != len(x):
                raise ValueError(f"sample_weight has {len(weights)} values, and X has {len(x)}")
            weights = weights if mask is None else np.where(mask, 0, weights)
            require_finite(weights, "sample_weight")
            require(weights >= 0, "sample_weight", "every weight must be >= 0", weights)
        data = cls(x if mask is None or weights is not None else x[~mask], weights)
        if not math.isfinite(data._sum):
            require_finite(x, "X")
        return data

    def average(self, values: Floats) -> Values:
        """The weighted mean of an array that lines up with `x`."""
        if self.weights is None:
            return np.add.reduce(values) / len(values)
        return np.add.reduce(values * self.weights)

    @property
    def mean(self) -> Values:
        """The weighted mean, which is exact where all values are equal."""
        if self.low == self.high:
            return self.low
        mean = np.float64(self._sum / len(self.x)) if self.weights is None else self.average(self.x)
        return mean if abs(mean) < math.inf else self.average(self.x * 2.0**-64) * 2.0**64

    @property
    def median(self) -> Values:
        """The weighted median: midway between two values, where they split the weight evenly."""
        if self.weights is not None:
            lower, upper = self.quantile([0.5 - 1e-12, 0.5 + 1e-12])
        else:
            half, odd = divmod(len(self.x), 2)
            x = np.partition(self.x, half)
            lower, upper = x[half] if odd else np.maximum.reduce(x[:half]), x[half]
        return lower if lower == upper else lower / 2 + upper / 2

    def spread(self, about: float) -> Values:
        """The root of the weighted mean square distance from a point."""
        if 1e-280 < (square := _square(self, about, 1.0)[0]) < 1e280:
            return math.sqrt(square)
        # A power of two keeps the squares in the range of floats.
        bits = max(math.frexp(max(self.high - about, about - self.low))[1], -1000)
        factor = math.ldexp(1.0, -bits)
        return math.sqrt(_square(self, about, factor)[0]) / factor

    def quantile(self, q: Values) -> Values:
        """The smallest values with at least the shares q of the weight at or below them."""
        if self.weights is None:
            k = np.clip(np.ceil(np.multiply(q, len(self.x))).astype(int) - 1, 0, len(self.x) - 1)
            return (np.partition(self.x, k) if k.size < 2 else np.sort(self.x))[k]
        order = self.x.argsort()
        below = self.weights[order].cumsum()
        return self.x[order[below.searchsorted(np.multiply(q, below[-1]))]]

    def thinned(self, n: int) -> "Observations":
        """At most `n` evenly spaced quantiles, which stand for the data in a first, rough fit."""
        return self if len(self.x) <= n else Observations(self.quantile((np.arange(n) + 0.5) / n))

    def reweighted(self, factors: Floats) -> "Observations":
        """With each weight multiplied by a factor."""
        return Observations(self.x, factors if self.weights is None else factors * self.weights)

    def tallied(self) -> "Observations":
        """With equal values merged, which shortens counts a great deal."""
        values, inverse = np.unique(self.x, return_inverse=True)
        return Observations(values, np.bincount(inverse, self.weights).astype(float))

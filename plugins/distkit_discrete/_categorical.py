"""The categorical distribution."""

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
    cached_property,
    parameter,
)
from distkit.numerics.alias import AliasTable
from distkit.numerics.weights import largest, quantiles, scaled
from distkit.samplers import Alias

_FEW_ELEMENTS, _FEW_WEIGHTS = 64, 8


class Categorical(DiscreteDensity):
    """An index k = 0, 1, ..., with probability in proportion to `weights[k]`.

    Parameters
    ----------
    weights
        At least 0 each, along the last axis. They need not sum to 1.

    Examples
    --------
    >>> import distkit
    >>> print(distkit.Categorical([1, 0, 3]).pmf([0, 1, 2]))
    [0.25 0.   0.75]
    """

    name = "categorical"

    weights: Parameter = parameter(at_least=0, vector=True)

    def _validate(self) -> None:
        self._require(self._largest > 0, "some weight must be above 0", self._largest)

    @cached_property
    def _largest(self) -> Values:
        return largest(self.weights)

    @cached_property
    def _scaled(self) -> Values:
        return scaled(self.weights)

    @cached_property
    def _p(self) -> Values:
        return self._scaled / self._scaled.sum(axis=-1, keepdims=True)

    @cached_property
    def _tails(self) -> tuple[Values, Values]:
        """P(X <= k) and P(X >= k). Whole weights sum exactly, so equal ones tie as they should."""
        below, above = self._scaled.cumsum(axis=-1), self._scaled[..., ::-1].cumsum(axis=-1)
        return below / below[..., -1:], above[..., ::-1] / above[..., -1:]

    def _at(self, table: Values, k: Floats) -> Values:
        rows = np.indices(table.shape[:-1], sparse=True)
        return table[*rows, k.astype(np.intp)]

    def _support(self) -> tuple[Values, Values]:
        possible = self.weights > 0
        last = possible.shape[-1] - 1
        return possible.argmax(axis=-1), last - possible[..., ::-1].argmax(axis=-1)

    def _hints(self) -> Values:
        return np.flatnonzero(self.weights)

    def _moment(self, order: int) -> Values:
        powers = np.arange(self.weights.shape[-1], dtype=float) ** order
        return np.sum(self._p * powers, axis=-1, where=self._p > 0)

    def _var(self) -> Values:
        deviations = np.arange(self.weights.shape[-1]) - self._mean()[..., None]
        return (self._p * deviations**2).sum(axis=-1)

    def _entropy(self) -> Values:
        return 0.0 - np.sum(self._p * np.log(self._p), axis=-1, where=self._p > 0)

    def _pdf(self, x: Floats) -> Values:
        return self._at(self._p, x)

    def _logpdf(self, x: Floats) -> Values:
        p = self._pdf(x)
        if p.min(initial=1) > 1e-300:
            return np.log(p)
        log_total = np.log(self._largest) - np.log(self._p.max(axis=-1))
        return np.where(p > 1e-300, np.log(p), np.log(self._at(self.weights, x)) - log_total)

    def _cdf(self, x: Floats) -> Values:
        return self._at(self._tails[0], x)

    def _sf(self, x: Floats) -> Values:
        return self._at(self._tails[1], x + 1)

    def _ppf(self, q: Floats) -> Values:
        if not self._shape:
            return self._tails[0].searchsorted(q).astype(float)
        return quantiles(self._scaled, q)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        count = len(self.weights)
        if data.low < 0 or data.high >= count:
            value = data.low if data.low < 0 else data.high
            raise ValueError(f"X holds {value:g}, but {count} weights give only 0 to {count - 1}")
        totals = np.bincount(data.x.astype(np.intp), data.weights, count)
        return {"weights": totals / totals.sum()}

    def _default_sampler(self) -> str:
        # A table for each element pays only where a search would be long.
        short = self._shape and self.weights.shape[-1] <= _FEW_WEIGHTS
        return "inversion" if short or math.prod(self._shape) > _FEW_ELEMENTS else "alias"


class CategoricalAlias(Alias):
    """The alias method, straight from the weights."""

    applies_to = Categorical

    @classmethod
    def _is_ready_for(cls, density: Any) -> bool:
        return bool(math.prod(density._shape) <= _FEW_ELEMENTS)

    def _build(self) -> AliasTable:
        return AliasTable(self.density._scaled)

"""`TableSampler`: the kind that builds a table once, and looks its draws up."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from distkit._batch import by_label, chosen, element, refuse_many_tables
from distkit._cached import cached_property
from distkit._density import quietly
from distkit._dtypes import converting
from distkit._sampler import Sampler
from distkit._stream import Stream
from distkit._types import Floats, Indices, Values


class TableSampler(Sampler):
    """A sampler with a table. A plugin supplies `_build` and `_lookup`, for scalar parameters.

    With array parameters, each element gets a table of its own.
    """

    _per_element = ("_labels",)

    def __init__(self, density: Any) -> None:
        super().__init__(density)
        self._members: list[TableSampler] = []
        self._labels: Values = 0
        if self._shape and not self._shares_table():
            count = math.prod(self._shape)
            refuse_many_tables(self.density, count)
            self._members = [element(self, i) for i in range(count)]
            self._labels = np.arange(count).reshape(self._shape)

    @abstractmethod
    def _build(self) -> Any:
        """Hook: the table, in any form. It is kept as `self.table`."""

    @abstractmethod
    def _lookup(self, stream: Stream, out: Floats) -> bool | None:
        """Hook: fill `out` with draws, by `self.table`. It returns what `_fill` does."""

    def _shares_table(self) -> bool:
        """Hook: whether one table serves all parameters, and `_lookup` applies them."""
        return False

    @cached_property
    @quietly
    def table(self) -> Any:
        """What `_build` gave; with a table for each element, a list of them in C order."""
        return [member.table for member in self._members] if self._members else self._build()

    @converting
    @quietly
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        if out.dtype != np.float64 and (self._members or not hasattr(self._lookup, "converts")):
            return False
        if self._members:
            return fill_by_label(self._members, self._labels, stream, out)
        return self._lookup(stream, out)


def fill_by_label(
    samplers: Sequence[Sampler], labels: Indices, stream: Stream, out: Floats
) -> bool:
    """Fill each slot of `out` from the sampler that its label names."""
    finite, streams = True, stream.fork()
    for label, slots in by_label(labels, len(samplers)):
        values = np.empty(len(slots))
        finite &= bool(chosen(samplers[label], slots)._fill(streams.branch(label), values))
        out[slots] = values
    return finite

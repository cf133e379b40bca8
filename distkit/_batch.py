"""Choosing among the elements of array parameters."""

import math
from collections.abc import Iterator
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from distkit._checks import common_shape
from distkit._parameters import Rearrange
from distkit._types import Elements, Flags, Indices, Shape
from distkit.kernels import kernel

MOST_TABLES = 1000


class Batched(Protocol):
    """A density or a sampler."""

    @property
    def _shape(self) -> Shape: ...

    def _rearranged(self, rearrange: Rearrange, shape: Shape) -> Self: ...


B = TypeVar("B", bound=Batched)


def _spread(array: Any, trailing: int, shape: Shape) -> Any:
    whole = shape + array.shape[array.ndim - trailing :]
    return array if array.shape == whole else np.broadcast_to(array, whole)


def broadcast(shape: Shape, *arrays: Any) -> list[Any]:
    """The arrays, broadcast with each other and with `shape`. They are not for writing to."""
    arrays = tuple(map(np.asarray, arrays))
    shape = common_shape(shape, *[array.shape for array in arrays])
    return [_spread(array, 0, shape) for array in arrays]


def flattened(batched: B, shape: Shape) -> B:
    """With array parameters broadcast to `shape`, and laid out along one axis."""
    size = math.prod(shape)

    def flatten(array: Any, trailing: int) -> Any:
        array = np.ascontiguousarray(_spread(array, trailing, shape))
        return array if len(shape) == 1 else array.reshape(size, *array.shape[len(shape) :])

    return batched._rearranged(flatten, (size,))


def chosen(flat: B, elements: Elements) -> B:
    """Some elements of what `flattened` gave."""
    size = elements.stop - elements.start if isinstance(elements, slice) else len(elements)
    return flat._rearranged(lambda array, _: array[elements], (size,))


def flagged(batched: B, flags: Flags) -> B:
    """The elements at which `flags` is set, after broadcasting to its shape."""
    if not batched._shape:
        return batched
    return batched._rearranged(
        lambda array, trailing: _spread(array, trailing, flags.shape)[flags],
        (int(np.count_nonzero(flags)),),
    )


def element(batched: B, index: int) -> B:
    """One element, with scalar parameters. `index` counts in C order."""
    shape = batched._shape
    where = np.unravel_index(index, shape) if shape else ()
    return batched._rearranged(lambda array, trailing: _spread(array, trailing, shape)[where], ())


def by_label(labels: Indices, count: int) -> Iterator[tuple[int, Indices]]:
    """Each label below `count` that occurs, with its positions in order."""
    ends, order = np.zeros(count + 1, np.intp), np.empty(len(labels), np.intp)
    _counting_sort(labels, ends, order)
    start = 0
    for label, end in enumerate(ends[:-1].tolist()):
        if end > start:
            yield label, order[start:end]
        start = end


@kernel
def _counting_sort(labels: Indices, ends: Indices, order: Indices) -> None:
    for i in range(len(labels)):
        ends[np.uint64(labels[i] + 1)] += 1
    for k in range(1, len(ends)):
        ends[k] += ends[k - 1]
    for i in range(len(labels)):
        label = np.uint64(labels[i])
        order[np.uint64(ends[label])] = i
        ends[label] += 1


def refuse_many_tables(density: object, count: int) -> None:
    if count > MOST_TABLES:
        raise ValueError(
            f"{type(density).__name__} has no formula for this, so it needs a table for each "
            f"element of its array parameters, and {count} is past the limit of {MOST_TABLES}. "
            "Work through fewer elements at a time."
        )

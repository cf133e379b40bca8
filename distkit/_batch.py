"""Choosing among the elements of array parameters."""

import math
from collections.abc import Iterator
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from distkit._parameters import Rearrange
from distkit._types import Elements, Flags, Indices, Shape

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
    """Read-only views of the arrays, broadcast with each other and with `shape`."""
    shape = np.broadcast_shapes(shape, *map(np.shape, arrays))
    return [np.broadcast_to(array, shape) for array in arrays]


def flattened(batched: B, shape: Shape) -> B:
    """With array parameters broadcast to `shape`, and laid out along one axis."""
    size = math.prod(shape)

    def flatten(array: Any, trailing: int) -> Any:
        array = _spread(array, trailing, shape)
        return np.ascontiguousarray(array.reshape(size, *array.shape[len(shape) :]))

    return batched._rearranged(flatten, (size,))


def chosen(flat: B, elements: Elements) -> B:
    """Some elements of what `flattened` gave."""
    size = elements.stop - elements.start if isinstance(elements, slice) else len(elements)
    return flat._rearranged(lambda array, _: array[elements], (size,))


def flagged(batched: B, flags: Flags) -> B:
    """The elements at which `flags` is set, after broadcasting to its shape."""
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
    order = np.argsort(labels.astype(np.min_scalar_type(count)), kind="stable")  # A radix sort.
    sizes = np.bincount(labels, minlength=count)
    ends = np.cumsum(sizes)
    for label in np.flatnonzero(sizes).tolist():
        yield label, order[ends[label] - sizes[label] : ends[label]]


def refuse_many_tables(density: object, count: int) -> None:
    if count > MOST_TABLES:
        raise ValueError(
            f"{type(density).__name__} has no formula for this, so it needs a table for each "
            f"element of its array parameters, and {count} is past the limit of {MOST_TABLES}. "
            "Work through fewer elements at a time."
        )

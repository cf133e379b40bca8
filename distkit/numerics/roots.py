"""Inverting a monotone function by bisection."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from distkit._types import Flags, Floats, Indices, Values
from distkit.kernels import inline, kernel

Test = Callable[[Floats], Flags]

_MAGNITUDE = np.int64(2**63 - 1)
_POINTS_A_CALL = 1024  # About as many as double the cost of a call on one.


def rank(x: Values) -> Values:
    """Integers in the order of the floats, with adjacent floats one apart."""
    bits = np.asarray(x, np.float64).view(np.int64)
    return np.where(bits < 0, -(bits & _MAGNITUDE), bits)


def unrank(k: Values) -> Values:
    """The inverse of `rank`."""
    return np.copysign(np.abs(k).view(np.float64), k)


def bisect(
    reached: Test, low: Floats, high: Floats, tol: float = 0, broadcasts: bool = False
) -> Floats:
    """The smallest float in (low, high] at which `reached` holds, or one within `tol` above it.

    It halves the count of floats in the bracket, not its length. So it needs no finite bracket,
    and takes at most 64 steps at any scale. Each element's result depends on it alone.

    If `reached` also takes points with an extra first axis, say that it `broadcasts`. A short
    array then has several steps tested in one call, with the same result.
    """
    return _search(reached, rank(low), rank(high), tol, False, broadcasts)


def bisect_integers(reached: Test, low: Floats, high: Floats, broadcasts: bool = False) -> Floats:
    """The smallest whole number in (low, high] at which `reached` holds, or else `high`."""
    return _search(reached, low.astype(np.int64), high.astype(np.int64), 0, True, broadcasts)


def _search(
    reached: Test, below: Values, above: Values, tol: float, whole: bool, broadcasts: bool
) -> Floats:
    shape = np.broadcast(below, above).shape
    below, above = (np.full(shape, end).ravel() for end in (below, above))
    steps = (
        min(max(_POINTS_A_CALL // max(below.size, 1), 2).bit_length() - 1, 6) if broadcasts else 1
    )
    points = np.empty((2**steps - 1, below.size))
    seen = points.reshape(shape if steps == 1 else (len(points), *shape))
    while _lay_out(below, above, float(tol), whole, points):
        found = np.ascontiguousarray(reached(seen), bool).reshape(points.shape)
        _descend(below, above, float(tol), whole, found)
    result: Floats = above.astype(np.float64) if whole else unrank(above)
    return result.reshape(shape)


@inline
def _value(k: int, whole: bool) -> Any:
    return float(k) if whole else math.copysign(np.int64(abs(k)).view(np.float64), k)


@inline
def _middle(below: int, above: int, tol: float, whole: bool) -> int:
    """The point to test next, which is `above` once the bracket is narrow enough."""
    middle = (below >> 1) + (above >> 1) + (below & above & 1)
    narrow = tol > 0 and not _value(above, whole) - _value(below, whole) > tol
    return above if middle <= below or narrow else middle


@kernel
def _lay_out(below: Indices, above: Indices, tol: float, whole: bool, points: Floats) -> bool:
    """Write every point that the next steps may test, as a heap; tell whether any is needed."""
    needed = False
    for j in range(len(below)):
        middle = _middle(below[j], above[j], tol, whole)
        points[0, j], needed = _value(middle, whole), needed | (middle != above[j])
    for node in range(2, len(points) + 1):
        top = 1
        while 4 * top <= node:
            top *= 2
        for j in range(len(below)):
            low, high, turn = below[j], above[j], top
            while turn:  # The node's bits, after the first, spell the way to it.
                middle = _middle(low, high, tol, whole)
                low, high = (middle, high) if node & turn else (low, middle)
                turn >>= 1
            points[node - 1, j] = _value(_middle(low, high, tol, whole), whole)
    return needed


@kernel
def _descend(below: Indices, above: Indices, tol: float, whole: bool, found: Flags) -> None:
    for j in range(len(below)):
        node = 1
        while node <= len(found):
            middle = _middle(below[j], above[j], tol, whole)
            up = (middle != above[j]) & (not found[node - 1, j])
            below[j] += (middle - below[j]) * up  # No branch, since none could be predicted.
            above[j] = middle + (above[j] - middle) * up
            node = 2 * node + up

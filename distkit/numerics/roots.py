"""Inverting a monotone function by bisection."""

from collections.abc import Callable

import numpy as np

from distkit._types import Flags, Floats, Values

_MAGNITUDE = np.int64(2**63 - 1)


def rank(x: Values) -> Values:
    """Integers in the order of the floats, with adjacent floats one apart."""
    bits = np.asarray(x, np.float64).view(np.int64)
    return np.where(bits < 0, -(bits & _MAGNITUDE), bits)


def unrank(k: Values) -> Values:
    """The inverse of `rank`."""
    return np.copysign(np.abs(k).view(np.float64), k)


def bisect(reached: Callable[[Floats], Flags], low: Floats, high: Floats, tol: float = 0) -> Floats:
    """The smallest float in (low, high] at which `reached` holds, or one within `tol` above it.

    It halves the count of floats in the bracket, not its length. So it needs no finite bracket,
    and takes at most 64 steps at any scale. Each element's result depends on it alone.
    """
    below, above = rank(low), rank(high)
    for _ in range(64):
        middle = (below >> 1) + (above >> 1) + (below & above & 1)
        open_ = middle != below
        if tol:
            open_ &= unrank(above) - unrank(below) > tol
        if not open_.any():
            break
        found = reached(unrank(np.where(open_, middle, above)))
        above = np.where(open_ & found, middle, above)
        below = np.where(open_ & ~found, middle, below)
    result: Floats = unrank(above)
    return result


def bisect_integers(reached: Callable[[Floats], Flags], low: Floats, high: Floats) -> Floats:
    """The smallest whole number in (low, high] at which `reached` holds, or else `high`."""
    while (open_ := high - low > 1).any():
        middle = np.where(open_, low + np.floor((high - low) / 2), high)
        found = reached(middle)
        low, high = np.where(open_ & ~found, middle, low), np.where(found, middle, high)
    return np.array(high)

"""Tests of whole arrays that cost far less than NumPy's, on one element or on many."""

from typing import Any

import numpy as np

from distkit._types import Shape, Values
from distkit.kernels import LANES, bitmask, kernel, load, reals


def some(flags: Any) -> bool:
    """`np.any`, for flags."""
    return bool(np.count_nonzero(flags) if type(flags) is np.ndarray else flags)


def every(flags: Any) -> bool:
    """`np.all`, for flags."""
    return bool(np.count_nonzero(flags) == flags.size if type(flags) is np.ndarray else flags)


def all_between(low: Values, x: Any, high: Values) -> bool:
    """Whether the array x has elements, and each is strictly between the bounds."""
    if not (isinstance(low, float) and isinstance(high, float)):
        return every((low < x) & (x < high))
    if not x.ndim:
        return low < float(x) < high
    return x.size > 0 and _none_outside(low, x.ravel(order="K"), high)


@kernel
def _none_outside(low: float, x: Any, high: float) -> bool:
    inside = reals(0.0) == 0.0
    for i in range(0, len(x), LANES):
        inside &= (load(x, i) > low) & (load(x, i) < high)
    return bool(bitmask(~inside) == 0)


def common_shape(*shapes: Shape) -> Shape:
    """`np.broadcast_shapes`."""
    distinct = set(shapes) - {()}
    return np.broadcast_shapes(*shapes) if len(distinct) > 1 else next(iter(distinct), ())

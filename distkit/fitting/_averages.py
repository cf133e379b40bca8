"""Weighted means of several functions of the data, in one compiled pass."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem

from distkit._types import Floats
from distkit.kernels import (
    LANES,
    Vector,
    fma,
    inline,
    kernel,
    lane,
    load,
    load_each,
    maximum,
    minimum,
    reals,
    where,
)
from distkit.kernels._compile import compile_for

_LANE_NUMBERS = np.arange(float(LANES))
_MOST_TERMS = 32


def averages(function: Callable[..., tuple[Vector, ...]]) -> Callable[..., list[float]]:
    """Turn `function(x, *parameters)`, which gives up to 32 vectors, into their means.

    The result is called with `Observations` in place of x, and floats for the parameters.
    """
    inline(function)

    def sums(out: Floats, numbers: Floats, weights: Any, *arguments: Any) -> int:
        # A tuple stays in registers, where an array of sums would not.
        n, totals = arguments[0].size, function(*load_each(arguments, 0))
        for k in range(len(totals)):
            totals = tuple_setitem(totals, k, reals(0.0))
        for i in range(0, n, LANES):
            terms, inside = function(*load_each(arguments, i)), load(numbers, 0) < n - i
            weight = load(weights, i)
            for k in range(len(totals)):
                total = where(inside, fma(terms[k], weight, totals[k]), totals[k])
                totals = tuple_setitem(totals, k, total)
        for k in range(min(len(totals), out.size)):
            for j in range(LANES):
                out[k] += lane(totals[k], j)
        return len(totals)

    loop = compile_for(function, sums)

    def apply(data: Any, *parameters: float) -> list[float]:
        out, weights = np.zeros(_MOST_TERMS), data.weights
        weights = 1 / len(data.x) if weights is None else weights
        means: list[float] = out[: loop(out, _LANE_NUMBERS, weights, data.x, *parameters)].tolist()
        return means

    return apply


@kernel
def _range_and_sum(numbers: Floats, x: Floats) -> tuple[float, float, float]:
    lows, highs, sums, lost = reals(x[0]), reals(x[0]), reals(0.0), reals(0.0)
    for i in range(0, x.size, LANES):
        values = load(x, i)
        lows, highs = minimum(lows, values), maximum(highs, values)
        term = where(load(numbers, 0) < x.size - i, values, 0.0) + lost  # Kahan's summation.
        sums, lost = sums + term, term - ((sums + term) - sums)
    low, high, total = x[0], x[0], 0.0
    for j in range(LANES):
        low, high, total = min(low, lane(lows, j)), max(high, lane(highs, j)), total + lane(sums, j)
    return low, high, total


range_and_sum = partial(_range_and_sum, _LANE_NUMBERS)
"""The smallest value, the largest, and the sum, which is not finite if any value isn't."""

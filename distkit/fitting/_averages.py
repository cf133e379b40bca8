"""Weighted means of several functions of the data, in one compiled pass."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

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
    store,
    where,
)
from distkit.kernels._compile import compile_for

_LANE_NUMBERS = np.arange(float(LANES))


def averages(function: Callable[..., tuple[Vector, ...]]) -> Callable[..., list[float]]:
    """Turn `function(x, *parameters)`, which gives a tuple of vectors, into their means.

    The result is called with `Observations` in place of x, and floats for the parameters.
    """
    inline(function)

    def sums(numbers: Floats, weights: Any, *arguments: Any) -> Floats:
        n, count = arguments[0].size, len(function(*load_each(arguments, 0)))
        lanes, totals = np.zeros(count * LANES), np.zeros(count)
        for i in range(0, n, LANES):
            terms, inside = function(*load_each(arguments, i)), load(numbers, 0) < n - i
            for k in range(count):
                total = load(lanes, k * LANES)
                store(
                    lanes, k * LANES, where(inside, fma(terms[k], load(weights, i), total), total)
                )
        for j in range(lanes.size):
            totals[j // LANES] += lanes[j]
        return totals

    loop = compile_for(function, sums)

    def apply(data: Any, *parameters: float) -> list[float]:
        weights = 1 / len(data.x) if data.weights is None else data.weights
        means: list[float] = loop(_LANE_NUMBERS, weights, data.x, *parameters).tolist()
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

"""Fitting a polynomial to a function on each panel, through Chebyshev nodes."""

import math

import numpy as np
from numpy.polynomial import chebyshev

from distkit._types import Floats, Values
from distkit.kernels import (
    LANES,
    exp,
    helper,
    kernel,
    lane,
    load,
    reals,
    where,
)
from distkit.numerics.panels import (
    COEFFICIENTS,
    DEGREE,
    END,
    ERROR,
    LOG_HEIGHT,
    MASS,
    START,
    height,
    last_at_most,
)

N_NODES = DEGREE + 1
NODES = -np.cos(np.pi * np.arange(N_NODES) / DEGREE)
_TO_CHEBYSHEV: Values = np.linalg.inv(chebyshev.chebvander(NODES, DEGREE))
_TO_POWERS = np.column_stack(
    [np.pad(chebyshev.cheb2poly(np.eye(N_NODES)[j]), (0, DEGREE - j)) for j in range(N_NODES)]
)
_MEAN = np.array([0 if j % 2 else 1 / (1 - j * j) for j in range(N_NODES)]) @ _TO_CHEBYSHEV
NARROW = 512  # In float steps: below this, nodes run together.


@helper
def float_step(a: float, b: float) -> float:
    """The largest gap between floats from a to b."""
    size = max(abs(a), abs(b))
    return float(size - np.nextafter(size, 0.0))


@kernel
def place_nodes(waiting: Floats, x: Floats) -> None:
    for k in range(len(waiting)):
        a, b = waiting[k, START], waiting[k, END]
        for j in range(N_NODES):
            x[k, j] = min(a + (b - a) * (0.5 + 0.5 * NODES[j]), b)
        x[k, DEGREE] = b
        if b - a >= NARROW * float_step(
            a, b
        ):  # Just inside, so that a jump on an edge is no matter.
            x[k, 0], x[k, DEGREE] = np.nextafter(a, b), np.nextafter(b, a)


@helper
def _move_to_nodes(a: float, b: float, x: Floats, values: Floats, work: Floats) -> None:
    """Far from 0, rounding moves the nodes. Interpolate the values back to where they belong."""
    s, weights, moved = work[0], work[1], work[2]
    for j in range(N_NODES):
        s[j] = 2 * (x[j] - a) / (b - a) - 1
    if b - a < NARROW * float_step(a, b):
        slope = (values[DEGREE] - values[0]) / 2
        for j in range(N_NODES):
            values[j] += slope * (NODES[j] - s[j])
        return
    for j in range(N_NODES):
        product = 1.0
        for i in range(N_NODES):
            product *= s[j] - s[i] if i != j else 1.0
        weights[j] = 1 / product
    for i in range(N_NODES):
        top = bottom = 0.0
        for j in range(N_NODES):
            term = weights[j] / (NODES[i] - s[j])
            top, bottom = top + term * values[j], bottom + term
        moved[i] = values[i] if s[i] == NODES[i] else top / bottom
    for i in range(N_NODES):
        values[i] = moved[i]


@helper
def _apply(matrix: Floats, vector: Floats, result: Floats) -> None:
    for i in range(N_NODES):
        total = 0.0
        for j in range(N_NODES):
            total += matrix[i, j] * vector[j]
        result[i] = total


@helper
def worst_miss(panels: Floats, k: int, x: Floats, logf: Floats, log_unit: float) -> float:
    """The largest gap between panel k's polynomial and the function, at the points inside it."""
    a, b = panels[k, START], panels[k, END]
    i, worst = last_at_most(x, a), reals(0.0)
    while i < len(x) and x[i] < b:
        points, values = load(x, i), load(logf, i)
        gap = abs(height(panels, k, (points - a) / (b - a) * 2.0 - 1.0) - exp(values - log_unit))
        worst = where((points > a) & (points < b) & (values < math.inf) & (gap > worst), gap, worst)
        i += LANES
    largest = 0.0
    for j in range(LANES):
        largest = max(largest, lane(worst, j))
    return largest


@kernel
def fit_panels(
    waiting: Floats,
    x: Floats,
    logf: Floats,
    seen_x: Floats,
    seen_logf: Floats,
    shift: float,
    panels: Floats,
    heights: Floats,
    work: Floats,
) -> None:
    """Fit each waiting panel, and write the function at its nodes, over its mean, to `heights`."""
    values, series = work[3], work[4]
    for k in range(len(waiting)):
        a, b = waiting[k, START], waiting[k, END]
        panels[k, START], panels[k, END], top = a, b, -math.inf
        for j in range(N_NODES):
            top = max(top, logf[k, j]) if logf[k, j] < math.inf else top
        for j in range(N_NODES):
            values[j] = math.exp(logf[k, j] - top) if abs(logf[k, j]) < math.inf else 0.0
            heights[k, j] = values[j]
        if 0 < b - a < 2**47 * float_step(a, b):
            _move_to_nodes(a, b, x[k], values, work)
        mean = 0.0
        for j in range(N_NODES):
            mean += _MEAN[j] * values[j]
        panels[k, MASS] = mean * math.exp(top - shift + math.log(b - a))
        if not panels[k, MASS] > 0:  # Nothing at any node; but a point of the scan may know better.
            panels[k, MASS], mean, top = 0.0, 1.0, shift - math.log(b - a)
            for j in range(N_NODES):
                values[j] = heights[k, j] = 0.0
        for j in range(N_NODES):
            values[j], heights[k, j] = values[j] / mean, heights[k, j] / mean
        _apply(_TO_CHEBYSHEV, values, series)
        _apply(_TO_POWERS, series, panels[k, COEFFICIENTS:])
        miss = worst_miss(panels, k, seen_x, seen_logf, top + math.log(mean))
        panels[k, ERROR] = max(abs(series[-1]), abs(series[-2]), abs(series[-3]), miss / 8)
        panels[k, LOG_HEIGHT] = top

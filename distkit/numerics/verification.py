"""Checking finished panels against the function, at points that had no part in making them."""

import math

import numpy as np

from distkit._types import Floats
from distkit.kernels import kernel
from distkit.numerics.integrand import FARTHEST
from distkit.numerics.interpolation import worst_miss
from distkit.numerics.panels import END, MASS, POWER, SLACK, START, last_at_most

POINTS_BY_MASS, POINTS_BY_WIDTH = 4096, 8192
CENTRAL_TAIL = 1e-6  # The points by width span all but this much of the mass on each side.

_GOLDEN = (math.sqrt(5) - 1) / 2


@kernel
def _spread(panels: Floats, low: float, high: float, phase: float, x: Floats) -> int:
    count = 0
    for k in range(2 * len(panels) - 1):
        if k % 2:  # The gap between two panels.
            a, b, mass = panels[k // 2, END], panels[k // 2 + 1, START], 0.0
        else:
            a, b, mass = panels[k // 2, START], panels[k // 2, END], panels[k // 2, MASS]
        if a < b and b - a < math.inf:
            central = max(min(b, high) - max(a, low), 0.0) / (high - low)
            n = int(max(POINTS_BY_MASS * mass, POINTS_BY_WIDTH * central)) + 2
            for j in range(n):
                x[count + j] = a + (b - a) / n * (j + phase)
            count += n
    return count


def fresh_points(panels: Floats, attempt: int) -> Floats:
    """Points in order, spread both by mass and by width, and new for each attempt."""
    below = np.cumsum(panels[:, MASS])
    first, last = below.searchsorted([CENTRAL_TAIL, 1 - CENTRAL_TAIL])
    low, high = max(panels[first, START], -FARTHEST), min(panels[last, END], FARTHEST)
    x = np.empty(POINTS_BY_MASS + POINTS_BY_WIDTH + 4 * len(panels) + 2)
    return x[: _spread(panels, low, high, (attempt + 1) * _GOLDEN % 1, x)]


@kernel
def first_surprise(
    panels: Floats, x: Floats, logf: Floats, log_integral: float, floor: float
) -> float:
    """A place where the function is not what the panels say, or nan if there is none."""
    for k in range(len(panels)):
        a, b, mass = panels[k, START], panels[k, END], panels[k, MASS]
        if panels[k, POWER] == 0:
            miss = worst_miss(panels, k, x, logf, log_integral + math.log(mass) - math.log(b - a))
            if miss > 32 * panels[k, SLACK] + 1e-12 and miss * mass > 1e-16:
                return float(a + (b - a) / 2)
        if k + 1 < len(panels) and b < panels[k + 1, START]:
            i = last_at_most(x, b) + 1
            while i < len(x) - 1 and x[i] < panels[k + 1, START]:
                spacing = min(x[i + 1] - x[i], x[i] - x[i - 1])
                if math.inf > logf[i] > log_integral + math.log(1e4 * floor) - math.log(spacing):
                    return float(x[i])
                i += 1
    return math.nan

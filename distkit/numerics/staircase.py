"""Piecewise constant bounds above and below a tabulated density, and drawing under the upper."""

import math
from typing import Any

import numpy as np
from numpy.polynomial import polynomial

from distkit._types import Floats, Indices
from distkit.kernels import (
    LANES,
    Key,
    bitmask,
    first_lane,
    fma,
    gather4,
    generator,
    kernel,
    lane,
    load,
    minimum,
    store,
    to_bits,
    uniform,
)
from distkit.numerics.alias import AliasTable
from distkit.numerics.panels import COEFFICIENTS, END, MASS, POWER, SLACK, START
from distkit.numerics.tabulation import Tabulation

_STEPS = 12_000


class Staircase:
    """Steps that split each panel evenly, most finely where there is most to gain.

    A power-law panel has no constant bound. It is one step of infinite height, whose proposals
    come from the law itself.

    Attributes
    ----------
    area
        The area under the upper bound.
    """

    def __init__(self, tabulation: Tabulation) -> None:
        self._tabulation, panels = tabulation, tabulation.panels
        coefficients, is_power = panels.T[COEFFICIENTS:], panels[:, POWER] != 0
        variation = np.abs(np.diff(polynomial.polyval(np.linspace(-1, 1, 17), coefficients))).sum(
            axis=1
        )
        gain = np.sqrt(panels[:, MASS] * (variation + 1e-6))
        counts = np.where(is_power, 1, np.ceil(_STEPS * gain / gain.sum()) + 7).astype(np.intp)
        self._panel = k = np.repeat(np.arange(len(panels)), counts)
        start, end, mass, slack = (panels[k, column] for column in (START, END, MASS, SLACK))
        rank = np.arange(len(k)) - (counts.cumsum() - counts)[k]
        left = np.where(rank, start + (end - start) * (rank / counts[k]), start)
        right = np.where(rank + 1 < counts[k], np.roll(left, -1), end)
        s = 2 * (np.array([left, left / 2 + right / 2, right]) - start) / (end - start) - 1
        first, middle, last = heights = polynomial.polyval(s, coefficients[:, k], tensor=False)
        # Room for the curve to bulge between the three points, and for the panel's own error.
        margin = (
            np.abs(first - 2 * middle + last) + 0.02 * np.ptp(heights, axis=0) + 32 * slack + 1e-9
        )
        unit = mass * math.exp(tabulation.log_integral) / (end - start)
        self._ceiling = np.where(is_power[k], np.inf, (heights.max(axis=0) + margin) * unit)
        self._floor = np.where(is_power[k], 0, np.maximum(heights.min(axis=0) - margin, 0) * unit)
        areas = np.where(is_power[k], mass, self._ceiling * (right - left))
        self.area, self._alias = float(areas.sum()), AliasTable(areas)
        self._rows = np.column_stack([left, right - left, self._floor / self._ceiling, right])

    def steps_at(self, x: Floats) -> Indices:
        return np.maximum(self._rows[:, 0].searchsorted(x, "right") - 1, 0)

    def heights(self, steps: Indices) -> tuple[Floats, Floats]:
        """The lower bound and the upper."""
        return self._floor[steps], self._ceiling[steps]

    def propose(self, stream: Any, x: Floats) -> tuple[Indices, Indices, Floats]:
        """Fill x. Give the slots, steps and relative heights of points above the lower bound."""
        found = np.empty((len(x), 3))
        self._alias.fill(stream.key, x)
        found = found[: _place(stream.key, x, self._rows, found)]
        slots, steps = found[:, :2].T.astype(np.intp)
        singular, by_law = np.isinf(self._ceiling[steps]), stream.fork()
        if singular.any():
            law, k = self._tabulation, self._panel[steps[singular]]
            x[slots[singular]] = law.quantile(
                law.outside[0, k] + law.panels[k, MASS] * by_law.uniform(len(k)), False
            )
        return slots, steps, found[:, 2]


@kernel
def _place(key: Key, x: Floats, rows: Floats, found: Floats) -> int:
    """Replace each step's number by a point in that step, and list the points left in doubt."""
    random, count = generator(key), 0
    for i in range(0, len(x), LANES):
        step = load(x, i)
        left, width, sure, right = gather4(rows, (to_bits(step + 2.0**52) & 0xFFFFFFFF) << 2)
        store(x, i, minimum(fma(uniform(random), width, left), right))
        level = uniform(random)
        doubtful = bitmask(level >= sure)
        while doubtful and i + first_lane(doubtful) < len(x):
            j = first_lane(doubtful)
            found[count, 0], found[count, 1], found[count, 2] = i + j, lane(step, j), lane(level, j)
            count, doubtful = count + 1, doubtful & (doubtful - 1)
    return count

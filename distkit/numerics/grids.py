"""The points at which a support is searched for mass."""

import math
from functools import cache

import numpy as np

from distkit._types import Floats, Values


@cache
def _distances() -> Floats:
    """Every scale, most finely from 0.01 to 10^7. They are round numbers, as people's modes are."""

    def decades(mantissas: Floats, first: int, last: int) -> Floats:
        powers = np.arange(first, last + 1)[:, None]
        return (mantissas * 10.0 ** np.maximum(powers, 0) / 10.0 ** np.maximum(-powers, 0)).ravel()

    return np.unique(
        np.r_[
            decades(np.array([1.0, 2, 5]), -307, 306),
            decades(np.arange(10.0, 100), -16, 18),
            decades(np.arange(100.0, 1000), -4, 4),
            np.arange(1e4, 1e5, 50),
        ]
    )


@cache
def _about_zero() -> Values:
    return np.r_[-_distances()[::-1], 0, _distances()]


def _between(grid: Floats, low: float, high: float) -> Floats:
    return grid[grid.searchsorted(low, "right") : grid.searchsorted(high)]


def search_grid(low: float, high: float) -> Floats:
    """Points at every distance from 0 and from each finite bound, in order."""
    parts = [_between(_about_zero(), low, high)]
    for bound, inward in (low, 1), (high, -1):
        if bound and math.isfinite(bound):
            near = _between(_distances(), math.ulp(bound) / 2, min(abs(bound), high - low))
            parts.append(bound + inward * near)
    if math.isfinite(high - low):
        parts.append(np.linspace(low, high, 2049)[1:-1])
    return parts[0] if len(parts) == 1 else np.unique(np.concatenate(parts))


def dense_grid(low: float, high: float) -> Values:
    """A million points, for a function that is zero on all of `search_grid`."""
    if math.isfinite(high - low):
        return np.linspace(low, high, 10**6)
    origin = min(max(0.0, low), high)
    distances = np.geomspace(1e-6, 1e12, 5 * 10**5)
    return np.r_[origin - distances, origin + distances]


def about(centres: Floats) -> Values:
    """Points at each power of two from each centre, from one float step to its own size."""
    steps = 2.0 ** np.arange(54)
    offsets = np.spacing(np.abs(centres))[:, None] * np.r_[-steps, 0, steps]
    return (centres[:, None] + offsets).ravel()

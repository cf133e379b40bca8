"""Stretches where floats make nonsense of a sound formula, and what stands in for it there."""

import math

import numpy as np

from distkit._types import Floats
from distkit.numerics.integrand import FAR, Integrand, Patch

_TEETH, _FEWEST_TURNS = np.geomspace(1, 8, 64), 6
_LADDER = 3.0 ** np.arange(40)
_STEADY = 1e-5


def patches(f: Integrand, x: Floats, logf: Floats, log_unit: float) -> tuple[Patch, ...]:
    """The patches that a function needs, given its logarithm at points in order."""
    found = []
    below, above = x.searchsorted(0.0), x.searchsorted(0.0, "right")
    for outward in np.s_[below - 1 :: -1] if below else np.s_[:0], np.s_[above:]:
        side, values = x[outward], logf[outward]
        if side.size and (first := int(np.isfinite(values).argmax())) and f.low <= 0 <= f.high:
            start = side.item(first)
            if values[first] + math.log(abs(start)) > log_unit - 46:  # Or it holds no mass.
                found.append(_cancelled(f, start))
        if side.size and abs(side[-1]) > FAR and math.isfinite(values[-1]):
            found.append(_revived(side, values))
    return tuple(filter(None, found))


def _cancelled(f: Integrand, start: float) -> Patch | None:
    """Near 0, `exp(x) - 1` and `1 - cos(x)` are nothing up to `start`, and then a staircase."""
    x = start * _LADDER
    x = x[(f.low < x) & (x < f.high)]
    if len(x) < 8:
        return None
    rises = np.diff(f(start * _TEETH))
    if np.sum(rises[1:] * rises[:-1] < -1e-6) < _FEWEST_TURNS:
        return None
    logf = f(x)
    exponents = np.diff(logf) / math.log(3)
    # Rounding fades outward and the function's own curve grows, so the best fit lies between.
    drift = np.ptp(np.lib.stride_tricks.sliding_window_view(exponents, 3), axis=1)
    settled = np.flatnonzero(drift < _STEADY)
    if not settled.size:
        return None
    k = settled[0]
    while k + 1 < len(drift) and drift[k + 1] < drift[k]:
        k += 1
    exponent, edge = exponents.item(k + 1), x.item(k + 1)
    if abs(exponent - round(2 * exponent) / 2) < 4 * drift[k]:
        exponent = round(2 * exponent) / 2
    log_factor = logf.item(k + 1) - exponent * math.log(abs(edge))
    return Patch(min(edge, 0.0), max(edge, 0.0), log_factor, exponent)


def _revived(x: Floats, logf: Floats) -> Patch | None:
    """`1 - x / sqrt(1 + x**2)` dies away, and comes back as 1 where the square overflows."""
    alive = np.isfinite(logf)
    start = len(x) - int(alive[::-1].argmin())
    if start == len(x) or abs(x[start]) < FAR or logf[-1] < logf[start] or not alive[:start].any():
        return None
    low, high = sorted((x.item(start - 1), math.copysign(math.inf, x[-1])))
    return Patch(low, high, -math.inf, 0.0)

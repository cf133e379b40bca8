"""Laying panels over a function's mass, and splitting those on which a polynomial fails.

Panels that wait for the function's values are rows of their own, with the mass known to lie on
each side of them, since a tail needs relative accuracy where the bulk needs only absolute.
"""

import math

import numpy as np

from distkit._types import Floats
from distkit.kernels import (
    kernel,
)
from distkit.numerics.integrand import Integrand
from distkit.numerics.interpolation import (
    N_NODES,
    NARROW,
    NODES,
    fit_panels,
    float_step,
    place_nodes,
)
from distkit.numerics.panels import (
    COEFFICIENTS,
    COLUMNS,
    DEGREE,
    END,
    ERROR,
    LOG_HEIGHT,
    MASS,
    SLACK,
    START,
)
from distkit.numerics.scan import Scan

# _PARENT is the relative error of the panel that was split, and _STALLS counts the splits in a
# row that left most of their parts no better.
_BELOW, _ABOVE, _PARENT, _STALLS, _WAITING_COLUMNS = range(2, 7)

_CUTS = (0, 5, 8, 11, 16)  # The nodes at which a panel is split in four.

_EPSILON = 2.0**-52
_FIRST_RANGE = 3.0  # How far the logarithm may vary over a first panel.
BULK_ERROR, TAIL_ERROR = 1e-15, 1e-12  # For each panel: of the whole mass, and of its tail's.


@kernel
def _first_panels(
    x: Floats,
    logf: Floats,
    lower: Floats,
    upper: Floats,
    breaks: Floats,
    floor: float,
    rows: Floats,
) -> int:
    """Join the scan's cells while the function varies little, and skip runs with no mass."""
    count = start = next_break = 0
    below = 0.0
    while start < len(upper):
        while next_break < len(breaks) and breaks[next_break] <= x[start]:
            next_break += 1
        limit = breaks[next_break] if next_break < len(breaks) else math.inf
        stop, most = start, 0.0
        while stop < len(upper) and x[stop] < limit and most + upper[stop] <= floor:
            most, stop = most + upper[stop], stop + 1
        if stop == start or (
            x[stop] < limit
            and stop < len(upper)
            and abs(logf[stop + 1] - logf[start]) < _FIRST_RANGE
        ):
            low, high, stop, least = math.inf, -math.inf, start, 0.0
            while stop < len(upper) and x[stop] < limit:
                for value in (logf[stop], logf[stop + 1]):
                    low, high = (
                        (min(low, value), max(high, value)) if value < math.inf else (low, high)
                    )
                if stop > start and not high - low <= _FIRST_RANGE:
                    break
                least, stop = least + lower[stop], stop + 1
            rows[count, START], rows[count, END], rows[count, _BELOW] = x[start], x[stop], below
            rows[count, _ABOVE], rows[count, _PARENT], rows[count, _STALLS] = least, math.inf, 0
            count, below = count + 1, below + least
        start = stop
    above = 0.0
    for k in range(count - 1, -1, -1):
        rows[k, _ABOVE], above = above, above + rows[k, _ABOVE]
    return count


@kernel
def _judge(
    waiting: Floats,
    x: Floats,
    heights: Floats,
    panels: Floats,
    total: float,
    floor: float,
    parts: Floats,
) -> int:
    """Split the panels that fail, write their parts, and mark them with a mass of -1."""
    count = 0
    for k in range(len(waiting)):
        a, b, mass, error = panels[k, START], panels[k, END], panels[k, MASS], panels[k, ERROR]
        low, high, steps = math.inf, 0.0, (b - a) / float_step(a, b)
        for j in range(N_NODES):
            low, high = min(low, heights[k, j]), max(high, heights[k, j])
        even = high <= (64 if steps >= NARROW else 1.5) * low
        # A polynomial that is no fit, and might dip far below zero, can give only its mass.
        useless = error > max(0.01 * low, 1e-3)
        lost = max(error, 1.0 * useless) * mass if mass else error
        tail = min(waiting[k, _BELOW], waiting[k, _ABOVE])
        allowed = max(min(BULK_ERROR * total, TAIL_ERROR * tail), floor)

        # A jump or a kink spoils one part of a split panel. Noise spoils them all.
        stalled = 0
        if waiting[k, _PARENT] < math.inf:
            for sibling in range(k - k % 4, k - k % 4 + 4):
                stalled += panels[sibling, ERROR] > waiting[k, _PARENT] / 4
        stalls = waiting[k, _STALLS] + 1 if stalled >= 3 else 0
        # What rounding explains: in the logarithm, and in the x that the formula works with.
        rounding = high * (1e-14 + _EPSILON * abs(panels[k, LOG_HEIGHT]))
        blur = (high - low) / steps
        explained = even and error <= rounding + (blur if stalls or steps < NARROW else 0)
        faint_noise = even and stalls >= (1 if error < 1e-9 else 2) and error < 1e-5
        noisy = lost < (1e-10 if faint_noise else BULK_ERROR if stalls >= 3 else 0) * total

        if explained or lost <= allowed or noisy or not a < a + (b - a) / 2 < b:
            panels[k, SLACK] = max(error, rounding + blur)
            if useless:
                for j in range(N_NODES):
                    panels[k, COEFFICIENTS + j] = j == 0
                panels[k, SLACK] += high
            continue
        panels[k, MASS] = -1.0
        for part in range(4):
            first, last = _CUTS[part], _CUTS[part + 1]
            below, above = waiting[k, _BELOW], waiting[k, _ABOVE]
            for j in range(DEGREE):
                least = mass * min(heights[k, j], heights[k, j + 1]) * (NODES[j + 1] - NODES[j]) / 2
                below, above = below + least * (j < first), above + least * (j >= last)
            parts[count, START] = x[k, first] if part else a
            parts[count, END] = x[k, last] if part < 3 else b
            parts[count, _BELOW], parts[count, _ABOVE] = below, above
            parts[count, _PARENT], parts[count, _STALLS] = error, stalls
            count += 1
    return count


def refined(f: Integrand, scan: Scan, laws: Floats, floor: float) -> tuple[Floats, Scan]:
    """Panels in order for all the mass, given those for power laws, whose edges are in the scan.

    The scan comes back too, with the nodes added if the function was undefined at any.
    """
    breaks, floor = np.union1d(scan.anchors, laws[:, [START, END]]), floor * scan.total
    rows = np.empty((len(scan.x), _WAITING_COLUMNS))
    waiting = rows[: _first_panels(scan.x, scan.logf, scan.lower, scan.upper, breaks, floor, rows)]
    for law in laws:
        waiting = waiting[(waiting[:, END] <= law[START]) | (waiting[:, START] >= law[END])]
    done, seen, work = [laws], [], np.empty((5, N_NODES))
    while n := len(waiting):
        x, heights, panels = np.empty((n, N_NODES)), np.empty((n, N_NODES)), np.zeros((n, COLUMNS))
        place_nodes(waiting, x)
        logf = f(x)
        seen.append((x, logf))
        fit_panels(waiting, x, logf, scan.x, scan.logf, scan.shift, panels, heights, work)
        parts = np.empty((4 * n, _WAITING_COLUMNS))
        waiting = parts[: _judge(waiting, x, heights, panels, scan.total, floor, parts)]
        done.append(panels[panels[:, MASS] > 0])
    if any(not logf.max() < math.inf for _, logf in seen):
        scan = scan.joined(*map(np.concatenate, zip(*seen, strict=True)))
    panels = np.concatenate(done)
    return panels[panels[:, START].argsort()], scan

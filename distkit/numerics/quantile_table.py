"""The quantile function as polynomial pieces, for sampling and `ppf`.

Its variable is v: the probability u below the median, and u - 1 above it, so that both tails keep
their digits. Each piece spans a binary fraction of a power of two. A guide, indexed by the leading
bits of v, points straight at the piece; the few values whose pieces are too small are searched for.
"""

import math
from typing import Any

import numpy as np

from distkit._types import Floats, Values
from distkit.kernels import (
    LANES,
    Key,
    Vector,
    bitmask,
    first_lane,
    floor,
    fma,
    generator,
    headroom,
    helper,
    inline,
    kernel,
    lane,
    load,
    polynomial,
    rarely,
    reals,
    store,
    taint,
    to_bits,
    to_uniform,
    untainted,
    where,
    words,
)
from distkit.kernels._gathers import guided_rows
from distkit.kernels._memory import ROUNDER, prefetch, scratch
from distkit.numerics.integrand import TabulationError
from distkit.numerics.panels import last_at_most
from distkit.numerics.tabulation import Tabulation, solve

SMALLEST_TAIL = 2.0**-53
MOST_PIECES = 2**16 - 1

# What each piece is held to at its check points: a fifth of the promise, for what lies between.
_BULK_ERROR, _TAIL_ERROR = 2e-13, 5e-11

# A piece is a row: where it starts in v and in x, then the coefficients of d, d^2, ... d^6.
_ROW, _DEGREE = 8, 6
# In the even lanes up to 12 are the nodes, and in the others the check points.
_POINTS = np.r_[0.5 - 0.5 * np.cos(np.pi * np.arange(13) / 12), 0.004, 0.996, 0.44]
_POINTS[[0, 12]] = 0, 1
_TO_COEFFICIENTS = np.linalg.inv(_POINTS[2:13:2, None] ** np.arange(1, _DEGREE + 1))
_CHUNK = 1024


@helper
def _fit_piece(
    panels: Floats, outside: Floats, start: float, width: float, row: Floats, work: Floats
) -> tuple[float, float]:
    """Fit x over the piece, in units of its width. Return x at its end, and the error in u."""
    upper, t = start < 0, load(_POINTS, 0)
    base, offset, slope = solve(panels, outside[int(upper)], abs(fma(t, width, start)), upper)
    first, last = lane(base + offset, 0), lane(base + offset, 12)
    row[0], row[1] = start, first
    for j in range(2, _ROW):
        row[j] = 0.0
    if first == last:
        return last, 0.0
    rise = (base - lane(base, 0)) + (offset - lane(offset, 0))
    whole = lane(rise, 12)
    # Fitting what a straight line leaves keeps the rounding small.
    bend = rise / whole - t
    for i in range(_DEGREE):
        for j in range(_DEGREE):
            work[i] = (work[i] if j else 0.0) + _TO_COEFFICIENTS[i, j] * lane(bend, 2 * j + 2)
        if last - first < 1e-319:  # Subnormal steps are too coarse to show a bend.
            work[i] = 0.0
    c = work[0], work[1], work[2], work[3], work[4], work[5]
    steepness = polynomial(t, (1 + c[0], 2 * c[1], 3 * c[2], 4 * c[3], 5 * c[4], 6 * c[5]))
    miss = (abs((t * polynomial(t, c) - bend) * whole) - 1e-323) / slope
    # A slope that stays near its mean makes the piece monotone, with rounding too.
    if bitmask(~((steepness > 0.5) & (steepness < 2.0) & (miss < math.inf))) or not last > first:
        return last, math.inf
    worst, total = 0.0, 0.0
    for j in range(LANES):
        worst = max(worst, lane(miss, j))
    for j in range(_DEGREE):
        total += work[j]
    # Stretch it between the two floats, stopping just short, so that no piece passes the next.
    stretch = (last - first) / (1 + total) * (1 - 2.0**-48)
    for j in range(_DEGREE):
        row[2 + j] = (work[j] + (j == 0)) * stretch
    return last, worst


@kernel
def _fit_pieces(
    panels: Floats, outside: Floats, rows: Floats, widths: Floats, work: Floats
) -> tuple[int, float]:
    """Fit pieces in the order of x, each as wide as passes. Return their count and worst error."""
    count, worst, reached = 0, 0.0, -math.inf
    for v, stop in ((SMALLEST_TAIL, 0.5), (-0.5, -SMALLEST_TAIL)):
        width = abs(v) / 8
        while v < stop:
            if count == len(rows):
                return -1, worst
            tail = min(abs(v), abs(v + width))
            if width > tail / 8:
                width /= 2
                continue
            allowed = min(_BULK_ERROR, _TAIL_ERROR * tail)
            end, error = _fit_piece(panels, outside, v, width, rows[count], work)
            if error > allowed or rows[count, 1] < reached:
                if width > allowed and (error > allowed or end > reached):
                    width /= 2
                    continue
                # So little probability that one point serves, and it can't fall in a gap.
                rows[count, 1] = end = max(rows[count, 1], reached)
                for j in range(2, _ROW):
                    rows[count, j] = 0.0
                error = min(width, allowed)
            widths[count], count, worst, reached = width, count + 1, max(worst, error), end
            v += width
            if v % (2 * width) == 0 and (error < allowed / 32 or width <= allowed):
                width *= 2
    return count, worst


@kernel
def _fill_guide(rows: Floats, widths: Floats, quick: Floats, guide: Values) -> None:
    """Point each cell at the piece that covers it, rewritten in v itself, in `quick`."""
    for k in range(len(rows)):
        cells = int(widths[k] * len(guide))
        if cells and abs(rows[k, 2]) < 1e250:
            quick[k + 1, 0], quick[k + 1, 1], scale = rows[k, 0], rows[k, 1], 1.0
            for j in range(2, _ROW):
                scale /= widths[k]  # A power of two, so both forms give the same bits.
                quick[k + 1, j] = rows[k, j] * scale
            first = int(rows[k, 0] * len(guide)) % len(guide)
            for cell in range(first, first + cells):
                guide[cell] = k + 1


@inline
def _along(row: Values, d: Vector) -> Vector:
    return fma(d, polynomial(d, (row[2], row[3], row[4], row[5], row[6], row[7])), row[1])


@helper
def _searched(v: float, rows: Floats, keys: Floats) -> float:
    k = last_at_most(keys[0], v)
    return float(lane(_along(rows[k], reals((v - keys[0, k]) * keys[1, k])), 0))


@inline
def _signed(u: Vector, upper: bool) -> Vector:
    """v, for the probability below x or, if `upper`, above it."""
    return where(u > 0.5, 1.0 - u, -u) if upper else where(u < 0.5, u, u - 1.0)


@helper
def _look_up(
    ahead: Floats,
    v: Floats,
    cells: Values,
    out: Floats,
    guide: Values,
    quick: Floats,
    rows: Floats,
    keys: Floats,
) -> bool:
    """Write the quantiles, with nan beyond the smallest tail, and tell whether all are finite."""
    seen = reals(0.0)
    for i in range(0, len(out), LANES):
        prefetch(ahead, _CHUNK + i)
        row, at = guided_rows(quick, guide, cells, i), load(v, i)
        x = _along(row, at - row[0])
        if rarely(x != x):
            missing = bitmask((x != x) & (abs(at) >= SMALLEST_TAIL))
            while missing:
                one = lane(at, first_lane(missing))
                x, missing = (
                    where(at == one, _searched(one, rows, keys), x),
                    missing & (missing - 1),
                )
        store(out, i, x)
        seen = taint(seen, x * headroom(out))
    return untainted(seen)


# Each loop below takes a chunk in two passes. In one, every row would wait for its index to
# leave the vector registers, which takes three times as long.


@kernel
def _quantiles(u: Floats, upper: bool, out: Floats, *table: Any) -> bool:
    v, cells = scratch(_CHUNK).view(np.float64), scratch(_CHUNK)
    size, finite = len(table[0]), True
    for start in range(0, len(out), _CHUNK):
        chunk = out[start : start + _CHUNK]
        for i in range(0, len(chunk), LANES):
            signed = _signed(load(u, start + i), upper)
            store(v, i, signed)
            store(cells, i, to_bits(floor(signed * size) + ROUNDER) & (size - 1))
        finite &= _look_up(u[start:], v, cells, chunk, *table)
    return finite


@kernel
def _draws(key: Key, out: Floats, *table: Any) -> bool:
    random, shift = generator(key), 64 - first_lane(len(table[0]))
    v, cells, finite = scratch(_CHUNK).view(np.float64), scratch(_CHUNK), True
    for start in range(0, len(out), _CHUNK):
        chunk = out[start : start + _CHUNK]
        for i in range(0, len(chunk), LANES):
            bits = words(random)
            store(v, i, _signed(to_uniform(bits), False))
            store(cells, i, bits >> shift)
        finite &= _look_up(out[start:], v, cells, chunk, *table)
    return finite


def _aligned_rows(count: int) -> Floats:
    """Rows of nan, each in one cache line."""
    memory = np.full((count + 1) * _ROW, np.nan)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + count * _ROW].reshape(count, _ROW)


class QuantileTable:
    """A monotone table of a tabulation's quantiles, for tails down to `SMALLEST_TAIL`.

    Attributes
    ----------
    u_error
        The largest |cdf(x) - u| measured at the check points, plus the cdf's estimated error.
    """

    def __init__(self, tabulation: Tabulation) -> None:
        for room in (4096, MOST_PIECES):
            rows, widths = np.empty((room, _ROW)), np.empty(room)
            count, worst = _fit_pieces(
                tabulation.panels, tabulation.outside, rows, widths, np.empty(_ROW)
            )
            if count >= 0:
                break
        else:
            raise TabulationError(
                f"the quantile table needs more than its limit of {MOST_PIECES:,} pieces, from "
                f"x = {rows.item(-1, 1)!r} on. The density has too many jumps or oscillations."
            )
        order = rows[:count, 0].argsort(kind="stable")
        rows, widths = rows[order], widths[order]
        # A small guide stays in cache, and a large one leaves fewer draws to be searched for.
        cells = next((n for n in (2**14, 2**16) if widths[widths < 1 / n].sum() < 0.004), 2**18)
        guide, quick = np.zeros(cells, np.uint16), _aligned_rows(count + 1)
        _fill_guide(rows, widths, quick, guide)
        self._arrays = guide, quick, rows, np.array([rows[:, 0], 1 / widths])
        self.u_error = float(worst + tabulation.error)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._arrays)

    def quantile(self, q: Floats, upper: bool) -> tuple[Floats, bool]:
        """`ppf`, or `isf` if `upper`, and whether all are finite. It is nan beyond the table."""
        out = np.empty(q.size)
        finite = _quantiles(q.ravel(), upper, out, *self._arrays)
        return out.reshape(q.shape), finite

    def fill(self, key: Key, out: Floats) -> bool:
        return _draws(key, out, *self._arrays)

"""Searching a function's whole support for its mass, its peaks and its undefined stretches."""

import math
from dataclasses import dataclass

import numpy as np

from distkit._cached import cached_property
from distkit._types import Flags, Floats, Values
from distkit.kernels import Vector, elementwise, exp, kernel, log, maximum, minimum, where
from distkit.numerics import grids, mending
from distkit.numerics.integrand import FARTHEST, Integrand, TabulationError, UndefinedError

_MOST_PEAKS = 2000
_SHARP = 0.5  # The fall in the logarithm beside a peak that has yet to be resolved.
_ZOOM = np.linspace(0, 1, 33)
_NEARBY = np.arange(-96, 97)


@dataclass(frozen=True)
class Scan:
    """A function's logarithm at points in order, and the anchors where it may be singular."""

    x: Floats
    logf: Floats
    anchors: Floats

    def joined(self, x: Floats, logf: Floats) -> "Scan":
        x, logf = np.concatenate([self.x, x.ravel()]), np.concatenate([self.logf, logf.ravel()])
        order = np.argsort(x, kind="stable")  # Linear, for runs that are in order already.
        x = x[order]
        new = np.concatenate([[True], x[1:] != x[:-1]])
        return Scan(x[new], logf[order[new]], self.anchors)

    def extended(self, f: Integrand, x: Floats) -> "Scan":
        x = x[(f.low <= x) & (x <= f.high) & (np.abs(x) < FARTHEST)]
        return self.joined(x, f(x)) if x.size else self

    def anchored(self, f: Integrand, anchors: Floats) -> "Scan":
        anchors = np.setdiff1d(anchors, self.anchors)
        if not anchors.size:
            return self
        wider = self.extended(f, grids.about(anchors))
        # A second anchor some floats from a pole would leave no room to measure the pole.
        kept = self.anchors
        for new in anchors:
            if not np.any(np.abs(kept - new) < 2**13 * math.ulp(new)):
                kept = np.append(kept, new)
        return Scan(wider.x, wider.logf, np.sort(kept))

    @cached_property
    def _log_cells(self) -> Floats:
        return _log_upper_mass(self.x[:-1], self.x[1:], self.logf[:-1], self.logf[1:])

    @cached_property
    def shift(self) -> float:
        """The logarithm of the unit in which masses are counted: about the heaviest cell's."""
        return float(self._log_cells.max())

    @cached_property
    def upper(self) -> Floats:
        """The mass of each cell between two points, if the function is monotone in it: at most."""
        return _exp_less(self._log_cells, self.shift)

    @cached_property
    def lower(self) -> Floats:
        """And at least."""
        return _lower_mass(self.upper, self.logf[:-1], self.logf[1:])

    @cached_property
    def total(self) -> float:
        return float(self.lower.sum()) or 1.0

    @cached_property
    def quartiles(self) -> Values:
        below = np.cumsum(self.upper)
        return self.x[below.searchsorted(below[-1] * np.array([0.25, 0.5, 0.75])) + np.r_[0, 0, 1]]


@elementwise
def _log_upper_mass(a: Vector, b: Vector, at_a: Vector, at_b: Vector) -> Vector:
    defined_a, defined_b = (
        where(at_a < math.inf, at_a, -math.inf),
        where(at_b < math.inf, at_b, -math.inf),
    )
    return maximum(defined_a, defined_b) + log(b - a)


@elementwise
def _exp_less(x: Vector, shift: Vector) -> Vector:
    return exp(x - shift)


@elementwise
def _lower_mass(upper: Vector, at_a: Vector, at_b: Vector) -> Vector:
    fall = abs(at_a - at_b)
    return where(fall < 700.0, upper * exp(-minimum(fall, 700.0)), 0.0)


def search(f: Integrand, points: Floats, hints: Floats) -> Scan:
    """Look at every scale, closely about each of `points`, and at each of `hints`."""
    bounds = [bound for bound in (f.low, f.high) if abs(bound) < FARTHEST]
    x = np.concatenate(
        [
            [f.low] * (f.low in bounds),
            grids.search_grid(f.low, f.high)[:: f.thinning],
            [f.high] * (f.high in bounds),
        ]
    )
    scan = Scan(x, f(x), np.array(sorted({*bounds, *([0.0] if f.low < 0 < f.high else [])})))
    f.patches = mending.patches(f, scan.x, scan.logf, scan.shift)
    if f.patches:
        scan = Scan(x, f.patched(np.clip(x, f.first, f.last), scan.logf), scan.anchors)
    if points.size:
        scan = scan.anchored(f, points[(f.low < points) & (points < f.high)])
    if hints.size:
        scan = scan.extended(f, hints)
    if scan.shift == -math.inf and not (f.most_negative[1] or _undefined(scan).any()):
        scan = scan.extended(f, grids.dense_grid(f.low, f.high))
    if scan.shift == -math.inf:
        f.refuse_negative(-math.inf)
        if _undefined(scan).any():
            _refuse_undefined_at(f, scan, int(np.argmax(_undefined(scan))))
        remedy = "give its logarithm to from_logpdf, since it may underflow, or " * (not f.in_logs)
        raise TabulationError(
            f"{f.label} is zero at all {f.evaluations:,} points tried in ({f.low}, {f.high}): "
            f"{remedy}name a place where it has mass with points=."
        )
    return scan


def _undefined(scan: Scan) -> Flags:
    return ~(scan.logf < math.inf)


@kernel
def _find_features(
    x: Floats, logf: Floats, log_floor: float, peaks: Floats, holes: Floats
) -> tuple[int, int]:
    """Rows (index, promise) for sharp peaks that may hide mass, and for lone undefined points."""
    n_peaks = n_holes = 0
    for i in range(1, len(x) - 1):
        before, here, after = logf[i - 1], logf[i], logf[i + 1]
        if not here < math.inf:
            if before < math.inf and after < math.inf:
                promise = max(before, after) + math.log(x[i + 1] - x[i - 1])
                holes[n_holes, 0], holes[n_holes, 1] = i, promise
                n_holes += promise > log_floor
        elif here >= before and here >= after and here - min(before, after) > _SHARP:
            # A step stays level for three points. Two may straddle a peak.
            onward = logf[min(i + 2, len(x) - 1)] if after > before else logf[max(i - 2, 0)]
            level = here == max(before, after) == onward and min(before, after) == -math.inf
            promise = here + 4 * (here - min(before, after)) + math.log(x[i + 1] - x[i - 1])
            peaks[n_peaks, 0], peaks[n_peaks, 1] = i, promise
            n_peaks += promise > log_floor and not level and x[i + 1] - x[i - 1] > 1e-290
    return n_peaks, n_holes


def sharpened(f: Integrand, scan: Scan, floor: float) -> Scan:
    """Climb every peak that the points straddle: in logarithms, even a faint one shows the way."""
    peaks, holes = np.empty((2, len(scan.x), 2))
    n_peaks, n_holes = _find_features(scan.x, scan.logf, scan.shift + math.log(floor), peaks, holes)
    if not (n_peaks or n_holes):
        return scan

    def most_promising(rows: Floats) -> Values:
        return rows[np.argsort(-rows[:, 1])[:_MOST_PEAKS], 0].astype(np.intp)

    singular, at = [scan.x[most_promising(holes[:n_holes])]], most_promising(peaks[:n_peaks])
    left, top, right = scan.x[at - 1], scan.x[at], scan.x[at + 1]
    seen = []
    while top.size:
        # The top so far stays among the points, or a peak narrower than their gaps could be lost.
        x = np.hstack(
            [
                left[:, None] + (top - left)[:, None] * _ZOOM[:-1],
                top[:, None] + (right - top)[:, None] * _ZOOM,
            ]
        )
        logf = f(x)
        seen.append((x, logf))
        height = np.where(np.isnan(logf), -np.inf, logf)
        rows, best = np.arange(len(x)), np.clip(height.argmax(axis=1), 1, x.shape[1] - 2)
        left, top, right = x[rows, best - 1], x[rows, best], x[rows, best + 1]
        sharp = (
            height[rows, best] - np.minimum(height[rows, best - 1], height[rows, best + 1]) > _SHARP
        )
        at_limit = right - left <= np.maximum(64 * np.spacing(np.abs(top)), 1e-300)
        singular.append(pinned(f, top[sharp & at_limit]))
        left, top, right = (each[sharp & ~at_limit] for each in (left, top, right))
    if seen:
        scan = scan.joined(*map(np.concatenate, zip(*seen, strict=True)))
    return scan.anchored(f, np.concatenate(singular))


def pinned(f: Integrand, near: Floats) -> Floats:
    """The float at which each pole or cliff stands, given one a few dozen steps from it."""
    if not near.size:
        return near
    x = np.clip(near[:, None] + np.spacing(np.abs(near))[:, None] * _NEARBY, f.low, f.high)
    height = np.nan_to_num(f(x), nan=np.inf, posinf=np.inf, neginf=-np.inf)
    rows, best = np.arange(len(x)), np.clip(height.argmax(axis=1), 1, len(_NEARBY) - 2)
    # A one-sided pole stands on the first float past its highest value.
    before, after = (height[rows, best] - height[rows, best + k] > 3 for k in (-1, 1))
    pins: Floats = x[rows, best + after - before.astype(int)]
    return pins


def refuse_defects(f: Integrand, scan: Scan) -> None:
    """Raise where the function is negative, nan or infinite, unless no mass is lost by it."""
    undefined = _undefined(scan)
    if not (f.most_negative[1] or (undefined.any() and undefined[_near_mass(scan)].any())):
        return
    lower, median, upper = scan.quartiles
    log_total = scan.shift + math.log(scan.total)
    f.refuse_negative(log_total - math.log(upper - lower) + math.log(1e-13))
    turns = np.flatnonzero(np.diff(np.r_[False, undefined, False]))
    for start, stop in turns.reshape(-1, 2):
        width = scan.x[min(stop, len(scan.x) - 1)] - scan.x[max(start - 1, 0)]
        if width <= max(8 * math.ulp(scan.x[start]), 1e-300):
            continue  # A pole, or a 0 / 0, at one point.
        for beside, inside, outward in (start - 1, start, -1), (stop, stop - 1, 1):
            if 0 <= beside < len(scan.x):
                reach = 0.01 * max(abs(scan.x[beside] - median), upper - lower)
                far = scan.x.searchsorted(scan.x[beside] + outward * reach)
                near = scan.logf[min(beside, far) : max(beside, far - 1) + 1]
                height = np.max(near, where=near < np.inf, initial=-np.inf) - log_total
                if height > max(
                    math.log(1e-13) - math.log(width), math.log(1e-17) - math.log(reach)
                ):
                    _refuse_undefined_at(f, scan, inside)


def _near_mass(scan: Scan) -> slice:
    """The stretch on which the function is above zero, and as much again on each side."""
    alive = np.isfinite(scan.logf)
    low, high = scan.x.item(alive.argmax()), scan.x.item(-1 - alive[::-1].argmax())
    start, stop = scan.x.searchsorted([low - (high - low), high + (high - low)], "right")
    return slice(max(start - 2, 0), stop + 1)


def _refuse_undefined_at(f: Integrand, scan: Scan, i: int) -> None:
    where = f"at x = {scan.x.item(i)!r}, where it has mass or close by"
    remedy = "" if f.in_logs else " If it only overflows, give its logarithm to from_logpdf."
    if np.isnan(scan.logf[i]):
        raise UndefinedError(
            f"{f.label} is nan {where}. Correct it, or give a support= that leaves that part "
            f"out.{remedy}",
            scan.x.item(i),
        )
    raise TabulationError(
        f"{f.label} is infinite {where}, so it is not integrable. "
        f"Check it and its support=.{remedy}"
    )

"""The largest ratio of one density to another, searched for on every component's own scale."""

import math
from typing import NamedTuple

import numpy as np

from distkit import Density, Floats, Values
from distkit_negative_mixture._difference import EPSILON

_ZOOM = np.linspace(0, 1, 17)
_SETTLED = 1e-13
_MOST_PEAKS = 4000
_FARTHEST = 1e307
# Distances from a place, in units that suit it: closely at first, and then out to every scale.
_OUTWARD = np.exp2(np.r_[-4:12:0.25, 12:64:1.0, 64:1020:12.0])
_INWARD = np.exp2(np.r_[-np.arange(0, 56, 1.0), -np.arange(56, 1020, 12.0)])


class Peak(NamedTuple):
    x: float
    log_ratio: float
    rounding: float


def _peak_at(index: Values, x: Floats, values: Floats, rounding: Floats) -> Peak:
    return Peak(x.item(index), values.item(index), rounding.item(index))


class _Ratio:
    def __init__(self, negative: Density, positive: Density) -> None:
        self._densities = negative, positive

    def __call__(self, x: Floats) -> tuple[Values, Values]:
        """The logarithm of the ratio, less what rounding may have added to it; and that amount."""
        top, bottom = (density.logpdf(x.ravel()).reshape(x.shape) for density in self._densities)
        rounding = 8 * EPSILON * (1 + np.abs(top))
        # Where the upper logarithm is about to overflow, the lower one may have done so first.
        known = (top > -1e300) & (top < np.inf) & (bottom < np.inf)
        return np.where(known, top - bottom - rounding, -np.inf), rounding


@np.errstate(all="ignore")
def largest_ratio(negative: Density, positive: Density, at_least: float = -math.inf) -> Peak:
    """Where log(negative / positive) is largest; or, given `at_least`, whether it passes that."""
    ratio, x = _Ratio(negative, positive), _grid(negative, positive)
    values, rounding = ratio(x)
    best = _peak_at(values.argmax(), x, values, rounding)
    if at_least > -math.inf and best.log_ratio > at_least:
        # Any such place will do, so name the one where most is missing.
        missing = negative.logpdf(x) + np.log(-np.expm1(np.minimum(at_least - values, 0)))
        return _peak_at(np.nanargmax(missing), x, values + rounding, rounding)
    if endless := _endless_rise(ratio, x, values, rounding, negative._bounds):
        return endless
    padded, beside = np.r_[-np.inf, values, -np.inf], np.r_[x[0], x, x[-1]]
    at = np.flatnonzero((values >= padded[:-2]) & (values >= padded[2:]) & (values > -np.inf))
    points, heights = (
        np.stack([each[at + k] for k in range(3)], axis=1) for each in (beside, padded)
    )
    while best.log_ratio < math.inf:
        # A peak between three points is no higher than the steeper side's line allows.
        gaps, falls = np.diff(points), heights[:, 1:2] - heights[:, ::2]
        rise = np.nanmax(np.hstack([falls * gaps[:, ::-1] / gaps, falls]), axis=1)
        promise = heights[:, 1] + np.nan_to_num(rise, nan=np.inf)
        divisible = gaps.max(axis=1, initial=0) > np.spacing(np.abs(points[:, 1]))
        open_ = divisible & (promise > max(best.log_ratio, at_least) + _SETTLED)
        ranking = np.argsort(np.where(open_, -promise, np.inf))
        points = points[ranking[: min(open_.sum(), _MOST_PEAKS)]]
        if not len(points):
            break
        left, top, right = points.T[..., None]
        x = np.hstack([left + (top - left) * _ZOOM[:-1], top + (right - top) * _ZOOM])
        values, rounding = ratio(x)
        if values.max() > best.log_ratio:
            best = _peak_at(values.argmax(), x, values, rounding)
        three = np.clip(values.argmax(axis=1), 1, x.shape[1] - 2)[:, None] + np.arange(-1, 2)
        points, heights = (np.take_along_axis(each, three, axis=1) for each in (x, values))
    return best._replace(log_ratio=best.log_ratio + best.rounding)


def _grid(negative: Density, positive: Density) -> Floats:
    """Every component's quantiles, the stretches between them, and every scale beyond."""
    marks = [density._landmarks() for density in (negative, positive)]
    points, hints = (np.unique(np.concatenate(each)) for each in zip(*marks, strict=True))
    points, hints = (each[np.abs(each) < _FARTHEST] for each in (points, hints))
    width = hints[-1] - hints[0] or 1.0
    inward = _INWARD if len(points) < 50 else _INWARD[:56:4]
    near = points[:, None] + np.r_[-inward, inward] * width
    x: Floats = np.concatenate(
        [
            hints,
            hints[1:] / 2 + hints[:-1] / 2,
            hints[0] - width / 16 * _OUTWARD,
            hints[-1] + width / 16 * _OUTWARD,
            near.ravel(),
            *(np.nextafter(points[points != 0], end) for end in (-np.inf, np.inf)),
        ]
    )
    low, high = negative._bounds
    return np.unique(x[(low < x) & (x < high) & (np.abs(x) < _FARTHEST)])


def _endless_rise(
    ratio: _Ratio, x: Floats, values: Floats, rounding: Floats, ends: Values
) -> Peak | None:
    """Whether the ratio still grows as a power, or faster, where floats stop following it."""
    known = np.flatnonzero((rounding < 1e-7) & np.isfinite(values))
    for side, end in enumerate(ends if len(known) > 2 else ()):
        last, before = known[[-1, -2] if side else [0, 1]]
        beyond = slice(last, None) if side else slice(last + 1)
        falls = (values + 2 * rounding)[beyond] < values[last]
        if not values[last] > values[before] or np.any(falls & np.isfinite(values[beyond])):
            continue
        if math.isfinite(end):
            probes = end + (x[last] - end) * np.array([2.0**16, 2.0**8, 1])
        else:
            centre = np.clip(0, *x[known[[0, -1]]])
            probes = centre + (x[last] - centre) * np.array([2.0**-8, 2.0**-4, 1])
        earlier, later = np.diff(ratio(probes)[0])
        if later > 1e-6 and later > 0.5 * earlier:
            return Peak(float(end), math.inf, 0.0)
    return None

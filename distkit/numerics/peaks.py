"""Following the peaks that a scan straddles, up to their tops or to the floats of their poles."""

import math

import numpy as np

from distkit._types import Floats, Values
from distkit.kernels import kernel
from distkit.numerics.integrand import Integrand
from distkit.numerics.scan import Scan

_MOST_PEAKS = 2000
_SHARP = 0.5  # The fall in the logarithm beside a peak that has yet to be resolved.
_ZOOM = np.linspace(0, 1, 33)
_NEARBY = np.arange(-96, 97)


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

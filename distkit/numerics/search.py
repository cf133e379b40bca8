"""Searching a function's whole support for its mass."""

import math

import numpy as np

from distkit._types import Floats
from distkit.numerics import grids, mending
from distkit.numerics.defects import refuse_empty
from distkit.numerics.integrand import FARTHEST, Integrand
from distkit.numerics.scan import Scan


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
    if scan.shift == -math.inf and not (f.most_negative[1] or scan.undefined.any()):
        scan = scan.extended(f, grids.dense_grid(f.low, f.high))
    if scan.shift == -math.inf:
        refuse_empty(f, scan)
    return scan

"""A function's values at points across its support, and the bounds they set on its mass."""

import math
from dataclasses import dataclass

import numpy as np

from distkit._cached import cached_property
from distkit._types import Flags, Floats, Values
from distkit.kernels import Vector, elementwise, exp, log, maximum, minimum, where
from distkit.numerics import grids
from distkit.numerics.integrand import FARTHEST, Integrand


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

    @property
    def undefined(self) -> Flags:
        return ~(self.logf < math.inf)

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

"""From a function to its normalised cdf, as panels that have been checked against it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre, polynomial

from distkit._cached import cached_property
from distkit._types import Floats, Values
from distkit.kernels import (
    LANES,
    Vector,
    bitmask,
    first_lane,
    inline,
    kernel,
    lane,
    load,
    minimum,
    reals,
    store,
    where,
)
from distkit.numerics import power_laws
from distkit.numerics.defects import refuse_defects, refuse_few_digits
from distkit.numerics.integrand import Integrand, TabulationError
from distkit.numerics.panels import (
    COEFFICIENTS,
    COLUMNS,
    END,
    ERROR,
    MASS,
    ORIGIN,
    POWER,
    START,
    last_at_most,
    locate,
    power_panel,
    share,
)
from distkit.numerics.peaks import pinned, sharpened
from distkit.numerics.refinement import TAIL_ERROR, refined
from distkit.numerics.scan import Scan
from distkit.numerics.verification import first_surprise, fresh_points

_ATTEMPTS = 8


@dataclass(frozen=True)
class Tabulation:
    """Panels whose masses sum to 1, right in tails down to the probability `depth`."""

    panels: Floats
    log_integral: float
    depth: float
    scan: Scan

    @cached_property
    def outside(self) -> Floats:
        """The mass beyond each panel: in row 0 below it, and in row 1, last panel first, above."""
        mass = self.panels[:, MASS]
        outside = np.zeros((2, len(mass)))
        outside[0, 1:], outside[1, 1:] = np.cumsum(mass[:-1]), np.cumsum(mass[:0:-1])
        return outside

    @property
    def error(self) -> float:
        """An estimate of the cdf's error. The panels' own are independent, and average out."""
        return float(np.linalg.norm(self.panels[:, MASS] * self.panels[:, ERROR])) / 4

    @property
    def open_ended(self) -> tuple[bool, bool]:
        """Whether each tail goes on for ever, as a power law."""
        return self.panels[0, START] == -math.inf, self.panels[-1, END] == math.inf

    def entropy(self) -> float:
        mass, power = self.panels[:, MASS], self.panels[:, POWER]
        # For each panel, the mean logarithm of the density over its mass per unit of `_reach`.
        by_law = np.log(np.abs(power)) - 1 + 1 / power
        mean_log = np.where(power, by_law, _mean_p_log_p(self.panels))
        return float(mass @ (np.log(_reach(self.panels)) - np.log(mass) - mean_log))

    def density(self, x: Floats) -> Floats:
        panels = self.panels[np.maximum(self.panels[:, START].searchsorted(x, "right") - 1, 0)]
        start, end, mass, power, origin = panels.T[[START, END, MASS, POWER, ORIGIN]]
        reach = _reach(panels)
        height = polynomial.polyval(
            2 * (x - start) / reach - 1, panels.T[COEFFICIENTS:], tensor=False
        )
        height = np.where(
            power, np.abs(power) * (np.abs(x - origin) / reach) ** (power - 1), height
        )
        return np.where((start <= x) & (x <= end), mass / reach * np.maximum(height, 0), 0.0)

    def tail(self, x: Floats, upper: bool) -> Floats:
        """The mass below each x or, if `upper`, above it."""
        out, starts = np.empty(x.size), np.ascontiguousarray(self.panels[:, START])
        _tails(self.panels, starts, self.outside[int(upper)], np.array(x).ravel(), upper, out)
        return out.reshape(x.shape)

    def quantile(self, tail: Floats, upper: bool) -> Floats:
        """The inverse of `tail`."""
        out = np.empty(tail.size)
        _quantiles(self.panels, self.outside[int(upper)], np.array(tail).ravel(), upper, out)
        return out.reshape(tail.shape)


def _mean_p_log_p(panels: Floats) -> Values:
    """For each panel's polynomial p. Stretches are halved near a zero, where log p is steep."""
    nodes, weights = legendre.leggauss(24)
    means, k = np.zeros(len(panels)), np.flatnonzero(panels[:, POWER] == 0)
    middle = np.zeros(len(k))
    for half in 0.5 ** np.arange(13):
        s = middle + half * nodes[:, None]
        p = np.maximum(polynomial.polyval(s, panels.T[COEFFICIENTS:, k], tensor=False), 1e-300)
        split = (p.max(axis=0) > 8 * p.min(axis=0) + 1e-12) & (half > 0.5**12)
        np.add.at(means, k[~split], half / 2 * weights @ (p * np.log(p))[:, ~split])
        k, middle = np.tile(k[split], 2), np.r_[middle[split] - half / 2, middle[split] + half / 2]
    return means


def _reach(panels: Floats) -> Floats:
    """Each panel's width; for one that goes on for ever, its edge's distance from 0."""
    ends = panels[:, [START, END]]
    return np.where(panels[:, POWER] < 0, np.abs(ends).min(axis=1), ends[:, 1] - ends[:, 0])


def tabulate(
    f: Integrand, scan: Scan, depth: float, open_ended: tuple[bool, bool] = (False, False)
) -> Tabulation:
    """Refine until fresh points hold no surprise, or raise `TabulationError` to say why not."""
    floor = TAIL_ERROR * depth
    for attempt in range(_ATTEMPTS):
        scan = sharpened(f, scan, floor)
        refuse_defects(f, scan)
        laws = power_laws.at_anchors(f, scan, floor) + power_laws.in_tails(f, scan, open_ended)
        refuse_few_digits(f, scan)
        unit = scan.shift
        scan = scan.extended(f, np.array([law.edge for law in laws if law.edge not in scan.x]))
        ends = np.array([power_panel(law) for law in laws]).reshape(-1, COLUMNS)
        ends[:, MASS] *= math.exp(unit - scan.shift)
        panels, with_nodes = refined(f, scan, ends, floor)
        total = panels[:, MASS].sum()
        if not 0 < total < math.inf:
            raise TabulationError(
                f"{f.label} has its mass too close to x = {scan.quartiles.item(1)!r} for floats to "
                "resolve"
            )
        panels[:, MASS] /= total
        panels = panels[panels[:, MASS] > 0]
        log_integral = scan.shift + math.log(total)
        if (poles := _unanchored_poles(f, panels, scan)).size:
            scan, trouble = scan.anchored(f, poles), poles.item(0)
            continue
        x = np.ascontiguousarray(fresh_points(panels, attempt)[:: f.thinning])
        logf = f(x)
        if not logf.max() < math.inf or with_nodes is not scan or f.most_negative[1]:
            refuse_defects(f, sharpened(f, with_nodes.joined(x, logf), 1e-17))
        trouble = first_surprise(panels, x, logf, log_integral, max(floor, 1e-29))
        if math.isnan(trouble):
            return Tabulation(panels, log_integral, depth, scan)
        scan = scan.joined(x, logf)
    raise TabulationError(
        f"{f.label} still shows new features near x = {trouble!r} after {_ATTEMPTS} refinements. "
        "It may be noisy or random; if it has many narrow peaks, name them with points=."
    )


def _unanchored_poles(f: Integrand, panels: Floats, scan: Scan) -> Floats:
    """Where splitting ended for want of floats, with mass still at stake and no anchor near."""
    step = np.spacing(np.abs(panels[:, START]))
    width = panels[:, END] - panels[:, START]
    stuck = (width <= 64 * step) & (panels[:, MASS] > 1e-14)
    if not stuck.any():
        return np.empty(0)
    x, density, step = panels[stuck, START], panels[stuck, MASS] / width[stuck], step[stuck]
    clusters = np.split(np.arange(len(x)), 1 + np.flatnonzero(np.diff(x) > 2**20 * step[1:]))
    tops = [cluster[density[cluster].argmax()] for cluster in clusters]
    new = [k for k in tops if not np.any(np.abs(scan.anchors - x[k]) < 2**20 * step[k])]
    return pinned(f, x[new])


@kernel
def _tails(
    panels: Floats, starts: Floats, outside: Floats, x: Floats, upper: bool, out: Floats
) -> None:
    for i in range(len(x)):
        k = last_at_most(starts, x[i])
        within = reals(min(max(x[i], starts[k]), panels[k, END]))
        part = lane(share(panels, k, within, upper), 0)
        out[i] = min(outside[len(starts) - 1 - k if upper else k] + panels[k, MASS] * part, 1.0)


@inline
def solve(
    panels: Floats, outside: Floats, tail: Vector, upper: bool
) -> tuple[Vector, Vector, Vector]:
    """The quantile as a float plus an offset, which keeps more digits, and its slope in `tail`."""
    base, offset, slope = reals(0.0), reals(0.0), reals(0.0)
    waiting = base == 0.0
    while bitmask(waiting):
        # One panel at a time, for all the lanes that lie in it.
        first = lane(tail, first_lane(bitmask(waiting)))
        rank = last_at_most(outside, first)
        k = len(outside) - 1 - rank if upper else rank
        beyond = outside[rank + 1] if rank + 1 < len(outside) else math.inf
        here = waiting & ~(tail < outside[rank]) & ~(tail >= beyond)
        part = minimum((where(here, tail, first) - outside[rank]) / panels[k, MASS], 1.0)
        edge, away, rate = locate(panels, k, part, upper)
        base, offset = where(here, edge, base), where(here, away, offset)
        slope, waiting = where(here, rate / panels[k, MASS], slope), waiting & ~here
    return base, offset, slope


@kernel
def _quantiles(panels: Floats, outside: Floats, tail: Floats, upper: bool, out: Floats) -> None:
    for i in range(0, len(tail), LANES):
        base, offset, _ = solve(panels, outside, load(tail, i), upper)
        store(out, i, base + offset)

"""Everything about a distribution that can be worked out from its density alone."""

import math
from dataclasses import replace

import numpy as np

from distkit._cached import cached_property
from distkit._types import Floats, Values
from distkit.numerics.integrand import Integrand, NotIntegrableError, TabulationError
from distkit.numerics.panels import END, START
from distkit.numerics.quantile_table import QuantileTable
from distkit.numerics.scan import Scan
from distkit.numerics.search import search
from distkit.numerics.tabulation import Tabulation, tabulate

_DEPTH, _DEEPEST = 1e-17, 1e-290


class NumericalLaw:
    """The distribution whose density is proportional to a function.

    `points` are places where the function may be singular, and `hints` places where it has mass.
    Only the first tabulation is made at once. Call it all with floating-point warnings off.
    """

    def __init__(self, f: Integrand, points: Floats, hints: Floats) -> None:
        self._f = f
        self.main = tabulate(f, search(f, points, hints), _DEPTH)
        self.log_integral = self.main.log_integral

    @property
    def error(self) -> float:
        return self.main.error

    def entropy(self) -> float:
        return self.main.entropy()

    @cached_property
    def table(self) -> QuantileTable:
        return QuantileTable(self.main)

    @cached_property
    def _deep(self) -> Tabulation:
        """A tabulation that follows the tails as far as floats do, if the function allows."""
        try:
            return tabulate(replace(self._f), self.main.scan, _DEEPEST)
        except TabulationError:  # Out there it is rounding noise, or oscillates without end.
            return self.main

    def landmarks(self) -> tuple[Floats, Floats]:
        """Points and hints that show another search all that this one found."""
        starts, ends = self.main.panels[:, START], self.main.panels[:, END]
        hints = np.r_[starts, starts / 2 + ends / 2]
        return self.main.scan.anchors, hints[:: len(starts) // 5000 + 1]

    def logpdf(self, x: Floats) -> Floats:
        """By the function itself, and by the panels on the bounds and where it is undefined."""
        f = self._f
        logf = f.function(np.clip(x, math.nextafter(f.low, f.high), math.nextafter(f.high, f.low)))
        logf = f.patched(x, logf if f.in_logs else np.log(np.maximum(logf, 0)))
        values = logf - self.log_integral
        undefined = ~(values < math.inf) | (x == f.low) | (x == f.high)
        if undefined.any():
            values[undefined] = np.log(self.main.density(x[undefined]))
        return values

    def tail(self, x: Floats, upper: bool) -> Floats:
        """The cdf or, if `upper`, the sf."""
        p = self.main.tail(x, upper)
        far = p < _DEPTH
        if far.any():
            p[far] = self._deep.tail(x[far], upper)
        return p

    def quantile(self, q: Floats, upper: bool) -> Floats:
        """The ppf or, if `upper`, the isf."""
        x, finite = self.table.quantile(q, upper)
        if not finite and (far := np.isnan(x)).any():
            x[far] = self._deep.quantile(q[far], upper)
        return x

    @cached_property
    def median(self) -> float:
        return self.main.quantile(np.array([0.5]), False).item()

    @cached_property
    def mean(self) -> float:
        return self.median + self.moment(1, about=self.median)

    @cached_property
    def std(self) -> float:
        if not math.isfinite(self.mean):
            return math.nan if math.isnan(self.mean) else math.inf
        # The mean is rounded, which matters for a law only some floats wide.
        root = math.exp(np.logaddexp(*self._log_moments(2, self.mean)) / 2)
        rest = self.moment(1, about=self.mean) / root if root < 1e8 * math.ulp(self.mean) else 0.0
        return root * math.sqrt(max(1 - rest * rest, 0.0))

    def moment(self, order: int, about: float = 0.0) -> float:
        """E[(X - about)^order]: inf where one side diverges, and nan where both do and cancel."""
        below, above = self._log_moments(order, about)
        if order % 2 and below == above < math.inf:
            return 0.0
        top = max(below, above) if max(below, above) < math.inf else 0.0
        return float((np.exp(above - top) + (-1) ** order * np.exp(below - top)) * np.exp(top))

    def _log_moments(self, order: int, about: float) -> tuple[float, float]:
        """The logarithm of E[|X - about|^order], on each side of `about`."""
        f = self._f

        def weighted(logf: Floats, x: Floats) -> Values:
            return logf - self.log_integral + order * np.log(np.abs(x - about))

        def one_side(low: float, high: float) -> float:
            if not math.nextafter(low, math.inf) < high:
                return -math.inf
            plain = replace(f)  # With a budget of its own.
            scan = self.main.scan.anchored(plain, np.clip([about], f.low, f.high))
            label = f"x**{order} times {f.label}"
            g = Integrand(lambda x: weighted(plain(x), x), low, high, True, label, f.thinning)
            kept = (low <= scan.x) & (scan.x <= high)
            x, anchors = scan.x[kept], scan.anchors[(low <= scan.anchors) & (scan.anchors <= high)]
            part = Scan(x, weighted(scan.logf[kept], x), anchors)
            if part.shift == -math.inf:
                return -math.inf
            try:
                return tabulate(g, part, 1e-3, self.main.open_ended).log_integral
            except NotIntegrableError:
                return math.inf

        return one_side(f.low, min(about, f.high)), one_side(max(about, f.low), f.high)

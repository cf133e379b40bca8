"""A density conditioned on a window."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from distkit._batch import MOST_TABLES, broadcast, chosen, flagged, flattened
from distkit._cached import cached_property
from distkit._checks import every, some
from distkit._discrete import DiscreteDensity
from distkit._formulas import TINY
from distkit._registry import catalog
from distkit._types import Flags, Floats, Values
from distkit.composites._composite import fitted_part
from distkit.composites._mass import log_mass, mean_pdf
from distkit.composites._window import Window, allowed_error
from distkit.fitting import Observations
from distkit.kernels import Vector, elementwise, fma, maximum, minimum
from distkit.numerics.quantile_rule import QuantileRule

# A quantile by the inner formula loses as many digits as the tail is larger than the mass sought.
_LEAST_SHARE = 1e-3
_IN_CACHE = 512  # Elements whose quadrature is done together.


@elementwise
def _level(q: Vector, mass: Vector, outside: Vector) -> Vector:
    return fma(q, mass, outside)


@elementwise
def _clipped(x: Vector, low: Vector, high: Vector) -> Vector:
    return minimum(maximum(x, low), high)


@catalog.unlisted
class Truncated(Window):
    """The distribution of X given `low <= X <= high`, which `density.truncate` builds.

    An ordinary window uses the inner density's formulas. One that is far out or narrow, where they
    would cancel, is tabulated from the inner `logpdf` alone.

    Examples
    --------
    >>> import distkit
    >>> print(f"{distkit.Gaussian().truncate(low=40).mean():.10f}")
    40.0249688472
    """

    name = "truncated"

    def _logpdf(self, x: Floats) -> Values:
        if self._is_tabulated:
            return self._unnormalised(x) - self._law.log_integral
        values = self.density._logpdf(x) - self._mass[0]
        return self._patched(values, self._is_rough, Truncated._logpdf_by_element, x)

    def _logpdf_by_element(self, x: Floats) -> Values:
        return self._by_laws(lambda law, x: law.logpdf(x), x)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        return self.density._log_ratio(x, x0)

    def _log_ratio_rounding(self, x: Floats) -> Values:
        return self.density._log_ratio_rounding(x)

    def _log_share(self, x: Floats, upper: bool) -> Values:
        if self._is_tabulated:
            return np.log(self._law.tail(x, upper))
        low, high = self._window
        mass, error = log_mass(self.density, *((x, high) if upper else (low, x)))
        rough = self._is_rough | (error > allowed_error(np.where(mass > -np.inf, mass, 0)))

        def by_table(d: Truncated, x: Floats) -> Values:
            return np.log(d._by_laws(lambda law, at: law.tail(at, upper), x))

        return self._patched(np.minimum(mass - self._mass[0], 0), rough, by_table, x)

    def _cdf(self, x: Floats) -> Values:
        return np.exp(self._log_share(x, upper=False))

    def _sf(self, x: Floats) -> Values:
        return np.exp(self._log_share(x, upper=True))

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        return super()._log_far_tail(x, upper) if self._is_tabulated else self._log_share(x, upper)

    def _rounding(self, x: Floats) -> Values:
        rounding = self.density._rounding(x)
        return np.where(rounding > 0, np.fmin(rounding / self._probability, 1e-6), 0)

    def _ppf(self, q: Floats) -> Values:
        return self._quantile(q, upper=False, exact=True)

    def _isf(self, q: Floats) -> Values:
        return self._quantile(q, upper=True, exact=True)

    @cached_property
    def _probability(self) -> Values:
        return np.exp(self._mass[0])

    def _quantile(self, q: Floats, upper: bool, exact: bool = False) -> Values:
        """The inner quantile, solved afresh where it fails or, if `exact`, loses digits."""
        if self._is_tabulated or not (self._shape or self._has_quick_ppf() or hasattr(self, "pmf")):
            return self._law.quantile(q, upper)
        near = self._outside[upper]
        if every(beyond := near > 0.5):
            x = self._from_far_end(q, upper)
        else:
            level = _level(q, self._probability, near)
            x = self.density.isf(level) if upper else self.density.ppf(level)
            # A draw's uniform is itself no finer than the level, if the window holds much mass.
            high = level > (0.99 if exact else self._highest_level)
            if some(beyond):  # Such elements are many, and choosing them would cost more.
                x = np.where(high | beyond, self._from_far_end(q, upper), x)
            else:
                x = self._patched(x, high, partial(Truncated._from_far_end, upper=upper), q)
        x = _clipped(x, *self._bounds)
        unsafe = ~self._is_ordinary
        if exact:
            least_q, greatest_q = self._safe_levels[upper]
            unsafe = unsafe | (q < least_q) | (q > greatest_q)
        if some(unsafe := unsafe & ~self._is_rough):
            x = self._solved(x, q, unsafe, upper)
        return self._patched(
            x,
            self._is_rough,
            lambda d, q: d._by_laws(lambda law, at: law.quantile(at, upper), q),
            q,
        )

    @cached_property
    def _highest_level(self) -> Values:
        return np.where(self._probability > 0.4, 1 - 1e-6, 0.99)

    @cached_property
    def _safe_levels(self) -> tuple[tuple[Values, Values], ...]:
        """For `ppf` and `isf`, the levels between which the inner quantile keeps its digits."""
        mass, (below, above) = self._probability, self._outside
        low, high = (
            np.maximum(TINY, _LEAST_SHARE * np.minimum(own, other + mass)) / mass
            for own, other in ((below, above), (above, below))
        )
        return (low, 1 - high), (high, 1 - low)

    def _solved(self, x: Floats, q: Floats, unsafe: Flags, upper: bool) -> Values:
        """`x`, with its unsafe elements worked out afresh from the nearer bound."""
        q, unsafe = broadcast(x.shape, q, unsafe)
        part, rough, level = flagged(self, unsafe), x[unsafe], q[unsafe]
        (low, high), from_high = part._bounds, (level > 0.5) != upper
        bound, sought = np.where(from_high, high, low), np.minimum(level, 1 - level)
        # So short a stretch holds its length times a mean pdf that the rough end hardly affects.
        start = np.nextafter(bound, np.where(from_high, low, high))

        def height_to(end: Floats) -> Values:
            return mean_pdf(part.density, start, np.where(end == bound, start, end))

        height = height_to(rough)
        length = sought * (part._probability / height)
        fine = bound + np.where(from_high, -length, length)
        tail: Values = np.where(from_high, part._outside[1], part._outside[0])
        trusted = np.abs(fine - rough) <= 1e-13 * tail / height + 4 * np.spacing(np.abs(rough))
        # Between two modes the rough end may be anywhere, and the bound above vast.
        trusted &= np.abs(height_to(fine) - height) <= 1e-12 * height
        trusted &= (height > TINY) & (part._probability > TINY) & (low <= fine) & (fine <= high)
        x[unsafe] = part._patched(fine, ~trusted, lambda d, q: d._bisect(q, upper), level)
        return x

    def _from_far_end(self, q: Floats, upper: bool) -> Values:
        level = _level(1 - q, self._probability, self._outside[not upper])
        return self.density.ppf(level) if upper else self.density.isf(level)

    @cached_property
    def _is_ordinary(self) -> Values:
        """Whether the window holds enough of the inner density's tail for its quantile to serve."""
        mass = self._probability
        return (mass > 1e16 * TINY) & (mass > _LEAST_SHARE * np.minimum(*self._outside))

    def _of_laws(self, ask: Callable[[Any], float]) -> Values:
        """By quadrature where that is the quicker, with tables only where it doesn't settle."""
        count = math.prod(self._shape)
        quick = self.density._gives("_ppf") if self._shape else self._has_quick_ppf()
        if isinstance(self, DiscreteDensity) or not (quick or count > MOST_TABLES):
            return super()._of_laws(ask)
        flat, values = flattened(self, self._shape), np.empty(count)
        for start in range(0, count, _IN_CACHE):
            elements = slice(start, min(start + _IN_CACHE, count))
            part = chosen(flat, elements)
            values[elements] = ask(QuantileRule(part._quantile, part.logpdf))
        values = values.reshape(self._shape)
        return self._patched(values, np.isnan(values), lambda d, _: Window._of_laws(d, ask), values)

    def _starts(self, data: Observations) -> list[dict[str, Any]]:
        try:  # The fit that ignores the window.
            return [fitted_part(self.density, "density__", data, self._free)]
        except ValueError:
            return []

    def _has_quick_ppf(self) -> bool:
        return not self._is_tabulated and self.density._has_quick_ppf() and every(self._is_ordinary)

    @np.errstate(all="ignore")
    def _default_sampler(self) -> str:
        if own := self.density._truncated_sampler():
            return own
        return "inversion" if self._shape or self._has_quick_ppf() else "table"

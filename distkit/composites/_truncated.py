"""A density conditioned on a window."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from distkit._batch import MOST_TABLES, chosen, flattened
from distkit._cached import cached_property
from distkit._discrete import DiscreteDensity
from distkit._formulas import TINY
from distkit._registry import catalog
from distkit._types import Floats, Values
from distkit.composites._composite import fitted_part
from distkit.composites._mass import log_mass
from distkit.composites._window import Window, allowed_error
from distkit.fitting import Observations
from distkit.numerics.quantile_rule import QuantileRule

# A quantile by the inner formula loses as many digits as the tail is larger than the mass sought.
_LEAST_SHARE = 1e-3
_IN_CACHE = 512  # Elements whose quadrature is done together.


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
        return np.where(rounding > 0, np.fmin(rounding / np.exp(self._mass[0]), 1e-6), 0)

    def _ppf(self, q: Floats) -> Values:
        return self._quantile(q, upper=False, least_share=_LEAST_SHARE)

    def _isf(self, q: Floats) -> Values:
        return self._quantile(q, upper=True, least_share=_LEAST_SHARE)

    @cached_property
    def _outside(self) -> tuple[Values, Values]:
        """The inner density's mass below the window, and above it."""
        return self.density.cdf(self._window[0]), self.density.sf(self._window[1])

    def _quantile(self, q: Floats, upper: bool, least_share: float = 0) -> Values:
        """The inner quantile, solved afresh where the mass sought is under `least_share` of it."""
        if self._is_tabulated or not (self._shape or self._has_quick_ppf() or hasattr(self, "pmf")):
            return self._law.quantile(q, upper)
        mass = np.exp(self._mass[0])
        near, far = self._outside[::-1] if upper else self._outside
        inverse, opposite = (
            (self.density.isf, self.density.ppf) if upper else (self.density.ppf, self.density.isf)
        )
        if np.all(near > 0.5):
            x = opposite(far + (1 - q) * mass)
        else:
            level = near + q * mass
            x = self._patched(
                inverse(level), level > 0.99, partial(Truncated._from_far_end, upper=upper), q
            )
        unsafe = ~self._is_ordinary
        if least_share:
            sought = np.minimum(q, 1 - q) * mass
            tail = np.minimum(near + q * mass, far + (1 - q) * mass)
            unsafe = unsafe | (sought < np.maximum(TINY, least_share * tail))
        x = self._patched(x, unsafe & ~self._is_rough, lambda d, q: d._bisect(q, upper), q)
        x = self._patched(
            x,
            self._is_rough,
            lambda d, q: d._by_laws(lambda law, at: law.quantile(at, upper), q),
            q,
        )
        return np.clip(x, *self._bounds, out=x)

    def _from_far_end(self, q: Floats, upper: bool) -> Values:
        level = self._outside[not upper] + (1 - q) * np.exp(self._mass[0])
        return self.density.ppf(level) if upper else self.density.isf(level)

    @cached_property
    def _is_ordinary(self) -> Values:
        """Whether the window holds enough of the inner density's tail for its quantile to serve."""
        mass = np.exp(self._mass[0])
        return (mass > 1e16 * TINY) & (mass > _LEAST_SHARE * np.minimum(*self._outside))

    def _of_laws(self, ask: Callable[[Any], float]) -> Values:
        """Past the limit on tables, by quadrature, with tables only where that doesn't settle."""
        count = math.prod(self._shape)
        if count <= MOST_TABLES or isinstance(self, DiscreteDensity):
            return super()._of_laws(ask)
        flat, values = flattened(self, self._shape), np.empty(count)
        for start in range(0, count, _IN_CACHE):
            some = slice(start, min(start + _IN_CACHE, count))
            part = chosen(flat, some)
            values[some] = ask(QuantileRule(part._quantile, part.logpdf))
        values = values.reshape(self._shape)
        return self._patched(values, np.isnan(values), lambda d, _: Window._of_laws(d, ask), values)

    def _starts(self, data: Observations) -> list[dict[str, Any]]:
        try:  # The fit that ignores the window.
            return [fitted_part(self.density, "density__", data, self._free)]
        except ValueError:
            return []

    def _has_quick_ppf(self) -> bool:
        return (
            not self._is_tabulated
            and self.density._has_quick_ppf()
            and bool(np.all(self._is_ordinary))
        )

    @np.errstate(all="ignore")
    def _default_sampler(self) -> str:
        if own := self.density._truncated_sampler():
            return own
        return "inversion" if self._shape or self._has_quick_ppf() else "table"

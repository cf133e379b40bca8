"""Composites of discrete laws."""

import math
from typing import Any

import numpy as np

from distkit._cached import cached_property
from distkit._density import Density
from distkit._discrete import DiscreteDensity
from distkit._formulas import TINY
from distkit._parameters import real_array
from distkit._types import Flags, Floats, Values
from distkit.composites._affine import Affine
from distkit.composites._mixture import Mixture
from distkit.composites._truncated import Truncated
from distkit.numerics.counting import TooWideError

_FEW_ELEMENTS = 64


class DiscreteMixture(Mixture, DiscreteDensity):
    """A `Mixture` of discrete laws."""

    def _var(self) -> Values:
        return self._std() ** 2

    def _default_sampler(self) -> str:
        few = len(self.components) <= self._most_components_in_a_table
        return "alias" if few and self._can_be_listed else "composition"


class DiscreteAffine(Affine, DiscreteDensity):
    """`a * d + b` for a discrete law, and whole numbers a and b."""

    def _validate(self) -> None:
        super()._validate()
        for name, value in ("scale", self.scale), ("shift", self.shift):
            self._require(
                value % 1 == 0,
                f"a discrete law stays on the integers, so {name} must be whole",
                value,
            )

    def _var(self) -> Values:
        return self.scale**2 * self.density.var()

    def _entropy(self) -> Values:
        return self.density.entropy()

    def _logpdf(self, x: Floats) -> Values:
        on_lattice = (x - self.shift) % self.scale == 0
        return np.where(on_lattice, self.density.logpdf(self._back(x)), -np.inf)

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        return self._logpdf(x) - self._logpdf(x0)

    def truncate(self, low: Any = None, high: Any = None) -> Density:
        # Truncating the inner law leaves no gaps to search across.
        d = self._frozen
        if d._shape or np.ndim(low) or np.ndim(high):
            return super().truncate(low, high)
        ends = [-math.inf if low is None else low, math.inf if high is None else high]
        inner = d._back(real_array(ends, "the window"))
        return d.density.truncate(*(inner if d.scale > 0 else inner[::-1]))._affine(
            d.scale, d.shift
        )

    def _for_tails(self, x: Floats) -> Values:
        # Mirrored, X <= x is Z >= z, which the inner sf gives one integer below ceil(z).
        z = (x - self.shift) // np.abs(self.scale)
        return np.where(self.scale > 0, z, -z - 1)

    def _ppf(self, q: Floats) -> Values:
        return self._missing_quantile(q, upper=False)

    def _isf(self, q: Floats) -> Values:
        return self._missing_quantile(q, upper=True)

    def _rounding(self, x: Floats) -> Values:
        return 0.0


class DiscreteTruncated(Truncated, DiscreteDensity):
    """A discrete law given `low <= X <= high`. The window may hold a single integer."""

    def _support(self) -> tuple[Values, Values]:
        low, high = super()._support()
        return np.ceil(low) + 0.0, np.floor(high)

    @property
    def _window(self) -> tuple[Values, Values]:
        return self._bounds[0] - 1, self._bounds[1]

    @cached_property
    def _is_short(self) -> Values:
        low, high = self._bounds
        return ~(np.fmin(high - low, 40 * self.density.std()) > 2**18)

    @cached_property
    def _is_tabulated(self) -> bool:
        return (not self._shape and bool(self._is_short)) or super()._is_tabulated

    def _tabulate(self) -> Any:
        law, (mass, error) = super()._tabulate(), self._mass
        if abs(law.log_integral - mass) > 1e-10 + 100 * error:  # Values far apart can hide.
            raise TooWideError(f"the values of {self!r} lie too far apart to list")
        return law

    def _unnormalised(self, x: Floats) -> Values:
        return self.density._logpdf(x) + np.zeros(x.shape)

    def _quantile(self, q: Floats, upper: bool, exact: bool = False) -> Values:
        unsure: Values
        if self._is_tabulated:
            k, unsure = self._law.quantile(q, upper), q < 1e-15
        else:
            k, unsure = super()._quantile(q, upper), np.False_
            if exact:  # Ties are for the window's own tail to settle.
                before, at = (self.sf if upper else self.cdf)(np.array([k - 1, k]))
                unsure = ~((before > q) & (at <= q) if upper else (before < q) & (at >= q))
                unsure |= q < TINY
        return self._solved(k, q, unsure, upper)

    def _solved(self, x: Floats, q: Floats, unsafe: Flags, upper: bool) -> Values:
        return self._patched(x, unsafe, lambda d, q: d._bisect(q, upper), q)

    def _log_total(self) -> float:
        return float(self._mass[0])

    def _has_quick_ppf(self) -> bool:
        return False

    def _default_sampler(self) -> str:
        few = (
            bool(self._shape)
            and math.prod(self._shape) <= _FEW_ELEMENTS
            and bool(np.all(self._is_short))
        )
        return "alias" if self._is_tabulated or few else "inversion"

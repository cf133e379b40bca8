"""Composites of discrete laws."""

from functools import cached_property

import numpy as np

from distkit._discrete import DiscreteDensity
from distkit._types import Floats, Values
from distkit.composites._affine import Affine
from distkit.composites._mixture import Mixture
from distkit.composites._truncated import Truncated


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
    def _is_tabulated(self) -> bool:
        low, high = self._bounds
        is_short = not self._shape and not np.fmin(high - low, 40 * self.density.std()) > 2**18
        return is_short or super()._is_tabulated

    def _unnormalised(self, x: Floats) -> Values:
        return self.density._logpdf(x) + np.zeros(x.shape)

    def _quantile(self, q: Floats, upper: bool, least_share: float = 0) -> Values:
        if not self._is_tabulated:
            return self._bisect(q, upper)
        return self._patched(
            self._law.quantile(q, upper), q < 1e-15, lambda d, q: d._bisect(q, upper), q
        )

    def _has_quick_ppf(self) -> bool:
        return False

    def _default_sampler(self) -> str:
        return "alias" if self._is_tabulated else "inversion"

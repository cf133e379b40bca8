"""A window on a density: its bounds, its mass, and a table where formulas would cancel."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from distkit._batch import flagged
from distkit._cached import cached_property
from distkit._checks import some
from distkit._density import Density
from distkit._parameters import NumericField, Parameter, Rearrange
from distkit._parts import part
from distkit._types import Floats, Shape, Values
from distkit.composites._composite import Composite
from distkit.composites._mass import ACCURATE, log_mass
from distkit.numerics.integrand import TabulationError
from distkit.numerics.law import NumericalLaw

_PROMISED, _WORST = 2e-11, 1e-6


@dataclass(frozen=True, kw_only=True)
class _Bound(NumericField):
    def convert(self, value: Any, owner: str, name: str) -> Values:
        return super().convert(self.default if value is None else value, owner, name)


def _bound(*, default: float) -> Any:
    return _Bound(default=default, infinite=True)


def allowed_error(log_p: Values) -> Values:
    return _PROMISED + 1e-14 * np.abs(log_p)


class Window(Composite):
    """The parameters of a truncation, and the choice between the inner formulas and a table."""

    _never_fitted = ("low", "high")

    density: Density = part()
    low: Parameter = _bound(default=-math.inf)
    high: Parameter = _bound(default=math.inf)

    @np.errstate(all="ignore")
    def _validate(self) -> None:
        (low, high), (start, end) = self._window, self.density._bounds
        rule = "the window is empty: it needs low below high, and some of the support between them"
        self._require(low < high, rule, self.low, high=self.high, support_from=start, to=end)
        if self.density._truncated_sampler():
            return  # Then every window has mass, and a Gibbs step should pay for no more.
        if self._is_tabulated:
            _ = self._law
        elif some(self._is_rough):
            # Build those tables now, so that a bad window raises at once.
            flagged(self, self._is_rough)._by_laws(lambda law, x: x, np.zeros(1))

    def _support(self) -> tuple[Values, Values]:
        start, end = self.density._bounds
        return np.maximum(self.low, start), np.minimum(self.high, end)

    @property
    def _window(self) -> tuple[Values, Values]:
        """The a and b for which the window is a < X <= b."""
        return self._bounds

    @cached_property
    def _mass(self) -> tuple[Values, Values]:
        """The logarithm of the window's mass by the inner formulas, and a bound on its error."""
        if not (self._shape or self.density._gives("_cdf")):
            return math.nan, math.inf
        mass, error = log_mass(self.density, *self._window)
        return (mass, error) if self._shape else (mass[0], error[0])

    def _rearranged(self, rearrange: Rearrange, shape: Shape) -> Self:
        other = super()._rearranged(rearrange, shape)
        if shape and other is not self:  # These cost several times as much as a draw.
            for name in self.__dict__.keys() & {"_mass", "_outside"}:
                pair = self.__dict__[name]
                other.__dict__[name] = tuple(rearrange(v, 0) if v.ndim else v for v in pair)
        return other

    @cached_property
    def _outside(self) -> tuple[Values, Values]:
        """The inner density's mass below the window, and above it."""
        return self.density.cdf(self._window[0]), self.density.sf(self._window[1])

    @property
    def _is_tabulated(self) -> bool:
        if self._shape:
            return False
        mass, error = self._mass
        return not (error <= ACCURATE and mass > -math.inf)

    @cached_property
    def _is_rough(self) -> Values:
        """The elements of array parameters that need a table. The rest may round as logpdf does."""
        mass, error = self._mass
        return np.asarray((error > np.minimum(allowed_error(mass), _WORST)) | (mass == -np.inf))

    def _thinning(self) -> int:
        return self.density._thinning()

    def _points(self) -> Values:
        return self.density._landmarks()[0]

    def _hints(self) -> Values:
        return self.density._landmarks()[1]

    @cached_property
    def _reference(self) -> Values:
        """A point of high density in the window, from which logarithms are counted."""
        low, high = self._bounds
        inside = np.nextafter(low, high), np.nextafter(high, low)
        x = np.clip(np.r_[inside, low / 2 + high / 2, self._hints()], *inside)
        return x[np.argmax(np.nan_to_num(self.density.logpdf(x), nan=-np.inf, posinf=-np.inf))]

    def _unnormalised(self, x: Floats) -> Values:
        if not np.isfinite(self.density.logpdf(self._reference)):
            return self.density.logpdf(x)
        return self.density._log_ratio(x, self._reference) + np.zeros(x.shape)

    def _tabulate(self) -> NumericalLaw:
        label = f"the pdf of {self.density!r}"
        try:
            law = self._law_of(self._unnormalised, label)
            rounding = self.density._log_ratio_rounding(np.array([law.median]))
            if np.any(rounding > _WORST):
                raise TabulationError(
                    "rounding in its logpdf leaves the density there under six digits."
                )
        except TabulationError as error:
            window = f"[{self.low}, {self.high}]"
            cause = str(error).partition(": name a place")[0]  # There are no points= to give here.
            raise type(error)(
                f"can't truncate to {window}; choose another window: {cause}"
            ) from None
        return law

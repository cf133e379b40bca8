"""A density conditioned on a window."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from distkit._cached import cached_property
from distkit._density import Density
from distkit._formulas import TINY
from distkit._parameters import NumericField, Parameter
from distkit._parts import part
from distkit._registry import catalog
from distkit._types import Floats, Values
from distkit.composites._composite import Composite, fitted_part
from distkit.composites._window import ACCURATE, log_mass
from distkit.fitting import Observations
from distkit.fitting._coordinates import free_paths
from distkit.numerics.integrand import TabulationError
from distkit.numerics.law import NumericalLaw
from distkit.samplers._inversion import Inversion

_PROMISED, _WORST = 2e-11, 1e-6
# A quantile by the inner formula loses as many digits as the tail is larger than the mass sought.
_LEAST_SHARE = 1e-3


@dataclass(frozen=True, kw_only=True)
class _Bound(NumericField):
    def convert(self, value: Any, owner: str, name: str) -> Values:
        return super().convert(self.default if value is None else value, owner, name)


def _bound(*, default: float) -> Any:
    return _Bound(default=default, infinite=True)


def _allowed_error(log_mass: Values) -> Values:
    return _PROMISED + 1e-14 * np.abs(log_mass)


@catalog.unlisted
class Truncated(Composite):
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
        elif np.any(self._is_rough):
            self._patched(
                0.0, self._is_rough, lambda d, _: d._of_laws(lambda law: 0.0), np.zeros(1)
            )

    def _support(self) -> tuple[Values, Values]:
        start, end = self.density._bounds
        return np.maximum(self.low, start), np.minimum(self.high, end)

    @property
    def _window(self) -> tuple[Values, Values]:
        """The a and b for which the window is a < X <= b."""
        return self._bounds

    @cached_property
    def _mass(self) -> tuple[Values, Values]:
        if not (self._shape or self.density._gives("_cdf")):
            return math.nan, math.inf
        mass, error = log_mass(self.density, *self._window)
        return (mass, error) if self._shape else (mass[0], error[0])

    @property
    def _mass_error(self) -> Values:
        return self._mass[1]

    @property
    def _is_tabulated(self) -> bool:
        return not (self._shape or (self._mass_error <= ACCURATE and self._mass[0] > -math.inf))

    @cached_property
    def _is_rough(self) -> Values:
        """The elements of array parameters that need a table. The rest may round as logpdf does."""
        mass, error = self._mass
        return np.asarray((error > np.minimum(_allowed_error(mass), _WORST)) | (mass == -np.inf))

    # By a table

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

    # By formulas, where they hold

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
        rough = self._is_rough | (error > _allowed_error(np.where(mass > -np.inf, mass, 0)))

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
            unsafe = unsafe | (
                sought
                < np.maximum(TINY, least_share * np.minimum(near + q * mass, far + (1 - q) * mass))
            )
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

    def _starts(self, data: Observations) -> list[dict[str, Any]]:
        try:  # The fit that ignores the window.
            return [fitted_part(self.density, "density__", data, dict(free_paths(self)))]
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


class TruncatedInversion(Inversion):
    """Inversion, without the solving by which `ppf` keeps a tiny distance from a bound exact."""

    applies_to = Truncated

    def _transform(self, u: Floats) -> Values:
        return self.density._quantile(u, upper=False)

"""`DiscreteDensity`: a distribution on the integers."""

import math
from collections.abc import Callable
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from distkit._batch import MOST_TABLES, broadcast
from distkit._cached import cached_property
from distkit._checks import all_between, every, some
from distkit._density import Density, quietly
from distkit._formulas import TINY
from distkit._types import Floats, Values
from distkit.fitting import Observations
from distkit.numerics.counting import LARGEST, CountingLaw, TooWideError, log_tail_sum
from distkit.numerics.integrand import Integrand, TabulationError
from distkit.numerics.law import NumericalLaw
from distkit.numerics.roots import bisect_integers

_BULK_WIDTH = 7  # In standard deviations on each side.
_SHORT_BULK = 2048


class DiscreteDensity(Density):
    """A distribution on the integers. Its `_logpdf` is the logarithm of the probability.

    Hooks get whole numbers, as float64. Draws are int64, up to 2**53 in size. `ppf` is the
    smallest integer whose cdf reaches q, and `isf` the smallest whose sf is at most q.
    """

    _types: ClassVar[tuple[np.dtype[Any], ...]] = tuple(
        map(np.dtype, ("i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1", "f8"))
    )

    def pmf(self, x: ArrayLike) -> Values:
        """P(X = x); the same as `pdf`."""
        return self.pdf(x)

    def logpmf(self, x: ArrayLike) -> Values:
        """log P(X = x); the same as `logpdf`."""
        return self.logpdf(x)

    def cdf(self, x: ArrayLike) -> Values:
        """P(X <= x)."""
        law = self._frozen
        if isinstance(x, int | float) and law._bulk_is_short:  # One point is quickest looked up.
            first, last = law._bulk_ends
            if first <= x <= last:
                return law._rising_bulk[0][math.floor(x) - int(first)]
        return super().cdf(x)

    @cached_property
    @quietly
    def _bulk_is_short(self) -> bool:
        if self._shape or not all(map(self._gives, ("_cdf", "_mean", "_var"))):
            return False
        return self._bulk_ends[1] - self._bulk_ends[0] <= _SHORT_BULK

    @quietly
    def _at_points(
        self,
        hook: Callable[[Floats], Values],
        x: Any,
        below: float,
        above: float,
        on_bounds: bool = False,
    ) -> Values:
        x, (low, high) = np.asarray(x, np.float64), self._bounds
        if not (x.ndim or self._shape) and low <= (point := float(x)) < high and point.is_integer():
            return self._call(hook, x)
        k = np.floor(x)
        if x.size and all_between(low - 1, k, high) and not (on_bounds and some(k != x)):
            return self._call(hook, np.asarray(k))
        inside = (
            (low <= k) & (k == x) & (k <= np.minimum(high, 1e308))
            if on_bounds
            else (low <= k) & (k < high)
        )
        inside &= k > -math.inf
        if every(inside) and inside.size:
            return self._call(hook, np.asarray(k))
        return self._call_inside(
            hook, k, inside, np.where(k >= high, above, np.where(k == k, below, np.nan))
        )

    def _check_values(self, data: Observations) -> None:
        if (fractional := data.x != np.floor(data.x)).any():
            value = data.x.item(fractional.argmax())
            raise ValueError(
                f"X holds {value!r}, but {self._public_class().__name__} produces only whole "
                "numbers"
            )

    def _factorial_moments(self, order: int, ratio: Callable[[int], Values]) -> Values:
        """The raw moment, where `ratio(j)` is factorial moment j over the one before it."""
        terms = [np.ones(self._shape)]  # Each is a Stirling number times a factorial moment.
        ratios = [np.maximum(ratio(j), 0) for j in range(1, order + 1)]
        for n in range(1, order + 1):
            raised = [np.where(r > 0, r * term, 0) for r, term in zip(ratios, terms, strict=False)]
            terms = [
                np.zeros(self._shape),
                *(j * terms[j] + raised[j - 1] for j in range(1, n)),
                raised[-1],
            ]
        return sum(terms)

    # By a list

    def _hints(self) -> Values:
        if not (self._gives("_mean") and self._gives("_var")):
            return super()._hints()
        return np.round(self._mean() + self._std() * np.arange(-8, 9))

    def _law_of(
        self, function: Callable[[Floats], Floats], label: str, in_logs: bool = True
    ) -> Any:
        low, high = map(float, self._bounds)
        hints = np.ravel(np.asarray(self._hints(), float))
        return CountingLaw(function, low, high, hints, label, self._log_total())

    def _log_total(self) -> float:
        """What the logarithm of a whole list's sum should come to."""
        return 0.0

    def _normalised(self, law: Any) -> Any:
        if -1e-7 <= law.log_integral < -1e-11:  # A list has no error to excuse even so little.
            raise TooWideError(f"the values of {self!r} lie too far apart, or too far out, to list")
        return super()._normalised(law)

    def _of_laws(self, ask: Callable[[NumericalLaw], float]) -> Values:
        return self._by_members(lambda one, _: ask(one._law_for_summaries), np.zeros(self._shape))

    @cached_property
    def _law_for_summaries(self) -> Any:
        try:
            return self._law
        except TooWideError as too_wide:
            # Over so many integers, a smooth formula's sum is its integral.
            low, high = self._bounds
            smooth = Integrand(
                lambda x: np.array(self._logpdf(np.maximum(x, low)) + 0 * x), low - 0.5, high + 0.5
            )
            try:
                law = NumericalLaw(smooth, np.empty(0), np.ravel(self._hints()) * 1.0)
            except TabulationError:
                raise too_wide from None
            if abs(law.log_integral) > 1e-10:
                raise
            return law

    def _missing_tail(self, x: Floats, upper: bool) -> Values:
        p = super()._missing_tail(x, upper)
        if not some(p < 1e-15):
            return p
        depth = self._by_laws(lambda law, _: cast(CountingLaw, law).depth, x)
        return self._patched(p, p < depth, lambda d, x: np.exp(d._log_far_tail(x, upper)), x)

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        return log_tail_sum(self._logpdf, x + upper, 1 if upper else -1, self._bounds[upper])

    # Quantiles

    def _missing_quantile(self, q: Floats, upper: bool) -> Values:
        def solved(d: Self, q: Floats) -> Values:
            return d._bisect(q, upper)

        if not (self._gives("_cdf") or self._gives("_sf")):
            return self._patched(super()._missing_quantile(q, upper), q < 1e-15, solved, q)
        if self._shape or self._bulk_ends[1] - self._bulk_ends[0] > max(_SHORT_BULK, q.size):
            return solved(self, q)
        rising = self._falling_bulk if upper else self._rising_bulk
        k = rising[0].searchsorted(-q if upper else q)
        x = rising[1][k]
        return x if x.size == 1 and x.item() == x.item() else self._patched(x, x != x, solved, q)

    @cached_property
    def _bulk_ends(self) -> tuple[float, float]:
        (low, high), mean, reach = self._bounds, self._mean(), _BULK_WIDTH * (self._std() + 2)
        if not np.isfinite(reach):
            return 0.0, math.inf
        return float(max(low, np.floor(mean - reach))) - 1, float(min(high, np.ceil(mean + reach)))

    @quietly
    def _bulk(self, upper: bool) -> tuple[Floats, Floats]:
        """The cdf, or minus the sf, over the bulk; and the quantile for each place among them."""
        k = np.arange(self._bulk_ends[0], self._bulk_ends[1] + 1)
        rising = np.maximum.accumulate(-self.sf(k) if upper else self.cdf(k))
        return rising, np.r_[np.nan, k[1:], np.nan]

    @cached_property
    def _rising_bulk(self) -> tuple[Floats, Floats]:
        return self._bulk(upper=False)

    @cached_property
    def _falling_bulk(self) -> tuple[Floats, Floats]:
        return self._bulk(upper=True)

    def _bisect(self, q: Floats, upper: bool, tol: float = 0) -> Values:
        def invert(d: Self, q: Floats, in_logs: bool) -> Values:
            q, low, high = broadcast(d._shape, q, *d._bounds)
            low, high = np.maximum(low - 1, -LARGEST), np.minimum(high, LARGEST)
            if d._gives("_mean") and d._gives("_var"):  # Cantelli's inequality gives a bracket.
                odds = np.sqrt((q / (1 - q)) if upper else (1 - q) / q)
                low = np.fmax(low, np.floor(d._mean() - 1.001 * d._std() * odds) - 2)
                high = np.fmin(high, np.ceil(d._mean() + 1.001 * d._std() / odds) + 2)
            tail = [[d.cdf, d.sf], [d.logcdf, d.logsf]][in_logs][upper]
            target = np.log(q) if in_logs else q
            reaches = np.less_equal if upper else np.greater_equal
            k = bisect_integers(lambda k: reaches(tail(k), target), low, high, broadcasts=True)
            return np.where((k == LARGEST) & (d._bounds[1] > LARGEST), np.inf, k)

        tiny = q < TINY
        x = invert(self, np.where(tiny, 0.5, q), in_logs=False)
        return self._patched(x, tiny, lambda d, q: invert(d, q, in_logs=True), q)

    def _default_sampler(self) -> str:
        if self._gives("_ppf") and self._has_quick_ppf():
            return "inversion"
        return "alias" if self._can_be_listed or not self._gives("_cdf") else "inversion"

    @cached_property
    def _can_be_listed(self) -> bool:
        if self._shape:
            return math.prod(self._shape) <= MOST_TABLES and not self._gives("_cdf")
        try:
            return bool(self._law)
        except TabulationError:
            return False

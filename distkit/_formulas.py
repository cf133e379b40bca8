"""The hooks through which a family gives its formulas, and what stands in for a missing one."""

from collections.abc import Callable
from functools import partial
from typing import Self

import numpy as np

from distkit._batch import broadcast, flagged
from distkit._checks import common_shape, some
from distkit._fallbacks import Tabulated
from distkit._types import Flags, Floats, Values
from distkit.numerics.roots import bisect
from distkit.numerics.tails import log_tail_mass

# Below this a probability is close to losing digits to underflow.
TINY = 1e-290
# Above this, one minus the other tail loses at most three digits.
_NOT_SMALL = 1e-3
HINT_LEVELS = np.array([1e-30, 1e-15, 1e-8, 1e-4, 0.01, 0.1, 0.3, 0.5])


class Formulas(Tabulated):
    """A family's hooks. Each takes and returns float64 arrays that broadcast with the parameters.

    They are called only with x in the support and 0 < q < 1, with floating-point warnings off.
    """

    def _pdf(self, x: Floats) -> Values:
        return np.exp(self._logpdf(x))

    def _cdf(self, x: Floats) -> Values:
        return self._missing_tail(x, upper=False)

    def _sf(self, x: Floats) -> Values:
        return self._missing_tail(x, upper=True)

    def _logcdf(self, x: Floats) -> Values:
        return self._log_tail(x, upper=False)

    def _logsf(self, x: Floats) -> Values:
        return self._log_tail(x, upper=True)

    def _ppf(self, q: Floats) -> Values:
        return self._missing_quantile(q, upper=False)

    def _isf(self, q: Floats) -> Values:
        return self._missing_quantile(q, upper=True)

    def _mean(self) -> Values:
        return self._moment(1) if self._gives("_moment") else self._of_laws(lambda law: law.mean)

    def _var(self) -> Values:
        return np.square(self._std())

    def _std(self) -> Values:
        return np.sqrt(self._var()) if self._gives("_var") else self._of_laws(lambda law: law.std)

    def _median(self) -> Values:
        return self._ppf(np.full(self._shape or 1, 0.5)).reshape(self._shape)

    def _moment(self, order: int) -> Values:
        return self._of_laws(lambda law: law.moment(order))

    def _entropy(self) -> Values:
        return self._of_laws(lambda law: law.entropy())

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        """logpdf(x) - logpdf(x0). A formula that doesn't cancel keeps a far window's digits."""
        return self._logpdf(x) - self._logpdf(np.atleast_1d(x0))

    def _log_ratio_rounding(self, x: Floats) -> Values:
        """The absolute error of `_log_ratio` between points near x."""
        return 0.0 if self._gives("_log_ratio") else np.spacing(np.abs(self._logpdf(x)))

    def _has_quick_ppf(self) -> bool:
        """Whether `_ppf` costs only some nanoseconds, so that drawing through it needs no table."""
        return self._gives("_ppf")

    def _hints(self) -> Values:
        if not self._gives("_ppf"):
            return ()
        upper = self._isf(HINT_LEVELS) if self._gives("_isf") else self._ppf(1 - HINT_LEVELS[2:])
        return np.concatenate([self._ppf(HINT_LEVELS), upper])

    def _rounding(self, x: Floats) -> Values:
        """Hook: the absolute error of the cdf and sf at x, where their formulas cancel."""
        return 0.0

    def _pdf_rounding(self, x: Floats) -> Values:
        """Hook: the same for the pdf."""
        return 0.0

    @classmethod
    def _gives(cls, hook: str) -> bool:
        """Whether the family has its own formula for a hook."""
        return getattr(cls, hook) is not getattr(Formulas, hook)

    def _landmarks(self) -> tuple[Floats, Floats]:
        """The points and hints that this density passes on to one that is built from it."""
        points, hints = np.ravel(self._points()), np.ravel(self._hints())
        if not hints.size:
            points, hints = self._law.landmarks()
        return np.concatenate([points, self._bounds]), hints

    def _missing_tail(self, x: Floats, upper: bool) -> Values:
        def tabulated(d: Self, x: Floats) -> Values:
            return d._by_laws(lambda law, at: law.tail(at, upper), x)

        if not self._gives("_cdf" if upper else "_sf"):
            return tabulated(self, x)
        p = 1 - self._tail(x, not upper)
        return self._patched(p, p < _NOT_SMALL, tabulated, x)

    def _missing_quantile(self, q: Floats, upper: bool) -> Values:
        def solved(d: Self, q: Floats) -> Values:
            if d._gives("_cdf") or d._gives("_sf"):
                return d._bisect(q, upper)
            return d._by_laws(lambda law, at: law.quantile(at, upper), q)

        if not self._gives("_ppf" if upper else "_isf"):
            return solved(self, q)
        opposite = self._ppf if upper else self._isf
        return self._patched(opposite(1 - np.maximum(q, _NOT_SMALL)), q < _NOT_SMALL, solved, q)

    def _patched(
        self, values: Values, flags: Flags, hook: Callable[[Self, Floats], Values], x: Floats
    ) -> Values:
        """`values`, but `hook(self, x)` where flagged. It is evaluated only there."""
        if not some(flags):
            return values
        x, values, flags = broadcast(self._shape, x, values, flags)
        values = values.copy()
        values[flags] = hook(flagged(self, flags), x[flags])
        return values

    def _tail(self, x: Floats, upper: bool) -> Values:
        return self._sf(x) if upper else self._cdf(x)

    def _log_tail(self, x: Floats, upper: bool) -> Values:
        p = self._tail(x, upper)
        logp = self._patched(np.log(p), p > 0.99, lambda d, x: np.log1p(-d._tail(x, not upper)), x)
        return self._patched(logp, p < TINY, lambda d, x: d._log_far_tail(x, upper), x)

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        return log_tail_mass(self._logpdf, *broadcast((), x, self._bounds[upper]))

    def _bisect(self, q: Floats, upper: bool, tol: float = 0) -> Values:
        """The quantile, from the cdf or the sf: whichever is the smaller there."""
        small = np.minimum(q, 1 - q)
        from_above = (q > 0.5) != upper

        def invert(d: Self, small: Floats, upper: bool, in_logs: bool) -> Floats:
            tails = (d._logcdf, d._logsf) if in_logs else (d._cdf, d._sf)
            target, tail = np.log(small) if in_logs else small, tails[upper]
            _, low, high = broadcast((), small, *d._bounds)
            reaches = np.less_equal if upper else np.greater_equal
            return bisect(lambda x: reaches(tail(x), target), low, high, tol, broadcasts=True)

        x = np.empty(common_shape(q.shape, self._shape))
        for side in (False, True):
            for in_logs in (False, True):
                flags = (from_above == side) & ((small < TINY) == in_logs)
                x = self._patched(x, flags, partial(invert, upper=side, in_logs=in_logs), small)
        return x

"""The hooks through which a family gives its formulas, and what stands in for a missing one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from distkit._batch import element, flagged
from distkit._parameterized import Parameterized
from distkit._types import Flags, Floats, Values
from distkit.numerics.roots import bisect
from distkit.numerics.tails import log_tail_mass

# Below this a probability is close to losing digits to underflow.
TINY = 1e-290


class Formulas(Parameterized, ABC):
    """A family's hooks. Each takes and returns float64 arrays that broadcast with the parameters.

    They are called only with x in the support and 0 < q < 1, with floating-point warnings off.
    """

    def _support(self) -> tuple[Values, Values]:
        """The ends of the support."""
        return -math.inf, math.inf

    @abstractmethod
    def _logpdf(self, x: Floats) -> Values:
        """The logarithm of the normalised density."""

    def _pdf(self, x: Floats) -> Values:
        return np.exp(self._logpdf(x))

    def _cdf(self, x: Floats) -> Values:
        raise NotImplementedError

    def _sf(self, x: Floats) -> Values:
        raise NotImplementedError

    def _logcdf(self, x: Floats) -> Values:
        return self._log_tail(x, upper=False)

    def _logsf(self, x: Floats) -> Values:
        return self._log_tail(x, upper=True)

    def _ppf(self, q: Floats) -> Values:
        return self._bisect(q, upper=False)

    def _isf(self, q: Floats) -> Values:
        return self._bisect(q, upper=True)

    def _mean(self) -> Values:
        return self._moment(1)

    def _var(self) -> Values:
        raise NotImplementedError

    def _std(self) -> Values:
        return np.sqrt(self._var())

    def _median(self) -> Values:
        return self._ppf(np.full(self._shape or 1, 0.5)).reshape(self._shape)

    def _moment(self, order: int) -> Values:
        raise NotImplementedError

    def _entropy(self) -> Values:
        from scipy.integrate import tanhsinh

        def entropy(one: Self) -> Any:
            halves = one._ppf, one._isf
            return sum(tanhsinh(lambda q, h=h: -one._logpdf(h(q)), 0, 0.5).integral for h in halves)

        each = [entropy(element(self, i)) for i in range(math.prod(self._shape))]
        return np.reshape(each, self._shape)

    def _rounding(self, x: Floats) -> Values:
        """Hook: the absolute error of the cdf and sf at x, where their formulas cancel."""
        return 0.0

    @cached_property
    def _bounds(self) -> tuple[Values, Values]:
        low, high = self._support()
        return np.float64(low), np.float64(high)

    def _patched(
        self, values: Values, flags: Flags, hook: Callable[[Self, Floats], Values], x: Floats
    ) -> Values:
        """`values`, but `hook(self, x)` where flagged. It is evaluated only there."""
        if not flags.any():
            return values
        x, values, flags = np.broadcast_arrays(x, values, flags, np.empty(self._shape, bool))[:3]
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
        return log_tail_mass(self._logpdf, x, np.broadcast_to(self._bounds[upper], x.shape))

    def _bisect(self, q: Floats, upper: bool, tol: float = 0) -> Values:
        """The quantile, from the cdf or the sf: whichever is the smaller there."""
        small = np.minimum(q, 1 - q)
        from_above = (q > 0.5) != upper

        def invert(d: Self, small: Floats, upper: bool, in_logs: bool) -> Floats:
            tails = (d._logcdf, d._logsf) if in_logs else (d._cdf, d._sf)
            target, tail = np.log(small) if in_logs else small, tails[upper]
            low, high = (np.broadcast_to(bound, small.shape) for bound in d._bounds)
            if upper:
                return bisect(lambda x: tail(x) <= target, low, high, tol)
            return bisect(lambda x: tail(x) >= target, low, high, tol)

        x = np.empty(np.broadcast_shapes(q.shape, self._shape))
        for side in (False, True):
            for in_logs in (False, True):
                flags = (from_above == side) & ((small < TINY) == in_logs)
                x = self._patched(x, flags, partial(invert, upper=side, in_logs=in_logs), small)
        return x

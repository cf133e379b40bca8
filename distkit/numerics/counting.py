"""A distribution on the integers, worked out from its probabilities by listing them."""

import math
from collections.abc import Callable

import numpy as np

from distkit._cached import cached_property
from distkit._types import Floats, Values
from distkit.numerics.alias import AliasTable
from distkit.numerics.integrand import TabulationError

MOST_TERMS = 2**24
LARGEST = 2.0**53

# A list goes on until its terms underflow or, once it is long, until they no longer count.
_UNDERFLOW, _NEGLIGIBLE, _LONG = 745.0, 62.0, 2**16
_NEAR = np.unique(np.round(np.r_[:1024, np.geomspace(1024, LARGEST, 2048)]))
_STEPS = np.unique(np.round(np.geomspace(1, _LONG, 96)))


class TooWideError(TabulationError):
    """The mass is spread over too many integers to list."""


class CountingLaw:
    """The distribution on the integers from `low` to `high` that is proportional to exp(logf).

    `hints` are places where it has mass. A list around them that sums to exp(`log_total`) spares a
    thorough search. Call it with floating-point warnings off.
    """

    error = 0.0

    def __init__(
        self,
        logf: Callable[[Floats], Values],
        low: float,
        high: float,
        hints: Floats,
        label: str,
        log_total: float,
    ) -> None:
        self._logf, self._label = logf, label
        if low >= LARGEST or high <= -LARGEST:
            raise TooWideError(f"{label} lies beyond 2**53, where floats skip integers")
        if high - low < _LONG:
            self._list(low, high)
            return
        if ends := self._around(low, high, hints):
            self._list(*ends)
        if not (ends and abs(self.log_integral - log_total) < 1e-12):
            self._list(*self._span(low, high, hints))

    def _list(self, first: float, last: float) -> None:
        self.first, logf, label = first, self._logf, self._label
        if last - self.first >= MOST_TERMS:
            raise TooWideError(
                f"{label} has mass from {self.first:.0f} to {last:.0f}, past the limit of "
                f"{MOST_TERMS:,} integers for a list. Truncate it, or give the family formulas."
            )
        self._k = np.arange(self.first, last + 1)
        terms = np.concatenate(
            [logf(self._k[start : start + _LONG]) for start in range(0, len(self._k), _LONG)]
        )
        top = terms.max()
        if not math.isfinite(top):
            problem = (
                "zero at every integer tried"
                if top < 0
                else f"{top} at {self._k[terms.argmax()]:.0f}"
            )
            raise TabulationError(f"{label} is {problem}")
        self._p = np.exp(terms - top)
        total = self._p.sum()
        self._p /= total
        self.log_integral = float(top + math.log(total))
        self.depth = 1e-290 if len(self._k) <= _LONG else 1e-15

    def _around(self, low: float, high: float, hints: Floats) -> tuple[float, float] | None:
        """The ends of a short stretch around the hints, if the terms die away there for good."""
        if not (hints.size and np.abs(hints).max() < LARGEST / 2):
            return None
        inside = np.sort(hints).round().clip(low, high)
        k = np.concatenate([inside[0] - _STEPS[::-1], inside, inside[-1] + _STEPS]).clip(low, high)
        terms = self._logf(k)
        (alive,) = (terms > (least := terms.max() - _UNDERFLOW)).nonzero()
        if not alive.size:
            return None
        ends = [max(alive[0] - 1, 0), min(alive[-1] + 1, len(k) - 1)]
        first, last = k[ends].tolist()
        # A zero may be a gap between values.
        smooth = all(terms[end] > -math.inf or k[end] in (low, high) for end in ends)
        if not (smooth and last - first < _LONG):
            return None
        # Mass elsewhere may be too slight to show in the sum, and yet decide a tail or a moment.
        far = np.concatenate([first - _NEAR[1:], last + _NEAR[1:]])
        far = far[(far >= max(low, -LARGEST)) & (far <= min(high, LARGEST))]
        return None if far.size and (self._logf(far) > least).any() else (first, last)

    def _span(self, low: float, high: float, hints: Floats) -> tuple[float, float]:
        """The nearest points tried on each side at which the mass has died away."""
        centres = np.r_[low, high, 0, hints[:: len(hints) // 16 + 1]]
        k = np.r_[hints, (centres[np.isfinite(centres), None] + np.r_[-_NEAR, _NEAR]).ravel()]
        for _ in range(64):
            k = np.unique(
                np.clip(np.round(k[~np.isnan(k)]), max(low, -LARGEST), min(high, LARGEST))
            )
            terms = np.nan_to_num(self._logf(k), nan=-np.inf, neginf=-np.inf)
            top = int(terms.argmax())
            if terms[top] - terms[max(top - 1, 0) : top + 2].min() < 1 or k[top] in centres:
                break
            # The peak is narrower than the gaps here: look closer.
            centres = np.r_[centres, k[top]]
            k = np.r_[k, k[top] - _NEAR, k[top] + _NEAR]
        for depth in (_UNDERFLOW, _NEGLIGIBLE):
            alive = np.flatnonzero(terms >= terms[top] - depth) if terms[top] > -np.inf else [0]
            first, last = k[max(alive[0] - 1, 0)], k[min(alive[-1] + 1, len(k) - 1)]
            if last - first < _LONG:
                return float(first), float(last)
        # A slow tail can still hold mass that counts, in many small terms.
        return float(first), float(max(last, min(first + _LONG, k[-1])))

    @cached_property
    def table(self) -> AliasTable:
        kept = np.flatnonzero(self._p > 1e-25)
        return AliasTable(self._p[kept[0] : kept[-1] + 1], self._k[kept[0]])

    @cached_property
    def _tails(self) -> tuple[Floats, Floats]:
        """The cdf and the sf, from one before the first integer on."""
        below, above = np.cumsum(np.r_[0, self._p]), np.cumsum(np.r_[0, self._p[::-1]])
        return below / below[-1], above[::-1] / above[-1]

    def landmarks(self) -> tuple[Floats, Floats]:
        return np.empty(0), self.quantile(
            np.r_[1e-15, 1e-6, 0.01:1:0.07, 1 - 1e-6, 1 - 1e-15], False
        )

    def logpdf(self, k: Floats) -> Values:
        return self._logf(k) - self.log_integral

    def tail(self, k: Floats, upper: bool) -> Values:
        """The cdf or, if `upper`, the sf."""
        return self._tails[upper][np.clip(k - self.first + 1, 0, len(self._k)).astype(np.intp)]

    def quantile(self, q: Floats, upper: bool) -> Values:
        """The ppf or, if `upper`, the isf."""
        below, above = self._tails
        return self.first + ((-above[1:]).searchsorted(-q) if upper else below[1:].searchsorted(q))

    @cached_property
    def median(self) -> float:
        return float(self.quantile(np.array(0.5), False))

    @cached_property
    def mean(self) -> float:
        return self.median + self.moment(1, self.median)

    @cached_property
    def std(self) -> float:
        offsets = self._k - self.median
        return math.sqrt(self._p @ (offsets - self._p @ offsets) ** 2)

    def moment(self, order: int, about: float = 0.0) -> float:
        terms = np.where(self._p > 0, self._p * (self._k - about) ** order, 0)
        ends = self._p[[0, -1]] < 1e-20
        if (
            self.depth > 1e-290
            and np.abs(terms[[0, -1]][ends]).sum() * len(terms) > 1e-8 * np.abs(terms).sum()
        ):
            raise TabulationError(f"moment {order} of {self._label} converges too slowly to sum")
        return float(terms.sum())

    def entropy(self) -> float:
        p = self._p[self._p > 0]
        logs, top = np.log(p), p.argmax()
        if p[top] > 0.5:  # Its logarithm is best had from the others.
            logs[top] = math.log1p(-np.delete(p, top).sum())
        return float(-p @ logs) + 0.0


def log_tail_sum(logf: Callable[[Floats], Values], k: Floats, step: int, end: Values) -> Values:
    """log(f(k) + f(k + step) + ...) as far as `end`, for terms that die away. k is 1-D."""
    total, done = np.full(len(k), -np.inf), 0
    while done * len(k) < 4 * MOST_TERMS:
        points = k + step * np.arange(done, done + max(min(done, 2**20 // len(k)), 16))[:, None]
        past = (points - end) * step > 0
        terms = np.where(past, -np.inf, logf(np.where(past, k, points)))
        total, done = np.logaddexp(total, np.logaddexp.reduce(terms)), done + len(points)
        if np.all(past[-1] | (terms[-8:].max(axis=0) <= total - 37 - math.log(done))):
            return total
    raise TooWideError(
        f"the tail beyond {k[0]:.0f} falls too slowly to sum; give the family formulas"
    )

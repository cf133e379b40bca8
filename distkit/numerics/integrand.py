"""A function to be tabulated, as the numerics see it: in logarithms, and on a budget."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from distkit._types import Floats
from distkit.kernels import Vector, elementwise, log, where

MOST_EVALUATIONS = 2_000_000
MOST_SECONDS = 30.0

# Where infinite supports are cut, so that no width overflows.
FARTHEST = 4e307
SMALLEST_NORMAL = 2.0**-1022
# A function that stops or starts beyond this has overflowed.
FAR = 1e25


class TabulationError(ValueError):
    """The function can't be made a distribution, for the reason given."""


class NotIntegrableError(TabulationError):
    """The area under the function is infinite."""


class UndefinedError(TabulationError):
    """The function is nan where that matters. `args[1]` is such a place."""

    def __str__(self) -> str:
        return str(self.args[0])


class Patch(NamedTuple):
    """From `low` to `high`, the function is taken to be a factor times |x|^exponent."""

    low: float
    high: float
    log_factor: float
    exponent: float


@dataclass
class Integrand:
    """A function on (low, high). It is never called on the bounds themselves.

    Calling it gives logarithms. Negative values count as zero, and the worst one is remembered.
    A slow function that is known to be smooth may be searched and checked at 1 / `thinning` of the
    usual points.
    """

    function: Callable[[Floats], Floats]
    low: float
    high: float
    in_logs: bool = True
    label: str = "the function"
    thinning: int = 1
    patches: tuple[Patch, ...] = ()
    evaluations: int = field(default=0, init=False)
    most_negative: tuple[float, float] = field(default=(math.nan, 0.0), init=False)
    _seconds: float = field(default=0.0, init=False)

    def __post_init__(self) -> None:
        self.first = max(math.nextafter(self.low, math.inf), -FARTHEST)
        self.last = min(math.nextafter(self.high, -math.inf), FARTHEST)
        if not self.first <= self.last:
            raise TabulationError(f"no float lies inside ({self.low!r}, {self.high!r}); widen it")

    def __call__(self, x: Floats) -> Floats:
        if self.evaluations + x.size > MOST_EVALUATIONS:
            raise TabulationError(
                f"{self.label} is still not resolved near x = {x.item(x.size // 3)!r} after the "
                f"limit of {MOST_EVALUATIONS:,} evaluations. It may be noisy, have thousands of "
                "jumps, or oscillate without end: smooth it, or narrow its support."
            )
        flat = x.ravel().clip(self.first, self.last)
        parts, done = [], 0
        while done < flat.size:
            # About a second's worth at a time, so that a slow function is stopped in time.
            n = int(self.evaluations / self._seconds) + 1 if self._seconds else 16
            self._refuse_slow(flat.size - done)
            parts.append(self._timed(flat[done : done + min(n, 2048 * (self.evaluations + 1))]))
            done += parts[-1].size
        values = parts[0] if len(parts) == 1 else np.concatenate([flat[:0], *parts])
        logf = values if self.in_logs else self._logarithm(x.ravel(), values)
        return self.patched(flat, logf).reshape(x.shape)

    def patched(self, x: Floats, logf: Floats) -> Floats:
        """`logf`, but with the patches in place."""
        for low, high, log_factor, exponent in self.patches:
            law = log_factor + (exponent * np.log(np.abs(x)) if exponent else 0.0)
            logf = np.where((low <= x) & (x <= high), law, logf)
        return logf

    def overflows_at(self, x: float) -> bool:
        """Whether NumPy meets an overflow while it works the function out."""
        met = []
        with np.errstate(over="call", call=lambda *_: met.append(True)):
            self(np.array([x]))
        return bool(met)

    @property
    def if_overflow(self) -> str:
        """A remedy to end a message with, for a function that is not in logarithms yet."""
        return "" if self.in_logs else " If it only overflows, give its logarithm to from_logpdf."

    def _refuse_slow(self, waiting: int) -> None:
        """Raise at the time limit, or sooner if the waiting points would go far past it."""
        spent = self._seconds
        hopeless = (
            spent > MOST_SECONDS / 10 and spent * waiting > 2 * MOST_SECONDS * self.evaluations
        )
        if hopeless or spent > MOST_SECONDS:
            raise TabulationError(
                f"{self.label} is too slow for the limit of {MOST_SECONDS:.0f} s: its first "
                f"{self.evaluations:,} evaluations took {spent:.0f} s. Make it take arrays, or "
                "interpolate it first."
            )

    def _timed(self, x: Floats) -> Floats:
        start = time.perf_counter()
        values = self.function(x)
        # The first call may compile or import, so it counts for little.
        self._seconds += min(time.perf_counter() - start, math.inf if self.evaluations else 0.1)
        self.evaluations += x.size
        return values

    def _logarithm(self, x: Floats, values: Floats) -> Floats:
        least = np.fmin.reduce(values, initial=0.0)
        if least < self.most_negative[1]:
            self.most_negative = float(x[np.argmax(values == least)]), float(least)
        return _log_of_normal(values)

    def refuse_negative(self, log_tolerated: float) -> None:
        """Raise if the function went further below zero than rounding explains."""
        x, value = self.most_negative
        if value < 0 and math.log(-value) > log_tolerated:
            raise TabulationError(
                f"{self.label} is negative at x = {x!r}, where it is {value!r}. A density can't "
                "be: correct it, or give a support= that leaves that part out."
            )


@elementwise
def _log_of_normal(f: Vector) -> Vector:
    return log(where(f < SMALLEST_NORMAL, 0.0, f))  # Subnormal values have too few digits.

"""A row of the sweep, and the contest that it builds when its turn comes."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from benchmarks.law import Law, Subject
from benchmarks.race import Job

Sized = Callable[[int], Job]  # Prepares, off the clock, the job for that many values.
Peers = dict[str, Sequence[Sized]]  # A peer counts with the fastest of its variants.

STAND_IN = "PINV on a Gaussian"  # For a law that PINV fails on.
SCIPY = "SciPy", "PINV", "DAU", STAND_IN  # Its distribution first, then its tables.
MANY = 10**4  # From here up, draws should come twice as fast as any peer's.
BATCH = 10  # Elements in a short array of parameters.


@dataclass(frozen=True)
class Contest:
    ours: Sized
    peers: Peers
    targets: dict[str, float]  # The least time of each peer over ours.
    agree: Callable[[Any, Any], bool] = lambda ours, theirs: True
    fewest: int = 1  # Values that a job can be cut down to.


@dataclass(frozen=True)
class Case:
    """A subject with its parameters, and a generator for whatever else the row draws."""

    subject: Subject
    params: dict[str, Any]
    generator: np.random.Generator

    def law(self, elements: int | None = None) -> Law:
        """With arrays of parameters cut to their first `elements`."""
        cut = {name: value[:elements] for name, value in self.params.items()} if elements else {}
        return self.subject.law(**self.params | cut)

    def __str__(self) -> str:
        return ", ".join(
            f"{name}=[{'x'.join(map(str, value.shape))}]"
            if np.ndim(value)
            else f"{name}={value:.4g}"
            for name, value in self.params.items()
        )


@dataclass(frozen=True)
class Row:
    kind: str
    subject: Subject
    detail: str
    size: int
    contest: Callable[[Case, int], Contest]
    elements: int | None = None  # Of the parameters; None for scalars.

    @property
    def label(self) -> str:
        size = f"n=1e{math.log10(self.size):.0f}"
        return " ".join(filter(None, [f"{self.kind}:", self.subject.name, self.detail, size]))

    def case(self, seed: int) -> Case:
        """Seeded by the label, so that a row is the same whichever others run."""
        generator = np.random.default_rng([seed, zlib.crc32(self.label.encode())])
        return Case(self.subject, self.subject.parameters(generator, self.elements), generator)


def sized(function: Callable[[int], object]) -> Sized:
    """For a job that needs nothing prepared."""
    return lambda n: partial(function, n)


def draw_contest(ours: Sized, peers: Peers, size: int, fewest: int = 1) -> Contest:
    """A few draws are held against SciPy's distribution, where there is one."""
    if size >= MANY:
        targets = dict.fromkeys(peers, 2)
    else:
        targets = {"SciPy": 1} if peers.get("SciPy") else dict.fromkeys(peers, 1)
    return Contest(ours, peers, targets, same_law, fewest)


def same_law(ours: Any, theirs: Any) -> bool:
    """The two-sample Kolmogorov-Smirnov test, at a level of about 1e-8."""
    n = min(np.size(ours), np.size(theirs), MANY)
    a, b = (np.sort(np.ravel(x)[:n]) for x in (ours, theirs))
    gap = np.abs(a.searchsorted(a, "right") - b.searchsorted(a, "right")).max()
    return bool(gap <= 4.4 * math.sqrt(n))


def same_values(ours: Any, theirs: Any) -> bool:
    """Loosely, and at nine points in ten: this looks for another law, not for lost digits."""
    n = min(np.size(ours), np.size(theirs))
    a, b = np.ravel(ours)[:n], np.ravel(theirs)[:n]
    undefined = ~np.isfinite(a) & ~np.isfinite(b)  # Libraries differ over nan and inf for moments.
    return bool(np.mean(np.isclose(a, b, rtol=1e-4, atol=1e-8) | undefined) >= 0.9)

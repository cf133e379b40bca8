"""Reducing any number of draws to counts and sums, in constant memory."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from distkit import Floats
from validation.binning import Binner
from validation.reference import Reference

# A multiple of every sampler's block, so that no draw is made twice, and small enough for cache.
CHUNK = 2**18
# A thread's share at one go. It is fixed, so that the results don't depend on the thread count.
STRETCH = 2**24

_ANY_ORDER = {"reassoc", "contract"}  # Sums may then be vectorised.


class Tally(NamedTuple):
    """The counts and the sums of powers are by element of the parameters."""

    counts: list[NDArray[np.int64]]
    powers: Floats
    products: Floats  # Of the scores of draws that are a lag apart, by score and lag.
    pairs: NDArray[np.int64]  # How many such products, by lag.

    def plus(self, other: "Tally") -> "Tally":
        counts = list(map(np.add, self.counts, other.counts))
        return Tally(counts, *map(np.add, self[1:], other[1:]))


def lags_for(block: int) -> NDArray[np.int64]:
    """Neighbours, one lane's successive draws, Box-Muller's next pair, and the next block."""
    return np.array([1, 2, 16, 32, block])


def tally(
    sampler: Any,
    references: Sequence[Reference],
    size: int,
    seed: int,
    jobs: int = 1,
    progress: Callable[[int], object] = lambda draws: None,
) -> Tally:
    """Tally `sampler.sample(size, rng=seed)`, given a reference for each element."""
    work = partial(_stretch, sampler, references, [Binner(r.edges) for r in references], seed)
    stretches = (range(at, min(at + STRETCH, size)) for at in range(0, size, STRETCH))
    total = None
    with ThreadPoolExecutor(jobs) as pool:
        for part in pool.map(work, stretches):
            total = part if total is None else total.plus(part)
            progress(sum(int(counts.sum()) for counts in part.counts))
    return total


def _stretch(
    sampler: Any, references: Sequence[Reference], binners: list[Binner], seed: int, span: range
) -> Tally:
    width, lags = len(references), lags_for(sampler._block)
    counts = [np.zeros(len(r.edges) + 1, np.int64) for r in references]
    powers, products = np.zeros((width, 4)), np.zeros((2, len(lags)))
    # A bin's two scores travel as one complex number, which halves the look-ups.
    tables = [(r.scores[0] + 1j * r.scores[1]).astype(np.complex64) for r in references]
    out = np.empty((CHUNK, *sampler._shape), np.int64 if references[0].is_discrete else float)
    # The scores of a chunk follow those of the draws before it. Zeros at first add nothing.
    past = lags.max()
    scores = np.zeros(past + out.size, np.complex64)
    for offset in span[::CHUNK]:
        draws = sampler.sample(out=out[: span.stop - offset], rng=seed, offset=offset)
        recent = scores[: past + draws.size]
        for j, r in enumerate(references):
            x = np.ascontiguousarray(draws.reshape(-1, width)[:, j], float)
            _count(binners[j](x), counts[j], tables[j], recent[past:], j, width)
            powers[j] += _power_sums(x, r.low, r.high, r.centre)
        _add_products(recent.view(np.float32), lags, past, products)
        scores[:past] = recent[-past:]
    return Tally(counts, powers, products, np.maximum(len(span) * width - lags, 0))


@numba.njit(nogil=True)
def _count(bins: Any, counts: Any, table: Any, scores: Any, first: int, step: int) -> None:
    for i in range(len(bins)):
        k = bins[i]
        counts[k] += 1
        scores[np.uint64(first + i * step)] = table[k]


@numba.njit(nogil=True, fastmath=_ANY_ORDER)
def _power_sums(x: Floats, low: float, high: float, centre: float) -> tuple[float, ...]:
    first = second = third = fourth = 0.0
    for i in range(len(x)):
        z = min(max(x[i], low), high) - centre
        first += z
        second += z * z
        third += z * z * z
        fourth += z * z * (z * z)
    return first, second, third, fourth


@numba.njit(nogil=True, fastmath=_ANY_ORDER)
def _add_products(scores: Any, lags: Any, past: int, products: Floats) -> None:
    now = scores[2 * past :]
    for j in range(len(lags)):
        then = scores[2 * (past - lags[j]) :]
        ranks = sizes = np.float32(0)
        for i in range(len(now) // 2):
            ranks += now[2 * i] * then[2 * i]
            sizes += now[2 * i + 1] * then[2 * i + 1]
        products[0, j] += ranks
        products[1, j] += sizes

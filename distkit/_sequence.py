"""One seed, one sequence: cutting a call to `sample` into blocks, each with its own stream."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from distkit._arguments import output, thread_count, whole_number
from distkit._batch import chosen, flattened
from distkit._dtypes import fill, require_finite, round_into
from distkit._stream import Stream
from distkit._threads import share
from distkit._types import Values

if TYPE_CHECKING:
    from distkit._sampler import Sampler

LARGEST_POSITION = 2**64  # One word numbers the blocks.
_MOST_KEPT = 2**18  # Numbers in the repeated parameters that a sampler keeps for its next call.


def draw(
    sampler: "Sampler",
    size: Any,
    rng: Any,
    dtype: Any,
    out: Any,
    n_jobs: Any,
    offset: Any,
    random_state: Any,
) -> Values:
    """The work of `sample`."""
    if random_state is not None:
        if rng is not None:
            raise TypeError("give rng or random_state, not both: they are one argument")
        rng = random_state
    batch = sampler._shape
    result = output(size, dtype, out, batch, sampler.density._types)
    threads = 1 if type(n_jobs) is int and n_jobs == 1 else thread_count(n_jobs)
    start = 0
    if type(offset) is not int or offset:
        elements = math.prod(batch)
        start = (
            whole_number(offset, "offset", at_most=LARGEST_POSITION // (elements or 1)) * elements
        )
    flat = result.ravel() if out is None else np.asarray(out).reshape(-1)
    if is_quasi_random(rng):
        _fill_from_engine(sampler, rng, flat, start)
    elif batch or start or not 0 < flat.size <= sampler._block:
        fill_blocks(sampler, Stream.from_rng(rng), flat, start, threads)
    else:  # The first block alone, with no bookkeeping.
        fill(sampler, Stream.from_rng(rng), flat)
    return result[()] if size is None and out is None else result


def is_quasi_random(rng: Any) -> bool:
    # By a method of `scipy.stats.qmc.QMCEngine`, which is slow to import.
    return rng is not None and type(rng) is not np.random.Generator and hasattr(rng, "fast_forward")


def _fill_from_engine(sampler: Any, engine: Any, out: NDArray[Any], start: int) -> None:
    elements = math.prod(sampler._shape)
    if not sampler.is_inversion:
        rule = "quasi-random points need an inversion, such as method='inversion' or 'table'"
        raise ValueError(f"{rule}, got {sampler.name!r}")
    if start:
        raise ValueError("offset doesn't apply to a quasi-random engine; use its fast_forward")
    if engine.d != elements:
        rule = f"the engine needs one dimension for each of the {elements} parameter elements"
        raise ValueError(f"{rule}, got d={engine.d}")
    if out.size:
        points = np.clip(engine.random(out.size // elements), 2.0**-53, 1 - 2.0**-53)
        if points.size != out.size:
            raise ValueError(f"the engine gave {len(points)} points, not {out.size // elements}")
        draws = sampler.transform(points.reshape(-1, *sampler._shape))
        require_finite(sampler, draws)
        round_into(out.reshape(draws.shape), np.ascontiguousarray(draws, np.float64), sampler)


def fill_blocks(
    sampler: "Sampler", stream: Stream, out: NDArray[Any], start: int, threads: int
) -> None:
    """Fill `out` with the sequence from position `start` on."""
    if not out.size:
        return
    block, stop = sampler._block, start + out.size
    if sampler._shape:
        block, sampler = _laid_out(sampler, stop)
    if not start and stop <= block:
        return fill(_stretch(sampler, 0, stop), stream.block(0), out)

    def work(numbers: Iterator[int]) -> None:
        for number in numbers:
            first = number * block
            length, skipped = min(block, stop - first), max(start - first, 0)
            target = out[first + skipped - start : first + length - start]
            fill(_stretch(sampler, first, length), stream.block(number), target, skipped)

    numbers = range(start // block, -(-stop // block))
    if threads == 1 or len(numbers) == 1:
        return work(iter(numbers))
    # One draw first, so that the threads don't each build the table.
    _stretch(sampler, 0, 1)._fill(stream.block(0), np.empty(1))
    share(work, numbers, min(threads, len(numbers)))


def _laid_out(sampler: "Sampler", stop: int) -> tuple[int, "Sampler"]:
    """The draws in a block, and the sampler with its array parameters along one axis.

    A short batch is repeated to fill a block exactly, so that all blocks share those arrays.
    """
    if (kept := sampler._last_layout) and min(kept[0], stop) == kept[1]._shape[0]:
        return kept
    period, width = math.prod(sampler._shape), sampler.density._width()
    block = min(sampler._block, 2**16, max(2**20 // width, 16))
    flat = flattened(sampler, sampler._shape)
    if period > block:
        return block, flat
    block -= block % period
    if stop > period:
        flat = chosen(flat, np.tile(np.arange(period), -(-min(block, stop) // period)))
    if flat is not sampler and flat._shape[0] * width <= _MOST_KEPT:
        sampler._last_layout = block, flat
    return block, flat


def _stretch(flat: "Sampler", first: int, length: int) -> "Sampler":
    """The sampler whose parameters line up with `length` positions from `first` on."""
    if not flat._shape:
        return flat
    (period,) = flat._shape
    first %= period
    if first + length > period:
        return chosen(flat, np.r_[first:period, : first + length - period])
    return flat if length == period else chosen(flat, slice(first, first + length))

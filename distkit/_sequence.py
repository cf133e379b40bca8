"""One seed, one sequence: cutting a call to `sample` into blocks, each with its own stream."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from distkit._arguments import output, thread_count, whole_number
from distkit._batch import chosen, flattened
from distkit._stream import Stream
from distkit._threads import share
from distkit._types import Floats, Values
from distkit.kernels import LANES, bitmask, kernel, load, reals, store, to_bits

if TYPE_CHECKING:
    from distkit._sampler import Sampler

LARGEST_POSITION = 2**64  # One word numbers the blocks.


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
    elif flat.dtype.char == "d":  # The first block alone, with no bookkeeping.
        _fill(sampler, Stream.from_rng(rng), flat)
    else:
        _fill(sampler, Stream.from_rng(rng), draws := np.empty(flat.size))
        _round_into(flat, draws, sampler)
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
        if not np.isfinite(draws).all():
            _refuse(sampler, draws)
        _round_into(out.reshape(draws.shape), draws, sampler)


def _fill(sampler: "Sampler", stream: Stream, out: Floats, kept: slice = slice(None)) -> None:
    if not sampler._fill(stream, out) and not np.isfinite(out[kept]).all():
        _refuse(sampler, out[kept])


def _refuse(sampler: "Sampler", draws: NDArray[Any], limit: Any = None) -> None:
    if np.isnan(draws).any():
        raise ValueError(f"{sampler!r} gave nan: its formulas overflow or fail at these parameters")
    raise ValueError(f"a draw from {sampler.density!r} overflows {limit or draws.dtype}")


def fill_blocks(
    sampler: "Sampler", stream: Stream, out: NDArray[Any], start: int, threads: int
) -> None:
    """Fill `out` with the sequence from position `start` on."""
    if not out.size:
        return
    block, stop = sampler._block, start + out.size
    if sampler._shape:  # A block's parameters are laid out in full, vectors too.
        block = min(block, max(2**20 // sampler.density._width(), 16))
    sampler_for = _aligner(sampler, min(block, stop))

    def work(numbers: Iterator[int]) -> None:
        scratch = None
        for number in numbers:
            first = number * block
            length, skipped = min(block, stop - first), max(start - first, 0)
            target = out[first + skipped - start : first + length - start]
            part = sampler_for(first, length)
            if not skipped and out.dtype == np.float64:
                _fill(part, stream.block(number), target)
                continue
            if not skipped and out.dtype == np.int64:
                # In place, so that waiting for memory overlaps with drawing.
                _fill(part, stream.block(number), draws := target.view(np.float64))
                done = _small_to_integers(draws, target.view(np.uint64))
                if done < length:
                    _round_into(target[done:], draws[done:].copy(), part)
                continue
            if scratch is None:
                scratch = np.empty(min(block, stop))
            kept = slice(skipped, length)
            _fill(part, stream.block(number), scratch[:length], kept)
            _round_into(target, scratch[kept], chosen(part, kept))

    numbers = range(start // block, -(-stop // block))
    if threads == 1 or len(numbers) == 1:
        return work(iter(numbers))
    # One draw first, so that the threads don't each compile the kernel or build the table.
    sampler_for(0, 1)._fill(stream.block(0), np.empty(1))
    share(work, numbers, min(threads, len(numbers)))


def _aligner(sampler: "Sampler", longest: int) -> Callable[[int, int], "Sampler"]:
    """A function that gives the sampler whose parameters line up with a stretch of positions."""
    if not sampler._shape:
        return lambda first, length: sampler
    flat = flattened(sampler, sampler._shape)
    period = math.prod(sampler._shape)
    if period < longest:
        # Repeat a short batch once, so that every block's parameters are a plain slice.
        flat = chosen(flat, np.tile(np.arange(period), longest // period + 2))

    def aligned(first: int, length: int) -> "Sampler":
        first %= period
        if first + length <= flat._shape[0]:
            return chosen(flat, slice(first, first + length))
        return chosen(flat, np.r_[first:period, : first + length - period])

    return aligned


@cache
def _integer_range(dtype: np.dtype[Any]) -> tuple[float, float]:
    limits = np.iinfo(dtype)
    return max(float(limits.min), -(2.0**53)), min(float(limits.max), 2.0**53)


@kernel
def _to_integers(draws: Floats, out: NDArray[Any], low: float, high: float) -> bool:
    outside = reals(0.0) > 0.0
    for i in range(0, len(draws), LANES):
        outside |= (load(draws, i) < low) | (load(draws, i) > high)
    if bitmask(outside):
        return False
    for k in range(np.uint64(len(draws))):
        out[k] = draws[k]
    return True


@kernel
def _small_to_integers(draws: Floats, words: NDArray[np.uint64]) -> int:
    """Convert as far as the draws stay below 2**51, where adding a constant does it."""
    for i in range(0, len(draws), LANES):
        x = load(draws, i)
        if bitmask(abs(x) >= 2.0**51):
            return i
        store(words, i, to_bits(x + 1.5 * 2.0**52) - 0x4338000000000000)
    return len(draws)


def _round_into(target: NDArray[Any], draws: Floats, sampler: "Sampler") -> None:
    if target.dtype.kind != "f":
        if not _to_integers(draws.reshape(-1), target.reshape(-1), *_integer_range(target.dtype)):
            _refuse(
                sampler,
                draws,
                "2**53" if target.itemsize == 8 and draws.min() >= 0 else target.dtype,
            )
        return
    with np.errstate(all="ignore", over="raise"):
        try:
            target[:] = draws
        except FloatingPointError:
            _refuse(sampler, target)
    low, high = sampler.density._bounds
    with np.errstate(all="ignore"):
        inner_low, inner_high = np.asarray(low, target.dtype), np.asarray(high, target.dtype)
    if np.any(inner_low < low) or np.any(inner_high > high):
        inner_low = np.where(inner_low < low, np.nextafter(inner_low, np.inf), inner_low)
        inner_high = np.where(inner_high > high, np.nextafter(inner_high, -np.inf), inner_high)
        if np.any(inner_low > inner_high):
            raise ValueError(f"no {target.dtype} lies in the support of {sampler.density!r}")
        np.clip(target, inner_low, inner_high, out=target)

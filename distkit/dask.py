"""Draws as a lazy Dask array. It needs the `dask` extra."""

import math
import pickle
import threading
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from distkit._arguments import Size, allowed_type, as_shape, whole_number
from distkit._batch import MOST_TABLES
from distkit._cached import cached_property
from distkit._density import Density
from distkit._recycling import recycled_empty
from distkit._sampler import Sampler
from distkit._sequence import LARGEST_POSITION, fill_blocks, is_quasi_random
from distkit._stream import Stream
from distkit._types import Floats, Shape

try:
    import cloudpickle
    import dask
    import dask.array as da
except ImportError as error:
    raise ImportError("distkit.dask needs Dask, which the extra 'dask' installs") from error

__all__ = ["sample"]

MOST_CHUNKS = 10**7  # Dask's scheduler would take hours over so many, and tens of gigabytes.

_opening = threading.Lock()  # So that a worker's threads don't each build the same table.
_open_and_keep = lru_cache(256)(pickle.loads)
_LARGEST_KEPT = 2**20


def sample(
    density: Density | Sampler,
    size: Size,
    *,
    rng: Any = None,
    method: str | None = None,
    dtype: DTypeLike | None = None,
    chunks: Any = "auto",
) -> da.Array:
    """A lazy array that holds exactly the numbers of `density.sample`, whatever the chunks.

    The key is taken from `rng` now, so a chunk that is computed again comes out the same.

    Parameters
    ----------
    density
        A density, or one of its samplers.
    size, rng, method, dtype
        As for `Density.sample`, except that `rng` is no quasi-random engine.
    chunks
        How to split the first axis: a count of rows, a size such as "64 MiB", or "auto". A tuple
        or a dict means what it does to Dask.

    Examples
    --------
    >>> import distkit
    >>> distkit.dask.sample(distkit.Gaussian(loc=[0, 10]), 5000, rng=0, chunks=2000).chunks
    ((2000, 2000, 1000), (2,))
    """
    sampler = _sampler_of(density, method)
    shape = (() if size is None else as_shape(size)) + sampler._shape
    whole_number(math.prod(shape), "the count of draws", at_most=LARGEST_POSITION)
    types = sampler.density._types
    dtype = types[0] if dtype is None else allowed_type(np.dtype(dtype), types, "dtype")
    wanted = _normalised(chunks, shape, dtype)
    if is_quasi_random(rng):
        raise ValueError("distkit.dask takes no quasi-random engine, whose points come in order")
    sequence = _Sequence(sampler, rng, math.prod(shape))
    token = dask.base.tokenize(sequence.pickled, sequence.key, shape, dtype, wanted)
    # Made as rows of the first axis, and handed to each worker once.
    rows = wanted[:1] + tuple((n,) for n in shape[1:]) or ((1,),)
    shared = dask.delayed(sequence, name=f"sampler-{token}", traverse=False)
    meta = np.empty((0,) * len(rows), dtype)
    array = da.map_blocks(
        _chunk, shared, chunks=rows, dtype=dtype, meta=meta, name=f"draws-{token}"
    )
    return array.rechunk(wanted) if shape else array[0]


def _sampler_of(density: Any, method: str | None) -> Sampler:
    if isinstance(density, Density):
        return density.sampler(method)
    if not isinstance(density, Sampler):
        raise TypeError(f"density must be a distkit density or sampler, got {density!r}")
    if method is not None:
        raise TypeError(f"method applies to a density, and {density!r} is already a sampler")
    return density


def _normalised(chunks: Any, shape: Shape, dtype: np.dtype[Any]) -> tuple[tuple[int, ...], ...]:
    if not math.prod(shape) or not shape:
        return tuple((n,) for n in shape)
    if isinstance(chunks, str):
        limit = dask.config.get("array.chunk-size") if chunks == "auto" else chunks
        chunks = max(dask.utils.parse_bytes(limit) // (math.prod(shape[1:]) * dtype.itemsize), 1)
    if isinstance(chunks, Real):
        rows = shape[0] if chunks == -1 else whole_number(chunks, "chunks", at_least=1)
        if shape[0] > rows * MOST_CHUNKS:
            raise ValueError(
                f"{shape[0]} rows in chunks of {rows} is past the limit of {MOST_CHUNKS:,} chunks. "
                "Give larger chunks."
            )
        chunks = {0: rows}
    normalised: tuple[tuple[int, ...], ...] = da.core.normalize_chunks(chunks, shape, dtype=dtype)
    return normalised


class _Sequence:
    """A sampler and a key, as they travel. Only a worker that draws opens the sampler's pickle."""

    def __init__(self, sampler: Sampler, rng: Any, count: int) -> None:
        self.pickled: bytes = cloudpickle.dumps(sampler)
        self.key = Stream.from_rng(rng).key
        # As many as reach each element's table.
        self._first = np.empty(min(count, 64 + min(math.prod(sampler._shape), MOST_TABLES)))
        fill_blocks(sampler, Stream(self.key), self._first, 0, threads=1)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_sampler"}

    @cached_property
    def _sampler(self) -> Sampler:
        load = _open_and_keep if len(self.pickled) <= _LARGEST_KEPT else pickle.loads
        sampler: Sampler = load(self.pickled)
        fill_blocks(sampler, Stream(self.key), first := np.empty_like(self._first), 0, threads=1)
        if not _agree(first, self._first):
            raise ValueError(
                f"{sampler!r} draws other numbers here than where distkit.dask.sample was called. "
                "Its function reads a variable that has changed, such as a loop's, or the worker "
                "has other versions or plugins."
            )
        return sampler

    def fill(self, out: NDArray[Any], start: int) -> None:
        with _opening:
            sampler = self._sampler
        fill_blocks(sampler, Stream(self.key), out, start, threads=1)


def _agree(a: Floats, b: Floats) -> bool:
    """To within what another processor's rounding can do to a table."""
    return not a.size or bool(np.all(np.abs(a - b) <= 1e-8 * np.ptp(b) + 1e-12 * np.abs(b)))


def _chunk(sequence: _Sequence, block_info: Any = None) -> NDArray[Any]:
    info = block_info[None]
    out = recycled_empty(tuple(info["chunk-shape"]), np.dtype(info["dtype"]))
    sequence.fill(out.reshape(-1), int(info["array-location"][0][0]) * math.prod(out.shape[1:]))
    return out

"""Loops that carry a function of vectors over whole arrays."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from distkit._types import Floats
from distkit.kernels._compile import compile_for, inline, inline_as
from distkit.kernels._memory import append, headroom, load_each, prefetch, store
from distkit.kernels._random import Key, for_parameters, generator, varies
from distkit.kernels._vector import LANES, Vector, bitmask, fma, reals, where

KERNEL_BLOCK = 2**18
"""The `_block` for a sampler that fills its output in one kernel, with no temporary arrays."""

_AHEAD = 512  # The processor stops fetching the output by itself at the end of each page.


@inline
def taint(seen: Vector, x: Vector) -> Vector:
    """Keep zeros in `seen` as they are until an `x` is infinite or nan, in one instruction."""
    return fma(x, 0.0, seen)


@inline
def untainted(seen: Vector) -> bool:
    """Whether every value given to `taint` was finite."""
    return bool(bitmask(seen != 0.0) == 0)


def elementwise(function: Callable[..., Vector]) -> Callable[..., Floats]:
    """Turn a function of vectors into a function of arrays, which broadcast.

    Kernels can still call it on vectors.
    """
    inline(function)

    def over_arrays(out: Floats, *arguments: Any) -> None:
        for i in range(0, out.size, LANES):
            store(out, i, function(*load_each(arguments, i)))

    loop = compile_for(function, over_arrays)

    @wraps(function)
    def apply(first: Any, *rest: Any) -> Floats:
        first = np.asarray(first, np.float64)
        shape = first.shape
        for each in rest:
            if not isinstance(each, float):
                others = [np.asarray(other, np.float64) for other in rest]
                if any(other.ndim and other.shape != shape for other in others):
                    shape = np.broadcast(first, *others).shape
                    first = _contiguous(first, shape)
                rest = tuple([a.item() if a.size == 1 else _contiguous(a, shape) for a in others])
                break
        out = np.empty(first.size)
        loop(out, first.ravel(), *rest)
        return out.reshape(shape)

    return inline_as(apply, function)


def _contiguous(array: Floats, shape: tuple[int, ...]) -> Floats:
    if array.shape == shape:
        return array.ravel()
    spread = np.empty(shape)
    spread[...] = array
    return spread.ravel()


def draws(function: Callable[..., Vector]) -> Callable[..., bool]:
    """Turn `function(random, *parameters)`, which draws one vector, into a sampling kernel.

    The kernel is called as `kernel(key, out, *parameters)`. Each parameter is a number, a
    contiguous float64 array as long as `out`, or a two-dimensional table, which `function` gets
    whole. The kernel returns whether all the draws are finite, and fit the dtype of `out`.
    """
    inline(function)

    def fill(key: Key, out: Floats, *parameters: Any) -> bool:
        random, seen = for_parameters(generator(key), parameters), reals(0.0)
        for i in range(0, out.size, LANES):
            x = function(random, *load_each(parameters, i))
            store(out, i, x)
            prefetch(out, i + _AHEAD)
            seen = taint(seen, x * headroom(out))
        return untainted(seen)

    return compile_for(function, fill)


def accepted_draws(function: Callable[..., tuple[Vector, Vector]]) -> Callable[..., bool]:
    """As `draws`, for a function that returns proposals, and flags for those it accepts.

    The kernel's attribute `once` makes one proposal for each slot, and writes nan if it fails.
    """
    inline(function)

    def fill(key: Key, out: Floats, *parameters: Any) -> bool:
        random, seen, i = for_parameters(generator(key), parameters), reals(0.0), 0
        if varies(random):
            # Each lane tries again in place: compacting would hand its draw to another element.
            done, draw = reals(0.0) > 0.0, reals(0.0)
            while i < out.size:
                x, accepted = function(random, *load_each(parameters, i))
                draw, done = where(done, draw, x), done | accepted
                if not bitmask(~done):
                    store(out, i, draw)
                    seen, done, i = taint(seen, draw * headroom(out)), ~done, i + LANES
        else:
            constants = load_each(parameters, 0)
            while i < out.size:
                x, accepted = function(random, *constants)
                seen = taint(seen, where(accepted, x, 0.0) * headroom(out))
                prefetch(out, i + _AHEAD)
                i = append(out, i, x, accepted)
        return untainted(seen)

    def once(key: Key, out: Floats, *parameters: Any) -> None:
        random = for_parameters(generator(key), parameters)
        for i in range(0, out.size, LANES):
            x, accepted = function(random, *load_each(parameters, i))
            store(out, i, where(accepted, x, math.nan))

    compiled: Any = compile_for(function, fill)
    compiled.once = compile_for(function, once)
    return compiled  # type: ignore[no-any-return]

"""The steps of the ziggurat method, from Marsaglia and Tsang (2000), on vectors.

A table has two rows: the edges x0..xn, and the heights y0..yn. Layer i spans columns i and i + 1,
and layer 0 is the base. Layers that reject every point pad their count to a power of two, so that
masked bits choose one without bias.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from distkit._types import Floats
from distkit.kernels._compile import helper, inline
from distkit.kernels._gathers import gather2, gather2_at
from distkit.kernels._loops import taint, untainted
from distkit.kernels._memory import headroom, load, load_each, prefetch, scratch, store
from distkit.kernels._random import Generator, Key, generator, low_bits_to_uniform, uniform, words
from distkit.kernels._vector import (
    LANES,
    Vector,
    bitmask,
    first_lane,
    fma,
    from_bits,
    lane,
    rarely,
    reals,
    to_bits,
    where,
)

Function = Callable[..., Vector]

# From the top, a word holds a sign, 11 bits of layer, and 52 of position.
_LAYERS_IN_ONE_WORD = 2048
_SIGN = np.uint64(1 << 63)
_CHUNK = 32 * LANES  # Two of them fill the largest scratch array.


def pack_layers(x: Floats, y: Floats) -> Floats:
    """The table for the edges x0..xn and heights y0..yn."""
    n = len(x) - 1
    table = np.tile([[0.0], [np.inf]], (1 << (n - 1).bit_length()) + 1)
    table[:, : n + 1] = x, y
    return table


@inline
def _pick(random: Generator, table: Floats) -> tuple[Vector, Vector]:
    """A word for the sign and the position, and a layer."""
    word = words(random)
    rest = word >> 52 if table.shape[1] <= _LAYERS_IN_ONE_WORD + 1 else words(random)
    return word, rest & (table.shape[1] - 2)


@inline
def _aim(word: Vector, edges: tuple[Vector, Vector]) -> tuple[Vector, Vector]:
    x = low_bits_to_uniform(word) * edges[0]
    return x, ~(x < edges[1])


@inline
def throw(random: Generator, table: Floats) -> tuple[Vector, Vector, Vector]:
    """Choose a layer and an x in it: x, the bits that hold sign and layer, and where x missed."""
    word, layer = _pick(random, table)
    x, missed = _aim(word, gather2(table, layer))
    return x, (word & _SIGN) | layer, missed


@inline
def in_base(bits: Vector) -> Vector:
    """The lanes whose layer is the base."""
    return (bits << 1) == 0


@inline
def settle(
    random: Generator, table: Floats, x: Vector, bits: Vector, curve: Vector, tail: Vector
) -> tuple[Vector, Vector, Vector]:
    """Decide points that missed, given the curve at x and a draw from the tail; as `throw`."""
    bottom, top = gather2(table, (bits & ~_SIGN) + table.shape[1])
    base = in_base(bits)
    done = base | (fma(uniform(random), top - bottom, bottom) <= curve)
    new_x, new_bits, missed = throw(random, table)
    return where(base, tail, where(done, x, new_x)), where(done, bits, new_bits), missed & ~done


@inline
def with_sign(x: Vector, bits: Vector) -> Vector:
    """x or -x, by the bit that `throw` keeps for it."""
    return from_bits(to_bits(x) ^ (bits & _SIGN))


@inline
def _settled(
    random: Generator, table: Floats, thrown: Any, curve: Function, tail: Function, apart: bool
) -> tuple[Vector, Vector]:
    """If `apart`, what each lane reads from the generator doesn't depend on the others."""
    x, bits, missed = thrown
    while rarely(missed):
        far = tail(random, table[0, 1]) if apart or rarely(missed & in_base(bits)) else x
        new_x, new_bits, again = settle(random, table, x, bits, curve(x), far)
        x, bits, missed = where(missed, new_x, x), where(missed, new_bits, bits), missed & again
    return x, bits


@inline
def ziggurat(
    random: Generator, table: Floats, curve: Function, tail: Function
) -> tuple[Vector, Vector]:
    """Draws under `curve(x)`, and bits for `with_sign`. `tail(random, x1)` draws beyond x1."""
    return _settled(random, table, throw(random, table), curve, tail, False)


@inline
def fill_by_ziggurat(
    key: Key,
    out: Floats,
    table: Floats,
    curve: Function,
    tail: Function,
    place: Function,
    parameters: tuple[Any, ...],
) -> bool:
    """Fill `out` with `place(x, bits, *parameters)` for what `ziggurat` would give, but faster.

    It picks a chunk's layers first, and then looks them up. Misses wait until they fill a vector,
    since settling one alone costs as much as a hundred draws.
    """
    random, second, seen = generator(key), generator(key), reals(0.0)
    table, picked, misses, waiting = load(table, 0), scratch(2 * _CHUNK), scratch(3 * LANES), 0
    masks = scratch(_CHUNK // LANES)
    for start in range(0, len(out), _CHUNK):
        length, flagged = min(_CHUNK, len(out) - start), 0
        for i in range(0, length, LANES):
            word, layer = _pick(random, table)
            store(picked, i, word)
            store(picked, _CHUNK + i, layer)
            prefetch(out, start + _CHUNK + i)
        for i in range(0, length, LANES):
            word = load(picked, i)
            x, missed = _aim(word, gather2_at(table, picked, _CHUNK + i))
            x = place(x, word, *load_each(parameters, start + i))
            store(out, start + i, x)
            seen = taint(seen, x * headroom(out))
            masks[np.uint64(i // LANES)] = bitmask(missed)
            flagged |= int(bitmask(missed) != 0) << (i // LANES)
        while flagged:
            i, flagged = first_lane(flagged) * LANES, flagged & (flagged - 1)
            lanes = np.int64(masks[i // LANES])
            while lanes and i + first_lane(lanes) < length:
                k, lanes = i + first_lane(lanes), lanes & (lanes - 1)
                misses[waiting], misses[LANES + waiting] = picked[k], picked[_CHUNK + k]
                misses[2 * LANES + waiting], waiting = start + k, (waiting + 1) % LANES
                if not waiting:
                    seen += _mend(second, out, table, misses, LANES, curve, tail, place, parameters)
    if waiting:
        seen += _mend(second, out, table, misses, waiting, curve, tail, place, parameters)
    return untainted(seen)


@helper
def _mend(
    random: Generator,
    out: Floats,
    table: Floats,
    misses: Any,
    count: int,
    curve: Function,
    tail: Function,
    place: Function,
    parameters: tuple[Any, ...],
) -> float:
    """Settle `count` misses: `misses` holds a vector each of their words, layers and slots.

    The result is 0 if all the draws fit `out`, and otherwise nan.
    """
    seen = 0.0
    word, layer = load(misses[:count], 0), load(misses[LANES : LANES + count], 0)
    x, missed = _aim(word, gather2(table, layer))
    x, bits = _settled(random, table, (x, (word & _SIGN) | layer, missed), curve, tail, True)
    for k in range(count):
        slot = np.int64(misses[2 * LANES + k])
        own = place(
            reals(lane(x, k)), to_bits(reals(0.0)) | lane(bits, k), *load_each(parameters, slot)
        )
        out[slot], seen = lane(own, 0), seen + 0.0 * (lane(own, 0) * headroom(out))
    return seen

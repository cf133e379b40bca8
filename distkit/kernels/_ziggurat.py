"""The steps of the ziggurat method, from Marsaglia and Tsang (2000), on vectors.

A table has two rows: the edges x0..xn, and the heights y0..yn. Layer i spans columns i and i + 1,
and layer 0 is the base. Layers that reject every point pad their count to a power of two, so that
masked bits choose one without bias.
"""

from collections.abc import Callable

import numpy as np

from distkit._types import Floats
from distkit.kernels._compile import inline
from distkit.kernels._memory import gather2
from distkit.kernels._random import Generator, to_uniform, uniform, words
from distkit.kernels._vector import Vector, fma, from_bits, rarely, to_bits, where

# A word holds 52 bits of position, 11 of layer, and a sign.
_LAYERS_IN_ONE_WORD = 2048


def pack_layers(x: Floats, y: Floats) -> Floats:
    """The table for the edges x0..xn and heights y0..yn."""
    n = len(x) - 1
    table = np.tile([[0.0], [np.inf]], (1 << (n - 1).bit_length()) + 1)
    table[:, : n + 1] = x, y
    return table


@inline
def _layer(table: Floats, bits: Vector) -> Vector:
    return (bits >> 1) & (table.shape[1] - 2)


@inline
def throw(random: Generator, table: Floats) -> tuple[Vector, Vector, Vector]:
    """Choose a layer and an x in it: x, the bits that hold layer and sign, and where x missed."""
    bits = words(random)
    position = bits if table.shape[1] <= _LAYERS_IN_ONE_WORD + 1 else words(random)
    width, inner = gather2(table, _layer(table, bits))
    x = to_uniform(position) * width
    return x, bits, ~(x < inner)


@inline
def in_base(table: Floats, bits: Vector) -> Vector:
    """The lanes whose layer is the base."""
    return _layer(table, bits) == 0


@inline
def settle(
    random: Generator, table: Floats, x: Vector, bits: Vector, curve: Vector, tail: Vector
) -> tuple[Vector, Vector, Vector]:
    """Decide points that missed, given the curve at x and a draw from the tail; as `throw`."""
    bottom, top = gather2(table, _layer(table, bits) + table.shape[1])
    base = in_base(table, bits)
    done = base | (fma(uniform(random), top - bottom, bottom) <= curve)
    new_x, new_bits, missed = throw(random, table)
    return where(base, tail, where(done, x, new_x)), where(done, bits, new_bits), missed & ~done


@inline
def with_sign(x: Vector, bits: Vector) -> Vector:
    """x or -x, by the bit that `throw` keeps for it."""
    return from_bits(to_bits(x) ^ (bits << 63))


@inline
def ziggurat(
    random: Generator, table: Floats, curve: Callable[..., Vector], tail: Callable[..., Vector]
) -> tuple[Vector, Vector]:
    """Draws under `curve(x)`, and bits for `with_sign`. `tail(random, x1)` draws beyond x1."""
    x, bits, missed = throw(random, table)
    while rarely(missed):
        far = tail(random, table[0, 1]) if rarely(missed & in_base(table, bits)) else x
        new_x, new_bits, again = settle(random, table, x, bits, curve(x), far)
        x, bits, missed = where(missed, new_x, x), where(missed, new_bits, bits), missed & again
    return x, bits

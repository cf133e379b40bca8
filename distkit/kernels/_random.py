"""Random bits: `LANES` xoshiro256++ generators in one vector, seeded by Philox4x64-10.

xoshiro256++ is from Blackman and Vigna, "Scrambled linear pseudorandom number generators" (2021),
and Philox from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).

A key is an array of four words: Philox's key, a block number and a request number. Each
`generator(key)` is one request, with lanes of its own, so how much one request reads never
changes what the next one gets.
"""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.typing import NDArray

from distkit.kernels._compile import helper, inline
from distkit.kernels._vector import I32, I64, LANES, WORDS, Vector, bitmask, from_bits, primitive

Key: TypeAlias = NDArray[np.uint64]
Generator: TypeAlias = Any

BLOCK, REQUEST = 2, 3
# A key may go on with a count of requests, and the xoshiro state to force on them.
_FORCED_REQUESTS, _FORCED_STATE = 4, 5

_MULTIPLIERS = np.uint64(0xD2E7470EE14C6C93), np.uint64(0xCA5A826395121157)
_KEY_STEPS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBB67AE8584CAA73B)


class _StateType(types.Type):  # type: ignore[misc]
    """A pointer to four vectors on the kernel's stack, which LLVM then keeps in registers."""


@register_model(_StateType)
class _StateModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, state: _StateType) -> None:
        super().__init__(manager, state, WORDS.llvm.as_pointer())


# The second is for a kernel whose parameters differ from draw to draw.
_STATE, _STATE_WITH_ARRAYS = _StateType(name="lanes"), _StateType(name="lanes_with_arrays")


@primitive(lambda a, b: types.UniTuple(types.uint64, 2))
def _wide_product(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(*(builder.zext(value, wide) for value in values))
    halves = builder.lshr(product, wide(64)), product
    return context.make_tuple(builder, sig.return_type, [builder.trunc(h, I64) for h in halves])


@helper
def _seed_lanes(key: Key, state: Any) -> None:
    """Write word w of lane k's state to `state[w * LANES + k]`, and count the request."""
    for k in range(LANES):
        k0, k1 = key[0], key[1]
        c0, c1, c2, c3 = np.uint64(k), key[REQUEST], key[BLOCK], np.uint64(0)
        for _ in range(10):
            high0, low0 = _wide_product(_MULTIPLIERS[0], c0)
            high1, low1 = _wide_product(_MULTIPLIERS[1], c2)
            c0, c1, c2, c3 = high1 ^ c1 ^ k0, low1, high0 ^ c3 ^ k1, low0
            k0, k1 = k0 + _KEY_STEPS[0], k1 + _KEY_STEPS[1]
        if len(key) > _FORCED_REQUESTS and key[REQUEST] < key[_FORCED_REQUESTS]:
            c0, c1, c3 = key[_FORCED_STATE], key[_FORCED_STATE + 1], key[_FORCED_STATE + 2]
        state[k], state[LANES + k], state[2 * LANES + k], state[3 * LANES + k] = c0, c1, c2, c3
    key[REQUEST] += np.uint64(1)


@primitive(lambda key: _STATE if key == types.uint64[::1] else None)
def generator(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`generator(key)`: the next request's generator. It lives until its caller returns."""
    seeds, state = (cgutils.alloca_once(builder, WORDS.llvm, size=4) for _ in range(2))
    seed = context.typing_context.resolve_value_type(_seed_lanes)
    arguments = sig.args[0], types.CPointer(types.uint64)
    call = context.get_function(seed, seed.get_call_type(context.typing_context, arguments, {}))
    call(builder, (values[0], builder.bitcast(seeds, I64.as_pointer())))
    # The copy's address goes nowhere, which is what lets it live in registers.
    for w in map(I32, range(4)):
        builder.store(builder.load(builder.gep(seeds, [w])), builder.gep(state, [w]))
    return state


def _state_for(parameters: Any) -> Any:
    varies = any(isinstance(each, types.Array) and each.ndim == 1 for each in parameters)
    return _STATE_WITH_ARRAYS if varies else _STATE


@primitive(lambda random, parameters: _state_for(parameters))
def for_parameters(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`for_parameters(random, parameters)`: the same generator, which `varies` can ask."""
    return values[0]


@primitive(lambda random: types.boolean)
def varies(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`varies(random)`: whether any parameter is an array, which is known when compiling."""
    return context.get_constant(types.boolean, sig.args[0] == _STATE_WITH_ARRAYS)


@inline
def wanted(random: Generator, flags: Vector) -> bool:
    """Whether to take a branch that draws random numbers for the flagged lanes.

    With array parameters it always is, or one element's draws would depend on its neighbours.
    """
    return bool(varies(random) or bitmask(flags) != 0)


@primitive(lambda random: WORDS if isinstance(random, _StateType) else None)
def words(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`words(random)`: 64 random bits in each lane."""

    def rotated(x: Any, by: int) -> Any:
        return builder.or_(builder.shl(x, WORDS.llvm(by)), builder.lshr(x, WORDS.llvm(64 - by)))

    slots = [builder.gep(values[0], [I32(w)]) for w in range(4)]
    s0, s1, s2, s3 = map(builder.load, slots)
    xor = builder.xor
    s20, s31 = xor(s2, s0), xor(s3, s1)
    stepped = (
        xor(s0, s31),
        xor(s1, s20),
        xor(s20, builder.shl(s1, WORDS.llvm(17))),
        rotated(s31, 45),
    )
    for value, slot in zip(stepped, slots, strict=True):
        builder.store(value, slot)
    return builder.add(rotated(builder.add(s0, s3), 23), s0)


@inline
def to_uniform(bits: Vector) -> Vector:
    """(k + 1/2) / 2^52 for the top 52 bits k: exact, as is 1 - u, and never 0, 1/2 or 1."""
    return low_bits_to_uniform(bits >> 12)


@inline
def low_bits_to_uniform(bits: Vector) -> Vector:
    """The same for the low 52 bits."""
    return from_bits((bits & (2**52 - 1)) | (0x3FF << 52)) - (1.0 - 2.0**-53)


@inline
def uniform(random: Generator) -> Vector:
    """A uniform strictly inside (0, 1) in each lane."""
    return to_uniform(words(random))

"""Moving vectors to and from contiguous arrays."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from distkit.kernels._vector import (
    I32,
    I64,
    LANES,
    REALS,
    WORDS,
    as_vector,
    call_llvm,
    primitive,
    shuffle,
    splat,
    suffix_of,
)

MOST_SCRATCH = 1024
ROUNDER = 1.5 * 2.0**52  # Adding this rounds to an integer, and leaves it in the low bits.

# The types that reals can be stored as, and the power of two below which they fit.
_RANGES = {types.float32: 127, types.int32: 31, types.int64: 51, types.float64: 1024}


def vector_for(array: Any) -> Any:
    if isinstance(array, types.Array) and array.layout == "C":
        return {types.float64: REALS, types.uint64: WORDS}.get(array.dtype)
    return None


def _takes(array: Any, vector: Any) -> bool:
    contiguous = isinstance(array, types.Array) and array.layout == "C"
    return vector_for(array) == vector or (
        contiguous and vector == REALS and array.dtype in _RANGES
    )


def _as_elements(context: Any, builder: Any, kind: Any, vector: Any) -> Any:
    """The vector in the array's own type."""
    own = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    if own == vector.type:
        return vector
    if kind.dtype != types.int64:
        return (builder.fptrunc if kind.dtype == types.float32 else builder.fptosi)(vector, own)
    rounder = REALS.llvm(ROUNDER)  # AVX2 has no instruction for this one.
    return builder.sub(*(builder.bitcast(v, own) for v in (builder.fadd(vector, rounder), rounder)))


@primitive(lambda out: types.float64 if _takes(out, REALS) else None)
def headroom(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`headroom(out)`: a factor by which a real overflows unless `store` can put it in `out`."""
    return context.get_constant(types.float64, 2.0 ** (1024 - _RANGES[sig.args[0].dtype]))


def address_of(context: Any, builder: Any, kind: Any, array: Any, i: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [i]), vector.as_pointer())


def _room(context: Any, builder: Any, kind: Any, array: Any, i: Any) -> tuple[Any, Any]:
    """Whether a whole vector fits from `i` on, and the lanes that do."""
    left = builder.sub(context.make_array(kind)(context, builder, array).nitems, i)
    fitting = builder.icmp_signed("<", WORDS.llvm(list(range(LANES))), splat(builder, left))
    return builder.icmp_signed(">=", left, I64(LANES)), fitting


def _load(context: Any, builder: Any, kind: Any, source: Any, i: Any) -> Any:
    if not isinstance(kind, types.Array):
        return as_vector(context, builder, source, kind, REALS)
    if kind.ndim == 2:
        # Without an owner the table needs no reference counts, which would cost more than a draw.
        table = context.make_array(kind)(context, builder, source)
        table.meminfo = cgutils.get_null_value(table.meminfo.type)
        return table._getvalue()
    vector = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    address = address_of(context, builder, kind, source, i, vector)
    whole, fitting = _room(context, builder, kind, source, i)
    result = cgutils.alloca_once(builder, vector)
    with builder.if_else(whole, likely=True) as (inside, at_end):
        with inside:
            builder.store(builder.load(address, align=4), result)
        with at_end:
            # Spare lanes repeat a real element, so that loops over them end as it does.
            first = builder.load(builder.bitcast(address, vector.element.as_pointer()))
            arguments = address, I32(4), fitting, splat(builder, first)
            name = f"masked.load.{suffix_of(vector)}.p0"
            builder.store(call_llvm(builder, name, vector, *arguments), result)
    loaded = builder.load(result)
    return loaded if vector_for(kind) else builder.fpext(loaded, REALS.llvm)


def _loaded_type(source: Any) -> Any:
    if isinstance(source, types.Number | types.Boolean):
        return REALS
    if _takes(source, REALS) and source.dtype == types.float32 and source.ndim == 1:
        return REALS
    return source if vector_for(source) and source.ndim == 2 else vector_for(source)


@primitive(lambda source, i: _loaded_type(source))
def load(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`load(source, i)`: an array's elements from `i` on, or a scalar in every lane.

    A two-dimensional array is a table for all lanes to look things up in, and stays as it is.
    """
    return _load(context, builder, sig.args[0], *values)


def _loaded_types(sources: Any, i: Any) -> Any:
    loaded = [_loaded_type(each) for each in sources]
    return types.Tuple(loaded) if all(loaded) else None


@primitive(_loaded_types)
def load_each(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`load_each(sources, i)`: `load` for each member of a tuple."""
    sources = zip(sig.args[0], cgutils.unpack_tuple(builder, values[0]), strict=True)
    loaded = [_load(context, builder, *source, values[1]) for source in sources]
    return context.make_tuple(builder, sig.return_type, loaded)


def _store(context: Any, builder: Any, kind: Any, out: Any, i: Any, vector: Any) -> None:
    address = address_of(context, builder, kind, out, i, vector.type)
    whole, fitting = _room(context, builder, kind, out, i)
    with builder.if_else(whole, likely=True) as (inside, at_end):
        with inside:
            builder.store(vector, address, align=4)
        with at_end:
            name = f"masked.store.{suffix_of(vector.type)}.p0"
            call_llvm(builder, name, ir.VoidType(), vector, address, I32(4), fitting)


@primitive(lambda out, i, vector: types.none if _takes(out, vector) else None)
def store(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`store(out, i, vector)`: write the lanes from `i` on, as far as the array goes.

    Reals may also go into float32, and whole ones into int32 or int64: see `headroom`.
    """
    out, i, vector = values
    _store(
        context, builder, sig.args[0], out, i, _as_elements(context, builder, sig.args[0], vector)
    )
    return context.get_dummy_value()


@primitive(lambda out, i, vector, keep: types.int64 if _takes(out, REALS) else None)
def append(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`append(out, i, vector, keep)`: write the flagged lanes from `i` on; return the new end.

    It writes as far as the array goes. What lies past the new end is undefined.
    """
    out, i, vector, keep = values
    vector = _as_elements(context, builder, sig.args[0], vector)
    whole, _ = _room(context, builder, sig.args[0], out, i)
    target = address_of(context, builder, sig.args[0], out, i, vector.type.element)
    spare = builder.bitcast(cgutils.alloca_once(builder, vector.type), target.type)
    compact = _compress if "+avx512vl" in context.codegen().magic_tuple()[2] else _sift
    count = compact(builder, builder.select(whole, target, spare), vector, keep)
    with cgutils.if_unlikely(builder, builder.not_(whole)):
        packed = builder.load(builder.bitcast(spare, vector.type.as_pointer()))
        _store(context, builder, sig.args[0], out, i, packed)
    return builder.add(i, count)


def _compress(builder: Any, target: Any, vector: Any, keep: Any) -> Any:
    count = I64(0)
    for start in range(0, LANES, 8):
        part, kept = (shuffle(builder, v, v, range(start, start + 8)) for v in (vector, keep))
        name = f"x86.avx512.mask.compress.{suffix_of(part.type)}"
        packed = call_llvm(builder, name, part.type, part, part, kept)
        address = builder.bitcast(builder.gep(target, [count]), part.type.as_pointer())
        builder.store(packed, address, align=4)
        more = builder.ctpop(builder.bitcast(kept, ir.IntType(8)))
        count = builder.add(count, builder.zext(more, I64))
    return count


def _sift(builder: Any, target: Any, vector: Any, keep: Any) -> Any:
    """For processors with no compress instruction, where LLVM's stand-in branches on each lane."""
    count = I64(0)
    for k in map(I32, range(LANES)):
        builder.store(builder.extract_element(vector, k), builder.gep(target, [count]))
        count = builder.add(count, builder.zext(builder.extract_element(keep, k), I64))
    return count


@primitive(lambda array, i: types.none)
def prefetch(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`prefetch(array, i)`: bring the vector at `i` into cache. `i` may be past the end."""
    for line in range(0, LANES, 8):
        i = builder.add(values[1], I64(line))
        address = address_of(context, builder, sig.args[0], values[0], i, ir.IntType(8))
        call_llvm(builder, "prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))
    return context.get_dummy_value()


@primitive(lambda size: types.uint64[::1])
def scratch(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`scratch(size)`: up to `MOST_SCRATCH` words on the stack, starting on a cache line."""
    memory = cgutils.alloca_once(builder, I64, size=MOST_SCRATCH)
    memory.align = 64
    array, size = context.make_array(sig.return_type)(context, builder), values[0]
    layout = {"shape": [size], "strides": [I64(8)], "itemsize": I64(8)}
    context.populate_array(array, data=memory, meminfo=None, **layout)
    return array._getvalue()

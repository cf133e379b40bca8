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
)


def _vector_for(array: Any) -> Any:
    if isinstance(array, types.Array) and array.layout == "C":
        return {types.float64: REALS, types.uint64: WORDS}.get(array.dtype)
    return None


def _address(context: Any, builder: Any, kind: Any, array: Any, i: Any, vector: Any) -> Any:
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
    vector = _vector_for(kind)
    address = _address(context, builder, kind, source, i, vector.llvm)
    whole, fitting = _room(context, builder, kind, source, i)
    result = cgutils.alloca_once(builder, vector.llvm)
    with builder.if_else(whole, likely=True) as (inside, at_end):
        with inside:
            builder.store(builder.load(address, align=8), result)
        with at_end:
            # Spare lanes repeat a real element, so that loops over them end as it does.
            first = builder.load(builder.bitcast(address, vector.llvm.element.as_pointer()))
            arguments = address, I32(8), fitting, splat(builder, first)
            name = f"masked.load.{vector.suffix}.p0"
            builder.store(call_llvm(builder, name, vector.llvm, *arguments), result)
    return builder.load(result)


def _loaded_type(source: Any) -> Any:
    if isinstance(source, types.Number | types.Boolean):
        return REALS
    return source if _vector_for(source) and source.ndim == 2 else _vector_for(source)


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
    address = _address(context, builder, kind, out, i, vector.type)
    whole, fitting = _room(context, builder, kind, out, i)
    with builder.if_else(whole, likely=True) as (inside, at_end):
        with inside:
            builder.store(vector, address, align=8)
        with at_end:
            name = f"masked.store.{_vector_for(kind).suffix}.p0"
            call_llvm(builder, name, ir.VoidType(), vector, address, I32(8), fitting)


@primitive(lambda out, i, vector: types.none if _vector_for(out) == vector else None)
def store(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`store(out, i, vector)`: write the lanes from `i` on, as far as the array goes."""
    _store(context, builder, sig.args[0], *values)
    return context.get_dummy_value()


@primitive(lambda out, i, vector, keep: types.int64 if _vector_for(out) == REALS else None)
def append(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`append(out, i, vector, keep)`: write the flagged lanes from `i` on; return the new end.

    It writes as far as the array goes. What lies past the new end is undefined.
    """
    out, i, vector, keep = values
    whole, _ = _room(context, builder, sig.args[0], out, i)
    target = _address(context, builder, sig.args[0], out, i, vector.type.element)
    spare = builder.bitcast(cgutils.alloca_once(builder, vector.type), target.type)
    compact = _compress if "+avx512f" in context.codegen().magic_tuple()[2] else _sift
    count = compact(builder, builder.select(whole, target, spare), vector, keep)
    with cgutils.if_unlikely(builder, builder.not_(whole)):
        packed = builder.load(builder.bitcast(spare, vector.type.as_pointer()))
        _store(context, builder, sig.args[0], out, i, packed)
    return builder.add(i, count)


def _compress(builder: Any, target: Any, vector: Any, keep: Any) -> Any:
    count = I64(0)
    for start in range(0, LANES, 8):
        part, kept = (shuffle(builder, v, v, range(start, start + 8)) for v in (vector, keep))
        packed = call_llvm(builder, "x86.avx512.mask.compress.v8f64", part.type, part, part, kept)
        address = builder.bitcast(builder.gep(target, [count]), part.type.as_pointer())
        builder.store(packed, address, align=8)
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


def _joined(builder: Any, parts: list[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    a, b = _joined(builder, parts[:half]), _joined(builder, parts[half:])
    return shuffle(builder, a, b, range(2 * a.type.count))


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """The columns of `LANES` rows, in shuffles that each fit one 512-bit instruction."""
    width = rows[0].type.count
    halves = []
    for eight in (rows[:8], rows[8:]):
        group = [_joined(builder, eight[k::width]) for k in range(width)]
        step = width // 2
        while step:
            for k in (k for k in range(width) if not k & step):
                low = [j - step + 8 if j & step else j for j in range(8)]
                high = [j + 8 if j & step else j + step for j in range(8)]
                a, b = group[k], group[k + step]
                group[k], group[k + step] = (shuffle(builder, a, b, o) for o in (low, high))
            step //= 2
        halves.append(group)
    return [_joined(builder, list(column)) for column in zip(*halves, strict=True)]


def _row_reader(width: int) -> Any:
    def row_type(table: Any, index: Any) -> Any:
        return types.UniTuple(_vector_for(table), width) if index == WORDS else None

    @primitive(row_type)
    def read_rows(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        # Whole rows and a transpose cost a fraction of one gather instruction per column.
        table, index = values
        row = ir.VectorType(sig.return_type.dtype.llvm.element, width)
        starts = [builder.extract_element(index, I32(k)) for k in range(LANES)]
        addresses = [_address(context, builder, sig.args[0], table, i, row) for i in starts]
        columns = _transposed(builder, [builder.load(a, align=8) for a in addresses])
        return context.make_tuple(builder, sig.return_type, columns)

    return read_rows


gather1, gather2, gather4, gather8 = map(_row_reader, (1, 2, 4, 8))
"""`gather4(table, i)`: the vectors `table[i]` to `table[i + 3]`, for a vector of flat indices."""


@primitive(lambda table, guide, cells, i: types.UniTuple(REALS, 8))
def guided_rows(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`guided_rows(table, guide, cells, i)`: the 8 columns of `table[guide[cells[i:]]]`."""
    table, guide, cells = (
        context.make_array(kind)(context, builder, value).data
        for kind, value in zip(sig.args[:3], values, strict=False)
    )
    table, rows = builder.bitcast(table, ir.VectorType(ir.DoubleType(), 8).as_pointer()), []
    for k in range(LANES):
        cell = builder.load(builder.gep(cells, [builder.add(values[3], I64(k))]))
        row = builder.zext(builder.load(builder.gep(guide, [cell])), I64)
        rows.append(builder.load(builder.gep(table, [row]), align=8))
    return context.make_tuple(builder, sig.return_type, _transposed(builder, rows))


@primitive(lambda array, i: types.none)
def prefetch(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`prefetch(array, i)`: bring the vector at `i` into cache. `i` may be past the end."""
    for line in range(0, LANES, 8):
        i = builder.add(values[1], I64(line))
        address = _address(context, builder, sig.args[0], values[0], i, ir.IntType(8))
        call_llvm(builder, "prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))
    return context.get_dummy_value()

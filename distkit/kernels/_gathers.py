"""Looking up a row of a table for each lane."""

from typing import Any

from llvmlite import ir
from numba import types

from distkit.kernels._memory import address_of, vector_for
from distkit.kernels._vector import I32, I64, LANES, REALS, WORDS, primitive, shuffle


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


def _columns(context: Any, builder: Any, sig: Any, table: Any, starts: list[Any]) -> Any:
    # Whole rows and a transpose cost a fraction of one gather instruction per column.
    row = ir.VectorType(sig.return_type.dtype.llvm.element, len(sig.return_type))
    addresses = [address_of(context, builder, sig.args[0], table, i, row) for i in starts]
    columns = _transposed(builder, [builder.load(a, align=8) for a in addresses])
    return context.make_tuple(builder, sig.return_type, columns)


def _elements(context: Any, builder: Any, kind: Any, array: Any, indices: list[Any]) -> list[Any]:
    data = context.make_array(kind)(context, builder, array).data
    return [builder.zext(builder.load(builder.gep(data, [i])), I64) for i in indices]


def _stretch(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> list[Any]:
    return _elements(
        context, builder, kind, array, [builder.add(start, I64(k)) for k in range(LANES)]
    )


def _row_reader(width: int) -> Any:
    def row_type(table: Any, index: Any) -> Any:
        return types.UniTuple(vector_for(table), width) if index == WORDS else None

    @primitive(row_type)
    def read_rows(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        starts = [builder.extract_element(values[1], I32(k)) for k in range(LANES)]
        return _columns(context, builder, sig, values[0], starts)

    return read_rows


gather1, gather2, gather4, gather8 = map(_row_reader, (1, 2, 4, 8))
"""`gather4(table, i)`: the vectors `table[i]` to `table[i + 3]`, for a vector of flat indices."""


def _stored_row_reader(width: int) -> Any:
    @primitive(lambda table, indices, i: types.UniTuple(vector_for(table), width))
    def read_rows(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        starts = _stretch(context, builder, sig.args[1], *values[1:])
        return _columns(context, builder, sig, values[0], starts)

    return read_rows


gather1_at, gather2_at = map(_stored_row_reader, (1, 2))
"""`gather2_at(table, indices, i)`: `gather2` for the vector at `indices[i:]`.

Indices that were stored a while ago come out of memory faster than out of a vector register.
"""


@primitive(lambda table, guide, cells, i: types.UniTuple(REALS, 8))
def guided_rows(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`guided_rows(table, guide, cells, i)`: the 8 columns of `table[guide[cells[i:]]]`."""
    cells = _stretch(context, builder, sig.args[2], *values[2:])
    rows = _elements(context, builder, sig.args[1], values[1], cells)
    return _columns(context, builder, sig, values[0], [builder.shl(k, I64(3)) for k in rows])

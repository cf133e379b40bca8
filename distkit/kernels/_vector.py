"""Numba types for SIMD vectors of `LANES` reals, words or flags, and their arithmetic.

A scalar operand stands for the same value in every lane. LLVM splits each vector into whatever
registers the processor has, so results don't depend on their width.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 16

Vector: TypeAlias = Any
"""How annotations name a vector, which exists only in compiled code."""

I32, I64 = ir.IntType(32), ir.IntType(64)


def suffix_of(vector: Any) -> str:
    """How the names of LLVM's intrinsics spell a vector type."""
    element = {"double": "f64", "float": "f32"}.get(str(vector.element), vector.element)
    return f"v{vector.count}{element}"


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, scalar: Any, element: Any) -> None:
        self.scalar = scalar
        self.llvm = ir.VectorType(element, LANES)
        self.suffix = suffix_of(self.llvm)
        super().__init__(name=self.suffix)


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


REALS = VectorType(types.float64, ir.DoubleType())
WORDS = VectorType(types.uint64, I64)
FLAGS = VectorType(types.boolean, ir.IntType(1))


def primitive(typer: Callable[..., Any], target: Any = None) -> Callable[[Any], Any]:
    """Define a function of compiled code by `emit(context, builder, signature, values)`.

    `typer` maps the arguments' types to the result's, or to None where they don't apply.
    This emits LLVM directly, which compiles many times faster than `overload`.
    """

    def define(emit: Any) -> Any:
        type_callable(target or emit)(lambda context: typer)
        lower_builtin(target or emit, types.VarArg(types.Any))(emit)
        return emit

    return define


def call_llvm(builder: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}")
    return builder.call(function, args)


def shuffle(builder: Any, a: Any, b: Any, order: Any) -> Any:
    order = list(order)
    return builder.shuffle_vector(a, b, ir.VectorType(I32, len(order))(order))


def splat(builder: Any, scalar: Any) -> Any:
    one = builder.insert_element(ir.VectorType(scalar.type, 1)(ir.Undefined), scalar, I32(0))
    return shuffle(builder, one, one, [0] * LANES)


def as_vector(context: Any, builder: Any, value: Any, source: Any, vector: VectorType) -> Any:
    if source == vector:
        return value
    return splat(builder, context.cast(builder, value, source, vector.scalar))


def _common(*operands: Any) -> VectorType | None:
    """The one vector type among the operands, if the rest are scalars that suit it."""
    vectors = {each for each in operands if isinstance(each, VectorType)}
    if len(vectors) != 1:
        return None
    vector = vectors.pop()
    scalars = (types.Integer, types.Boolean, *([types.Float] if vector == REALS else []))
    suits = all(each == vector or isinstance(each, scalars) for each in operands)
    return vector if suits else None


def _lanewise(target: Any, arity: int, emitters: dict[VectorType, Any], result: Any = None) -> Any:
    """Give `target` a meaning on vectors: for each type, `emit(builder, *operands)`."""

    def result_type(*operands: Any) -> Any:
        vector = _common(*operands)
        return (result or vector) if vector in emitters else None

    def lower(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        vector = _common(*sig.args)
        assert vector is not None
        pairs = zip(values, sig.args, strict=True)
        return emitters[vector](builder, *(as_vector(context, builder, *p, vector) for p in pairs))

    typers = [lambda a: result_type(a), lambda a, b: result_type(a, b)]
    typer = typers[arity - 1] if arity < 3 else lambda a, b, c: result_type(a, b, c)
    type_callable(target)(lambda context: typer)
    kinds = (VectorType, types.Number, types.Boolean)
    patterns: list[tuple[Any, ...]] = [()]
    for _ in range(arity):
        patterns = [(*pattern, kind) for pattern in patterns for kind in kinds]
    for pattern in patterns:
        if VectorType in pattern:
            lower_builtin(target, *pattern)(lower)
    return target


def _function(arity: int, emitters: dict[VectorType, Any], result: Any = None) -> Any:
    def compiled_only(*args: Vector) -> Vector:
        raise TypeError("vector functions can be called only from a kernel")

    return _lanewise(compiled_only, arity, emitters, result)


def _intrinsic(name: str, vector: VectorType = REALS) -> dict[VectorType, Any]:
    return {vector: lambda b, *args: call_llvm(b, f"{name}.{vector.suffix}", vector.llvm, *args)}


_B = ir.IRBuilder
for _name, _emitters in {
    "add": {REALS: _B.fadd, WORDS: _B.add},
    "sub": {REALS: _B.fsub, WORDS: _B.sub},
    "mul": {REALS: _B.fmul, WORDS: _B.mul},
    "truediv": {REALS: _B.fdiv},
    "and": {WORDS: _B.and_, FLAGS: _B.and_},
    "or": {WORDS: _B.or_, FLAGS: _B.or_},
    "xor": {WORDS: _B.xor, FLAGS: _B.xor},
    "lshift": {WORDS: _B.shl},
    "rshift": {WORDS: _B.lshr},
}.items():
    _lanewise(getattr(operator, f"__{_name}__"), 2, _emitters)
    _lanewise(getattr(operator, f"__i{_name}__"), 2, _emitters)


def _comparison(symbol: str) -> dict[VectorType, Any]:
    compare = _B.fcmp_unordered if symbol == "!=" else _B.fcmp_ordered  # As for Python's nan.
    return {
        REALS: lambda b, x, y: compare(b, symbol, x, y),
        WORDS: lambda b, x, y: b.icmp_unsigned(symbol, x, y),
    }


for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    _lanewise(getattr(operator, _name), 2, _comparison(_symbol), FLAGS)

_lanewise(operator.neg, 1, {REALS: _B.fneg})
_lanewise(operator.invert, 1, {WORDS: _B.not_, FLAGS: _B.not_})
_lanewise(abs, 1, _intrinsic("fabs"))


def _mask_of(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), I64)


fma = _function(3, _intrinsic("fma"))
sqrt = _function(1, _intrinsic("sqrt"))
floor = _function(1, _intrinsic("floor"))
copysign = _function(2, _intrinsic("copysign"))
to_bits = _function(1, {REALS: lambda b, x: b.bitcast(x, WORDS.llvm)}, WORDS)
from_bits = _function(1, {WORDS: lambda b, x: b.bitcast(x, REALS.llvm)}, REALS)
bitmask = _function(1, {FLAGS: _mask_of}, types.int64)


def _chosen_type(flags: Any, a: Any, b: Any) -> Any:
    return (_common(a, b) or _common(a, b, REALS)) if flags == FLAGS else None


@primitive(_chosen_type)
def where(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`where(flags, a, b)`: `a` in the lanes that are flagged, and `b` in the others."""
    a, b = (as_vector(context, builder, values[i], sig.args[i], sig.return_type) for i in (1, 2))
    return builder.select(values[0], a, b)


@primitive(lambda x: REALS if _common(x, REALS) else None)
def reals(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`reals(x)`: a number in every lane."""
    return as_vector(context, builder, values[0], sig.args[0], REALS)


@primitive(lambda flags: types.boolean if flags == FLAGS else None)
def rarely(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`rarely(flags)`: whether any lane is flagged. The other path gets the registers."""
    some = builder.icmp_unsigned("!=", _mask_of(builder, values[0]), I64(0))
    return call_llvm(builder, "expect.i1", some.type, some, cgutils.false_bit)


@primitive(lambda vector, i: vector.scalar)
def lane(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`lane(vector, i)`: the value in lane `i`."""
    return builder.extract_element(*values)


@primitive(lambda mask: types.int64)
def first_lane(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`first_lane(mask)`: the lowest lane that is set in a `bitmask`."""
    return builder.cttz(values[0], cgutils.true_bit)

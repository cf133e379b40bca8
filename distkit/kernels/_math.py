"""Elementary functions of vectors, each within two ulps.

The polynomials are Chebyshev fits (`mpmath.chebyfit`) to the functions named beside them.
"""

import math
from typing import Any

from numba.core import cgutils

from distkit.kernels._compile import inline
from distkit.kernels._memory import ROUNDER
from distkit.kernels._vector import (
    REALS,
    Vector,
    as_vector,
    call_llvm,
    fma,
    from_bits,
    primitive,
    to_bits,
    where,
)

# ln 2 in two parts, the first so short that its product with any exponent is exact.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_SQRT_HALF_BITS = 0x3FE6A09E667F3BCD
_ONE_BITS = 0x3FF << 52

# (2 atanh(s) / s - 2) / s^2, in s^2, for |s| <= 3 - 2 sqrt(2).
_ATANH = (
    0.666666666666667, 0.39999999999899444, 0.2857142862600327, 0.22222211130259878,
    0.18182889455674947, 0.15331710618210773, 0.14616585424888623,
)  # fmt: skip
# sin(pi r) / r and cos(pi r), in r^2, for |r| <= 1/4.
_SIN = (
    3.141592653589793, -5.167712780049954, 2.5501640398733763, -0.5992645289396449,
    0.08214586918000175, -0.007370021586907771, 0.000461531855383581,
)  # fmt: skip
_COS = (
    1.0, -4.934802200544679, 4.058712126416765, -1.3352627688538095, 0.23533063028399223,
    -0.025806887964701878, 0.001929493874894941, -0.00010370082971594627,
)  # fmt: skip
# (exp(r) - 1 - r) / r^2, for |r| <= ln(2) / 2.
_EXP = (
    0.5, 0.1666666666666667, 0.04166666666666667, 0.008333333333326136, 0.001388888888888375,
    0.00019841269874815834, 2.480158732554432e-05, 2.7557255406285044e-06,
    2.7557273647451087e-07, 2.5105214474751413e-08, 2.0914685161418067e-09,
)  # fmt: skip


@primitive(lambda x, coefficients: REALS if x == REALS else None)
def polynomial(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """`polynomial(x, coefficients)`: Horner's rule over a tuple, the constant term first."""
    terms = zip(cgutils.unpack_tuple(builder, values[1]), sig.args[1], strict=True)
    coefficients = [as_vector(context, builder, *term, REALS) for term in terms]

    def horner(x: Any, coefficients: list[Any]) -> Any:
        *rest, total = coefficients
        for term in reversed(rest):
            total = call_llvm(builder, f"fma.{REALS.suffix}", REALS.llvm, total, x, term)
        return total

    x = values[0]
    if len(coefficients) > 12:  # Three shorter chains run side by side; the leading terms stay one.
        cube = builder.fmul(builder.fmul(x, x), x)
        coefficients[3:] = [horner(cube, coefficients[start::3]) for start in (3, 4, 5)]
    return horner(x, coefficients)


@inline
def minimum(a: Vector, b: Vector) -> Vector:
    """The smaller of two, and `a` where either is nan."""
    return where(b < a, b, a)


@inline
def maximum(a: Vector, b: Vector) -> Vector:
    """The larger of two, and `a` where either is nan."""
    return where(b > a, b, a)


@inline
def _split(x: Vector) -> tuple[Vector, Vector]:
    """k and m with x = 2^k m, and m within a factor sqrt(2) of 1."""
    shifted = to_bits(x) + (_ONE_BITS - _SQRT_HALF_BITS)
    k = from_bits((shifted >> 52) | (0x433 << 52)) - (2.0**52 + 1023)
    return k, from_bits((shifted & (2**52 - 1)) + _SQRT_HALF_BITS)


@inline
def _log_of_parts(k: Vector, f: Vector) -> Vector:
    """k ln 2 + log(1 + f), by log(1 + f) = 2 atanh(s) = f - s f + O(s^3) for s = f / (2 + f)."""
    s = f / (2.0 + f)
    z = s * s
    return fma(k, math.log(2.0), fma(s, fma(z, polynomial(z, _ATANH), -f), f))


@inline
def log_positive(x: Vector) -> Vector:
    """The logarithm of a finite number of at least 2^-1022, such as a uniform."""
    k, m = _split(x)
    return _log_of_parts(k, m - 1.0)


@inline
def _or_special(x: Vector, logarithm: Vector) -> Vector:
    special = where(x == 0.0, -math.inf, where(x > 0.0, math.inf, math.nan))
    return where((x > 0.0) & (x < math.inf), logarithm, special)


@inline
def log(x: Vector) -> Vector:
    """The logarithm of any number."""
    subnormal = x < 2.0**-1022
    k, m = _split(where(subnormal, x * 2.0**54, x))
    return _or_special(x, _log_of_parts(where(subnormal, k - 54.0, k), m - 1.0))


@inline
def log1p(x: Vector) -> Vector:
    """log(1 + x), accurate for small x."""
    k, m = _split(1.0 + x)
    scale = _power_of_two(ROUNDER - k)
    # The first form never rounds 1 + x; the second serves where 2^-k would underflow.
    f = where(k < 53.0, fma(x, scale, scale - 1.0), m - 1.0)
    return _or_special(1.0 + x, _log_of_parts(k, f))


@inline
def _power_of_two(rounded: Vector) -> Vector:
    """2^k, given k + `ROUNDER`."""
    return from_bits((to_bits(rounded) << 52) + _ONE_BITS)


@inline
def _exp_parts(x: Vector) -> tuple[Vector, Vector, Vector]:
    """a, b and e with exp(x) = a b (1 + e). Two powers of two reach the subnormals."""
    x = minimum(maximum(x, -750.0), 750.0)
    k = fma(x, 1.0 / math.log(2.0), ROUNDER) - ROUNDER
    r = fma(k, -_LN2_LOW, fma(k, -_LN2_HIGH, x))
    half = fma(k, 0.5, ROUNDER)
    rest = (k - (half - ROUNDER)) + ROUNDER
    return _power_of_two(half), _power_of_two(rest), fma(r * r, polynomial(r, _EXP), r)


@inline
def exp(x: Vector) -> Vector:
    """The exponential of any number."""
    a, b, e = _exp_parts(x)
    return fma(a, e, a) * b


@inline
def expm1(x: Vector) -> Vector:
    """exp(x) - 1, accurate for small x."""
    a, b, e = _exp_parts(x)
    return where(x < 40.0, fma(a * b, e, a * b - 1.0), fma(a, e, a) * b)


@inline
def sincospi_small(r: Vector) -> tuple[Vector, Vector]:
    """sin(pi r) and cos(pi r), for |r| <= 1/4."""
    z = r * r
    return r * polynomial(z, _SIN), polynomial(z, _COS)


@inline
def sincospi(x: Vector) -> tuple[Vector, Vector]:
    """sin(pi x) and cos(pi x), for |x| < 2^50."""
    rounded = fma(x, 2.0, ROUNDER)
    sin, cos = sincospi_small(fma(rounded - ROUNDER, -0.5, x))
    quarters = to_bits(rounded)
    odd = (quarters & 1) != 0
    sin, cos = where(odd, cos, sin), where(odd, -sin, cos)
    half_turn = (quarters >> 1) << 63
    return from_bits(to_bits(sin) ^ half_turn), from_bits(to_bits(cos) ^ half_turn)

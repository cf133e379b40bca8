"""Combinations of log and exp that keep their digits, for the families with closed forms."""

import math

from distkit.kernels import (
    Vector,
    bitmask,
    copysign,
    elementwise,
    exp,
    expm1,
    inline,
    log,
    log1p,
    log_positive,
    maximum,
    minimum,
    rarely,
    sqrt,
    where,
)

_INVERSE_E, _INVERSE_E_REST = 0.36787944117144233, -1.2428753672788363e-17


@inline
def log_quotient_given(a: Vector, b: Vector, difference: Vector) -> Vector:
    """log(a / b), given a - b with the digits that rounding may have taken from a and b."""
    result = copysign(log1p(abs(difference / minimum(a, b))), difference)
    if rarely(abs(result) == math.inf):
        result = where(abs(result) == math.inf, log(a) - log(b), result)
    return result


@elementwise
def log_quotient(a: Vector, b: Vector) -> Vector:
    """log(a / b), also where the quotient is next to 1 or overflows."""
    return log_quotient_given(a, b, a - b)


@elementwise
def scaled_exp(y: Vector, scale: Vector) -> Vector:
    """scale exp(y), also where exp(y) alone overflows or underflows."""
    result = scale * exp(y)
    if rarely(abs(y) > 700.0):
        root = exp(0.5 * y)
        result = where(abs(y) > 700.0, scale * root * root, result)
    return result


@inline
def scaled_root(x: Vector, degree: Vector, scale: Vector) -> Vector:
    """scale x^(1 / degree), for x from 1e-100 to 1e100. The popular degrees skip log and exp."""
    size, result = abs(degree), x
    popular = (size == 1.0) | (size == 2.0) | (size == 0.5)
    if bitmask(popular):
        result = where(size == 0.5, x * x, x)
        if bitmask(size == 2.0):
            result = where(size == 2.0, sqrt(x), result)
        result = where(degree < 0.0, scale / result, scale * result)
    if bitmask(~popular):
        result = where(popular, result, scaled_exp(log_positive(x) * (1.0 / degree), scale))
    return result


@elementwise
def exp_difference(a: Vector, b: Vector, difference: Vector) -> Vector:
    """exp(a) - exp(b), given a - b."""
    return copysign(exp(maximum(a, b) + log(-expm1(-abs(difference)))), difference)


@inline
def log_minus_log(p: Vector, log_p: Vector) -> Vector:
    """log(-log p), also next to its zero at p = 1 / e."""
    result, gap = log(-log_p), p - _INVERSE_E
    if rarely(abs(gap) < 1e-4):
        result = where(abs(gap) < 1e-4, log1p(-log1p((gap - _INVERSE_E_REST) * math.e)), result)
    return result

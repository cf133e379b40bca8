"""The parts of Loader's saddle-point form, in which gamma-like densities don't cancel.

From Loader, "Fast and accurate computation of binomial probabilities" (2000).
"""

import math

from distkit.kernels._compile import inline
from distkit.kernels._math import log, polynomial
from distkit.kernels._vector import Vector, bitmask, fma, where

STIRLING = (
    1 / 12,
    -1 / 360,
    1 / 1260,
    -1 / 1680,
    1 / 1188,
    -691 / 360360,
    1 / 156,
    -3617 / 122400,
)
_ODD_RECIPROCALS = tuple(1 / k for k in range(3, 27, 2))


@inline
def stirling_error(n: Vector) -> Vector:
    """log(n!) - log(sqrt(2 pi n) (n / e)^n), for real n > 0, to an absolute error near 1e-14."""
    m = where(n < 8.0, n + 8.0, n)
    inverse = 1.0 / m
    error = inverse * polynomial(inverse * inverse, STIRLING)
    if bitmask(n < 8.0):  # Come down from n + 8.
        rising = (n + 1.0) * (n + 2.0) * (n + 3.0) * (n + 4.0)
        rising *= (n + 5.0) * (n + 6.0) * (n + 7.0) * m
        down = (m + 0.5) * log(m) - (n + 0.5) * log(n) - log(rising) - 8.0
        error = where(n < 8.0, error + down, error)
    return error


@inline
def deviance(x: Vector, mean: Vector, excess: Vector) -> Vector:
    """x log(x / mean) - excess, for x >= 0, given `excess` = x - mean as exactly as it is known."""
    v = 0.5 * excess / fma(x, 0.5, 0.5 * mean)
    near = fma(excess, v, x * (2.0 * v * v * v * polynomial(v * v, _ODD_RECIPROCALS)))
    if not bitmask(~(abs(v) < 0.2)):
        return near
    ratio = x / mean
    log_ratio = log(ratio)
    extreme = ~((ratio > 1e-300) & (ratio < math.inf))
    if bitmask(extreme & (x > 0.0)):
        log_ratio = where(extreme, log(x) - log(mean), log_ratio)
    return where(abs(v) < 0.2, near, where(x == 0.0, mean, fma(x, log_ratio, -excess)))

"""The standard Gaussian's cdf and quantile on vectors, each within a few ulps.

The polynomials are Chebyshev fits (`mpmath.chebyfit`) to the functions named beside them.
"""

import math

from distkit.kernels._compile import inline
from distkit.kernels._math import exp, log, log1p, log_positive, minimum, polynomial
from distkit.kernels._vector import Vector, copysign, fma, rarely, sqrt, where

# (z + 5) exp(z^2 / 2) P(Z > z), in (z - 5) / (z + 5), for z >= 0.
_SCALED_TAIL = (
    0.769193049750063, -0.6653825028900568, 0.49530561596998063, -0.31353315667128584,
    0.16502036617018967, -0.06911863870695671, 0.02079506680331947, -0.002993376760347635,
    -0.0007978694284287862, 0.0005448989774454366, -5.937558516344092e-05,
    -4.9762364675076814e-05, 1.66808435196405e-05, 3.979457180792064e-06, -2.768861633372952e-06,
    -3.337060350836233e-07, 4.334561019475896e-07, 3.875330922438858e-08, -6.740161179773142e-08,
    -7.068045654003209e-09, 9.268659037032018e-09, 1.3221029627910637e-09,
    -7.842796363645234e-10, -1.4191921893751352e-10,
)  # fmt: skip
# ndtri(u) / (2u - 1), in w - 3.125, for w = -log(4u (1 - u)) <= 6.25. The variable is from
# Giles, "Approximating the erfinv function" (2011).
_CENTRAL_QUANTILE = (
    2.338620710026593, 0.3396349587011389, -0.008532899177268757, -0.001047511569485382,
    0.0002640820495474566, -1.9632852864329775e-05, -1.931065040514895e-06, 5.988894869140176e-07,
    -4.111172885960201e-08, -5.816180709117321e-09, 1.4866469703719082e-09, -7.65695838611443e-11,
    -1.8352087508984784e-11, 3.720065404608353e-12, -1.148115059715793e-13,
    -5.6586046712459645e-14, 9.328729249848027e-15, -5.69675689717853e-17,
    -1.8408716141787847e-16, 2.2025414916964945e-17, 1.626377065902945e-18,
    -4.949188055590375e-19, -1.5747038487797289e-21, 4.583048198098026e-21,
)  # fmt: skip


@inline
def scaled_normal_tail(z: Vector) -> Vector:
    """exp(z^2 / 2) P(Z > z), for z >= 0."""
    inverse = 1.0 / (z + 5.0)
    return inverse * polynomial((minimum(z, 1e308) - 5.0) * inverse, _SCALED_TAIL)


@inline
def _normal_tail(z: Vector, scaled: Vector) -> Vector:
    z = minimum(abs(z), 40.0)
    square = z * z
    # The second factor restores what rounding took from the square.
    return exp(-0.5 * square) * fma(scaled, -0.5 * fma(z, z, -square), scaled)


@inline
def ndtr(z: Vector) -> Vector:
    """The standard Gaussian's cdf."""
    tail = _normal_tail(z, scaled_normal_tail(abs(z)))
    return where(z == 0.0, 0.5, where(z < 0.0, tail, 1.0 - tail))


@inline
def log_ndtr(z: Vector) -> Vector:
    """The logarithm of the standard Gaussian's cdf."""
    scaled = scaled_normal_tail(abs(z))
    return where(z < 0.0, fma(-0.5 * z, z, log(scaled)), log1p(-_normal_tail(z, scaled)))


@inline
def far_normal_quantile(log_tail: Vector) -> Vector:
    """The z with log P(Z > z) = `log_tail`, for `log_tail` <= -7."""
    z = sqrt(-2.0 * log_tail - log(-4.0 * math.pi * log_tail))
    for _ in range(3):  # Newton's method squares an error that starts below 0.02.
        scaled = scaled_normal_tail(z)
        z = fma(fma(-0.5 * z, z, -log_tail) + log(scaled), math.sqrt(2.0 * math.pi) * scaled, z)
    return z


@inline
def ndtri(u: Vector) -> Vector:
    """The standard Gaussian's quantile, for 0 < u < 1."""
    tail = minimum(u, 1.0 - u)
    w = -log_positive(4.0 * tail * (1.0 - tail))
    z = fma(u, 2.0, -1.0) * polynomial(w - 3.125, _CENTRAL_QUANTILE)
    if rarely(w > 6.25):
        z = where(w > 6.25, copysign(far_normal_quantile(log(tail)), u - 0.5), z)
    return z

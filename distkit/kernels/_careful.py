"""Two formulas that many families need, and that lose their value if typed as they read."""

import math

from distkit.kernels._compile import inline
from distkit.kernels._loops import elementwise
from distkit.kernels._math import exp, expm1, log, log1p
from distkit.kernels._vector import Vector, rarely, where


@elementwise
def standardised(x: Vector, loc: Vector, scale: Vector) -> Vector:
    """(x - loc) / scale, even where the difference overflows."""
    z = (x - loc) / scale
    if rarely(abs(x - loc) == math.inf):
        z = where(abs(x - loc) == math.inf, (0.5 * x - 0.5 * loc) / scale * 2.0, z)
    return z


@inline
def log1mexp(z: Vector, log_z: Vector) -> Vector:
    """log(1 - exp(-z)). The logarithm of z stands in where z underflows."""
    return where(z < 1.0, where(z < 1e-300, log_z, log(-expm1(-z))), log1p(-exp(-z)))

"""The digamma function and its slope, less their leading terms."""

from distkit.kernels import (
    Vector,
    bitmask,
    elementwise,
    fma,
    inline,
    kernel,
    lane,
    polynomial,
    reals,
    where,
)
from distkit_continuous._elementary import log_quotient

_BERNOULLI = 1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510
_BERNOULLI_OVER_INDEX = tuple(b / (2 * k) for k, b in enumerate(_BERNOULLI, 1))


@inline
def _gaps(a: Vector) -> tuple[Vector, Vector]:
    # Asymptotic series, brought down from a + 10 where a is small.
    m = where(a < 10.0, a + 10.0, a)
    r = 1.0 / m
    gap = r * fma(r, polynomial(r * r, _BERNOULLI_OVER_INDEX), 0.5)
    excess = fma(r, polynomial(r * r, _BERNOULLI), 0.5)
    if bitmask(a < 10.0):
        rise, squares = reals(0.0), r * fma(r, excess, 1.0)
        for k in range(9, 0, -1):
            term = 1.0 / (a + float(k))
            rise, squares = rise + term, fma(term, term, squares)
        gap = where(a < 10.0, gap + (1.0 / a + rise - log_quotient(m, a)), gap)
        excess = where(a < 10.0, fma(a * a, squares, 1.0 - a), excess)
    return gap, excess


@elementwise
def digamma_gap(a: Vector) -> Vector:
    """log(a) - digamma(a), which for a large a would cancel."""
    return _gaps(a)[0]


@inline
def scalar_gaps(a: float) -> tuple[float, float]:
    """`digamma_gap` for one number, and -a^2 times its slope."""
    gap, excess = _gaps(reals(a))
    return lane(gap, 0), lane(excess, 0)


gaps = kernel(scalar_gaps)  # For callers in Python.

"""The incomplete beta function on vectors. The incomplete gamma is its limit for a huge b.

So that the limit stays finite, the products b x and a y are arguments of their own. Throughout,
y = 1 - x, the excess is a y - b x, and the front is x^a y^b / B(a, b): the density of log(x / y).
"""

import math

from numpy.polynomial.legendre import leggauss

from distkit.kernels import (
    Vector,
    bitmask,
    deviance,
    exp,
    expm1,
    fma,
    helper,
    inline,
    log,
    log1p,
    minimum,
    polynomial,
    rarely,
    reals,
    sqrt,
    where,
)
from distkit.kernels._saddle import STIRLING

_SMALL_SHAPE, _LARGE_SHAPE = 0.1, 100.0
_NEGLIGIBLE = 2.0**-52
_DECAY = 36.0  # The quadrature ends where the density has fallen by about exp(-_DECAY).
_NODES, _WEIGHTS = (tuple(each.tolist()) for each in leggauss(22))
_EXP_REST = tuple(1 / math.factorial(k) for k in range(2, 17))  # (exp(t) - 1 - t) / t^2.


@helper
def log_complement(log_p: Vector) -> Vector:
    """log(1 - p), given log p."""
    return where(log_p > -0.7, log(-expm1(log_p)), log1p(-exp(log_p)))


@helper
def log_rising_ratio(b: Vector, a: Vector) -> Vector:
    """log(Gamma(b + a) / (Gamma(b) b^a)), to an error in proportion to a, however small it is."""
    m, growth = b + 8.0, reals(0.0)  # Stirling's series holds from m on.
    for k in range(1, 8):
        growth += a / (b + k) * (1.0 + growth)
    u, v, value, slope = 1.0 / m, 1.0 / (m + a), reals(0.0), reals(0.0)
    for term in STIRLING[::-1]:  # Horner's rule, with the divided difference in the squares.
        value, slope = fma(value, u * u, term), fma(slope, v * v, value)
    stirling = -a * u * v * fma(slope, v * (u + v), value)
    at_m = fma(m + a - 0.5, log1p(a / m), -a) + stirling
    return at_m + a * log1p(8.0 / b) - log1p(a / b) - log1p(growth)


@helper
def deviance_of_logs(shape: Vector, mean: Vector, log_mean: Vector, excess: Vector) -> Vector:
    """As `deviance`, for a mean that may have underflowed or overflowed."""
    result = where(mean == math.inf, math.inf, deviance(shape, mean, excess))
    if rarely(mean < 1e-300):
        result = where(mean < 1e-300, fma(shape, log(shape) - log_mean, -excess), result)
    return result


@inline
def _by_series(
    active: Vector, a: Vector, b: Vector, x: Vector, bx: Vector, log_bx: Vector
) -> Vector:
    """The log of the lower tail, with every term in proportion to a, so 1 - p keeps its digits."""
    term, total, k = where(active, 1.0, 0.0), reals(0.0), 1.0
    while bitmask(term != 0.0):
        term *= fma(bx, -1.0 / k, x)
        term = where(abs(term) > _NEGLIGIBLE, term, 0.0)
        total, k = total + term / (a + k), k + 1.0
    scale = log_rising_ratio(b, a) - log_rising_ratio(reals(1.0), a)
    return fma(a, log_bx, scale) + log1p(a * total)


@inline
def _by_fraction(active: Vector, a: Vector, x: Vector, bx: Vector, excess: Vector) -> Vector:
    """The lower tail over the front, by Steed's algorithm.

    The continued fraction is from DiDonato and Morris, "Significant digit computation of the
    incomplete beta function ratios" (1992).
    """
    inverse, m = 1.0 / (a + 1.0), 1.0
    d = total = 1.0 / (a * inverse * (excess + 1.0))
    change = where(active, d, 0.0)
    while bitmask(change != 0.0):
        shared, previous = m * fma(x, -m, bx), a + (m - 1.0)
        numerator = previous * inverse * (fma(previous, x, bx) * inverse) * shared
        denominator = fma(shared, inverse, m)
        inverse = 1.0 / (a + (2.0 * m + 1.0))
        denominator += (a + m) * inverse * fma(2.0 - x, m, excess + 1.0)
        part = numerator * d
        d = 1.0 / (denominator + part)
        change *= -part * d
        change = where(abs(change) > _NEGLIGIBLE * total, change, 0.0)
        total, m = total + change, m + 1.0
    return total


@inline
def _by_quadrature(n: Vector, x: Vector, y: Vector, curvature: Vector, excess: Vector) -> Vector:
    """The lower tail over the front, by Gauss-Legendre in log(x / y), at one cost for any shape."""
    root = math.sqrt(2.0 * _DECAY) * sqrt(curvature)
    half = _DECAY / (excess + minimum(sqrt(fma(excess, excess, root * root)), abs(excess) + root))
    total, inverse = reals(0.0), 1.0 / n
    for k in range(len(_NODES)):
        s = fma(half, _NODES[k], half)
        rest = fma(x, polynomial(x * s, _EXP_REST), y * polynomial(-y * s, _EXP_REST))
        bend = curvature * s * s * rest
        curved = bend * inverse > _NEGLIGIBLE
        if bitmask(curved):
            bend = where(curved, n * log1p(bend * inverse), bend)
        total = fma(exp(fma(-excess, s, -bend)), _WEIGHTS[k], total)
    return total * half


@helper
def log_incomplete(
    shapes: tuple[Vector, Vector],
    point: tuple[Vector, Vector],
    products: tuple[Vector, Vector],
    log_products: tuple[Vector, Vector],
    excess: Vector,
    log_front: Vector,
    upper: Vector,
) -> Vector:
    """The log of a tail, given the pairs (a, b), (x, y), (b x, a y) and the logs of the last."""
    # Each method finds the lower tail, below the mean or near it. Beyond, mirror the law.
    # The usual switch has no factor 0.9, but there the fraction starts with a division by zero.
    mirrored = excess < 0.9 * (point[0] - point[1])
    (a, b), (x, y) = _swapped(mirrored, shapes), _swapped(mirrored, point)
    (bx, ay), log_bx = _swapped(mirrored, products), _swapped(mirrored, log_products)[0]
    excess = where(mirrored, -excess, excess)
    small, large = a < _SMALL_SHAPE, minimum(a, b) >= _LARGE_SHAPE
    ratio = _by_fraction(~(small | large), a, x, bx, excess)
    if bitmask(large):
        ratio = where(large, _by_quadrature(a + b, x, y, fma(ay, x, bx * y), excess), ratio)
    log_p = where(log_front == -math.inf, log_front, log_front + log(ratio))
    if bitmask(small):
        log_p = where(small, _by_series(small, a, b, x, bx, log_bx), log_p)
    log_p = minimum(log_p, 0.0)
    return where(mirrored ^ upper, log_complement(log_p), log_p)


@inline
def _swapped(flags: Vector, pair: tuple[Vector, Vector]) -> tuple[Vector, Vector]:
    return where(flags, pair[1], pair[0]), where(flags, pair[0], pair[1])

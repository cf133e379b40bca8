"""The incomplete beta function and its inverse."""

import math
from typing import TypeAlias

from numpy.typing import ArrayLike

from distkit._types import Floats
from distkit.kernels import (
    Vector,
    elementwise,
    exp,
    fma,
    helper,
    inline,
    log,
    log1p,
    maximum,
    minimum,
    sqrt,
    stirling_error,
    where,
)
from distkit.special._incomplete import deviance_of_logs, log_incomplete
from distkit.special._inverse import invert_tail, log_gamma_guess, smaller_tail

Point: TypeAlias = tuple[Vector, Vector, Vector, Vector]
"""x, y = 1 - x, and their logarithms. The smaller of x and y is taken as exact."""


def beta_tail(a: ArrayLike, b: ArrayLike, x: ArrayLike, y: ArrayLike, upper: bool) -> Floats:
    """P(X > x) if `upper`, else P(X <= x), for X beta(a, b).

    `y` is 1 - x. The smaller of the two is taken as exact, so x may lie nearer to 1 than a float.

    Examples
    --------
    >>> from distkit.special import beta_tail
    >>> print(f"{beta_tail(3, 2, 1.0, 1e-30, upper=True):.6g}")
    6e-60
    """
    return _tail(x, y, a, b, float(upper), 0.0)


def log_beta_tail(a: ArrayLike, b: ArrayLike, x: ArrayLike, y: ArrayLike, upper: bool) -> Floats:
    """The logarithm of `beta_tail`, also where that underflows."""
    return _tail(x, y, a, b, float(upper), 1.0)


@elementwise
def _tail(x: Vector, y: Vector, a: Vector, b: Vector, upper: Vector, in_logs: Vector) -> Vector:
    log_p = beta_log_tail(a, b, (x, y, log(x), log(y)), upper != 0.0)[0]
    return where(in_logs != 0.0, log_p, exp(log_p))


@inline
def _excess(a: Vector, b: Vector, x: Vector, y: Vector) -> Vector:
    """a y - b x, with what rounding takes from a + b put back."""
    n = a + b
    lost = minimum(a, b) - (n - maximum(a, b))
    return where(x < y, fma(-lost, x, fma(-n, x, a)), fma(lost, y, fma(n, y, -b)))


@helper
def beta_log_front(a: Vector, b: Vector, point: Point) -> Vector:
    """log(x^a y^b / B(a, b))."""
    x, y, log_x, log_y = point
    n, excess = a + b, _excess(a, b, x, y)
    peak = 0.5 * (log(minimum(a, b)) + log(maximum(a, b) / n) - math.log(2.0 * math.pi))
    peak += stirling_error(n) - stirling_error(a) - stirling_error(b)
    log_n = log(n)
    below = deviance_of_logs(a, n * x, log_n + log_x, excess)
    return peak - below - deviance_of_logs(b, n * y, log_n + log_y, -excess)


@helper
def beta_log_tail(
    a: Vector, b: Vector, point: Point, upper: Vector
) -> tuple[Vector, Vector, Vector]:
    """The log of a tail, `beta_log_front`, and its slope in log(x / y)."""
    x, y, log_x, log_y = point
    excess, log_front = _excess(a, b, x, y), beta_log_front(a, b, point)
    products, logs = (b * x, a * y), (log(b) + log_x, log(a) + log_y)
    log_p = log_incomplete((a, b), (x, y), products, logs, excess, log_front, upper)
    return log_p, log_front, excess


@helper
def split_odds(s: Vector) -> Point:
    """x, y, log x and log y, for log(x / y) = s."""
    odds = exp(-abs(s))
    large, log_large = 1.0 / (1.0 + odds), -log1p(odds)
    x, y = where(s < 0.0, odds * large, large), where(s < 0.0, large, odds * large)
    return x, y, log_large + minimum(s, 0.0), log_large - maximum(s, 0.0)


@helper
def _at_log_odds(
    s: Vector, shapes: tuple[Vector, Vector], upper: Vector
) -> tuple[Vector, Vector, Vector]:
    return beta_log_tail(shapes[0], shapes[1], split_odds(s), upper)


@helper
def beta_log_odds(a: Vector, b: Vector, q: Vector, upper: Vector) -> tuple[Vector, Vector]:
    """log(x / y) for the x that cuts off a tail of mass q, as a sum of two terms."""
    log_q, upper, z = smaller_tail(q, upper)
    # The odds are a ratio of two gamma variables, each of which takes its share of z.
    guess = log_gamma_guess(a, z * sqrt(b / (a + b))) - log_gamma_guess(b, -z * sqrt(a / (a + b)))
    return invert_tail(_at_log_odds, (a, b), log_q, upper, guess)

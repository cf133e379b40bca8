"""The incomplete gamma function and its inverse."""

import math

from numpy.typing import ArrayLike

from distkit._types import Floats
from distkit.kernels import Vector, elementwise, exp, fma, helper, log, reals, stirling_error, where
from distkit.special._incomplete import deviance_of_logs, log_incomplete
from distkit.special._inverse import invert_tail, log_gamma_guess, smaller_tail

_HUGE_SHAPE = 1e100


def gamma_tail(shape: ArrayLike, x: ArrayLike, upper: bool) -> Floats:
    """P(X > x) if `upper`, else P(X <= x), for X gamma with rate 1, and x >= 0.

    Examples
    --------
    >>> from distkit.special import gamma_tail
    >>> print(f"{gamma_tail(2.5, 50, upper=True):.6g}")
    5.28515e-20
    """
    return _tail(x, shape, float(upper), 0.0)


def log_gamma_tail(shape: ArrayLike, x: ArrayLike, upper: bool) -> Floats:
    """The logarithm of `gamma_tail`, also where that underflows."""
    return _tail(x, shape, float(upper), 1.0)


@elementwise
def _tail(x: Vector, shape: Vector, upper: Vector, in_logs: Vector) -> Vector:
    log_p = gamma_log_tail(shape, x, log(x), shape - x, upper != 0.0)[0]
    return where(in_logs != 0.0, log_p, exp(log_p))


@helper
def gamma_log_front(shape: Vector, x: Vector, log_x: Vector, excess: Vector) -> Vector:
    """log(x^shape exp(-x) / Gamma(shape)), given `excess` = shape - x."""
    peak = fma(log(shape), 0.5, -0.5 * math.log(2.0 * math.pi)) - stirling_error(shape)
    return peak - deviance_of_logs(shape, x, log_x, excess)


@helper
def gamma_log_tail(
    shape: Vector, x: Vector, log_x: Vector, excess: Vector, upper: Vector
) -> tuple[Vector, Vector, Vector]:
    """The log of a tail, `gamma_log_front`, and its slope in log x, which is `excess`."""
    log_front = gamma_log_front(shape, x, log_x, excess)
    shapes, point = (shape, reals(_HUGE_SHAPE)), (reals(0.0), reals(1.0))
    log_p = log_incomplete(shapes, point, (x, shape), (log_x, log_x), excess, log_front, upper)
    return log_p, log_front, excess


@helper
def _at_log(s: Vector, shape: Vector, upper: Vector) -> tuple[Vector, Vector, Vector]:
    x = exp(s)
    return gamma_log_tail(shape, x, s, shape - x, upper)


@helper
def gamma_log_quantile(shape: Vector, q: Vector, upper: Vector) -> tuple[Vector, Vector]:
    """log x for the x that cuts off a tail of mass q, as a sum of two terms."""
    log_q, upper, z = smaller_tail(q, upper)
    return invert_tail(_at_log, shape, log_q, upper, log_gamma_guess(shape, z))

"""Quantiles on vectors, from a tail in a variable s such as log x."""

from collections.abc import Callable
from typing import Any

from distkit.kernels import (
    Vector,
    bitmask,
    exp,
    fma,
    helper,
    inline,
    log,
    log1p,
    maximum,
    minimum,
    ndtri,
    reals,
    sqrt,
    where,
)

_REACH = 4000.0  # Beyond this, no scale brings exp(s / 2) back among the floats.
_MOST_STEPS = 100


@helper
def smaller_tail(q: Vector, upper: Vector) -> tuple[Vector, Vector, Vector]:
    """For a tail of mass q: the log of the smaller tail, whether it is the upper, and its z."""
    p, upper = minimum(q, 1.0 - q), upper ^ (q > 0.5)
    z = ndtri(maximum(p, 1e-300))
    return log(p), upper, where(upper, -z, z)


@helper
def log_gamma_guess(shape: Vector, z: Vector) -> Vector:
    """The log of a gamma quantile, roughly, by Wilson and Hilferty's cube root (1931)."""
    c = 1.0 / (3.0 * sqrt(shape))
    return fma(log(maximum(fma(c, z - c, 1.0), 0.2)), 3.0, log(shape))


@inline
def invert_tail(
    tail: Callable[..., Any], shapes: Any, log_q: Vector, upper: Vector, s: Vector
) -> tuple[Vector, Vector]:
    """Where the log of a tail is `log_q`, from a guess `s`: as s, and a last small step beyond it.

    `tail(s, shapes, upper)` gives the log of the tail, the log of the density of s, and the slope
    of that. Each step solves an exponential fitted to them: it triples the digits, and is exact in
    tails that fall as exp(s) or exp(-exp(s)). A step that leaves the bracket halves it instead.
    """
    low, high, last = reals(-_REACH), reals(_REACH), reals(0.0)
    s, going = minimum(maximum(s, low), high), low < high
    for _ in range(_MOST_STEPS):
        log_p, log_density, slope = tail(s, shapes, upper)
        short = (log_p < log_q) ^ upper
        low, high = where(short, s, low), where(short, high, s)
        rate = where(upper, -1.0, 1.0) * exp(log_density - log_p)
        newton, bend = (log_q - log_p) / rate, slope - rate
        fitted = (newton * bend > -1.0) & (abs(newton * bend) > 1e-15)
        step = where(fitted, log1p(newton * bend) / bend, newton)
        grain = 1e-15 * maximum(abs(s), 1.0)
        close = (abs(newton) * (abs(rate) + abs(bend) + 1.0) < 5e-5) | (abs(newton) < grain)
        trusted = log_p > -1e6  # Further out, `rate` loses the digits that `bend` needs.
        close &= trusted
        last = where(going & close, step, last)
        going &= ~close & (high - low > grain)
        if not bitmask(going):
            break
        ahead = minimum(maximum(s + step, -_REACH), _REACH)
        inside = ((low < ahead) | (low == -_REACH)) & ((ahead < high) | (high == _REACH))
        s = where(going, where(trusted & inside & (ahead != s), ahead, 0.5 * (low + high)), s)
    return s, last

"""A density's mass between two points, in logarithms, however far out or close together."""

from functools import cache

import numpy as np

from distkit._batch import broadcast, flagged
from distkit._checks import some
from distkit._density import Density
from distkit._discrete import DiscreteDensity
from distkit._types import Floats, Values

# The error at which a difference of tails gives way to quadrature.
ACCURATE = 1e-12
_FEW_TERMS = 64
_LOG_ROUNDING = 2 * np.finfo(float).eps


def log_mass(density: Density, a: Values, b: Values) -> tuple[Floats, Floats]:
    """log P(a < X <= b), and a bound on its error."""
    a, b = np.atleast_1d(a, b)  # Each is evaluated before it is spread over the other's shape.
    below, above = density.logcdf(b), density.logsf(a)
    from_below = below < above
    whole: Values = np.where(from_below, below, above)
    rest = np.where(from_below, density.logcdf(a), density.logsf(b))
    kept = np.fmax(-np.expm1(rest - whole), 0)
    rounding = density._rounding(a) + density._rounding(b)
    error = _LOG_ROUNDING * (4 - whole)
    if some(rounding != 0):
        error += np.where(rounding, rounding / np.exp(whole), 0)
    error /= kept
    mass, error = whole + np.log(kept), np.where(error >= 0, error, np.inf)
    error[(whole == -np.inf) | (a >= b)] = 0  # There the mass is 0 for a reason.
    narrow = error > ACCURATE
    if some(narrow) and some(narrow := narrow & ~(kept > 0.5) & np.isfinite(b - a)):
        a, b = broadcast(narrow.shape, a, b)
        part = flagged(density, narrow)
        fine, coarse = (_by_quadrature(part, a[narrow], b[narrow], n) for n in (12, 7))
        other_error = np.abs(fine - coarse) + _LOG_ROUNDING * np.abs(fine)
        # Both rules could miss one narrow peak, so the difference must bear them out too.
        borne_out = ~(
            np.abs(np.exp(fine - whole[narrow]) - kept[narrow]) > 100 * (error * kept)[narrow]
        )
        better = (other_error < np.minimum(error[narrow], 1e-6)) & borne_out & (kept[narrow] > 0)
        better |= (kept[narrow] == 0) & (other_error < 1e-13 + 4 * _LOG_ROUNDING * np.abs(fine))
        narrow[narrow] = better
        mass[narrow], error[narrow] = fine[better], other_error[better]
    return mass, error


@cache
def _rule(n: int) -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(n)
    return (nodes[:, None] + 1) / 2, weights / 2


def _by_quadrature(density: Density, a: Floats, b: Floats, n: int) -> Values:
    nodes, weights = _rule(n)
    if isinstance(density, DiscreteDensity):
        # A few terms are summed. Many that hold so little of the tail vary slowly, like a curve.
        k = a + np.arange(1.0, _FEW_TERMS + 1)[:, None]
        summed = np.logaddexp.reduce(np.where(k <= b, density.logpdf(k), -np.inf))
        logpdf = density._logpdf(
            np.clip(a + 0.5 + (b - a) * nodes, *density._bounds)
        ) + np.zeros_like(nodes)
        return np.where(b - a <= _FEW_TERMS, summed, _log_mean(logpdf, weights) + np.log(b - a))
    return _log_mean(density.logpdf(a + (b - a) * nodes), weights) + np.log(b - a)


def mean_pdf(density: Density, a: Floats, b: Floats) -> Values:
    """The pdf's mean over short stretches, to its last digits; nan where it is not so smooth."""
    (first, fine), (second, coarse) = _rule(4), _rule(3)
    pdf = density.pdf(a + (b - a) * np.concatenate([first, second]))
    mean, check = sum(fine[:, None] * pdf[:4]), sum(coarse[:, None] * pdf[4:])
    return np.where(np.abs(mean - check) < 1e-13 * mean, mean, np.nan)


def _log_mean(logpdf: Floats, weights: Floats) -> Values:
    top = logpdf.max(axis=0)
    # Summed row by row, so that an element's result doesn't depend on how many there are.
    return top + np.log(sum(weights[:, None] * np.exp(logpdf - top)))

"""Integrating a pdf by a plain rule, which shares nothing with the numerics under test."""

from typing import NamedTuple

import numpy as np

from distkit._density import Density
from distkit._discrete import DiscreteDensity
from distkit._types import Floats, Values
from distkit.testing._expect import expect

TAIL_LEVELS = 10.0 ** np.arange(-14, -1.1, 0.5)
LEVELS = np.r_[TAIL_LEVELS, np.linspace(0.05, 0.5, 10)]

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)
_TOLERANCE = 1e-8
_MOST_NODES = 4 * 10**6
_SHORT = 4096
_FLOAT = np.finfo(float)


class Rule(NamedTuple):
    """Points and masses that stand for the density, and what float steps may have cost them."""

    x: Floats
    mass: Floats
    slack: Floats

    def mean(self, values: Floats) -> float:
        return float(np.sum(self.mass * values, where=self.mass > 0))


def quantiles(density: Density, levels: Floats = LEVELS) -> Floats:
    """Quantiles at these levels from both ends, in order. A huge float stands for an overflow."""
    x: Floats = np.r_[density.ppf(levels), density.isf(levels)].astype(float)
    expect(~np.isnan(x), "a quantile is nan; look at _ppf and _isf")
    if isinstance(density, DiscreteDensity):
        x = np.r_[x.min() - 1, x]  # So that the first stretch, open below, holds the first value.
    return np.unique(np.nan_to_num(x, posinf=_FLOAT.max / 2, neginf=-_FLOAT.max / 2))


def float_steps(density: Density, x: Values, steps: int) -> Values:
    """About `steps` floats above x, for what rounding may do. Integers don't round."""
    moves = np.isfinite(x) & (not isinstance(density, DiscreteDensity))
    return np.where(moves, x + steps * np.spacing(np.abs(x)), x)


def mass_beyond_floats(density: Density) -> float:
    """The chance that a draw overflows; with array parameters, the largest."""
    return float(np.max(density.cdf(-_FLOAT.max) + density.sf(_FLOAT.max), initial=0))


def mass_between(density: Density, a: Values, b: Values) -> tuple[Values, Values]:
    """P(a < X <= b), and the tail probability from which it was taken."""
    below, above = density.cdf(b), density.sf(a)
    return np.where(below < above, below - density.cdf(a), above - density.sf(b)), np.minimum(
        below, above
    )


def _weighed(density: Density, a: Floats, b: Floats, rise: Floats) -> tuple[Values, Values, Values]:
    """Nodes in each stretch, their masses, and the error that float steps allow their sum."""
    half = (b / 2 - a / 2)[:, None]
    x = a[:, None] + half * (1 + _NODES)
    pdf = density.pdf(x)
    step = np.spacing(np.maximum(np.abs(a), np.abs(b)))
    slack = 16 * pdf.max(axis=1, initial=0) * step
    slack = np.where(b - a <= 64 * step, np.maximum(slack, np.abs(rise)), slack)
    slack += 4 * _FLOAT.smallest_subnormal * (b - a)  # What a pdf loses to underflow.
    return x, np.where(np.isinf(pdf), 0, pdf) * half * _WEIGHTS, slack


def _counted(density: Density, a: Floats, b: Floats, rise: Floats) -> tuple[Values, Values, Values]:
    """Every integer of a short stretch. Over a long one, parabolas through the pmf are weighed."""
    width, each = (b - a)[:, None], np.arange(1, _SHORT + 1)
    offset = 0.5 + width / 2 * (1 + _NODES)
    k, t = a[:, None] + np.round(offset), offset - np.round(offset)
    before, at, after = (density.pdf(k + step) for step in (-1, 0, 1))
    curve = at + t * (after - before) / 2 + (t * t / 2 - 1 / 24) * (after - 2 * at + before)
    counted = (each <= width) & (width <= _SHORT)
    x, mass = np.minimum(a[:, None] + each, b[:, None]), np.zeros(counted.shape)
    mass[counted] = density.pdf(x[counted])
    weighed = curve * width / 2 * _WEIGHTS * (width > _SHORT)
    return np.hstack([x, k + t]), np.hstack([mass, weighed]), 0.0


def integrate(density: Density, breaks: Values = ()) -> Rule:
    """Halve each stretch until the pdf's integral matches the cdf's rise; fail if it never does."""
    edges = np.union1d(quantiles(density), breaks)
    a, b, discrete = edges[:-1], edges[1:], isinstance(density, DiscreteDensity)
    parts = []
    while True:
        rise, tail = mass_between(density, a, b)
        x, mass, slack = (_counted if discrete else _weighed)(density, a, b, rise)
        integral = mass.sum(axis=1)
        rounding = 1e-4 * _TOLERANCE * tail + density._rounding(b)
        agrees = np.abs(integral - rise) <= _TOLERANCE * rise + rounding + slack
        if not discrete:  # Near a zero the pdf may be easy, but its logarithm is not.
            uneven = mass[:, 1:-1].max(axis=1) > 100 * mass[:, 1:-1].min(axis=1)
            agrees &= ~(uneven & (rise > 1e-8) & (slack < 1e-3 * rise))
        share = mass / integral[:, None] if discrete else _WEIGHTS / 2
        kept = agrees[:, None] & ((mass > 0) | (not discrete))
        parts.append((x[kept], mass[kept], (np.abs(integral - rise)[:, None] * share)[kept]))
        if agrees.all():
            return Rule(*(np.concatenate(each).ravel() for each in zip(*parts, strict=True)))
        problem = "the pdf's integral from a to b is not the cdf's rise"
        hint = "look at the normalisation of _logpdf, and at _cdf and _sf"
        exact = discrete and np.any(~agrees & (b - a <= _SHORT))
        if (
            exact
            or np.count_nonzero(~agrees) * x.shape[1] > _MOST_NODES
            or np.isnan(integral).any()
        ):
            expect(
                agrees,
                f"{problem}; {hint}",
                a=a,
                b=b,
                integral=integral,
                rise=rise,
                ratio=integral / rise,
            )
        a, b = a[~agrees], b[~agrees]
        middle = np.floor(a / 2 + b / 2) if discrete else a / 2 + b / 2
        a, b = np.r_[a, middle], np.r_[middle, b]

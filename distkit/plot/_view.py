"""Choosing the part of a density to show."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from distkit._density import Density, quietly
from distkit._discrete import DiscreteDensity
from distkit._types import Floats

Span: TypeAlias = tuple[float, float]

_TAIL = np.geomspace(1e-6, 2e-3, 12, endpoint=False)
_BODY = np.linspace(0, 1, 501)[1:-1]
_LEVELS = np.r_[_TAIL, _BODY, 1 - _TAIL[::-1]]

# A share of the median height. It shows a Gaussian to 3 scales, and a Cauchy to 11.
_FAINTEST = 0.015


@quietly
def window(law: Density) -> Span:
    """The stretch where the density is high enough to see.

    A cut by probability would let heavy tails squash the body, and one by the quartiles would
    hide a small, distant mode.
    """
    x = law.ppf(_LEVELS)
    visible = law.logpdf(x) >= np.median(law.logpdf(law.ppf(_BODY))) + np.log(_FAINTEST)
    shown = x[(visible & np.isfinite(x)) | (abs(_LEVELS - 0.5) <= 0.25)]
    low, high = shown.min(), shown.max()
    (start, end), margin = law.support(), 0.05 * (high - low)
    if isinstance(law, DiscreteDensity):
        return cells((max(np.floor(low - margin), start), min(np.ceil(high + margin), end)))
    return max(low - margin, start), min(high + margin, end)


def cells(span: Span) -> Span:
    """The stretch that the integers in `span` cover, where each is one wide."""
    return np.ceil(span[0]) - 0.5, np.floor(span[1]) + 0.5


def spanning(spans: Iterable[Span]) -> Span:
    lows, highs = zip(*spans, strict=True)
    return min(lows), max(highs)


def grid(span: Span, *laws: Density) -> Floats:
    """Even steps, with the quantiles that find a narrow peak and the points beside each jump."""
    ends = np.ravel([law.support() for law in laws])
    ends = ends[np.isfinite(ends)]
    beside = np.nextafter(ends, -np.inf), np.nextafter(ends, np.inf)
    x = np.concatenate([np.linspace(*span, 501), ends, *beside, *(d.ppf(_LEVELS) for d in laws)])
    if all(isinstance(law, DiscreteDensity) for law in laws):
        x = np.r_[span, np.round(x)]
    return np.unique(x[(span[0] <= x) & (x <= span[1])])


@quietly
def peak(law: Density, x: Floats) -> float:
    """The greatest height on the grid `x`; with a pole, the greatest over a twelfth of it."""
    highest = float(law.pdf(x).max())
    usual = np.quantile(law.pdf(law.ppf(_BODY)), 0.99, method="lower")
    if highest < 2 * usual or isinstance(law, DiscreteDensity):
        return highest
    edges = np.unique(np.linspace(x[0], x[-1], 13))
    return float(np.max(np.diff(law.cdf(edges)) / np.diff(edges)))

"""What right draws would show, worked out from a SciPy law or a formula and never by distkit."""

from typing import Any

import numpy as np

from distkit import Floats

BINS = 2**12
TAILS = 10.0 ** -np.arange(2, 13)

_CLIPPED_AT = 1e-3
_MOST_SKEW = 0.01  # Of a sum. The normal curve's two tails are then right to 3% at five sigma.
_GRID = np.arange(1, BINS) / BINS
_LARGEST = np.finfo(float).max


class Reference:
    """Bins and moments for `n` draws of one law.

    Bin i holds edges[i - 1] < x <= edges[i]. The first bin and the last are outside the support.

    Attributes
    ----------
    below, above
        The chance of a draw at most each edge, and beyond it.
    lower, upper
        The numbers of the edges that cut off each of `TAILS`.
    scores
        For each bin, its rank and that rank's distance from the middle, of mean 0 and variance 1.
    low, high, centre
        Moments are those of clip(x, low, high) - centre.
    is_clipped
        Whether that window cuts off more than the last of `TAILS`.
    moments, variances
        The mean and variance of each of the first four powers.
    """

    def __init__(self, law: Any, n: int) -> None:
        self.is_discrete = hasattr(law, "pmf")
        law = _Listed(law) if self.is_discrete else law
        start, end = law.support()
        lower, upper = law.ppf(TAILS), law.isf(TAILS)
        ends = np.nextafter(max(start, -_LARGEST / 2), -np.inf), min(end, _LARGEST / 2)
        self.edges = np.unique(np.r_[ends, lower, law.ppf(_GRID), upper])
        self.lower, self.upper = self.edges.searchsorted([lower, upper])
        self.below = np.r_[0, law.cdf(self.edges[1:-1]), 1]
        self.above = np.r_[1, law.sf(self.edges[1:-1]), 0]
        inside = np.where(self.below[1:] < 0.5, np.diff(self.below), -np.diff(self.above))
        mass = np.r_[0, inside, 0]

        rank = mass.cumsum() - mass / 2
        self.scores = np.array([_standard(each, mass) for each in (rank, abs(rank - 0.5))])

        x, weights = (law.values, law.p) if self.is_discrete else _nodes(law, self.edges, inside)
        # A heavy tail leaves the sums of powers far from Gaussian, if they have a mean at all.
        self.is_clipped = self._set_moments(x, weights, lower[-1], upper[-1]) > _MOST_SKEW * n**0.5
        if self.is_clipped:
            self._set_moments(x, weights, law.ppf(_CLIPPED_AT), law.isf(_CLIPPED_AT))

    def _set_moments(self, x: Floats, weights: Floats, low: float, high: float) -> float:
        """Set the moments for a window, and return the largest skewness among the powers."""
        self.low, self.high, x = float(low), float(high), x.clip(low, high)
        self.centre = float(x @ weights)
        powers = np.cumprod([x - self.centre] * 4, axis=0)
        self.moments = powers @ weights
        errors = powers - self.moments[:, None]
        self.variances = errors**2 @ weights
        return float(np.max(abs(errors**2 * errors @ weights) / self.variances**1.5))


def _standard(score: Floats, mass: Floats) -> Floats:
    centred = score - score @ mass
    return centred / np.sqrt(centred**2 @ mass)


def _nodes(law: Any, edges: Floats, mass: Floats) -> tuple[Floats, Floats]:
    """Gauss-Legendre in each bin, scaled to its mass. An outermost bin is a point, once clipped."""
    t, w = np.polynomial.legendre.leggauss(24)
    inner = edges[1:-1, None]
    x = inner[:-1] + np.diff(inner, axis=0) * (t + 1) / 2
    weights = law.pdf(x) * w
    weights *= (mass[1:-1] / weights.sum(axis=1))[:, None]
    return np.r_[inner[0], x.ravel(), inner[-1]], np.r_[mass[0], weights.ravel(), mass[-1]]


class _Listed:
    """A discrete law by sums of its pmf, since SciPy's Poisson tails fail at huge means."""

    def __init__(self, law: Any) -> None:
        self.support = law.support
        (start, end), mean, reach = law.support(), round(law.mean()), round(60 * law.std() + 60)
        values = np.arange(max(start, mean - reach), min(end, mean + reach) + 1.0)
        p = law.pmf(values)
        self.values, self.p = values[p > 1e-40], p[p > 1e-40] / p.sum()
        self._below, self._above = self.p.cumsum(), np.r_[self.p[:0:-1].cumsum()[::-1], 0]

    def cdf(self, x: Floats) -> Floats:
        return self._below[self.values.searchsorted(x)]

    def sf(self, x: Floats) -> Floats:
        return self._above[self.values.searchsorted(x)]

    def ppf(self, q: Floats) -> Floats:
        return self.values[self._below.searchsorted(q)]

    def isf(self, q: Floats) -> Floats:
        return self.values[(-self._above).searchsorted(-q)]

"""The summaries of many distributions at once, as integrals of their quantile functions."""

from collections.abc import Callable

import numpy as np

from distkit._types import Floats, Values

# The tanh-sinh rule on (0, 1/2], from 1/2 out to 1e-37: Takahasi and Mori (1974).
_STEP = 1 / 36
_T = np.arange(145)[:, None] * _STEP
_LEVELS = 1 / (1 + np.exp(np.pi * np.sinh(_T)))
_HALF = _STEP * np.pi * np.cosh(_T) * _LEVELS * (1 - _LEVELS)
_WEIGHTS = np.r_[_HALF[:0:-1], _HALF]
_AGREEMENT = 1e-10


class QuantileRule:
    """The summaries of `NumericalLaw` for a row of distributions; nan where one doesn't settle.

    `quantile(q, upper)` and `logpdf(x)` have the distributions along their last axis.
    """

    def __init__(
        self, quantile: Callable[[Floats, bool], Values], logpdf: Callable[[Floats], Values]
    ) -> None:
        lower, upper = quantile(_LEVELS[:0:-1], False), quantile(_LEVELS, True)
        self._x, self._median, self._logpdf = np.r_[lower, upper], upper[0], logpdf

    @property
    def mean(self) -> Values:
        return self._median + _integral(self._x - self._median)

    @property
    def std(self) -> Values:
        offsets = self._x - self._median
        offsets -= _integral(offsets)
        unit = np.abs(offsets).max(axis=0)  # So that no square overflows.
        return unit * np.sqrt(_integral((offsets / unit) ** 2))

    def moment(self, order: int) -> Values:
        return _integral(self._x**order)

    def entropy(self) -> Values:
        return -_integral(self._logpdf(self._x))


def _integral(values: Floats) -> Values:
    # Every third node makes a coarser rule. A kink or a slow tail sets the three apart wherever
    # it falls, while two could agree by chance.
    terms = _WEIGHTS * values
    rules = np.array([3 * terms[k::3].sum(axis=0) for k in range(3)])
    settled = np.ptp(rules, axis=0) < _AGREEMENT * np.abs(terms).sum(axis=0)
    return np.where(settled, rules.mean(axis=0), np.nan)

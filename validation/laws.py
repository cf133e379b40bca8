"""Laws that SciPy lacks, written from their formulas with the methods of its frozen laws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special, stats
from scipy.optimize.elementwise import find_root

from distkit import Floats

Function = Callable[[Floats], Floats]

_BRACKET = (-30.0, 30.0)  # It holds the quantiles of every law here, out to 1e-12.


@dataclass(frozen=True)
class Formulas:
    """A law on the whole line."""

    pdf: Function
    cdf: Function
    sf: Function

    def support(self) -> tuple[float, float]:
        return -np.inf, np.inf

    def ppf(self, q: Floats) -> Floats:
        return _solve(self.cdf, q)

    def isf(self, q: Floats) -> Floats:
        return _solve(self.sf, q)


def _solve(tail: Function, q: Floats) -> Floats:
    found = find_root(lambda x, q: tail(x) - q, _BRACKET, args=(q,), tolerances={"xatol": 1e-15})
    if not found.success.all():
        raise ValueError(f"a quantile lies outside {_BRACKET}")
    return found.x


def weighted_sum(laws: Sequence[Any], weights: Sequence[float]) -> Formulas:
    """A mixture, whose weights may have either sign."""

    def mixed(name: str) -> Function:
        return lambda x: np.average([getattr(law, name)(x) for law in laws], 0, weights)

    return Formulas(mixed("pdf"), mixed("cdf"), mixed("sf"))


def rippled_gaussian(depth: float, frequency: float) -> Formulas:
    """The Gaussian's pdf times 1 + depth sin(frequency x): many modes, and yet a closed form."""

    def ripple(z: Any) -> Floats:  # The sine is the imaginary part of a shift by i frequency.
        return depth * np.exp(-(frequency**2) / 2) * special.ndtr(z).imag

    return Formulas(
        lambda x: stats.norm.pdf(x) * (1 + depth * np.sin(frequency * x)),
        lambda x: special.ndtr(x) + ripple(x - 1j * frequency),
        lambda x: special.ndtr(-x) + ripple(1j * frequency - x),
    )


def categorical(weights: Any) -> Any:
    return stats.rv_discrete(values=(range(len(weights)), np.divide(weights, np.sum(weights))))

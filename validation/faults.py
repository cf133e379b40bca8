"""Gaussian samplers with a fault planted in each, to show what the battery can catch."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

import distkit
from distkit import Floats
from distkit.kernels import LANES
from validation.rows import LONG, Row

RARITY = 10**4
X1 = 3.5

# It changes draws in place, given the sampler, the seed and the offset that made them.
Fault = Callable[[Floats, Any, int, int], None]


class Faulty:
    """As much of a sampler as the battery uses."""

    def __init__(self, sampler: Any, fault: Fault) -> None:
        self._sampler, self._fault = sampler, fault
        self._block, self._shape = sampler._block, sampler._shape

    def sample(self, *, out: Floats, rng: int, offset: int) -> Floats:
        self._fault(
            self._sampler.sample(out=out, rng=rng, offset=offset), self._sampler, rng, offset
        )
        return out


def stretched(x: Floats, sampler: Any, seed: int, offset: int, *, rarity: int = RARITY) -> None:
    x *= 1 + 1 / rarity


def zeroed(x: Floats, sampler: Any, seed: int, offset: int, *, rarity: int = RARITY) -> None:
    x[-offset % rarity :: rarity] = 0


def unsigned(x: Floats, sampler: Any, seed: int, offset: int) -> None:
    some = x[-offset % RARITY :: RARITY]
    np.abs(some, out=some)


def repeated(
    x: Floats, sampler: Any, seed: int, offset: int, *, lag: int, rarity: int = RARITY
) -> None:
    """Each draw still has the right law."""
    some = slice(-offset % rarity, None, rarity)
    x[some] = sampler.sample(len(x), rng=seed, offset=offset + lag)[some]


def thinned(x: Floats, sampler: Any, seed: int, offset: int) -> None:
    """The exact law of a ziggurat that, when its tail step fails, picks a layer again.

    A try that passes has the tail's true shape, so it is enough to restart as often as one fails.
    """
    passes = X1 * stats.norm.sf(X1) / stats.norm.pdf(X1)
    rng, slots = np.random.default_rng([seed, offset]), np.flatnonzero(abs(x) > X1)
    while len(slots := slots[rng.random(len(slots)) > passes]):
        x[slots] = sampler.sample(len(slots), rng=rng)
        slots = slots[abs(x[slots]) > X1]


def fault_rows() -> list[Row]:
    usual, coarse = distkit.Gaussian().sampler(), distkit.Gaussian().sampler("ziggurat", x1=X1)
    by_lane, by_block = (partial(repeated, lag=lag) for lag in (LANES, usual._block))
    faulty = {
        "the scale is off by 1 in 10^4": Faulty(usual, stretched),
        "1 draw in 10^4 is zero": Faulty(usual, zeroed),
        "1 draw in 10^4 loses its sign": Faulty(usual, unsigned),
        "the ziggurat's tail is thinned beyond 3.5": Faulty(coarse, thinned),
        "1 draw in 10^4 recurs in its lane": Faulty(usual, by_lane),
        "1 draw in 10^4 recurs a block later": Faulty(usual, by_block),
    }
    return [Row(name, sampler, [stats.norm()], LONG) for name, sampler in faulty.items()]

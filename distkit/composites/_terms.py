"""Evaluating the terms of a weighted sum of densities, however many there are."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from distkit._cached import cached_property
from distkit._checks import every
from distkit._density import Density
from distkit._formulas import HINT_LEVELS
from distkit._parameters import NumericField
from distkit._types import Floats, Values
from distkit.kernels import LANES, exp, fma, kernel, load, maximum, store, where

# Up to so many points, a call for each component would cost more than its arithmetic.
_FEW_POINTS = 2500
_FEW_MEMBERS = 4
_IN_CACHE = 2**15


class Terms:
    """Pairs of a share and a density. Members of one family are evaluated in one call."""

    def __init__(self, pairs: list[tuple[Values, Density]]) -> None:
        self.pairs = pairs

    @cached_property
    def _groups(self) -> list["_Group"]:
        families = defaultdict(list)
        for share, each in self.pairs:
            families[type(each)].append((share, each))
        return [*map(_Group, families.values())]

    def _rows(self, name: str, x: Floats) -> Iterator[tuple[Values, Values]]:
        """Shares and values of the function `name`, with terms along the first axis."""
        for group in self._groups:
            if group.stacked is None or x.size > _FEW_POINTS:
                yield from ((share, getattr(each, name)(x)[None]) for share, each in group.pairs)
                continue
            step = _IN_CACHE // (x.size or 1)
            for start in range(0, len(group.pairs), step):
                some = slice(start, start + step)
                shares = group.shares[some].reshape(-1, *[1] * x.ndim)
                part = group.stacked._rearranged(partial(_sliced, some), (len(shares), 1))
                yield shares, getattr(part, name)(x.ravel()).reshape(-1, *x.shape)

    def sum(self, name: str, x: Floats) -> Values:
        total = np.zeros(x.shape)
        for shares, rows in self._rows(name, x):
            terms = weighted(shares, rows)
            # One after another, so that the rounding doesn't depend on how they were grouped.
            terms[0] += total
            total = np.add.accumulate(terms)[-1] if len(terms) > 1 else terms[0]
        return total

    def log_sum(self, name: str, x: Floats) -> Values:
        top, total = np.full(x.size, -math.inf), np.zeros(x.size)
        for shares, rows in self._rows(name, x):
            if not isinstance(shares, float):
                rows = (
                    rows + np.log(shares)
                    if every(shares != 0)
                    else np.where(shares, rows + np.log(shares), -math.inf)
                )
                shares = 1.0
            _add_in_logs(rows.reshape(-1), math.log(shares), top, total)
        return (top + np.log(total)).reshape(x.shape)

    def landmarks(self) -> tuple[Floats, Floats]:
        """The components' points, and hints as close together as each component's own."""
        points, hints = [], []
        for group in self._groups:
            pairs, stacked = group.pairs, group.stacked
            if stacked is None or not stacked._gives("_ppf") or stacked._gives("_points"):
                marks = [each._landmarks() for _, each in pairs]
                points += [own for own, _ in marks]
                hints += [own for _, own in marks]
            else:
                points += [np.ravel(bound) for bound in stacked._bounds]
                hints.append(
                    _merged(np.hstack([stacked.ppf(HINT_LEVELS), stacked.isf(HINT_LEVELS[-2::-1])]))
                )
        return np.unique(np.concatenate(points)), np.unique(np.concatenate(hints))


def weighted(shares: Values, values: Values) -> Values:
    """Where a share is 0, its term counts for nothing, even if its value is infinite."""
    return shares * values if every(shares != 0) else np.where(shares, shares * values, 0)


def _sliced(rows: slice, column: Floats, _: int) -> Floats:
    return column[rows]


class _Group:
    """The terms of one family, and if it can be had, a density with their parameters in columns."""

    def __init__(self, pairs: list[tuple[Values, Density]]) -> None:
        self.pairs, self.stacked = pairs, None
        shares, members = zip(*pairs, strict=True)
        family = type(members[0])
        fields = {name: field for name, field in family._fields.items() if name != "fixed"}
        plain = fields and all(type(f) is NumericField and not f.vector for f in fields.values())
        scalar = isinstance(shares[0], float) and not any(each._shape for each in members)
        # Without a cdf of its own, the family would need a table for each element.
        if plain and scalar and len(pairs) >= _FEW_MEMBERS and family._gives("_cdf"):
            columns = {n: np.array([getattr(d, n) for d in members])[:, None] for n in fields}
            self.shares, self.stacked = np.array(shares), family(**columns)._frozen


def _merged(rows: Floats) -> Values:
    """Each row's points, rounded to a grid finer than their gaps, so that near ones coincide."""
    gaps = np.diff(rows)
    nearest = np.minimum(np.c_[gaps[:, :1], gaps], np.c_[gaps, gaps[:, -1:]])
    step = np.exp2(np.floor(np.log2(np.minimum(nearest, np.where(rows, np.abs(rows), np.inf)) / 4)))
    rounded = np.round(rows / step) * step
    return np.unique(np.where(np.isfinite(rounded), rounded, rows))


@kernel
def _add_in_logs(rows: Floats, log_share: float, top: Floats, total: Floats) -> None:
    """Keep the sum as `total * exp(top)`, which takes one exponential a term."""
    n = len(top)
    for start in range(0, len(rows), n):
        for i in range(0, n, LANES):
            term, high, so_far = load(rows, start + i) + log_share, load(top, i), load(total, i)
            ratio = exp(where(term == high, 0.0, -abs(term - high)))
            store(total, i, where(term > high, fma(so_far, ratio, 1.0), so_far + ratio))
            store(top, i, maximum(high, term))

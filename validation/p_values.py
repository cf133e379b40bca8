"""The four tests. Each makes several comparisons, and gives Bonferroni's p-value for them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from distkit import Floats
from validation.reference import BINS, Reference
from validation.tally import Tally

# A small smooth fault is lost in the noise of thousands of bins, so they are also merged.
LEVELS = BINS, 256, 16, 4

_LEAST_EXPECTED = 100


class PValues(NamedTuple):
    chi_square: float
    tails: float
    moments: float
    serial: float


def p_values(tally: Tally, references: Sequence[Reference]) -> PValues:
    return PValues(
        _least(*map(_chi_square, references, tally.counts)),
        _least(*map(_tails, references, tally.counts)),
        _least(*map(_moments, references, tally.counts, tally.powers)),
        # The products are uncorrelated, each of mean 0 and variance 1.
        _least(_two_sided(tally.products / np.sqrt(np.maximum(tally.pairs, 1)))),
    )


def _least(*groups: Floats) -> float:
    p = np.concatenate(groups, axis=None)
    return float(np.minimum(p.min() * p.size, 1))  # It keeps a nan, which then fails.


def _two_sided(z: Floats) -> Floats:
    return 2 * stats.norm.sf(abs(z))


def _chi_square(reference: Reference, counts: NDArray[np.int64]) -> Floats:
    n, p = counts.sum(), []
    for bins in np.minimum(LEVELS, n // _LEAST_EXPECTED):
        # Less a little, since the cdf at a quantile may round to just under its level.
        cuts = np.unique(reference.below.searchsorted(np.arange(1, bins) / bins - 1e-9))
        cuts = cuts[reference.above[cuts] * n > _LEAST_EXPECTED / 2]  # Atoms may leave less.
        if len(cuts):
            seen = np.diff(np.r_[0, counts.cumsum()[cuts], n])
            expected = np.diff(np.r_[0, reference.below[cuts], 1]) * n
            p.append(stats.chi2.sf(np.sum((seen - expected) ** 2 / expected), len(cuts)))
    return np.array(p)


def _tails(reference: Reference, counts: NDArray[np.int64]) -> Floats:
    """Exact binomial tests. Beyond the outer edges, the support's, one draw is too many."""
    n, at_most = counts.sum(), counts.cumsum()
    lower, upper = np.unique(np.r_[0, reference.lower]), np.unique(np.r_[reference.upper, -1])
    seen = np.r_[at_most[lower], n - at_most[:-1][upper]]
    law = stats.binom(n, np.r_[reference.below[lower], reference.above[upper]].clip(0, 1))
    return 2 * np.minimum(law.cdf(seen), law.sf(seen - 1))


def _moments(reference: Reference, counts: NDArray[np.int64], powers: Floats) -> Floats:
    n = counts.sum()
    return _two_sided((powers / n - reference.moments) / np.sqrt(reference.variances / n))

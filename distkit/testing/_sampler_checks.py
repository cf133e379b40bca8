"""Checks that a sampler draws from its density.

Every threshold comes from an exact binomial tail or from Bernstein's inequality, with the
false-alarm rate split among the tests, so that rate holds for any density and any n.
"""

import math
import time
from collections.abc import Callable
from functools import wraps
from itertools import product
from typing import Any

import numpy as np
from scipy.special import betainc, betaincc

from distkit._batch import element
from distkit._density import Density
from distkit._discrete import DiscreteDensity
from distkit._sampler import Sampler, TransformSampler
from distkit._sequence import fill_blocks
from distkit._stream import Stream
from distkit._types import Floats, Values
from distkit.kernels import LANES
from distkit.testing._density_checks import some_elements
from distkit.testing._expect import expect, expect_close
from distkit.testing._quadrature import float_steps, integrate, mass_beyond_floats, quantiles

FALSE_ALARM_RATE = 1e-7
"""The most often that `check_sampler` fails a right sampler."""

_LEVELS = np.r_[10.0 ** np.arange(-7, -1.1, 1 / 3), np.linspace(0.1, 0.5, 9)]
_LAGS = 1, 2, LANES
_CHUNK, _MOST_DRAWS, _SECONDS = 2**18, 2**25, 2.0
_POWERS = np.arange(1, 5)
_NEGLIGIBLE = 1e-18  # The chance of a draw that no check will meet.

Check = Callable[..., None]


class _Tally:
    """What is kept of the draws of one element: counts, clipped moments, and pairs."""

    def __init__(self, density: Density) -> None:
        self.density, self.n = density, 0
        self.edges = quantiles(density, _LEVELS)
        self.at_most = np.zeros(len(self.edges), int)
        self.clip = quantiles(density, np.array([1e-3]))[[0, -1]]
        self.sums = np.zeros(len(_POWERS))
        self.quartiles = density.ppf([0.25, 0.5, 0.75])
        self.pairs = np.zeros((len(_LAGS), 2, 2), int)  # Lag; sign or size; all, or both set.

    def standardised(self, x: Floats) -> Floats:
        low, high = self.clip
        result: Floats = (np.clip(x, low, high) - self.quartiles[1]) / ((high - low) or 1)
        return result

    def add(self, x: Floats) -> None:
        low, high = self.density.support()
        inside = np.isfinite(x) & (low <= x) & (x <= high)
        expect(inside, "a draw lies outside the support", x=x, low=low, high=high)
        self.n += len(x)
        self.at_most += np.searchsorted(np.sort(x), self.edges, side="right")
        z = self.standardised(x)
        square = z * z
        self.sums += z.sum(), square.sum(), (square * z).sum(), (square * square).sum()
        lower, median, upper = self.quartiles
        for kind, marks in enumerate((x <= median, (lower < x) & (x <= upper))):
            for row, lag in enumerate(_LAGS):
                blocks = marks[: len(x) // (2 * lag) * 2 * lag].reshape(-1, 2, lag)
                both = blocks[:, 0] & blocks[:, 1]
                self.pairs[row, kind] += both.size, np.count_nonzero(both)

    def _cdf_range(self, x: Floats) -> tuple[Floats, Floats]:
        """The least and the most that P(draw <= x) can be, since draws are rounded."""
        least, most = (self.density.cdf(float_steps(self.density, x, steps)) for steps in (-4, 4))
        rounding = 1e-12 + self.density._rounding(x)
        return least - rounding, most + rounding

    def judge_counts(self, alpha: float) -> None:
        """Every stretch between two edges, so that a fault shows at whatever width it has."""
        edges = np.r_[-np.inf, self.edges, np.inf]
        at_most = np.r_[0, self.at_most, self.n]
        least, most = self._cdf_range(edges)
        i, j = np.triu_indices(len(edges), 1)
        count = at_most[j] - at_most[i]
        chance = _binomial_p(count, self.n, least[j] - most[i], most[j] - least[i])
        worst = np.argmin(chance)
        a, b = edges[i[worst]], edges[j[worst]]
        expected = self.n * (self.density.cdf(b) - self.density.cdf(a))
        problem = f"of {self.n} draws, {count[worst]} lie in ({a}, {b}], where the cdf expects"
        expect(chance[worst] > alpha / len(i), f"{problem} {expected:.1f}", p=chance[worst])

    def judge_moments(self, alpha: float) -> None:
        """Moments of the clipped draws, which exist however heavy the tails are."""
        density, rule = self.density, integrate(self.density, self.clip)
        z = self.standardised(rule.x)
        outside = np.array([density.cdf(self.clip[0]), density.sf(self.clip[1])])
        inside = (self.clip[0] < rule.x) & (rule.x <= self.clip[1])
        least, most = self._cdf_range(self.clip)
        blur = np.spacing(np.abs(self.clip).max()) / (np.ptp(self.clip) or math.inf)
        slack = 1e-7 + rule.slack.sum() + 32 * blur + (most - least).sum()
        odds = math.log(2 * len(_POWERS) / alpha) / self.n
        for power, total in zip(_POWERS, self.sums, strict=True):
            ends = self.standardised(self.clip) ** power
            mean = rule.mean(inside * z**power) + outside @ ends
            square = rule.mean(inside * z ** (2 * power)) + outside @ ends**2
            variance = max(square - mean**2, 0) + 3 * slack
            allowed = math.sqrt(2 * variance * odds) + 2 * odds / 3 + slack
            problem = f"moment {power} of {self.n} standardised draws is off"
            expect_close(total / self.n, mean, problem, atol=allowed)

    def judge_pairs(self, alpha: float) -> None:
        least, most = self._cdf_range(self.quartiles)
        low = np.clip([least[1], least[2] - most[0]], 0, 1) ** 2
        high = np.clip([most[1], most[2] - least[0]], 0, 1) ** 2
        chance = _binomial_p(self.pairs[..., 1], self.pairs[..., 0], low, high)
        lags = np.array(_LAGS)[:, None]
        problem = "draws depend on earlier ones; use each random number once"
        expect(chance > alpha / chance.size, problem, lag=lags, p=chance)


def _binomial_p(count: Values, n: Values, least: Values, most: Values) -> Values:
    """The two-sided p-value of a count, for a probability somewhere from `least` to `most`."""
    so_few = np.where(count < n, betaincc(count + 1, n - count, np.clip(least, 0, 1)), 1)
    so_many = np.where(count > 0, betainc(count, n - count + 1, np.clip(most, 0, 1)), 1)
    return 2 * np.minimum(so_few, so_many)


def _unless_it_overflows(chance: float) -> Callable[[Check], Check]:
    """Let a check end at the error for an overflow, if the density gives that over `chance`."""

    def tolerant(check: Check) -> Check:
        @wraps(check)
        def run(sampler: Sampler, **options: Any) -> None:
            try:
                check(sampler, **options)
            except ValueError as error:
                overflows = "overflows float64" in str(error)
                if not (overflows and mass_beyond_floats(sampler.density) > chance):
                    raise

        return run

    return tolerant


@_unless_it_overflows(_NEGLIGIBLE)
def goodness_of_fit(sampler: Sampler, n: int | None, seed: int) -> None:
    tallies = {i: _Tally(element(sampler.density, i)) for i in some_elements(sampler.density)}
    elements = math.prod(sampler._shape) or 1
    total, rows = n or _MOST_DRAWS // elements, max(_CHUNK // elements, 1)
    deadline = math.inf
    for start in range(0, total, rows):
        x = sampler.sample(min(rows, total - start), rng=seed, offset=start)
        for index, tally in tallies.items():
            tally.add(x.reshape(len(x), -1)[:, index])
        if n is None and not start:  # From here on, so as not to count compiling.
            deadline = time.monotonic() + _SECONDS
        if time.monotonic() > deadline:
            break
    for tally in tallies.values():
        for judge in tally.judge_counts, tally.judge_moments, tally.judge_pairs:
            judge(FALSE_ALARM_RATE / 3 / len(tallies))


@_unless_it_overflows(0)
def extreme_uniforms(sampler: Sampler) -> None:
    low, high = sampler.density.support()
    draws = []
    for stream in Stream._extremes():
        draws.append(np.empty((2 * LANES, *sampler._shape)))
        fill_blocks(sampler, stream, draws[-1].reshape(-1), start=0, threads=1)
    if isinstance(sampler, TransformSampler):
        corners = np.array(list(product([2.0**-53, 1 - 2.0**-53], repeat=min(sampler.group, 4))))
        if sampler.group == 1:
            draws.append(sampler.transform(corners.reshape(-1, *[1] * len(sampler._shape))))
        elif not sampler._shape:
            draws.append(sampler.transform(np.resize(corners, (len(corners), sampler.group))))
    for x in draws:
        problem = "an extreme uniform gives a draw outside the support"
        expect(np.isfinite(x) & (low <= x) & (x <= high), problem, x=x, low=low, high=high)
        if isinstance(sampler.density, DiscreteDensity):
            problem = "an extreme uniform gives a draw of probability zero"
            expect(sampler.density.pmf(x) > 0, problem, x=x)


@_unless_it_overflows(_NEGLIGIBLE)
def one_sequence(sampler: Sampler) -> None:
    rows = sampler._block // (math.prod(sampler._shape) or 1) + 200
    whole = sampler.sample(rows, rng=1)
    hint = "take random numbers only from the stream, in requests whose order doesn't depend on n"

    def same(got: Values, expected: Values, what: str) -> None:
        expect_close(got, expected, f"{what} changes the draws; {hint}")

    for n in (1, 7, 100):
        same(sampler.sample(n, rng=1), whole[:n], "asking for fewer")
    for offset in (5, rows - 150):
        same(sampler.sample(100, rng=1, offset=offset), whole[offset : offset + 100], "offset")
    same(sampler.sample(out=np.empty_like(whole), rng=1, n_jobs=2), whole, "n_jobs or out")


EXACT = extreme_uniforms, one_sequence

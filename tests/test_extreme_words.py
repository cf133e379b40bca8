"""Every sampler, when its first random words are all zeros or all ones."""

from itertools import product

import numpy as np
import pytest

import distkit
from distkit import Stream
from distkit._sequence import fill_blocks
from distkit.kernels import LANES
from distkit.testing import check_sampler
from distkit.testing._sampler_checks import extreme_uniforms
from tests.every_sampler import CASES, WITH_HOLES, draws_of, sampler_of

ONES = 2**64 - 1


def drawn(sampler, stream):
    # Enough to reach the alias table that counts go on with, whose request is its own.
    x = np.empty((1024 + 2 * LANES, *sampler._shape))
    fill_blocks(sampler, stream, x.reshape(-1), start=0, threads=1)
    return x


def extreme_draws(sampler):
    return np.array([drawn(sampler, stream) for stream in Stream._extremes()])


ROUTES = {
    "directly": lambda stream: stream,
    "fork": Stream.fork,
    "branch": lambda stream: stream.fork().branch(5),
    "block": lambda stream: stream.block(2**63),
    "all three": lambda stream: stream.block(3).fork().fork().branch(1),
}


@pytest.mark.parametrize("route", ROUTES)
def test_forced_streams_give_each_pair_of_words_in_every_lane(route):
    words = [ROUTES[route](stream).words(2 * LANES) for stream in Stream._extremes()]
    pairs = {tuple(pair) for each in words for pair in each.reshape(2, LANES).T.tolist()}
    assert pairs == set(product([0, ONES], repeat=2))


def test_later_requests_are_forced_too_but_not_forever():
    forced = [
        tuple(stream.words(1).item() in (0, ONES) for _ in range(5))
        for stream in Stream._extremes()
    ]
    assert set(forced) == {(True,) * n + (False,) * (5 - n) for n in (1, 2, 4)}


@pytest.mark.parametrize("case", CASES)
def test_forced_words_reach_the_sampler(case):
    sampler = sampler_of(case)
    ordinary = drawn(sampler, Stream(Stream._extremes()[0].key[:4].copy()))
    assert (extreme_draws(sampler) != ordinary).any() or np.ptp(ordinary) == 0


def test_forced_words_reach_a_component_of_a_component():
    inner = distkit.Mixture([distkit.Uniform([0.0]), distkit.Uniform([2.0], 3)], [0.5, 0.5])
    outer = distkit.Mixture([inner, 1 - inner], [0.5, 0.5]).sampler("composition")
    first = extreme_draws(outer)[:, 0, 0]
    assert {0.0, -2.0} <= set(first.round(14))


def test_forced_words_reach_the_table_that_counts_go_on_with():
    x = extreme_draws(distkit.Poisson(200).sampler())
    assert not np.ptp(x[:, 1024 : 1024 + LANES], axis=1).any()


@pytest.mark.parametrize("case", CASES)
def test_draws_are_finite_and_possible(case):
    sampler = sampler_of(case)
    extreme_uniforms(sampler)
    density, x = sampler.density, extreme_draws(sampler)
    low, high = density.support()
    assert (np.isfinite(x) & (low <= x) & (x <= high)).all()
    possible = density.pdf(x) > 0
    if not (case in WITH_HOLES or hasattr(density, "pmf")):
        possible |= (x == low) | (x == high)  # Rounded onto an end, where the pdf may vanish.
    assert possible.all(), np.unique(x[~possible])


@pytest.mark.parametrize("case", WITH_HOLES)
def test_ordinary_draws_miss_the_holes_too(case):
    assert (sampler_of(case).density.pdf(draws_of(case)) > 0).all()


def test_the_public_check_catches_an_outcome_of_no_weight():
    class Careless(distkit.TransformSampler):
        name = "careless"
        applies_to = distkit.Categorical

        def _transform(self, u):
            return np.where(u < 1e-15, 1.0, self.density.ppf(u))

    with pytest.raises(AssertionError, match="probability zero"):
        check_sampler(Careless(distkit.Categorical([1, 0, 1])), n=100)

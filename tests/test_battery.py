"""The long battery's own parts, on few draws."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

import distkit
from validation import tally as tallying
from validation.battery import examine
from validation.binning import Binner
from validation.faults import Faulty, repeated, stretched, zeroed
from validation.laws import rippled_gaussian
from validation.reference import Reference
from validation.rows import Row

THRESHOLD = 1e-6
DRAWS = 10**6
SAMPLER = distkit.Gaussian().sampler()


def p_values(sampler):
    return examine(Row("test", sampler, [stats.norm()], DRAWS))[0]


def pulled_in(x, *_):
    x[x < -3.5] /= 2


def same_size_as_lane_mate(x, *_):
    x[16::32] = np.copysign(x[:-16:32], x[16::32])


class Replayed:
    """Gives the draws that it was made with."""

    _block = 1000

    def __init__(self, draws):
        self.draws, self._shape = draws, draws.shape[1:]

    def sample(self, *, out, rng, offset):
        out[:] = self.draws[offset : offset + len(out)]
        return out


def test_a_right_sampler_passes():
    assert min(p_values(SAMPLER)) > THRESHOLD


@pytest.mark.parametrize(
    ("test", "fault"),
    [
        ("chi_square", partial(zeroed, rarity=1000)),
        ("tails", pulled_in),
        ("moments", partial(stretched, rarity=100)),
        ("serial", partial(repeated, lag=16, rarity=50)),
        ("serial", partial(repeated, lag=SAMPLER._block, rarity=50)),
        ("serial", same_size_as_lane_mate),
    ],
)
def test_each_test_catches_its_own_kind_of_fault(test, fault):
    assert getattr(p_values(Faulty(SAMPLER, fault)), test) < THRESHOLD


@pytest.mark.parametrize("stray", [np.nan, np.inf, -np.inf])
def test_one_impossible_draw_fails(stray):
    draws = SAMPLER.sample(DRAWS, rng=0)
    draws[5] = stray
    assert p_values(Replayed(draws)).tails == 0


@pytest.mark.parametrize(
    "law", [stats.norm(), stats.norm(1e6, 1e-3), stats.cauchy(), stats.gamma(0.3), stats.poisson(3)]
)
def test_binning_is_exact(law):
    edges = Reference(law, DRAWS).edges
    near = np.nextafter(edges, [[-np.inf], [np.inf]]).ravel()
    x = np.r_[law.rvs(10**4, random_state=0), edges, near, 0.0, -0.0, np.inf, -np.inf]
    np.testing.assert_array_equal(Binner(edges)(x), edges.searchsorted(x))


def test_the_tally_is_numpys(monkeypatch):
    size, stretch = 11_000, 6000
    monkeypatch.setattr(tallying, "CHUNK", 2000)
    monkeypatch.setattr(tallying, "STRETCH", stretch)
    laws = stats.norm(), stats.cauchy(), stats.expon()
    references = [Reference(law, DRAWS) for law in laws]
    draws = np.stack([law.rvs(size, random_state=k) for k, law in enumerate(laws)], axis=1)
    found = tallying.tally(Replayed(draws), references, size, seed=0, jobs=2)

    scores = []
    for r, x, counts, powers in zip(references, draws.T, found.counts, found.powers, strict=True):
        np.testing.assert_array_equal(counts, np.r_[0, np.histogram(x, r.edges)[0], 0])
        z = x.clip(r.low, r.high) - r.centre
        np.testing.assert_allclose(powers, [np.sum(z**k) for k in (1, 2, 3, 4)], rtol=1e-9)
        scores.append(r.scores[:, r.edges.searchsorted(x)])
    parts = np.split(np.stack(scores, axis=-1).reshape(2, -1), [stretch * len(laws)], axis=1)
    for j, lag in enumerate(tallying.lags_for(Replayed._block)):
        products = np.hstack([part[:, lag:] * part[:, :-lag] for part in parts])
        np.testing.assert_allclose(found.products[:, j], products.sum(axis=1), atol=0.01)
        assert found.pairs[j] == products.shape[1]


@pytest.mark.parametrize("law", [stats.norm(1, 2), stats.gamma(0.3), stats.poisson(100)])
def test_reference_moments_are_scipys(law):
    reference = Reference(law, 10**10)
    mean, var, skew, kurtosis = law.stats("mvsk")
    expected = mean, var, skew * var**1.5, (kurtosis + 3) * var**2
    assert [reference.centre, *reference.moments[1:]] == pytest.approx(expected, 1e-6, 1e-9)
    assert not reference.is_clipped
    assert Reference(stats.cauchy(), 10**10).is_clipped


def test_the_rippled_gaussians_tails_integrate_its_pdf():
    law, x = rippled_gaussian(0.9, 3), np.linspace(-7, 7, 29)
    for tail, sign in (law.cdf, 1), (law.sf, -1):
        side = x[sign * x <= 0]
        slope = (tail(side + 1e-5) - tail(side - 1e-5)) / 2e-5
        np.testing.assert_allclose(sign * slope, law.pdf(side), rtol=1e-6)

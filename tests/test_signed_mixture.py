"""Signed mixtures: the check of their sign, their accuracy, and their samplers."""

import re
import tracemalloc

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.signed_models import MODELS, gaussian_pairs, sum_of_exponentials
from distkit import (
    Beta,
    Cauchy,
    Exponential,
    Gamma,
    Gaussian,
    Laplace,
    Mixture,
    NegativeMixture,
    Poisson,
    SignedMixture,
    StudentT,
    Uniform,
)
from distkit.testing import check_density, check_sampler
from distkit_negative_mixture import a_star

RATES = dict(zip(MODELS, [0.687, 1e-3, 1e-6, 0.020, 0.009, 0.002], strict=False))


@pytest.mark.parametrize("name", RATES)
def test_models(name):
    density = MODELS[name].build()
    assert 1 - density._frozen._a == pytest.approx(RATES[name], rel=0.05)
    check_density(density)
    u = np.linspace(0, 1, 20_001)[1:-1]
    error = np.abs(density.cdf(density.sampler("table").transform(u)) - u)
    assert error.max() < 1e-12 + 1e-15 / RATES[name]
    check_sampler(density.sampler(), n=10**6)
    envelope = density.sampler("envelope")
    check_sampler(envelope, n=10**6)
    assert envelope.acceptance_rate > 0.99
    assert envelope.measure_acceptance(20_000, 0) > 0.99


@pytest.mark.parametrize("name", ["two Gaussians at a_star", "ten exponentials"])
def test_plain_rejection(name):
    sampler = MODELS[name].build().sampler("rejection")
    assert sampler.acceptance_rate == pytest.approx(RATES[name], rel=0.05)
    x = sampler.sample(3000, rng=0)
    assert (
        np.abs(np.sort(sampler.density.cdf(x)) - np.linspace(0, 1, 3000)).max() < 0.05
    )  # DKW: 1e-6.


def test_cancellation_costs_only_ulps_of_the_terms():
    density, weights = MODELS["ten exponentials"].build(), MODELS["ten exponentials"].weights
    for x in (1e-9, 0.01, 0.3, 2, 30):
        size = sum(abs(w) * k * np.exp(-k * x) for k, w in enumerate(weights, 1))
        cdf = (-mp.expm1(-x)) ** 10  # The sum is distributed as the largest of ten exponentials.
        assert density.cdf(x) >= 0
        assert abs(density.cdf(x) - cdf) < 4e-16 * np.abs(weights).sum()
        assert abs(density.pdf(x) - 10 * cdf / mp.expm1(x)) < 1e-15 * size * (1 + x)
    assert density.logpdf(1e4) == density.logsf(1e4) == pytest.approx(np.log(10) - 1e4, rel=1e-15)
    with pytest.raises(ValueError, match="fewer than six decimals"):
        sum_of_exponentials(1 + np.arange(10) / 100).build()


def named_point(components, weights):
    with pytest.raises(ValueError, match="the sum is negative") as caught:
        SignedMixture(components, weights)
    return float(re.search(r"x = (\S+),", str(caught.value))[1])


@settings(max_examples=60)
@given(
    loc=st.floats(-1e3, 1e3),
    log_scale=st.floats(-4, 4),
    ratio=st.floats(1e-3, 0.999),
    distance=st.floats(-30, 30),
    others=st.integers(0, 5),
)
def test_touching_zero_is_valid_and_a_millionth_more_is_not(
    loc, log_scale, ratio, distance, others
):
    scale = 10**log_scale
    other_loc = loc + distance * scale * np.sqrt(1 - ratio**2)
    pair = gaussian_pairs(loc, scale, other_loc, scale * ratio)
    components = [*pair.build().components]
    # Narrower company, on the far side, where it can't fill the dip.
    side = -1 if distance > 0 else 1
    components += [Gaussian(loc + side * scale * (9 + k), scale / 9) for k in range(others)]
    SignedMixture(components, np.r_[pair.weights, [1] * others])
    weights = np.r_[pair.tilted(1e-6).weights, [1] * others]
    x = named_point(components, weights)
    assert sum(w * mp.npdf(x, c.loc, c.scale) for w, c in zip(weights, components, strict=True)) < 0


KNOWN = {
    "Gaussian under Cauchy": (Cauchy(), Gaussian(), np.sqrt(np.e / 2 / np.pi)),
    "Gaussian under Laplace": (Laplace(), Gaussian(), np.sqrt(np.pi / 2 / np.e)),
    "at a bound": (Exponential(), Exponential(rate=3), 1 / 3),
    "at a kink": (Laplace(5, 1), Laplace(5, 1e-7), 1e-7),
    "at infinity": (Cauchy(0, 1), Cauchy(0, 4), 0.25),
    "at a jump": (Gaussian(), Uniform(1, 3), 2 * np.exp(-4.5) / np.sqrt(2 * np.pi)),
    "in a valley": (
        Mixture([Gaussian(-9.1), Gaussian(9.1)]),
        Uniform(-9, 9.2),
        18.2 * np.exp(-(9.1**2) / 2) / np.sqrt(2 * np.pi),
    ),
    "far out": (
        Gaussian(),
        1 * Gaussian(1e-3, 1 - 1e-7),
        (1 - 1e-7) * np.exp(-1e-6 / 2 / ((1 - (1 - 1e-7)) * (2 - 1e-7))),
    ),
    "on a shared pole": (Beta(0.5, 1), Beta(0.5, 2), 2 / 3),
    "heavier tail": (StudentT(3), Cauchy(), 0),
    "shifted": (Gaussian(), Gaussian() + 1e-3, 0),
    "slowly heavier tail": (Gamma(2), Gamma(2.001), 0),
    "stronger pole": (Gamma(0.5), Gamma(0.499, rate=2), 0),
    "wider support": (Exponential(), Laplace(9, 0.1), 0),
}


@pytest.mark.parametrize("case", KNOWN)
def test_a_star_for_any_two_densities(case):
    positive, negative, expected = KNOWN[case]
    assert a_star(positive, negative) == pytest.approx(
        expected, rel=1e-7 if "far" in case else 1e-10, abs=0
    )
    SignedMixture([positive, negative], [1, -a_star(positive, negative)])
    named_point([positive, negative], [1, -(expected * (1 + 1e-6) or 1e-9)])


def test_array_parameters():
    np.testing.assert_allclose(a_star(Exponential(), Exponential(rate=[2, 4])), [0.5, 0.25])
    density = SignedMixture([Exponential(), Exponential(rate=[2, 4])], [[1, -0.5], [1, 0]])
    check_density(density)
    check_sampler(density.sampler(), n=50_000)


def test_agrees_with_the_two_gaussian_mixture():
    signed, mix, x = (
        SignedMixture([Gaussian(0, 3), Gaussian(1)], [-5, 1]),
        NegativeMixture(),
        [-200, 0, 1.1, 9],
    )
    for name in ("pdf", "logpdf", "logcdf", "sf"):
        np.testing.assert_allclose(getattr(signed, name)(x), getattr(mix, name)(x), rtol=1e-13)


def test_tails_that_cancel_leave_a_mean():
    density = SignedMixture([Cauchy(0, 1), Cauchy(0, 2)], [2, -1])
    assert density.pdf(1.5) == pytest.approx(6 / np.pi / (1.5**2 + 1) / (1.5**2 + 4))
    assert (density + 3).mean() == pytest.approx(3, abs=1e-9)


def test_envelope_beside_a_pole():
    check_sampler(
        SignedMixture([Gamma(0.01), Exponential(rate=2)], [1, -1e-3]).sampler("envelope"), n=10**5
    )


@pytest.mark.parametrize(("factor", "message"), [(1.01, "times its bound"), (0.99, "lower bound")])
def test_envelope_is_checked_as_it_runs(factor, message):
    sampler = NegativeMixture().sampler("envelope")
    sampler._stairs._ceiling /= factor
    sampler._stairs._floor /= factor
    with pytest.raises(ValueError, match=f"at x = .*{message}"):
        sampler.sample(10**5, rng=0)


def test_a_thousand_components_take_little_memory():
    tracemalloc.start()
    x = MODELS["500 Gaussian pairs"].build().sample(10**4, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    assert 4 < x.mean() < 6


@pytest.mark.parametrize(
    ("components", "weights", "message"),
    [
        ([Gaussian(0, 3), Gaussian(1)], [1, -0.32], r"negative at x = 1\.[012]"),
        ([Gaussian(), Gaussian()], [1, -1], "cancel"),
        ([Gaussian()], [0], "differ from 0"),
        ([Gaussian()], [2, -1], "one weight"),
        ([Poisson(), Poisson()], [2, -1], "continuous"),
    ],
)
def test_refusals(components, weights, message):
    with pytest.raises(ValueError, match=message):
        SignedMixture(components, weights)


@pytest.mark.parametrize("mean", [1e20, [1e20, 1e30]])
def test_rejection_ends_where_every_draw_rounds_onto_the_dip(mean):
    pair = SignedMixture([Gaussian(mean, 2), Gaussian(mean, 1)], [1, -0.5])
    for density in pair, NegativeMixture(0.5, mean, 2, mean, 1):
        assert (density.sample(1000, rng=0, method="rejection") == mean).all()


def test_an_empty_batch_of_weights():
    pair = SignedMixture([Gaussian(0, 2), Gaussian(0, 1)], np.empty((0, 2)))
    assert pair.sample(2).shape == (2, 0)

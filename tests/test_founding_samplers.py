"""Each founding algorithm works as stated, under its own name."""

import numpy as np
import pytest
from scipy import stats

import distkit
from distkit import Cauchy, Exponential, Gaussian, NegativeMixture
from distkit.samplers import Ziggurat
from distkit.testing import check_sampler


def test_box_muller_uses_both_members_of_each_pair():
    u = np.random.default_rng(0).random((3, 8))
    radius, angle = np.sqrt(-2 * np.log(u[:, ::2])), 2 * np.pi * u[:, 1::2]
    expected = np.stack([radius * np.cos(angle), radius * np.sin(angle)], -1).reshape(3, 8)
    sampler = Gaussian(1, 2).sampler("box_muller")
    np.testing.assert_allclose(sampler.transform(u), 1 + 2 * expected, atol=1e-14)
    with pytest.raises(ValueError, match="groups of 2"):
        sampler.transform([0.1, 0.2, 0.3])
    with pytest.raises(ValueError, match="strictly between"):
        sampler.transform([0.0, 0.2])


@pytest.mark.parametrize(
    ("density", "peer"),
    [
        (Cauchy(1, 2), stats.cauchy(1, 2)),
        (Exponential(rate=4), stats.expon(0, 0.25)),
        (Gaussian(), stats.norm()),
    ],
)
def test_inversion_is_the_quantile_of_the_streams_uniforms(density, peer):
    u, sampler = distkit.Stream.from_rng(7).uniform(999), density.sampler("inversion")
    np.testing.assert_allclose(sampler.transform(u), peer.ppf(u), rtol=1e-12)
    np.testing.assert_allclose(sampler.sample(999, rng=7), peer.ppf(u), rtol=1e-12)


@pytest.mark.parametrize(
    ("x1", "n", "area", "x2"),
    [
        (2.5, 11, 0.125407656740105, 2.17411925685046),
        (3.5, 154, 0.00823933354065192, 3.28465489731754),
    ],
)
def test_layers_from_x1(x1, n, area, x2):
    x, y = Gaussian().sampler("ziggurat", x1=x1).layers
    assert (len(x), len(y), x[0], x[-1]) == (n, n, x1, 0)
    assert x[1] == pytest.approx(x2, rel=1e-14)
    np.testing.assert_allclose(x[:-1] * np.diff(y), area, rtol=1e-13)
    if n == 11:
        assert y[-1] == pytest.approx(1.00740927495969, rel=1e-14)


@pytest.mark.parametrize(
    ("density", "n", "x1"),
    [
        (Gaussian(), 128, 3.44261985589665),
        (Gaussian(), 256, 3.65415288536101),
        (Exponential(), 256, 7.69711747013105),
    ],
)
def test_x1_from_layer_count(density, n, x1):
    x, y = density.sampler("ziggurat", n_layers=n).layers
    assert len(x) == n
    assert (x[0], y[-1]) == pytest.approx((x1, 1), rel=1e-12)


@pytest.mark.parametrize("density", [Gaussian(), Exponential()])
def test_recorded_x1_is_the_solution(density):
    recorded, solved = (density.sampler("ziggurat", **o).layers for o in ({}, {"n_layers": 2048}))
    np.testing.assert_allclose(recorded, solved, rtol=1e-10)


@pytest.mark.parametrize("density", [Gaussian(), Exponential()])
@pytest.mark.parametrize(
    "options",
    [
        {"x1": 1e-9},
        {"x1": 0.3},
        {"x1": 2.5},
        {"n_layers": 2},
        {"n_layers": 129},
        {"n_layers": 5000},
    ],
    ids=str,
)
def test_any_sane_ziggurat_is_exact(density, options):
    check_sampler(density.sampler("ziggurat", **options), n=10**6)


def test_ziggurat_tail_is_not_thinned():
    n, sampler = 10**7, Gaussian().sampler("ziggurat", x1=3.5)
    far = sum(np.count_nonzero(abs(sampler.sample(n, rng=seed)) > 3.5) for seed in range(5))
    # A tail thinned by 7% would be 10 standard deviations short.
    assert stats.binomtest(int(far), 5 * n, 2 * stats.norm.sf(3.5)).pvalue > 1e-6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x1": 0}, "x1 must be finite and > 0"),
        ({"x1": 9}, "needs over 131072 layers"),
        ({"x1": 1e9}, "needs over 131072 layers"),
        ({"n_layers": 1}, "n_layers must be"),
        ({"n_layers": 10**9}, "n_layers must be"),
        ({"n_layers": 8, "x1": 2}, "not both"),
    ],
)
def test_bad_ziggurat_options(options, message):
    with pytest.raises(ValueError, match=message):
        Gaussian().sampler("ziggurat", **options)


class CauchyZiggurat(Ziggurat):
    applies_to = Cauchy
    symmetric = True

    def _curve(self, x):
        return 1 / (self.density.scale**2 + x**2)

    def _inverse(self, y):
        return np.sqrt(1 / y - self.density.scale**2)

    def _tail_area(self, x):
        return np.arctan2(self.density.scale, x) / self.density.scale

    def _place(self, x):
        return self.density.loc + x


@pytest.mark.parametrize("density", [Cauchy(3, 2), Cauchy([0, 5], [1, 1e-3])], ids=repr)
def test_engine_serves_a_plain_numpy_curve(density):
    check_sampler(CauchyZiggurat(density, n_layers=37), n=300_000)


def test_bisection_has_no_fixed_bracket():
    mix, u = NegativeMixture(), np.array([1e-9, 0.5, 0.9999])
    expected = [-18.1018487555088, -0.689484376430994, 11.3250358180691]
    np.testing.assert_allclose(mix.sampler("bisection").transform(u), expected, rtol=1e-13)
    errors = abs(mix.sampler("bisection", tol=1e-3).transform(u) - expected)
    assert 1e-6 < errors.max() <= 1e-3
    assert Cauchy().sampler("bisection").transform(1e-300) == pytest.approx(-1e300 / np.pi)


@pytest.mark.parametrize("a", [0, 0.2, 0.31])
def test_mixture_acceptance(a):
    sampler, n = NegativeMixture(a=a).sampler("rejection"), 10**5
    assert sampler.acceptance_rate == 1 - a
    assert stats.binomtest(round(sampler.measure_acceptance(n, 0) * n), n, 1 - a).pvalue > 1e-6


@pytest.mark.parametrize("scale", [1, [1, 2, 3]])
def test_general_rejection(scale):
    bound = np.sqrt(2 * np.pi / np.e)  # The ratio of the pdfs at one scale from the centre.
    sampler = Gaussian(0, scale).sampler("rejection", proposal=Cauchy(0, scale), bound=bound)
    check_sampler(sampler, n=200_000)
    np.testing.assert_allclose(sampler.measure_acceptance(10**5, 0), 1 / bound, atol=0.0085)


@pytest.mark.parametrize(
    ("density", "proposal", "bound"),
    [
        (Gaussian(), Cauchy(), 1.5),
        (Gaussian([0, 0]), Cauchy(), 1.5),
        (Cauchy(), Gaussian(), 1e5),  # No proposal would ever go where this one fails.
        (NegativeMixture(), None, 1.2),
    ],
)
def test_point_above_the_bound_is_named(density, proposal, bound):
    with pytest.raises(ValueError, match=r"at x = -?\d.* times its bound"):
        density.sampler("rejection", proposal=proposal, bound=bound).sample(1000, rng=0)


class Halving(distkit.RejectionSampler):
    name, applies_to = "halving", Exponential
    factor = 1

    def _propose(self, stream, n):
        return -2 * np.log(stream.uniform(n))

    def _accept(self, x):
        return self.factor * np.exp(-x / 2)


def test_plugin_rejection_is_checked_as_it_runs():
    sampler = Halving(Exponential())
    assert sampler.acceptance_rate == pytest.approx(0.5, abs=0.0085)  # 5.4 standard deviations.
    sampler.factor = 1.001
    with pytest.raises(ValueError, match=r"at x = 0\.00"):
        sampler.sample(10**5, rng=0)
    sampler.factor = 0
    with pytest.raises(ValueError, match="one proposal in a million"):
        sampler.sample(1, rng=0)


def test_hopeless_rejection_is_refused_and_never_the_default():
    a = 1 - 1e-7
    mix = NegativeMixture(a=a, sigma1=1 / a, mu2=0)
    with pytest.raises(ValueError, match=r"one proposal in a million.*'inversion'"):
        mix.sample(10, method="rejection")
    assert "rejection" not in mix.samplers()
    assert np.isfinite(mix.sample(10, rng=0)).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs proposal="),
        ({"proposal": Exponential(), "bound": 9}, "must cover"),
        ({"proposal": Cauchy(), "bound": 0.5}, "bound must be finite and >= 1"),
        ({"proposal": Cauchy([0, 0]), "bound": 2}, "must broadcast"),
    ],
)
def test_bad_rejection_options(options, message):
    with pytest.raises(ValueError, match=message):
        Gaussian().sampler("rejection", **options)

"""Truncation, `a * d + b` and mixtures, nested freely."""

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from distkit import (
    Beta,
    Cauchy,
    Exponential,
    Gaussian,
    Geometric,
    Laplace,
    Lognormal,
    Mixture,
    NegativeMixture,
    Poisson,
    SignedMixture,
    Uniform,
    Weibull,
    from_logpdf,
    from_pdf,
)
from distkit.testing import check_density, check_sampler

inf = np.inf


@pytest.mark.parametrize(
    ("density", "window", "name", "x", "expected"),
    [
        (Gaussian(), (13, 15), "cdf", [14], 0.9999987259565644),
        (Gaussian(), (38, None), "ppf", [0.5], 38.018223745586276),
        (Gaussian(), (100, 115), "mean", [], 100.00999800099926),
        (Gaussian(), (100, 115), "var", [], 9.994004994826346e-05),
        (Gaussian(), (1000, None), "var", [], 9.999940000499995e-07),
        (Gaussian(), (1, 1.000001), "var", [], 8.333333331961528e-14),
        (Gaussian(6.3e-19, 2.1e-19), (4.2e-19, None), "mean", [], 6.903959938972274e-19),
        (Exponential(), (800, None), "ppf", [0.5], 800.6931471805599),
        (Gaussian(), (0, None), "ppf", [1e-20], 1e-20 * np.sqrt(np.pi / 2)),
        (Gaussian(-1e6), (0, None), "mean", [], 1e-6 - 2e-18),
        (Cauchy(), (0, None), "mean", [], inf),
    ],
)
def test_truncation_reference_values(density, window, name, x, expected):
    assert getattr(density.truncate(*window), name)(*x) == pytest.approx(expected, rel=1e-10, abs=0)


WINDOWS = [
    (-1, 2),
    (0, inf),
    (8, 9),
    (10, 11),
    (40, inf),
    (-inf, -300),
    (0, 1e-12),
    (5, 5 + 1e-7),
    (-30, 30),
]


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize(("low", "high"), WINDOWS)
def test_truncated_gaussian_against_mpmath(low, high, as_array):
    def mass(a, b):
        return mp.ncdf(-a) - mp.ncdf(-b) if a > 0 else mp.ncdf(b) - mp.ncdf(a)

    density, total = Gaussian([0] if as_array else 0).truncate(low, high), mass(low, high)
    for q in (1e-12, 1e-3, 0.4, 0.99):
        for x, near, name in (
            (density.ppf(q).item(), low, "cdf"),
            (density.isf(q).item(), high, "sf"),
        ):
            share, pdf = mass(*sorted((near, x))) / total, mp.npdf(x) / total
            assert abs(share - q) <= 1e-10 * q + 2 * pdf * np.spacing(abs(x))
            assert abs(getattr(density, name)(x).item() - share) <= 1e-10 * share
            assert abs(density.pdf(x).item() - pdf) <= 1e-10 * pdf


TWO_MODES = Mixture([Gaussian(), Gaussian(20)])
WELL = from_logpdf(lambda x: -((x**2 - 4) ** 2))
COMPOSITES = {
    **{f"window {w}": lambda w=w: Gaussian().truncate(*w) for w in WINDOWS},
    "a window for each": lambda: Gaussian([0, 3, -50, 1]).truncate(
        [-1, 3, 0, 1], [1, inf, 1, 1.0001]
    ),
    "valley": lambda: TWO_MODES.truncate(8, 12),
    "valleys": lambda: TWO_MODES.truncate([8, 0], 12),
    "truncated function": lambda: WELL.truncate(-1, 5),
    "far in a function": lambda: WELL.truncate(10),
    "truncated twice": lambda: Cauchy().truncate(0).truncate(high=1e6),
    "truncated negative mixture": lambda: NegativeMixture().truncate(1, 1.5),
    "mirrored": lambda: 3 - 2 * Exponential(),
    "array scales": lambda: np.array([[-1], [2]]) * Exponential(rate=[1, 2, 3]) / 4 + 1,
    "shift undoes location": lambda: Gaussian(1e5) - 1e5,
    "mixture": lambda: Mixture([Gaussian(k * k, k + 1) for k in range(10)], range(1, 11)),
    "mixture of scales": lambda: Mixture(
        [Cauchy(), Gaussian(0.7371, 1e-9), Exponential(rate=1e-9)]
    ),
    "mixture with a gap": lambda: Mixture([Gaussian().truncate(0, 1), Gaussian().truncate(2, 3)]),
    "array weights": lambda: Mixture([Gaussian([0, 1]), Cauchy(9)], [[1, 0], [1, 3]]),
    "nested": lambda: 2 * Mixture([TWO_MODES, -WELL.truncate(0) + 5], [1, 2]).truncate(-1, 21) - 1,
}


@pytest.mark.parametrize("name", COMPOSITES)
def test_conformance(name):
    density = COMPOSITES[name]()
    check_density(density)
    for method in {density.samplers()[0], "table", "composition"} & set(density.samplers()):
        check_sampler(density.sampler(method), n=50_000)


@pytest.mark.parametrize("window", [(8, 9), (40, inf), (0, 1e-12)])
def test_draws_in_far_and_narrow_windows_are_distinct(window):
    assert len(np.unique(Gaussian().truncate(*window).sample(10**4, rng=0))) == 10**4


@pytest.mark.parametrize(
    "window",
    [
        (-0.3, 0.4),
        (-inf, -0.1),
        (-0.2, inf),
        (-1.2, 1.1),
        (-3, 0.1),
        (0.3, 4),
        (0.5, 2),
        (-9.1, -9),
        (-inf, inf),
    ],
)
def test_each_proposal_for_a_truncated_gaussian(window):
    sampler = Gaussian(0.01, 1.01).truncate(*window).sampler("robert")
    check_sampler(sampler, n=2 * 10**6)
    assert sampler.acceptance_rate > 0.45


def test_a_window_for_each_of_many_draws():
    rng = np.random.default_rng(0)
    loc, low = rng.normal(0, 10, (2, 10**5))
    high = low + rng.exponential(size=10**5)
    density = Gaussian(loc).truncate(low, high)
    u = stats.truncnorm.cdf(density.sample(rng=0), low - loc, high - loc, loc)
    assert stats.kstest(u, "uniform").pvalue > 1e-6


@pytest.mark.parametrize(
    ("density", "window", "message"),
    [
        (Gaussian(), (2, 1), "empty"),
        (Gaussian(), (1, 1), "empty"),
        (Gaussian(), (np.nan, 1), "low must be a number"),
        (Exponential(), (-2, [1, -1]), r"empty.*index \[1\]"),
        (from_pdf(lambda x: (x < 1) | (x > 2), (0, 3)), (1.2, 1.8), "zero at all"),
        (from_logpdf(lambda x: -x * x / 2), (1e6, None), "under six digits"),
    ],
    ids=range(6),
)
def test_bad_windows(density, window, message):
    with pytest.raises(ValueError, match=message):
        density.truncate(*window)


def test_affine_is_the_law_of_the_scaled_variable():
    density, peer, x = 3 * Gaussian(1, 2) + 4, stats.norm(7, 6), np.linspace(-90, 90, 7)
    for name in ("pdf", "logpdf", "cdf", "logsf"):
        np.testing.assert_allclose(getattr(density, name)(x), getattr(peer, name)(x), rtol=1e-13)
    assert (density.moment(5), density.entropy()) == pytest.approx((peer.moment(5), peer.entropy()))
    assert (density.scale, density.shift) == (3, 4)
    assert (Gaussian(1e5) - 1e5).moment(4) == pytest.approx(3, rel=1e-9)


@pytest.mark.parametrize(
    "combine", [lambda a, b: a + b, lambda a, b: a - b, lambda a, b: 0.5 * a + 0.5 * b]
)
def test_adding_densities_points_to_mixtures(combine):
    with pytest.raises(TypeError, match=r"Mixture.*SignedMixture"):
        combine(Gaussian(), Cauchy())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "at least one"),
        (([Gaussian(), stats.norm()],), r"components\[1\].*from_scipy"),
        (([Gaussian()], [1, 2]), "one weight"),
        (([Gaussian(), Cauchy()], [2, -1]), "SignedMixture"),
        (([Gaussian()], [0]), "above 0"),
    ],
)
def test_bad_mixtures(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Mixture(*arguments)


def test_mixture_ignores_a_component_of_no_weight():
    density = Mixture([Exponential(), Cauchy()], [1e308, 0])
    assert (density.mean(), density.var(), density.support()) == (1, 1, (0, inf))


def test_mixture_with_a_point_mass_still_draws():
    x = Mixture([Gaussian(), Gaussian(5, 1e-30)]).sample(10**5, rng=0)
    assert stats.binomtest(int((x == 5).sum()), 10**5).pvalue > 1e-6


def test_parts_are_snapshots_that_set_params_reaches():
    inner = Gaussian()
    density = Mixture([inner, Gaussian(10).truncate(10)])
    before = density.mean()
    inner.loc = 100
    assert density.mean() == before
    density.set_params(components__0__loc=2, components__1__density__scale=3)
    assert density.mean() == pytest.approx((2 + 10 + 3 * np.sqrt(2 / np.pi)) / 2)
    assert density.get_params()["components__1__density__scale"] == 3
    with pytest.raises(ValueError, match="no parameter 'components__2__loc'"):
        density.set_params(components__2__loc=1)


@pytest.mark.parametrize(
    ("density", "low", "high", "x", "expected"),
    [
        (
            TWO_MODES,
            9,
            11,
            9.5,
            (stats.norm.sf([9, 9.5, 10.5, 11]) @ [1, -1, 1, -1])
            / 2
            / (stats.norm.sf(9) - stats.norm.sf(11)),
        ),
        (Beta(1e-20, 1e-20), 0.1, 0.9, 0.3, np.log(27 / 7) / np.log(81)),
        (
            Mixture([Poisson(1), Poisson(400)]),
            30,
            200,
            31,
            stats.poisson.pmf([30, 31], 1).sum()
            / (stats.poisson.sf(29, 1) + stats.poisson.cdf(200, 400)),
        ),
    ],
    ids=["valley", "two poles", "counts"],
)
def test_array_windows_in_which_the_tails_cancel(density, low, high, x, expected):
    windows = density.truncate([low, low], high)
    np.testing.assert_allclose(windows.cdf(x), expected, rtol=1e-10)
    np.testing.assert_allclose(windows.ppf(expected * (1 - 1e-10)), x, rtol=1e-7)
    check_sampler(windows.sampler(), n=2000)


def test_truncating_a_spaced_out_count_keeps_its_tail():
    assert (1000 * Geometric(0.5)).truncate(60_000).mean() == pytest.approx(61_000, rel=1e-13)
    assert (-(10**7) * Poisson(3)).truncate(high=-1).mean() == pytest.approx(3e7 / np.expm1(-3))
    with pytest.raises(ValueError, match="too far apart"):
        Mixture([1000 * Geometric(0.5)]).truncate(60_000)
    with pytest.raises(ValueError, match=r"2\*\*53"):
        Poisson(3).truncate(1e17)


def test_truncating_flat_cancelling_and_huge_laws():
    assert Uniform().truncate(0.2, 0.7).var() == pytest.approx(0.25 / 12, rel=1e-12)
    largest_of_three = SignedMixture([Exponential(rate=r) for r in (1, 2, 3)], [3, -3, 1])
    assert largest_of_three.truncate(0).mean() == pytest.approx(1 + 1 / 2 + 1 / 3, rel=1e-10)
    assert Cauchy().truncate(1e200, 3e200).var() == inf


@pytest.mark.parametrize("width", [1e-3, 2, inf])
def test_summaries_of_more_windows_than_tables(width):
    low = np.linspace(-9, 12, 1200).reshape(2, 600)
    many = Gaussian().truncate(low, low + width)
    got = np.array([many.mean(), many.std(), many.moment(3), many.entropy()]).reshape(4, -1)
    for k in range(0, 1200, 109):
        with mp.workdps(50):
            a, b = mp.mpf(low.item(k)), mp.mpf(min(low.item(k) + width, 100))
            mass = mp.ncdf(-a) - mp.ncdf(-b)
            edge = [(a**n * mp.npdf(a) - b**n * mp.npdf(b)) / mass for n in range(3)]
            mean, std = edge[0], mp.sqrt(1 + edge[1] - edge[0] ** 2)
            entropy = mp.log(mp.sqrt(2 * mp.pi * mp.e) * mass) + edge[1] / 2
            expected = np.array([mean, std, 2 * mean + edge[2], entropy], float)
        np.testing.assert_allclose(got[:, k], expected, rtol=1e-10, atol=1e-12 * float(std))


def test_windows_that_quadrature_cannot_settle_get_tables():
    low = np.r_[-0.7, np.linspace(0, 1, 1000)]  # Only the first holds the kink.
    first = stats.laplace.expect(lb=0) + stats.laplace.expect(lb=-0.7, ub=0)
    expected = np.r_[first / stats.laplace.sf(-0.7), low[1:] + 1]
    np.testing.assert_allclose(Laplace().truncate(low).mean(), expected, rtol=1e-10)
    means = Cauchy().truncate(np.r_[-inf, low], np.r_[inf, inf, low[1:] + 1]).mean()
    np.testing.assert_array_equal(means[:2], [np.nan, inf])
    with pytest.raises(ValueError, match="limit of 1000"):
        Cauchy().truncate(low).mean()


@pytest.mark.parametrize("family", [Weibull(0.01), Lognormal(1, 133)], ids=repr)
def test_a_refused_table_names_a_remedy_that_a_family_has(family):
    with pytest.raises(ValueError, match=r"family's truncate\(\)"):
        family.sample(1, method="table")
    assert family.truncate(1e-300, 1e300).sampler("table").u_error < 1e-10


@pytest.mark.parametrize("window", [(0, 2), (-1e-9, 0.5), (1.5, 1.51), (-3, 0), (0.25, inf)])
@pytest.mark.parametrize("upper", [False, True])
def test_quantiles_next_to_a_bound_keep_their_digits(window, upper):
    levels = [1e-30, 1e-12, 1e-6, 5e-4, 0.3, 1 - 1e-4, 1 - 1e-13]
    with mp.workdps(80):
        a, b = (mp.ncdf(end) for end in (window[::-1] if upper else window))
        expected = [float(mp.sqrt(2) * mp.erfinv(2 * (a + (b - a) * q) - 1)) for q in levels]
    for low in window[0], np.full(len(levels), window[0]):
        d = Gaussian().truncate(low, window[1])
        np.testing.assert_allclose((d.isf if upper else d.ppf)(levels), expected, rtol=1e-12)


def test_a_quantile_just_past_a_jump_next_to_the_bound():
    steps = Mixture([Uniform(-1, 1), Uniform(1e-6, 1 + 1e-6)], [2, 1])  # The pdf doubles at 1e-6.
    d = steps.truncate([0.0], 0.5)
    mass = 1 / 3 - 1e-6 / 3
    assert d.ppf((1e-6 / 3 + 2e-6 * 2 / 3) / mass) == pytest.approx(3e-6, rel=1e-9)


@pytest.mark.parametrize(
    ("apart", "low", "high", "q"),
    [(20, 9, 9.2, 0.49), (16, 7.9, 8.1, 0.1), (30, 14.9, 15.1, 0.75), (30, 15, np.inf, 1e-20)],
)
def test_an_array_of_windows_between_two_modes(apart, low, high, q):
    (x,) = Mixture([Gaussian(0), Gaussian(apart)]).truncate([low], [high]).ppf(q)

    def mass_to(end):
        return sum(mp.ncdf(mp.mpf(end) - mean) - mp.ncdf(mp.mpf(low) - mean) for mean in (0, apart))

    with mp.workdps(100):
        assert float(mass_to(x) / mass_to(high)) == pytest.approx(q, rel=1e-10, abs=0)


def test_a_windows_draws_do_not_depend_on_the_windows_beside_it():
    windows = Exponential().truncate(np.linspace(0, 3, 70001))
    np.testing.assert_array_equal(windows.sample(1, rng=0), windows.sample(2, rng=0)[:1])

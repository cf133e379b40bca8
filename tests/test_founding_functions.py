"""The four founding families' functions and summaries, against mpmath, to 1e-12."""

import mpmath as mp
import numpy as np
import pytest

import distkit
from distkit import Cauchy, Exponential, Gaussian, NegativeMixture
from distkit_negative_mixture import a_star

RTOL = 1e-12
LEVELS = [5e-324, 1e-300, 1e-100, 1e-20, 1e-9, 1e-3, 0.2, 0.3, 0.7, 0.9, 1 - 1e-6, 1 - 2**-53]


def exact(density):
    """pdf, cdf and sf."""
    p = {name: mp.mpf(float(getattr(density, name))) for name in density._positional or ["rate"]}
    if isinstance(density, Exponential):
        rate = p["rate"]
        return lambda x: (rate * mp.exp(-rate * x), -mp.expm1(-rate * x), mp.exp(-rate * x))
    loc, scale = p["loc"], p["scale"]
    if isinstance(density, Cauchy):
        return lambda x: (
            scale / mp.pi / ((x - loc) ** 2 + scale**2),
            mp.atan2(scale, loc - x) / mp.pi,
            mp.atan2(scale, x - loc) / mp.pi,
        )
    return lambda x: (mp.npdf(x, loc, scale), mp.ncdf(x, loc, scale), mp.ncdf(-x, -loc, scale))


def assert_close(got, expected, size=None):
    if abs(expected) > np.finfo(float).max:
        assert got == float(expected)
    else:
        assert abs(got - expected) <= RTOL * abs(expected if size is None else size) + 1e-322


SIMPLE = [
    *(
        family(*p)
        for family in (Gaussian, Cauchy)
        for p in [(0, 1), (-3.3, 0.07), (0, 1e-150), (1e99, 3e120)]
    ),
    *(Exponential(rate=rate) for rate in (1, 0.37, 1e-200, 1e250)),
]


@pytest.mark.parametrize("density", SIMPLE, ids=repr)
def test_functions(density):
    centre, width = density.median(), density.ppf(0.75) - density.median()
    far = [centre + sign * width * 10.0**k for k in (2, 4, 9, 40) for sign in (-1, 1)]
    for x in [*density.ppf(LEVELS), *density.isf(LEVELS), *far]:
        if not density.support()[0] < x < np.inf:
            continue
        pdf, cdf, sf = exact(density)(mp.mpf(x))
        logs = (
            mp.log(pdf),
            *(mp.log(p) if p < q else mp.log1p(-q) for p, q in [(cdf, sf), (sf, cdf)]),
        )
        for name, plain, logarithm in zip(("pdf", "cdf", "sf"), (pdf, cdf, sf), logs, strict=True):
            assert_close(getattr(density, name)(x), plain)
            size = max(abs(logarithm), 0.01) if name == "pdf" else None  # logpdf crosses zero.
            assert_close(getattr(density, f"log{name}")(x), logarithm, size)


@pytest.mark.parametrize("density", SIMPLE, ids=repr)
@pytest.mark.parametrize("name", ["ppf", "isf"])
def test_quantiles(density, name):
    for q in LEVELS[1:]:
        x = getattr(density, name)(q)
        if 1e-300 < abs(x) < np.inf:
            pdf, cdf, sf = exact(density)(mp.mpf(x))
            near, far = (cdf, sf) if name == "ppf" else (sf, cdf)
            assert abs(near - q if q < 0.5 else far - (1 - mp.mpf(q))) / pdf <= RTOL * abs(x)


@pytest.mark.parametrize(
    ("density", "name", "x", "expected"),
    [
        (Cauchy(), "cdf", -1e20, 3.1830988618379067e-21),
        (Cauchy(), "ppf", 1e-20, -3.1830988618379067e19),
        (Cauchy(), "ppf", 0.5, 0),
        (Exponential(), "ppf", 1e-20, 1e-20),
        (NegativeMixture(), "ppf", 1e-9, -18.1018487555088),
        (NegativeMixture(), "ppf", 0.5, -0.689484376430994),
        (NegativeMixture(), "ppf", 0.9999, 11.3250358180691),
    ],
)
def test_reference_values(density, name, x, expected):
    assert_close(getattr(density, name)(x), expected)


MIXTURES = [
    NegativeMixture(),
    NegativeMixture(a=NegativeMixture().a_star),
    NegativeMixture(a=0, sigma2=50),
    NegativeMixture(a=0.999, mu1=0, sigma1=1 / 0.999, mu2=0, sigma2=1),
    NegativeMixture(a=0.5, mu1=2, sigma1=1e-7, mu2=2, sigma2=1e-7),
]


@pytest.mark.parametrize("mix", MIXTURES, ids=repr)
def test_mixture_functions(mix):
    a, parts = mp.mpf(mix.a), (Gaussian(mix.mu1, mix.sigma1), Gaussian(mix.mu2, mix.sigma2))
    for x in mix.mu1 + mix.sigma1 * np.r_[-1e6, -300, -37, -9:9:0.37, 37, 45, 1e6]:
        terms = zip(*(exact(part)(mp.mpf(x)) for part in parts), strict=True)
        for name, (first, second) in zip(("pdf", "cdf", "sf"), terms, strict=True):
            value, size = (first - a * second) / (1 - a), (first + a * second) / (1 - a)
            assert_close(getattr(mix, name)(x), value, size)
            logarithm = mp.log(value)
            assert_close(getattr(mix, f"log{name}")(x), logarithm, abs(logarithm) + size / value)
    for q in (5e-324, 1e-305, 1e-200):
        assert_close(mix.logcdf(mix.ppf(q)), mp.log(q), 1e7 if mix.sigma1 < 1e-3 else None)


def test_mixture_at_its_defaults():
    mix = distkit.get("negative_mixture")
    got = mix.x_star, mix.a_star, mix.normalization, mix.mean(), mix.var()
    assert got == pytest.approx((1.125, 0.313137687604491929, 1.25, -0.25, 10.6875), rel=1e-15)
    assert a_star(Gaussian(0, 3), Gaussian(1, 1)) == mix.a_star

    def pdf(x):
        return (mp.npdf(x, 0, 3) - mp.mpf(0.2) * mp.npdf(x, 1, 1)) / (1 - mp.mpf(0.2))

    edges = [-60, -5, 0, 2, 5, 60]
    with mp.workdps(20):
        assert_close(mix.entropy(), mp.quad(lambda x: -pdf(x) * mp.log(pdf(x)), edges))
        assert_close(mix.moment(5), mp.quad(lambda x: x**5 * pdf(x), edges))


@pytest.mark.parametrize(("mu2", "sigma2", "expected"), [(0, 3, 1), (1, 3, 0), (0, 4, 0)])
def test_a_star_where_the_positive_part_is_no_wider(mu2, sigma2, expected):
    mix = NegativeMixture(a=0, mu2=mu2, sigma2=sigma2)
    assert mix.a_star == expected
    assert np.isnan(mix.x_star)


def test_mixture_touches_zero_at_a_star_and_is_refused_beyond():
    mix = NegativeMixture(a=0.313137687604491929)
    pdf = mix.pdf(mix.x_star + np.linspace(-1e-7, 1e-7, 1001))
    assert 0 <= pdf.min() <= pdf.max() < 1e-14
    for a in (0.32, 0.3131376876046, 1.5):
        with pytest.raises(ValueError, match=r"a_star = 0\.31313768760449"):
            NegativeMixture(a=a)
    with pytest.raises(ValueError, match="below 1"):
        NegativeMixture(a=1, mu2=0, sigma2=3)


def test_summaries():
    gaussian, exponential, cauchy = Gaussian(-2, 3), Exponential(rate=4), Cauchy(1, 2)
    assert [gaussian.moment(k) for k in range(5)] == [1, -2, 13, -62, 475]
    assert [exponential.moment(k) for k in range(4)] == [1, 1 / 4, 2 / 16, 6 / 64]
    assert_close(Exponential(rate=100).moment(300), mp.factorial(300) / mp.mpf(100) ** 300)
    assert_close(gaussian.entropy(), mp.log(2 * mp.pi * mp.e * 9) / 2)
    assert_close(exponential.median(), mp.log(2) / 4)
    assert_close(cauchy.entropy(), mp.log(8 * mp.pi))
    assert np.isnan([cauchy.mean(), cauchy.var(), cauchy.std(), cauchy.moment(3)]).all()
    assert (cauchy.moment(2), cauchy.median()) == (np.inf, 1)
    assert Gaussian(scale=1e200).std() == 1e200
    assert Gaussian().moment(999) == 0


@pytest.mark.parametrize("family", distkit.registry)
def test_functions_behave_like_ufuncs(family):
    params = {
        "categorical": {"weights": [1, 2, 3]},
        "signed_mixture": {"components": [Cauchy(), Gaussian()], "weights": [3, -1]},
    }.get(family, {})
    density, edge = distkit.get(family, **params), [np.nan, -np.inf, np.inf]
    expected = {"pdf": (0, 0), "cdf": (0, 1), "sf": (1, 0)}
    with np.errstate(all="raise"):
        for name, ends in expected.items():
            np.testing.assert_array_equal(getattr(density, name)(edge), [np.nan, *ends])
            np.testing.assert_array_equal(
                np.exp(getattr(density, f"log{name}")(edge)), [np.nan, *ends]
            )
            assert isinstance(getattr(density, name)(1), np.float64)
            assert getattr(density, name)(np.empty((0, 2))).shape == (0, 2)
            assert not np.isnan(
                getattr(density, f"log{name}")([-1.7e308, 0, 5e-324, 1.7e308])
            ).any()
        assert np.isnan(density.ppf([-0.1, 1.1, np.nan])).all()
        assert tuple(density.ppf([0, 1])) == tuple(density.isf([1, 0])) == density.support()


def affine(loc, scale):
    return scale * Gaussian() + loc


@pytest.mark.parametrize(
    "family",
    [Gaussian, Cauchy, distkit.Laplace, distkit.Logistic, distkit.Gumbel, distkit.StudentT, affine],
)
def test_a_distance_from_the_location_that_overflows(family):
    """Scaling by a power of two is exact, so the unit law is the reference."""
    unit, big = family(loc=-1, scale=1), 2.0**1023
    huge = family(loc=-big, scale=big)
    for name in "cdf", "sf", "logcdf", "logsf":
        assert getattr(huge, name)(big) == pytest.approx(getattr(unit, name)(1), rel=RTOL)
    assert huge.logpdf(big) == pytest.approx(unit.logpdf(1) - np.log(big), rel=RTOL)
    assert huge.pdf(big) * big == pytest.approx(unit.pdf(1), rel=1e-11)
    assert huge.ppf(unit.cdf(1.5)) == pytest.approx(1.5 * big, rel=1e-11)


def test_cauchy_tails_to_a_few_ulps():
    x = np.r_[np.linspace(-4, 4, 801), -np.geomspace(4, 1e300, 50)]
    expected = [float(mp.atan2(1, -mp.mpf(point)) / mp.pi) for point in x]
    np.testing.assert_allclose(Cauchy().cdf(x), expected, rtol=1e-15)

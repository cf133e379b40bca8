"""The gamma, chi-squared, beta, Student's t and inverse Gaussian families."""

import math

import mpmath as mp
import numpy as np
import pytest
from test_special import beta_logs, gamma_logs, logs

from distkit import Beta, ChiSquared, Gamma, InverseGaussian, StudentT
from distkit.testing import check_sampler

# Each reference gives the logs of the pdf, the cdf and the sf.


def gamma(x, shape, rate):
    z = rate * x
    return shape * mp.log(z) - z - mp.loggamma(shape) - mp.log(x), *gamma_logs(shape, z)


def beta(x, a, b):
    return (a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - mp.log(mp.beta(a, b)), *beta_logs(a, b, x)


def student_t(x, df, loc, scale):
    square = ((x - loc) / scale) ** 2
    logpdf = -(df + 1) / 2 * mp.log1p(square / df) - mp.log(scale * df**0.5 * mp.beta(df / 2, 0.5))
    tail = mp.exp(beta_logs(df / 2, 0.5, df / (df + square))[0]) / 2 if square else mp.mpf(0.5)
    return logpdf, *logs(tail, 1 - tail)[:: 1 if x < loc else -1]


@mp.workdps(400)
def inverse_gaussian(x, mu, shape):
    r = mp.sqrt(shape / x)
    z = r * (x / mu - 1)
    mirror = mp.exp(2 * shape / mu) * mp.ncdf(-z - 2 * r)
    return mp.log(mp.npdf(z) * r / x), *logs(mp.ncdf(z) + mirror, mp.ncdf(-z) - mirror)


REFERENCES = {
    Gamma: gamma,
    ChiSquared: lambda x, df: gamma(x, df / 2, mp.mpf(0.5)),
    Beta: beta,
    StudentT: student_t,
    InverseGaussian: inverse_gaussian,
}
DENSITIES = [
    *(Gamma(a, rate=r) for a, r in [(1e-8, 1), (0.3, 1e-200), (1, 3), (7, 1e200), (1e15, 0.1)]),
    ChiSquared(3),
    *(Beta(a, b) for a, b in [(1e-3, 2e-3), (0.5, 1), (2, 5), (0.02, 1e9), (300, 4), (1e14, 7e14)]),
    *(
        StudentT(*p)
        for p in [(1e-3, 0, 1), (0.1, 0, 1e-100), (1, 0, 1), (3, 2, 5), (250, 0, 1), (1e16, 0, 1)]
    ),
    *(InverseGaussian(*p) for p in [(1, 1), (1e17, 2.25), (2, 1e-3), (3, 1e14), (1e-90, 1e-89)]),
]
LEVELS = np.array([1e-250, 1e-20, 1e-3, 0.3, 0.5 - 1e-9, 0.9, 1 - 1e-12])


@mp.workdps(90)
def reference(density, x):
    params = [mp.mpf(value) for name, value in density.get_params().items() if name != "fixed"]
    return REFERENCES[type(density)](mp.mpf(x), *params)


def inside(density, x):
    low, high = density.support()
    return (low < x) & (x < high)


@pytest.mark.parametrize("density", DENSITIES, ids=repr)
def test_functions(density):
    x = np.r_[density.ppf(LEVELS), density.isf(LEVELS), 1e-300, 1e-30, 0.999, 1e30, -1e200]
    x = x[inside(density, x)]
    if isinstance(density, InverseGaussian):
        x = x[x > 1e-200]  # Where mpmath's erfc gives up.
    expected = np.array([reference(density, each) for each in x], float).T
    for name, logarithm in zip(("pdf", "cdf", "sf"), expected, strict=True):
        got = getattr(density, f"log{name}")(x)
        # Where the logpdf crosses zero, the last bit of x moves it by this much.
        atol = 2e-16 if name == "pdf" else 1e-300
        np.testing.assert_allclose(got, logarithm, rtol=1e-10, atol=atol, err_msg=name)
        with np.errstate(over="ignore"):
            plain = np.exp(logarithm)
        got = getattr(density, name)(x)
        np.testing.assert_allclose(got, plain, rtol=1e-10, atol=1e-300, err_msg=name)


@pytest.mark.parametrize("density", DENSITIES, ids=repr)
def test_quantiles(density):
    """The true quantile is within a factor 1 + 1e-11, or beyond the floats where ours is."""
    low, high = np.nextafter(density.support(), density.support()[::-1])
    for side, quantile in (1, density.ppf), (2, density.isf):
        for q, x in zip(LEVELS, quantile(LEVELS).tolist(), strict=True):
            ends = sorted([x * (1 - 1e-11) - 1e-320, x * (1 + 1e-11) + 1e-320])
            for end, below in zip(ends, (True, False), strict=True):
                if (end > low) if below else (end < high):
                    log_tail = reference(density, min(max(end, low), high))[side]
                    assert (log_tail < mp.log(q)) == (below == (side == 1)), (q, x)


@pytest.mark.parametrize("family", [Gamma, Beta, StudentT, InverseGaussian])
def test_quantiles_converge_everywhere(family):
    rng = np.random.default_rng(0)
    n = 20_000
    first, second = 10 ** (rng.uniform(-1, 1, (2, n)) * rng.choice([2, 6, 20, 140], (2, n)))
    params = [first] if family in (Gamma, StudentT) else [first, second]
    density, q = family(*params), 0.5 * 10 ** -(rng.random(n) * rng.choice([1, 20, 320], n))
    for quantile, log_tail in (density.ppf, density.logcdf), (density.isf, density.logsf):
        x = np.nan_to_num(quantile(q), nan=np.nan)  # Then one end is finite, and one infinite.
        with np.errstate(over="ignore"):
            ends = log_tail(x * (1 - 1e-11) - 1e-320), log_tail(x * (1 + 1e-11) + 1e-320)
        # A tail may be flat to rounding over many powers of ten.
        assert np.all(np.minimum(*ends) < np.log(q) + 1e-11)
        assert np.all(np.maximum(*ends) > np.log(q) - 1e-11)


def test_values_that_peers_get_wrong():
    assert StudentT(3).ppf(1e-250) == pytest.approx(-2.225769823822442e83, rel=1e-10)
    assert StudentT(3).logpdf(1e200) == pytest.approx(-1840.871738667524, rel=1e-10)
    assert Gamma(100).isf(1e-50) == pytest.approx(330.65575904365477, rel=1e-10)


def test_ends_of_the_support():
    shapes = [0.5, 1, 2]
    np.testing.assert_allclose(Gamma(shapes, rate=3).pdf(0), [math.inf, 3, 0])
    np.testing.assert_allclose(Beta(shapes, 3).pdf([[0], [1]]), [[math.inf, 3, 0], [0, 0, 0]])
    np.testing.assert_allclose(Beta(0.5, shapes).pdf(1), [math.inf, 0.5, 0])
    assert InverseGaussian().pdf(0) == 0


@mp.workdps(60)
def test_entropy_at_extreme_parameters():
    def of_gamma(a):
        return a + mp.loggamma(a) + (1 - a) * mp.digamma(a)

    for size in 0.2, 99.0, 101.0, 1e15:
        a, b = mp.mpf(size), mp.mpf(3)
        of_beta = mp.log(mp.beta(a, b)) + (a + b - 2) * mp.digamma(a + b)
        of_beta -= (a - 1) * mp.digamma(a) + (b - 1) * mp.digamma(b)
        of_t = (a + 1) / 2 * (mp.digamma((a + 1) / 2) - mp.digamma(a / 2))
        of_t += mp.log(mp.sqrt(a) * mp.beta(a / 2, 0.5))
        of_wald = mp.log(2 * mp.pi * mp.e / a) / 2 - 1.5 * mp.exp(2 * a) * mp.e1(2 * a)
        densities = Gamma(size), Beta(size, 3), StudentT(size), InverseGaussian(1, size)
        expected = np.array([of_gamma(a), of_beta, of_t, of_wald], float)
        np.testing.assert_allclose([d.entropy() for d in densities], expected, rtol=1e-10)


def test_moments():
    expected = mp.rf(2, 1000) / mp.mpf(400) ** 1000
    assert Gamma(2, rate=400).moment(1000) == pytest.approx(float(expected), rel=1e-10, abs=0)
    t = StudentT([1, 2, 3, 6], loc=-2, scale=3)
    np.testing.assert_allclose(t.mean(), [math.nan, -2, -2, -2])
    np.testing.assert_allclose(t.var(), [math.nan, math.inf, 27, 13.5])
    np.testing.assert_allclose(t.moment(3), [math.nan, math.nan, math.nan, -8 - 6 * 13.5])
    np.testing.assert_allclose(t.moment(4), [math.inf] * 3 + [16 + 24 * 13.5 + 81 * 13.5])


@pytest.mark.parametrize(
    "density",
    [
        Gamma(1e-3, rate=1e-250),
        Gamma(1e20),
        Gamma([0.01, 0.999, 1, 1e12]),
        Beta(1e-3, 1e-3),
        Beta(0.5, 1e15),
        Beta(0.4, 0.9),
        Beta(1, 1e9),
        Beta(0.2, 1),
        Beta([1e-3, 1, 0.4], [2e-3, 1, 30]),
        StudentT(0.1),
        StudentT(1e18),
        InverseGaussian(1e17, 2.25),
        InverseGaussian(1, 1e20),
    ],
    ids=repr,
)
def test_draws_at_extreme_parameters(density):
    check_sampler(density.sampler(), n=200_000)


@pytest.mark.parametrize(("a", "b"), [(1e-49, 1e-40), (1e-49, 3e-49), (1e-3, 1e-3)])
def test_beta_of_tiny_shapes_has_the_right_mean(a, b):
    n, mean = 10**5, a / (a + b)
    assert abs(Beta(a, b).sample(n, rng=0).mean() - mean) < 6 * math.sqrt(mean * (1 - mean) / n)


@pytest.mark.parametrize("density", [Beta(1, 0.12409377607517195), Beta(5, 0.02)], ids=repr)
def test_beta_table_with_a_pole_at_one(density):
    check_sampler(density.sampler("table"), n=50_000)


def test_a_draw_that_overflows_raises():
    with pytest.raises(ValueError, match="overflows"):
        StudentT(1e-3).sample(1000, rng=0)


def test_inverse_gaussian_of_huge_mean_is_positive():
    assert InverseGaussian(1e17, 2.25).sample(10**5, rng=0).min() > 0


@pytest.mark.parametrize("low", [50, 1e7])
def test_gamma_truncated_far_out(low):
    window = Gamma(2.5).truncate(low=low)
    x = window.sample(1000, rng=0)
    assert np.isfinite(x).all()
    assert x.min() >= low
    assert len(set(x)) == len(x)
    expected = mp.gammainc(2.5, low + 1) / mp.gammainc(2.5, low)
    assert window.sf(low + 1) == pytest.approx(float(expected), rel=1e-10)
    check_sampler(window.sampler(), n=50_000)


@pytest.mark.parametrize(
    ("family", "params"),
    [(StudentT, (1e-200,)), (Beta, (1e-200, 1)), (Beta, (1, 1e200)), (InverseGaussian, (1e305, 1))],
)
def test_what_cannot_be_drawn_is_refused(family, params):
    with pytest.raises(ValueError, match="must be"):
        family(*params)

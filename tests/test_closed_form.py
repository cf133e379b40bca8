"""The families with closed forms, against mpmath at the exact float64 inputs."""

import math

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import distkit


def _decay(z):
    """exp(-z), without the work that mpmath spends on an absurd z."""
    return mp.exp(-min(z, mp.mpf(10) ** 400))


def _log1mexp(z):
    return mp.log(-mp.expm1(-z)) if z < 1 else mp.log1p(-_decay(z))


def _exp(t):
    return mp.exp(min(t, 2000))


def _log_ndtr(z):
    if z > 0:
        return mp.log1p(-mp.exp(_log_ndtr(-z)))
    return mp.log(mp.ncdf(z)) if z > -1e20 else -z * z / 2


def _ndtri(q):
    if q >= 0.5:
        return -_ndtri(1 - q) if q > 0.5 else 0
    return mp.findroot(lambda z: _log_ndtr(z) - mp.log(q), stats.norm.ppf(float(q)))


# Each gives logpdf, logcdf and logsf.


def uniform(x, low, high):
    below, above = (x - low) / (high - low), (high - x) / (high - low)
    logs = [mp.log(p) if p < 0.5 else mp.log1p(-r) for p, r in ((below, above), (above, below))]
    return -mp.log(high - low), *logs


def lognormal(x, mu, sigma):
    z = (mp.log(x) - mu) / sigma
    return -z * z / 2 - mp.log(x * sigma * mp.sqrt(2 * mp.pi)), _log_ndtr(z), _log_ndtr(-z)


def weibull(x, shape, scale):
    y = mp.log(x / scale)
    z = _exp(shape * y)
    return mp.log(shape / scale) + (shape - 1) * y - z, _log1mexp(z), -z


def laplace(x, loc, scale):
    z = (x - loc) / scale
    tails = [t - mp.log(2) if t < 0 else mp.log1p(-_decay(t) / 2) for t in (z, -z)]
    return -abs(z) - mp.log(2 * scale), *tails


def logistic(x, loc, scale):
    z = (x - loc) / scale
    below, above = -mp.log1p(mp.exp(-z)), -mp.log1p(mp.exp(z))
    return below + above - mp.log(scale), below, above


def gumbel(x, loc, scale):
    z = (x - loc) / scale
    return -z - _exp(-z) - mp.log(scale), -_exp(-z), _log1mexp(_exp(-z))


def pareto(x, shape, scale):
    z = shape * mp.log(x / scale)
    return mp.log(shape / x) - z, _log1mexp(z), -z


def _log_of(p, rest):
    return mp.log(p) if p < 0.5 else mp.log1p(-rest)


# Of the probabilities below and above.
QUANTILES = {
    uniform: lambda p, r, a, b: a + p * (b - a) if p < r else b - r * (b - a),
    lognormal: lambda p, r, mu, s: mp.exp(mu + s * (_ndtri(p) if p < r else -_ndtri(r))),
    weibull: lambda p, r, k, s: s * (-_log_of(r, p)) ** (1 / k),
    laplace: lambda p, r, m, s: m + s * (mp.log(2 * p) if p < r else -mp.log(2 * r)),
    logistic: lambda p, r, m, s: m + s * mp.log(p / r),
    gumbel: lambda p, r, m, s: m - s * mp.log(-_log_of(p, r)),
    pareto: lambda p, r, k, s: s * mp.exp(-_log_of(r, p) / k),
}

PLACES = [(0, 1), (-3.7, 0.21), (0, 1e-300), (1e9, 1e-3), (-1e308, 1e306)]
POWERS = [(1, 1), (2.5, 3.1), (1e-3, 1e-200), (1e-12, 1), (1e12, 0.3), (40, 1e300), (0.5, 1e-300)]
PARAMETERS = {
    uniform: [(0, 1), (-0.3, 0.3), (-1, 1e-20), (1e9, 1e9 + 1e-3), (-8e307, 9e307), (0, 1e-305)],
    lognormal: [(0, 1), (2.3, 0.4), (0, 1e-12), (50.1, 1e-11), (-600, 1e-5), (1000, 300)],
    weibull: POWERS,
    laplace: PLACES,
    logistic: PLACES,
    gumbel: PLACES,
    pareto: POWERS,
}
CASES = [
    pytest.param(law, params, id=f"{law.__name__}{params}")
    for law, each in PARAMETERS.items()
    for params in each
]
LEVELS = [
    5e-324,
    1e-300,
    1e-40,
    1e-9,
    0.2,
    1 / math.e,
    0.5 - 2**-54,
    0.5,
    1 - 1 / math.e,
    1 - 1e-15,
]
FAR = [5e-324, 1e-200, 1e-20, 0.7, 800, 1e20, 1e200, 1.7e308]


def build(name, *params):
    return distkit.registry[name](*params)


def assert_right(got, expected, message="", atol=1e-320):
    with np.errstate(over="ignore"):
        expected = np.array(expected, dtype=object).astype(float)
    assert_allclose(got, expected, rtol=1e-10, atol=atol, err_msg=message)


@pytest.mark.parametrize(("law", "params"), CASES)
def test_functions(law, params):
    density = build(law.__name__, *params)
    low, high = density.support()
    x = np.r_[density.ppf(LEVELS), density.isf(LEVELS), FAR, np.negative(FAR)]
    x = np.r_[x, np.nextafter([low, high], [high, low])]
    x = x[(low < x) & (x < high)]
    logs = zip(*(law(mp.mpf(each), *map(mp.mpf, params)) for each in x), strict=True)
    for name, expected in zip(("pdf", "cdf", "sf"), logs, strict=True):
        # Where the pdf crosses 1, its logarithm is what is left of z against log(scale).
        crosses = name == "pdf" and PARAMETERS[law] is PLACES
        atol = np.spacing(abs(math.log(params[1]))) if crosses else 1e-320
        assert_right(getattr(density, f"log{name}")(x), expected, f"log{name}", atol)
        assert_right(getattr(density, name)(x), [_decay(-each) for each in expected], name)


@pytest.mark.parametrize(("law", "params"), CASES)
def test_quantiles(law, params):
    density, exact = build(law.__name__, *params), list(map(mp.mpf, params))
    levels = list(map(mp.mpf, LEVELS))
    assert_right(density.ppf(LEVELS), [QUANTILES[law](q, 1 - q, *exact) for q in levels], "ppf")
    assert_right(density.isf(LEVELS), [QUANTILES[law](1 - q, q, *exact) for q in levels], "isf")


def test_logistic_logpdf_far_to_the_left():
    assert distkit.get("logistic").logpdf(-800) == -800


def test_density_on_the_bound():
    assert distkit.Weibull([0.5, 1, 2], 4).pdf(0) == pytest.approx([math.inf, 0.25, 0])
    assert distkit.Lognormal().pdf(0) == 0
    assert distkit.Pareto(3, 2).pdf(2) == pytest.approx(1.5)


def _from_cumulants(n, cumulant):
    cumulants, moments = [None, *map(cumulant, range(1, n + 1))], [1]
    for k in range(1, n + 1):
        terms = (math.comb(k - 1, j - 1) * cumulants[j] * moments[k - j] for j in range(1, k + 1))
        moments.append(mp.fsum(terms))
    return moments[n]


def _by_cumulants(mean, weight):
    def moment(n, m, s):
        return _from_cumulants(
            n, lambda k: m + mean * s if k == 1 else math.factorial(k - 1) * weight(k) * s**k
        )

    return moment


MOMENTS = {
    uniform: lambda n, a, b: (b ** (n + 1) - a ** (n + 1)) / (n + 1) / (b - a),
    lognormal: lambda n, mu, s: mp.exp(n * mu + (n * s) ** 2 / 2),
    weibull: lambda n, k, s: s**n * mp.gamma(1 + n / k),
    laplace: _by_cumulants(0, lambda k: 0 if k % 2 else 2),
    logistic: _by_cumulants(0, lambda k: 0 if k % 2 else 2 * mp.zeta(k)),
    gumbel: _by_cumulants(mp.euler, mp.zeta),
    pareto: lambda n, k, s: k * s**n / (k - n) if k > n else mp.inf,
}


@pytest.mark.parametrize(("law", "params"), [*CASES, (gumbel, (-15, 1)), (weibull, (51, 1))])
def test_moments(law, params):
    density, orders = build(law.__name__, *params), [1, 2, 3, 4, 7, 50, 61]
    with mp.workdps(100):
        moments = [MOMENTS[law](n, *map(mp.mpf, params)) for n in orders]
        var = moments[1] - moments[0] ** 2 if mp.isfinite(moments[1]) else mp.inf
    assert_right([density.moment(n) for n in orders], moments)
    assert_right([density.mean(), density.var(), density.std()], [moments[0], var, mp.sqrt(var)])


def test_highest_moment_whose_factors_overflow():
    assert_right(distkit.Laplace(0, 0.003).moment(1000), mp.factorial(1000) * mp.mpf(0.003) ** 1000)


def test_gumbel_moments_with_and_without_cancellation():
    locs = [[-15, 2], [0, -20]]
    expected = [[MOMENTS[gumbel](50, mp.mpf(m), mp.mpf(1)) for m in row] for row in locs]
    assert_right(distkit.Gumbel(locs).moment(50), expected)


@pytest.mark.parametrize(
    ("law", "params", "low", "high"),
    [
        (laplace, (0, 1), 1e9, 1e9 + 3),
        (laplace, (0.5, 1), -1, 3),
        (logistic, (0, 1), -1e9 - 3, -1e9),
        (gumbel, (0, 1), 1e9, 1e9 + 3),
        (gumbel, (0, 1), -15.000001, -15),
        (weibull, (2, 1), 1e4, 1e4 + 2e-4),
        (weibull, (1, 1), 0, 2),
        (weibull, (2.5, 1), 0, 1e-3),
        (lognormal, (0, 1e-4), 3, 3 + 1e-7),
        (lognormal, (0, 1), 0, 0.5),
        (pareto, (1e7, 1), 5, 5 + 1e-6),
    ],
)
def test_far_windows(law, params, low, high):
    def logpdf(x):
        return law(mp.mpf(x), *map(mp.mpf, params))[0]

    x, top = low + 0.5 * (high - low), logpdf(high)
    mass = mp.quad(lambda t: mp.exp(logpdf(t) - top), mp.linspace(low, high, 9), maxdegree=4)
    window = build(law.__name__, *params).truncate(low, high)
    assert_right(window.pdf(x), mp.exp(logpdf(x) - top) / mass)


@pytest.mark.parametrize("name", ["weibull", "pareto"])
@pytest.mark.parametrize("shape", [0.5, 1, 2, [0.5, 1, 2, 3.3]])
def test_shapes_with_a_shortcut_draw_the_same_as_their_neighbours(name, shape):
    nearby = np.multiply(shape, 1 + 1e-14)
    assert_right(*(build(name, each, 1.7).sample(100, rng=0) for each in (shape, nearby)))


def test_narrow_lognormals_keep_their_own_parameters():
    mu, sigma = np.array([50.1, 0, -600]), np.array([1e-11, 1, 1e-5])
    z = (np.log(distkit.Lognormal(mu, sigma).sample(40_000, rng=0)) - mu) / sigma
    assert np.abs(z.mean(axis=0)).max() < 0.03  # Six standard errors.
    assert np.abs(z.std(axis=0) - 1).max() < 0.03


@pytest.mark.parametrize("params", [(1, 1), (2, 1), (-1e308, 1e308), ([0, 3], 2)])
def test_uniform_refuses_bad_ends(params):
    with pytest.raises(ValueError, match="Uniform: low must be"):
        distkit.Uniform(*params)


@pytest.mark.parametrize(
    ("name", "params"), [("pareto", (1e-3, 1)), ("weibull", (1e-4, 1)), ("lognormal", (800, 1))]
)
def test_a_draw_that_overflows_raises(name, params):
    with pytest.raises(ValueError, match="overflows"):
        build(name, *params).sample(1000, rng=0)


@pytest.mark.parametrize(
    ("kernel", "shift"),
    [
        (lambda x: -x, 0),
        (lambda x, b: b - x, 2),
        (lambda x, c, a: c - a - x, 3),
        (lambda x, b, c, a: b * c - a - x, 7),
    ],
)
def test_a_formula_gets_the_parameters_that_it_names(kernel, shift):
    class Shifted(distkit.Density):
        a: distkit.Parameter = distkit.parameter(default=1.0)
        b: distkit.Parameter = distkit.parameter(default=2.0)
        c: distkit.Parameter = distkit.parameter(default=4.0)

        _logpdf = distkit.formula(kernel)

        def _support(self):
            return shift, math.inf

    x = np.array([-1.0, 10.0])  # With a point outside, the hook is looked up by its name.
    assert_allclose(Shifted().logpdf(x), stats.expon(shift).logpdf(x))


def test_a_formula_refuses_a_kernel_that_does_not_fit():
    with pytest.raises(TypeError, match="a location and a scale"):
        distkit.formula(lambda x, rate: x, mirrored=True)
    with pytest.raises((TypeError, RuntimeError)) as caught:  # Python 3.11 wraps the error.
        type("Typo", (distkit.Gaussian,), {"_cdf": distkit.formula(lambda x, loc, sigma: x)})
    assert "_cdf takes 'sigma'" in str(caught.value.__cause__ or caught.value)

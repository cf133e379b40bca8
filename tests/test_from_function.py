"""Any function becomes a distribution: right, or refused with a reason."""

import math
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import special, stats
from scipy.stats import qmc

import distkit
from distkit import from_logpdf, from_pdf
from distkit.testing import check_density, check_sampler

inf = np.inf
REALS, POSITIVE, UNIT = (-inf, inf), (0, inf), (0, 1)


def bell(x, loc=0, scale=1):
    return np.exp(-(((x - loc) / scale) ** 2) / 2) / scale


def gaussians(*terms):
    """The cdf and sf of a mixture of (weight, loc, scale)."""
    return tuple(
        lambda x, sign=sign: sum(w * special.ndtr(sign * (x - m) / s) for w, m, s in terms)
        for sign in (1, -1)
    )


def tails_of(dist):
    return dist.cdf, dist.sf


def pole(at, background=0):
    def area(x):
        return 2 * np.sign(x - at) * np.sqrt(abs(x - at)) + background * x

    def cdf(x):
        return (area(x) - area(0)) / (area(1) - area(0))

    return from_pdf, lambda x: abs(x - at) ** -0.5 + background, UNIT, (cdf, None)


def modes(*terms):
    return from_pdf, lambda x: sum(w * bell(x, m, s) for w, m, s in terms), REALS, gaussians(*terms)


def power_of_x(exponent, support):
    def outer(x):
        return x ** (1 + exponent)

    def inner(x):
        return -np.expm1((1 + exponent) * np.log(x))

    return (
        from_pdf,
        lambda x: x**exponent,
        support,
        (outer, inner) if exponent > -1 else (inner, outer),
    )


def likelihood(data):
    """On an array as long as the data, or of any length for one datum, it is wrong in silence."""
    n = len(data) + 1
    return (
        from_logpdf,
        lambda m: -np.sum((np.array(data) - m) ** 2) / 2 - m**2 / 2,
        REALS,
        gaussians((1, sum(data) / n, n**-0.5)),
    )


CASES = {
    "modes at 0 and 20": modes((0.5, 0, 1), (0.5, 20, 1)),
    "modes at 0 and 1000": modes((0.5, 0, 1), (0.5, 1000, 1)),
    "three far modes": modes((0.2, -54321.5, 1), (0.3, 7, 0.01), (0.5, 2e6, 1)),
    "a lone far mode": modes((1, 1234567, 1)),
    "scale 1e-12": modes((1, 0, 1e-12)),
    "scale 1e12": modes((1, 0, 1e12)),
    "scale 3e200": modes((1, 0, 3e200)),
    "spike": modes((0.99, 0, 1), (0.01, 0.7371, 1e-4)),
    "spike off the grid": modes((0.99, 500, 1), (0.01, 497.38197, 1e-4)),
    "far, in logs": (from_logpdf, lambda x: -((x - 1e6) ** 2) / 2, REALS, gaussians((1, 1e6, 1))),
    "500 floats wide": (
        from_logpdf,
        lambda x: -((x - 1e13) ** 2) / 2,
        REALS,
        gaussians((1, 1e13, 1)),
    ),
    "far apart, in logs": (
        from_logpdf,
        lambda x: np.logaddexp(-x * x / 2, -((x - 123456789) ** 2) / 2),
        REALS,
        gaussians((0.5, 0, 1), (0.5, 123456789, 1)),
    ),
    "offset": (from_logpdf, lambda x: -(x**2) / 2 - 5000, REALS, gaussians((1, 0, 1))),
    "x^-0.9": power_of_x(-0.9, UNIT),
    "x^-1.1": power_of_x(-1.1, (1, inf)),
    "pole at 1": (from_pdf, lambda x: (1 - x) ** -0.75, UNIT, tails_of(stats.beta(1, 0.25))),
    "inner pole": pole(0.3),
    "inner pole off the grid": pole(math.pi / 7),
    "faint pole": pole(math.pi / 7, background=1e4),
    "one-sided pole": (
        from_pdf,
        lambda x: np.where(x > 1 / 3, (x - 1 / 3) ** -0.5, 0),
        UNIT,
        (lambda x: np.sqrt(np.maximum(x - 1 / 3, 0) / (1 - 1 / 3)), None),
    ),
    "gap": (
        from_pdf,
        lambda x: (x <= 1) | (x >= 2),
        (0, 3),
        (
            lambda x: (np.minimum(x, 1) + np.maximum(x - 2, 0)) / 2,
            lambda x: (np.minimum(3 - x, 1) + np.maximum(1 - x, 0)) / 2,
        ),
    ),
    "zeros": (
        from_pdf,
        lambda x: np.sin(x) ** 2,
        (0, 6 * np.pi),
        (lambda x: (x - np.sin(2 * x) / 2) / (6 * np.pi), None),
    ),
    "jump": (from_pdf, lambda x: np.where(x > 0, np.exp(-x), 0), REALS, tails_of(stats.expon())),
    "kink": (from_logpdf, lambda x: -abs(x - np.e), REALS, tails_of(stats.laplace(np.e))),
    "small constant": (
        from_pdf,
        lambda x: 1e-4 * stats.norm.pdf(x, 936, 622),
        (-2100, 3900),
        (stats.truncnorm(-3036 / 622, 2964 / 622, 936, 622).cdf, None),
    ),
    "overflows far out": (
        from_pdf,
        lambda x: x**2 * np.exp(-x),
        POSITIVE,
        tails_of(stats.gamma(3)),
    ),
    "nan far out": (
        from_pdf,
        lambda x: np.exp(x) / (1 + np.exp(x)) ** 2,
        REALS,
        tails_of(stats.logistic()),
    ),
    "heavy": (from_pdf, lambda x: 1 / (1 + x**2), REALS, tails_of(stats.cauchy())),
    "cancels": (from_pdf, lambda x: 1 - np.tanh(x) ** 2, REALS, (stats.logistic(0, 0.5).cdf, None)),
    "0 / 0": (from_pdf, lambda x: bell(x) * (x - 1) / (x - 1), REALS, gaussians((1, 0, 1))),
    "cancels at 0": (
        from_pdf,
        lambda x: x / (np.exp(x) - 1),
        POSITIVE,
        (lambda x: special.spence(np.exp(-x)) * 6 / np.pi**2, None),
    ),
    "revives far out": (
        from_pdf,
        lambda x: (1 - (x / np.sqrt(10 + x**2)) ** 2) ** 5.5,
        REALS,
        (stats.t(10).cdf, None),
    ),
    "-1e300 for log(0)": (
        from_logpdf,
        lambda x: np.where(x > 0, -x, -1e300),
        REALS,
        tails_of(stats.expon()),
    ),
    "likelihood": likelihood([1.5, 2, 7]),
    "likelihood of one datum": likelihood([1.5]),
    "takes a vector": (from_logpdf, lambda x: -(x[0] ** 2) / 2, REALS, gaussians((1, 0, 1))),
    "math module": (from_pdf, lambda x: x**2 * math.exp(-x), POSITIVE, tails_of(stats.gamma(3))),
    "scalar branches": (
        from_pdf,
        lambda x: math.exp(-x) if x > 0 else 0,
        REALS,
        tails_of(stats.expon()),
    ),
    "np.vectorize": (
        from_pdf,
        np.vectorize(lambda x: math.exp(-x) if x > 0 else 0),
        REALS,
        tails_of(stats.expon()),
    ),
    "constant": (from_pdf, lambda x: 7, (2, 5), tails_of(stats.uniform(2, 3))),
    "changes its argument": (
        from_logpdf,
        lambda x: np.negative(x, out=x),
        POSITIVE,
        tails_of(stats.expon()),
    ),
}

_rng = np.random.default_rng(0)
_TAILS = 10 ** _rng.uniform(-15, -0.31, 10_000)
_DYADIC = np.arange(1, 256) / 256
U = np.sort(np.r_[_rng.random(30_000), _TAILS, 1 - _TAILS, _DYADIC, np.nextafter(_DYADIC, 0)])


def assert_within_bounds(density, cdf, sf):
    """The table's promise: 1e-12, and 1e-8 of the tail, give or take one float step."""
    x, (low, high) = density.sampler("table").transform(U), density.support()
    before, after = np.maximum(np.nextafter(x, -inf), low), np.minimum(np.nextafter(x, inf), high)
    assert (np.diff(x) >= 0).all()
    with np.errstate(all="ignore"):
        error = np.maximum(cdf(before) - U, U - cdf(after))
        assert error.max() <= 1e-12
        if sf:
            assert (error / U).max() <= 1e-8
            assert (np.maximum(sf(after) - (1 - U), (1 - U) - sf(before)) / (1 - U)).max() <= 1e-8


@pytest.mark.parametrize("case", CASES)
def test_table_keeps_its_promise(case):
    build, function, support, tails = CASES[case]
    density = build(function, support)
    assert_within_bounds(density, *tails)
    assert density.sampler().table.nbytes < 2e6
    if case != "500 floats wide":
        assert density.sampler().u_error <= 1e-12


@pytest.mark.parametrize(
    "case",
    ["modes at 0 and 1000", "x^-0.9", "x^-1.1", "inner pole", "gap", "jump", "spike", "heavy"],
)
def test_is_a_full_density(case):
    build, function, support, _ = CASES[case]
    density = build(function, support)
    check_density(density)
    check_sampler(density.sampler(), n=10**6)


@pytest.mark.parametrize(
    ("function", "support", "area"),
    [
        (lambda x: np.sqrt(x) / (np.exp(x) - 1), POSITIVE, special.gamma(1.5) * special.zeta(1.5)),
        (lambda x: (1 - math.cos(x)) / x**2, (0, 2 * np.pi), special.sici(2 * np.pi)[0]),
        (lambda x: (1 - np.exp(-x * x / 2)) / x**2, REALS, math.sqrt(2 * np.pi)),
        (lambda x: x**-0.99 * (1 - x) ** -0.99, UNIT, special.beta(0.01, 0.01)),
        (lambda x: x**30 / (1 + x) ** 31.5, POSITIVE, special.beta(31, 0.5)),  # 0 beyond 6e9.
        # These three stop on purpose, and nothing may be added to them.
        (lambda x: (x > 1e-8) * x**-0.5, UNIT, 2 - 2e-4),
        (lambda x: x**-2.0 / (1 + np.exp(x - 1.05e6)), (1, inf), 1 - 1 / 1.05e6),
        (
            lambda x: (x < 1e6) * x**30 / (1 + x) ** 31.5,
            POSITIVE,
            special.beta(31, 0.5) * special.betaincc(0.5, 31, 1 / (1 + 1e6)),
        ),
    ],
)
def test_mass_that_floats_lose_is_restored(function, support, area):
    assert math.exp(from_pdf(function, support).log_integral) == pytest.approx(area, rel=1e-10)


def test_a_tail_that_overflow_cuts_off_still_diverges():
    assert from_pdf(lambda x: x**30 / (1 + x) ** 31.5, POSITIVE).mean() == inf


def test_a_tail_of_rounding_noise_still_has_a_cdf():
    density = from_pdf(lambda x: (1 - x / np.sqrt(1 + x**2)) ** 3, POSITIVE)
    # Far out the function is x^-6 / 8, and its area is 5 - 3 pi / 2.
    assert density.sf(5000) == pytest.approx(5000.0**-5 / 40 / (5 - 1.5 * np.pi), rel=1e-5, abs=0)


@pytest.mark.parametrize("loc", [0.0314159, -1.0049, 104.5, -10_024.9, 104_999.0, 1.049e17])
def test_the_search_finds_modes_as_narrow_as_the_guide_says(loc):
    scale = abs(loc) / (7000 if abs(loc) < 1e5 else 700)
    density = from_pdf(lambda x: bell(x, 0, 1e-6) + bell(x, loc, scale))
    assert density.cdf(loc / 2) == pytest.approx(0.5, abs=1e-12)


def test_points_name_what_is_too_narrow_to_find():
    _, function, _, tails = modes((0.99, 0, 1), (0.01, 0.7371, 1e-9))
    assert_within_bounds(from_pdf(function, points=[0.7371]), *tails)


def test_draws_never_call_the_function_or_fall_in_a_gap():
    calls = []
    density = from_pdf(lambda x: calls.append(x) or (x <= 1) | (x >= 2), (0, 3))
    calls.clear()
    x = np.r_[density.sample(10**6, rng=0), density.ppf(0.5 + np.arange(-5000, 5000) * 2.0**-53)]
    assert not calls
    assert not ((x > 1 + 1e-12) & (x < 2 - 1e-12)).any()


def test_functions_and_summaries():
    density, peer = from_logpdf(lambda x: 4 * np.log(x) - x + 700, POSITIVE), stats.gamma(5)
    assert density.log_integral == pytest.approx(700 + math.log(24), rel=1e-15)
    x, q = np.array([1e-40, 1e-3, 1, 5, 30, 600]), np.array([1e-250, 1e-20, 1e-3, 0.5, 0.9])
    for name in ("pdf", "logpdf", "cdf", "logcdf", "sf", "logsf", "ppf", "isf"):
        at = q if name in ("ppf", "isf") else x
        np.testing.assert_allclose(getattr(density, name)(at), getattr(peer, name)(at), rtol=1e-10)
    got = density.mean(), density.var(), density.moment(7), density.entropy()
    assert got == pytest.approx((5, 5, math.factorial(11) / 24, peer.entropy()), rel=1e-11)
    gaussian = from_logpdf(lambda x: -x * x / 2)
    np.testing.assert_allclose(
        gaussian.logcdf([-40, -1e4]), special.log_ndtr([-40, -1e4]), rtol=1e-12
    )


@pytest.mark.parametrize("df", [0.5, 1, 1.5, 2, 2.05, 4, 20])
def test_moments_diverge_where_they_should(df):
    density = from_pdf(lambda x: (1 + x**2 / df) ** (-(df + 1) / 2))
    np.testing.assert_allclose(density.mean(), 0 if df > 1 else np.nan, atol=1e-12)
    np.testing.assert_allclose(
        density.var(), df / (df - 2) if df > 2 else inf if df > 1 else np.nan, rtol=1e-10
    )
    assert density.moment(20) == inf


@pytest.mark.parametrize(
    ("function", "support", "message"),
    [
        (lambda x: 1 / x, (1, inf), "not integrable"),
        (lambda x: 1 / x, UNIT, r"not integrable: next to x = 0\.0"),
        (lambda x: 1 / abs(x - math.pi / 7), UNIT, r"not integrable: next to x = 0\.448"),
        (lambda x: 1 / x**2, UNIT, "not integrable"),
        (lambda x: 1, REALS, "not integrable"),
        (lambda x: 1 / np.sqrt(1 + x**2), REALS, "not integrable"),  # It overflows to 0 at 1e154.
        (np.exp, POSITIVE, "infinite at x = 710"),
        (lambda x: 1 / (x * np.log(x) ** 2), (3, inf), "no power law"),
        (np.sin, (0, 6), r"negative at x = 4\.7"),
        (lambda x: -bell(x), REALS, "negative at x"),
        (lambda x: np.where(x > 0, np.nan, bell(x)), REALS, "nan at x"),
        (lambda x: np.where(abs(x - 0.55555) < 2e-3, np.nan, bell(x)), REALS, r"nan at x = 0\.55"),
        (lambda x: math.sqrt(1 - x * x), REALS, "nan at x.*support="),
        (np.zeros_like, REALS, "zero at all.*points="),
        (lambda x: np.exp(-x * x / 2 - 700), REALS, "underflow.*from_logpdf"),
        (lambda x: np.sinc(x) ** 2, REALS, "limit of 2,000,000 evaluations"),
        (lambda x: np.ones((np.size(x), 2)), UNIT, "wrong shape"),
        (lambda x: x[:-1], UNIT, "wrong shape"),
        (lambda x: None, UNIT, "wrong shape or type"),
        (bell, (1, 1), "empty"),
        (bell, (0, 1, 2), "pair"),
    ],
)
def test_refusals(function, support, message):
    with pytest.raises(ValueError, match=message):
        from_pdf(function, support)


def test_an_offset_that_leaves_no_digits_is_refused():
    with pytest.raises(ValueError, match="under 6 digits"):
        from_logpdf(lambda x: -x * x - 1e13)


def test_a_slow_function_is_stopped(monkeypatch):
    monkeypatch.setattr("distkit.numerics.integrand.MOST_SECONDS", 0)
    with pytest.raises(ValueError, match="too slow"):
        from_pdf(bell)


def test_a_hopelessly_slow_function_is_stopped_long_before_the_limit(monkeypatch):
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)

    def slow(x):
        clock.now += 0.05 * np.size(x)
        return bell(x)

    monkeypatch.setattr("distkit.numerics.integrand.time", clock)
    with pytest.raises(ValueError, match="too slow for the limit of 30 s"):
        from_pdf(slow)
    assert clock.now < 10


@pytest.mark.parametrize("error", [KeyError("mine"), ValueError("mine")])
def test_the_functions_own_error_reaches_the_caller(error):
    def function(x):
        raise error

    with pytest.raises(type(error)) as caught:
        from_pdf(function)
    assert caught.value is error


def test_pickles_by_its_function():
    density = from_pdf(bell, (0, None), points=1)
    assert pickle.loads(pickle.dumps(density)).sample(rng=0) == density.sample(rng=0)


class Kumaraswamy(distkit.Density):
    a: distkit.Parameter = distkit.parameter(default=2.0, above=0)
    b: distkit.Parameter = distkit.parameter(default=2.0, above=0)

    def _support(self):
        return 0.0, 1.0

    def _logpdf(self, x):
        return (
            np.log(self.a * self.b)
            + special.xlogy(self.a - 1, x)
            + special.xlog1py(self.b - 1, -(x**self.a))
        )


@pytest.mark.parametrize("params", [(2, 2), (0.3, 5), (4, 0.5), ([1, 2, 3], [[1], [7]])], ids=str)
def test_a_family_with_only_a_logpdf(params):
    density = Kumaraswamy(*params)
    a, b = density.a, density.b
    np.testing.assert_allclose(density.cdf(0.3), 1 - (1 - 0.3**a) ** b, rtol=1e-11)
    np.testing.assert_allclose(density.mean(), b * special.beta(1 + 1 / a, b), rtol=1e-11)
    check_density(density)
    check_sampler(density.sampler(), n=10**5)


def test_too_many_tables_are_refused_at_once():
    many = Kumaraswamy(np.linspace(1, 2, 1001))
    assert many.pdf(0.5).shape == (1001,)
    for call in (many.sample, many.mean, lambda: many.cdf(0.5)):
        with pytest.raises(ValueError, match="limit of 1000"):
            call()


def test_a_family_that_is_not_normalised_is_refused():
    class Doubled(Kumaraswamy):
        def _logpdf(self, x):
            return super()._logpdf(x) + np.log(2)

    with pytest.raises(ValueError, match="integrates to 2, not 1"):
        Doubled().sample()


@pytest.mark.parametrize(
    "density",
    [distkit.Gaussian(), distkit.NegativeMixture(), distkit.Cauchy([0, 5]), from_pdf(bell)],
    ids=["gaussian", "mixture", "array", "function"],
)
def test_quasi_random_draws_are_quantiles_of_the_points(density):
    def engine():
        return qmc.Sobol(math.prod(density.batch_shape), scramble=False)

    points = np.maximum(engine().random(64), 2.0**-53).reshape(64, *density.batch_shape)
    np.testing.assert_allclose(
        density.sample(64, rng=engine()), density.ppf(points), rtol=1e-10, atol=1e-11
    )


@pytest.mark.parametrize(
    ("d", "options", "message"),
    [
        (1, {"method": "ziggurat"}, "need an inversion"),
        (1, {"offset": 1}, "offset"),
        (2, {}, "d=2"),
    ],
)
def test_bad_use_of_an_engine(d, options, message):
    engine = qmc.Halton(d, rng=0)
    with pytest.raises(ValueError, match=message):
        distkit.Gaussian().sample(8, rng=engine, **options)
    assert engine.num_generated == 0

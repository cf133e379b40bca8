"""The discrete families, against mpmath, and discrete laws in composites."""

import mpmath as mp
import numpy as np
import pytest
from scipy import special, stats

import distkit
from distkit import Binomial, Categorical, Geometric, Mixture, NegativeBinomial, Poisson
from distkit.kernels import elementwise, inline, where
from distkit.testing import check_density, check_sampler
from distkit_discrete._binomial import hat as binomial_hat
from distkit_discrete._poisson import hat as poisson_hat


def logpmf(density, k):
    lg, k = mp.loggamma, mp.mpf(k)
    if isinstance(density, Poisson):
        return k * mp.log(density.rate) - density.rate - lg(k + 1)
    p = mp.mpf(density.p)
    if isinstance(density, Geometric):
        return mp.log(p) + (k - 1) * mp.log1p(-p)
    n = mp.mpf(float(density.n))
    if isinstance(density, Binomial):
        return lg(n + 1) - lg(k + 1) - lg(n - k + 1) + k * mp.log(p) + (n - k) * mp.log1p(-p)
    return lg(k + n) - lg(n) - lg(k + 1) + n * mp.log(p) + k * mp.log1p(-p)


def tail(density, k, step):
    """The sum from k outward; for a wide law, by Euler and Maclaurin."""
    (low, high), total, std = density.support(), 0, density.std()
    if std > 1000:
        start, top = mp.mpf(k) - step / 2, logpmf(density, k)
        edges = [start + step * std * t for t in (0, 0.02, 0.1, 0.5, 2, 6, 20, 90)]
        with mp.workdps(40):
            area = mp.quad(
                lambda x: mp.exp(logpmf(density, x) - top), edges, method="gauss-legendre"
            )
        return abs(area) * mp.exp(top)
    while low <= k <= high:
        term = mp.exp(logpmf(density, k))
        total, k = total + term, k + step
        if term < 1e-17 * total:
            break
    return total


LAWS = [
    *(Poisson(rate) for rate in (1e-200, 0.3, 12.5, 1000, 5e15)),
    *(
        Binomial(*p)
        for p in [(7, 0.3), (1000, 0.999), (16000000, 3.1444753148558566e-10), (2**53, 0.37)]
    ),
    *(Geometric(p) for p in (0.1, 1 - 1e-9)),
    *(
        NegativeBinomial(*p)
        for p in [(1e-8, 0.4), (2.5, 0.2), (1e12 + 0.3, 0.1), (1e15, 1 - 1e-14)]
    ),
]


@pytest.mark.parametrize("density", LAWS, ids=repr)
def test_functions(density):
    low, high = density.support()
    z = np.array([-45, -6, -1, 0, 2, 8, 60, 300])
    for k in np.unique(
        np.clip(np.floor(density.mean() + z * (density.std() + 0.5)), low, high - 1)
    ):
        upper = k >= np.floor(density.mean())
        small = tail(density, k + upper, 1 if upper else -1)
        log_pmf, logs = logpmf(density, k), (mp.log(small), mp.log1p(-small))
        for name, expected in ("pmf", log_pmf), ("cdf", logs[int(upper)]), ("sf", logs[1 - upper]):
            got = getattr(density, f"log{name}")(k), getattr(density, name)(k)
            assert got == pytest.approx(
                (float(expected), float(mp.exp(expected))), rel=1e-10, abs=1e-305
            )


@pytest.mark.parametrize(
    ("density", "name", "x", "expected"),
    [
        (Poisson(1000), "logcdf", 5, -970.243707846241),
        (Poisson(5e15), "logpdf", 5e15, -18.993045686877064),
        (Geometric(1e-14), "cdf", 3, 3e-14),
        (Categorical([1e-300, 1e300]), "logpmf", 0, -600 * np.log(10)),
    ],
)
def test_reference_values(density, name, x, expected):
    assert getattr(density, name)(x) == pytest.approx(expected, rel=1e-10, abs=0)


PEERS = [
    (Poisson(3.5), stats.poisson(3.5)),
    (Poisson(1e6), stats.poisson(1e6)),
    (Binomial(40, 0.8), stats.binom(40, 0.8)),
    (Geometric(0.07), stats.geom(0.07)),
    (NegativeBinomial(2.5, 0.3), stats.nbinom(2.5, 0.3)),
    (Categorical([1, 2, 5]), stats.rv_discrete(values=([0, 1, 2], [1 / 8, 2 / 8, 5 / 8]))()),
]


@pytest.mark.parametrize(("density", "peer"), PEERS, ids=[repr(d) for d, _ in PEERS])
def test_counts_as_scipy_does(density, peer):
    q, x = np.random.default_rng(0).random(50), np.array([-1, 0, 1, 1.5, 2, 35])
    np.testing.assert_array_equal(density.ppf(q), peer.ppf(q))
    np.testing.assert_array_equal(density.isf(q), peer.ppf(1 - q))
    np.testing.assert_allclose(
        [density.pmf(x), density.cdf(x)], [peer.pmf(x), peer.cdf(x)], rtol=1e-12
    )
    k = np.unique(density.ppf(q[q < 0.3]))
    np.testing.assert_array_equal([density.ppf(density.cdf(k)), density.isf(density.sf(k))], [k, k])
    got = density.mean(), density.var(), density.moment(4)
    assert got == pytest.approx((peer.mean(), peer.var(), peer.moment(4)), rel=1e-12)


def test_entropy_of_narrow_and_wide_laws():
    assert Poisson(3.5).entropy() == pytest.approx(stats.poisson(3.5).entropy(), rel=1e-13)
    assert Poisson(1e-30).entropy() == pytest.approx(
        1e-30 * (1 + 30 * np.log(10)), rel=1e-12, abs=0
    )
    assert Poisson(1e14).entropy() == pytest.approx(np.log(2 * np.pi * np.e * 1e14) / 2, rel=1e-11)


@pytest.mark.parametrize(
    ("density", "value"),
    [
        (Poisson(0), 0),
        (Binomial(0, 0.3), 0),
        (Binomial(5, 0), 0),
        (Binomial(5, 1), 5),
        (Geometric(1), 1),
        (NegativeBinomial(2, 1), 0),
        (Categorical([0, 0, 4, 0]), 2),
    ],
    ids=repr,
)
def test_laws_of_one_value(density, value):
    assert (density.sample(5000, rng=0) == value).all()
    assert (density.pmf(value), density.var(), density.entropy(), density.median()) == (
        1,
        0,
        0,
        value,
    )


@pytest.mark.parametrize(
    ("family", "params"),
    [
        (Poisson, [1e16]),
        (Poisson, [1e306]),
        (Geometric, [1e-30]),
        (Binomial, [2**60]),
        (Binomial, [2.5]),
        (NegativeBinomial, [1, 1e-17]),
        (Categorical, [[0, 0]]),
        (Categorical, [[1, -1]]),
    ],
)
def test_what_cannot_be_drawn_is_refused(family, params):
    with pytest.raises(ValueError, match=family.__name__):
        family(*params)


def highest_under_hat(constants, peer, centre):
    (a, b, area), u = constants, np.linspace(-0.5, 0.5, 4001)[1:-1, None]
    edge = 0.5 - abs(u)
    return (peer.pmf(np.floor((2 * a / edge + b) * u + centre)) * (a / edge**2 + b) / area).max()


def test_each_hat_covers_its_pmf():
    rate = np.r_[10:40:0.05, np.geomspace(40, 1e7, 30)]
    n = np.repeat([20.0, 24, 30, 50, 100, 1e3, 1e7], 20)
    p = 0.5 * (20 / n) ** np.tile(np.linspace(0, 1, 20), 7)
    for_poisson = elementwise(lambda rate, j: pick(poisson_hat(rate), j))
    for_binomial = elementwise(lambda n, p, j: pick(binomial_hat(n, p), j))
    j = np.arange(3.0)[:, None]
    assert highest_under_hat(for_poisson(rate, j), stats.poisson(rate), rate + 0.43) < 0.99
    assert highest_under_hat(for_binomial(n, p, j), stats.binom(n, p), n * p + 0.5) < 0.99


@inline
def pick(three, j):
    return where(j == 0.0, three[0], where(j == 1.0, three[1], three[2]))


@pytest.mark.parametrize(
    "density",
    [
        Poisson([0.5, 9.99, 10, 13.25, 1e3, 8e15]),
        Binomial([19, 21, 16000000, 2**53], [0.5, 0.52, 3.1444753148558566e-10, 0.3]),
        NegativeBinomial([0.1, 1e6], 1e-7),
    ],
    ids=repr,
)
def test_direct_methods_at_length(density):
    check_sampler(density.sampler(), n=400_000)


def test_alias_table_holds_each_weight():
    weights = np.random.default_rng(0).exponential(size=1533) ** 9
    weights[::7] = 0
    words = Categorical(weights).sampler("alias").table._table
    columns = len(words)
    kept = (words - words % columns) / 2.0**64
    implied = (kept + np.bincount((words % columns).astype(int), 1 - kept, columns)) / columns
    np.testing.assert_allclose(implied[:1533], weights / weights.sum(), rtol=1e-12, atol=2.0**-63)
    assert not implied[:1533:7].any()
    assert not implied[1533:].any()


def test_equal_weights_are_uniform():
    counts = np.bincount(Categorical(np.ones(1533)).sample(3 * 10**6, rng=0))
    assert len(counts) == 1533
    assert stats.chisquare(counts).pvalue > 1e-6


def test_weights_for_each_draw():
    index = np.random.default_rng(0).integers(300, size=20_000)
    np.testing.assert_array_equal(Categorical(np.eye(300)[index]).sample(rng=0), index, strict=True)


def test_dtypes():
    draws = Poisson(200).sample(10**5, rng=0)
    assert draws.dtype == np.int64
    assert isinstance(Poisson().sample(), np.int64)
    np.testing.assert_array_equal(Poisson(200).sample(10**5, rng=0, dtype=np.int16), draws)
    for signed in (-Poisson(200), Poisson(2.0**51)):
        as_floats = signed.sample(300_001, rng=0, dtype=float)
        np.testing.assert_array_equal(signed.sample(300_001, rng=0), as_floats)
    with pytest.raises(ValueError, match="overflows uint8"):
        Poisson(300).sample(9, dtype=np.uint8)
    with pytest.raises(ValueError, match=r"overflows 2\*\*53"):
        (1000 * Poisson(1e15)).sample(9)


class Logarithmic(distkit.DiscreteDensity):
    p: distkit.Parameter = distkit.parameter(default=0.9, above=0, below=1)

    def _support(self):
        return 1, np.inf

    def _logpdf(self, k):
        return k * np.log(self.p) - np.log(-k * np.log1p(-self.p))


def test_a_family_with_only_a_logpdf():
    density, k = Logarithmic(), np.array([1, 4, 100])
    np.testing.assert_allclose(density.cdf(k), stats.logser.cdf(k, 0.9), rtol=1e-13)
    assert density.var() == pytest.approx(stats.logser.var(0.9), rel=1e-12)
    far = special.logsumexp(density.logpmf(np.arange(10_001, 11_000)))
    assert density.logsf(10_000) == pytest.approx(far, rel=1e-13)


OTHERS = {
    "plugin": lambda: Logarithmic([0.1, 0.999]),
    "categorical": lambda: Categorical([0, 0.5, 0, 0.5, 1e-9, 0]),
    "categoricals": lambda: Categorical(np.arange(1.0, 301).reshape(100, 3)),
    "zero-truncated": lambda: Poisson(0.1).truncate(1),
    "far window": lambda: Poisson(3).truncate(500.5, 600),
    "one integer": lambda: Binomial().truncate(4, 4),
    "wide window": lambda: Geometric(1e-9).truncate(5e8),
    "windows": lambda: Poisson([1, 50, 1e6]).truncate([1, 0, 1e6], [np.inf, 20, 1e6 + 3]),
    "zero-inflated": lambda: Mixture([Poisson(0), NegativeBinomial(3, 0.1)], [1, 4]),
    "far apart": lambda: Mixture([Poisson([1, 2]), Poisson(1e5)]),
    "spaced": lambda: 7 - 2 * Binomial(),
    "nested": lambda: Mixture([3 * Geometric().truncate(2, 9), -Poisson(4)]).truncate(-3),
}


@pytest.mark.parametrize("name", OTHERS)
def test_conformance(name):
    density = OTHERS[name]()
    assert density.sample().dtype == np.int64
    check_density(density)
    check_sampler(density.sampler(), n=20_000)


def test_composites_include_their_bounds():
    window, peer = Poisson(4).truncate(2, 5), stats.poisson(4)
    np.testing.assert_allclose(window.pmf([2, 5]), peer.pmf([2, 5]) / peer.pmf([2, 3, 4, 5]).sum())
    assert (7 - 2 * Poisson(4)).cdf([3, 4]) == pytest.approx([peer.sf(1)] * 2)
    assert Geometric(1e-9).truncate(5e8).mean() == pytest.approx(1.5e9 - 1, rel=1e-10)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Mixture([Poisson(), distkit.Gaussian()]), "all discrete or all continuous"),
        (lambda: 0.5 * Poisson(), "must be whole"),
        (lambda: Poisson().truncate(1.2, 1.8), "empty"),
        (lambda: Categorical([1, 0, 1]).truncate(1, 1), "zero at every"),
        (lambda: Poisson().sampler("table"), "no sampler 'table'"),
        (lambda: Poisson(1e15).sample(method="alias"), "past the limit"),
    ],
)
def test_refusals(build, message):
    with pytest.raises(ValueError, match=message):
        build()


def test_a_list_looks_further_when_its_first_glance_falls_short():
    class TwoPeaks(distkit.DiscreteDensity):
        def _support(self):
            return 0, np.inf

        def _hints(self):
            return [3.0]

        def _logpdf(self, k):
            # The second falls between the points of the glance.
            return np.logaddexp(
                np.log(0.75) + stats.poisson.logpmf(k, 3), np.where(k == 901, np.log(0.25), -np.inf)
            )

    assert TwoPeaks().mean() == pytest.approx(0.75 * 3 + 0.25 * 901, rel=1e-12)


@pytest.mark.parametrize("upper", [False, True])
def test_quantiles_of_truncated_counts_with_arrays_invert_their_own_tails(upper):
    d = Poisson([0.5, 4, 40]).truncate([1, 2, 35], 60)
    k = d.support()[0] + np.arange(12)[:, None]
    tail, inverse = (d.sf, d.isf) if upper else (d.cdf, d.ppf)
    clear = tail(k) < 1 - 1e-9
    np.testing.assert_array_equal(inverse(tail(k))[clear], k[clear])
    beyond = np.nextafter(tail(k), 0 if upper else 1)
    np.testing.assert_array_equal(inverse(beyond)[clear], k[clear] + 1)


def test_slight_mass_far_from_the_hints_still_counts():
    class Outliers(distkit.DiscreteDensity):
        name = "outliers"

        def _support(self):
            return 0, np.inf

        def _hints(self):
            return (3,)

        def _logpdf(self, k):
            return np.logaddexp(Poisson(3).logpmf(k), Poisson(1e5).logpmf(k) + np.log(5e-13))

    assert Outliers().sf(1000) == pytest.approx(5e-13, rel=1e-9, abs=0)
    assert Outliers().var() == pytest.approx(3 + 5e-13 * (1e5 + (1e5 - 3) ** 2), rel=1e-9)

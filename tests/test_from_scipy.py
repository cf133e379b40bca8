"""SciPy's continuous distributions: each is right, or refused with a reason."""

import pickle

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.stats._distr_params import distcont

from distkit import from_scipy
from distkit.testing import check_density, check_sampler

pytestmark = pytest.mark.filterwarnings("ignore")  # SciPy's own formulas warn in their tails.

TAILS = np.r_[10 ** np.arange(-14.5, -1, 2), 0.11, 0.23, 0.37, 0.499]
REFUSED = "levy_stable", "studentized_range"
# SciPy's pdf for these has fewer digits than the table, so they have tests of their own.
ROUGH = "kstwo", "kstwobign"
TIGHT = {"epsabs": 0, "epsrel": 1e-13, "limit": 30}


def assert_within_bounds(dist, steps=1, rounding=0):
    """The table's promise, by SciPy's cdf or, where that loses its digits, by quadrature."""
    density = from_scipy(dist)
    transform, (low, high) = density.sampler("table").transform, density.support()
    inside = np.nextafter(low, high), np.nextafter(high, low)

    def pdf(x):
        return dist.pdf(np.clip(x, *inside))

    sf = dist.sf if hasattr(dist, "sf") else dist.ccdf
    for tail, u, end, inward in (dist.cdf, TAILS, low, 1), (sf, 1 - TAILS, high, -1):
        x, wanted = transform(u), np.minimum(u, 1 - u)
        slack = inward * steps * np.spacing(np.abs(x))
        brackets = np.clip([x - slack, x + slack], low, high)
        for p, pair, masses in zip(wanted, brackets.T, tail(brackets).T, strict=True):
            allowed = min(1e-12, 1e-8 * p) + rounding
            if not masses[0] - allowed <= p <= masses[1] + allowed:
                masses = [area(pdf, *sorted((end, each))) for each in pair]
            assert masses[0] - allowed <= p <= masses[1] + allowed, (inward, p, pair, masses)


def area(pdf, a, b):
    if np.isinf(b - a):  # In units of the distance from 0, so that a far tail is found.
        unit = max(min(abs(a), abs(b)), 1)
        return unit * integrate.quad(lambda t: pdf(t * unit), a / unit, b / unit, **TIGHT)[0]
    return integrate.quad(pdf, a, b, **TIGHT)[0]


CATALOGUE = [(name, shapes) for name, shapes in distcont if name not in REFUSED + ROUGH]


@pytest.mark.parametrize(("name", "shapes"), CATALOGUE, ids=[name for name, _ in CATALOGUE])
def test_catalogue(name, shapes):
    assert_within_bounds(getattr(stats, name)(*shapes))


@pytest.mark.parametrize(("name", "shapes"), CATALOGUE, ids=[name for name, _ in CATALOGUE])
def test_catalogue_moved_and_scaled(name, shapes):
    # SciPy rounds twice on its way to (x - loc) / scale, in the pdf and again in the cdf.
    dist = getattr(stats, name)(*shapes, loc=17.3, scale=0.7)
    # That also shifts the poles of these two, where one float step holds a mass of 1e-9 or more.
    rounding = from_scipy(dist).sampler().u_error if name in ("arcsine", "beta") else 0
    assert rounding < 1e-10
    assert_within_bounds(dist, steps=3, rounding=rounding)


@pytest.mark.parametrize("dist", [stats.kstwo(10), stats.kstwobign()], ids=ROUGH)
def test_u_error_owns_up_to_a_pdf_of_nine_digits(dist):
    sampler, u = from_scipy(dist).sampler(), np.linspace(0.01, 0.99, 99)
    assert np.abs(dist.cdf(sampler.transform(u)) - u).max() <= sampler.u_error < 2e-9


def gamma():
    return stats.make_distribution(stats.gamma)(a=2.5)


NEWER = {
    "far normal": lambda: stats.Normal(mu=-3e7, sigma=0.25),
    "uniform": lambda: stats.Uniform(a=2, b=5),
    "made": gamma,
    "truncated": lambda: stats.truncate(stats.Normal(), 1, 9),
    "mixture": lambda: stats.Mixture([stats.Normal(), gamma(), stats.Uniform(a=2, b=3)]),
    "far modes": lambda: stats.Mixture(
        [stats.Normal(mu=mu, sigma=1) for mu in (0, 314159.2, 8.765e8)], weights=[0.94, 0.02, 0.04]
    ),
    "mirrored": lambda: 4 - 2 * gamma(),
    "exp": lambda: stats.exp(stats.Normal()),
    "log": lambda: stats.log(gamma()),
    "abs": lambda: stats.abs(stats.Normal()),
    "square": lambda: stats.Normal() ** 2,
    "reciprocal": lambda: 1 / gamma(),
    "order statistic": lambda: stats.order_statistic(stats.Normal(), r=3, n=10),
}


@pytest.mark.skipif(not hasattr(stats, "Mixture"), reason="they came with SciPy 1.15")
@pytest.mark.parametrize("name", NEWER)
def test_random_variable_objects(name):
    assert_within_bounds(NEWER[name]())


def test_histograms():
    counts = np.histogram(np.random.default_rng(0).normal(size=2000), 200)
    assert_within_bounds(stats.rv_histogram(counts))
    narrow = stats.rv_histogram(([1, 2, 1, 50], [0, 0.3, 0.3 + 1e-9, 1, 2]), density=False)
    assert_within_bounds(narrow)
    assert_within_bounds(narrow(scale=2))


@pytest.mark.parametrize("dist", [stats.norm, stats.vonmises(2, loc=5), stats.t(1.5)])
def test_is_a_full_density(dist):
    density = pickle.loads(pickle.dumps(from_scipy(dist)))
    check_density(density)
    check_sampler(density.sampler(), n=10**5)


class Doubled(stats.rv_continuous):
    def _pdf(self, x):
        return 4 * x


@pytest.mark.parametrize(
    ("dist", "message"),
    [
        (stats.levy_stable(1.8, -0.5), "itself a numerical integral"),
        (stats.studentized_range(3, 10), "itself a numerical integral"),
        (stats.poisson(3), "discrete"),
        (stats.gamma, "needs its parameters"),
        (stats.gamma(-1), "invalid parameters"),
        (stats.norm([0, 1]), "array parameters"),
        (Doubled(a=0, b=1), "integrates to 2, not 1"),
    ],
)
def test_refusals(dist, message):
    with pytest.raises(ValueError, match=message):
        from_scipy(dist)


def test_anything_else_is_a_type_error():
    with pytest.raises(TypeError, match="univariate SciPy distribution"):
        from_scipy(stats.multivariate_normal([0, 0]))

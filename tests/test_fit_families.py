"""Each continuous family's own fit, against SciPy's and against a plain optimiser."""

from itertools import combinations

import numpy as np
import pytest
from scipy import optimize, stats

from distkit import (
    Beta,
    Cauchy,
    ChiSquared,
    Gamma,
    Gumbel,
    InverseGaussian,
    Laplace,
    Logistic,
    Lognormal,
    Mixture,
    NoMaximumError,
    Pareto,
    StudentT,
    Uniform,
    Weibull,
)

FROM_0, IN_0_1 = {"floc": 0}, {"floc": 0, "fscale": 1}
CASES = [
    (Uniform(1, 4), stats.uniform, {}),
    (Laplace(3, 2), stats.laplace, {}),
    (Lognormal(1, 0.5), stats.lognorm, FROM_0),
    (Pareto(3, 2), stats.pareto, FROM_0),
    (InverseGaussian(2, 0.3), stats.invgauss, FROM_0),
    *((Gamma(shape, rate=2), stats.gamma, FROM_0) for shape in (0.05, 2.5, 1e4)),
    *((ChiSquared(df), stats.chi2, IN_0_1) for df in (0.2, 700)),
    *((Beta(*shapes), stats.beta, IN_0_1) for shapes in [(2, 5), (0.1, 0.5), (900, 3)]),
    (Logistic(3, 2), stats.logistic, {}),
    (Gumbel(3, 2), stats.gumbel_r, {}),
    *((Weibull(shape, 2), stats.weibull_min, FROM_0) for shape in (0.2, 30)),
    (Cauchy(3, 2), stats.cauchy, {}),
    *((StudentT(df, 3, 2), stats.t, {}) for df in (0.4, 4)),
]
TRUTHS = [case[0] for case in CASES]
ONE_EACH = list({type(truth): truth for truth in TRUTHS}.values())


def numbers(density):
    return {name: value for name, value in density.get_params().items() if name != "fixed"}


@pytest.mark.parametrize(("truth", "peer", "held"), CASES, ids=map(repr, TRUTHS))
def test_as_likely_as_by_scipy(truth, peer, held):
    x = truth.sample(501, rng=0)
    theirs = peer.logpdf(x, *peer.fit(x, **held)).mean()
    assert type(truth)().fit(x).score(x) >= theirs - 1e-10


@pytest.mark.parametrize("truth", TRUTHS, ids=repr)
def test_no_neighbour_is_better_whatever_is_held(truth):
    x, weights = truth.sample(200, rng=1), np.linspace(0.1, 3, 200)
    family, given = type(truth), numbers(truth)
    for fixed in (held for n in range(len(given)) for held in combinations(given, n)):
        fitted = family(**given, fixed=fixed).fit(x, sample_weight=weights)
        best, height = numbers(fitted.fitted_), fitted.score(x, sample_weight=weights)
        assert all(best[name] == given[name] for name in fixed)
        for name in given.keys() - fixed:
            for factor in (1 - 1e-5, 1 + 1e-5):
                other = family(**best | {name: best[name] * factor})
                assert other.score(x, sample_weight=weights) <= height + 1e-14


@pytest.mark.parametrize("truth", ONE_EACH, ids=repr)
def test_weights_count_as_repeats(truth):
    x, counts = truth.sample(200, rng=2), np.arange(200) % 4
    weighted = type(truth)().fit(x, sample_weight=counts).fitted_
    repeated = type(truth)().fit(x.repeat(counts)).fitted_
    assert numbers(weighted) == pytest.approx(numbers(repeated), rel=1e-8)


@pytest.mark.parametrize("truth", ONE_EACH, ids=repr)
def test_the_fit_moves_with_the_data(truth):
    family, x, q = type(truth), truth.sample(200, rng=3), [0.1, 0.5, 0.9]
    moves = [] if family in (Beta, ChiSquared) else [(0, 1e-280), (0, 1e280)]
    moves += [(2.0**40, 1)] * ("loc" in numbers(truth))
    for shift, factor in moves:
        moved = x * factor + shift
        expected = family().fit((moved - shift) / factor).ppf(q)
        found = (family().fit(moved).ppf(q) - shift) / factor
        assert found == pytest.approx(expected, rel=1e-9, abs=shift * 1e-15)


@pytest.mark.parametrize("family", [Gamma, Beta, Lognormal, InverseGaussian])
@pytest.mark.parametrize("width", [1e-5, 1e-11])
def test_narrow_data_are_fitted_as_by_a_gaussian(family, width):
    x = 0.3 + width * stats.norm.ppf(np.linspace(0.01, 0.99, 99))
    assert family().fit(x).std() == pytest.approx(x.std(), rel=1e-4, abs=0)


@pytest.mark.parametrize("family", [Cauchy, StudentT, Logistic, Gumbel])
@pytest.mark.parametrize("outlier", [-1e200, 1e9])
def test_an_outlier_leaves_a_maximum(family, outlier):
    x = np.r_[Logistic().sample(2000, rng=0), outlier]
    fitted = family().fit(x)
    best = numbers(fitted.fitted_)

    def loss(t):
        moved = {"loc": best["loc"] + t[0] * best["scale"], "scale": best["scale"] * np.exp(t[1])}
        return -family(**best | moved).score(x)

    found = optimize.minimize(loss, [0.1, 0.1], method="Nelder-Mead")
    assert fitted.score(x) >= -found.fun - 1e-10


@pytest.mark.parametrize("truth", [t for t in ONE_EACH if type(t) is not ChiSquared], ids=repr)
def test_equal_values_have_no_maximum(truth):
    with pytest.raises(NoMaximumError):
        type(truth)().fit([0.1] * 7)


@pytest.mark.parametrize(
    ("density", "data", "message"),
    [
        *(
            (family(), [0.5, -2, 0.7], "holds -2.0")
            for family in (Beta, ChiSquared, Gamma, InverseGaussian, Lognormal, Pareto, Weibull)
        ),
        *((family(), [0.5, 0], "holds 0.0") for family in (InverseGaussian, Lognormal, Pareto)),
        *(
            (family(), [0.5, 0], "infinite at x = 0")
            for family in (Beta, ChiSquared, Gamma, Weibull)
        ),
        *((family(2, fixed="shape"), [1, 0], "holds 0.0") for family in (Gamma, Weibull)),
        (Beta(), [0.5, 1], "infinite at x = 1"),
        (Beta(), [0.5, 2], "holds 2.0"),
        (Pareto(1, 2, fixed="scale"), [1.5, 9], "holds 1.5"),
        (Uniform(0, 1, fixed="high"), [0.5, 2], "holds 2.0"),
        (StudentT(), np.arange(50), "as df grows"),
        (StudentT(), np.r_[np.zeros(60), np.arange(-20, 20)], "no maximum.*clos"),
        (Cauchy(), [1, 2, 5, 5], "x = 5.0, which is 50%"),
        (Cauchy(1, fixed="loc"), [1, 1, 1, 5], "x = 1.0, which is 75%"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_name_the_cause(density, data, message):
    with pytest.raises(ValueError, match=message):
        density.fit(data)


def test_a_shape_held_at_1_allows_a_value_on_the_bound():
    x = np.array([0, 0.2, 0.7])
    assert Gamma(1, fixed="shape").fit(x).rate_ == pytest.approx(1 / 0.3)
    assert Weibull(1, fixed="shape").fit(x).scale_ == pytest.approx(0.3)
    assert Beta(1, fixed="a").fit(x).b_ == pytest.approx(-1 / np.log1p(-x).mean())


def test_beta_with_b_held_on_tiny_values():
    x = np.array([1e-120, 1e-100, 1e-90])
    assert Beta(b=1, fixed="b").fit(x).a_ == pytest.approx(-1 / np.log(x).mean())


def test_newton_that_does_not_converge_says_so(monkeypatch):
    monkeypatch.setattr("distkit.fitting._newton._EVALUATIONS", 1)
    with pytest.raises(ValueError, match="did not converge"):
        Logistic().fit([1, 2, 9])


@pytest.mark.parametrize(
    "truth",
    [
        Mixture([StudentT(2, 0, 1), StudentT(3, 6, 1)]),
        Mixture([Gamma(2), Weibull(5, 12)], [1, 2]),
        Mixture([Uniform(-10, 10), Logistic(2, 0.3)]),
        Weibull(2, 3).truncate(1, 5),
        StudentT(1, 60, 2).truncate(55, 66),
        StudentT(2, 1, 2).truncate(-3),
    ],
    ids=range(6),
)
def test_composites_beat_the_truth_by_a_little(truth):
    x = truth.sample(2000, rng=0)
    if isinstance(truth, Mixture):
        start = Mixture([type(each)() for each in truth.components])
    else:
        start = type(truth.density)().truncate(truth.low, truth.high)
    gain = len(x) * (start.fit(x).score(x) - truth.score(x))
    assert 0 <= 2 * gain < stats.chi2.isf(1e-6, 7)  # Wilks' theorem.

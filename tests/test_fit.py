"""`fit`: the data it takes, the search, composites, and the errors."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import distkit
from distkit import (
    Binomial,
    Categorical,
    Cauchy,
    Exponential,
    Gaussian,
    Geometric,
    Mixture,
    NegativeBinomial,
    NegativeMixture,
    Poisson,
)

X = np.array([3.0, 1, 4, 1, 5, 9, 2, 6])


def test_fit_leaves_the_parameters_and_hands_over():
    density = Gaussian(7, 2)
    density.sample()
    assert density.fit(X) is density
    assert (density.loc, density.scale) == (7, 2)
    assert (density.loc_, density.scale_) == pytest.approx(stats.norm.fit(X), rel=1e-15)
    assert density.sample(rng=0) == density.fitted_.sample(rng=0)
    assert density.truncate(0).mean() == density.fitted_.truncate(0).mean()
    assert density.score(X) == pytest.approx(stats.norm.logpdf(X, X.mean(), X.std()).mean())
    assert repr(density).startswith(
        "Gaussian(loc=7.0, scale=2.0) fitted with loc_=3.875, scale_=2.57"
    )
    assert pickle.loads(pickle.dumps(density)).mean() == 3.875
    assert density.set_params(scale=3).mean() == 7
    with pytest.raises(AttributeError, match="only after fit"):
        _ = density.loc_


HELD_AS = {
    "list": X.tolist(),
    "integers": X.astype(np.uint8),
    "float32": X.astype(np.float32),
    "big-endian": X.astype(">f8"),
    "column": X[:, None],
    "Series": pd.Series(X, index=X),
    "nullable Series": pd.Series(X).astype("Int64"),
    "frame": pd.DataFrame({"x": X}),
    "read-only": np.broadcast_to(X, X.shape),
    "strided": np.repeat(X, 2)[::2],
    "masked": np.ma.masked_invalid(np.r_[X, np.nan]),
}


@pytest.mark.parametrize("form", HELD_AS)
@pytest.mark.parametrize("family", [Gaussian, Cauchy, Poisson])
def test_data_as_people_hold_it(family, form):
    assert family().fit(HELD_AS[form]).fitted_.get_params() == family().fit(X).fitted_.get_params()


@pytest.mark.parametrize(
    "density", [Gaussian(), Cauchy(), Exponential().truncate(1, 10), NegativeBinomial()], ids=repr
)
def test_weights_count_as_repeats(density):
    counts = np.array([2, 0, 1, 3, 1, 4, 1, 1])
    repeated = density.fit(X.repeat(counts)).ppf([0.2, 0.9])
    assert density.fit(X, sample_weight=counts * 1e-200).ppf([0.2, 0.9]) == pytest.approx(
        repeated, rel=1e-6
    )


def test_fixed_parameters_are_held():
    assert Gaussian(loc=1, fixed="loc").fit(X).scale_ == pytest.approx(
        np.sqrt(np.mean((X - 1) ** 2))
    )
    assert Cauchy(scale=7, fixed=["scale"]).fit(X).scale_ == 7
    assert Binomial(20, fixed=("n",)).fit(X).p_ == X.mean() / 20
    with pytest.raises(ValueError, match="Did you mean 'loc'"):
        Gaussian(fixed="lok")
    with pytest.raises(ValueError, match="names of parameters"):
        Gaussian(fixed={"loc": 0})


@pytest.mark.parametrize(
    ("density", "data", "message"),
    [
        (Gaussian(), [], "empty"),
        (Gaussian(), [1, np.nan], r"no nan.*index \[1\]"),
        (Gaussian(), np.ones((3, 2)), "one column"),
        (Gaussian(), ["1", "2"], "real number"),
        (Gaussian(), [0.1] * 3, "no maximum"),
        (Gaussian([0, 1]), X, "scalar parameters"),
        (Cauchy(), [1, 1, 1, 1, 2, 5], "no maximum"),
        (Cauchy(), [0, 0, 0, 0, 2, 5], "no maximum"),
        (Exponential(), [3, -1], "holds -1.0"),
        (Exponential(), [1, -3], "holds -3.0"),
        (Exponential(), [0, 0], "no maximum"),
        (Poisson(), [1, 2.5], "whole numbers"),
        (Geometric(), [0, 4], "holds 0.0"),
        (Binomial(5, fixed="n"), [1, 6], "holds 6.0"),
        (Binomial(), [0, 1, 9], "as n grows"),
        (NegativeBinomial(), [3, 4, 5], "as n grows"),
        (Categorical([1, 1]), [2], "only 0 to 1"),
        (Gaussian().truncate(0, 5), X, "holds 9.0"),
        (Mixture([Gaussian(), Gaussian(1)]), [0, 0, 0, 0, 5, 5, 5], "no maximum"),
    ],
    ids=range(19),
)
def test_errors_name_the_cause_and_change_nothing(density, data, message):
    before = repr(density)
    with pytest.raises(ValueError, match=message):
        density.fit(data)
    assert repr(density) == before


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1, 1], "has 2 values"), (-X, ">= 0"), (0 * X, "no weight"), (X * np.nan, "nan")],
)
def test_bad_weights_keep_the_last_fit(weights, message):
    density = Gaussian().fit(X)
    with pytest.raises(ValueError, match=message):
        density.fit(X + 1, sample_weight=weights)
    assert density.loc_ == X.mean()


def test_a_search_that_does_not_converge_says_so(monkeypatch):
    monkeypatch.setattr("distkit.fitting._climb._ROUNDS", 0)
    with pytest.raises(ValueError, match="did not converge"):
        Cauchy().truncate(-5, 20).fit(X)


class Normal(distkit.Density):
    """With no formula for the fit, and no idea of where to start."""

    m = distkit.parameter(default=0.0)
    s = distkit.parameter(default=1.0, above=0)

    def _logpdf(self, x):
        return -(((x - self.m) / self.s) ** 2) / 2 - np.log(self.s * np.sqrt(2 * np.pi))


@pytest.mark.parametrize(("loc", "scale"), [(0, 1), (1e9, 1), (0, 1e-30), (-1e20, 1e18)])
def test_the_search_needs_no_scale(loc, scale):
    x = loc + scale * X
    fitted = Normal().fit(x)
    assert (fitted.m_ - x.mean(), fitted.s_ - x.std()) == pytest.approx((0, 0), abs=1e-5 * scale)


class Shifted(distkit.Density):
    start = distkit.parameter(default=100.0)
    power = distkit.parameter(default=1, at_least=1, integer=True)

    def _support(self):
        return self.start, np.inf

    def _logpdf(self, x):
        return (
            special.xlogy(self.power - 1, x - self.start)
            - (x - self.start)
            - special.gammaln(self.power)
        )


@pytest.mark.parametrize("power", [1, 6])
def test_the_search_moves_a_bound_and_an_integer(power):
    x = stats.gamma(power, loc=3).rvs(2000, random_state=0)
    fitted = Shifted().fit(x)
    best = max(
        stats.gamma.logpdf(x, k, stats.gamma.fit(x, fa=k, fscale=1)[1] if k > 1 else x.min()).mean()
        for k in (power, power + 1)
    )
    assert fitted.score(x) >= best - 1e-9


@pytest.mark.parametrize(
    ("truth", "peer", "bounds"),
    [
        (Poisson(7), stats.poisson, [(1, 20)]),
        (Geometric(0.2), stats.geom, [(0.01, 1)]),
        (Binomial(12, 0.7), stats.binom, [(1, 40), (0, 1)]),
        (NegativeBinomial(3, 0.3), stats.nbinom, [(1, 20), (0, 1)]),
    ],
    ids=range(4),
)
def test_counts_are_as_likely_as_by_scipy(truth, peer, bounds):
    x = truth.sample(500, rng=0)
    theirs = stats.fit(
        peer, x, bounds, optimizer=lambda *a, **k: optimize.differential_evolution(*a, **k, rng=0)
    )
    assert type(truth)().fit(x).score(x) >= -theirs.nllf() / len(x) - 1e-12


def test_a_runaway_is_refused_promptly(monkeypatch):
    calls, real = [], distkit.fitting.log_likelihood
    monkeypatch.setattr(
        "distkit.fitting._likelihood.log_likelihood", lambda *a: calls.append(a) or real(*a)
    )
    with pytest.raises(distkit.NoMaximumError, match="density__scale goes to inf"):
        Gaussian().truncate(0).fit(X**4)
    assert 0 < len(calls) < 2000


def test_fit_through_truncation():
    x = Gaussian(1, 2).truncate(2, 9).sample(20_000, rng=0)
    fitted = Gaussian().truncate(2, 9).fit(x)

    def loss(p):
        return -stats.truncnorm.logpdf(x, (2 - p[0]) / p[1], (9 - p[0]) / p[1], *p).mean()

    best = optimize.minimize(loss, [1, 2], method="Nelder-Mead", tol=1e-7)
    assert (fitted.density_.loc, fitted.density_.scale) == pytest.approx(best.x, rel=1e-4)
    assert (fitted.low_, fitted.high_) == (2, 9)
    counts = Poisson(0.7).truncate(1).sample(999, rng=0)
    assert Poisson().truncate(1).fit(counts).mean() == pytest.approx(counts.mean(), rel=1e-7)


@pytest.mark.parametrize("start", [(0, 0), (0, 1), (1005, 998)])
def test_mixture_of_gaussians_matches_scikit_learn(start):
    from sklearn.mixture import GaussianMixture

    x = Mixture([Gaussian(1000), Gaussian(1003, 2)], [1, 2]).sample(3000, rng=0)
    fitted = Mixture([*map(Gaussian, start)]).fit(x)
    peer = GaussianMixture(2, tol=1e-12, reg_covar=0, max_iter=5000, random_state=0).fit(x[:, None])
    assert fitted.score(x) >= peer.score(x[:, None]) - 1e-10
    assert (fitted.components_[0].loc > fitted.components_[1].loc) == (start[0] > start[1])


def test_mixtures_of_other_kinds():
    x = Mixture([Poisson(0), Poisson(4)], [0.3, 0.7]).sample(10**4, rng=0)
    fitted = Mixture([Poisson(0, fixed="rate"), Poisson()]).fit(x)
    assert (fitted.pmf(0), fitted.mean()) == pytest.approx((np.mean(x == 0), x.mean()), rel=1e-5)
    truth = Mixture([Exponential(rate=2), Cauchy(-3, 0.5)], [3, 1])
    x = truth.sample(2000, rng=0)
    fitted = Mixture(
        [Exponential(), Cauchy()], [3, 1], fixed=["weights", "components__1__scale"]
    ).fit(x)
    assert (*fitted.weights_, fitted.components_[1].scale) == (3, 1, 1)
    assert fitted.components_[1].loc == pytest.approx(-3, abs=0.3)


@pytest.mark.parametrize(
    ("share", "mu2", "sigma2", "loc", "scale"),
    [(0.64, 1 / 3, 1 / 3, 0, 3), (1, -0.8, 0.15, -4e7, 100), (0.9, 0, 0.6, 5e-9, 1e-12)],
)
def test_negative_mixture_recovers_its_parameters(share, mu2, sigma2, loc, scale):
    truth = NegativeMixture(0, loc, scale, loc + scale * mu2, scale * sigma2)
    x = truth.set_params(a=share * truth.a_star).sample(10**5, rng=0)
    fitted = NegativeMixture().fit(x)
    assert 0 <= fitted.a_ <= fitted.a_star_
    # By Wilks' theorem, twice the gain over the truth is about chi-squared on five parameters.
    assert 0 <= 2 * len(x) * (fitted.score(x) - truth.score(x)) < stats.chi2.isf(1e-6, 5)
    assert (fitted.mu2_, fitted.sigma2_) == pytest.approx(
        (truth.mu2, truth.sigma2), abs=0.1 * scale, rel=0
    )

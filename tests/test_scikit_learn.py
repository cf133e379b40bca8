"""Densities in the real scikit-learn."""

import numpy as np
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, RandomizedSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.validation import check_is_fitted

from distkit import Exponential, Gaussian, Mixture, Poisson

X = Gaussian(3, 2).sample((600, 1), rng=0)


def test_clone_drops_the_fit_and_shares_nothing():
    fitted = Mixture([Gaussian(), Gaussian(5).truncate(0)], fixed=["weights"]).fit(X)
    check_is_fitted(fitted)
    copy = clone(fitted)
    with pytest.raises(NotFittedError):
        check_is_fitted(copy)
    assert repr(fitted).startswith(repr(copy))
    assert copy.set_params(components__0__loc=9).get_params()["components__0__loc"] == 9
    assert fitted.components[0].loc == 0


def test_pipeline():
    pipeline = make_pipeline(FunctionTransformer(np.log), Gaussian())
    pipeline.fit(np.exp(X), gaussian__sample_weight=np.arange(600))
    assert pipeline[-1].loc_ == pytest.approx(np.average(X[:, 0], weights=np.arange(600)))
    np.testing.assert_allclose(pipeline.score_samples(np.exp(X)), pipeline[-1].logpdf(X[:, 0]))


def test_cross_val_score():
    expected = [stats.norm(*stats.norm.fit(X[a])).logpdf(X[b]).mean() for a, b in KFold(3).split(X)]
    np.testing.assert_allclose(cross_val_score(Gaussian(), X, cv=3), expected)


def test_grid_search_over_fixed_parameters():
    search = GridSearchCV(
        Gaussian(fixed=("scale",)), {"scale": [0.5, 2, 8]}, error_score="raise"
    ).fit(X)
    assert search.best_estimator_.scale_ == 2
    assert len(set(search.cv_results_["mean_test_score"])) == 3


def test_grid_search_over_nested_parameters():
    x = Mixture([Gaussian(-4), Gaussian(4)]).sample(600, rng=0)
    model = Mixture([Gaussian(fixed="loc"), Gaussian(3)])
    search = GridSearchCV(model, {"components__0__loc": [-6, -4, -2]}, error_score="raise").fit(x)
    assert search.best_params_ == {"components__0__loc": -4}
    assert len(set(search.cv_results_["mean_test_score"])) == 3


def test_densities_as_search_distributions():
    def candidates():
        space = {"alpha": Exponential(rate=0.1), "max_iter": Poisson(50) + 1}
        search = RandomizedSearchCV(
            Ridge(), space, n_iter=5, cv=2, random_state=0, error_score="raise"
        )
        return search.fit(X, X[:, 0]).cv_results_["params"]

    assert candidates() == candidates()
    assert len({each["alpha"] for each in candidates()}) == 5

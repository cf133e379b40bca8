"""Declaring, checking and changing parameters."""

import inspect
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import distkit
from distkit import Exponential, Gaussian, NegativeMixture, parameter


@pytest.mark.parametrize("scale", [np.nan, np.inf, -1, 0, [1, -2]])
def test_error_names_family_parameter_rule_and_value(scale):
    with pytest.raises(
        ValueError, match=r"Gaussian: scale must be finite and > 0, got (nan|inf|-|0)"
    ):
        Gaussian(scale=scale)


@pytest.mark.parametrize(
    "loc", [None, "1", 1j, [[1], [1, 2]], 10**400, np.ma.masked_equal([1, 2], 2)]
)
def test_what_is_no_real_number_is_refused(loc):
    with pytest.raises(ValueError, match="Gaussian: loc must"):
        Gaussian(loc=loc)


@pytest.mark.parametrize(
    "loc", [2, np.float32(2), np.uint8(2), np.array(2), Fraction(2), Decimal(2)]
)
def test_any_kind_of_number_is_taken(loc):
    assert Gaussian(loc).sample(rng=0) == Gaussian(2.0).sample(rng=0)


def test_constructor():
    assert str(inspect.signature(Gaussian)).startswith("(loc=0.0, scale=1.0")
    with pytest.raises(TypeError, match=r"no parameter 'sigma'.*loc, scale"):
        Gaussian(sigma=1)
    with pytest.raises(TypeError, match=r"\*, rate"):
        Exponential(2)
    with pytest.raises(TypeError, match="can't take"):
        Gaussian(1, loc=2)
    with pytest.raises(ValueError, match="doesn't broadcast"):
        Gaussian([1, 2], [1, 2, 3])


class Counted(distkit.Density):
    n = parameter(integer=True, at_least=1)
    weights = parameter(default=(1, 2), vector=True, below=5)

    def _logpdf(self, x):
        return -np.abs(2 * x)


def test_integer_and_vector_parameters():
    assert Counted(3.0).n.dtype == np.int64
    assert Counted([[1], [2]], np.ones((3, 7))).batch_shape == (2, 3)
    for params in {"n": 2.5}, {"n": 2**53 + 1}, {"n": 1, "weights": 1}, {"n": 1, "weights": [5]}:
        with pytest.raises(ValueError, match="Counted"):
            Counted(**params)
    with pytest.raises(TypeError, match="needs the parameter 'n'"):
        Counted()


def test_set_params_changes_all_or_nothing():
    mix = NegativeMixture()
    before = mix.get_params()
    for changes in {"mu1": 0.1, "a": 0.9}, {"mu1": 0.1, "alpha": 1}:
        with pytest.raises(ValueError, match="NegativeMixture"):
            mix.set_params(**changes)
        assert mix.get_params() == before
    assert mix.set_params(a=0.6, sigma2=2.5) is mix  # Neither is valid as a first step alone.
    assert mix.normalization == 2.5


def test_nothing_goes_stale():
    loc = np.zeros(2)
    density = Gaussian(loc)
    sampler, first = density.sampler(), density.sample(rng=0)
    loc += 50
    with pytest.raises(ValueError, match="read-only"):
        density.loc[0] = 1
    density.loc = 100
    assert density.sample(rng=0) == first[0] + 100
    np.testing.assert_array_equal(sampler.sample(rng=0), first)
    with pytest.raises(ValueError, match="scale"):
        density.scale = -1
    with pytest.raises(ValueError, match="can't change"):
        sampler.density.loc = 3
    with pytest.raises(AttributeError, match="no parameter 'mean'"):
        density.mean = 3

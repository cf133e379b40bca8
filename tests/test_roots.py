"""Bisection, a step or several at a time."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from distkit.numerics.roots import bisect, bisect_integers

SIZES = 1, 20, 100, 400, 2000  # From six steps a call down to one.


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("broadcasts", [False, True])
def test_finds_the_very_float_and_the_very_integer(n, broadcasts):
    rng = np.random.default_rng(0)
    roots = rng.choice([-1, 1], n) * 10.0 ** rng.uniform(-320, 308, n)
    ends = np.full(n, -np.inf), np.full(n, np.inf)
    assert_array_equal(bisect(lambda x: x >= roots, *ends, broadcasts=broadcasts), roots)
    roots, ends = rng.integers(-(2**53), 2**53, n), np.array([[-(2.0**53)], [2.0**53]]).repeat(n, 1)
    assert_array_equal(bisect_integers(lambda k: k >= roots, *ends, broadcasts=broadcasts), roots)


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("tol", [0, 1e-6])
def test_several_steps_at_once_follow_the_same_path_where_the_test_is_not_monotone(n, tol):
    levels, ends = np.linspace(1, 2, n), (np.zeros(n), np.full(n, 3.0))

    def noisy(x):
        return x + 1e-3 * np.sin(1e5 * x) >= levels

    assert_array_equal(bisect(noisy, *ends, tol, broadcasts=True), bisect(noisy, *ends, tol))

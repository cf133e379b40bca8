"""The incomplete gamma and beta functions, against mpmath."""

import math

import mpmath as mp
import numpy as np
import pytest

from distkit.special import beta_tail, gamma_tail, log_beta_tail, log_gamma_tail

SCORES = [-30, -4, -0.7, 0, 0.3, 2, 9, 35]


def by_quadrature(log_density, s, slope, width):
    """The logs of both tails at s, of a density that is near a Gaussian of this width."""
    step = -mp.sign(slope or 1) / (abs(slope) + 1 / width)
    here = log_density(s)
    nodes = zip(*np.polynomial.legendre.leggauss(16), strict=True)
    area = sum(
        weight * half * mp.exp(log_density(s + step * (start + half + half * mp.mpf(t))) - here)
        for t, weight in nodes
        for start, half in [(0, 1), (2, 2), (6, 4), (14, 13)]
    )
    near = here + mp.log(area * abs(step))
    far = mp.log1p(-mp.exp(near))
    return (near, far) if step < 0 else (far, near)


def logs(lower, upper):
    if lower < upper:
        return mp.log(lower), mp.log1p(-lower)
    return mp.log1p(-upper), mp.log(upper)


@mp.workdps(90)
def gamma_logs(shape, x):
    a, x = mp.mpf(shape), mp.mpf(x)
    if shape < 500:
        return logs(mp.gammainc(a, 0, x, regularized=True), mp.gammainc(a, x, regularized=True))
    constant = mp.loggamma(a)
    return by_quadrature(lambda s: a * s - mp.exp(s) - constant, mp.log(x), a - x, x**-0.5)


@mp.workdps(90)
def beta_logs(a, b, x):
    a, b, x = mp.mpf(a), mp.mpf(b), mp.mpf(x)
    y, n = mp.fsub(1, x, exact=True), a + b
    constant = mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(n)
    if min(a, b) > 500 or abs(a - n * x) > 500:
        return by_quadrature(
            lambda s: a * s - n * mp.log1p(mp.exp(s)) - constant,
            mp.log(x / y),
            a - n * x,
            (n * x * y) ** -0.5,
        )
    if x > 0.5:
        return beta_logs(b, a, y)[::-1]
    with mp.workdps(450):  # Enough for 1 - lower.
        log_front = a * mp.log(x) + b * mp.log(y) - mp.log(mp.beta(a, b))
        lower = mp.exp(log_front) / a * mp.hyp2f1(a + b, 1, a + 1, x)
        return logs(lower, 1 - lower)


def assert_tails(plain, in_logs, expected):
    for upper in (False, True):
        log_p = np.array([float(pair[upper]) for pair in expected])
        np.testing.assert_allclose(in_logs(upper), log_p, rtol=2e-11, atol=1e-300)
        np.testing.assert_allclose(plain(upper), np.exp(log_p), rtol=2e-11, atol=1e-300)


@pytest.mark.parametrize("shape", [1e-40, 1e-3, 0.099, 0.1, 1, 2.5, 31, 99.5, 100, 3e3, 1e7, 1e16])
def test_gamma(shape):
    near = [shape + z * math.sqrt(shape) for z in SCORES]
    near += [shape + 0.899, shape + 0.901, shape + 1]  # Where the method changes.
    x = [1e-320, 1e-9, 0.5, 1e3, 1e18, *(v for v in near if v > 0)]
    assert_tails(
        lambda upper: gamma_tail(shape, x, upper),
        lambda upper: log_gamma_tail(shape, x, upper),
        [gamma_logs(shape, each) for each in x],
    )


@pytest.mark.parametrize(
    ("a", "b"),
    [
        *[(1e-49, 1e-40), (1e-3, 1e-3), (1e-20, 3), (0.05, 1e12), (0.1, 0.1), (0.5, 1e16), (2, 5)],
        *[(40, 0.02), (99, 99), (99, 1e15), (100, 100), (100, 1e9), (3e3, 101), (1e16, 3e15 + 0.5)],
    ],
)
def test_beta(a, b):
    n = a + b
    near = [(a + z * math.sqrt(a * b / (n + 1))) / n for z in SCORES]
    x = np.array([1e-320, 1e-9, 0.4, 1 - 1e-12, (a + 1) / (n + 2), *(v for v in near if 0 < v < 1)])
    expected = [beta_logs(a, b, each) for each in x]
    assert_tails(
        lambda upper: beta_tail(a, b, x, 1 - x, upper),
        lambda upper: log_beta_tail(b, a, 1 - x, x, not upper),
        expected,
    )


@pytest.mark.parametrize("shape", [0.01, 3, 1e6])
def test_ends(shape):
    x = np.array([0, 1, np.nan])
    np.testing.assert_array_equal(gamma_tail(shape, [0, np.inf, np.nan], False), x)
    np.testing.assert_array_equal(beta_tail(shape, 200, x, 1 - x, True), 1 - x)

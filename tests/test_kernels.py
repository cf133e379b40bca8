"""The vector toolkit, against mpmath and NumPy."""

import mpmath as mp
import numpy as np
import pytest

from distkit import kernels
from distkit.kernels import LANES, elementwise, kernel, load, sincospi, store

rng = np.random.default_rng(0)


def spread(low, high, n=1500):
    return 10.0 ** rng.uniform(low, high, n)


def both_signs(x):
    return np.r_[x, -x]


def ndtri(u):
    u = mp.mpf(u)
    tail = min(u, 1 - u)
    z = mp.findroot(lambda z: mp.log(mp.ncdf(-z) / tail), mp.sqrt(-2 * mp.log(2 * tail)))
    return z if u > 0.5 else -z


def log_ndtr(z):
    return mp.log(mp.ncdf(z)) if z < 0 else mp.log1p(-mp.ncdf(-z))


def sinpi(x):
    return sincospi(x)[0]


def cospi(x):
    return sincospi(x)[1]


ACCURACY = {
    "log": (kernels.log, mp.log, np.r_[spread(-323, 308), rng.uniform(0.5, 2, 1500)], 2),
    "log1p": (kernels.log1p, mp.log1p, np.r_[spread(-300, 308), both_signs(spread(-3, 0))], 2),
    "exp": (kernels.exp, mp.exp, np.r_[rng.uniform(-745, 709.7, 1500), spread(-9, 1)], 1),
    "expm1": (kernels.expm1, mp.expm1, both_signs(np.r_[spread(-300, 2.8), spread(-1, 1)]), 2),
    "sinpi": (sinpi, mp.sinpi, both_signs(np.r_[spread(-200, 14), rng.uniform(0, 2, 999)]), 2),
    "cospi": (cospi, mp.cospi, both_signs(np.r_[spread(-200, 14), rng.uniform(0, 2, 999)]), 2),
    "ndtr": (kernels.ndtr, mp.ncdf, both_signs(spread(-3, 1.57)), 8),
    "log_ndtr": (kernels.log_ndtr, log_ndtr, np.r_[-spread(-3, 100), spread(-3, 1.57)], 8),
    "ndtri": (
        kernels.ndtri,
        ndtri,
        np.r_[spread(-323, -1, 200), rng.random(200), spread(-4, -3, 99)],
        6,
    ),
}


@pytest.mark.parametrize("name", ACCURACY)
def test_error_in_ulps(name):
    function, exact, x, allowed = ACCURACY[name]
    got = elementwise(function)(x)
    pairs = zip(got, map(exact, x), strict=True)
    assert max(abs(g - e) / np.spacing(abs(float(e))) for g, e in pairs) <= allowed


@pytest.mark.parametrize("name", ["log", "log1p", "exp", "expm1"])
def test_special_values_match_numpy(name):
    x = np.array([np.nan, np.inf, -np.inf, 0, -1, -2, 1e4, -1e4, 5e-324, 709.79, 1.79e308])
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(x)
    np.testing.assert_allclose(elementwise(getattr(kernels, name))(x), expected, rtol=1e-15)


@pytest.mark.parametrize("width", [1, 2, 4, 8])
def test_gather_keeps_each_row_in_its_lane(width):
    gather = getattr(kernels, f"gather{width}")

    @kernel
    def columns(table, index, out):
        for k, column in enumerate(gather(table, load(index, 0))):
            store(out, k * LANES, column)

    table, index, out = rng.random(99), rng.permutation(90)[:LANES], np.empty((width, LANES))
    columns(table, index.astype(np.uint64), out)
    np.testing.assert_array_equal(out, table[index + np.arange(width)[:, None]])


@kernel
def keep_positive(x, out):
    count = 0
    for i in range(0, len(x), LANES):
        count = kernels.append(out, count, load(x, i), load(x, i) > 0)
    return count


def test_append_keeps_order_and_stays_in_bounds():
    x, memory = rng.normal(size=20 * LANES), np.zeros(20 * LANES)
    assert keep_positive(x, memory[:99]) == np.count_nonzero(x > 0)
    np.testing.assert_array_equal(memory[:99], x[x > 0][:99])
    assert not memory[99:].any()


@kernels.draws
def shifted(random, by):
    return kernels.uniform(random) + by


@pytest.mark.parametrize("n", [1, LANES - 1, LANES, LANES + 1, 100])
def test_nothing_is_written_past_the_end(n):
    memory = np.zeros(200)
    assert shifted(np.arange(4, dtype=np.uint64), memory[:n], np.arange(1.0, n + 1))
    np.testing.assert_array_equal(np.floor(memory), np.r_[1 : n + 1, np.zeros(200 - n)])

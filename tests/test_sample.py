"""The arguments of `sample`, and one seed, one sequence."""

import copy
import pickle
import tracemalloc

import numpy as np
import psutil
import pytest
from numpy.testing import assert_array_equal

import distkit
from distkit import Cauchy, Exponential, Gaussian, NegativeMixture, Poisson


def test_shapes():
    batch = Gaussian(loc=[0, 0, 0], scale=[[1], [2]])
    assert isinstance(Gaussian().sample(), np.float64)
    assert Gaussian().sample(()).shape == ()
    assert Gaussian().sample(1e3).shape == Gaussian().sample(np.int32(1000)).shape == (1000,)
    assert batch.sample([4, 0]).shape == (4, 0, 2, 3)
    assert Gaussian(loc=[]).sample(3).shape == (3, 0)
    assert len(np.unique(batch.sample(rng=0))) == 6


def test_rvs_takes_the_whole_shape():
    column = Gaussian(loc=[[0], [1000]])
    assert column.rvs().shape == (2, 1)
    assert_array_equal(column.rvs((5, 2, 3), random_state=0) > 500, np.tile([[0], [1]], (5, 1, 3)))
    with pytest.raises(ValueError, match="doesn't fit"):
        column.rvs(7)


@pytest.mark.parametrize("elements", [3, 100_003, 300_007])
@pytest.mark.parametrize("method", ["ziggurat", "box_muller", "inversion"])
def test_parameters_line_up_across_blocks(elements, method):
    loc, rows = 100.0 * np.arange(elements), 700_000 // elements + 1
    density = Gaussian(loc)
    whole = density.sample(rows, rng=0, method=method, n_jobs=2)
    assert abs(whole - loc).max() < 9
    assert_array_equal(density.sample(1, rng=0, method=method, offset=rows - 1), whole[-1:])


def test_every_form_of_rng():
    draws = Gaussian().sample(5, rng=42)
    for rng in np.random.default_rng(42), np.random.SeedSequence(42), np.random.PCG64(42):
        assert_array_equal(Gaussian().sample(5, random_state=rng), draws)
    for rng in np.random.default_rng(1), np.random.RandomState(1), None:
        assert Gaussian().sample(rng=rng) != Gaussian().sample(rng=rng)


def test_offset_skips_without_drawing():
    far = Gaussian().sample(10, rng=0, offset=10**18)
    assert_array_equal(Gaussian().sample(7, rng=0, offset=10**18 + 3), far[3:])


@pytest.mark.parametrize("density", [Gaussian(), Cauchy([0, 1]), NegativeMixture()], ids=repr)
def test_float32_is_the_float64_draw_rounded(density):
    got = density.sample(300_000, rng=3, dtype="float32", offset=11, n_jobs=-1)
    assert_array_equal(got, density.sample(300_011, rng=3)[11:].astype(np.float32), strict=True)


def test_float32_exponential_keeps_both_ends():
    x = Exponential().sample(5 * 10**7, rng=0, dtype=np.float32)
    assert x.min() > 0
    assert x.max() > 15  # Fails with probability exp(-5e7 exp(-15)) = 2e-7.


class Tenth(distkit.Density):
    def _support(self):
        return 0.1 - 1e-8, 0.1

    def _logpdf(self, x):
        return np.log(1e8)

    def _ppf(self, q):
        return 0.1 - 1e-8 * (1 - q)


def test_float32_never_rounds_past_a_bound():
    x = Tenth().sample(1000, rng=0, dtype=np.float32, method="inversion").astype(float)
    assert 0.1 - 1e-8 <= x.min() <= x.max() <= 0.1


@pytest.mark.parametrize(
    ("density", "dtype"),
    [
        (Gaussian(scale=1e308), "float64"),
        (Cauchy(scale=1e37), "float32"),
        (Exponential(rate=1e-309), "float64"),
    ],
)
def test_overflow_raises(density, dtype):
    for method in density.samplers():
        with pytest.raises(ValueError, match=f"overflows {dtype}|beyond the largest floats"):
            density.sample(1000, rng=0, dtype=dtype, method=method)


def test_out_is_filled_and_returned():
    out = np.empty((4, 2), np.float32)
    assert Gaussian([0, 1]).sample(out=out, rng=0) is out
    assert_array_equal(out, Gaussian([0, 1]).sample(4, rng=0, dtype=np.float32))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"size": -1}, "size must be a whole number >= 0"),
        ({"size": 2.5}, "size must be a whole number"),
        ({"size": np.inf}, "size must be a whole number"),
        ({"size": "6"}, "size must be a whole number"),
        ({"size": (2, -3)}, "each entry of size"),
        ({"size": 5}, r"out must have shape \(5,\)"),
        ({"dtype": np.float32}, "dtype of out must be float32"),
        ({"dtype": int}, "dtype must be float64 or float32"),
        ({"method": "zigurat"}, "Did you mean 'ziggurat'"),
        ({"offset": -1}, "offset must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"rng": -1}, "rng must be"),
        ({"rng": "seed"}, "rng must be"),
        ({"random_state": 1}, "not both"),
    ],
)
def test_bad_argument_changes_nothing(arguments, message):
    out, rng = np.zeros(6), np.random.default_rng(0)
    with pytest.raises((TypeError, ValueError), match=message):
        Gaussian().sample(**{"out": out, "rng": rng} | arguments)
    assert not out.any()
    assert rng.random() == np.random.default_rng(0).random()


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ([0.0, 0.0], "NumPy array"),
        (np.zeros(2, int), "dtype of out"),
        (np.zeros(2, ">f8"), "dtype of out"),
        (np.zeros(4)[::2], "contiguous"),
        (np.broadcast_to(0.0, 2), "writable"),
        (np.zeros((2, 3)), "batch shape"),
    ],
)
def test_bad_out(out, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Gaussian([0, 1]).sample(out=out)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda d: pickle.loads(pickle.dumps(d))]
)
def test_copies_keep_the_law_and_no_random_state(duplicate):
    density = Gaussian(100, 5)
    density.sample()
    twin = duplicate(density)
    assert (twin.mean(), twin.var()) == (100, 25)
    assert twin.sample() != density.sample()
    assert twin.sample(rng=1) == density.sample(rng=1)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    "density",
    [Gaussian(), Gaussian([0, 1], [1, 2]), NegativeMixture(), NegativeMixture([0.1, 0.2])],
    ids=repr,
)
def test_memory_beyond_the_output_is_under_16_mb(density, dtype):
    out = np.empty((3 * 10**6, *density.batch_shape), dtype)
    density.sample(out=out)
    tracemalloc.start()
    density.sample(out=out, offset=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16e6


@pytest.mark.parametrize(
    ("density", "dtype"),
    [(Gaussian([0, 1]), "float64"), (Gaussian([0, 1]), "float32"), (Poisson([3, 4]), "int64")],
)
def test_out_may_be_a_memmap(tmp_path, density, dtype):
    out = np.lib.format.open_memmap(tmp_path / "x.npy", "w+", dtype, (400_000, 2))
    assert density.sample(out=out, rng=0, n_jobs=2) is out
    out.flush()
    assert_array_equal(np.load(tmp_path / "x.npy"), density.sample(400_000, rng=0, dtype=dtype))


@pytest.mark.parametrize("density", [Gaussian(), Gaussian([0, 1, 2]), Poisson(30)], ids=repr)
@pytest.mark.parametrize("power", [31, 32, 50, 60])
def test_large_offsets_neither_wrap_nor_skip(density, power):
    across = density.sample(100, rng=0, offset=2**power - 50)
    assert_array_equal(across[50:], density.sample(50, rng=0, offset=np.uint64(2**power)))
    assert not np.array_equal(across[50:], density.sample(50, rng=0))


def test_size_past_2_to_the_32():
    """Its last draws, and those where a 32-bit index would wrap."""
    if psutil.virtual_memory().available < 2**33:
        pytest.skip("It takes 4 GiB.")
    coin = distkit.Categorical([1, 1, 1])
    x = coin.sample(2**32 + 1000, rng=0, dtype=np.uint8, n_jobs=-1)
    for start in 0, 2**31 - 500, 2**32 - 500:
        assert_array_equal(x[start : start + 1500], coin.sample(1500, rng=0, offset=start))

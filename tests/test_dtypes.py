"""Draws in other dtypes are the float64 draws, converted, whichever way they get there."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import distkit
from distkit import Cauchy, Gaussian, Geometric, NegativeBinomial, Poisson, Uniform
from distkit_gaussian import GaussianZiggurat
from tests.every_sampler import CASES, sampler_of


@pytest.mark.parametrize("case", CASES)
def test_every_sampler(case):
    sampler = sampler_of(case)
    for size in 21, 3001:
        wide = sampler.sample(size, rng=1, dtype=np.float64)
        if hasattr(sampler.density, "pmf"):
            for dtype in [np.int64, np.int32][: 1 + (np.abs(wide).max() < 2**31)]:
                got = sampler.sample(size, rng=1, dtype=dtype)
                assert_array_equal(got, wide.astype(dtype), strict=True)
        else:
            got = sampler.sample(size, rng=1, dtype=np.float32)
            assert_array_equal(got, wide.astype(np.float32), strict=True)


@pytest.mark.parametrize("size", [100, 5000])
@pytest.mark.parametrize(
    ("density", "dtype"),
    [
        (Poisson(2.0**31), "int32"),
        (Poisson([1, 2.0**31]), "int32"),
        (Poisson(3) + (2**31 - 4), "int32"),
        (Geometric(1e-9), "int32"),
        (NegativeBinomial(3, 1e-9), "int32"),
        (Poisson(3) - 2, "uint64"),
        (Poisson(127), "int8"),
        (Poisson(3) + 2**53, "int64"),
    ],
    ids=str,
)
def test_an_integer_that_does_not_fit_raises(density, dtype, size):
    for method in density.samplers():
        with pytest.raises(ValueError, match=rf"overflows ({dtype}|2\*\*53)"):
            density.sample(size, rng=0, dtype=dtype, method=method)


@pytest.mark.parametrize(
    ("density", "dtype"),
    [
        (Poisson(7e15), "int64"),
        (Poisson(0) - 2**31, "int32"),
        (Poisson(0) + (2**31 - 1), "int32"),
        (Uniform(3.3e38, 3.4e38), "float32"),
    ],
    ids=str,
)
def test_draws_at_the_edge_of_a_dtype_fit(density, dtype):
    expected = density.sample(2000, rng=0, dtype=float).astype(dtype)
    assert_array_equal(density.sample(2000, rng=0, dtype=dtype), expected, strict=True)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_overflow_in_the_ziggurats_tail_alone_raises(dtype):
    # Its first guesses stay below 2.9, and 1 draw in 1,200 lies beyond 3.35.
    sampler = Gaussian(scale=float(np.finfo(dtype).max) / 3.35).sampler("ziggurat", x1=2.5)
    with pytest.raises(ValueError, match="overflows"):
        sampler.sample(10**5, rng=0, dtype=dtype)


@pytest.mark.parametrize("low", [0.1, [0.1, 0.7, 1 / 3]])
def test_float32_stays_inside_bounds_that_it_cannot_hold(low):
    high = np.multiply(low, 1 + 3e-7)
    x = Uniform(low, high).sample(1000, rng=0, dtype=np.float32).astype(float)
    assert ((low <= x) & (x <= high)).all()
    with pytest.raises(ValueError, match="no float32 lies in the support"):
        Uniform(low, np.multiply(low, 1 + 1e-12)).sample(5, dtype=np.float32)


def test_a_hook_that_overrides_a_converting_one_gets_float64():
    seen = set()

    class Spy(GaussianZiggurat):
        def _fill(self, stream, out):
            seen.add(out.dtype)
            return super()._fill(stream, out)

    Spy(Gaussian()).sample(10, dtype=np.float32)
    assert seen == {np.dtype(float)}


def test_a_converting_hook_that_declines_is_asked_again_from_the_same_stream():
    class Fussy(distkit.samplers.Inversion):
        @distkit.converting
        def _fill(self, stream, out):
            u = stream.uniform(len(out))
            out[:] = u if out.dtype == float else 0
            return out.dtype == float

    x = Fussy(Cauchy()).sample(10, rng=0, dtype=np.float32)
    assert_array_equal(x, Fussy(Cauchy()).sample(10, rng=0).astype(np.float32))

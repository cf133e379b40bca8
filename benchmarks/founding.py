"""The four founding families, small calls, threads and start-up."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import stats

import distkit
from benchmarks.peers import N, mkl, rng
from benchmarks.race import Race


def _numpy_mixture(n: int, a: float = 0.2) -> np.ndarray:
    """The default negative mixture by the same rejection method, in one batch of NumPy."""
    proposals = int(n / (1 - a) * 1.01)
    z = rng.standard_normal(proposals)
    x = 3 * z
    return x[rng.random(proposals) > 3 * a * np.exp(0.5 * (z * z - (x - 1) ** 2))][:n]


def founding() -> Iterator[Race]:
    """The founding families: time per draw, at 10^6 draws."""
    peers = {
        "gaussian": (rng.standard_normal, mkl("standard_normal", method="ICDF"), stats.norm()),
        "exponential": (rng.standard_exponential, mkl("standard_exponential"), stats.expon()),
        "cauchy": (rng.standard_cauchy, mkl("standard_cauchy"), stats.cauchy()),
    }
    for family, method, over_numpy, over_mkl in [
        ("gaussian", "ziggurat", 12, 2),
        ("gaussian", "box_muller", 8, 1.4),
        ("exponential", "ziggurat", 4, 3),
        ("exponential", "inversion", 4, 3),
        ("cauchy", "inversion", 20, 6),
    ]:
        numpy, from_mkl, frozen = peers[family]
        yield Race(
            f"{family}, {method}",
            partial(distkit.get(family).sample, N, rng=rng, method=method),
            {"NumPy": partial(numpy, N), "MKL": from_mkl, "SciPy": partial(frozen.rvs, N, rng)},
            {"NumPy": over_numpy, "MKL": over_mkl},
            per=N,
        )
    mixture = partial(distkit.NegativeMixture().sample, N, rng=rng, method="rejection")
    yield Race(
        "negative_mixture, rejection",
        mixture,
        {"NumPy": partial(_numpy_mixture, N)},
        {"NumPy": 8},
        N,
    )
    default = partial(distkit.Gaussian().sample, N, rng=rng)
    yield Race(
        "gaussian, beside the limit", default, {"writing the array": partial(np.ones, N)}, per=N
    )


def overheads() -> Iterator[Race]:
    """Small calls and threads: time per call."""
    gaussian, frozen = distkit.Gaussian(), stats.norm()
    one = partial(frozen.rvs, random_state=rng)
    for family in ("gaussian", "exponential", "cauchy", "negative_mixture"):
        ours = partial(distkit.get(family).sample, rng=rng)
        yield Race(f"one draw, {family}", ours, {"SciPy's Gaussian": one}, {"SciPy's Gaussian": 3})
    thousand = partial(gaussian.sample, 1000, rng=rng)
    yield Race(
        "1,000 Gaussians", thousand, {"NumPy": partial(rng.standard_normal, 1000)}, {"NumPy": 2}
    )
    many = partial(gaussian.sample, 10**7, rng=rng)
    yield Race(
        "10^7 Gaussians, two threads",
        partial(many, n_jobs=2),
        {"one thread": many},
        {"one thread": 1.6},
    )
    into = partial(gaussian.sample, rng=rng, out=np.empty(10**7))
    yield Race(
        "10^7 Gaussians, two threads, out=",
        partial(into, n_jobs=2),
        {"one thread": into},
        {"one thread": 1.6},
    )


def start_up() -> Iterator[Race]:
    """A new process, up to its first 1,000 Gaussians."""

    def process(code: str, **environment: str) -> None:
        subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | environment)

    ours = partial(process, "import distkit; distkit.get('gaussian').sample(1000, rng=0)")
    scipy = partial(process, "from scipy import stats; stats.norm().rvs(1000, random_state=0)")

    def cold() -> None:
        with tempfile.TemporaryDirectory() as folder:
            ours(NUMBA_CACHE_DIR=folder)

    yield Race("warm kernel cache", ours, {"SciPy": scipy}, {"SciPy": 1 / 1.2})
    yield Race("cold kernel cache", cold, {"SciPy": scipy})


SECTIONS = founding, overheads, start_up

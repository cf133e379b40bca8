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
from benchmarks.composites import two_gaussians
from benchmarks.families import FAMILIES
from benchmarks.family import generators
from benchmarks.peers import N, rng
from benchmarks.race import Race


def founding() -> Iterator[Race]:
    """The founding families: time per draw, at 10^6 draws."""
    for family, method, over_numpy, over_mkl in [
        ("gaussian", "ziggurat", 20, 3),
        ("gaussian", "box_muller", 8, 1.4),
        ("exponential", "ziggurat", 4, 3),
        ("exponential", "inversion", 4, 3),
        ("cauchy", "inversion", 20, 6),
    ]:
        law = FAMILIES[family].law()
        yield Race(
            f"{family}, {method}",
            partial(law.build().sample, N, rng=rng, method=method),
            generators(law) | {"SciPy": partial(law.classic.draw, N)},
            {"NumPy": over_numpy, "MKL": over_mkl},
            per=N,
        )
    mixture = two_gaussians(0.2, 0, 3, 1, 1)
    yield Race(
        "negative_mixture, rejection",
        partial(mixture.build().sample, N, rng=rng, method="rejection"),
        {"NumPy": generators(mixture)["NumPy"]},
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

"""Densities from functions, and composites."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import stats

import distkit
from benchmarks.composites import ten_gaussians
from benchmarks.peers import N, pinv, rng
from benchmarks.race import Race

# Each takes the module to compute with: PINV gets `math`, which is the faster on scalars.
FUNCTIONS = {
    "Gaussian": (lambda m: lambda x: m.exp(-x * x / 2), (-np.inf, np.inf)),
    "double well": (lambda m: lambda x: m.exp(-((x * x - 4) ** 2)), (-np.inf, np.inf)),
    "gamma(3)": (lambda m: lambda x: x * x * m.exp(-x), (0, np.inf)),
    "Cauchy": (lambda m: lambda x: 1 / (1 + x * x), (-np.inf, np.inf)),
    "wavy": (lambda m: lambda x: 1.2 + m.sin(5 * x), (0, 10)),
}


def functions() -> Iterator[Race]:
    """Densities from functions: time per value at 10^6, and per set-up."""
    u = rng.random(N)
    for name, (function, support) in FUNCTIONS.items():
        ours, theirs = (
            partial(distkit.from_pdf, function(np), support),
            partial(pinv, function(math), support),
        )
        density, peer = ours(), theirs()
        yield Race(f"{name}, set-up", ours, {"PINV": theirs}, {"PINV": 1})
        yield Race(
            f"{name}, draws",
            partial(density.sample, N, rng=rng),
            {"PINV": partial(peer.rvs, N)},
            {"PINV": 12},
            N,
        )
        yield Race(
            f"{name}, ppf", partial(density.ppf, u), {"PINV": partial(peer.ppf, u)}, {"PINV": 5}, N
        )


def composites() -> Iterator[Race]:
    """Composites: time per draw at 10^6, construction included."""
    for low, high in (-1, 2), (-0.1, np.inf), (1, 3), (0.2, 0.7), (2, np.inf), (40, np.inf):
        yield Race(
            f"Gaussian truncated to [{low}, {high}]",
            lambda low=low, high=high: distkit.Gaussian().truncate(low, high).sample(N, rng=rng),
            {"truncnorm": partial(stats.truncnorm.rvs, low, high, size=N, random_state=rng)},
            {"truncnorm": 100},
            N,
        )
    centre, low = rng.normal(0, 2, (2, N))
    high = low + rng.exponential(2, N)
    yield Race(
        "Gaussian, a location and window for each draw",
        lambda: distkit.Gaussian(centre).truncate(low, high).sample(rng=rng),
        {
            "truncnorm": lambda: stats.truncnorm.rvs(
                low - centre, high - centre, centre, random_state=rng
            )
        },
        {"truncnorm": 10},
        N,
    )
    loc, scale, weights = rng.normal(0, 10, 10), rng.uniform(0.5, 2, 10), rng.dirichlet(np.ones(10))
    law = ten_gaussians(weights, loc, scale)
    mixture, numpy_way = law.build, partial(law.draw, rng, N)
    yield Race(
        "10 Gaussians", lambda: mixture().sample(N, rng=rng), {"NumPy": numpy_way}, {"NumPy": 5}, N
    )
    yield Race(
        "10 Gaussians, built before",
        partial(mixture().sample, N, rng=rng),
        {"NumPy": numpy_way},
        {"NumPy": 5},
        N,
    )


SECTIONS = functions, composites

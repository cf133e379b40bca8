"""The discrete families."""

import warnings
from collections.abc import Iterator
from functools import partial

from scipy import stats
from scipy.stats.sampling import DiscreteAliasUrn

from benchmarks import family
from benchmarks.peers import N, mkl, rng
from benchmarks.race import Race
from distkit import Binomial, Categorical, Geometric, NegativeBinomial, Poisson

# SciPy's set-up warns of its own rounding at a million weights.
warnings.filterwarnings("ignore", ".*squared histogram")


def discrete_draws() -> Iterator[Race]:
    """Discrete families: time per draw, at 10^6 draws."""
    for cls, cases in {
        Poisson: [(3.0,), (400.0,), (1e9,)],
        Binomial: [(10, 0.3), (5000, 0.6), (10**9, 0.2)],
        Geometric: [(0.5,), (0.001,)],
        NegativeBinomial: [(4.5, 0.4), (2.0, 1e-5)],
    }.items():
        for params in cases:
            numpy = partial(getattr(rng, cls.name), *params)
            yield family.draws(cls(*params), numpy, mkl(cls.name, *params))
    weights, many = rng.dirichlet([1] * 1000), rng.random(N)
    urn = DiscreteAliasUrn(weights, random_state=rng)
    peers = {"DAU": partial(urn.rvs, N), "NumPy": partial(rng.choice, 1000, N, p=weights)}
    ours = partial(Categorical(weights).sample, N, rng=rng)
    yield Race("categorical, 1,000 weights", ours, peers, {"DAU": 15, "NumPy": 4}, N)
    peers = {"DAU": lambda: DiscreteAliasUrn(many, random_state=rng).rvs()}
    yield Race(
        "categorical, set-up per weight at 10^6",
        lambda: Categorical(many).sample(rng=rng),
        peers,
        {"DAU": 1},
        N,
    )
    rate, n, p = rng.lognormal(2, 1.5, N), rng.integers(1, 200, N), rng.random(N)
    yield family.gibbs(Poisson, partial(rng.poisson, rate), rate=rate)
    yield family.gibbs(Binomial, partial(rng.binomial, n, p), n=n, p=p)


def discrete_calls() -> Iterator[Race]:
    """Discrete families: building and drawing once, and the functions."""
    for density, frozen in [
        (Poisson(7.5), stats.poisson(7.5)),
        (Binomial(60, 0.3), stats.binom(60, 0.3)),
        (Geometric(0.2), stats.geom(0.2)),
        (NegativeBinomial(4.5, 0.4), stats.nbinom(4.5, 0.4)),
    ]:
        yield family.build_and_draw(density, frozen)
        yield from family.functions(density, frozen)


SECTIONS = discrete_draws, discrete_calls

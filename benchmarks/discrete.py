"""The discrete families."""

from collections.abc import Iterator
from functools import partial

from scipy.stats.sampling import DiscreteAliasUrn

from benchmarks import family
from benchmarks.families import binomial, categorical, geometric, negative_binomial, poisson
from benchmarks.peers import N, rng
from benchmarks.race import Race
from distkit import Categorical


def discrete_draws() -> Iterator[Race]:
    """Discrete families: time per draw, at 10^6 draws."""
    for law, cases in {
        poisson: [(3.0,), (400.0,), (1e9,)],
        binomial: [(10, 0.3), (5000, 0.6), (10**9, 0.2)],
        geometric: [(0.5,), (0.001,)],
        negative_binomial: [(4.5, 0.4), (2.0, 1e-5)],
    }.items():
        for params in cases:
            yield family.draws(law(*params))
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
    yield family.gibbs(poisson(rate))
    yield family.gibbs(binomial(n, p))


def discrete_calls() -> Iterator[Race]:
    """Discrete families: building and drawing once, and the functions."""
    for law in [
        poisson(7.5),
        binomial(60, 0.3),
        geometric(0.2),
        negative_binomial(4.5, 0.4),
        categorical(rng.dirichlet([1] * 20)),
    ]:
        yield family.build_and_draw(law)
        yield from family.functions(law)


SECTIONS = discrete_draws, discrete_calls

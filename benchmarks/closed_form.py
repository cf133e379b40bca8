"""The families whose quantiles have closed forms."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import distkit
from benchmarks import families as f
from benchmarks import family
from benchmarks.peers import N, rng
from benchmarks.race import Race

_EVERYDAY = [
    f.gaussian(1, 2),
    f.exponential(0.5),
    f.cauchy(1, 2),
    f.uniform(1, 2),
    f.lognormal(0, 0.7),
    f.weibull(1.7),
    f.laplace(1, 2),
    f.logistic(1, 2),
    f.gumbel(1, 2),
    f.pareto(3.5),
]


def closed_form_draws() -> Iterator[Race]:
    """Families with closed forms: time per draw, at 10^6 draws."""
    for law, cases in {
        f.uniform: [(0, 1), (-3, 10.5)],
        f.lognormal: [(0, 1), (2.3, 0.4)],
        f.weibull: [(1, 1), (0.7, 3), (2, 1), (3, 1)],
        f.laplace: [(1, 2)],
        f.logistic: [(1, 2)],
        f.gumbel: [(1, 2)],
        f.pareto: [(1, 1), (2, 1), (3, 1), (3.5, 2)],
    }.items():
        for params in cases:
            yield family.draws(law(*params))
    ours = partial(distkit.Uniform().sample, N, rng=rng)
    yield Race("uniform, beside the limit", ours, {"writing the array": partial(np.ones, N)}, per=N)
    yield family.gibbs(f.gaussian(rng.normal(size=N), rng.uniform(0.5, 2, N)))


def closed_form_set_up() -> Iterator[Race]:
    """Families with closed forms: building one and taking one draw."""
    yield from map(family.build_and_draw, _EVERYDAY)


def closed_form_functions() -> Iterator[Race]:
    """Families with closed forms: time per point, at 10^6 points and at one."""
    for law in _EVERYDAY:
        yield from family.functions(law)


SECTIONS = closed_form_draws, closed_form_set_up, closed_form_functions

"""The families whose quantiles have closed forms."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

import distkit
from benchmarks import family
from benchmarks.peers import N, mkl, rng
from benchmarks.race import Race


def closed_form_draws() -> Iterator[Race]:
    """Families with closed forms: time per draw, at 10^6 draws."""
    # The peers' Weibull and Pareto take no scale, so they have less to do.
    for name, params, taken in [
        ("uniform", (0, 1), 2),
        ("uniform", (-3, 7.5), 2),
        ("lognormal", (0, 1), 2),
        ("lognormal", (2.3, 0.4), 2),
        ("weibull", (1, 1), 1),
        ("weibull", (0.7, 3), 1),
        ("weibull", (2, 1), 1),
        ("weibull", (3, 1), 1),
        ("laplace", (1, 2), 2),
        ("logistic", (1, 2), 2),
        ("gumbel", (1, 2), 2),
        ("pareto", (1, 1), 1),
        ("pareto", (2, 1), 1),
        ("pareto", (3, 1), 1),
        ("pareto", (3.5, 2), 1),
    ]:
        numpy, from_mkl = partial(getattr(rng, name), *params[:taken]), mkl(name, *params[:taken])
        if name == "lognormal":
            from_mkl += mkl(name, *params, method="BoxMuller")
        if params == (0, 1) and name == "uniform":
            numpy, from_mkl = rng.random, from_mkl + mkl("random_sample")
        yield family.draws(distkit.registry[name](*params), numpy, from_mkl)
    ours = partial(distkit.Uniform().sample, N, rng=rng)
    yield Race("uniform, beside the limit", ours, {"writing the array": partial(np.ones, N)}, per=N)
    loc, scale = rng.normal(size=N), rng.uniform(0.5, 2, N)
    yield family.gibbs(distkit.Gaussian, partial(rng.normal, loc, scale), loc=loc, scale=scale)


def _beside_scipy() -> list[tuple[distkit.Density, Any]]:
    return [
        (distkit.Gaussian(1, 2), stats.norm(loc=1, scale=2)),
        (distkit.Exponential(rate=0.5), stats.expon(scale=2)),
        (distkit.Cauchy(1, 2), stats.cauchy(loc=1, scale=2)),
        (distkit.Uniform(1, 3), stats.uniform(loc=1, scale=2)),
        (distkit.Lognormal(0, 0.7), stats.lognorm(0.7)),
        (distkit.Weibull(1.7), stats.weibull_min(1.7)),
        (distkit.Laplace(1, 2), stats.laplace(loc=1, scale=2)),
        (distkit.Logistic(1, 2), stats.logistic(loc=1, scale=2)),
        (distkit.Gumbel(1, 2), stats.gumbel_r(loc=1, scale=2)),
        (distkit.Pareto(3.5), stats.pareto(3.5)),
    ]


def closed_form_set_up() -> Iterator[Race]:
    """Families with closed forms: building one and taking one draw."""
    for density, frozen in _beside_scipy():
        yield family.build_and_draw(density, frozen)


def closed_form_functions() -> Iterator[Race]:
    """Families with closed forms: time per point, at 10^6 points and at one."""
    for density, frozen in _beside_scipy():
        yield from family.functions(density, frozen)


SECTIONS = closed_form_draws, closed_form_set_up, closed_form_functions

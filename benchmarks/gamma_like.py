"""Gamma, chi-squared, beta, Student's t and the inverse Gaussian."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from scipy import stats

from benchmarks import family
from benchmarks.peers import N, mkl, rng
from benchmarks.race import Race
from distkit import Beta, ChiSquared, Density, Gamma, InverseGaussian, StudentT


def _pairs() -> list[tuple[Density, Any]]:
    return [
        (Gamma(2.5), stats.gamma(2.5)),
        (ChiSquared(7), stats.chi2(7)),
        (Beta(2, 5), stats.beta(2, 5)),
        (StudentT(5), stats.t(5)),
        (InverseGaussian(0.7, 1), stats.invgauss(0.7)),
    ]


def gamma_like_draws() -> Iterator[Race]:
    """Gamma and its relatives: time per draw."""
    for density, name, params in [
        *((Gamma(shape), "gamma", (shape,)) for shape in (0.1, 0.7, 1, 2.5, 100)),
        *((ChiSquared(df), "chisquare", (df,)) for df in (1, 2, 7)),
        *((Beta(*p), "beta", p) for p in [(0.5, 0.5), (0.3, 4), (1, 1), (1, 3), (2, 5), (80, 300)]),
        *((StudentT(df), "standard_t", (df,)) for df in (1, 5, 100)),
        *((InverseGaussian(*p), "wald", p) for p in [(1, 1), (3, 0.2)]),
    ]:
        yield family.draws(density, partial(getattr(rng, name), *params), mkl(name, *params))
    a, b = rng.uniform(0.2, 10, (2, N))
    yield family.gibbs(Gamma, partial(rng.gamma, a, 1 / b), shape=a, rate=b)
    yield family.gibbs(Beta, partial(rng.beta, a, b), a=a, b=b)
    for pair in _pairs():
        yield family.build_and_draw(*pair)


def gamma_like_functions() -> Iterator[Race]:
    """Gamma and its relatives: time per point."""
    for pair in _pairs():
        yield from family.functions(*pair)


SECTIONS = gamma_like_draws, gamma_like_functions

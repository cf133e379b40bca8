"""Gamma, chi-squared, beta, Student's t and the inverse Gaussian."""

from collections.abc import Iterator

from benchmarks import family
from benchmarks.families import beta, chi_squared, gamma, inverse_gaussian, student_t
from benchmarks.peers import N, rng
from benchmarks.race import Race

_EVERYDAY = gamma(2.5), chi_squared(7), beta(2, 5), student_t(5), inverse_gaussian(0.7, 1)


def gamma_like_draws() -> Iterator[Race]:
    """Gamma and its relatives: time per draw."""
    for law in [
        *map(gamma, (0.1, 0.7, 1, 2.5, 100)),
        *map(chi_squared, (1, 2, 7)),
        *(beta(*p) for p in [(0.5, 0.5), (0.3, 4), (1, 1), (1, 3), (2, 5), (80, 300)]),
        *map(student_t, (1, 5, 100)),
        *(inverse_gaussian(*p) for p in [(1, 1), (3, 0.2)]),
    ]:
        yield family.draws(law)
    a, b = rng.uniform(0.2, 10, (2, N))
    yield family.gibbs(gamma(a, b))
    yield family.gibbs(beta(a, b))
    yield from map(family.build_and_draw, _EVERYDAY)


def gamma_like_functions() -> Iterator[Race]:
    """Gamma and its relatives: time per point."""
    for law in _EVERYDAY:
        yield from family.functions(law)


SECTIONS = gamma_like_draws, gamma_like_functions

"""The samplers that the battery tests, each beside its law as SciPy or a formula gives it."""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

import distkit
from validation.laws import categorical, rippled_gaussian, weighted_sum

LONG = 10**10
SHORT = 10**9


class Row(NamedTuple):
    name: str
    sampler: Any
    laws: list[Any]  # One for each element of the parameters.
    draws: int

    @property
    def seed(self) -> int:
        """Nobody chooses it, and no other row changes it."""
        return zlib.crc32(self.name.encode())


def all_rows() -> list[Row]:
    return [*_founding(), *_continuous(), *_discrete(), *_composite()]


def missing_families(rows: list[Row]) -> set[str]:
    return set(distkit.registry) - {row.sampler.density.name for row in rows}


def _row(
    density: Any, law: Any, method: str | None = None, draws: int = SHORT, label: str = ""
) -> Row:
    sampler = density.sampler(method)
    laws = law if isinstance(law, list) else [law]
    return Row(f"{label or _label(density)}, {sampler.name}", sampler, laws, draws)


def _label(density: Any) -> str:
    """Not the repr, whose wording would then decide the seeds."""
    values = (" ".join(f"{x:g}" for x in np.ravel(each)) for each in density._numbers())
    return f"{density.name}({', '.join(f'[{v}]' if ' ' in v else v for v in values)})"


def _founding() -> Iterator[Row]:
    for density, law in (distkit.Gaussian(), stats.norm()), (distkit.Exponential(), stats.expon()):
        for method in density.samplers():
            yield _row(density, law, method, LONG)
    yield _row(distkit.Cauchy(), stats.cauchy(), draws=LONG)
    mixture = distkit.NegativeMixture(a=0.2, mu1=0, sigma1=3, mu2=1, sigma2=1)
    law = weighted_sum([stats.norm(0, 3), stats.norm(1, 1)], [1, -0.2])
    for method in "table", "rejection", "envelope":
        yield _row(mixture, law, method, LONG)
    rippled = distkit.from_logpdf(lambda x: np.log1p(0.9 * np.sin(3 * x)) - x * x / 2)
    yield _row(rippled, rippled_gaussian(0.9, 3), "table", LONG, "from_logpdf(rippled bell)")


def _continuous() -> Iterator[Row]:
    yield _row(distkit.Uniform(-1, 3), stats.uniform(-1, 4))
    yield _row(distkit.Lognormal(0.5, 0.8), stats.lognorm(0.8, scale=np.exp(0.5)))
    yield _row(distkit.Weibull(1.7, 2), stats.weibull_min(1.7, scale=2))
    for method in "ziggurat", "inversion":
        yield _row(distkit.Laplace(1, 2), stats.laplace(1, 2), method)
    yield _row(distkit.Logistic(1, 2), stats.logistic(1, 2))
    yield _row(distkit.Gumbel(1, 2), stats.gumbel_r(1, 2))
    yield _row(distkit.Pareto(2.5, 2), stats.pareto(2.5, scale=2))
    yield _row(distkit.InverseGaussian(2, 3), stats.invgauss(2 / 3, scale=3))
    yield _row(distkit.ChiSquared(5), stats.chi2(5))
    for df in 1.5, 30:
        yield _row(distkit.StudentT(df, 1, 2), stats.t(df, 1, 2))
    for shape in 0.3, 1, 2.5, 1e4:  # Boosted, exponential, plain, and nearly always squeezed.
        yield _row(distkit.Gamma(shape, rate=2), stats.gamma(shape, scale=0.5))
    # A power of a uniform from either end, Jöhnk's method, and gammas with a boost and without.
    for a, b in (2.5, 1), (1, 2.5), (0.4, 0.9), (0.6, 3), (2, 5):
        yield _row(distkit.Beta(a, b), stats.beta(a, b))
    # Three elements don't divide the lanes, so each lane takes every branch in turn.
    shapes = [0.5, 1, 7]
    yield _row(distkit.Gamma(shapes), [stats.gamma(shape) for shape in shapes])
    a, b = [0.4, 1, 6], [0.9, 3, 2]
    yield _row(distkit.Beta(a, b), list(map(stats.beta, a, b)))


def _discrete() -> Iterator[Row]:
    # With scalar parameters, a block starts by search (small) or rejection (medium) and goes on by
    # an alias table. Huge laws have no table, and nor do arrays.
    for rate in 3, 100, 1e8:
        yield _row(distkit.Poisson(rate), stats.poisson(rate))
    for n, p in (20, 0.3), (1000, 0.6), (10**9, 0.3):
        yield _row(distkit.Binomial(n, p), stats.binom(n, p))
    for n, p in (3.5, 0.3), (0.7, 2e-4):
        yield _row(distkit.NegativeBinomial(n, p), stats.nbinom(n, p))
    for p in 0.3, 1e-4:
        yield _row(distkit.Geometric(p), stats.geom(p))
    yield _row(distkit.Geometric(0.3), stats.geom(0.3), "inversion")
    rates = [3, 13.25, 500]  # The pmf comes nearest to its hat at 13.25.
    yield _row(distkit.Poisson(rates), list(map(stats.poisson, rates)))
    n, p = [20, 21, 1000], [0.8, 0.5, 0.1]
    yield _row(distkit.Binomial(n, p), list(map(stats.binom, n, p)))
    n, p = [0.5, 4, 50], [0.2, 0.6, 0.3]
    yield _row(distkit.NegativeBinomial(n, p), list(map(stats.nbinom, n, p)))
    zipf = 1 / np.arange(1, 1001)
    yield _row(distkit.Categorical(zipf), categorical(zipf), label="categorical(1 / k to 1000)")


def _composite() -> Iterator[Row]:
    parts = [distkit.Gaussian(0, 3), distkit.Gaussian(1.5, 0.8), distkit.Logistic(-2, 0.5)]
    laws = [stats.norm(0, 3), stats.norm(1.5, 0.8), stats.logistic(-2, 0.5)]
    for family, weights, methods in (
        (distkit.SignedMixture, [1, -0.2, 0.3], ["table", "envelope"]),
        (distkit.Mixture, [5, 3, 2], ["table", "composition"]),
    ):
        mixture, law = family(parts, weights), weighted_sum(laws, weights)
        for method in methods:
            yield _row(mixture, law, method, label=f"{family.name}({weights})")
    # Proposals from the Gaussian and from its half, inversion, a uniform, and an exponential.
    windows = [(-2, 3), (0.1, np.inf), (-0.5, 1), (1, 1.5), (8, np.inf), (-np.inf, -30)]
    for low, high in windows:
        label = f"gaussian truncated to ({low}, {high})"
        yield _row(distkit.Gaussian().truncate(low, high), stats.truncnorm(low, high), label=label)
    low, high = [-2, 1, 8], [3, 1.5, np.inf]
    laws, label = list(map(stats.truncnorm, low, high)), f"gaussian truncated to ({low}, {high})"
    yield _row(distkit.Gaussian().truncate(low, high), laws, label=label)

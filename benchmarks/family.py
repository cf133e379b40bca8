"""The rows that every everyday family gets."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import distkit
from benchmarks.law import Law
from benchmarks.peers import N, rng
from benchmarks.race import Job, Race

POINTS = 10**6


def generators(law: Law) -> dict[str, list[Job]]:
    """10^6 draws by NumPy and by MKL."""
    sources = {"NumPy": law.numpy(), "MKL": law.mkl()}
    return {name: [partial(source, N) for source in each] for name, each in sources.items()}


def draws(law: Law) -> Race:
    density = law.build()
    ours = partial(density.sample, N, rng=rng)
    return Race(_label(density), ours, generators(law), {"NumPy": 4, "MKL": 2}, N)


def gibbs(law: Law) -> Race:
    """A different parameter for each of 10^6 draws, construction included."""
    return Race(
        f"{law.build().name}, a parameter for each draw",
        lambda: law.build().sample(rng=rng),
        {"NumPy": generators(law)["NumPy"]},
        {"NumPy": 2},
        N,
    )


def build_and_draw(law: Law) -> Race:
    """Building a density and taking one draw, beside freezing SciPy's and doing the same."""
    dist, params = law.classic.dist, law.classic.params
    return Race(
        f"{law.build().name}, build and draw",
        lambda: law.build().sample(rng=rng),
        {"SciPy": lambda: dist(**params).rvs(random_state=rng)},
        {"SciPy": 10},
    )


def functions(law: Law) -> Iterator[Race]:
    """Against both of SciPy's APIs on many points, and its classic one on a single point."""
    density, apis = law.build(), [build() for build in law.scipy()]
    x, q = density.sample(POINTS, rng=rng), rng.random(POINTS)
    for name in ("pdf", "logpdf", "cdf", "ppf") if law.curve else ("pmf", "logpmf", "cdf", "ppf"):
        ours, at = getattr(density, name), q if name == "ppf" else x
        label, both = f"{density.name}.{name}", [partial(getattr(api, name), at) for api in apis]
        yield Race(label, partial(ours, at), {"SciPy": both}, {"SciPy": 1}, POINTS)
        one = at.item(0)
        classic = partial(getattr(law.classic, name), one)
        yield Race(f"{label}, one point", partial(ours, one), {"SciPy": classic}, {"SciPy": 4})


def _label(density: distkit.Density) -> str:
    values = [f"{value:g}" for value in density.get_params().values() if np.isscalar(value)]
    return f"{density.name}({', '.join(values)})"

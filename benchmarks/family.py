"""The rows that every everyday family gets."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

import distkit
from benchmarks.peers import N, rng
from benchmarks.race import Job, Race

POINTS = 10**6


def draws(density: distkit.Density, numpy: Callable[..., Any], from_mkl: Sequence[Job]) -> Race:
    """10^6 draws. `numpy` takes `size=`."""
    peers = {"NumPy": partial(numpy, size=N), "MKL": from_mkl}
    return Race(
        _label(density), partial(density.sample, N, rng=rng), peers, {"NumPy": 4, "MKL": 2}, N
    )


def gibbs(family: type[distkit.Density], numpy: Job, **params: np.ndarray) -> Race:
    """A different parameter for each of 10^6 draws, construction included."""
    label = f"{family.name}, a parameter for each draw"
    return Race(label, lambda: family(**params).sample(rng=rng), {"NumPy": numpy}, {"NumPy": 2}, N)


def build_and_draw(density: distkit.Density, frozen: Any) -> Race:
    """Building a density and taking one draw."""
    params = {
        name: np.asarray(v).tolist() for name, v in density.get_params().items() if name != "fixed"
    }
    return Race(
        f"{density.name}, build and draw",
        lambda: type(density)(**params).sample(rng=rng),
        {"SciPy": lambda: frozen.dist(*frozen.args, **frozen.kwds).rvs(random_state=rng)},
        {"SciPy": 10},
    )


def functions(density: distkit.Density, frozen: Any) -> Iterator[Race]:
    """Against both of SciPy's APIs on many points, and its classic one on a single point."""
    discrete = isinstance(frozen.dist, stats.rv_discrete)
    newer = _newer_api(frozen)
    x, q = density.sample(POINTS, rng=rng), rng.random(POINTS)
    for name in ("pmf", "logpmf", "cdf", "ppf") if discrete else ("pdf", "logpdf", "cdf", "ppf"):
        ours, classic, at = getattr(density, name), getattr(frozen, name), q if name == "ppf" else x
        both = [partial(classic, at), partial(getattr(newer, name.replace("ppf", "icdf")), at)]
        yield Race(
            f"{density.name}.{name}", partial(ours, at), {"SciPy": both}, {"SciPy": 1}, POINTS
        )
        one = at.item(0)
        label = f"{density.name}.{name}, one point"
        yield Race(label, partial(ours, one), {"SciPy": partial(classic, one)}, {"SciPy": 4})


def _newer_api(frozen: Any) -> Any:
    """The same law as a random-variable object. Give `frozen` its loc and scale by keyword."""
    shapes = (frozen.dist.shapes or "").replace(",", " ").split()
    standard = stats.make_distribution(frozen.dist)(**dict(zip(shapes, frozen.args, strict=True)))
    if not frozen.kwds or isinstance(frozen.dist, stats.rv_discrete):
        return frozen if frozen.kwds else standard
    return standard * frozen.kwds.get("scale", 1) + frozen.kwds.get("loc", 0)


def _label(density: distkit.Density) -> str:
    values = [f"{value:g}" for value in density.get_params().values() if np.isscalar(value)]
    return f"{density.name}({', '.join(values)})"

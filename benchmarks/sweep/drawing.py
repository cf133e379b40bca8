"""Rows for the default sampler, through each way in."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

import distkit
from benchmarks.law import Law, Source, Subject, cast
from benchmarks.peers import Call, Size, rng
from benchmarks.race import Job
from benchmarks.sweep.row import (
    BATCH,
    STAND_IN,
    Case,
    Contest,
    Peers,
    Row,
    Sized,
    draw_contest,
    sized,
)
from benchmarks.sweep.scipy_table import scipy_table

SIZES = 1, 100, 10**4, 10**6, 10**8

# Each takes a density and a dtype, and gives what draws from it.
WAYS: dict[str, Callable[[Any, Any], Source]] = {
    "draws": lambda density, dtype: partial(density.sample, rng=rng, dtype=dtype),
    "sampler.sample": lambda density, dtype: partial(
        density.sampler().sample, rng=rng, dtype=dtype
    ),
    "rvs": lambda density, _: partial(density.rvs, random_state=rng),
}


def rows(subject: Subject) -> Iterator[Row]:
    short, usual = (np.float32, "float64") if subject.example().curve else (np.int32, "int64")

    def row(kind: str, size: int, contest: Any, dtype: Any, elements: int | None = None) -> Row:
        detail = dtype.__name__ if dtype else usual
        return Row(kind, subject, detail, size, partial(contest, dtype=dtype), elements)

    for size in SIZES:
        yield row("draws", size, repeated, None)
        yield row("draws", size, repeated, short)
    for size, dtype in (1, None), (10**4, short), (10**6, None):
        yield row("sampler.sample", size, partial(repeated, way="sampler.sample"), dtype)
    for size in 1, 100, 10**6:
        yield row("rvs", size, partial(repeated, way="rvs"), None)
    for size in SIZES[:-1]:
        yield row("first-use", size, first_use, None)
    for size, dtype in (100, None), (10**4, short), (10**6, None):
        if size <= subject.most_elements:
            yield row("per-draw", size, per_draw, dtype, size)
        if subject.most_elements >= BATCH:
            yield row("batch", size, batch, dtype, BATCH)
    if find_spec("dask"):
        yield row("dask", 10**6, in_dask, short)
        yield row("dask", 10**8, in_dask, None)


def _sources(law: Law, dtype: Any) -> dict[str, list[Source]]:
    scipy = [cast(build().draw, dtype) for build in law.scipy()]
    return {"NumPy": law.numpy(dtype), "MKL": law.mkl(dtype), "SciPy": scipy}


def _from_nothing(law: Law, dtype: Any) -> dict[str, list[Source]]:
    scipy = [cast(lambda size, build=build: build().draw(size), dtype) for build in law.scipy()]
    return {"NumPy": law.numpy(dtype), "MKL": law.mkl(dtype), "SciPy": scipy}


def one_or_many(source: Source) -> Sized:
    """One draw is asked for as users do, with no size."""
    return lambda n: partial(source, n if n > 1 else None)


def _as_peers(sources: dict[str, list[Source]]) -> Peers:
    return {name: [*map(one_or_many, variants)] for name, variants in sources.items()}


def usual_peers(law: Law, density: distkit.Density, dtype: Any = None) -> Peers:
    """All that draw from the law, each set up beforehand."""
    name, _, table = scipy_table(law, density)
    tables = {} if name == STAND_IN else {name: [cast(table.rvs, dtype)]}
    return _as_peers(_sources(law, dtype) | tables)


def repeated(case: Case, size: int, dtype: Any, way: str = "draws") -> Contest:
    law = case.law()
    density = law.build()
    ours = one_or_many(WAYS[way](density, dtype))
    return draw_contest(ours, usual_peers(law, density, dtype), size)


def first_use(case: Case, size: int, dtype: Any) -> Contest:
    """Construction and one call."""
    law = case.law()
    density, sources = law.build(), _from_nothing(law, dtype)
    ours = one_or_many(lambda size: law.build().sample(size, rng=rng, dtype=dtype))
    if density.samplers()[0] not in ("table", "alias"):
        return draw_contest(ours, _as_peers(sources), size)
    name, set_up, _ = scipy_table(law, density)
    peers = _as_peers(sources | {name: [cast(lambda size: set_up().rvs(size), dtype)]})
    contest = draw_contest(ours, peers, size)
    # Up to 10^4 draws, the set-up is nearly all there is to time.
    return contest if size > 10**4 else Contest(ours, peers, {name: 1}, contest.agree)


def per_draw(case: Case, size: int, dtype: Any) -> Contest:
    """Parameters of its own for each draw, with construction, as in a Gibbs sampler."""

    def ours(n: int) -> Job:
        law = case.law(n)
        return lambda: law.build().sample(rng=rng, dtype=dtype)

    def theirs(name: str, variant: int, n: int) -> Job:
        return partial(_from_nothing(case.law(n), dtype)[name][variant], (n,))

    peers = {
        name: [partial(theirs, name, k) for k in range(len(variants))]
        for name, variants in _from_nothing(case.law(BATCH), dtype).items()
    }
    return draw_contest(ours, peers, size, BATCH)


def batch(case: Case, size: int, dtype: Any) -> Contest:
    """Many rows of draws from a short array of parameters."""

    def in_rows(source: Source) -> Sized:
        return lambda n: partial(source, (n // BATCH, BATCH))

    law = case.law()
    density = law.build()
    peers = {name: [*map(in_rows, variants)] for name, variants in _sources(law, dtype).items()}
    return draw_contest(
        lambda n: partial(density.sample, n // BATCH, rng=rng, dtype=dtype), peers, size, BATCH
    )


def in_dask(case: Case, size: int, dtype: Any) -> Contest:
    """The mean of a lazy array. Where Dask has no such law, the peers fill its chunks."""
    import dask.array as da

    from distkit.dask import sample

    def mean_of(array: Callable[[int], Any]) -> Sized:
        return sized(lambda n: array(n).mean().compute(scheduler="synchronous"))

    def by_chunks(source: Source, n: Size) -> Any:
        meta = np.empty(0, dtype)
        return da.empty(n, dtype=dtype).map_blocks(lambda block: source(block.size), meta=meta)

    law = case.law()
    density = law.build()
    if isinstance(law.draw, Call):
        generator = da.random.default_rng(0)
        plain = partial(law.draw, generator)
        arrays = [(lambda n: plain(n).astype(dtype)) if dtype else plain]
        if law.standard:
            arrays.append(partial(law.standard, generator, dtype=dtype or np.float64))
    else:
        *_, table = scipy_table(law, density)
        sources = [*law.numpy(dtype), cast(table.rvs, dtype)]
        arrays = [partial(by_chunks, source) for source in sources]
    ours = mean_of(lambda n: sample(density, n, rng=rng, dtype=dtype))
    return draw_contest(ours, {"Dask": [*map(mean_of, arrays)]}, size)

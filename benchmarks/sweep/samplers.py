"""Rows for each sampler by name, against its like."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import distkit
from benchmarks import by_hand
from benchmarks.law import Law, Subject
from benchmarks.peers import rng
from benchmarks.sweep.drawing import usual_peers
from benchmarks.sweep.row import Case, Contest, Peers, Row, draw_contest, sized
from benchmarks.sweep.scipy_table import scipy_table


def rows(subject: Subject) -> Iterator[Row]:
    for name in subject.example().build().samplers():
        # These two can take microseconds a draw. The rows for ppf go on to 10^6.
        for size in (100, 10**4) if name in ("inversion", "bisection") else (100, 10**6):
            yield Row("method", subject, name, size, partial(by_name, name=name))
        if name in ("table", "alias"):
            yield Row("set-up", subject, name, 1, partial(set_up, name=name))
    if subject.name == "gaussian":
        for size in 100, 10**4, 10**6:
            yield Row("method", subject, "rejection", size, under_cauchy)


def _like(name: str, law: Law, density: distkit.Density) -> Peers:
    match name:
        case "table" | "alias":
            peer, _, table = scipy_table(law, density)
            return {peer: [sized(table.rvs)]}
        case "inversion":
            quantiles = [build().ppf for build in law.scipy()]
            return {"SciPy": [sized(lambda n, ppf=ppf: ppf(rng.random(n))) for ppf in quantiles]}
        case "bisection":
            ends = density.ppf(1e-9), density.isf(1e-9)
            cdfs = [build().cdf for build in law.scipy()]
            return {
                "SciPy": [
                    sized(lambda n, cdf=cdf: by_hand.bisect(cdf, rng.random(n), *ends))
                    for cdf in cdfs
                ]
            }
        case "rejection":
            return {"NumPy": [*map(sized, law.numpy())]}
        case _:
            return usual_peers(law, density)


def by_name(case: Case, size: int, name: str) -> Contest:
    law = case.law()
    density = law.build()
    ours = sized(partial(density.sample, rng=rng, method=name))
    return draw_contest(ours, _like(name, law, density), size)


def set_up(case: Case, size: int, name: str) -> Contest:
    """From nothing to a table's first draw."""
    law = case.law()
    peer, theirs, _ = scipy_table(law, law.build())
    ours = sized(lambda n: law.build().sample(n, rng=rng, method=name))
    return Contest(ours, {peer: [sized(lambda n: theirs().rvs(n))]}, {peer: 1})


def under_cauchy(case: Case, size: int) -> Contest:
    """The general rejection sampler, which needs a proposal and so is in no `samplers()`."""
    loc, scale, bound = case.params["loc"], case.params["scale"], 1.6

    def trial(g: Any, n: int) -> tuple[np.ndarray, np.ndarray]:
        z = g.standard_cauchy(n)
        ratio = math.sqrt(math.pi / 2) / bound * (1 + z * z) * np.exp(-0.5 * z * z)
        return loc + scale * z, g.random(n) < ratio

    proposal = distkit.Cauchy(loc, scale)
    sampler = case.law().build().sampler("rejection", proposal=proposal, bound=bound)
    theirs = sized(lambda n: by_hand.rejection(trial, rng, n, 1 / bound))
    return draw_contest(sized(partial(sampler.sample, rng=rng)), {"NumPy": [theirs]}, size)

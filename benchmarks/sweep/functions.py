"""Rows for the functions and the summaries."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from benchmarks.law import Subject, whole, wide
from benchmarks.race import Job
from benchmarks.sweep.row import BATCH, Case, Contest, Row, Sized, same_values

TAILS = "cdf", "logcdf", "sf", "logsf", "ppf", "isf"
SUMMARIES = {"mean": (), "var": (), "median": (), "moment": (3,), "entropy": ()}
# SciPy sums entropy term by term: over wider counts it takes minutes, or stops short.
_SUMMABLE = {"binomial": {"n": whole(wide(1, 1000))}, "poisson": {"rate": wide(0.01, 1000)}}


def rows(subject: Subject) -> Iterator[Row]:
    continuous = subject.example().curve
    elements = min(subject.most_elements, 10**4)
    arrays = elements and subject.example(BATCH).scipy()
    for name in ("pdf", "logpdf", *TAILS) if continuous else ("pmf", "logpmf", *TAILS):
        for size in 1, 100, 10**4, 10**6:
            yield Row("function", subject, name, size, partial(function, name=name))
        if arrays:
            contest = partial(function_of_arrays, name=name)
            yield Row("function-arrays", subject, name, elements, contest, elements)
    summable = replace(subject, ranges=subject.ranges | _SUMMABLE.get(subject.name, {}))
    for name in SUMMARIES:
        whose = summable if name == "entropy" else subject
        yield Row("summary", whose, name, 1, partial(summary, name=name))
        if arrays:
            yield Row("summary-arrays", whose, name, 100, partial(summary, name=name), 100)


def _against_scipy(ours: Sized, theirs: list[Sized], fewest: int = 1) -> Contest:
    return Contest(ours, {"SciPy": theirs}, {"SciPy": 1}, same_values, fewest)


def _points(case: Case, density: Any, name: str, size: int) -> np.ndarray:
    if name in ("ppf", "isf"):
        return case.generator.random(size)
    return density.rvs(size, random_state=case.generator)


def function(case: Case, size: int, name: str) -> Contest:
    law = case.law()
    density = law.build()
    points = _points(case, density, name, size)

    def of(owner: Any) -> Sized:
        return lambda n: partial(getattr(owner, name), points[:n] if n > 1 else points.item(0))

    return _against_scipy(of(density), [of(build()) for build in law.scipy()])


def _by_elements(case: Case, job: Callable[[Callable[[], Any], int], Job]) -> Contest:
    """`job` takes what builds the law, ours or SciPy's, on the first n elements, and that n."""
    apis = range(len(case.law(BATCH).scipy()))
    theirs = [lambda n, k=k: job(case.law(n).scipy()[k], n) for k in apis]
    return _against_scipy(lambda n: job(case.law(n).build, n), theirs, BATCH)


def function_of_arrays(case: Case, size: int, name: str) -> Contest:
    """Parameters of its own for each point."""
    points = _points(case, case.law().build(), name, size)
    return _by_elements(case, lambda build, n: partial(getattr(build(), name), points[:n]))


def summary(case: Case, size: int, name: str) -> Contest:
    """With construction, since a second call may find the answer stored."""

    def job(build: Callable[[], Any], n: int) -> Job:
        return lambda: getattr(build(), name)(*SUMMARIES[name])

    if size > 1:
        return _by_elements(case, job)
    law = case.law()
    return _against_scipy(partial(job, law.build), [partial(job, build) for build in law.scipy()])

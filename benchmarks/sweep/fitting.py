"""Rows for `fit`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize

import distkit
from benchmarks.law import Subject
from benchmarks.sweep.row import MANY, Case, Contest, Row

SIZES = 100, 10**4, 10**6


def rows(subject: Subject) -> Iterator[Row]:
    if subject.free or subject.example().fit:
        for size in SIZES:
            yield Row("fit", subject, "", size, fit)


def _search(case: Case, x: np.ndarray) -> Any:
    """SciPy's minimiser on SciPy's likelihood, from the true parameters, as ours starts."""
    free = case.subject.free

    def loss(values: np.ndarray) -> float:
        with suppress(ValueError):  # The search has left the parameters' range.
            law = case.subject.law(**case.params | dict(zip(free, values, strict=True)))
            peer = law.scipy()[0]()
            return -np.nan_to_num((peer.logpdf if law.curve else peer.logpmf)(x).mean(), nan=-1e300)
        return np.inf

    return optimize.minimize(loss, [case.params[name] for name in free], method="Nelder-Mead")


def _data(case: Case, model: distkit.Density, size: int) -> np.ndarray:
    """A sample whose likelihood has a maximum, since by chance a small one may have none."""
    truth = case.law().build()
    for _ in range(20):
        x = truth.sample(size, rng=case.generator)
        with suppress(distkit.NoMaximumError):
            model.fit(x[:MANY])
            break
    return x


def fit(case: Case, size: int) -> Contest:
    law = case.law()
    model = law.build().set_params(fixed=law.fixed) if law.fixed else law.build()
    x, theirs = _data(case, model, size), law.fit or partial(_search, case)
    return Contest(
        lambda n: partial(model.fit, x[:n]),
        {"SciPy": [lambda n: partial(theirs, x[:n])]},
        {"SciPy": 1},
        fewest=SIZES[0],
    )

"""SciPy's table sampler for a law: PINV, or DAU for counts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

import distkit
from benchmarks import families
from benchmarks.law import Law
from benchmarks.sweep.row import STAND_IN


def _impatient(curve: Callable[[float], float]) -> Callable[[float], float]:
    """Next to some poles PINV would go on for minutes."""
    calls = count()

    def counted(x: float) -> float:
        if next(calls) > 10**5:
            raise RuntimeError("PINV is not converging")
        return curve(x)

    return counted


def scipy_table(law: Law, density: distkit.Density) -> tuple[str, Callable[[], Any], Any]:
    """The name of SciPy's table sampler for the law, what sets it up, and one that is set up."""
    set_up = law.table(density)
    if not law.curve:
        return "DAU", set_up, set_up()
    # PINV gives up on some poles and tails, and can miss a second mode.
    with suppress(ArithmeticError, RuntimeError, ValueError):
        table = replace(law, curve=_impatient(law.curve)).table(density)()
        q = np.array([0.05, 0.5, 0.95])
        if np.allclose(density.cdf(table.ppf(q)), q, atol=1e-3):
            return "PINV", set_up, table
    set_up = families.gaussian().table(distkit.Gaussian())
    return STAND_IN, set_up, set_up()

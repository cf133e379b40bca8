"""The generators that distkit is timed against."""

from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from benchmarks.race import Job

N = 10**6
rng = np.random.default_rng(0)


def mkl(name: str, *args: Any, size: int = N, **options: Any) -> list[Job]:
    """The call with each of MKL's fastest generators; none where `mkl_random` isn't installed."""
    if not find_spec("mkl_random"):
        return []
    from mkl_random import MKLRandomState

    states = [MKLRandomState(0, brng=brng) for brng in ("SFMT19937", "ARS5")]
    return [partial(getattr(state, name), *args, size=size, **options) for state in states]

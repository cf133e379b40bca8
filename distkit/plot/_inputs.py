"""Checking what a plot is given, before anything is drawn."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from distkit._batch import element
from distkit._density import Density
from distkit._parameters import real_array, require
from distkit._sampler import Sampler
from distkit._types import Floats

MOST_CURVES = 1000


def each_law(given: Iterable[Any], owner: str) -> Iterator[Density]:
    """The densities in nested sequences, one for each element of array parameters."""
    for item in given:
        if isinstance(item, Density):
            count = math.prod(item.batch_shape)
            if count > MOST_CURVES:
                raise ValueError(f"{owner}: at most {MOST_CURVES} curves fit, got {count}")
            yield from (element(item._frozen, i) for i in range(count))
        elif np.iterable(item) and not isinstance(item, str | bytes | dict):
            yield from each_law(item, owner)
        else:
            raise TypeError(f"{owner}: expected distkit densities, got {item!r:.80}")


def one_law(given: Any, owner: str) -> Density:
    """The density that `given` is, or draws from."""
    law = given.density if isinstance(given, Sampler) else given
    if not isinstance(law, Density):
        rule = "the first argument must be a distkit density or sampler"
        raise TypeError(f"{owner}: {rule}, got {given!r:.80}")
    if law.batch_shape:
        raise ValueError(f"{owner}: the parameters must be scalars, got shape {law.batch_shape}")
    return law._frozen


def sampler_of(given: Any, kind: type, name: str, options: dict[str, Any], owner: str) -> Any:
    """`given` if it is a sampler; if it is a density, its sampler of this name."""
    law = one_law(given, owner)
    if isinstance(given, Sampler) and options:
        raise TypeError(f"{owner}: give {' and '.join(options)} with a density, not a sampler")
    sampler = given if isinstance(given, Sampler) else law.sampler(name, **options)
    if not isinstance(sampler, kind):
        raise TypeError(f"{owner}: the sampler must be a {kind.__name__}, got {sampler!r}")
    return sampler


def numbers(given: Any, name: str, owner: str) -> Floats:
    """One or more finite numbers, flattened."""
    array = real_array(given, f"{owner}: {name}")
    if not (array.ndim and array.size):
        raise ValueError(f"{owner}: {name} must be a non-empty array, got {given!r}")
    require(np.isfinite(array), owner, f"{name} must be finite", array)
    return array.ravel()


def increasing(given: Any, name: str, owner: str) -> Floats:
    """Two or more finite numbers, each above the last."""
    array = numbers(given, name, owner)
    if len(array) < 2 or np.any(array[1:] <= array[:-1]):
        raise ValueError(f"{owner}: {name} must be increasing numbers, got {given!r:.80}")
    return array


def interval(xlim: Any, owner: str) -> tuple[float, float]:
    ends = increasing(xlim, "xlim", owner)
    if len(ends) != 2:
        raise ValueError(f"{owner}: xlim must be (low, high), got {xlim!r:.80}")
    return ends[0], ends[1]

"""Naming densities in a legend, by what tells them apart."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np

from distkit._density import Density


def describe(laws: Sequence[Density]) -> list[str]:
    """A label for each: the parameters that differ within its family, and the family if needed.

    A family's only member shows the parameters that differ from the defaults.
    """
    families = dict.fromkeys(map(type, laws))
    labels = {}
    for family in families:
        members = [i for i, law in enumerate(laws) if type(law) is family]
        params = [_numeric_params(laws[i]) for i in members]
        defaults = {name: p.default for name, p in inspect.signature(family).parameters.items()}
        shown = _differences(params if len(members) > 1 else [*params, defaults])
        for i, text in zip(members, shown, strict=False):
            bare = len(families) == 1 and len(members) > 1
            labels[i] = (
                (text if bare else f"{family.__name__}({text})") if text else family.__name__
            )
    return [labels[i] for i in range(len(laws))]


def _numeric_params(law: Density) -> dict[str, Any]:
    params = law.get_params().items()
    return {name: value for name, value in params if isinstance(value, np.ndarray | np.number)}


def _differences(params: list[dict[str, Any]]) -> list[str]:
    columns = {}
    for name in dict.fromkeys(name for each in params for name in each):
        values = [each.get(name) for each in params]
        exact = {_show(value, 17) for value in values}
        if len(exact) > 1:
            texts = ([_show(value, digits) for value in values] for digits in range(4, 18))
            columns[name] = next(each for each in texts if len(set(each)) == len(exact))
    return [
        ", ".join(f"{name}={texts[i]}" for name, texts in columns.items() if name in each)
        for i, each in enumerate(params)
    ]


def _show(value: Any, digits: int) -> str:
    if np.ndim(value):
        entries = [_show(each, digits) for each in value]
        return f"[{', '.join(entries)}]" if len(entries) <= 6 else f"[{len(entries)} values]"
    return f"{value:.{digits}g}" if isinstance(value, int | float | np.number) else ""

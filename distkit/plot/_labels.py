"""Naming densities in a legend, by what tells them apart."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from distkit._density import Density
from distkit._from_function import FunctionDensity
from distkit._from_scipy import SciPyDensity

_LONGEST = 60


def describe(laws: Sequence[Density]) -> list[str]:
    """A label for each: the parameters that differ within its family, and the family if needed.

    A family's only member shows the parameters that differ from the defaults. Composites are of
    one family if their parts are.
    """
    families = [_outline(law) for law in laws]
    labels = {}
    for family in set(families):
        members = [i for i, each in enumerate(families) if each == family]
        name = _short(family, _name(laws[members[0]]))
        if len(members) == 1:
            labels[members[0]] = _short(_in_full(laws[members[0]]), name)
            continue
        shown = _differences([_numeric_params(laws[i], deep=True) for i in members])
        for k, (i, text) in enumerate(zip(members, shown, strict=True), 1):
            whole = text if len(members) == len(laws) else f"{name}({text})"
            labels[i] = _short(whole if text else "", f"{name} {k}")
    return [labels[i] for i in range(len(laws))]


def _short(label: str, otherwise: str) -> str:
    return label if 0 < len(label) <= _LONGEST else otherwise


def _name(law: Density) -> str:
    if isinstance(law, SciPyDensity):
        return law._label
    if not isinstance(law, FunctionDensity):
        return str(law._public_class().__name__)
    name = str(getattr(law.function, "__name__", ""))
    return name if name.isidentifier() else "from_logpdf" if law.in_logs else "from_pdf"


def _call(law: Density, label_part: Callable[[Density], str], own: str = "") -> str:
    params = law.get_params(deep=False)
    parts = (p for name, field in law._fields.items() for p in field.parts(params[name]).values())
    inside = ", ".join(filter(None, [*map(label_part, parts), own]))
    return f"{_name(law)}({inside})" if inside else _name(law)


def _outline(law: Density) -> str:
    return _call(law, _outline)


def _in_full(law: Density) -> str:
    params, signature = _numeric_params(law, deep=False), inspect.signature(type(law))
    defaults = {name: signature.parameters[name].default for name in params}
    return _call(law, _in_full, _differences([params, defaults])[0])


def _numeric_params(law: Density, deep: bool) -> dict[str, Any]:
    params = law.get_params(deep).items()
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
        ", ".join(f"{_leaf(name)}={texts[i]}" for name, texts in columns.items() if name in each)
        for i, each in enumerate(params)
    ]


def _leaf(path: str) -> str:
    """`loc[1]` for `components__1__density__loc`."""
    *steps, name = path.split("__")
    return name + "".join(f"[{step}]" for step in steps if step.isdigit())


def _show(value: Any, digits: int) -> str:
    if np.ndim(value):
        entries = [_show(each, digits) for each in value]
        return f"[{', '.join(entries)}]" if len(entries) <= 6 else f"[{len(entries)} values]"
    return f"{value:.{digits}g}" if isinstance(value, int | float | np.number) else ""

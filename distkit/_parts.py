"""Parameters that are themselves densities."""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np

from distkit._checks import common_shape
from distkit._parameters import Field, Rearrange
from distkit._types import Shape


@dataclass(frozen=True, kw_only=True)
class _Part(Field):
    def convert(self, value: Any, owner: str, name: str) -> Any:
        if not hasattr(type(value), "_landmarks"):  # A density, whose class comes later.
            hint = " Wrap it with distkit.from_scipy." * ("scipy" in type(value).__module__)
            raise TypeError(f"{owner}: {name} must be a distkit density, got {value!r}.{hint}")
        return value._frozen

    def shape(self, value: Any) -> Shape:
        shape: Shape = value._shape
        return shape

    def rearranged(self, value: Any, rearrange: Rearrange, shape: Shape) -> Any:
        return value._rearranged(rearrange, shape)

    def parts(self, value: Any) -> dict[str, Any]:
        return {"": value}

    def from_parts(self, parts: dict[str, Any]) -> Any:
        return parts[""]


_ONE = _Part()


@dataclass(frozen=True, kw_only=True)
class _Parts(Field):
    def convert(self, value: Any, owner: str, name: str) -> Any:
        if not np.iterable(value) or isinstance(value, set | frozenset | dict):
            raise TypeError(f"{owner}: {name} must be a list of densities, got {value!r}")
        parts = tuple(_ONE.convert(each, owner, f"{name}[{k}]") for k, each in enumerate(value))
        if not parts:
            raise ValueError(f"{owner}: {name} must hold at least one density")
        try:
            self.shape(parts)
        except ValueError:
            shapes = {part._shape for part in parts}
            raise ValueError(f"{owner}: the shapes of {name} don't broadcast: {shapes}") from None
        return parts

    def shape(self, value: Any) -> Shape:
        return common_shape(*{part._shape for part in value})

    def rearranged(self, value: Any, rearrange: Rearrange, shape: Shape) -> Any:
        parts = tuple(part._rearranged(rearrange, shape) for part in value)
        return value if all(map(operator.is_, parts, value)) else parts

    def parts(self, value: Any) -> dict[str, Any]:
        return {f"__{k}": part for k, part in enumerate(value)}

    def from_parts(self, parts: dict[str, Any]) -> Any:
        return tuple(parts.values())


def part(*, many: bool = False) -> Any:
    """Declare a parameter that is a density or, with `many`, a sequence of them.

    It is kept with the parameters then in effect. `set_params` reaches into it, as `name__loc` or
    `name__0__loc`.
    """
    return _Parts() if many else _Part()

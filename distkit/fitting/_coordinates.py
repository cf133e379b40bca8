"""A density's free parameters as a vector of unbounded numbers."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from distkit._parameters import NumericField
from distkit._types import Floats


class Coordinate(NamedTuple):
    """One number of one parameter. Between limits it is measured in logarithms of distances."""

    path: str
    entry: int | None
    low: float
    high: float
    closed: tuple[float, ...]
    integer: bool

    @property
    def is_logarithmic(self) -> bool:
        return math.isfinite(self.low) or math.isfinite(self.high)

    def encode(self, value: float) -> float:
        if not self.is_logarithmic:
            return value
        distances = (value - self.low, 1), (self.high - value, -1)
        return sum(sign * math.log(d or 1e-3) for d, sign in distances if d < math.inf)

    def decode(self, t: float) -> float:
        if math.isfinite(self.high - self.low):
            near = (self.high - self.low) / (1 + np.exp(abs(t)))
            return float(self.low + near if t < 0 else self.high - near)
        if math.isfinite(self.low):
            return float(self.low + np.exp(t))
        return float(self.high - np.exp(-t)) if math.isfinite(self.high) else t


def free_paths(density: Any, held: tuple[str, ...] = ()) -> Iterator[tuple[str, NumericField]]:
    """The numeric parameters, nested ones too, that neither `held` nor any `fixed` names."""
    held = ("fixed", *held, *density.fixed, *density._never_fitted)
    for name, field in density._fields.items():
        if name in held:
            continue
        if isinstance(field, NumericField):
            yield name, field
            continue
        for suffix, part in field.parts(getattr(density, name)).items():
            prefix = f"{name}{suffix}__"
            if name + suffix not in held:
                inner = tuple(each.removeprefix(prefix) for each in held if each.startswith(prefix))
                yield from ((prefix + path, field) for path, field in free_paths(part, inner))


def limits(field: NumericField) -> tuple[float, float, tuple[float, ...]]:
    """A parameter's lower and upper limits, and those of them that it may equal."""
    low = next((v for v in (field.above, field.at_least) if v is not None), -math.inf)
    high = next((v for v in (field.below, field.at_most) if v is not None), math.inf)
    closed = tuple(v for v in (field.at_least, field.at_most) if v is not None)
    return low, high if high < 1e15 else math.inf, closed  # So large a limit only stops overflow.


def coordinates(
    density: Any, free: dict[str, NumericField]
) -> tuple[list[Coordinate], dict[str, Any]]:
    """The coordinates for the free parameters, and those parameters' present values."""
    params = density.get_params()
    found, values = [], {}
    for path, field in free.items():
        values[path] = value = params[path]
        whole = Coordinate(path, None, *limits(field), field.integer)
        if not field.vector:
            found.append(whole)
        elif path.rpartition("__")[2] != "weights":
            found += [whole._replace(entry=k) for k in range(len(value))]
        else:  # Only the ratios of weights count, and each keeps its sign.
            if value is None:
                values[path] = value = np.ones(
                    len(params[path.removesuffix("weights") + "components"])
                )
            for k in np.flatnonzero(value).tolist():
                low, high = (0, math.inf) if value[k] > 0 else (-math.inf, 0)
                found += [Coordinate(path, k, low, high, (0,), False)] * bool(k != np.argmax(value))
    return found, values


def assigned(
    values: dict[str, Any], chosen: list[Coordinate], numbers: Floats | list[float]
) -> dict[str, Any]:
    """The parameters' values, with the chosen coordinates set to plain numbers."""
    values = dict(values)
    for each, number in zip(chosen, numbers, strict=True):
        if each.entry is not None:
            number = np.where(
                np.arange(len(values[each.path])) == each.entry, number, values[each.path]
            )
        values[each.path] = number
    return values


def value_of(values: dict[str, Any], each: Coordinate) -> float:
    return float(values[each.path] if each.entry is None else values[each.path][each.entry])

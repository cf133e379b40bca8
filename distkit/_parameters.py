"""Declaring a parameter, and checking the values given for it."""

import inspect
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from distkit._cached import cached_property
from distkit._checks import all_between, every
from distkit._types import Floats, Shape, Values

Parameter: TypeAlias = Any
"""The annotation for a numeric parameter: a number, or anything that NumPy reads as an array."""

REQUIRED: Any = inspect.Parameter.empty
LARGEST_INTEGER = 2**53

Rearrange: TypeAlias = Callable[[Any, int], Any]
"""A map of arrays that leaves the given number of trailing axes alone."""

_LIMITS = {
    "above": (operator.gt, ">"),
    "at_least": (operator.ge, ">="),
    "below": (operator.lt, "<"),
    "at_most": (operator.le, "<="),
}


@dataclass(frozen=True, kw_only=True)
class Field:
    """A constructor argument that is stored as given."""

    default: Any = REQUIRED
    kw_only: bool = False

    def convert(self, value: Any, owner: str, name: str) -> Any:
        """The value to store; raises if it breaks a rule."""
        return value

    def shape(self, value: Any) -> Shape:
        """What the value adds to the batch shape."""
        return ()

    def rearranged(self, value: Any, rearrange: Rearrange, shape: Shape) -> Any:
        """The value for a batch of another shape."""
        return value

    def width(self, value: Any) -> int:
        """How many numbers it holds for each element of a batch; 0 if they all share them."""
        return sum(part._width() for part in self.parts(value).values())

    def parts(self, value: Any) -> dict[str, Any]:
        """The objects within the value that have parameters, by the suffix that names each."""
        return {}

    def from_parts(self, parts: dict[str, Any]) -> Any:
        """The inverse of `parts`."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class NumericField(Field):
    """What `parameter` declares."""

    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None
    integer: bool = False
    vector: bool = False
    infinite: bool = False

    @cached_property
    def range(self) -> tuple[float, float]:
        """The smallest and the largest float allowed."""
        largest = LARGEST_INTEGER if self.integer else np.finfo(float).max
        lows, highs = ([-math.inf], [math.inf]) if self.infinite else ([-largest], [largest])
        lows += [] if self.above is None else [math.nextafter(self.above, math.inf)]
        lows += [] if self.at_least is None else [self.at_least]
        highs += [] if self.below is None else [math.nextafter(self.below, -math.inf)]
        highs += [] if self.at_most is None else [self.at_most]
        return float(max(lows)), float(min(highs))

    @property
    def rule(self) -> str:
        """The rule, in words."""
        kind = "a number" if self.infinite else "finite"
        rules = ["a whole number of at most 2**53" if self.integer else kind]
        for limit, (_, symbol) in _LIMITS.items():
            if getattr(self, limit) is not None:
                rules.append(f"{symbol} {getattr(self, limit)}")
        return " and ".join(rules)

    def convert(self, value: Any, owner: str, name: str) -> Values:
        low, high = self.range
        if isinstance(value, float | int) and low <= value <= high and not self.vector:
            if not self.integer:
                return np.float64(value)
            if value == int(value):
                return np.int64(value)
        array = real_array(value, f"{owner}: {name}").copy()
        if self.vector and (array.ndim == 0 or array.shape[-1] == 0):
            raise ValueError(f"{owner}: {name} must be a sequence of numbers, got {value!r}")
        if self.integer:
            # As given, since 2**53 + 1 would pass once rounded to a float.
            exact = np.asarray(value)
            valid = (exact >= math.ceil(low)) & (exact <= math.floor(high))
            require(valid & (array == np.floor(array)), owner, f"{name} must be {self.rule}", exact)
            array = array.astype(np.int64)
        elif not all_between(math.nextafter(low, -math.inf), array, math.nextafter(high, math.inf)):
            require((array >= low) & (array <= high), owner, f"{name} must be {self.rule}", array)
        array.flags.writeable = False
        return array[()] if array.ndim == 0 else array

    def shape(self, value: Any) -> Shape:
        shape: Shape = value.shape
        return shape[:-1] if self.vector else shape

    def rearranged(self, value: Any, rearrange: Rearrange, shape: Shape) -> Any:
        return rearrange(value, int(self.vector)) if self.shape(value) else value

    def width(self, value: Any) -> int:
        return (value.shape[-1] if self.vector else 1) if self.shape(value) else 0


def parameter(
    *,
    default: Any = REQUIRED,
    above: float | None = None,
    at_least: float | None = None,
    below: float | None = None,
    at_most: float | None = None,
    integer: bool = False,
    vector: bool = False,
    kw_only: bool = False,
) -> Any:
    """Declare a parameter of a family. Its values must be finite, and may be arrays.

    Parameters
    ----------
    default
        The value when none is given. Without one, the parameter is required.
    above, at_least, below, at_most
        Limits on the value.
    integer
        Allow only whole numbers, up to 2**53. They are stored as int64.
    vector
        One value is a sequence, along the last axis.
    kw_only
        The constructor takes it only by keyword.
    """
    return NumericField(
        default=default,
        above=above,
        at_least=at_least,
        below=below,
        at_most=at_most,
        integer=integer,
        vector=vector,
        kw_only=kw_only,
    )


def setting(*, default: Any = REQUIRED, kw_only: bool = False) -> Any:
    """Declare a constructor argument that is no number, and is stored as given."""
    return Field(default=default, kw_only=kw_only)


def real_array(value: Any, what: str) -> Floats:
    """`value` as float64, refusing what NumPy would misread: text, None, masks, complex numbers."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "fiub" or (
            array.dtype.kind == "O" and all(isinstance(each, Number) for each in array.flat)
        ):
            if not (hasattr(value, "mask") and np.ma.is_masked(value)):
                return array.astype(np.float64, copy=False)
            problem = "must have no masked entries"
        else:
            problem = "must be a real number or an array of them"
    except (TypeError, ValueError, OverflowError):
        problem = "must be a real number within float64's range, or a regular array of them"
    raise ValueError(f"{what} {problem}, got {value!r:.200}")


def require(valid: Values, owner: str, rule: str, value: Values, **context: Values) -> None:
    """Raise `ValueError` unless `valid` holds everywhere, naming the first element that fails."""
    if valid is np.True_ or every(np.asarray(valid)):
        return
    shape = np.broadcast(valid, value, *context.values()).shape
    index = np.unravel_index(np.argmin(np.broadcast_to(valid, shape)), shape)

    def there(array: Values) -> Any:
        return np.broadcast_to(array, shape).item(index)

    where = f" at index {[int(i) for i in index]}" if shape else ""
    others = ", ".join(f"{name} = {there(array)!r}" for name, array in context.items())
    raise ValueError(f"{owner}: {rule}, got {there(value)!r}{where}" + (others and f" ({others})"))

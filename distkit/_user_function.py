"""Calling a formula as people write it: on arrays if it takes them, and else point by point."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from distkit._types import Floats

# What the `math` module says. All but the first are from Python 3.14 on.
_MATH_DOMAIN = re.compile(
    r"math domain|expected (a \w+ input|a number (in range|between)|a noninteger|argument value)"
)


class UserFunction:
    """A function of float64 arrays: nan where the formula overflows or leaves its domain.

    `sample` holds three or more points at which to find out how it may be called.
    """

    def __init__(self, function: Callable[[Any], Any], sample: Floats) -> None:
        # `np.vectorize` casts every result to the type of the first, which is often the int 0.
        vectorized = isinstance(function, np.vectorize)
        self._function = function.pyfunc if isinstance(function, np.vectorize) else function
        self._takes_floats = True
        one_by_one = _attempt(self._point_by_point, sample)
        if one_by_one is None:  # It may be written for a vector of parameters, with `x[0]`.
            self._takes_floats = False
            one_by_one = _attempt(self._point_by_point, sample)
            self._takes_floats = one_by_one is None  # So that its error on a float is the one seen.
        self._takes_arrays = not vectorized and self._works_on_arrays(sample, one_by_one)

    def _works_on_arrays(self, sample: Floats, one_by_one: Floats | None) -> bool:
        """A sum over data can swallow x's axis too, and still give an array of the right shape."""
        whole, part = (_attempt(self._function, x.copy()) for x in (sample, sample[1:]))
        if not (np.ndim(whole) and np.ndim(part)):
            return False
        if one_by_one is None:
            return True
        if np.shape(whole) != sample.shape:
            return False
        gap = np.abs(self._checked(whole, sample) - one_by_one)
        return not (gap > 1e-6 * np.abs(one_by_one)).any()

    def __call__(self, x: Floats) -> Floats:
        if not self._takes_arrays:
            return self._point_by_point(x)
        try:
            return self._checked(self._function(x.flatten()), x)
        except (ArithmeticError, ValueError) as error:
            if not _is_arithmetic(error):
                raise
        if x.size == 1:
            return np.full(x.shape, math.nan)
        return np.concatenate([self(half) for half in np.array_split(x.ravel(), 2)]).reshape(
            x.shape
        )

    def repeat_error_at(self, x: float) -> None:
        """Let a division by zero reach the caller, now that the nan it stood for matters."""
        try:
            self._function(x if self._takes_floats and not self._takes_arrays else np.array([x]))
        except (OverflowError, ValueError):
            return

    def _point_by_point(self, x: Floats) -> Floats:
        return self._checked([self._at(each) for each in x.ravel().tolist()], x)

    def _at(self, x: float) -> Any:
        try:
            value = self._function(x if self._takes_floats else np.array([x]))
        except (ArithmeticError, ValueError) as error:
            if _is_arithmetic(error):
                return math.nan
            raise
        if isinstance(value, float):
            return value
        if np.size(value) != 1 or value is None or isinstance(value, str):
            raise ValueError(
                f"the function returned the wrong shape or type at x = {x!r}: {value!r:.100}. It "
                "must return one number for each x."
            )
        return complex(np.ravel(value)[0])

    def _checked(self, result: Any, x: Floats) -> Floats:
        values = np.asanyarray(result)
        if values.shape != (x.size,):
            raise ValueError(
                f"the function returned the wrong shape: {values.shape} for x of shape "
                f"{(x.size,)}. It must return one number for each x."
            )
        if values.dtype.kind == "c":  # A negative float to a fractional power, in plain Python.
            values = np.where(values.imag == 0, values.real, math.nan)
        if type(values) is not np.ndarray:
            values = np.ma.filled(values.astype(np.float64), math.nan)
        values = np.ascontiguousarray(values, np.float64).reshape(x.shape)
        return values if values.flags.writeable else values.copy()


def _attempt(function: Callable[[Floats], Any], x: Floats) -> Any:
    try:
        return function(x)
    except Exception:  # Should every way of calling it fail, the error reaches the caller later.
        return None


def _is_arithmetic(error: Exception) -> bool:
    return type(error) in (OverflowError, ZeroDivisionError, FloatingPointError) or bool(
        _MATH_DOMAIN.match(str(error))
    )

"""Calling a formula as people write it: on arrays if it takes them, and else point by point."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from distkit._types import Floats


class UserFunction:
    """A function of float64 arrays: nan where the formula overflows or leaves its domain."""

    def __init__(self, function: Callable[[Any], Any], sample: Floats) -> None:
        # `np.vectorize` casts every result to the type of the first, which is often the int 0.
        self._takes_arrays = not isinstance(function, np.vectorize)
        self._function = function.pyfunc if isinstance(function, np.vectorize) else function
        try:
            self._takes_arrays = self._takes_arrays and np.ndim(self._function(sample.copy())) > 0
        except Exception:  # Should it fail on a scalar too, that error reaches the caller.
            self._takes_arrays = False

    def __call__(self, x: Floats) -> Floats:
        if not self._takes_arrays:
            return self._checked([*map(self._at, x.ravel().tolist())], x)
        try:
            return self._checked(self._function(x.flatten()), x)
        except (ArithmeticError, ValueError) as error:
            if not _is_arithmetic(error):
                raise
        if x.size == 1:
            return np.full(x.shape, math.nan)
        return np.concatenate([*map(self, np.array_split(x.ravel(), 2))]).reshape(x.shape)

    def _at(self, x: float) -> Any:
        try:
            value = self._function(x)
        except (ArithmeticError, ValueError) as error:
            if _is_arithmetic(error):
                return math.nan
            raise
        if type(value) is float:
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
        return np.require(values, np.float64, ["C", "W", "E"]).reshape(x.shape)


def _is_arithmetic(error: Exception) -> bool:
    # The second wording is the `math` module's from Python 3.14 on.
    return isinstance(error, ArithmeticError) or str(error).startswith(
        ("math domain", "expected a")
    )

"""Checking the arguments of `sample`, before anything is drawn."""

import math
import os
from collections.abc import Iterable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from distkit._types import Shape

Size: TypeAlias = float | np.integer[Any] | Iterable[int] | None


def whole_number(value: Any, name: str, at_least: int = 0, at_most: float = math.inf) -> int:
    """`value` as an int. A whole float, such as 1e6, counts."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    number = isinstance(value, Real) and not isinstance(value, bool)
    if number and at_least <= value <= at_most and value % 1 == 0:
        return int(value)
    limits = f">= {at_least}" if at_most == math.inf else f"from {at_least} to {at_most}"
    error = ValueError if number else TypeError
    raise error(f"{name} must be a whole number {limits}, got {value!r}")


def as_shape(size: Any) -> Shape:
    if type(size) is int and size >= 0:
        return (size,)
    if np.iterable(size) and not isinstance(size, str | bytes):
        return tuple(whole_number(n, "each entry of size") for n in size)
    return (whole_number(size, "size"),)


def thread_count(n_jobs: Any) -> int:
    """As in scikit-learn: None is 1, -1 is one per processor, -2 is one fewer, and so on."""
    if n_jobs is None:
        return 1
    processors = os.cpu_count() or 1
    n_jobs = whole_number(n_jobs, "n_jobs", at_least=-(2**31))
    if n_jobs == 0:
        raise ValueError("n_jobs must be a count of threads, or -1 for one per processor, got 0")
    return min(n_jobs, 4 * processors) if n_jobs > 0 else max(processors + 1 + n_jobs, 1)


def output(
    size: Any, dtype: Any, out: Any, batch: Shape, types: tuple[np.dtype[Any], ...]
) -> NDArray[Any]:
    """The array to fill: a new one, or `out` once it has been checked."""
    shape = batch if size is None else as_shape(size) + batch
    if dtype is not None:
        dtype = allowed_type(np.dtype(dtype), types, "dtype")
    if out is None:
        return np.empty(shape, types[0] if dtype is None else dtype)
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, got {type(out).__name__}")
    allowed_type(out.dtype, types if dtype is None else (dtype,), "the dtype of out")
    if size is not None and out.shape != shape:
        raise ValueError(f"out must have shape {shape} for size={size!r}, got {out.shape}")
    if out.shape[out.ndim - len(batch) :] != batch:
        raise ValueError(f"the shape of out must end in the batch shape {batch}, got {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out must be writable, got a read-only array")
    if not (out.flags.c_contiguous and out.flags.aligned):
        raise ValueError("out must be C-contiguous and aligned, got a strided or unaligned array")
    return out


def allowed_type(
    dtype: np.dtype[Any], types: tuple[np.dtype[Any], ...], name: str
) -> np.dtype[Any]:
    if dtype not in types:
        choices = "an integer type or float64" if len(types) > 2 else " or ".join(map(str, types))
        raise ValueError(f"{name} must be {choices}, got {dtype}")
    return dtype

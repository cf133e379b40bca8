"""Large arrays that reuse the memory of the last one to be dropped.

A Dask worker hands freed memory straight back to the system, and new pages cost more than the
draws that fill them.
"""

import weakref
from collections import deque
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from distkit._types import Shape

_SMALLEST, _LARGEST = 2**20, 2**27  # In bytes.
_spare: deque[NDArray[Any]] = deque(maxlen=1)


class _Loan:
    """What every view of a lent array keeps alive."""

    def __init__(self, memory: NDArray[Any]) -> None:
        self.__array_interface__ = memory.__array_interface__
        weakref.finalize(self, _spare.append, memory).atexit = False


def recycled_empty(shape: Shape, dtype: np.dtype[Any]) -> NDArray[Any]:
    """As `numpy.empty`."""
    memory = np.empty(shape, dtype)  # Free until it is touched.
    if not _SMALLEST <= memory.nbytes <= _LARGEST:
        return memory
    with suppress(IndexError):
        spare = _spare.pop()
        memory = spare if (spare.shape, spare.dtype) == (shape, dtype) else memory
    return np.asarray(_Loan(memory))

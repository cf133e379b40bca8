"""`np.searchsorted` for billions of draws: a guess from their leading bits, then made exact."""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from distkit import Floats

_DROPPED = 12  # A cell is a float32 without these last bits, so there are 2,048 to an octave.


class Binner:
    """Finds how many of some sorted edges, fewer than 2**16, lie below each draw."""

    def __init__(self, edges: Floats) -> None:
        # Cells crowd about their origin: 0 suits a pole there, and the median a far or narrow law.
        origins = 0.0, float(edges[len(edges) // 2])
        self._origin = max(origins, key=lambda at: len(np.unique(_truncated(edges, at))))
        cells = (np.arange(2 ** (32 - _DROPPED), dtype=np.uint32) << _DROPPED).view(np.float32)
        # Rounding keeps order, so an edge in a lower cell is below all the draws in this one.
        self._guide = _truncated(edges, self._origin).searchsorted(cells).astype(np.uint16)
        self._edges = np.append(edges, np.inf)

    def __call__(self, x: Floats) -> NDArray[np.uint32]:
        return _search(x, self._origin, self._guide, self._edges)


@np.errstate(over="ignore")
def _truncated(x: Floats, origin: float) -> NDArray[np.float32]:
    bits = (x - origin).astype(np.float32).view(np.uint32)
    return (bits >> _DROPPED << _DROPPED).view(np.float32)


@numba.njit(nogil=True)
def _search(x: Floats, origin: float, guide: Any, edges: Floats) -> NDArray[np.uint32]:
    bins = np.empty(len(x), np.uint32)
    for i in range(len(x)):  # The cells, in a loop of their own so that it is vectorised.
        bins[i] = np.float32(x[i] - origin).view(np.uint32) >> np.uint32(_DROPPED)
    for i in range(len(x)):
        k = np.uint64(guide[bins[i]])
        k += np.uint64(x[i] > edges[k])  # One step is common, so it takes no branch.
        while x[i] > edges[k]:
            k += np.uint64(1)
        bins[i] = k
    return bins

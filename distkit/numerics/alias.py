"""Walker's alias method (1977), with the linear set-up of Vose (1991).

The table has a power of two of columns, each one word: a threshold in the high bits, and another
column's index in the low bits. One random word then chooses both the column and the side.
"""

from typing import Any

import numpy as np

from distkit._types import Floats
from distkit.kernels import (
    LANES,
    Key,
    from_bits,
    generator,
    headroom,
    kernel,
    load,
    store,
    where,
    words,
)
from distkit.kernels._gathers import gather1_at
from distkit.kernels._memory import prefetch, scratch

# Round probabilities, such as sixteenths, fill columns exactly. With a limit of 1, the pairing and
# so the draws would hinge on the last bit of NumPy's exp, which differs between processors.
_FULL = 1 - 1e-12
_CHUNK = 256


@kernel
def _pair_up(weights: Floats, scale: float, order: Any, table: Any) -> None:
    columns, n = len(table), len(weights)
    light, heavy, heaviest = 0, columns, 0
    for k in range(columns):  # Light columns to the front and heavy ones to the back, unbranched.
        is_heavy = k < n and weights[k] * scale >= _FULL
        order[light] = order[heavy - 1] = k
        light, heavy = light + (not is_heavy), heavy - is_heavy
        heaviest = k if k < n and weights[k] > weights[heaviest] else heaviest
    low_bits = np.uint64(columns - 1)
    for j in range(heavy, columns):
        table[order[j]] = order[j]
    donor = order[heavy] if heavy < columns else heaviest
    left = weights[donor] * scale
    for i in range(light):
        k = order[i]
        height = weights[k] * scale if k < n else 0.0
        while True:
            table[k] = np.uint64(height * 2.0**64) & ~low_bits | np.uint64(donor)
            left -= 1 - height
            if left >= _FULL or heavy + 1 >= columns:  # The last donor makes up for all rounding.
                break
            k, height, heavy = donor, max(left, 0.0), heavy + 1
            donor = order[heavy]
            left = weights[donor] * scale


@kernel
def _draws(key: Key, out: Floats, table: Any, first: float) -> bool:
    random, low_bits, picked = generator(key), len(table) - 1, scratch(2 * _CHUNK)
    for start in range(0, len(out), _CHUNK):
        length = min(_CHUNK, len(out) - start)
        for i in range(0, length, LANES):
            bits = words(random)
            store(picked, i, bits)
            store(picked, _CHUNK + i, bits & low_bits)
            prefetch(out, start + _CHUNK + i)
        for i in range(0, length, LANES):
            bits, (column,) = load(picked, i), gather1_at(table, picked, _CHUNK + i)
            # Strictly below, so that a threshold of 0 is never met.
            k = where((bits | low_bits) < column, bits, column) & low_bits
            store(out, start + i, (from_bits(k | (0x433 << 52)) - 2.0**52) + first)
    return bool((abs(first) + len(table)) * headroom(out) < np.inf)


class AliasTable:
    """Draws `first + k` in proportion to `weights[k]`, each to within 2^-64.

    A column that is within 1e-12 of full counts as full.
    """

    def __init__(self, weights: Floats, first: float = 0.0) -> None:
        columns = 1 << (len(weights) - 1).bit_length()
        self._table, self._first = np.empty(columns, np.uint64), float(first)
        _pair_up(weights, columns / weights.sum(), np.empty(columns, np.int32), self._table)

    def fill(self, key: Key, out: Any) -> bool:
        """Fill `out`, and tell whether every value of the table fits its dtype."""
        return _draws(key, out, self._table, self._first)

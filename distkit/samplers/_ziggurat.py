"""The ziggurat engine, for any density that decreases from 0 or is symmetric about it."""

import inspect
from abc import abstractmethod
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from distkit import kernels
from distkit._arguments import whole_number
from distkit._parameters import NumericField
from distkit._stream import Stream
from distkit._table_sampler import TableSampler
from distkit._types import Floats, Values
from distkit.kernels import LANES, Key, store
from distkit.kernels._ziggurat import in_base, pack_layers, settle, throw
from distkit.numerics.layers import MOST_LAYERS, Curve, layers_from, x1_for
from distkit.numerics.roots import bisect

_X1 = NumericField(above=0)


class Layers(NamedTuple):
    x: Floats
    y: Floats
    packed: Floats


class Ziggurat(TableSampler):
    """Covers a decreasing curve with layers of equal area, and draws a point in one of them.

    A plugin supplies `_curve`, `_inverse`, `_tail_area` and `_tail`, in plain NumPy. The curve
    need not be normalised. If the first three are static methods, all parameters share one table,
    and `_place` applies them to the draws.

    Parameters
    ----------
    n_layers
        How many layers, from 2 to 2**17. They then fit the curve exactly.
    x1
        Where the tail starts, in place of `n_layers`. The top layer may then overshoot.

    Attributes
    ----------
    symmetric
        Whether draws get a random sign.
    default_layers
        The layers when neither option is given.
    default_x1
        The solution for that many layers, where a family records it to save solving.
    """

    name = "ziggurat"
    symmetric: ClassVar[bool] = False
    default_layers: ClassVar[int] = 256
    default_x1: ClassVar[float | None] = None
    _block = 2**16

    def __init__(
        self, density: Any, *, n_layers: int | None = None, x1: float | None = None
    ) -> None:
        self._n_layers, self._x1 = self.default_layers, self.default_x1
        if n_layers is not None and x1 is not None:
            raise ValueError("ziggurat: give n_layers or x1, not both: each decides the other")
        if n_layers is not None:
            self._n_layers, self._x1 = whole_number(n_layers, "n_layers", 2, MOST_LAYERS), None
        if x1 is not None:
            self._x1 = float(_X1.convert(x1, self.name, "x1"))
        super().__init__(density)
        if x1 is not None:
            _ = self.table  # Refuse an x1 that needs too many layers at once.

    @abstractmethod
    def _curve(self, x: Values) -> Values:
        """Hook: the curve at x >= 0."""

    @abstractmethod
    def _inverse(self, y: float) -> float:
        """Hook: the x at which the curve has height y."""

    @abstractmethod
    def _tail_area(self, x: Values) -> Values:
        """Hook: the area under the curve beyond x."""

    def _tail(self, stream: Stream, n: int, x1: float) -> Floats:
        """Hook: `n` draws from beyond x1. By default it bisects `_tail_area`."""
        areas = stream.uniform(n) * self._tail_area(x1)
        return bisect(lambda x: self._tail_area(x) <= areas, np.full(n, x1), np.full(n, np.inf))

    def _place(self, x: Floats) -> Values:
        """Hook: turn draws under the curve into draws of the density."""
        return x

    @property
    def layers(self) -> tuple[Floats, Floats]:
        """The arrays x1..xn and y1..yn, on the scale of the curve."""
        if self._members:
            raise ValueError("each element of the parameters has its own layers; see `table`")
        return self.table.x[1:], self.table.y[1:]

    def _shares_table(self) -> bool:
        return not any(map(inspect.ismethod, (self._curve, self._inverse, self._tail_area)))

    def _build(self) -> Layers:
        build = _shared_layers if self._shares_table() else _layers
        return build(Curve(self._curve, self._inverse, self._tail_area), self._n_layers, self._x1)

    def _lookup(self, stream: Stream, out: Floats) -> bool | None:
        table, n = self.table.packed, len(out)
        bits, state = np.empty(n, np.uint64), np.empty(n)
        _throw_all(stream.key, table, out, bits, state)
        slots = np.flatnonzero(state > 0)
        state = state[slots]
        while len(slots):
            x, some_bits, tail = out[slots], bits[slots], np.zeros(len(slots))
            far, tail_stream = state == _IN_TAIL, stream.fork()
            if far.any():
                tail[far] = self._tail(tail_stream, int(far.sum()), table[0, 1])
            curve = np.array(self._curve(x), np.float64)
            _settle_all(stream.key, table, x, some_bits, state, curve, tail)
            out[slots], bits[slots] = x, some_bits
            slots, state = slots[state > 0], state[state > 0]
        out[:] = self._place(_signed(out, bits.view(np.float64)) if self.symmetric else out)
        return None


def _layers(curve: Curve, n_layers: int, x1: float | None) -> Layers:
    x, y = layers_from(curve, x1_for(curve, n_layers) if x1 is None else x1)
    x.flags.writeable = y.flags.writeable = False
    return Layers(x, y, pack_layers(x, y))


_shared_layers = lru_cache(16)(_layers)

# Where the curve is NumPy code, the kernels stop at the points that missed, and hand them back.
_IN_WEDGE, _IN_TAIL = 1.0, 2.0


@kernels.inline
def _hand_back(i: int, thrown: Any, x: Floats, bits: Any, state: Floats) -> None:
    store(x, i, thrown[0])
    store(bits, i, thrown[1])
    miss = kernels.where(in_base(thrown[1]), _IN_TAIL, _IN_WEDGE)
    store(state, i, kernels.where(thrown[2], miss, 0.0))


@kernels.kernel
def _throw_all(key: Key, table: Floats, x: Floats, bits: Any, state: Floats) -> None:
    random = kernels.generator(key)
    for i in range(0, x.size, LANES):
        _hand_back(i, throw(random, table), x, bits, state)


@kernels.kernel
def _settle_all(
    key: Key, table: Floats, x: Floats, bits: Any, state: Floats, curve: Floats, tail: Floats
) -> None:
    random = kernels.generator(key)
    for i in range(0, x.size, LANES):
        thrown = settle(random, table, *kernels.load_each((x, bits, curve, tail), i))
        _hand_back(i, thrown, x, bits, state)


@kernels.elementwise
def _signed(x: kernels.Vector, bits: kernels.Vector) -> kernels.Vector:
    return kernels.with_sign(x, kernels.to_bits(bits))

"""Samplers whose whole work is one kernel."""

from typing import Any, ClassVar

import numpy as np

from distkit._dtypes import converting
from distkit._rejection_sampler import RejectionSampler
from distkit._sampler import Sampler
from distkit._stream import Stream
from distkit._types import Elements, Floats, Values
from distkit.kernels import KERNEL_BLOCK
from distkit.samplers._inversion import Inversion
from distkit.samplers._ziggurat import Ziggurat

_IN_PLACE = 256


class Compiled(Sampler):
    """Mix this in before one of the three kinds, to fill the output by a kernel.

    Attributes
    ----------
    kernel
        What `kernels.draws` or `kernels.accepted_draws` made, in a `staticmethod`.
    """

    kernel: ClassVar[Any]

    def __init__(self, density: Any) -> None:
        super().__init__(density)
        self._block = KERNEL_BLOCK

    def _arguments(self) -> tuple[Any, ...]:
        """Hook: what the kernel takes after `random`; by default the density's parameters."""
        numbers: tuple[Any, ...] = self.density._numbers()
        return numbers

    @converting
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        return self.kernel(stream.key, out, *self._arguments())  # type: ignore[no-any-return]


class CompiledInversion(Compiled, Inversion):
    """Inversion by a `kernels.draws` kernel that maps one uniform through the quantile."""


class CompiledZiggurat(Ziggurat):
    """A ziggurat whose `kernel(key, out, table, *arguments)` calls `kernels.fill_by_ziggurat`."""

    kernel: ClassVar[Any]
    _block = KERNEL_BLOCK

    def _arguments(self) -> tuple[Any, ...]:
        """Hook: what the kernel takes after the table; by default the density's parameters."""
        return tuple(self.density._numbers())

    @converting
    def _fill(self, stream: Stream, out: Floats) -> bool:
        return bool(self.kernel(stream.key, out, self.table.packed, *self._arguments()))


class CompiledRejection(Compiled, RejectionSampler):
    """Rejection by a `kernels.accepted_draws` kernel. Its bound is its author's to prove."""

    @converting
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        if self._shape:
            return fill_in_rounds(self.kernel, stream, out, *self._arguments())
        return super()._fill(stream, out)

    def _propose(self, stream: Stream, n: int) -> Floats:
        x = np.empty(n)
        self.kernel.once(stream.key, x, *self._arguments())
        return x

    def _accept(self, x: Floats) -> Values:
        return ~np.isnan(x)


def fill_in_rounds(kernel: Any, stream: Stream, out: Floats, *parameters: Values) -> bool | None:
    """Do the work of a `converting` hook by an `accepted_draws` kernel with array parameters.

    The kernel itself holds a vector back until every lane has passed. Here the slots that fail
    are gathered and tried together, all but a few in each round, for which that would cost more.
    """
    if len(out) <= _IN_PLACE:
        return bool(kernel(stream.key, out, *parameters))
    if out.dtype != np.float64:
        return False
    slots, x = None, out
    while len(x):
        kernel(stream.key, x[:_IN_PLACE], *_at(slice(_IN_PLACE), parameters))
        kernel.once(stream.key, x[_IN_PLACE:], *_at(slice(_IN_PLACE, None), parameters))
        failed = np.isnan(x[_IN_PLACE:]).nonzero()[0] + _IN_PLACE
        if slots is not None:
            out[slots] = x
        slots = failed if slots is None else slots[failed]
        x, parameters = np.empty(len(failed)), _at(failed, parameters)
    return None


def _at(slots: Elements, parameters: tuple[Values, ...]) -> tuple[Values, ...]:
    return tuple([p[slots] if getattr(p, "ndim", 0) == 1 else p for p in parameters])

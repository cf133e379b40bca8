"""Samplers whose whole work is one kernel."""

from typing import Any, ClassVar

import numpy as np

from distkit._dtypes import converting
from distkit._rejection_sampler import RejectionSampler
from distkit._sampler import Sampler
from distkit._stream import Stream
from distkit._types import Floats, Values
from distkit.kernels import KERNEL_BLOCK
from distkit.samplers._inversion import Inversion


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


class CompiledRejection(Compiled, RejectionSampler):
    """Rejection by a `kernels.accepted_draws` kernel. Its bound is its author's to prove."""

    def _propose(self, stream: Stream, n: int) -> Floats:
        x = np.empty(n)
        self.kernel.once(stream.key, x, *self._arguments())
        return x

    def _accept(self, x: Floats) -> Values:
        return ~np.isnan(x)

"""The alias method, for discrete laws."""

from typing import Any, ClassVar

from distkit._discrete import DiscreteDensity
from distkit._dtypes import converting
from distkit._stream import Stream
from distkit._table_sampler import TableSampler
from distkit._types import Floats
from distkit.kernels import KERNEL_BLOCK
from distkit.numerics.alias import AliasTable


class Alias(TableSampler):
    """Draws each value with one random word and one look-up, in a table of linear set-up.

    Each probability is right to within 2**-64 plus 1e-12 of itself, beyond its own rounding. The
    mass must lie within 2**24 consecutive integers.
    """

    name = "alias"
    applies_to: ClassVar[Any] = DiscreteDensity
    _block = KERNEL_BLOCK

    @classmethod
    def _is_ready_for(cls, density: Any) -> bool:
        return bool(density._can_be_listed)

    def _build(self) -> AliasTable:
        table: AliasTable = self.density._law.table
        return table

    @converting
    def _lookup(self, stream: Stream, out: Floats) -> bool:
        return bool(self.table.fill(stream.key, out))

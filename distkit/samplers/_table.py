"""Inversion by a polynomial table of quantiles."""

import math
from typing import Any

from numpy.typing import ArrayLike

from distkit._batch import MOST_TABLES
from distkit._density import Density, quietly
from distkit._dtypes import converting
from distkit._sampler import checked_uniforms
from distkit._stream import Stream
from distkit._table_sampler import TableSampler
from distkit._types import Floats, Values
from distkit.kernels import KERNEL_BLOCK
from distkit.numerics.law import NumericalLaw
from distkit.numerics.quantile_table import QuantileTable


class Table(TableSampler):
    """Looks each uniform up in a monotone table, built once from the density's `logpdf`.

    The error |cdf(x) - u| is at most 1e-12, and at most 1e-8 of the tail probability out to 1e-15.
    Both bounds allow for one float step in x, and for the rounding in the density's own values.
    """

    name = "table"
    applies_to = Density
    is_inversion = continuous_only = True
    _block = KERNEL_BLOCK

    @classmethod
    def _is_ready_for(cls, density: Any) -> bool:
        return math.prod(density._shape) <= MOST_TABLES

    @property
    def u_error(self) -> float:
        """The largest |cdf(x) - u| that was measured, over all elements of the parameters."""
        return float(
            max((t.u_error for t in self.table), default=0) if self._shape else self.table.u_error
        )

    @quietly
    def transform(self, u: ArrayLike) -> Values:
        """The draws that these uniforms, each strictly inside (0, 1), stand for."""
        u = checked_uniforms(u, self.name)
        return self.density._call(lambda u: self.density._by_laws(_lower_quantile, u), u)

    def _build(self) -> QuantileTable:
        table: QuantileTable = self.density._law.table
        return table

    @converting
    def _lookup(self, stream: Stream, out: Floats) -> bool:
        return bool(self.table.fill(stream.key, out))


def _lower_quantile(law: NumericalLaw, u: Floats) -> Floats:
    return law.quantile(u, upper=False)

"""What the samplers of counts share."""

import numpy as np

from distkit import Floats, Sampler, Stream, cached_property, converting
from distkit.kernels import (
    KERNEL_BLOCK,
    Vector,
    bitmask,
    floor,
    fma,
    inline,
    log_positive,
    reals,
    where,
)
from distkit.numerics.alias import AliasTable
from distkit.samplers import CompiledRejection

LARGEST_MEAN = 8e15  # Draws then stay below 2**53.
SMALL_MEAN = 10.0
# With the published constants, the Poisson pmf rises 0.56% above its hat near a mean of 13.25.
HAT_MARGIN = 1.02

_DIRECT_DRAWS, _LARGEST_TABLE = 1024, 2**16


class Hormann(CompiledRejection):
    """Inversion below a mean of 10, and Hörmann's transformed rejection (1993) from there on."""

    name = "hormann"


class TabledLater(Sampler):
    """Mix this in first. It starts each block by the direct method, and goes on by an alias table.

    So a small call pays for no table, a large one runs at its speed, and both give one sequence.
    """

    _block = KERNEL_BLOCK

    @cached_property
    @np.errstate(all="ignore")
    def _table(self) -> AliasTable | None:
        density = self.density
        (low, high), mean, std = density._bounds, density._mean(), density._std()
        reach = 10 * std + 50
        while 2 * reach <= _LARGEST_TABLE:
            k = np.arange(max(low, np.floor(mean - reach)), min(high, mean + reach) + 1)
            p = density._pdf(k)
            if all(p[end] * reach < 1e-20 or k[end] in (low, high) for end in (0, -1)):
                return AliasTable(p, k[0])
            reach *= 2
        return None

    @converting
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        directly = super()._fill  # type: ignore[safe-super]
        if len(out) <= _DIRECT_DRAWS or self._shape or not self._table:
            return directly(stream, out)
        fits = self._table.fill(stream.block(2**63).key, out[_DIRECT_DRAWS:])
        directly(stream, first := np.empty(_DIRECT_DRAWS))
        if fits:
            out[:_DIRECT_DRAWS] = first
        return fits


@inline
def search_from_zero(
    u: Vector, at_zero: Vector, slope: Vector, intercept: Vector, wanted: Vector
) -> tuple[Vector, Vector]:
    """Inversion term by term, where p(k) / p(k - 1) = slope / k + intercept; and where it ended.

    Rounding can leave the largest uniforms above the whole sum. Those lanes fail.
    """
    k, term, left, j = reals(0.0), at_zero, u - at_zero, 0.0
    while bitmask(wanted & (left > 0.0) & (term > 1e-30)):
        j += 1.0
        k, term = where(left > 0.0, j, k), term * fma(slope, 1.0 / j, intercept)
        left = where(term > 1e-30, left - term, left)
    return k, left <= 0.0


@inline
def under_hat(
    u: Vector, v: Vector, a: Vector, b: Vector, centre: Vector, shift: Vector, area: Vector
) -> tuple[Vector, Vector]:
    """Hörmann's transformed proposal about `centre + shift`, and the log of a height there."""
    inverse = 1.0 / (0.5 - abs(u - 0.5))
    whole = floor(centre)  # Kept apart, so that a large mean takes no digits from the offset.
    k = whole + floor(fma(fma(2.0 * a, inverse, b), u - 0.5, (centre - whole) + shift))
    return k, log_positive(v * area / fma(a * inverse, inverse, b))

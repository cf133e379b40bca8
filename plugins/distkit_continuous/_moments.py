"""Products and sums for moments, whose factors may overflow where the moment doesn't."""

import math
from collections.abc import Iterable

import numpy as np

from distkit import Values


def product(factors: Iterable[Values]) -> Values:
    """The product, with the powers of two kept apart so that no partial product overflows."""
    mantissa, exponent = 1.0, 0
    for factor in factors:
        mantissa, more = np.frexp(mantissa * factor)
        exponent = exponent + more
    return np.ldexp(mantissa, exponent)


def shifted_moment(
    order: int, shift: Values, scale: Values, series: Iterable[tuple[int, float]]
) -> Values:
    """E[(shift + scale Z)^order] by the binomial theorem, from the pairs (k, E[Z^k] / k!)."""
    # The powers of two are kept apart, so that no factor overflows alone.
    (shift, shift_bits), (scale, scale_bits) = np.frexp(shift), np.frexp(scale)
    total: Values = 0.0
    for k, coefficient in series:
        ways = math.perm(order, k)
        bits = ways.bit_length()
        term = coefficient * (ways / 2**bits) * scale**k * shift ** (order - k)
        total = total + np.ldexp(term, bits + k * scale_bits + (order - k) * shift_bits)
    return total

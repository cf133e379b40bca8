"""What the Laplace, logistic and Gumbel families share."""

import math
from collections.abc import Callable, Iterable
from typing import ClassVar

import numpy as np

from distkit import Density, Floats, Parameter, Values, parameter

Formula = Callable[[Floats, Values, Values], Floats]


class Symmetric(Density):
    """A family that is symmetric about `loc`, and whose tails tend to exp(-|x - loc| / scale).

    It gives the lower tail as functions of (x, loc, scale). Negating the scale gives the upper.
    """

    loc: Parameter = parameter(default=0.0)
    scale: Parameter = parameter(default=1.0, above=0)

    _lower: ClassVar[Formula]
    _log_lower: ClassVar[Formula]
    _quantile: ClassVar[Formula]

    def _mean(self) -> Values:
        return self.loc

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        # The limiting tails' share. On one side of loc, its distance cancels exactly.
        from_loc, x0_from_loc = x - self.loc, x0 - self.loc
        side = np.sign(from_loc)
        across = np.abs(x0_from_loc) - np.abs(from_loc)
        return np.where(side == np.sign(x0_from_loc), side * (x0 - x), across) / self.scale

    def _cdf(self, x: Floats) -> Values:
        return type(self)._lower(x, self.loc, self.scale)

    def _sf(self, x: Floats) -> Values:
        return type(self)._lower(x, self.loc, -self.scale)

    def _logcdf(self, x: Floats) -> Values:
        return type(self)._log_lower(x, self.loc, self.scale)

    def _logsf(self, x: Floats) -> Values:
        return type(self)._log_lower(x, self.loc, -self.scale)

    def _ppf(self, q: Floats) -> Values:
        return type(self)._quantile(q, self.loc, self.scale)

    def _isf(self, q: Floats) -> Values:
        return type(self)._quantile(q, self.loc, -self.scale)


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

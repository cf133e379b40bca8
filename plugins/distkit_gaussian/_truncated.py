"""Exact draws from a truncated Gaussian, with no set-up, so each may have its own window."""

import math
from typing import Any

from distkit import Floats, Stream, converting
from distkit.composites import Truncated
from distkit.kernels import (
    Generator,
    Vector,
    accepted_draws,
    draws,
    exp,
    fma,
    log_positive,
    maximum,
    minimum,
    ndtri,
    reals,
    sqrt,
    uniform,
    wanted,
    where,
)
from distkit.samplers import CompiledRejection
from distkit_gaussian._density import Gaussian
from distkit_gaussian._samplers import gaussian_table, standard_gaussian


@accepted_draws
def _in_window(
    random: Generator, table: Floats, loc: Vector, scale: Vector, low: Vector, high: Vector
) -> tuple[Vector, Vector]:
    # Mirror the window so that it leans to the right: in standard units it is [a, a + width].
    mirrored = loc - low > high - loc
    edge, step = where(mirrored, high, low), where(mirrored, -scale, scale)
    a, width = (edge - loc) / step, (high - low) / scale
    flat = where(a < 0.0, width < 2.2, width * fma(width, 0.5, a) < 1.4)
    steep = ~flat & (a > 0.4)
    x, accepted = reals(0.0), flat & steep
    # Offsets are counted from the edge, so a far or narrow window keeps all its digits.
    if wanted(random, flat):
        d, past = width * uniform(random), minimum(a, 0.0)
        chance = exp(fma(-0.5, past * past, -d * fma(d, 0.5, a)))
        x, accepted = fma(d, step, edge), flat & (uniform(random) < chance)
    if wanted(random, steep):
        best = 2.0 / (a + sqrt(fma(a, a, 4.0)))  # The best rate, less a.
        d = log_positive(uniform(random)) * (-1.0 / (a + best))
        passed = (d <= width) & ((d - best) * (d - best) < -2.0 * log_positive(uniform(random)))
        x, accepted = where(steep, fma(d, step, edge), x), accepted | (steep & passed)
    wide = ~(flat | steep)
    if wanted(random, wide):
        z = standard_gaussian(random, table)
        x = where(wide, fma(where(a >= 0.0, abs(z), z), step, loc), x)
        accepted = accepted | (wide & (low <= x) & (x <= high))
    return minimum(maximum(x, low), high), accepted


# One window for all draws, with much of the mass in it, is served faster by a leaner loop.


@accepted_draws
def _in_wide_window(
    random: Generator, table: Floats, loc: Vector, scale: Vector, low: Vector, high: Vector
) -> tuple[Vector, Vector]:
    z = standard_gaussian(random, table)
    x = fma(where((low < loc) & (loc < high), z, abs(z)), where(loc < high, scale, -scale), loc)
    return x, (low <= x) & (x <= high)


@draws
def _by_inversion(
    random: Generator,
    outside: Vector,
    mass: Vector,
    loc: Vector,
    step: Vector,
    low: Vector,
    high: Vector,
) -> Vector:
    return minimum(maximum(fma(ndtri(fma(uniform(random), mass, outside)), step, loc), low), high)


class TruncatedGaussianRejection(CompiledRejection):
    """Proposes from a uniform, an exponential or the Gaussian itself, as the window suits.

    The method is from Robert, "Simulation of truncated normal variables" (1995).
    """

    name = "robert"
    applies_to = Truncated
    kernel = staticmethod(_in_window)

    def __init__(self, density: Truncated) -> None:
        if not self._is_ready_for(density):
            raise ValueError(f"the sampler 'robert' is for a truncated Gaussian, got {density!r}")
        super().__init__(density)

    @classmethod
    def _is_ready_for(cls, density: Any) -> bool:
        return isinstance(getattr(density, "density", None), Gaussian)

    def _arguments(self) -> tuple[Any, ...]:
        window, gaussian = self.density, self.density.density
        return gaussian_table(), gaussian.loc, gaussian.scale, window.low, window.high

    @converting
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        if self._shape:
            return super()._fill(stream, out)
        _, loc, scale, low, high = arguments = self._arguments()
        a, b = (float(low) - float(loc)) / float(scale), (float(high) - float(loc)) / float(scale)
        below, above = math.erfc(-a / math.sqrt(2)) / 2, math.erfc(b / math.sqrt(2)) / 2
        mass = 1 - below - above
        if mass > (0.75 if a < 0 < b else 0.375):
            return _in_wide_window(stream.key, out, *arguments)
        if a < 0 < b and mass > 0.3:  # From the longer side, whose tail then keeps its digits.
            step = scale if below < above else -scale
            return _by_inversion(stream.key, out, min(below, above), mass, loc, step, low, high)
        return super()._fill(stream, out)

"""Box-Muller, the ziggurat and inversion."""

import math
from functools import cache
from typing import Any, ClassVar

import numpy as np

from distkit import Floats, Stream, TransformSampler, Values, converting
from distkit.kernels import (
    KERNEL_BLOCK,
    LANES,
    Generator,
    Key,
    Vector,
    bitmask,
    draws,
    elementwise,
    exp,
    fill_by_ziggurat,
    fma,
    generator,
    headroom,
    inline,
    kernel,
    load,
    log,
    log_positive,
    reals,
    sincospi,
    sqrt,
    store,
    taint,
    uniform,
    untainted,
    where,
    with_sign,
    ziggurat,
)
from distkit.samplers import CompiledInversion, CompiledZiggurat
from distkit_gaussian._density import Gaussian, ppf


class BoxMuller(TransformSampler):
    """Maps each pair (u1, u2) to r cos(2 pi u2) and r sin(2 pi u2), for r = sqrt(-2 log u1)."""

    name = "box_muller"
    applies_to = Gaussian
    group = 2
    _block = KERNEL_BLOCK

    def _transform(self, u: Floats) -> Values:
        z = np.empty(u.shape)
        for k in (0, 1):
            z[..., k::2] = _member_of_pair(u[..., 0::2], u[..., 1::2], float(k))
        return self.density.loc + self.density.scale * z

    @converting
    def _fill(self, stream: Stream, out: Floats) -> bool:
        return _fill_pairs(stream.key, out, self.density.loc, self.density.scale)


@inline
def _pair(log_u1: Vector, u2: Vector) -> tuple[Vector, Vector]:
    radius = sqrt(-2.0 * log_u1)
    sin, cos = sincospi(2.0 * u2)
    return radius * cos, radius * sin


@elementwise
def _member_of_pair(u1: Vector, u2: Vector, k: Vector) -> Vector:
    first, second = _pair(log(u1), u2)
    return where(k == 0.0, first, second)


@kernel
def _fill_pairs(key: Key, out: Floats, loc: Values, scale: Values) -> bool:
    random, seen = generator(key), reals(0.0)
    for i in range(0, out.size, 2 * LANES):
        first, second = _pair(log_positive(uniform(random)), uniform(random))
        first = fma(first, load(scale, i), load(loc, i))
        second = fma(second, load(scale, i + LANES), load(loc, i + LANES))
        store(out, i, first)
        store(out, i + LANES, second)
        seen = taint(taint(seen, first * headroom(out)), second * headroom(out))
    return untainted(seen)


@elementwise
def _bell(x: Vector) -> Vector:
    return exp(-0.5 * x * x)


@inline
def _beyond(random: Generator, x1: float) -> Vector:
    """Draws from the tail beyond x1. A failure is tried again here, or the tail would thin."""
    x = reals(0.0)
    while bitmask(x == 0.0):
        log_u1, u2 = log_positive(uniform(random)), uniform(random)
        if x1 > 0.25:  # Marsaglia (1964).
            excess = log_u1 / -x1
            candidate, passed = x1 + excess, -2.0 * log_positive(u2) > excess * excess
        else:  # Here that would accept only about x1 of its tries, and the tail is most of the law.
            candidate = abs(_pair(log_u1, u2)[0])
            passed = candidate > x1
        x = where(passed & (x == 0.0), candidate, x)
    return x


@inline
def standard_gaussian(random: Generator, table: Floats) -> Vector:
    """A standard Gaussian in each lane, given `gaussian_table()`."""
    return with_sign(*ziggurat(random, table, _bell, _beyond))


@inline
def fill_from_gaussians(
    key: Key, out: Floats, table: Floats, place: Any, parameters: tuple[Any, ...]
) -> bool:
    """`kernels.fill_by_ziggurat`, for the table of a `GaussianZiggurat`."""
    return fill_by_ziggurat(key, out, table, _bell, _beyond, place, parameters)


@inline
def _place(x: Vector, bits: Vector, loc: Vector, scale: Vector) -> Vector:
    return fma(with_sign(x, bits), scale, loc)


@kernel
def _by_ziggurat(key: Key, out: Floats, table: Floats, loc: Values, scale: Values) -> bool:
    return fill_from_gaussians(key, out, table, _place, (loc, scale))


class GaussianZiggurat(CompiledZiggurat):
    """The ziggurat under exp(-x^2 / 2), with 2048 layers by default."""

    applies_to = Gaussian
    kernel: ClassVar[Any] = staticmethod(_by_ziggurat)
    symmetric = True
    default_layers = 2048
    default_x1 = 4.216370409511897

    _curve = staticmethod(_bell)

    @staticmethod
    def _inverse(y: float) -> float:
        return math.sqrt(-2 * math.log(y))

    @staticmethod
    def _tail_area(x: float) -> float:
        return math.sqrt(math.pi / 2) * math.erfc(x / math.sqrt(2))


@cache
def gaussian_table() -> Floats:
    """The table that `standard_gaussian` takes."""
    table: Floats = GaussianZiggurat(Gaussian()).table.packed
    return table


@draws
def _by_inversion(random: Generator, loc: Vector, scale: Vector) -> Vector:
    return ppf(uniform(random), loc, scale)


class GaussianInversion(CompiledInversion):
    """Draws the quantile of a uniform."""

    applies_to = Gaussian
    kernel = staticmethod(_by_inversion)

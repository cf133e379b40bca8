"""One law as each library spells it, and a subject: such a law with parameters drawn at random."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.stats.sampling import DiscreteAliasUrn

import distkit
from benchmarks.peers import Classic, Draw, Newer, Size, mkl, pinv, rng

Range = Callable[[np.random.Generator, Size], Any]  # Draws values of one parameter.
Source = Callable[[Size], Any]  # Gives that many draws.


@dataclass(frozen=True)
class Law:
    build: Callable[[], distkit.Density]
    classic: Classic | None = None  # SciPy's classic API.
    draw: Draw | None = None  # For NumPy's generator and MKL's alike.
    curve: Callable[[float], float] | None = None  # For PINV: a multiple of the pdf, on scalars.
    standard: Draw | None = None  # NumPy's call that takes a dtype, where it has one.
    for_mkl: Draw | None = None  # Where MKL means another law by the same name.
    newer: Callable[[], Any] | None = None  # Builds SciPy's random-variable object.
    fit: Callable[[np.ndarray], Any] | None = None  # The peer's.
    fixed: tuple[str, ...] = ()  # What ours holds in that fit.

    def scipy(self) -> list[Callable[[], Any]]:
        """What builds the law in each of SciPy's APIs."""
        classic, newer = self.classic, self.newer
        return [
            *([lambda: classic] if classic else []),
            *([lambda: Newer(newer())] if newer else []),
        ]

    def numpy(self, dtype: Any = None) -> list[Source]:
        sources = [cast(partial(self.draw, rng), dtype)] if self.draw else []
        if self.standard:
            sources.append(partial(self.standard, rng, dtype=dtype or np.float64))
        return sources

    def mkl(self, dtype: Any = None) -> list[Source]:
        return (
            [cast(source, dtype) for source in mkl(self.for_mkl or self.draw)] if self.draw else []
        )

    def table(self, density: distkit.Density) -> Callable[[], Any]:
        """What sets up PINV, or DAU for counts. Where the mass lies, they are told for free."""
        if self.curve:
            return partial(pinv, self.curve, density.support(), float(density.ppf(0.3)))
        low, high = int(density.ppf(1e-14)), int(density.isf(1e-14)) + 1
        pmf = self.scipy()[0]().pmf
        return lambda: DiscreteAliasUrn(
            pmf(np.arange(low, high)), domain=(low, high), random_state=rng
        )


def cast(source: Source, dtype: Any) -> Source:
    return (
        source if dtype is None else lambda size: np.asarray(source(size)).astype(dtype, copy=False)
    )


@dataclass(frozen=True)
class Subject:
    """`law` takes the parameters that `ranges` draws."""

    law: Callable[..., Law]
    ranges: dict[str, Range]
    most_elements: float = math.inf  # Of array parameters; 0 where it takes none.
    free: tuple[str, ...] = ()  # What the peer's search moves, where SciPy has no `fit`.

    @property
    def name(self) -> str:
        return self.law.__name__

    def parameters(self, generator: np.random.Generator, size: Size = None) -> dict[str, Any]:
        return {name: draw(generator, size) for name, draw in self.ranges.items()}

    def example(self, size: Size = None) -> Law:
        return self.law(**self.parameters(np.random.default_rng(0), size))


def subject(
    table: dict[str, Subject],
    *,
    most_elements: float = math.inf,
    free: tuple[str, ...] = (),
    **ranges: Range,
) -> Callable[[Callable[..., Law]], Callable[..., Law]]:
    """Enters the decorated function in a table, under its name."""

    def enter(law: Callable[..., Law]) -> Callable[..., Law]:
        table[law.__name__] = Subject(law, ranges, most_elements, free)
        return law

    return enter


def even(low: float, high: float) -> Range:
    return lambda generator, size: generator.uniform(low, high, size)


def wide(low: float, high: float) -> Range:
    """Even in the logarithm."""
    return lambda generator, size: low * (high / low) ** generator.random(size)


def whole(draw: Range) -> Range:
    return lambda generator, size: (
        np.rint(draw(generator, size)).astype(int) if size else round(draw(generator, size))
    )


LOC, SCALE = even(-100, 100), wide(0.01, 100)

"""The uniform distribution."""

import numpy as np

from distkit import Density, Floats, Parameter, Values, parameter
from distkit.kernels import Generator, Vector, draws, elementwise, fma, minimum, uniform
from distkit.samplers import CompiledInversion


class Uniform(Density):
    """The uniform distribution from `low` to `high`."""

    name = "uniform"

    low: Parameter = parameter(default=0.0)
    high: Parameter = parameter(default=1.0)

    def _validate(self) -> None:
        self._require(self.low < self.high, "low must be below high", self.low, high=self.high)

    def _support(self) -> tuple[Values, Values]:
        return self.low, self.high

    def _logpdf(self, x: Floats) -> Values:
        return -np.log(self.high - self.low)

    def _ppf(self, q: Floats) -> Values:
        return _ppf(q, self.low, self.high)


@elementwise
def _ppf(q: Vector, low: Vector, high: Vector) -> Vector:
    return minimum(fma(q, high - low, low), high)


@draws
def _by_inversion(random: Generator, low: Vector, high: Vector) -> Vector:
    return _ppf(uniform(random), low, high)


class UniformInversion(CompiledInversion):
    applies_to = Uniform
    kernel = staticmethod(_by_inversion)

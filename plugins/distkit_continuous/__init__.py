"""The everyday continuous families, one to a file."""

import distkit
from distkit_continuous._uniform import Uniform, UniformInversion

__all__ = ["Uniform"]


@distkit.hookimpl
def distkit_densities() -> list[type[distkit.Density]]:
    return [Uniform]


@distkit.hookimpl
def distkit_samplers() -> list[type[distkit.Sampler]]:
    return [UniformInversion]

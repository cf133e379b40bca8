"""The exponential family."""

import distkit
from distkit_exponential._exponential import (
    Exponential,
    ExponentialInversion,
    ExponentialZiggurat,
    fill_from_exponentials,
)

__all__ = ["Exponential", "ExponentialInversion", "ExponentialZiggurat", "fill_from_exponentials"]


@distkit.hookimpl
def distkit_densities() -> list[type[distkit.Density]]:
    return [Exponential]


@distkit.hookimpl
def distkit_samplers() -> list[type[distkit.Sampler]]:
    return [ExponentialZiggurat, ExponentialInversion]

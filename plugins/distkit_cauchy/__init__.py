"""The Cauchy family."""

import distkit
from distkit_cauchy._cauchy import Cauchy, CauchyInversion

__all__ = ["Cauchy", "CauchyInversion"]


@distkit.hookimpl
def distkit_densities() -> list[type[distkit.Density]]:
    return [Cauchy]


@distkit.hookimpl
def distkit_samplers() -> list[type[distkit.Sampler]]:
    return [CauchyInversion]

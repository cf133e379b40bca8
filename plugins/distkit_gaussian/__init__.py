"""The Gaussian family."""

import distkit
from distkit_gaussian._density import Gaussian
from distkit_gaussian._samplers import (
    BoxMuller,
    GaussianInversion,
    GaussianZiggurat,
    fill_from_gaussians,
    gaussian_table,
    standard_gaussian,
)
from distkit_gaussian._truncated import TruncatedGaussianRejection

__all__ = [
    "BoxMuller",
    "Gaussian",
    "GaussianZiggurat",
    "fill_from_gaussians",
    "gaussian_table",
    "standard_gaussian",
]


@distkit.hookimpl
def distkit_densities() -> list[type[distkit.Density]]:
    return [Gaussian]


@distkit.hookimpl
def distkit_samplers() -> list[type[distkit.Sampler]]:
    return [GaussianZiggurat, BoxMuller, GaussianInversion, TruncatedGaussianRejection]

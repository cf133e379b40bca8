"""Mixtures with negative weights."""

import distkit
from distkit_negative_mixture._bound import a_star
from distkit_negative_mixture._two_gaussians import NegativeMixture, NegativeMixtureRejection

__all__ = ["NegativeMixture", "NegativeMixtureRejection", "a_star"]


@distkit.hookimpl
def distkit_densities() -> list[type[distkit.Density]]:
    return [NegativeMixture]


@distkit.hookimpl
def distkit_samplers() -> list[type[distkit.Sampler]]:
    return [NegativeMixtureRejection]

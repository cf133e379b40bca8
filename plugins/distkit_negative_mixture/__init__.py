"""Mixtures with negative weights."""

import distkit
from distkit_negative_mixture._bound import a_star
from distkit_negative_mixture._envelope import Envelope
from distkit_negative_mixture._rejection import FromPositivePart
from distkit_negative_mixture._signed import SignedMixture
from distkit_negative_mixture._two_gaussians import NegativeMixture

__all__ = ["Envelope", "NegativeMixture", "SignedMixture", "a_star"]


@distkit.hookimpl
def distkit_densities() -> list[type[distkit.Density]]:
    return [NegativeMixture, SignedMixture]


@distkit.hookimpl
def distkit_samplers() -> list[type[distkit.Sampler]]:
    return [Envelope, FromPositivePart]

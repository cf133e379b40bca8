"""Densities that are built from other densities."""

from distkit._plugins import hookimpl
from distkit._sampler import Sampler
from distkit.composites._affine import Affine, AffineSampler
from distkit.composites._discrete import DiscreteAffine, DiscreteMixture, DiscreteTruncated
from distkit.composites._mixture import Composition, Mixture
from distkit.composites._truncated import Truncated
from distkit.composites._truncated_inversion import TruncatedInversion

__all__ = [
    "Affine",
    "DiscreteAffine",
    "DiscreteMixture",
    "DiscreteTruncated",
    "Mixture",
    "Truncated",
]


@hookimpl
def distkit_samplers() -> list[type[Sampler]]:
    return [AffineSampler, Composition, TruncatedInversion]

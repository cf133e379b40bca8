"""The everyday discrete families, one to a file."""

import distkit
from distkit_discrete._binomial import Binomial, BinomialSampler
from distkit_discrete._categorical import Categorical, CategoricalAlias
from distkit_discrete._geometric import Geometric, GeometricInversion, GeometricZiggurat
from distkit_discrete._negative_binomial import GammaPoisson, NegativeBinomial
from distkit_discrete._poisson import Poisson, PoissonSampler

__all__ = ["Binomial", "Categorical", "Geometric", "NegativeBinomial", "Poisson"]


@distkit.hookimpl
def distkit_densities() -> list[type[distkit.Density]]:
    return [Binomial, Categorical, Geometric, NegativeBinomial, Poisson]


@distkit.hookimpl
def distkit_samplers() -> list[type[distkit.Sampler]]:
    return [
        BinomialSampler,
        CategoricalAlias,
        GammaPoisson,
        GeometricInversion,
        GeometricZiggurat,
        PoissonSampler,
    ]

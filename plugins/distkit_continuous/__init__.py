"""The everyday continuous families, one to a file."""

import distkit
from distkit_continuous._beta import Beta, BetaRejection
from distkit_continuous._chi_squared import ChiSquared
from distkit_continuous._gamma import Gamma, GammaRejection
from distkit_continuous._gumbel import Gumbel, GumbelInversion
from distkit_continuous._inverse_gaussian import InverseGaussian, InverseGaussianRoots
from distkit_continuous._laplace import Laplace, LaplaceInversion, LaplaceZiggurat
from distkit_continuous._logistic import Logistic, LogisticInversion
from distkit_continuous._lognormal import Lognormal, LognormalZiggurat
from distkit_continuous._pareto import Pareto, ParetoInversion
from distkit_continuous._student_t import StudentT, StudentTPolar
from distkit_continuous._uniform import Uniform, UniformInversion
from distkit_continuous._weibull import Weibull, WeibullInversion

__all__ = [
    "Beta",
    "ChiSquared",
    "Gamma",
    "Gumbel",
    "InverseGaussian",
    "Laplace",
    "Logistic",
    "Lognormal",
    "Pareto",
    "StudentT",
    "Uniform",
    "Weibull",
]


@distkit.hookimpl
def distkit_densities() -> list[type[distkit.Density]]:
    return [
        Beta,
        ChiSquared,
        Gamma,
        Gumbel,
        InverseGaussian,
        Laplace,
        Logistic,
        Lognormal,
        Pareto,
        StudentT,
        Weibull,
        Uniform,
    ]


@distkit.hookimpl
def distkit_samplers() -> list[type[distkit.Sampler]]:
    return [
        BetaRejection,
        GammaRejection,
        GumbelInversion,
        InverseGaussianRoots,
        LaplaceInversion,
        LaplaceZiggurat,
        LogisticInversion,
        LognormalZiggurat,
        ParetoInversion,
        StudentTPolar,
        WeibullInversion,
        UniformInversion,
    ]

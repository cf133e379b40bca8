"""Fast, checked random variates from any univariate density."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from distkit._cached import cached_property
from distkit._density import Density
from distkit._discrete import DiscreteDensity
from distkit._dtypes import converting
from distkit._estimator import Free
from distkit._from_function import from_logpdf, from_pdf
from distkit._from_scipy import from_scipy
from distkit._kernel_hooks import formula
from distkit._lookup import get, register, registry
from distkit._parameters import Parameter, parameter
from distkit._parts import part
from distkit._plugins import hookimpl
from distkit._registry import PluginWarning
from distkit._registry import catalog as _catalog
from distkit._rejection_sampler import RejectionSampler
from distkit._sampler import Sampler, TransformSampler
from distkit._stream import Stream
from distkit._table_sampler import TableSampler
from distkit._types import Floats, Values
from distkit.composites import Mixture
from distkit.fitting import NoMaximumError, Observations
from distkit.numerics.integrand import TabulationError

if TYPE_CHECKING:  # At run time `__getattr__` supplies these.
    from distkit import dask as dask
    from distkit import plot as plot
    from distkit import testing as testing
    from distkit_cauchy import Cauchy as Cauchy
    from distkit_continuous import Beta as Beta
    from distkit_continuous import ChiSquared as ChiSquared
    from distkit_continuous import Gamma as Gamma
    from distkit_continuous import Gumbel as Gumbel
    from distkit_continuous import InverseGaussian as InverseGaussian
    from distkit_continuous import Laplace as Laplace
    from distkit_continuous import Logistic as Logistic
    from distkit_continuous import Lognormal as Lognormal
    from distkit_continuous import Pareto as Pareto
    from distkit_continuous import StudentT as StudentT
    from distkit_continuous import Uniform as Uniform
    from distkit_continuous import Weibull as Weibull
    from distkit_discrete import Binomial as Binomial
    from distkit_discrete import Categorical as Categorical
    from distkit_discrete import Geometric as Geometric
    from distkit_discrete import NegativeBinomial as NegativeBinomial
    from distkit_discrete import Poisson as Poisson
    from distkit_exponential import Exponential as Exponential
    from distkit_gaussian import Gaussian as Gaussian
    from distkit_negative_mixture import NegativeMixture as NegativeMixture
    from distkit_negative_mixture import SignedMixture as SignedMixture

__all__ = [
    "Density",
    "DiscreteDensity",
    "Floats",
    "Free",
    "Mixture",
    "NoMaximumError",
    "Observations",
    "Parameter",
    "PluginWarning",
    "RejectionSampler",
    "Sampler",
    "Stream",
    "TableSampler",
    "TabulationError",
    "TransformSampler",
    "Values",
    "cached_property",
    "converting",
    "formula",
    "from_logpdf",
    "from_pdf",
    "from_scipy",
    "get",
    "hookimpl",
    "parameter",
    "part",
    "register",
    "registry",
]

_LAZY_MODULES = "dask", "plot", "testing"


def __getattr__(name: str) -> Any:
    if name in _LAZY_MODULES:
        return import_module(f"distkit.{name}")
    if name[:1].isupper() and (cls := _catalog.density_class(name)):
        return cls
    raise AttributeError(f"module 'distkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_LAZY_MODULES, *(entry.cls.__name__ for entry in _catalog.densities())]

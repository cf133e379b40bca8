"""SciPy's continuous distributions as densities."""

import warnings
from typing import Any

import numpy as np

from distkit._density import Density
from distkit._parameters import setting
from distkit._types import Floats, Values
from distkit._user_function import UserFunction
from distkit.numerics.law import NumericalLaw


class SciPyDensity(Density):
    """The density that `from_scipy` builds. It takes SciPy's `logpdf`, and works out the rest."""

    name = "scipy"

    distribution: Any = setting()

    def _validate(self) -> None:
        from scipy import stats

        dist = self.distribution
        family = getattr(dist, "dist", dist)
        kinds = {base.__name__ for base in type(family).__mro__}
        if kinds & {"rv_discrete", "DiscreteDistribution"}:
            raise ValueError(
                f"from_scipy takes continuous distributions, and {self._label} is discrete"
            )
        if not all(hasattr(dist, member) for member in ("logpdf", "support")):
            raise TypeError(f"from_scipy takes a univariate SciPy distribution, got {dist!r}")
        if isinstance(dist, stats.rv_continuous) and dist.numargs:
            raise ValueError(f"{dist.name} needs its parameters: pass {dist.name}({dist.shapes})")
        low, high = self._bounds
        if np.ndim(low):
            raise ValueError(f"{self._label} has array parameters; convert one element at a time")
        if not low < high:
            raise ValueError(f"{self._label} has invalid parameters: SciPy gives it no support")
        with np.errstate(all="ignore"):
            _ = self._law.table

    @property
    def _label(self) -> str:
        dist = self.distribution
        if not hasattr(dist, "dist"):
            return f"SciPy's {getattr(dist, 'name', None) or dist}"
        arguments = [
            *map(str, dist.args),
            *(f"{name}={value}" for name, value in dist.kwds.items()),
        ]
        return f"SciPy's {dist.dist.name}({', '.join(arguments)})"

    def __repr__(self) -> str:
        return f"<{self._label}>"

    def _support(self) -> tuple[Values, Values]:
        low, high = self.distribution.support()
        return low, high

    def _quietly(self, name: str, x: Floats) -> Values:
        with warnings.catch_warnings(
            action="ignore"
        ):  # The search goes where SciPy's formulas fail.
            return getattr(self.distribution, name)(x)

    def _hints(self) -> Values:
        name = "ppf" if hasattr(self.distribution, "ppf") else "icdf"
        return self._quietly(name, np.array([0.1, 0.5, 0.9]))

    def _tabulate(self) -> NumericalLaw:
        logpdf = UserFunction(lambda x: self._quietly("logpdf", x), self._hints())
        return self._normalised(self._law_of(logpdf, f"the pdf of {self._label}"))

    def _logpdf(self, x: Floats) -> Values:
        return self._law.logpdf(x)


def from_scipy(dist: Any) -> SciPyDensity:
    """A density for a frozen continuous SciPy distribution, or one of its random-variable objects.

    Raises
    ------
    ValueError
        If SciPy's pdf doesn't integrate to 1, is too slow or too noisy, or has array parameters.

    Examples
    --------
    >>> from scipy import stats
    >>> import distkit
    >>> print(f"{distkit.from_scipy(stats.rayleigh(scale=2)).median():.10f}")
    2.3548200450
    """
    return SciPyDensity(dist)

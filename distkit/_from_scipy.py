"""SciPy's continuous distributions as densities."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from distkit._density import Density
from distkit._from_function import MOST_POINTS
from distkit._parameters import setting
from distkit._registry import catalog
from distkit._types import Floats, Values
from distkit._user_function import UserFunction
from distkit.numerics.integrand import Integrand, TabulationError
from distkit.numerics.law import NumericalLaw

# These take about a millisecond a point, and have one broad mode, which needs little search.
_SLOW = {"ksone", "kstwo"}
# These are as slow, and so noisy that refining them would only run into the time limit.
_BY_QUADRATURE = {"levy_stable", "studentized_range"}


@catalog.unlisted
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
        if self._family in _BY_QUADRATURE:
            raise ValueError(
                f"the pdf of {self._label} is itself a numerical integral, too slow and too noisy "
                "to tabulate. Draw with its own rvs."
            )
        try:
            _ = self._law
        except TabulationError as error:
            raise type(error)(
                f"{error} For support= and points=, pass its logpdf to from_logpdf."
            ) from None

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

    @property
    def _family(self) -> str | None:
        return getattr(getattr(self.distribution, "dist", None), "name", None)

    def _support(self) -> tuple[Values, Values]:
        from scipy import stats

        dist = self.distribution
        if self._family == "vonmises":  # Its pdf repeats for ever; its cdf rises over this turn.
            dist = stats.vonmises_line(*dist.args, **dist.kwds)
        low, high = dist.support()
        return low, high

    def _points(self) -> Values:
        """A histogram's bin edges."""
        edges = getattr(getattr(self.distribution, "dist", self.distribution), "_hbins", None)
        if edges is None or len(edges) > MOST_POINTS:
            return np.empty(0)
        low, high = self._bounds
        scale = (high - low) / (edges[-1] - edges[0])
        return edges[1:-1] * scale + (low - edges[0] * scale)

    def _hints(self) -> Values:
        """Three quantiles; of each component, for a mixture."""
        parts = getattr(self.distribution, "components", [self.distribution])
        inverses = [part.ppf if hasattr(part, "ppf") else part.icdf for part in parts]
        return np.concatenate([_quietly(each, np.array([0.1, 0.5, 0.9])) for each in inverses])

    def _tabulate(self) -> NumericalLaw:
        hints, (low, high) = self._hints(), map(float, self._bounds)
        logpdf = UserFunction(partial(_quietly, self.distribution.logpdf), hints[:3])
        thinning = 48 if self._family in _SLOW else 1
        f = Integrand(logpdf, low, high, label=f"the pdf of {self._label}", thinning=thinning)
        law = self._normalised(NumericalLaw(f, self._points(), hints))
        # What the area lacks of 1 is an error in SciPy's pdf, and so in the table.
        law.table.u_error = max(law.table.u_error, abs(law.log_integral))
        return law

    def _logpdf(self, x: Floats) -> Values:
        return self._law.logpdf(x)


def _quietly(function: Callable[[Floats], Values], x: Floats) -> Values:
    with warnings.catch_warnings(action="ignore"):  # The search goes where SciPy's formulas fail.
        return function(x)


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

"""Densities from a formula, or from SciPy."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distkit._cached import cached_property
from distkit._density import Density
from distkit._parameters import real_array, setting
from distkit._registry import catalog
from distkit._types import Floats, Values
from distkit._user_function import UserFunction
from distkit.numerics.integrand import UndefinedError
from distkit.numerics.law import NumericalLaw

MOST_POINTS = 2000


@catalog.unlisted
class FunctionDensity(Density):
    """The density that `from_pdf` and `from_logpdf` build: a function over its integral."""

    name = "function"

    function: Any = setting()
    bounds: tuple[float, float] = setting(default=(-math.inf, math.inf))
    points: tuple[float, ...] = setting(default=())
    in_logs: bool = setting(default=False)

    def _validate(self) -> None:
        if not callable(self.function):
            raise TypeError(f"the function must be callable, got {self.function!r}")
        with np.errstate(all="ignore"):
            try:
                _ = self._law.table
            except UndefinedError as error:
                self._function.repeat_error_at(error.args[1])
                raise

    @cached_property
    def _function(self) -> UserFunction:
        return UserFunction(self.function, _some_points(*self.bounds))

    @property
    def log_integral(self) -> float:
        """The logarithm of the area under the function."""
        return self._frozen._law.log_integral

    def _support(self) -> tuple[Values, Values]:
        return self.bounds

    def _points(self) -> Values:
        return self.points

    def _tabulate(self) -> NumericalLaw:
        return self._law_of(self._function, "the function", self.in_logs)

    def _logpdf(self, x: Floats) -> Values:
        return self._law.logpdf(x)

    def _log_ratio_rounding(self, x: Floats) -> Values:
        return np.spacing(np.abs(self._logpdf(x) + self._law.log_integral))


def _some_points(low: float, high: float) -> Floats:
    start = low if math.isfinite(low) else min(high, 1.0) - 2
    end = high if math.isfinite(high) else start + 2
    return np.array([start * (1 - t) + end * t for t in (0.13, 0.58, 0.71)])


def from_pdf(
    f: Callable[[Any], Any], support: Any = (-math.inf, math.inf), points: ArrayLike = ()
) -> FunctionDensity:
    """The distribution whose density is proportional to `f`.

    Parameters
    ----------
    f
        A function of an array, or of one float. It need not be normalised.
    support
        Where it may be above zero. It is never called on the ends, or beyond them.
    points
        Places of peaks that are too narrow for the search to find.

    Raises
    ------
    ValueError
        If `f` is negative or nan where it has mass, zero wherever it is tried, or not integrable.

    Examples
    --------
    >>> import numpy as np
    >>> import distkit
    >>> d = distkit.from_pdf(lambda x: x**2 * np.exp(-x), support=(0, np.inf))
    >>> print(f"{d.mean():.10f} {np.exp(d.log_integral):.10f}")
    3.0000000000 2.0000000000
    """
    return FunctionDensity(f, _checked_support(support), _checked_points(points))


def from_logpdf(
    f: Callable[[Any], Any], support: Any = (-math.inf, math.inf), points: ArrayLike = ()
) -> FunctionDensity:
    """The distribution whose density is proportional to `exp(f)`; otherwise as `from_pdf`.

    Prefer it where you have the choice: a logarithm doesn't underflow, so it shows the way to mass
    from any distance.
    """
    return FunctionDensity(f, _checked_support(support), _checked_points(points), in_logs=True)


def _checked_support(support: Any) -> tuple[float, float]:
    if support is None:
        return -math.inf, math.inf
    if not hasattr(support, "__len__") or len(support) != 2 or any(map(np.ndim, support)):
        raise ValueError(f"support must be a pair of numbers (low, high), got {support!r}")
    low, high = (
        default if bound is None else float(real_array(bound, "each end of support"))
        for bound, default in zip(support, (-math.inf, math.inf), strict=True)
    )
    if not low < high:
        raise ValueError(f"the support is empty: low must be below high, got {support!r}")
    return low, high


def _checked_points(points: Any) -> tuple[float, ...]:
    array = real_array(() if points is None else points, "points").ravel()
    if np.isnan(array).any() or array.size > MOST_POINTS:
        raise ValueError(f"points must be at most {MOST_POINTS:,} numbers, none nan, got {array}")
    return tuple(array.tolist())

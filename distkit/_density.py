"""`Density`: what a user can ask of any distribution."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from distkit._arguments import Size, as_shape, whole_number
from distkit._batch import MOST_TABLES, broadcast, flattened
from distkit._checks import all_between, common_shape
from distkit._estimator import Estimator
from distkit._parameters import real_array
from distkit._registry import catalog
from distkit._sequence import draw, is_quasi_random
from distkit._text import UnknownNameError, folded, suggestion
from distkit._types import Floats, Shape, Values

if TYPE_CHECKING:
    from distkit._sampler import Sampler

HIGHEST_MOMENT = 1000

quietly = np.errstate(all="ignore")


class Density(Estimator):
    """A univariate distribution. A family extends this class and declares its parameters.

    The functions behave like ufuncs: their argument broadcasts with the parameters, a scalar gives
    a scalar, and nan gives nan.

    Attributes
    ----------
    name
        The family's name in the registry.
    aliases
        Other names for it.
    """

    aliases: ClassVar[tuple[str, ...]] = ()
    # The dtypes that draws may have, the default first.
    _types: ClassVar[tuple[np.dtype[Any], ...]] = np.dtype(np.float64), np.dtype(np.float32)

    # Functions

    def pdf(self, x: ArrayLike) -> Values:
        """The density at x."""
        law = self._frozen
        return law._at_points(law._pdf, x, 0.0, 0.0, on_bounds=True)

    def logpdf(self, x: ArrayLike) -> Values:
        """The logarithm of the density at x."""
        law = self._frozen
        return law._at_points(law._logpdf, x, -math.inf, -math.inf, on_bounds=True)

    def cdf(self, x: ArrayLike) -> Values:
        """P(X <= x)."""
        law = self._frozen
        return law._at_points(law._cdf, x, 0.0, 1.0)

    def logcdf(self, x: ArrayLike) -> Values:
        """log P(X <= x)."""
        law = self._frozen
        return law._at_points(law._logcdf, x, -math.inf, 0.0)

    def sf(self, x: ArrayLike) -> Values:
        """P(X > x)."""
        law = self._frozen
        return law._at_points(law._sf, x, 1.0, 0.0)

    def logsf(self, x: ArrayLike) -> Values:
        """log P(X > x)."""
        law = self._frozen
        return law._at_points(law._logsf, x, 0.0, -math.inf)

    def ppf(self, q: ArrayLike) -> Values:
        """The quantile: the inverse of `cdf`. It is nan outside [0, 1]."""
        law = self._frozen
        return law._at_levels(law._ppf, q, *law._bounds)

    def isf(self, q: ArrayLike) -> Values:
        """The inverse of `sf`. It is nan outside [0, 1]."""
        law = self._frozen
        return law._at_levels(law._isf, q, *law._bounds[::-1])

    @quietly
    def _at_points(
        self,
        hook: Callable[[Floats], Values],
        x: Any,
        below: float,
        above: float,
        on_bounds: bool = False,
    ) -> Values:
        x = np.asarray(x, np.float64)
        low, high = self._bounds
        if all_between(low, x, high):
            return self._call(hook, x)
        inside = (low < x) & (x < high)
        if on_bounds:
            inside |= np.isfinite(x) & ((x == low) | (x == high))
        outside = np.where(x >= high, above, np.where(x <= low, below, np.nan))
        return self._call_inside(hook, x, inside, outside)

    @quietly
    def _at_levels(
        self, hook: Callable[[Floats], Values], q: Any, at_0: Values, at_1: Values
    ) -> Values:
        q = np.asarray(q, np.float64)
        if all_between(0.0, q, 1.0):
            return self._call(hook, q)
        outside = np.where(q == 0, at_0, np.where(q == 1, at_1, np.nan))
        return self._call_inside(hook, q, (q > 0) & (q < 1), outside)

    def _call(self, hook: Callable[[Floats], Values], x: Floats) -> Values:
        if self._shape:
            (x,) = broadcast(self._shape, x)
        return _shaped(hook(x), x.shape) if x.ndim else _shaped(hook(x[None]), (1,))[0]

    def _call_inside(
        self, hook: Callable[[Floats], Values], x: Floats, inside: Any, outside: Values
    ) -> Values:
        values = self._patched(outside, inside, lambda part, x: getattr(part, hook.__name__)(x), x)
        return _shaped(values, common_shape(x.shape, self._shape))[()]

    # Summaries

    @property
    def batch_shape(self) -> Shape:
        """The shape to which the parameters broadcast."""
        return self._frozen._shape

    def support(self) -> tuple[Values, Values]:
        """The lower and upper ends of the support."""
        law = self._frozen
        low, high = (_shaped(np.array(bound), law._shape)[()] for bound in law._bounds)
        return low, high

    def mean(self) -> Values:
        """The mean: nan where undefined, inf where divergent."""
        return self._summary("_mean")

    def var(self) -> Values:
        """The variance: nan where undefined, inf where divergent."""
        return self._summary("_var")

    def std(self) -> Values:
        """The standard deviation."""
        return self._summary("_std")

    def median(self) -> Values:
        """The median."""
        return self._summary("_median")

    def moment(self, order: int) -> Values:
        """The raw moment E[X**order], for a whole order from 0 to 1000."""
        order = whole_number(order, "order", at_most=HIGHEST_MOMENT)
        return self._summary("_moment", order) if order else np.ones(self.batch_shape)[()]

    def entropy(self) -> Values:
        """The entropy, in nats."""
        return self._summary("_entropy")

    @quietly
    def _summary(self, hook: str, *args: Any) -> Values:
        law = self._frozen
        return _shaped(np.array(getattr(law, hook)(*args)), law._shape)[()]

    # Drawing

    def sample(
        self,
        size: Size = None,
        *,
        rng: Any = None,
        method: str | None = None,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | None = None,
        n_jobs: int | None = 1,
        offset: int = 0,
        random_state: Any = None,
    ) -> Values:
        """Draw from the distribution.

        Parameters
        ----------
        size
            How many draws, or their shape. The result has shape `size + batch_shape`.
        rng
            A seed, a NumPy generator, anything else that `numpy.random.default_rng` takes, or a
            `scipy.stats.qmc` engine, whose points then go through the quantile function.
        method
            One of `samplers()`; by default the first.
        dtype
            float64 (the default) or float32, which is the float64 draw rounded. For a discrete
            law, int64 (the default), another integer type, or float64.
        out
            A C-contiguous array to fill and return. It then gives the size and the dtype.
        n_jobs
            How many threads to use; -1 is one per processor. The draws don't depend on it.
        offset
            Start at this draw of the seed's sequence, without making the earlier ones.
        random_state
            scikit-learn's name for `rng`.

        Examples
        --------
        >>> import distkit
        >>> distkit.Gaussian(loc=[0, 10]).sample(3, rng=0).shape
        (3, 2)
        """
        state = self.__dict__
        if method is None and (is_quasi_random(rng) or is_quasi_random(random_state)):
            method = "table" if self._frozen._default_sampler() == "table" else "inversion"
        if method is None:
            sampler = state.get("_default") or state.setdefault("_default", self.sampler())
        else:
            kept, key = state.setdefault("_kept", {}), str(method)
            sampler = kept.get(key) or kept.setdefault(key, self.sampler(method))
        return draw(sampler, size, rng, dtype, out, n_jobs, offset, random_state)

    def rvs(self, size: Size = None, random_state: Any = None) -> Values:
        """Draw as SciPy does: `size` is the whole shape, to which the parameters broadcast."""
        batch = self.batch_shape
        if size is None or not batch:
            return self.sample(size, rng=random_state)
        shape = as_shape(size)
        split = len(shape) - len(batch)
        if split < 0 or any(n not in (1, m) for n, m in zip(batch, shape[split:], strict=True)):
            raise ValueError(f"size {shape} doesn't fit parameters of shape {batch}")
        spread = flattened(self._frozen, shape[split:])
        return spread.sample(shape[:split], rng=random_state).reshape(shape)

    def samplers(self) -> list[str]:
        """The names of the samplers that need no option, the default first."""
        law = self._frozen
        default = law._default_sampler()
        found = catalog.samplers_for(type(law)).values()
        return [default, *(s.name for s in found if s.name != default and s._is_ready_for(law))]

    def sampler(self, name: str | None = None, **options: Any) -> "Sampler":
        """The sampler of this name, or the default one, for the parameters now in effect."""
        law = self._frozen
        found = catalog.samplers_for(type(law))
        name = law._default_sampler() if name is None else name
        cls = found.get(folded(name))
        if cls is None:
            hint = suggestion(name, [each.name for each in found.values()])
            raise UnknownNameError(f"{type(law).__name__} has no sampler {name!r}. {hint}")
        sampler: Sampler = cls(law, **options)
        return sampler

    def _default_sampler(self) -> str:
        """Hook: the name of the fastest sampler that is right for these parameters."""
        if self._gives("_ppf"):
            return "inversion"
        return (
            "inversion" if math.prod(self._shape) > MOST_TABLES and self._gives("_cdf") else "table"
        )

    def _truncated_sampler(self) -> str | None:
        """Hook: the name of a sampler of the family's own that is right in every window."""
        return None

    # Composing

    # So that `array * density` comes here, and is no array of densities.
    __array_ufunc__ = None
    __pandas_priority__ = 5000

    def truncate(self, low: ArrayLike | None = None, high: ArrayLike | None = None) -> "Density":
        """The distribution given that `low <= X <= high`. The bounds may be arrays."""
        return _composite("truncated", self, low, high)

    def _affine(self, scale: Any = 1.0, shift: Any = 0.0) -> "Density":
        if isinstance(scale, Density) or isinstance(shift, Density):
            raise TypeError(
                "arithmetic changes a density's variable, so it takes a number, not another "
                "density. To add densities use Mixture, and to subtract them SignedMixture."
            )
        return _composite("affine", self, scale, shift)

    def __mul__(self, scale: ArrayLike) -> "Density":
        return self._affine(scale)

    def __add__(self, shift: ArrayLike) -> "Density":
        return self._affine(shift=shift)

    __rmul__ = __mul__
    __radd__ = __add__

    def __neg__(self) -> "Density":
        return self._affine(-1.0)

    def __sub__(self, shift: ArrayLike) -> "Density":
        return self + (shift if isinstance(shift, Density) else -real_array(shift, "the shift"))

    def __rsub__(self, shift: ArrayLike) -> "Density":
        return self._affine(-1.0, shift)

    @quietly
    def __truediv__(self, by: ArrayLike) -> "Density":
        return self * (by if isinstance(by, Density) else 1 / real_array(by, "the divisor"))


def _composite(name: str, *args: Any) -> Density:
    """By name, since the composites extend `Density` and so can't be imported here."""
    built: Density = catalog.built_in(name)(*args)
    return built


def _shaped(values: Values, shape: Shape) -> Floats:
    array = np.asarray(values, np.float64)
    return array if array.shape == shape else np.full(shape, array)

"""The libraries that distkit is timed against, behind common calls."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import stats
from scipy.stats.sampling import NumericalInversePolynomial

N = 10**6
rng = np.random.default_rng(0)

Size = int | tuple[int, ...] | None
Draw = Callable[..., Any]  # Of a generator, NumPy's or MKL's, and a size.

# DiscreteAliasUrn warns of its own rounding at a million weights.
warnings.filterwarnings("ignore", ".*squared histogram")

_MKL_METHODS = {
    "normal": ("ICDF", "BoxMuller", "BoxMuller2"),
    "lognormal": ("ICDF", "BoxMuller"),
    "poisson": ("POISNORM", "PTPE"),
}
_NEWER_NAMES = {
    "sf": "ccdf",
    "logsf": "logccdf",
    "ppf": "icdf",
    "isf": "iccdf",
    "var": "variance",
}


@dataclass(frozen=True)
class Call:
    """A method that NumPy's, MKL's and Dask's generators share, then a scale and a shift."""

    name: str
    args: tuple[Any, ...] = ()
    times: Any = None
    plus: Any = None
    options: dict[str, Any] = field(default_factory=dict)

    def __call__(self, generator: Any, size: Size, **options: Any) -> Any:
        x = getattr(generator, self.name)(*self.args, size=size, **self.options, **options)
        if not _leaves_alone(self.times, 1):
            x *= self.times
        if not _leaves_alone(self.plus, 0):
            x += self.plus
        return x


def _leaves_alone(operand: Any, identity: int) -> bool:
    return operand is None or (isinstance(operand, int | float) and operand == identity)


class NotOffered(Exception):
    """The peer has no such call."""


class _ScalarsOnly:
    """Given arrays as parameters, mkl_random 1.5 loses a reference, and Python later crashes."""

    def __init__(self, state: Any) -> None:
        self.state = state

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def call(*args: Any, **options: Any) -> Any:
            if np.ndarray in map(type, args):
                raise NotOffered
            return getattr(self.state, name)(*args, **options)

        return call


@cache
def _mkl_states() -> list[Any]:
    if not find_spec("mkl_random"):
        return []
    from mkl_random import MKLRandomState

    return [_ScalarsOnly(MKLRandomState(0, brng=brng)) for brng in ("SFMT19937", "ARS5")]


def mkl(draw: Draw) -> list[Callable[[Size], Any]]:
    """The draw by each of MKL's methods and fastest generators; none without `mkl_random`."""
    methods = _MKL_METHODS.get(getattr(draw, "name", ""), ())
    choices = [{"method": method} for method in methods] or [{}]
    return [partial(draw, state, **choice) for state in _mkl_states() for choice in choices]


class Classic:
    """A SciPy distribution with its parameters. Freezing it would cost SciPy ten times a call."""

    def __init__(self, dist: Any, **params: Any) -> None:
        self.dist, self.params = dist, params

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(getattr(self.dist, name), **self.params)

    def draw(self, size: Size) -> Any:
        return self.dist.rvs(size=size, random_state=rng, **self.params)

    def variable(self) -> Any:
        """The same law in SciPy's newer API."""
        shapes = dict(self.params)
        loc, scale = shapes.pop("loc", None), shapes.pop("scale", None)
        variable = _newer_family(self.dist)(**shapes)
        variable = variable if _leaves_alone(scale, 1) else variable * scale
        return variable if _leaves_alone(loc, 0) else variable + loc


_newer_family = cache(stats.make_distribution)


class Newer:
    """One of SciPy's random-variable objects, under the classic names."""

    def __init__(self, variable: Any) -> None:
        self.variable = variable

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return getattr(self.variable, _NEWER_NAMES.get(name, name))

    def draw(self, size: Size) -> Any:
        shape = (size,) if isinstance(size, int) else size or ()
        return self.variable.sample(shape[: len(shape) - self._batch_axes], rng=rng)

    @property
    def _batch_axes(self) -> int:
        return len(self.variable._shape)  # SciPy has no public name for it.


def pinv(
    pdf: Callable[[float], float], domain: Sequence[float] | None = None, center: float = 1.0
) -> Any:
    return NumericalInversePolynomial(
        SimpleNamespace(pdf=pdf), domain=domain, center=center, random_state=rng
    )

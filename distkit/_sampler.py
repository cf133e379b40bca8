"""`Sampler`, and the kind that maps uniforms to draws."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import deepcopy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from distkit._arguments import Size
from distkit._batch import chosen
from distkit._checks import all_between
from distkit._density import Density, quietly
from distkit._parameters import Rearrange, real_array, require
from distkit._pickles import reduced_sampler
from distkit._sequence import draw
from distkit._stream import Stream
from distkit._types import Floats, Shape, Values


class Sampler(ABC):
    """A method of drawing from one density. Extend one of its three kinds.

    With array parameters, a hook finds them in `self.density` lined up with its arrays, one
    element to a draw.

    Attributes
    ----------
    name
        What `Density.sampler` and `method=` call it.
    applies_to
        The class of the densities that it serves, or a tuple of classes.
    is_inversion
        Whether its `transform` is the quantile function, so that it takes quasi-random points.
    continuous_only
        Whether discrete laws are left out of `applies_to`.
    density
        The density, with the parameters it had when the sampler was made.
    """

    name: ClassVar[str]
    applies_to: ClassVar[Any]
    is_inversion: ClassVar[bool] = False
    continuous_only: ClassVar[bool] = False

    # Draws in a block. Plain NumPy wants its temporaries in cache; a kernel wants fewer calls.
    _block: int = 2**14
    # Attributes that hold one value for each element of array parameters.
    _per_element: ClassVar[tuple[str, ...]] = ()

    _options: tuple[tuple[Any, ...], dict[str, Any]] = (), {}
    _last_layout: "tuple[int, Sampler] | None" = None

    def __new__(cls, density: Any = None, *args: Any, **options: Any) -> Self:
        self = object.__new__(cls)
        if args or options:  # All that a pickle needs beside the density.
            self._options = tuple(map(_kept, args)), {n: _kept(v) for n, v in options.items()}
        return self

    def __init__(self, density: Any) -> None:
        if not self._serves(type(density)):
            raise TypeError(f"the sampler {self.name!r} doesn't apply to {density!r}")
        self.density: Any = density._frozen
        self._shape: Shape = self.density._shape

    def sample(
        self,
        size: Size = None,
        *,
        rng: Any = None,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | None = None,
        n_jobs: int | None = 1,
        offset: int = 0,
        random_state: Any = None,
    ) -> Values:
        """Draw from the density. The arguments are those of `Density.sample`."""
        return draw(self, size, rng, dtype, out, n_jobs, offset, random_state)

    def draw(self, stream: Stream, n: int) -> Floats:
        """`n` draws from a stream, for a sampler that builds on this one. It is one request."""
        out = np.empty(n)
        self._fill(stream.fork(), out)
        return out

    @abstractmethod
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        """Hook: fill `out` with draws, a shorter `out` with a prefix of the same ones.

        Return True to vouch that they are all finite, as a `kernels.draws` kernel does.
        """

    @classmethod
    def _serves(cls, family: type) -> bool:
        left_out = cls.continuous_only and hasattr(family, "pmf")
        return issubclass(family, cls.applies_to) and not left_out

    @classmethod
    def _is_ready_for(cls, density: Any) -> bool:
        """Hook: whether it can draw from this density with no options."""
        return True

    def _rearranged(self, rearrange: Rearrange, shape: Shape) -> Self:
        if not self._shape:
            return self

        def rearranged(value: Any) -> Any:
            if isinstance(value, Density | Sampler):
                return value._rearranged(rearrange, shape)
            if isinstance(value, tuple):
                return tuple(map(rearranged, value))
            return (
                value
                if isinstance(value, float | int) or not np.ndim(value)
                else rearrange(value, 0)
            )

        changed = {
            name: rearranged(getattr(self, name)) for name in ("density", *self._per_element)
        }
        if shape == self._shape and all(v is getattr(self, n) for n, v in changed.items()):
            return self
        other = object.__new__(type(self))
        other.__dict__.update(vars(self), **changed, _shape=shape, _last_layout=None)
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_sampler(self)

    def __repr__(self) -> str:
        return f"<{self.name} sampler for {self.density!r}>"


def _kept(option: Any) -> Any:
    """An option as it is now, whatever its owner does to it later."""
    if isinstance(option, Density):
        return option._frozen
    return deepcopy(option) if isinstance(option, Sequence | np.ndarray) else option


def checked_uniforms(u: ArrayLike, owner: str) -> Floats:
    array = real_array(u, "u")
    if not all_between(0.0, array, 1.0):
        require((array > 0) & (array < 1), owner, "u must be strictly between 0 and 1", array)
    return array


class TransformSampler(Sampler):
    """A sampler that maps uniforms to draws. A plugin supplies `_transform`.

    Attributes
    ----------
    group
        How many uniforms go into the map together, to give as many draws.
    """

    group: ClassVar[int] = 1

    @quietly
    def transform(self, u: ArrayLike) -> Values:
        """The draws that these uniforms, each strictly inside (0, 1), stand for."""
        u = checked_uniforms(u, self.name)
        shape = np.broadcast_shapes(u.shape, self._shape)
        if self.group > 1 and (not u.ndim or u.shape[-1] % self.group):
            rule = f"the last axis of u must hold groups of {self.group}"
            raise ValueError(f"{self.name}: {rule}, got shape {u.shape}")
        if u.shape != shape:
            u = np.broadcast_to(u, shape)
        return self._transform(u if u.ndim else u[None]).reshape(shape)[()]

    @abstractmethod
    def _transform(self, u: Floats) -> Values:
        """Hook: map an array of uniforms to draws, in an array of the same shape."""

    @quietly
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        spare = -len(out) % self.group
        whole = chosen(self, np.arange(len(out) + spare) % len(out)) if spare else self
        out[:] = whole._transform(stream.uniform(len(out) + spare))[: len(out)]
        return None

"""Hooks that hand a family's parameters to a kernel."""

import inspect
from collections.abc import Callable
from operator import itemgetter
from typing import Any

from distkit._parameters import NumericField
from distkit._types import Floats, Values


def formula(kernel: Callable[..., Values], *, mirrored: bool = False) -> Any:
    """Make a hook, such as `_cdf`, from a function of a point and some parameters.

    Parameters
    ----------
    kernel
        A function of arrays, usually made by `kernels.elementwise`. Its arguments after the first
        are named after parameters of the family, whose values it gets.
    mirrored
        For a kernel `(x, loc, scale)` of a symmetric family: negate the scale, which turns the
        lower tail into the upper.

    Examples
    --------
    >>> import distkit
    >>> def logpdf(x, loc):
    ...     return -2 * abs(x - loc)
    >>> class Peak(distkit.Density):
    ...     name = "peak"
    ...     loc: distkit.Parameter = distkit.parameter(default=0.0)
    ...     _logpdf = distkit.formula(logpdf)
    >>> print(Peak(loc=1).logpdf(4))
    -6.0
    """
    return _Formula(kernel, mirrored)


class _Formula:
    """Becomes a plain method once it knows its name, by which `Density` looks a hook up again."""

    def __init__(self, kernel: Callable[..., Values], mirrored: bool) -> None:
        _, *self._names = inspect.signature(kernel).parameters
        if mirrored and len(self._names) != 2:
            raise TypeError(f"a mirrored formula takes a location and a scale, got {self._names}")
        self._hook = _forwarder(kernel, self._names, mirrored)

    def __set_name__(self, owner: type, name: str) -> None:
        for each in self._names:
            if not isinstance(getattr(owner, each, None), NumericField):
                raise TypeError(
                    f"{owner.__name__}: the formula for {name} takes {each!r}, "
                    "which is not a numeric parameter"
                )
        self._hook.__name__, self._hook.__qualname__ = name, f"{owner.__qualname__}.{name}"
        setattr(owner, name, self._hook)


def _forwarder(
    kernel: Callable[..., Values], names: list[str], mirrored: bool
) -> Callable[[Any, Floats], Values]:
    # The common counts are spelt out, since a call with * would slow every single point.
    match names:
        case []:
            return lambda self, x: kernel(x)
        case [a]:
            return lambda self, x: kernel(x, self.__dict__[a])
        case [a, b] if mirrored:
            return lambda self, x: kernel(x, (state := self.__dict__)[a], -state[b])
        case [a, b]:
            return lambda self, x: kernel(x, (state := self.__dict__)[a], state[b])
    values = itemgetter(*names)
    return lambda self, x: kernel(x, *values(self.__dict__))

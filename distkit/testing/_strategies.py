"""Hypothesis strategies, made from a family's declared parameters."""

import math
from typing import TYPE_CHECKING, Any

from distkit._density import Density
from distkit._lookup import registry
from distkit._parameters import REQUIRED, NumericField
from distkit.fitting._coordinates import limits

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def parameters(
    family: str | type[Density], *, decades: float = 3
) -> "SearchStrategy[dict[str, Any]]":
    """A strategy for valid parameters of a family, given by name or class.

    Each lies from 10**-decades to 10**decades away from its limit, or from 0 where it has none.
    A value that breaks a rule joining several parameters moves toward a valid one until it holds,
    so the edge of such a rule is tried often.
    """
    from hypothesis import assume, strategies

    cls = registry[family] if isinstance(family, str) else family
    fields = {n: field for n, field in cls._fields.items() if isinstance(field, NumericField)}
    for name, field in cls._fields.items():
        if name not in fields and field.default is REQUIRED:
            raise TypeError(f"no strategy for {cls.__name__}: {name} is not a numeric parameter")

    def is_valid(params: dict[str, Any]) -> bool:
        try:
            cls(**params)
        except ValueError:
            return False
        return True

    @strategies.composite
    def valid_parameters(draw: Any) -> dict[str, Any]:
        params = {
            name: draw(_values(field, decades)) if field.default is REQUIRED else field.default
            for name, field in fields.items()
        }
        assume(is_valid(params))
        # Twice over, since each parameter's room depends on the others.
        for name in 2 * draw(strategies.permutations(list(fields))):
            value = draw(_values(fields[name], decades))
            for _ in range(40):
                if is_valid(params | {name: value}):
                    params[name] = value
                    break
                if fields[name].vector:
                    break
                value = (value + params[name]) / 2
                value = round(value) if fields[name].integer else value
        return params

    return valid_parameters()


def densities(family: str | type[Density], *, decades: float = 3) -> "SearchStrategy[Density]":
    """A strategy for densities of a family, with the `parameters` above."""
    cls = registry[family] if isinstance(family, str) else family
    return parameters(cls, decades=decades).map(lambda params: cls(**params))


def _values(field: NumericField, decades: float) -> "SearchStrategy[Any]":
    from hypothesis import strategies as st

    low, high, closed = limits(field)
    distances = st.floats(-decades, decades).map(lambda exponent: 10**exponent)
    values: SearchStrategy[Any]
    if math.isfinite(high - low):
        values = distances.map(lambda odds: low + (high - low) * odds / (1 + odds))
    elif math.isfinite(low):
        values = distances.map(lambda distance: low + distance)
    elif math.isfinite(high):
        values = distances.map(lambda distance: high - distance)
    else:
        values = distances | distances.map(lambda distance: -distance) | st.just(0.0)
    if closed:
        values = st.tuples(values, st.sampled_from(closed), st.integers(0, 9))
        values = values.map(lambda drawn: drawn[drawn[2] == 9])
    if field.integer:
        smallest, largest = field.range
        values = values.map(lambda v: min(max(round(v), math.ceil(smallest)), math.floor(largest)))
    return st.lists(values, min_size=1, max_size=12) if field.vector else values

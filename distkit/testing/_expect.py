"""Assertions that name the point at which they fail. Unlike `assert`, they survive `python -O`."""

import numpy as np

from distkit._types import Values


def expect(holds: Values, problem: str, **context: Values) -> None:
    if np.all(holds):
        return
    holds, *arrays = np.broadcast_arrays(holds, *context.values())
    first = int(np.argmin(holds))
    there = ", ".join(
        f"{name} = {a.item(first)!r}" for name, a in zip(context, arrays, strict=True)
    )
    raise AssertionError(f"{problem} ({there})" if there else problem)


def expect_close(
    got: Values,
    expected: Values,
    problem: str,
    rtol: Values = 0,
    atol: Values = 0,
    **context: Values,
) -> None:
    near = np.isfinite(expected) & (np.abs(got - expected) <= atol + rtol * np.abs(expected))
    same = (got == expected) | (np.isnan(got) & np.isnan(expected))
    expect(near | same, problem, **context, got=got, expected=expected)

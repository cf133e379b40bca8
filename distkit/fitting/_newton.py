"""Newton's method, for likelihoods whose derivatives are known."""

import math
from collections.abc import Callable, Container, Sequence
from operator import mul

import numpy as np

from distkit.fitting._observations import NoMaximumError, Observations
from distkit.kernels import Vector, inline

Expansion = tuple[float, Sequence[float], Sequence[Sequence[float]]]
"""A mean log-likelihood, its gradient, and the matrix of its second derivatives, negated."""

_EVALUATIONS, _SETTLED = 300, 1e-12


def _stretched(value: float, step: float) -> float:
    """value (1 + step) to first order, and above 0 for any step."""
    return value * (1 + step) if step > 0 else value / (1 - step)


def _ascent(expansion: Expansion, moving: list[int]) -> list[float]:
    """Newton's step, by elimination. Pivots count as positive, so that it always leads uphill."""
    _, gradient, bends = expansion
    rows = {i: [*bends[i], gradient[i]] for i in moving}
    step = [0.0] * len(gradient)
    for k, (i, row) in enumerate(rows.items(), 1):
        row[i] = abs(row[i]) or 1e-30
        for j in moving[k:]:
            factor = rows[j][i] / row[i]
            for column, value in enumerate(row):
                rows[j][column] -= factor * value
    for i, row in reversed(rows.items()):
        step[i] = (row[-1] - sum(map(mul, row, step))) / row[i]
    return step


def newton(
    expand: Callable[..., Expansion], start: dict[str, float], free: Container[str]
) -> dict[str, float]:
    """Climb from `start` to a maximum, changing the parameters named in `free`.

    `expand` takes the parameters in the order of `start`. Its derivatives are for relative
    changes, p (1 + t) at t = 0; but those for `loc` are for loc + t scale.
    """
    names = list(start)
    moving = [k for k, name in enumerate(names) if name in free]
    values = {name: float(value) for name, value in start.items()}
    here, reach = expand(*values.values()), 2.0
    for _ in range(_EVALUATIONS):
        step = _ascent(here, moving)
        gain, length = sum(map(mul, step, here[1])), max(map(abs, step))
        share = reach / length if length > reach else 1.0
        trial = values.copy()
        for k in moving:
            name, t = names[k], share * step[k]
            value = values[name]
            trial[name] = value + t * values["scale"] if name == "loc" else _stretched(value, t)
        if gain < _SETTLED:
            return trial if length < 1e-2 else values
        if not math.isfinite(gain) or trial == values:
            break
        there = expand(*trial.values())
        if there[0] >= here[0] or (gain < 1e-6 and there[0] > here[0] - 1e-9):  # Rounding.
            values, here, reach = trial, there, max(reach, 4 * share * length)
        else:
            reach = share * length / 4
    if values.get("scale", 1) < 1e-10 * start.get("scale", 1):
        raise NoMaximumError("it keeps rising as scale goes to 0, closing in on one value")
    raise ValueError("the fit did not converge. Hold a parameter with fixed=, or rescale the data.")


@inline
def location_scale_terms(
    z: Vector, height: Vector, slope: Vector, bend: Vector
) -> tuple[Vector, ...]:
    """What `location_scale_expansion` needs, from a standard log-density and its derivatives."""
    return height, slope, z * slope, bend, z * bend, z * (z * bend)


def location_scale_expansion(means: Sequence[float], scale: float) -> Expansion:
    """The `Expansion` in loc and scale, from the means of `location_scale_terms`."""
    # The bends are those in loc / scale and 1 / scale, where log-concave families are concave.
    height, slope, z_slope, bend, z_bend, zz_bend = means
    bends = (-bend, -z_bend), (-z_bend, 1 - zz_bend)
    return height - math.log(scale), (-slope, -z_slope - 1), bends


def fit_location_scale(
    terms: Callable[..., list[float]],
    data: Observations,
    start: dict[str, float],
    free: Container[str],
    expansion: Callable[..., Expansion] = location_scale_expansion,
) -> dict[str, float]:
    """Fit `loc`, `scale` and any shapes that follow them in `start`.

    `terms(data, loc, scale, *shapes)` is an `averages` kernel, whose result goes to
    `expansion(means, scale, *shapes)`.
    """
    if not start["scale"]:
        raise NoMaximumError("all the values are equal")
    origin = start["loc"]  # Far from 0, floats are too coarse for the last steps.
    centred = Observations(data.x - origin, data.weights)

    def expand(loc: float, *rest: float) -> Expansion:
        return expansion(terms(centred, loc, *rest), *rest)

    values = newton(expand, start | {"loc": 0.0}, free)
    return values | {"loc": values["loc"] + origin}


def heavy_tailed_start(
    data: Observations, loc: float | None, scale: float | None, df: float
) -> dict[str, float]:
    """A loc and scale, unless given, for tails like |x|^-(df + 1). Refuses too many ties."""
    middle = data.quantile([0.5, 0.5 + 1e-9]).tolist() if loc is None else [loc]
    if scale is None:
        for x in middle:
            if (share := data.average(data.x == x)) >= df / (df + 1) - 1e-12:
                raise NoMaximumError(
                    f"the density can close in on x = {float(x)!r}, which is {share:.0%} of them"
                )
        distances = np.abs(data.x - middle[0], dtype=np.float64)
        scale = Observations(distances, data.weights).reweighted(np.sign(distances)).median
    return {"loc": middle[0], "scale": scale}

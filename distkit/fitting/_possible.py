"""Finding parameters under which the data are possible at all."""

import math
from functools import partial
from typing import Any

import numpy as np

from distkit._parameters import NumericField
from distkit.fitting._coordinates import assigned, coordinates
from distkit.fitting._likelihood import changed, likelihood_at
from distkit.fitting._observations import NoMaximumError, Observations
from distkit.numerics.integrand import TabulationError

_ANY_SCALE = [
    sign * 10.0**k for k in (0, 1, -1, 3, -3, 6, -6, 12, -12, 30, -30) for sign in (1, -1)
]


def possible_start(
    density: Any, data: Observations, free: dict[str, NumericField]
) -> dict[str, Any]:
    """Values for the free parameters, moved one at a time until every point is possible."""
    every, values = coordinates(density, free)
    impossible = partial(_impossibility, density, data)
    ends, margin = (data.low, data.high), (data.high - data.low) or 1
    guesses = [ends[0] - margin / 99, ends[1] + margin / 99, *ends, data.mean, margin, *_ANY_SCALE]
    for each in 2 * sorted(every, key=lambda each: each.integer):
        if math.isfinite(likelihood_at(density, data, values)) or not impossible(values):
            break
        numbers = [math.ceil(guess) for guess in guesses] if each.integer else guesses
        values = min([values, *(assigned(values, [each], [n]) for n in numbers)], key=impossible)
    best = changed(density, values)
    best._refuse_outside(data)
    logpdf = best.logpdf(data.x)
    if not np.isfinite(logpdf).all():
        worst = int(np.argmin(np.isfinite(logpdf)))
        if logpdf[worst] > 0:
            raise NoMaximumError(f"the density is infinite at x = {data.x.item(worst)!r}")
        raise ValueError(impossible_value(density, data.x.item(worst)))
    return values


def require_possible(density: Any, data: Observations, free: dict[str, NumericField]) -> None:
    """Raise, naming a value, if no choice of the free parameters could produce the data."""
    possible_start(density, Observations(np.array([data.low, data.high])), free)


def _impossibility(density: Any, data: Observations, values: dict[str, Any]) -> float:
    """How many ends of the data lie outside the support, plus the share of no density."""
    trial = changed(density, values)
    if trial is None:
        return math.inf
    try:
        (low, high), logpdf = trial._bounds, trial.logpdf(data.x)
    except TabulationError:
        return math.inf
    return float(np.mean(~(logpdf > -np.inf))) + int(data.low < low) + int(data.high > high)


def impossible_value(density: Any, x: float) -> str:
    name = density._public_class().__name__
    return (
        f"X holds {x!r}, which no {name} can produce, with the parameters that are free to change"
    )

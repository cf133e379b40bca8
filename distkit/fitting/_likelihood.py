"""The likelihood at trial parameters, which may be wild or not allowed."""

import math
from typing import Any

from distkit.fitting._observations import Observations
from distkit.numerics.integrand import TabulationError


def log_likelihood(density: Any, data: Observations) -> float:
    """The mean log-likelihood, with -inf in place of nan."""
    try:
        value = float(data.average(density.logpdf(data.x)))
    except TabulationError:  # Parameters so wild that a window has no digits left.
        return -math.inf
    return value if value == value else -math.inf


def changed(density: Any, values: dict[str, Any]) -> Any:
    """The density with these parameters, or None if they break a rule."""
    try:
        return density._replaced(values)._frozen
    except ValueError:
        return None


def likelihood_at(density: Any, data: Observations, values: dict[str, Any]) -> float:
    """The mean log-likelihood with these parameters, or -inf if they break a rule."""
    trial = changed(density, values)
    return -math.inf if trial is None else log_likelihood(trial, data)

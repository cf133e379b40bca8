"""The check that `fit` climbs the likelihood."""

from contextlib import suppress

import numpy as np

from distkit._density import Density
from distkit.fitting import NoMaximumError
from distkit.fitting._coordinates import free_paths
from distkit.testing._expect import expect

_DRAWS = 2000


def fit(density: Density) -> None:
    """No sample can fail a right fit: its maximum is at least the true parameters' likelihood."""
    x = density.sample(_DRAWS, rng=0)
    truth = density.score(x)
    if not np.isfinite(truth):
        return  # A draw was rounded onto a pole or a zero of the density.
    with suppress(NoMaximumError):  # Some samples have none, such as counts that are all 0.
        fitted = _displaced(density).fit(x)
        problem = (
            f"on its own draws, {fitted.fitted_!r} is less likely than the true parameters; "
            "look at _fit, or give _starts"
        )
        score = fitted.score(x)
        expect(score >= truth - 1e-9 * (1 + abs(truth)), problem, score=score, true_score=truth)


def _displaced(density: Density) -> Density:
    """A copy with each free parameter moved, as far as the family's rules allow."""
    start, values = density._replaced({}), density.get_params()
    for name, _ in free_paths(density):
        value = values[name]
        if value is None:
            continue
        for moved in np.where(value == 0, 0.1, 1.2 * value), 0.8 * value:
            with suppress(ValueError):
                start = start._replaced({name: moved})
                break
    return start

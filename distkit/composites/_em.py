"""Fitting a mixture by expectation-maximisation, which finds a local maximum."""

from typing import Any

import numpy as np

from distkit._estimator import Free
from distkit.composites._composite import fitted_part
from distkit.fitting import NoMaximumError, Observations, maximise

_STEPS, _ROUGH_POINTS = 200, 20_000
_SETTLED = 1e-12


def expectation_maximisation(mixture: Any, data: Observations, free: Free) -> Any:
    """Start from the given components, unless they are alike or far from the data."""
    data = data.tallied() if hasattr(mixture, "pmf") else data
    rough, failure = data.thinned(_ROUGH_POINTS), None
    given = _memberships(mixture, rough)[0]
    starts = [_slices(mixture, rough, overlap) for overlap in (0.0, 0.1)]
    if _tells_apart(given, rough):
        starts.insert(0, given)
    for memberships in starts:
        try:
            fitted, settled = _iterate(_refit(mixture, rough, memberships, free), rough, free)
            if rough is not data or not settled:
                # Where components overlap, each step gains little, and a search is quicker.
                fitted = maximise(fitted, data, free)
            return fitted
        except ValueError as error:
            failure = failure or error
    assert failure
    raise failure


def _memberships(mixture: Any, data: Observations) -> tuple[Any, float]:
    """The chance that each component made each value, and the mean log-likelihood."""
    joint = (
        np.array([each.logpdf(data.x) for each in mixture.components])
        + np.log(mixture._shares)[:, None]
    )
    top = joint.max(axis=0)
    shares = np.exp(joint - top)
    total = shares.sum(axis=0)
    return shares / total, float(data.average(top + np.log(total)))


def _tells_apart(memberships: Any, data: Observations) -> bool:
    shares = np.array([*map(data.average, memberships)])
    profiles = np.round(memberships[:, :: len(data.x) // 64 + 1] / shares[:, None], 6)
    return bool(np.all(shares > 1e-3)) and len(np.unique(profiles, axis=0)) == len(profiles)


def _slices(mixture: Any, data: Observations, overlap: float) -> Any:
    """Hand each component a stretch of the data, in the order of their medians."""
    count = len(mixture.components)
    order = np.argsort([each.median() for each in mixture.components], kind="stable")
    stretch = data.quantile(np.arange(1, count) / count).searchsorted(data.x)
    memberships = overlap + (np.argsort(order)[:, None] == stretch)
    for row, each in zip(memberships, mixture.components, strict=True):
        if overlap:  # This start also respects each component's support.
            row *= each.logpdf(data.x) > -np.inf
    return np.nan_to_num(memberships / memberships.sum(axis=0))


def _refit(mixture: Any, data: Observations, memberships: Any, free: Free) -> Any:
    values: dict[str, Any] = {}
    for k, (each, row) in enumerate(zip(mixture.components, memberships, strict=True)):
        prefix = f"components__{k}__"
        if row.any() and any(name.startswith(prefix) for name in free):
            try:
                values |= fitted_part(each, prefix, data.reweighted(row), free)
            except NoMaximumError as error:
                raise NoMaximumError(f"for component {k}, {error}") from None
    if "weights" in free:
        values["weights"] = [*map(data.average, memberships)]
    return mixture._replaced(values)._frozen


def _iterate(mixture: Any, data: Observations, free: Free) -> tuple[Any, bool]:
    """The mixture after some steps, and whether it has settled."""
    height = gain = -np.inf
    for step in range(_STEPS):
        memberships, reached = _memberships(mixture, data)
        if not np.isfinite(reached):
            break
        slow = step > 10 and 0.9 * gain < reached - height < 1e-5
        height, gain = reached, reached - height
        if gain < _SETTLED or slow:
            break
        mixture = _refit(mixture, data, memberships, free)
    maximise(mixture, data, {})  # Refuse a component that has closed in on one value.
    return mixture, bool(abs(gain) < _SETTLED)

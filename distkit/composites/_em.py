"""Fitting a mixture by expectation-maximisation, which finds a local maximum."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from distkit._estimator import Estimator, Free
from distkit.composites._composite import fitted_part
from distkit.fitting import NoMaximumError, Observations, log_likelihood, maximise

_STEPS, _ROUGH_POINTS = 200, 20_000
_SETTLED = 1e-12


def expectation_maximisation(mixture: Any, data: Observations, free: Free) -> Any:
    """Start from the given components, unless they are alike or far from the data."""
    data = data.tallied() if hasattr(mixture, "pmf") else data
    rough, fits, failures = data.thinned(_ROUGH_POINTS), [], []
    for memberships in _starts(mixture, rough):
        try:
            fitted, settled = _iterate(_refit(mixture, rough, memberships, free), rough, free)
            if rough is not data or not settled:
                # Where components overlap, each step gains little, and a search is quicker.
                fitted = maximise(fitted, data, free)
        except ValueError as error:
            failures.append(error)
            continue
        fits.append(fitted)
        # A bound that is a parameter stays where the start put it, so then each start is tried.
        if all(
            a._bounds == b._bounds
            for a, b in zip(mixture.components, fitted.components, strict=True)
        ):
            break
    if not fits:
        raise failures[0]
    return max(fits, key=lambda fitted: log_likelihood(fitted, rough))


def _starts(mixture: Any, data: Observations) -> Iterator[Any]:
    """Ways to share the data out among the components, the likeliest to serve first."""
    given = _memberships(mixture, data)[0]
    if _tells_apart(given, data):
        yield given
    # A stretch of the data for each, in the order of their medians; then some of the rest too.
    count = len(mixture.components)
    order = np.argsort([each.median() for each in mixture.components], kind="stable")
    stretch = data.quantile(np.arange(1, count) / count).searchsorted(data.x)
    slices = 1.0 * (np.argsort(order)[:, None] == stretch)
    possible = np.array([each.logpdf(data.x) > -np.inf for each in mixture.components])
    for shares in slices, (slices + 0.1) * possible, slices + 0.1:
        yield np.nan_to_num(shares / shares.sum(axis=0))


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


def _refit(
    mixture: Any, data: Observations, memberships: Any, free: Free, strict: bool = False
) -> Any:
    values: dict[str, Any] = {}
    for k, (each, row) in enumerate(zip(mixture.components, memberships, strict=True)):
        own = {name: field for name, field in free.items() if name.startswith(f"components__{k}__")}
        if own and row.any():
            values |= _improved(each, k, data.reweighted(row), own, strict)
    if "weights" in free:
        values["weights"] = [*map(data.average, memberships)]
    return mixture._replaced(values)._frozen


def _improved(part: Any, k: int, data: Observations, free: Free, strict: bool) -> dict[str, Any]:
    """A component's best parameters.

    On the way, its share of the data may have no maximum, as a slice is too light-tailed for a t.
    Unless `strict`, its first parameter then waits for a later step.
    """
    choices, failure = [free, dict([*free.items()][1:])], None
    for chosen in choices[: 1 if strict or len(free) == 1 else 2]:
        try:
            return fitted_part(part, f"components__{k}__", data, chosen)
        except NoMaximumError as error:
            failure = failure or error
    raise NoMaximumError(f"for component {k}, {failure}")


def _iterate(mixture: Any, data: Observations, free: Free) -> tuple[Any, bool]:
    """The mixture after some steps, and whether it has settled."""
    height = gain = -np.inf
    # Where each step is itself a search, one search over all the parameters is soon the quicker.
    searches = any(type(each)._fit is Estimator._fit for each in mixture.components)
    for step in range(3 if searches else _STEPS):
        memberships, reached = _memberships(mixture, data)
        if not np.isfinite(reached):
            break
        slow = step > 10 and 0.9 * gain < reached - height < 1e-5
        height, gain = reached, reached - height
        if gain < _SETTLED or slow:
            break
        mixture = _refit(mixture, data, memberships, free)
    maximise(mixture, data, {})  # Refuse a component that has closed in on one value.
    settled = bool(abs(gain) < _SETTLED)
    return _refit(mixture, data, memberships, free, strict=True) if settled else mixture, settled

"""Fitting one Gaussian less another, whose likelihood has several peaks."""

import math
from functools import partial
from itertools import product
from typing import Any

from distkit import (
    Density,
    Floats,
    Free,
    NoMaximumError,
    Observations,
    Parameter,
    Values,
    parameter,
)
from distkit.fitting import log_likelihood, maximise
from distkit_negative_mixture._gaussian_pair import closest_approach, log_density

_ROUGH_POINTS, _ROUGH_FITS = 3000, 5


class _ByShare(Density):
    """The same family, with `a` as a share of `a_star`, so that no rule joins the parameters."""

    a: Parameter = parameter(at_least=0, at_most=1)
    mu1: Parameter = parameter()
    sigma1: Parameter = parameter(above=0)
    mu2: Parameter = parameter()
    sigma2: Parameter = parameter(above=0)

    @property
    def _plain(self) -> dict[str, Any]:
        a_star = closest_approach(self.mu1, self.sigma1, self.mu2, self.sigma2)[1]
        # Closer to 1, cancellation would leave the likelihood only noise to climb.
        return self.get_params() | {"a": min(self.a * a_star, 1 - 1e-6)}

    def _logpdf(self, x: Floats) -> Values:
        return log_density(x, self._plain["a"], self.mu1, self.sigma1, self.mu2, self.sigma2)


def best_fit(start: Any, data: Observations, free: Free) -> dict[str, Any]:
    """Climb from the most likely of many starts on a few quantiles, then on all the data."""
    if data.low == data.high and "sigma1" in free:
        raise NoMaximumError("all the values are equal")
    rough, mean = data.thinned(_ROUGH_POINTS), data.mean
    std, given = data.spread(mean), start.get_params()
    family = _ByShare if "a" in free else type(start)
    free = {name: family._fields[name] for name in free}  # type: ignore[misc]
    if "a" in free:
        given["a"] = min(max(start.a / start.a_star if start.a else 0, 0.01), 0.99)
    dips = rough.quantile([0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97])
    score = partial(log_likelihood, data=rough)
    rivals = [max(_candidates(family, given, free, mean, std, dip), key=score) for dip in dips]
    starts = *sorted(rivals, key=score, reverse=True)[:_ROUGH_FITS], family(**given)._frozen
    climbed = [maximise(each, rough, free, strict=False) for each in starts]
    best = maximise(max(climbed, key=lambda d: log_likelihood(d, data)), data, free, strict=False)
    values: dict[str, Any] = best._plain if "a" in free else best.get_params()
    return values


def _candidates(
    family: Any, given: dict[str, Any], free: Free, mean: float, std: float, dip: float
) -> Any:
    """Densities with a dip at one place, of about the data's mean and spread."""
    yield family(**given)._frozen
    for share, ratio in product((0.3, 0.9), (0.04, 0.12, 0.3, 0.55, 0.8)):
        a = share * ratio * math.exp(-0.5 * ((dip - mean) / std) ** 2)
        mu1, sigma1 = mean + a * (dip - mean), std * math.sqrt((1 - a) / (1 - a * ratio**2))
        guess = {
            "a": share,
            "mu1": mu1,
            "sigma1": sigma1,
            "mu2": dip - ratio**2 * (dip - mu1),
            "sigma2": ratio * sigma1,
        }
        try:
            yield family(**given | {name: guess[name] for name in free})._frozen
        except ValueError:  # A fixed `a` is too large for this one.
            continue

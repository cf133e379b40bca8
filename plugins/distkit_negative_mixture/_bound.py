"""How much of one density can be taken from another."""

import numpy as np

from distkit import Density, DiscreteDensity, Mixture, Values
from distkit_gaussian import Gaussian
from distkit_negative_mixture._gaussian_pair import closest_approach
from distkit_negative_mixture._ratio import largest_ratio


def a_star(positive: Density, negative: Density) -> Values:
    """The largest a for which `positive.pdf - a * negative.pdf` is nowhere negative.

    It takes any two continuous densities, and is by formula for two Gaussians.

    Examples
    --------
    >>> from distkit_gaussian import Gaussian
    >>> print(a_star(Gaussian(scale=4), Gaussian(scale=1)))
    0.25
    """
    for each in (positive, negative):
        if not isinstance(each, Density) or isinstance(each, DiscreteDensity):
            raise TypeError(f"a_star takes two continuous densities, got {each!r}")
    if type(positive) is Gaussian and type(negative) is Gaussian:
        return closest_approach(positive.mean(), positive.std(), negative.mean(), negative.std())[1]

    def least(pair: Mixture, _: Values) -> float:
        peak = largest_ratio(pair.components[0], pair.components[1])
        return min(float(np.exp(-peak.log_ratio)), 1.0)

    pair = Mixture([negative, positive])._frozen  # To broadcast their parameters together.
    return np.asarray(pair._by_members(least, np.zeros(pair.batch_shape)))[()]

"""How much of one density can be taken from another."""

import numpy as np

from distkit import Density, Values
from distkit_gaussian import Gaussian


def a_star(positive: Density, negative: Density) -> Values:
    """The largest a for which `positive.pdf - a * negative.pdf` is nowhere negative.

    Examples
    --------
    >>> from distkit_gaussian import Gaussian
    >>> print(a_star(Gaussian(scale=4), Gaussian(scale=1)))
    0.25
    """
    if not (isinstance(positive, Gaussian) and isinstance(negative, Gaussian)):
        raise TypeError(f"a_star takes two Gaussians, got {positive!r} and {negative!r}")
    return closest_approach(positive.mean(), positive.std(), negative.mean(), negative.std())[1]


@np.errstate(all="ignore")
def closest_approach(
    mu1: Values, sigma1: Values, mu2: Values, sigma2: Values
) -> tuple[Values, Values]:
    """Where the ratio of two Gaussian densities is least, and its value there."""
    ratio, shift = sigma2 / sigma1, (mu2 - mu1) / sigma1
    gap = (sigma1 - sigma2) / sigma1 * (1 + ratio)  # 1 - ratio^2, with no cancellation.
    wider = sigma1 > sigma2
    x = np.where(wider, mu2 + (mu2 - mu1) * ratio**2 / gap, np.nan)
    least = np.where(wider, ratio * np.exp(-0.5 * shift**2 / gap), (gap == 0) & (mu1 == mu2))
    return x[()], least[()]

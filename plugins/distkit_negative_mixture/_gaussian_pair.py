"""Formulas for one Gaussian less a multiple of another."""

import math

import numpy as np

from distkit import Values
from distkit.kernels import Vector, elementwise, exp, fma, log, minimum, where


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


@elementwise
def share_kept(
    x: Vector, a: Vector, mu1: Vector, sigma1: Vector, mu2: Vector, sigma2: Vector
) -> Vector:
    """1 - a f2 / f1."""
    z1, z2 = (x - mu1) / sigma1, (x - mu2) / sigma2
    taken = exp(fma(0.5 * (z1 - z2), z1 + z2, log(a * sigma1 / sigma2)))
    # At a = a_star, rounding may take a little more than all. Overflow gives nan, far from f2.
    return where(taken >= 0.0, 1.0 - minimum(taken, 1.0), 1.0)


@elementwise
def log_density(
    x: Vector, a: Vector, mu1: Vector, sigma1: Vector, mu2: Vector, sigma2: Vector
) -> Vector:
    z, kept = (x - mu1) / sigma1, share_kept(x, a, mu1, sigma1, mu2, sigma2)
    return fma(-0.5 * z, z, log(kept / (1.0 - a)) - (log(sigma1) + 0.5 * math.log(2 * math.pi)))

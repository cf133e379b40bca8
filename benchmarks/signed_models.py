"""Signed mixtures that touch zero, for the benchmarks and the tests.

The two with many pairs follow the examples of Robert and Stoehr's R package negmix.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

import distkit


class Model(NamedTuple):
    family: str
    params: dict[str, np.ndarray]
    weights: np.ndarray

    def build(self) -> distkit.Density:
        cls, names = distkit.registry[self.family], list(self.params)
        rows = zip(*(self.params[name].tolist() for name in names), strict=True)
        return distkit.SignedMixture(
            [cls(**dict(zip(names, r, strict=True))) for r in rows], self.weights
        )

    def tilted(self, by: float) -> "Model":
        """With the negative weights larger by a share."""
        return self._replace(weights=self.weights * np.where(self.weights < 0, 1 + by, 1))


def _pairs(family: str, largest_ratio: np.ndarray, **params: tuple) -> Model:
    weights = np.r_[largest_ratio / (largest_ratio - 1), -1 / (largest_ratio - 1)]
    return Model(family, {name: np.r_[f, g] for name, (f, g) in params.items()}, weights)


def gaussian_pairs(loc, scale, other_loc, other_scale) -> Model:
    exponent = (loc - other_loc) ** 2 / (2 * (scale - other_scale) * (scale + other_scale))
    ratio = scale / other_scale * np.exp(exponent)
    return _pairs("gaussian", ratio, loc=(loc, other_loc), scale=(scale, other_scale))


def many_gaussian_pairs(count: int) -> Model:
    loc, scale = np.linspace(0, 10, count), np.linspace(0.25, 1, count)
    return gaussian_pairs(loc, scale, loc + 0.01, scale - 0.01)


def gamma_pairs() -> Model:
    shape, rate = np.linspace(1, 5, 41), np.linspace(0.25, 2, 41)

    def at_one(shape, rate):  # Where the ratio of each pair is largest.
        return shape * np.log(rate) - rate - special.gammaln(shape)

    ratio = np.exp(at_one(shape + 0.01, rate + 0.01) - at_one(shape, rate))
    return _pairs("gamma", ratio, shape=(shape, shape + 0.01), rate=(rate, rate + 0.01))


def sum_of_exponentials(rates: np.ndarray) -> Model:
    weights = [math.prod(j / (j - i) for j in rates if j != i) for i in rates]
    return Model("exponential", {"rate": rates}, np.array(weights))


MODELS = {
    "two Gaussians at a_star": gaussian_pairs(0.0, 3.0, 1.0, 1.0),
    "a = 0.999": gaussian_pairs(0.0, 1 / 0.999, 0.0, 1.0),
    "a = 1 - 1e-6": gaussian_pairs(0.0, 1 / (1 - 1e-6), 0.0, 1.0),
    "51 Gaussian pairs": many_gaussian_pairs(51),
    "41 gamma pairs": gamma_pairs(),
    "ten exponentials": sum_of_exponentials(np.arange(1.0, 11)),
    "500 Gaussian pairs": many_gaussian_pairs(500),
}

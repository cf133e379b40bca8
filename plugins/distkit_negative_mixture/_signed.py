"""Mixtures with weights of either sign."""

import math
from collections.abc import Sequence

import numpy as np

from distkit import (
    Density,
    DiscreteDensity,
    Floats,
    Mixture,
    Parameter,
    Values,
    cached_property,
    parameter,
    part,
)
from distkit.numerics.weights import scaled
from distkit_negative_mixture._difference import EPSILON, Difference
from distkit_negative_mixture._gaussian_pair import closest_approach
from distkit_negative_mixture._ratio import largest_ratio

# How far the negative part may pass the positive one, as rounding in the weights would make it.
_TOUCHING = 1e-11
_WORST_ROUNDING = 5e-7


class SignedMixture(Difference):
    """A weighted sum of continuous densities, with weights of either sign.

    Construction checks that the sum is nowhere negative, and that float64 can hold it.

    Parameters
    ----------
    components
        The densities, of any families.
    weights
        One for each component, along the last axis. They are divided by their sum.

    Examples
    --------
    >>> import distkit
    >>> slow, fast = distkit.Exponential(rate=1), distkit.Exponential(rate=2)
    >>> print(distkit.SignedMixture([slow, fast], [2, -1]).mean())
    1.5
    """

    name = "signed_mixture"

    components: Sequence[Density] = part(many=True)
    weights: Parameter = parameter(vector=True)

    @np.errstate(all="ignore")
    def _validate(self) -> None:
        Mixture._require_one_weight_each(self)
        for each in self.components:
            if isinstance(each, DiscreteDensity):
                raise ValueError(f"SignedMixture: the components must be continuous, got {each!r}")
        total = self.weights.sum(axis=-1)
        self._require(np.any(self.weights, axis=-1), "some weight must differ from 0", total)
        rule = (
            "the weights cancel so far that float64 leaves the cdf fewer than six decimals; "
            "their sum must be at least 2e-9 of their absolute sum"
        )
        size = np.abs(self.weights).sum(axis=-1)
        self._require(
            4 * EPSILON / (1 - self._a) <= _WORST_ROUNDING, rule, total, absolute_sum=size
        )
        if self._gaussians and np.all(self._a <= closest_approach(*self._gaussians)[1]):
            return
        self._by_members(lambda one, _: one._check_sign(), np.zeros(self._shape))

    def _check_sign(self) -> float:
        if not self._a:
            return 0.0
        positive, negative = self._parts
        limit = _TOUCHING - math.log(self._a)
        peak = largest_ratio(negative, positive, at_least=limit)
        if peak.log_ratio - peak.rounding > limit:
            excess = np.exp(peak.log_ratio + math.log(self._a))
            place = "at" if math.isfinite(peak.log_ratio) or peak.rounding else "toward"
            raise ValueError(
                f"SignedMixture: the sum is negative {place} x = {peak.x!r}, where the negative "
                f"terms are {excess:.10g} times the positive ones. Make their weights smaller."
            )
        return 0.0

    @cached_property
    def _sides(self) -> tuple[Floats, Floats]:
        """The weights that add and those that take away, once divided by a sum of either sign."""
        weights = scaled(self.weights)
        weights = np.where(weights.sum(axis=-1, keepdims=True) < 0, -weights, weights)
        return np.maximum(weights, 0), np.maximum(-weights, 0)

    @cached_property
    def _a(self) -> Values:
        adding, taking = self._sides
        return taking.sum(axis=-1) / adding.sum(axis=-1)

    @cached_property
    def _parts(self) -> tuple[Density, Density]:
        adding, taking = self._sides
        # Where nothing is taken away, any density will do for the negative part.
        taking = np.where(taking.any(axis=-1, keepdims=True), taking, adding)
        return self._mixed(adding), self._mixed(taking)

    def _mixed(self, weights: Floats) -> Density:
        rows = weights.reshape(-1, weights.shape[-1])
        used = np.flatnonzero(rows.any(axis=0) | (not len(rows)))
        chosen = [self.components[k] for k in used.tolist()]
        return chosen[0] if len(used) == 1 else Mixture(chosen, weights[..., used])._frozen

    def _pdf(self, x: Floats) -> Values:
        pdf = np.maximum(self._combined(*(each.pdf(x) for each in self._parts)), 0)
        return np.where(np.isnan(pdf), np.inf, pdf)  # On a pole that both parts share.

"""A weighted sum of densities."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from distkit._cached import cached_property
from distkit._density import Density
from distkit._estimator import Free
from distkit._parameters import NumericField, Parameter
from distkit._parts import part
from distkit._registry import catalog
from distkit._sampler import TransformSampler
from distkit._stream import Stream
from distkit._table_sampler import fill_by_label
from distkit._types import Floats, Shape, Values
from distkit.composites._composite import Composite
from distkit.composites._em import expectation_maximisation
from distkit.composites._terms import Terms, weighted
from distkit.fitting import Observations
from distkit.numerics.alias import AliasTable
from distkit.numerics.integrand import TabulationError
from distkit.numerics.weights import largest, quantiles, scaled


@dataclass(frozen=True, kw_only=True)
class _Weights(NumericField):
    """A vector, or None for equal weights."""

    def convert(self, value: Any, owner: str, name: str) -> Values:
        return None if value is None else super().convert(value, owner, name)

    def shape(self, value: Any) -> Shape:
        return () if value is None else super().shape(value)


def _weights(*, default: None) -> Any:
    return _Weights(default=default, vector=True)


@catalog.unlisted
class Mixture(Composite):
    """A mixture of any densities.

    Parameters
    ----------
    components
        The densities.
    weights
        One for each component, along the last axis; by default equal. They need not sum to 1.

    Examples
    --------
    >>> import distkit
    >>> mix = distkit.Mixture([distkit.Gaussian(0), distkit.Gaussian(8)], weights=[3, 1])
    >>> print(mix.mean())
    2.0
    """

    name = "mixture"
    _most_components_in_a_table = 64  # Its set-up evaluates every component at every point.

    components: Sequence[Density] = part(many=True)
    weights: Parameter = _weights(default=None)

    def _validate(self) -> None:
        if self.weights is None:
            return
        self._require_one_weight_each(self)
        rule = "weights must be >= 0 (SignedMixture takes negative ones)"
        self._require(self.weights >= 0, rule, self.weights)
        size = largest(self.weights)
        self._require(size > 0, "some weight must be above 0", size)

    @staticmethod
    def _require_one_weight_each(mixture: Any) -> None:
        components, weights = len(mixture.components), mixture.weights.shape[-1]
        if components != weights:
            raise ValueError(
                f"{type(mixture).__name__}: each component needs one weight, "
                f"got {components} components and {weights} weights"
            )

    @cached_property
    def _shares(self) -> Values:
        """The weights over their sum, with the components along the first axis."""
        if self.weights is None:
            return np.full(len(self.components), 1 / len(self.components))
        weights = scaled(self.weights)
        weights = weights.transpose(-1, *range(weights.ndim - 1))
        return weights / weights.sum(axis=0)

    @cached_property
    def _terms(self) -> Terms:
        shares = self._shares if self._shares.ndim > 1 else self._shares.tolist()
        pairs = zip(shares, self.components, strict=True)
        return Terms([(share, each) for share, each in pairs if self._shares.ndim > 1 or share])

    def _sum(self, value: Callable[[Density], Values]) -> Values:
        return sum(weighted(share, value(each)) for share, each in self._terms.pairs)

    def _support(self) -> tuple[Values, Values]:
        pairs = self._terms.pairs
        if not self._shape:
            lows, highs = zip(*(each._support() for _, each in pairs), strict=True)
            return min(lows), max(highs)
        low = reduce(np.minimum, (np.where(w, each._bounds[0], math.inf) for w, each in pairs))
        return low, reduce(np.maximum, (np.where(w, d._bounds[1], -math.inf) for w, d in pairs))

    @cached_property
    def _marks(self) -> tuple[Floats, Floats]:
        return self._terms.landmarks()

    def _points(self) -> Values:
        return self._marks[0]

    def _hints(self) -> Values:
        return self._marks[1]

    def _thinning(self) -> int:
        return 8 if len(self.components) < 32 else 32

    def _mean(self) -> Values:
        return self._sum(lambda each: each.mean())

    def _std(self) -> Values:
        mean = self._mean()

        def spread(each: Density) -> Values:
            return np.hypot(each.std(), each.mean() - mean)

        unit = self._sum(spread)  # So that no square overflows.
        finite = np.isfinite(unit) & (unit != 0)
        return np.where(
            finite, np.abs(unit) * np.sqrt(self._sum(lambda d: (spread(d) / unit) ** 2)), unit
        )

    def _moment(self, order: int) -> Values:
        return self._sum(lambda each: each.moment(order))

    def _logpdf(self, x: Floats) -> Values:
        return self._terms.log_sum("logpdf", x)

    def _pdf(self, x: Floats) -> Values:
        return self._terms.sum("pdf", x)

    def _cdf(self, x: Floats) -> Values:
        return np.minimum(self._terms.sum("cdf", x), 1)

    def _sf(self, x: Floats) -> Values:
        return np.minimum(self._terms.sum("sf", x), 1)

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        return self._terms.log_sum("logsf" if upper else "logcdf", x)

    def _rounding(self, x: Floats) -> Values:
        return self._sum(lambda each: each._rounding(x))

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        fitted: Mixture = expectation_maximisation(self, data, free)
        return fitted.get_params() | {"weights": fitted._shares}

    def _default_sampler(self) -> str:
        return "table" if self._suits_a_table else "composition"

    @cached_property
    def _suits_a_table(self) -> bool:
        if self._shape or len(self.components) > self._most_components_in_a_table:
            return False
        try:
            return self._law.table.u_error <= 1e-12 and abs(self._law.log_integral) <= 1e-12
        except TabulationError:  # A component narrower than a float step, say.
            return False


class Composition(TransformSampler):
    """Chooses a component by its weight, then draws from that component's default sampler."""

    name = "composition"
    applies_to = Mixture
    _per_element = ("_samplers",)
    _block = 2**16

    def __init__(self, density: Mixture) -> None:
        super().__init__(density)
        self._samplers = tuple(each.sampler() for each in self.density.components)
        weights = self.density.weights
        same_for_all = weights is None or weights.ndim == 1
        self._table = AliasTable(self.density._shares) if same_for_all else None

    def _transform(self, u: Floats) -> Values:
        return self.density._ppf(u)

    def _fill(self, stream: Stream, out: Floats) -> bool:
        if self._table:
            self._table.fill(stream.key, labels := np.empty(len(out), np.intp))
        else:
            weights = scaled(self.density.weights)
            labels = quantiles(weights, stream.uniform(len(out))).astype(np.intp)
        return fill_by_label(self._samplers, labels, stream, out)

"""Rejection sampling under a multiple of another density."""

import math
from typing import Any, ClassVar

import numpy as np

from distkit._density import Density, quietly
from distkit._parameters import NumericField, require
from distkit._rejection_sampler import RejectionSampler
from distkit._stream import Stream
from distkit._types import Floats, Values

_BOUND = NumericField(at_least=1)
_TAIL_LEVELS = 10.0 ** -np.arange(2, 10)
_LEVELS = np.r_[_TAIL_LEVELS, np.linspace(0.05, 0.95, 19), 1 - _TAIL_LEVELS]


class Rejection(RejectionSampler):
    """Accepts a proposal x with chance `density.pdf(x) / (bound * proposal.pdf(x))`.

    Before its first draw it also tests the bound at the density's own quantiles, out to 1e-9,
    since a proposal whose tails are too light would rarely go where it fails.

    Parameters
    ----------
    proposal
        The density to propose from. Its support must cover that of the target.
    bound
        A number at least as large as `density.pdf / proposal.pdf` is anywhere.
    """

    name = "rejection"
    applies_to: ClassVar[Any] = Density
    continuous_only = True
    _per_element = ("proposal", "bound", "_proposer")

    def __init__(self, density: Any, *, proposal: Any = None, bound: Any = None) -> None:
        super().__init__(density)
        if proposal is None or bound is None:
            raise ValueError(
                f"rejection from {density!r} needs proposal= (a density) and bound= "
                "(at least the largest ratio of their pdfs)"
            )
        if not isinstance(proposal, Density) or hasattr(proposal, "pmf"):
            raise TypeError(f"rejection: proposal must be a continuous density, got {proposal!r}")
        self.proposal = proposal._frozen
        self.bound = _BOUND.convert(bound, self.name, "bound")
        if np.broadcast_shapes(self._shape, proposal.batch_shape, self.bound.shape) != self._shape:
            rule = f"proposal and bound must broadcast to the density's shape {self._shape}"
            raise ValueError(
                f"rejection: {rule}, got {proposal.batch_shape} and {self.bound.shape}"
            )
        self._refuse_if_slow(self._acceptance_rate())
        self._proposer = self.proposal.sampler()
        self._check_cover()
        # A list, which the copies made for each block share.
        self._unprobed = [] if self._is_proven() else [self]

    @classmethod
    def _is_ready_for(cls, density: Any) -> bool:
        return False

    def _is_proven(self) -> bool:
        """Hook: whether the bound is known to hold, and so needs no test before the first draw."""
        return False

    def _acceptance_rate(self) -> Values:
        return 1 / self.bound

    def _propose(self, stream: Stream, n: int) -> Floats:
        return self._proposer.draw(stream, n)

    def _accept(self, x: Floats) -> Values:
        log_target = self.density.logpdf(x)
        log_ratio = log_target - self.proposal.logpdf(x)
        # A proposal may round onto a pole that both share, where the ratio says nothing.
        return np.where(
            np.isinf(log_target) & np.isnan(log_ratio), 0, np.exp(log_ratio) / self.bound
        )

    def _check_cover(self) -> None:
        (low, high), (start, end) = self.density._bounds, self.proposal._bounds
        rule = "the proposal's support must cover the density's"
        require(start <= low, self.name, rule, start, lower_end=low)
        require(end >= high, self.name, rule, end, upper_end=high)

    @quietly
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        for whole in self._unprobed[:]:
            together = max(2**16 // math.prod(whole._shape), 1)
            for start in range(0, len(_LEVELS), together):
                levels = _LEVELS[start : start + together].reshape(-1, *[1] * len(whole._shape))
                x = whole.density.ppf(levels)
                whole._check_bound(x, whole._accept(x))
            self._unprobed.clear()
        return super()._fill(stream, out)

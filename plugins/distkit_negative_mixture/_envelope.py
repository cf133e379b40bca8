"""Rejection under a staircase, whose cost doesn't depend on how much of a mixture cancels."""

from typing import Any

import numpy as np

from distkit import Floats, RejectionSampler, Stream, Values, cached_property
from distkit.numerics.staircase import Staircase
from distkit_negative_mixture._difference import Difference


class Envelope(RejectionSampler):
    """Proposes under a piecewise constant bound, which lies a thousandth above the density.

    A second staircase lies as far below it, and accepts most proposals without evaluating any
    component. The rest are tested against the density, and check both staircases as they go.
    """

    name = "envelope"
    applies_to = Difference

    def __init__(self, density: Difference) -> None:
        super().__init__(density)
        if self._shape:
            raise ValueError(f"the sampler 'envelope' needs scalar parameters, got {density!r}")

    @classmethod
    def _is_ready_for(cls, density: Any) -> bool:
        return not density._shape

    @cached_property
    @np.errstate(all="ignore")
    def _stairs(self) -> Staircase:
        return Staircase(self.density._law.main)

    def _acceptance_rate(self) -> Values:
        return 1 / self._stairs.area

    def _propose(self, stream: Stream, n: int) -> Floats:
        x = np.empty(n)
        self._stairs.propose(stream, x)
        return x

    def _accept(self, x: Floats) -> Values:
        return self._chances(x, self._stairs.steps_at(x))

    def _chances(self, x: Floats, steps: Any) -> Values:
        floor, ceiling = self._stairs.heights(steps)
        pdf = np.exp(self.density.logpdf(x))
        if np.any(below := pdf < floor):
            point = x.item(below.argmax())
            raise ValueError(
                f"{self!r}: at x = {point!r} the density is below its lower bound, "
                "so draws would be wrong."
            )
        return np.where(np.isinf(ceiling), 1.0, pdf / ceiling)

    @np.errstate(all="ignore")
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        slots, x = None, out
        while len(x):
            doubtful, steps, levels = self._stairs.propose(stream, x)
            if slots is not None:
                out[slots] = x
            if len(doubtful):
                chance = self._chances(x[doubtful], steps)
                self._check_bound(x[doubtful], chance)
                doubtful = doubtful[levels >= chance]
            slots = doubtful if slots is None else slots[doubtful]
            x = np.empty(len(slots))
        return None

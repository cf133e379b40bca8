"""Rejection from a signed mixture's positive part."""

from typing import Any, ClassVar

import numpy as np

from distkit import Floats, Values
from distkit.samplers import Rejection
from distkit_negative_mixture._difference import Difference


class FromPositivePart(Rejection):
    """Proposes from the positive part with the bound 1 / (1 - a), and so accepts 1 - a."""

    applies_to: ClassVar[Any] = Difference

    def __init__(self, density: Difference, *, proposal: Any = None, bound: Any = None) -> None:
        self._own_envelope = proposal is None and bound is None
        if proposal is None:
            proposal = density._frozen._parts[0]
            bound = 1 / (1 - density._frozen._a) if bound is None else bound
        super().__init__(density, proposal=proposal, bound=bound)
        if self._own_envelope:
            self._unprobed.clear()  # It can't fail: the negative part only takes away.

    @classmethod
    def _is_ready_for(cls, density: Any) -> bool:
        return bool(np.all(1 - density._a >= cls.lowest_acceptance))

    def _acceptance_rate(self) -> Values:
        return 1 - self.density._a if self._own_envelope else super()._acceptance_rate()

    def _accept(self, x: Floats) -> Values:
        if not self._own_envelope:
            return super()._accept(x)
        positive, negative = (part.logpdf(x) for part in self.density._parts)
        kept = -np.expm1(negative - positive + np.log(self.density._a))
        # fmax, since a proposal may round onto a pole or a zero that both parts share.
        return np.fmax(kept, self.density._a == 0)

"""Rejection from a signed mixture's positive part."""

from typing import Any, ClassVar

import numpy as np

from distkit import Floats, Stream, Values, converting
from distkit.kernels import KERNEL_BLOCK, Generator, Vector, accepted_draws, fma, reals, uniform
from distkit.samplers import Rejection, fill_in_rounds
from distkit_gaussian import gaussian_table, standard_gaussian
from distkit_negative_mixture._difference import Difference
from distkit_negative_mixture._gaussian_pair import share_kept


@accepted_draws
def _from_two_gaussians(
    random: Generator,
    table: Floats,
    a: Vector,
    mu1: Vector,
    sigma1: Vector,
    mu2: Vector,
    sigma2: Vector,
) -> tuple[Vector, Vector]:
    z = standard_gaussian(random, table)
    # Tested about mu1, since far from 0 every proposal could round onto a zero of the density.
    kept = share_kept(z * sigma1, a, reals(0.0), sigma1, mu2 - mu1, sigma2)
    return fma(z, sigma1, mu1), uniform(random) < kept


class FromPositivePart(Rejection):
    """Proposes from the positive part with the bound 1 / (1 - a), and so accepts 1 - a."""

    applies_to: ClassVar[Any] = Difference

    def __init__(self, density: Difference, *, proposal: Any = None, bound: Any = None) -> None:
        self._own_envelope = proposal is None and bound is None
        if proposal is None:
            proposal = density._frozen._parts[0]
            bound = 1 / (1 - density._frozen._a) if bound is None else bound
        super().__init__(density, proposal=proposal, bound=bound)
        self._in_one_kernel = self._own_envelope and self.density._gaussians is not None
        if self._in_one_kernel:
            # Fewer draws a block where each takes many proposals, so that Ctrl-C is heard.
            least_kept = np.min(1 - self.density._a, initial=1)
            self._block = KERNEL_BLOCK >> int(-np.log2(least_kept) * 0.8)

    def _is_proven(self) -> bool:
        return self._own_envelope  # The negative part only takes away.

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

    @converting
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        if not self._in_one_kernel:
            return out.dtype == np.float64 and super()._fill(stream, out)
        arguments = gaussian_table(), self.density._a, *self.density._gaussians
        if self._shape:
            return fill_in_rounds(_from_two_gaussians, stream, out, *arguments)
        return _from_two_gaussians(stream.key, out, *arguments)

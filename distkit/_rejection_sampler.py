"""`RejectionSampler`: the kind that proposes, and accepts some of its proposals."""

import math
from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from distkit import kernels
from distkit._arguments import whole_number
from distkit._batch import chosen, flattened
from distkit._density import quietly
from distkit._sampler import Sampler
from distkit._stream import Stream
from distkit._types import Floats, Values
from distkit.kernels import LANES, Key

LOWEST_ACCEPTANCE = 1e-6
# A chance is a ratio of densities, often found in logarithms, so a tight bound rounds past 1.
HIGHEST_CHANCE = 1 + 1e-9

_FIRST_BATCH, _LARGEST_BATCH = 64, 2**14
# At the lowest acceptance, so long a run of rejections has probability exp(-50).
_PATIENCE = round(50 / LOWEST_ACCEPTANCE)


@kernels.kernel
def _keep_accepted(key: Key, x: Floats, chance: Floats, kept: Floats) -> int:
    """Write the accepted proposals to `kept`, and count them; -1 if a chance is too high."""
    random, count, impossible = kernels.generator(key), 0, 0
    for i in range(0, x.size, LANES):
        p = kernels.load(chance, i)
        impossible |= kernels.bitmask(~(p <= HIGHEST_CHANCE))
        count = kernels.append(kept, count, kernels.load(x, i), kernels.uniform(random) < p)
    return -1 if impossible else count


class RejectionSampler(Sampler):
    """A sampler that tests proposals. A plugin supplies `_propose` and `_accept`.

    It raises when it meets a point above its bound, and refuses to run when fewer than one
    proposal in a million would be accepted.
    """

    lowest_acceptance: ClassVar[float] = LOWEST_ACCEPTANCE

    def __init__(self, density: Any) -> None:
        super().__init__(density)
        # A block wastes half a batch, but array parameters take memory for every draw in it.
        self._block = 2**15 if self._shape else 2**18

    @abstractmethod
    def _propose(self, stream: Stream, n: int) -> Floats:
        """Hook: `n` proposals."""

    @abstractmethod
    def _accept(self, x: Floats) -> Values:
        """Hook: the chance of accepting each proposal, which is the density over its bound."""

    def _acceptance_rate(self) -> Values:
        """Hook: the share of proposals that is accepted, where a formula gives it."""
        return None

    @property
    def acceptance_rate(self) -> Values:
        """The share of proposals that is accepted: by formula, or else measured on 10^5."""
        rate = self._acceptance_rate()
        return self.measure_acceptance(10**5, 0) if rate is None else rate + np.zeros(self._shape)

    @quietly
    def measure_acceptance(self, n: int, rng: Any = None) -> Values:
        """The share of `n` proposals that is accepted, for each element of the parameters."""
        n, stream = whole_number(n, "n", at_least=1), Stream.from_rng(rng)
        elements = math.prod(self._shape)
        flat, accepted = flattened(self, self._shape), np.zeros(elements)
        rows = max(_LARGEST_BATCH // max(elements, 1), 1)
        for start in range(0, n if elements else 0, rows):
            tiled = np.tile(np.arange(elements), min(rows, n - start))
            _, passed = chosen(flat, tiled)._try(stream, len(tiled))
            accepted += passed.reshape(-1, elements).sum(axis=0)
        return (accepted / n).reshape(self._shape)[()]

    def _proposals(self, stream: Stream, n: int) -> tuple[Floats, Floats]:
        x = np.ascontiguousarray(self._propose(stream.fork(), n), np.float64)
        chance = np.ascontiguousarray(self._accept(x), np.float64)
        if x.shape != (n,) or chance.shape != (n,):
            shapes = f"_propose gave {x.shape} and _accept {chance.shape}"
            raise ValueError(f"{self!r}: asked for {n} proposals, {shapes}")
        return x, chance

    def _try(self, stream: Stream, n: int) -> tuple[Floats, Values]:
        x, chance = self._proposals(stream, n)
        self._check_bound(x, chance)
        return x, stream.uniform(n) < chance

    def _check_bound(self, x: Floats, chance: Floats) -> None:
        if np.all(chance <= HIGHEST_CHANCE):
            return
        worst = np.argmax(chance)  # The first nan, if there is one.
        point, ratio = x.item(worst), chance.item(worst)
        if math.isnan(ratio):
            raise ValueError(f"{self!r}: the density over its bound is nan at x = {point!r}")
        raise ValueError(
            f"{self!r}: at x = {point!r} the density is {ratio:.10g} times its bound, so draws "
            "would be wrong. Raise the bound, or use a proposal with heavier tails."
        )

    def _refuse_if_slow(self, rate: Values) -> None:
        if rate is not None and np.any(rate < LOWEST_ACCEPTANCE):
            others = " or ".join(repr(s) for s in self.density.samplers() if s != self.name)
            raise ValueError(
                f"{self!r} would accept under one proposal in a million (at most "
                f"{np.min(rate):.3g} of them). Use method={others} instead."
            )

    @quietly
    def _fill(self, stream: Stream, out: Floats) -> bool | None:
        rate = self._acceptance_rate()
        self._refuse_if_slow(rate)
        if self._shape:
            self._retry_in_place(stream, out)
        else:
            self._compact(stream, out, 1.0 if rate is None else float(rate))
        return None

    def _compact(self, stream: Stream, out: Floats, rate: float) -> None:
        # Batch sizes depend on their number alone, which makes fewer draws a prefix of more.
        n = min(_FIRST_BATCH << round(-math.log2(min(rate, 1))), _LARGEST_BATCH)
        filled = barren = 0
        while filled < len(out):
            x, chance = self._proposals(stream, n)
            count = _keep_accepted(stream.key, x, chance, out[filled:])
            if count < 0:
                self._check_bound(x, chance)
            filled += count
            barren = 0 if count else barren + n
            if barren > _PATIENCE:
                self._refuse_if_slow(1 / barren)
            n = min(4 * n, _LARGEST_BATCH)

    def _retry_in_place(self, stream: Stream, out: Floats) -> None:
        """Try each open slot again, more often each round, as the round alone decides."""
        slots, tries, tried = np.arange(len(out)), 1, 0
        while len(slots):
            round_, still_open = stream.fork(), []
            step = max(_LARGEST_BATCH // tries, 1)
            for start in range(0, len(slots), step):
                some = slots[start : start + step]
                x, passed = chosen(self, some.repeat(tries))._try(round_, len(some) * tries)
                first = passed.reshape(-1, tries).argmax(axis=1) + np.arange(len(some)) * tries
                out[some] = x[first]
                still_open.append(some[~passed[first]])
            slots, tried = np.concatenate(still_open), tried + tries
            if len(slots) and tried > _PATIENCE:
                self._refuse_if_slow(1 / tried)
            tries = min(tried // 2 + 1, _LARGEST_BATCH)

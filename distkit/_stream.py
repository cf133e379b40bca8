"""The source of random numbers that a sampler's hooks are given."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from distkit import kernels
from distkit._types import Floats
from distkit.kernels import LANES, Key
from distkit.kernels._random import BLOCK, REQUEST

_WORD = 2**64
_ODD_MULTIPLIER = 0xD1342543DE82EF95


@kernels.draws
def _uniforms(random: kernels.Generator) -> kernels.Vector:
    return kernels.uniform(random)


@kernels.kernel
def _words(key: Key, out: NDArray[np.uint64]) -> None:
    random = kernels.generator(key)
    for i in range(0, out.size, LANES):
        kernels.store(out, i, kernels.words(random))


class Stream:
    """Random numbers for one block of draws.

    Each call is a request with a sequence of its own. So asking for fewer numbers gives a prefix
    of asking for more, and leaves later requests as they were.

    Attributes
    ----------
    key
        What a compiled kernel takes in place of the stream. A kernel call is one request.
    """

    __slots__ = ("key",)

    def __init__(self, key: Key) -> None:
        self.key = key

    @classmethod
    def from_rng(cls, rng: Any) -> "Stream":
        """Take one key from `rng`, which is whatever `numpy.random.default_rng` takes."""
        if rng is None:
            return cls(np.frombuffer(bytearray(os.urandom(32)), np.uint64))
        if type(rng) is not np.random.Generator:
            try:
                rng = np.random.default_rng(rng)
            except (TypeError, ValueError) as error:
                rule = "a non-negative integer seed, a NumPy Generator or None"
                raise type(error)(f"rng must be {rule}, got {rng!r}") from error
        return cls(rng.bit_generator.random_raw(4))

    @classmethod
    def _extremes(cls) -> list["Stream"]:
        """Streams whose first requests start with two words that are all zeros or all ones."""
        ones, x = _WORD - 1, 2**41 + 1
        # Words 0, 1 and 3 of xoshiro states, solved to give each of the four pairs.
        states = (0, 0, 0), (ones, ones - x, x), (0, ones, ones), (ones, ones - 1, 1)
        # A fork carries the count on, so a sampler inside another starts at a later request.
        keys = [(1, 2, 0, 0, requests, *state) for requests in (1, 2, 4) for state in states]
        return [cls(np.array(key, np.uint64)) for key in keys]

    def uniform(self, n: int) -> Floats:
        """`n` uniforms strictly inside (0, 1), with 52 random bits each."""
        out = np.empty(n)
        _uniforms(self.key, out)
        return out

    def words(self, n: int) -> NDArray[np.uint64]:
        """`n` words of 64 random bits."""
        out = np.empty(n, np.uint64)
        _words(self.key, out)
        return out

    def fork(self) -> "Stream":
        """A new stream, for one request. It suits work that makes a varying number of them."""
        request = self.key.item(REQUEST)
        forked = self.branch(request)
        self.key[REQUEST] = (request + 1) % _WORD
        return forked

    def branch(self, label: int) -> "Stream":
        """A new stream for each label, whichever others are asked for. Call it on a fork."""
        key = self.key.copy()
        key[0] = (key.item(0) * _ODD_MULTIPLIER + label + 1) % _WORD
        return Stream(key)

    def block(self, number: int) -> "Stream":
        """The stream `number` blocks on from this one, which stays as it is."""
        key = self.key.copy()
        key[BLOCK] = (key.item(BLOCK) + number) % _WORD
        return Stream(key)

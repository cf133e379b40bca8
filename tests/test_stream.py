"""The random stream, against NumPy's Philox and the published definition of xoshiro256++."""

import numpy as np
import pytest

from distkit import Stream
from distkit.kernels import LANES

MASK = 2**64 - 1


def xoshiro256pp(s):
    def rotl(x, k):
        return (x << k | x >> (64 - k)) & MASK

    while True:
        yield (rotl((s[0] + s[3]) & MASK, 23) + s[0]) & MASK
        t = s[1] << 17 & MASK
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= t
        s[3] = rotl(s[3], 45)


def test_each_lane_is_xoshiro_seeded_by_philox():
    k0, k1, block, request = map(int, np.random.default_rng(5).bit_generator.random_raw(4))
    words = Stream.from_rng(5).block(3).words(10 * LANES).reshape(10, LANES)
    for lane in range(LANES):
        counter = lane + (request << 64) + (block + 3 << 128) - 1  # NumPy steps before it draws.
        state = np.random.Philox(key=k0 + (k1 << 64), counter=counter).random_raw(4).tolist()
        reference = xoshiro256pp(state)
        assert words[:, lane].tolist() == [next(reference) for _ in range(10)]


def test_uniforms_hold_52_bits_and_avoid_the_ends():
    words, u = Stream.from_rng(1).words(999), Stream.from_rng(1).uniform(999)
    np.testing.assert_array_equal(u, ((words >> 12) + 0.5) / 2**52)
    extremes = {u for stream in Stream._extremes() for u in stream.uniform(LANES)}
    assert extremes == {2.0**-53, 1 - 2.0**-53}


def test_requests_forks_and_blocks_share_no_words():
    stream = Stream.from_rng(2)
    fork = stream.fork()
    streams = [stream, stream, fork, fork.fork(), stream.fork(), stream.block(1)]
    streams += [stream.fork().branch(label) for label in range(3)]
    words = np.concatenate([each.words(64) for each in streams])
    assert len(np.unique(words)) == len(words)


@pytest.mark.parametrize("first", [1, 1000])
def test_a_request_does_not_depend_on_the_length_of_earlier_ones(first):
    one, other = Stream.from_rng(3), Stream.from_rng(3)
    one.uniform(first), other.uniform(17)
    np.testing.assert_array_equal(one.uniform(40), other.uniform(50)[:40])

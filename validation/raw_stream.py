"""Write distkit's raw random words to standard output, for a test battery to read.

python -m validation.raw_stream | dieharder -g 200 -a -Y 1
"""

import argparse
import itertools
import signal
import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from distkit import Stream

Words = Iterator[NDArray[np.uint64]]


def one_seed() -> Words:
    """Block after block, as one long call reads them."""
    stream = Stream.from_rng(0)
    return (stream.block(number).words(2**16) for number in itertools.count())


def consecutive_seeds() -> Words:
    """The streams of seeds 0 to 63, a word from each in turn."""
    streams = [Stream.from_rng(seed) for seed in range(64)]
    for number in itertools.count():
        yield np.stack([each.block(number).words(2**10) for each in streams], axis=1)


def small_calls() -> Words:
    """The first sixteen words of one call after another, all from one NumPy generator."""
    rng = np.random.default_rng(0)
    while True:
        yield np.concatenate([Stream.from_rng(rng).words(16) for _ in range(1024)])


def small_seeded_calls() -> Words:
    """The first sixteen words of the calls with seeds 0, 1, 2 and so on."""
    seeds = itertools.count()
    while True:
        yield np.concatenate([Stream.from_rng(next(seeds)).words(16) for _ in range(1024)])


SOURCES = {f.__name__: f for f in (one_seed, consecutive_seeds, small_calls, small_seeded_calls)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", choices=SOURCES, default="one_seed")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # End quietly when the reader does.
    for words in SOURCES[parser.parse_args().source]():
        sys.stdout.buffer.write(words.data)

"""Write distkit's raw random words to standard output, block after block.

python validation/raw_stream.py | dieharder -g 200 -a -Y 1
"""

import itertools
import signal
import sys

from distkit._stream import Stream

if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # End quietly when the reader does.
    stream = Stream.from_rng(0)
    for number in itertools.count():
        sys.stdout.buffer.write(stream.block(number).words(2**16).data)

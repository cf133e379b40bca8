"""Sharing numbered blocks of work among threads."""

import threading
from _thread import start_new_thread
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from itertools import pairwise


def share(work: Callable[[Iterator[int]], None], numbers: range, threads: int) -> None:
    """Run `work` on some of the numbers in each thread. An error or Ctrl-C stops them all."""
    threads = min(threads, len(numbers))
    if threads == 1:
        return work(iter(numbers))
    # A stretch each, so that two threads rarely wait for the same fresh page of memory.
    cuts = [k * len(numbers) // threads for k in range(threads + 1)]
    stretches = [numbers[a:b] for a, b in pairwise(cuts)]
    lock = threading.Lock()

    def take(k: int) -> int | None:
        with lock:
            if not stretches[k]:  # Take over half of the longest one left.
                other = max(range(threads), key=lambda j: len(stretches[j]))
                rest = stretches[other]
                stretches[other], stretches[k] = rest[: len(rest) // 2], rest[len(rest) // 2 :]
            number, stretches[k] = next(iter(stretches[k]), None), stretches[k][1:]
            return number

    def stop() -> None:
        with lock:
            stretches[:] = [range(0)] * threads

    def run(k: int, outcome: Future[None]) -> None:
        try:
            work(iter(lambda: take(k), None))
            outcome.set_result(None)
        except BaseException as error:
            stop()
            outcome.set_exception(error)

    outcomes: list[Future[None]] = []
    try:
        for k in range(1, threads):
            # `Thread.start` would wait for the thread to wake, which costs half a million draws.
            start_new_thread(run, (k, outcome := Future[None]()))
            outcomes.append(outcome)
        work(iter(lambda: take(0), None))
    finally:
        stop()
        wait(outcomes)
    for outcome in outcomes:
        outcome.result()

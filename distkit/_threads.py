"""Sharing numbered blocks of work among threads."""

import ctypes
import threading
from _thread import start_new_thread
from collections.abc import Callable, Iterator
from itertools import pairwise

Work = Callable[[Iterator[int]], None]


class _Cancelled(BaseException):
    """Raised in a thread whose work is no longer wanted."""


class _Crew:
    """The numbers left to do, and the threads that help with them."""

    def __init__(self, numbers: range, threads: int) -> None:
        # A stretch each, so that two threads rarely wait for the same fresh page of memory.
        cuts = [k * len(numbers) // threads for k in range(threads + 1)]
        self._stretches = [numbers[a:b] for a, b in pairwise(cuts)]
        self._lock = threading.Lock()
        self._working: set[int] = set()
        self._unfinished: list[threading.Lock] = []
        self.errors: list[BaseException] = []

    def numbers(self, k: int) -> Iterator[int]:
        return iter(lambda: self._take(k), None)

    def _take(self, k: int) -> int | None:
        with self._lock:
            stretches = self._stretches
            if not stretches[k]:  # Take over half of the longest one left.
                other = max(range(len(stretches)), key=lambda j: len(stretches[j]))
                rest = stretches[other]
                stretches[other], stretches[k] = rest[: len(rest) // 2], rest[len(rest) // 2 :]
            number, stretches[k] = next(iter(stretches[k]), None), stretches[k][1:]
            return number

    def start(self, work: Work, k: int) -> None:
        unfinished = threading.Lock()
        unfinished.acquire()
        # `Thread.start` would wait for the thread to wake, which costs half a million draws.
        start_new_thread(self._help, (work, k, unfinished))
        self._unfinished.append(unfinished)

    def _help(self, work: Work, k: int, unfinished: threading.Lock) -> None:
        try:
            try:
                self._working.add(threading.get_ident())
                work(self.numbers(k))
            finally:
                with self._lock:
                    self._working.discard(threading.get_ident())
        except _Cancelled:
            pass
        except BaseException as error:
            self.errors.append(error)
            self.cancel()
        finally:
            unfinished.release()

    def cancel(self) -> None:
        """Drop the work, and interrupt the helpers: a slow sampler's block can take minutes."""
        with self._lock:
            self._stretches = [range(0)] * len(self._stretches)
            while self._working:
                thread = ctypes.c_ulong(self._working.pop())
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Cancelled))

    def wait(self) -> None:
        for unfinished in self._unfinished:
            with unfinished:
                pass


def share(work: Work, numbers: range, threads: int) -> None:
    """Run `work` on some of the numbers in each thread. An error or Ctrl-C stops them all."""
    crew = _Crew(numbers, threads)
    try:
        for k in range(1, threads):
            crew.start(work, k)
        work(crew.numbers(0))
        crew.wait()
    except BaseException:
        crew.cancel()
        crew.wait()
        raise
    if crew.errors:
        raise crew.errors[0]

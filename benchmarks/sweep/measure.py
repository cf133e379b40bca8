"""Timing one row."""

import math
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchmarks.peers import NotOffered
from benchmarks.race import Job, median_times, seconds_a_call
from benchmarks.sweep.row import MANY, SCIPY, STAND_IN, Contest, Row, Sized

SECONDS_A_ROW, SECONDS_A_MISS = 0.015, 0.15
# A peer's call may take this long. The largest rows allow more, so that it too writes fresh pages.
SECONDS_A_PEER, SECONDS_A_VALUE = 0.005, 0.5e-9


@dataclass
class Result:
    row: Row
    parameters: str = ""
    ours: float = math.nan
    peers: dict[str, float] = field(default_factory=dict)
    targets: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # Peers that raised or disagreed.
    error: str = ""

    @property
    def fastest(self) -> str:
        return min(self.peers, key=self.peers.__getitem__)

    @property
    def scipy(self) -> float | None:
        return next((self.peers[name] for name in SCIPY if name in self.peers), None)

    @property
    def rival(self) -> str:
        """The peer whose target is the hardest to meet."""
        return min(self.targets, key=lambda name: self.peers[name] / self.targets[name])

    @property
    def ratio(self) -> float:
        return self.peers[self.rival] / self.ours

    @property
    def target(self) -> float:
        return self.targets[self.rival]

    @property
    def margin(self) -> float:
        """The ratio over its target: under 1 is a miss."""
        return self.ratio / self.target


class Entry(NamedTuple):
    """A peer's job, perhaps on a part of the values."""

    peer: str
    job: Job
    overhead: float  # Seconds a call, whatever its size.
    factor: float  # The whole over the part.

    def whole(self, seconds: float) -> float:
        overhead = min(self.overhead, seconds / 2)
        return overhead + (seconds - overhead) * self.factor


def _timed(job: Job) -> tuple[float, Any]:
    start = time.perf_counter()
    output = job()
    return time.perf_counter() - start, output


def _entry(peer: str, variant: Sized, fewest: int, size: int) -> tuple[Entry, Any]:
    """The peer on as many values as it gets through in its time, and a sample of its output."""
    n, job = fewest, variant(fewest)
    seconds, output = _timed(job)
    if n < size and seconds < SECONDS_A_MISS:  # The first call may have filled a cache.
        seconds = min(seconds, seconds_a_call(job))
    overhead = seconds
    allowed = max(SECONDS_A_PEER, SECONDS_A_VALUE * size, 3 * overhead)
    while n < size and seconds < max(allowed / 10, 2 * overhead):
        n = min(10 * n, size)
        seconds, output = _timed(variant(n))
    n = min(max(n, int(n * allowed / seconds) // fewest * fewest), size)
    return Entry(peer, variant(n), overhead, size / n), output


def _entries(contest: Contest, size: int, notes: list[str]) -> list[Entry]:
    ours = contest.ours(min(size, MANY))()  # Compiles, and builds tables.
    entries, differing = [], []
    for peer, variants in contest.peers.items():
        for variant in variants:
            try:
                entry, theirs = _entry(peer, variant, contest.fewest, size)
            except NotOffered:
                continue
            except Exception as error:
                notes.append(f"{peer} raised {_brief(error)}")
                continue
            if peer == STAND_IN or contest.agree(ours, theirs):
                entries.append(entry)
            else:
                differing.append(entry)
    # SciPy's sums and integrals are sometimes wrong. Their time still serves, for want of another.
    fate = "and is left out" if entries else "but is the only peer"
    notes += [f"{entry.peer} disagrees, {fate}" for entry in differing]
    return entries or differing


def _brief(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"


def measure(row: Row, seed: int) -> Result:
    result = Result(row)
    try:
        case = row.case(seed)
        result.parameters = str(case)
        contest = row.contest(case, row.size)
        entries = _entries(contest, row.size, result.notes)
        result.targets = {
            e.peer: contest.targets[e.peer] for e in entries if e.peer in contest.targets
        }
        if not result.targets:
            raise LookupError("no peer is left to hold it against")
        jobs = [contest.ours(row.size), *(entry.job for entry in entries)]
        for budget in SECONDS_A_ROW, SECONDS_A_MISS:  # A miss may be noise, so gets a longer look.
            result.ours, *times = median_times(jobs, budget)
            wholes = [(e.whole(seconds), e.peer) for e, seconds in zip(entries, times, strict=True)]
            result.peers = {peer: seconds for seconds, peer in sorted(wholes, reverse=True)}
            if result.margin >= 1:
                break
    except Exception as error:
        result.error = _brief(error)
    return result

"""Timing contenders in turn, so that the machine's noise falls on all of them alike."""

import platform
import random
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version

import llvmlite.binding
import numba

Job = Callable[[], object]
Section = Callable[[], Iterable["Race"]]

SECONDS_A_TURN, SECONDS_A_RACE, FEWEST_ROUNDS, MOST_ROUNDS = 0.003, 0.35, 3, 41
SECONDS_FOR_ONE_ROUND = 0.7  # A race this slow is run once.


@dataclass
class Race:
    """One row. A peer may have several variants, and counts with its fastest."""

    label: str
    ours: Job
    peers: dict[str, Job | Sequence[Job]]
    targets: dict[str, float] = field(default_factory=dict)
    per: int = 1  # Times are divided by this.


def _seconds(job: Job, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        job()
    return (time.perf_counter() - start) / calls


def median_times(jobs: Sequence[Job]) -> list[float]:
    jobs[0]()  # Compile, and build tables.
    first = [_seconds(job, 1) for job in jobs]
    if sum(first) > SECONDS_FOR_ONE_ROUND:
        return [min(first[0], _seconds(jobs[0], 1)), *first[1:]]
    first = [_seconds(job, 1) for job in jobs] if sum(first) < 0.1 else first
    calls = [max(round(SECONDS_A_TURN / seconds), 1) for seconds in first]
    a_round = sum(n * seconds for n, seconds in zip(calls, first, strict=True))
    rounds = min(max(round(SECONDS_A_RACE / a_round), FEWEST_ROUNDS), MOST_ROUNDS)
    times: list[list[float]] = [[] for _ in jobs]
    order = random.Random(0)  # Shuffled, since one job may pay for the memory another gave back.
    for _ in range(rounds):
        for k in order.sample(range(len(jobs)), len(jobs)):
            times[k].append(_seconds(jobs[k], calls[k]))
    return list(map(statistics.median, times))


def _shown(seconds: float) -> str:
    scale, unit = next(
        u for u in [(1e9, "ns"), (1e6, "us"), (1e3, "ms"), (1, "s")] if seconds * u[0] < 999.5
    )
    return f"{seconds * scale:.3g} {unit}"


def run(race: Race) -> str:
    peers = {name: [jobs] if callable(jobs) else jobs for name, jobs in race.peers.items()}
    times = iter(median_times([race.ours, *(job for jobs in peers.values() for job in jobs)]))
    ours, cells = next(times), []
    for name, jobs in peers.items():
        if jobs:
            theirs, target = min(next(times) for _ in jobs), race.targets.get(name)
            missed = ", MISSED" if target and theirs / ours < target else ""
            goal = f" (target {target:.3g}{missed})" if target else ""
            cells.append(f"{name} {_shown(theirs / race.per)}, {theirs / ours:.3g}x{goal}")
    return f"| {race.label} | {_shown(ours / race.per)} | {'; '.join(cells)} |"


def report(sections: Sequence[Section], words: Sequence[str]) -> None:
    processor = numba.config.CPU_NAME or llvmlite.binding.get_host_cpu_name()
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "numba"))
    print(f"{processor}, Python {platform.python_version()}, {versions}")
    for section in sections:
        whole = not words or any(word in section.__name__ for word in words)
        races = [r for r in section() if whole or any(word in r.label for word in words)]
        if races:
            print(f"\n{section.__doc__}\n\n| | distkit | peers, and their time over distkit's |")
            print("|---|---|---|")
        for race in races:
            print(run(race), flush=True)

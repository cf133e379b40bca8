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

SECONDS_A_RACE, TURNS_A_RACE, FEWEST_ROUNDS, MOST_ROUNDS = 0.35, 120, 3, 41


@dataclass
class Race:
    """One row. A peer may have several variants, and counts with its fastest."""

    label: str
    ours: Job
    peers: dict[str, Job | Sequence[Job]]
    targets: dict[str, float] = field(default_factory=dict)
    per: int = 1  # Times are divided by this.


def seconds_a_call(job: Job, calls: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        job()
    return (time.perf_counter() - start) / calls


def median_times(jobs: Sequence[Job], budget: float = SECONDS_A_RACE) -> list[float]:
    """Seconds a call, from rounds that take about `budget` seconds in all. Warm ours up first."""
    first = [seconds_a_call(job) for job in jobs]
    if sum(first) > 2 * budget:  # A race this slow is run once.
        return first
    first = [seconds_a_call(job) for job in jobs] if sum(first) < budget / 3 else first
    calls = [max(round(budget / TURNS_A_RACE / seconds), 1) for seconds in first]
    a_round = sum(n * seconds for n, seconds in zip(calls, first, strict=True))
    rounds = min(max(round(budget / a_round), FEWEST_ROUNDS), MOST_ROUNDS)
    times: list[list[float]] = [[] for _ in jobs]
    order = random.Random(0)  # Shuffled, since one job may pay for the memory another gave back.
    for _ in range(rounds):
        for k in order.sample(range(len(jobs)), len(jobs)):
            times[k].append(seconds_a_call(jobs[k], calls[k]))
    return list(map(statistics.median, times))


def shown(seconds: float) -> str:
    scale, unit = next(
        (u for u in [(1e9, "ns"), (1e6, "us"), (1e3, "ms")] if seconds * u[0] < 999.5), (1, "s")
    )
    return f"{seconds * scale:.3g} {unit}"


def run(race: Race) -> str:
    peers = {name: [jobs] if callable(jobs) else jobs for name, jobs in race.peers.items()}
    race.ours()  # Compile, and build tables.
    times = iter(median_times([race.ours, *(job for jobs in peers.values() for job in jobs)]))
    ours, cells = next(times), []
    for name, jobs in peers.items():
        if jobs:
            theirs, target = min(next(times) for _ in jobs), race.targets.get(name)
            missed = ", MISSED" if target and theirs / ours < target else ""
            goal = f" (target {target:.3g}{missed})" if target else ""
            cells.append(f"{name} {shown(theirs / race.per)}, {theirs / ours:.3g}x{goal}")
    return f"| {race.label} | {shown(ours / race.per)} | {'; '.join(cells)} |"


def machine() -> str:
    processor = numba.config.CPU_NAME or llvmlite.binding.get_host_cpu_name()
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "numba"))
    return f"{processor}, Python {platform.python_version()}, {versions}"


def report(sections: Sequence[Section], words: Sequence[str]) -> None:
    print(machine())
    for section in sections:
        whole = not words or any(word in section.__name__ for word in words)
        races = [r for r in section() if whole or any(word in r.label for word in words)]
        if races:
            print(f"\n{section.__doc__}\n\n| | distkit | peers, and their time over distkit's |")
            print("|---|---|---|")
        for race in races:
            print(run(race), flush=True)

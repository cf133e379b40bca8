"""The sweep's results, on the screen and in a file."""

import csv
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.race import machine, shown
from benchmarks.sweep.measure import Result

ROW_COLUMNS = "kind", "subject", "detail", "size", "parameters", "notes", "error"
TIME_COLUMNS = "seconds", "fastest", "fastest_seconds", "scipy_seconds", "rival", "ratio", "target"


def counted(results: Iterable[Result], total: int) -> Iterator[Result]:
    for done, result in enumerate(results, 1):
        if sys.stderr.isatty():
            print(f"\r{done} of {total}", end="\n" * (done == total), file=sys.stderr)
        yield result


def saved(results: Iterable[Result], path: str) -> Iterator[Result]:
    """Writes each as it passes, so that a run cut short keeps its rows."""
    with open(path, "w", newline="", buffering=1) as file:
        writer = csv.writer(file)
        writer.writerow([*ROW_COLUMNS, *TIME_COLUMNS])
        for r in results:
            cells = [r.row.kind, r.row.subject.name, r.row.detail, r.row.size, r.parameters]
            cells += ["; ".join(r.notes), r.error]
            if not r.error:
                cells += [r.ours, r.fastest, r.peers[r.fastest], r.scipy]
                cells += [r.rival, r.ratio, r.target]
            writer.writerow(f"{cell:.4g}" if isinstance(cell, float) else cell for cell in cells)
            yield r


def _table(header: Sequence[str], lines: Iterable[Sequence[object]]) -> None:
    print()
    for cells in header, ["---"] * len(header), *lines:
        print(f"| {' | '.join(map(str, cells))} |")


def _label(result: Result) -> str:
    return f"{result.row.label} ({result.parameters})"


def _line(r: Result) -> list[str]:
    return [
        _label(r),
        shown(r.ours),
        f"{r.fastest} {shown(r.peers[r.fastest])}",
        shown(r.scipy) if r.scipy else "",
        f"{r.ratio:.3g}x {r.rival}",
        f"{r.target:g}{', MISSED' if r.margin < 1 else ''}",
    ]


def _summary(kind: str, results: Sequence[Result]) -> list[object]:
    margins = [result.margin for result in results if not result.error]
    spread = [f"{f(margins):.3g}" if margins else "" for f in (min, statistics.median)]
    met = sum(margin >= 1 for margin in margins)
    return [kind, len(results), met, len(results) - len(margins), *spread]


def show(results: Sequence[Result]) -> None:
    print(machine())
    timed = sorted((r for r in results if not r.error), key=lambda r: r.margin)
    _table(["row", "distkit", "fastest peer", "SciPy", "ratio", "target"], map(_line, timed))
    if notes := [(_label(r), "; ".join(dict.fromkeys(r.notes))) for r in results if r.notes]:
        _table(["row", "variants of peers that raised or disagreed"], notes)
    if failures := [(_label(r), r.error) for r in results if r.error]:
        _table(["row", "FAILED"], failures)
    kinds = defaultdict(list)
    for result in results:
        kinds[result.row.kind].append(result)
    _table(
        ["kind", "rows", "meet the aim", "failed", "worst ratio over target", "median"],
        [_summary(*pair) for pair in (kinds | {"all": results}).items()],
    )

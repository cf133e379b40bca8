"""The long battery: billions of draws from each sampler, against laws from outside distkit.

python -m validation.battery [word ...]
"""

import argparse
import os
import sys
from collections.abc import Callable, Sequence

from tqdm import tqdm

from validation.faults import fault_rows
from validation.p_values import PValues, p_values
from validation.reference import Reference
from validation.rows import LONG, Row, all_rows, missing_families
from validation.tally import tally

FALSE_ALARM = 1e-3  # The chance that any test of any row fails, if all the samplers are right.
FEWEST_DRAWS = 10**6  # With fewer, the normal and chi-square curves don't hold so far out.

_HEADER = """\
| sampler | draws | chi-square | tails | moments | serial | verdict |
|---|--:|--:|--:|--:|--:|---|"""
_FOOTER = """
{right} of {rows} {outcome}. A test fails below p = {threshold:.1e}, so right samplers fail the
whole battery at most once in {runs:,.0f} runs. (c) marks moments of draws clipped at the 0.1%
quantiles, where the tails are too heavy for plain ones."""


def examine(
    row: Row, jobs: int = 1, progress: Callable[[int], object] = lambda draws: None
) -> tuple[PValues, bool]:
    """The p-values, and whether the moments were those of clipped draws."""
    size = -(-row.draws // len(row.laws))
    references = [Reference(law, size) for law in row.laws]
    found = tally(row.sampler, references, size, row.seed, jobs, progress)
    return p_values(found, references), any(each.is_clipped for each in references)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if not options.draws >= FEWEST_DRAWS or options.jobs < 1:
        parser.error(f"--draws must be at least {FEWEST_DRAWS:.0e}, and --jobs at least 1")
    rows = all_rows()
    if missing := missing_families(rows):
        print(f"validation/rows.py has no row for {', '.join(sorted(missing))}", file=sys.stderr)
    # The same whichever rows are chosen, and for the faults.
    threshold = FALSE_ALARM / (len(rows) * len(PValues._fields))
    rows = [
        row._replace(draws=int(min(row.draws, options.draws)))
        for row in (fault_rows() if options.faults else rows)
        if not options.words or any(word.lower() in row.name for word in options.words)
    ]
    if not rows:
        parser.error(f"no row's name holds any of {options.words}")
    wanted, unwanted = ("caught", "MISSED") if options.faults else ("passed", "FAILED")

    print(_HEADER)
    right = 0
    with tqdm(total=sum(row.draws for row in rows), unit=" draws", unit_scale=True) as bar:
        for row in rows:
            bar.set_description(row.name)
            found, is_clipped = examine(row, options.jobs, bar.update)
            is_right = all(p >= threshold for p in found) != options.faults
            right += is_right
            bar.write(_line(row, found, is_clipped, threshold, wanted if is_right else unwanted))
            sys.stdout.flush()
    totals = {"right": right, "rows": len(rows), "outcome": wanted}
    print(_FOOTER.format(**totals, threshold=threshold, runs=1 / FALSE_ALARM))
    return int(right < len(rows) or bool(missing))


def _line(row: Row, found: PValues, is_clipped: bool, threshold: float, verdict: str) -> str:
    chi_square, tails, moments, serial = (
        f"{p:.2g}" if p >= threshold else f"**{p:.2g}**" for p in found
    )
    moments += " (c)" if is_clipped else ""
    draws = f"{row.draws:.2e}".replace(".00", "").replace("+0", "").replace("+", "")
    return f"| {' | '.join([row.name, draws, chi_square, tails, moments, serial, verdict])} |"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m validation.battery", description=__doc__.split("\n")[0]
    )
    parser.add_argument("words", nargs="*", help="run only the rows whose names hold any of these")
    parser.add_argument("--draws", type=float, default=LONG, help="the most draws for a row")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="how many threads")
    parser.add_argument("--faults", action="store_true", help="catch planted faults instead")
    return parser


if __name__ == "__main__":
    sys.exit(main())

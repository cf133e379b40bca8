"""Every law beside its fastest peer, worst first: `python -m benchmarks.sweep [word ...]`.

The aim is twice the speed of the fastest peer in every sampling row from 10^4 draws up, and no row
slower than SciPy, with compilation aside and a table's set-up held against PINV's. So a
first use that builds a table is held against PINV, or DAU for counts, up to 10^4 draws.

Each row draws its own parameters, from the seed and its label. distkit always does the whole job.
A slow peer is timed on fewer values, and its time beyond a call's fixed cost is scaled up.
Counts come as int32 where others come as float32. Keep the machine idle meanwhile.
"""

import argparse
import sys
import warnings

import benchmarks.one_thread  # noqa: F401


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.sweep",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("words", nargs="*", help="only rows whose label holds all of these")
    parser.add_argument("--sizes", nargs="+", type=float, help="only these, as in: 1 1e4 1e6")
    parser.add_argument("--seed", type=int, default=0, help="for the parameters")
    parser.add_argument("--csv", metavar="FILE", help="write each row here as it comes")
    parser.add_argument("--list", action="store_true", help="print the labels, and time nothing")
    options = parser.parse_args()

    from benchmarks.sweep import report
    from benchmarks.sweep.catalogue import catalogue
    from benchmarks.sweep.measure import measure

    rows = [
        row
        for row in catalogue()
        if all(word in row.label for word in options.words)
        and (not options.sizes or row.size in options.sizes)
    ]
    if not rows:
        parser.error("no row matches; --list shows the labels")
    if options.list:
        print(*(row.label for row in rows), sep="\n")
        return 0
    warnings.simplefilter("ignore")  # The peers', by the thousand.
    coming = report.counted((measure(row, options.seed) for row in rows), len(rows))
    results = list(report.saved(coming, options.csv) if options.csv else coming)
    report.show(results)
    return any(result.error for result in results)


if __name__ == "__main__":
    sys.exit(main())

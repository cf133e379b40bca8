"""Draw a sweep's results: `python -m benchmarks.sweep.chart docs/sweep.csv docs/sweep.png`."""

import argparse

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

SIZE = 10**6


def chart(results: pd.DataFrame) -> Figure:
    """Each law's default sampler, beside its fastest peer and SciPy."""
    rows = results.query("kind == 'draws' and size == @SIZE and detail in ('float64', 'int64')")
    rows = rows.sort_values("seconds", ascending=False)
    ours, peer, scipy = (
        rows[column] * 1e9 / SIZE for column in ("seconds", "fastest_seconds", "scipy_seconds")
    )
    labels = rows.subject.str.replace("_", " ")
    figure, ax = plt.subplots(figsize=(8, 1.2 + 0.22 * len(rows)), layout="constrained")
    ax.hlines(labels, ours, peer, color="lightgray", zorder=0)
    ax.plot(ours, labels, "o", label="distkit")
    ax.plot(peer, labels, "s", label="the fastest peer")
    ax.plot(scipy, labels, "|", color="gray", label="SciPy")
    ax.set(xscale="log", xlabel="nanoseconds a draw, at a million draws", ymargin=0.02)
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    ax.grid(axis="x", alpha=0.3)
    beside = ax.secondary_yaxis("right")
    leads = (f"{r.fastest_seconds / r.seconds:.1f}x {r.fastest}" for r in rows.itertuples())
    beside.set_ticks(range(len(rows)), list(leads))
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return figure


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.sweep.chart", description=__doc__)
    parser.add_argument("csv", help="what the sweep wrote")
    parser.add_argument("picture", help="the file to write")
    options = parser.parse_args()
    chart(pd.read_csv(options.csv)).savefig(options.picture, dpi=130)

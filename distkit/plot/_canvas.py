"""Setting up the Axes around what a plot draws."""

from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib as mpl
from matplotlib.axes import Axes

from distkit.plot._view import Span


def plain(text: object) -> str:
    """A label that matplotlib neither reads as a formula nor hides for its leading underscore."""
    label = str(text).replace("$", r"\$") if mpl.rcParams["text.parse_math"] else str(text)
    return f" {label}" if label.startswith("_") else label


def drawable(span: Span, owner: str) -> Span:
    """`span`, unless matplotlib would replace it with another, and show a spike or nothing."""
    low, high = map(float, span)
    reach = max(abs(low), abs(high))
    if not (1e-280 < reach < 1e280 and high - low > 2e-14 * reach):
        raise ValueError(
            f"{owner}: an axis can't resolve the range from {low!r} to {high!r}. "
            "Plot with a location nearer 0 or a scale nearer 1."
        )
    return low, high


@contextmanager
def canvas(ax: Axes | None, x: Span, y: Span, xlabel: str, ylabel: str) -> Iterator[Axes]:
    """Axes that then show `x` by `y`, and all that they showed before, with labels and a legend.

    It sets the data limits and not the view, so that limits which the user set stay in force.
    """
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(layout="constrained")[1]
    elif not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes, got {ax!r:.80}")
    before = ax.dataLim.frozen()
    yield ax
    ax.dataLim.set(before)
    ax.update_datalim(list(zip(x, y, strict=True)))
    ax.autoscale_view()
    ax.set_xlabel(ax.get_xlabel() or plain(xlabel))
    ax.set_ylabel(ax.get_ylabel() or plain(ylabel))
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="best", fontsize="small")


def flush(ax: Axes, x: Span) -> None:
    """Leave no margin beside `x` or below 0, where the last line ends."""
    edges = ax.lines[-1].sticky_edges
    edges.x.extend(x)
    edges.y.append(0)

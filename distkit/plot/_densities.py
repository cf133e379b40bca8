"""Pictures of densities alone."""

from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes

from distkit._density import Density
from distkit.plot._canvas import canvas, drawable, flush, plain
from distkit.plot._inputs import each_law, interval
from distkit.plot._labels import describe
from distkit.plot._marks import draw_pdf, height_name
from distkit.plot._view import Span, grid, peak, spanning, window

_MOST_LABELS = 10


def density(
    *densities: Density | Iterable[Density],
    label: str | Iterable[str] | None = None,
    xlim: Span | None = None,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Draw the pdf of one density or several. Array parameters give a curve for each element.

    A discrete law's pmf is drawn as points, on stems where they are few.
    Over ten curves take their colours from a gradient, and the legend names ten of them.

    Parameters
    ----------
    *densities
        Densities, or sequences of them.
    label
        A label for each curve. By default, the parameters that differ.
    xlim
        The range of x. By default, where some density is high enough to see.
    ax
        Where to draw.
    **style
        Options for `Axes.plot`, such as `linestyle`.

    Examples
    --------
    >>> import distkit
    >>> ax = distkit.plot.density(distkit.Gaussian(scale=[1, 2]))
    >>> [line.get_label() for line in ax.lines]
    ['scale=1', 'scale=2']
    """
    laws = list(each_law(densities, "density"))
    if not laws:
        raise ValueError("density: there is no density to draw")
    labels = describe(laws) if label is None else _given_labels(label, len(laws))
    span = spanning(map(window, laws)) if xlim is None else interval(xlim, "density")
    span = drawable(span, "density")
    grids = [grid(span, law) for law in laws]
    named = np.linspace(0, len(laws) - 1, _MOST_LABELS).round()
    style = mpl.cbook.normalize_kwargs(style, mpl.lines.Line2D)
    with canvas(ax, span, (0, max(map(peak, laws, grids))), "x", height_name(*laws)) as ax:
        for i, (law, x) in enumerate(zip(laws, grids, strict=True)):
            own: dict[str, Any] = {"label": plain(labels[i])} if i in named else {}
            if len(laws) > _MOST_LABELS:
                own["color"] = mpl.colormaps["viridis"](i / len(laws))
            draw_pdf(ax, law, x, **own | style)
        flush(ax, span)
    return ax


def _given_labels(label: Any, count: int) -> list[str]:
    labels = list(label) if np.iterable(label) and not isinstance(label, str) else [label]
    if len(labels) != count:
        raise ValueError(f"density: {count} curves need {count} labels, got {len(labels)}")
    return labels

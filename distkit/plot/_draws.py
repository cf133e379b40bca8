"""Pictures of draws against the law that they should follow."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from distkit._arguments import whole_number
from distkit._density import Density, quietly
from distkit._discrete import DiscreteDensity
from distkit._sampler import Sampler
from distkit._types import Floats, Indices
from distkit.plot._canvas import canvas, drawable, flush, plain
from distkit.plot._inputs import increasing, interval, numbers, one_law
from distkit.plot._labels import describe
from distkit.plot._marks import draw_pdf, height_name
from distkit.plot._view import Span, cells, grid, peak, spanning, window

# In half-distances between the quartiles. A million exponentials reach 25, a hundred Cauchys 60.
_LINEAR_REACH = 50


def histogram(
    density: Density | Sampler,
    draws: ArrayLike | None = None,
    *,
    size: int = 100_000,
    rng: Any = None,
    bins: int | ArrayLike | None = None,
    xlim: Span | None = None,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a histogram under the pdf.

    Heights are shares of all the draws, those out of view too, so they compare with the pdf.

    Parameters
    ----------
    density
        A density with scalar parameters, or a sampler of one.
    draws
        Finite numbers. By default, new draws from `density`.
    size, rng
        How many new draws to make, and their seed.
    bins
        How many bins, or their edges. For a discrete law, at most so many, of whole widths.
    xlim
        The range of x. By default, the visible density and the bulk of the draws.
    label
        What the legend calls the draws.
    ax
        Where to draw.
    """
    law, x = _law_and_draws(density, draws, size, rng, "histogram")
    if np.iterable(bins):
        edges = increasing(bins, "bins", "histogram")
        span = _span(law, x, edges[[0, -1]] if xlim is None else xlim, "histogram")
    else:
        span = _span(law, x, xlim, "histogram")
        edges = _edges(law, span, bins, len(x))
    counts = np.histogram(x, edges)[0]
    heights, hidden = counts / len(x) / np.diff(edges), 1 - counts.sum() / len(x)
    note = f" ({hidden:.1%} out of view)" if hidden >= 0.005 else ""
    at = grid(span, law)
    top = peak(law, at)
    if top == law.pdf(at).max():  # Beside a pole, the tallest bar would squash the rest.
        top = max(top, heights.max())
    with canvas(ax, span, (0, top), "x", height_name(law)) as ax:
        ax.stairs(heights, edges, fill=True, alpha=0.5, label=_name(x, label) + note)
        draw_pdf(ax, law, at, **_law_style(law))
        flush(ax, span)
    return ax


def ecdf(
    density: Density | Sampler,
    draws: ArrayLike | None = None,
    *,
    size: int = 1000,
    rng: Any = None,
    xlim: Span | None = None,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the empirical cdf beside the cdf. The arguments are those of `histogram`."""
    law, x = _law_and_draws(density, draws, size, rng, "ecdf")
    span = _span(law, x, xlim, "ecdf")
    inside = x[(span[0] <= x) & (x <= span[1])]
    steps = np.r_[span[0], inside[_ranks(len(inside))], span[1]]
    at = grid(span, law)
    with canvas(ax, span, (0, 1), "x", "cumulative probability") as ax:
        shares = np.searchsorted(x, steps, side="right") / len(x)
        ax.step(steps, shares, where="post", linewidth=2.5, alpha=0.7, label=_name(x, label))
        drawstyle = "steps-post" if isinstance(law, DiscreteDensity) else "default"
        ax.plot(at, law.cdf(at), drawstyle=drawstyle, **_law_style(law))
        flush(ax, span)
    return ax


def qq(
    density: Density | Sampler,
    draws: ArrayLike | None = None,
    *,
    size: int = 1000,
    rng: Any = None,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the sorted draws against the law's quantiles, with a pointwise 95% band.

    Where tails are heavy, both axes count half-distances between the quartiles from the median,
    and turn logarithmic beyond one of them. The arguments are those of `histogram`.
    """
    law, x = _law_and_draws(density, draws, size, rng, "qq")
    n, ranks = len(x), _ranks(len(x))
    band = betaincinv(ranks + 1, n - ranks, [[0.025], [0.975]])
    table = np.vstack([law.ppf((ranks + 0.5) / n), x[ranks], law.ppf(band)])
    drawable(_widened(law, tuple(law.ppf([0.25, 0.75])), (table.min(), table.max())), "qq")
    scaled = _standardised(law, table)
    heavy = np.abs(scaled[:2]).max() > _LINEAR_REACH
    expected, seen, lower, upper = scaled if heavy else table
    unit = ", (x - median) / (IQR / 2)" if heavy else ""
    across, up = (
        (expected[0], expected[-1]),
        (min(seen[0], expected[0]), max(seen[-1], expected[-1])),
    )
    with canvas(ax, across, up, f"quantiles{unit}", f"sorted draws{unit}") as ax:
        if heavy:
            ax.set_xscale("symlog", linthresh=1)
            ax.set_yscale("symlog", linthresh=1)
            ax.locator_params(numticks=7)
        ax.plot(expected, seen, ".", markersize=4, label=_name(x, label))
        ax.plot(expected, expected, **_law_style(law))
        ax.fill_between(expected, lower, upper, color="0.85", zorder=0, label="95% band")
    return ax


def _law_and_draws(
    source: Density | Sampler, draws: Any, size: int, rng: Any, owner: str
) -> tuple[Density, Floats]:
    """The law, and the draws in order."""
    law = one_law(source, owner)
    if draws is None:
        draws = source.sample(whole_number(size, "size", at_least=1), rng=rng)
    elif isinstance(draws, int):
        raise TypeError(f"{owner}: draws must be an array. For new draws, give size={draws}")
    return law, np.sort(numbers(draws, "draws", owner))


def _span(law: Density, x: Floats, xlim: Any, owner: str) -> Span:
    if xlim is not None:
        return drawable(interval(xlim, owner), owner)
    # With the draws inside Tukey's fences, so that draws of the wrong law still show.
    lower, upper = x[len(x) // 4], x[-1 - len(x) // 4]
    bulk = x[(x >= lower - 1.5 * (upper - lower)) & (x <= upper + 1.5 * (upper - lower))]
    return drawable(_widened(law, window(law), (bulk[0], bulk[-1])), owner)


def _widened(law: Density, span: Span, other: Span) -> Span:
    both = spanning([span, other])
    return cells(both) if isinstance(law, DiscreteDensity) else both


def _edges(law: Density, span: Span, bins: Any, n: int) -> Floats:
    discrete = isinstance(law, DiscreteDensity)
    if bins is None:
        bins = np.clip(round(2 * n ** (1 / 3)) + 5, 60 if discrete else 1, 120)
    count = whole_number(bins, "bins", 1, 10**5)
    if not discrete:
        return np.unique(np.linspace(*span, count + 1))
    # Bins that held unequal numbers of integers would show as a false ripple.
    low, high = cells(span)
    integers = max(high - low, 1)
    width = np.ceil(integers / count)
    edges: Floats = low + width * np.arange(np.ceil(integers / width) + 1)
    return edges


def _ranks(n: int) -> Indices:
    """All of 0..n-1, or about 2000 of them that keep the outermost."""
    if n <= 2000:
        return np.arange(n)
    outer = np.geomspace(1, n / 2, 600).astype(np.intp) - 1
    return np.unique(np.r_[outer, np.linspace(0, n - 1, 1000).astype(np.intp), n - 1 - outer])


@quietly
def _standardised(law: Density, x: Floats) -> Floats:
    lower, median, upper = law.ppf([0.25, 0.5, 0.75])
    scaled: Floats = (x - median) / ((upper - lower) / 2 or 1)
    return scaled


def _name(x: Floats, label: str | None) -> str:
    return plain(f"{len(x):,} draw{'s' * (len(x) > 1)}" if label is None else label)


def _law_style(law: Density) -> dict[str, Any]:
    return {"color": "black", "linewidth": 1, "label": plain(describe([law])[0])}

"""Drawing a pdf as a curve, and a pmf as points on stems."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from distkit._density import Density
from distkit._discrete import DiscreteDensity
from distkit._types import Floats

_MOST_STEMS = 80


def height_name(*laws: Density) -> str:
    names = ("probability" if isinstance(law, DiscreteDensity) else "density" for law in laws)
    return " or ".join(sorted(set(names)))


def draw_pdf(ax: Axes, law: Density, x: Floats, **style: Any) -> None:
    y = law.pdf(x)
    if not isinstance(law, DiscreteDensity):
        ax.plot(x, y, **style)
        return
    x, y = x[y > 0], y[y > 0]
    few = len(x) <= _MOST_STEMS
    points: dict[str, Any] = {"marker": "o", "linestyle": "none", "markersize": 4 if few else 1.5}
    (line,) = ax.plot(x, y, **points | style)
    if isinstance(ticks := ax.xaxis.get_major_locator(), MaxNLocator):
        ticks.set_params(integer=True, min_n_ticks=1)
    if few:
        ax.vlines(x, 0, y, color=line.get_color(), linewidth=1, alpha=0.4)

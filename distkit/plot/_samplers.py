"""Pictures of samplers at work."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from distkit._arguments import whole_number
from distkit._density import Density, quietly
from distkit._rejection_sampler import RejectionSampler
from distkit._sampler import Sampler
from distkit._stream import Stream
from distkit._types import Floats, Values
from distkit.plot._canvas import canvas, drawable, flush, plain
from distkit.plot._inputs import interval, numbers, sampler_of
from distkit.plot._labels import describe
from distkit.plot._view import Span, grid, peak, spanning, window
from distkit.samplers import Rejection, Ziggurat

_LEGIBLE_LAYERS = 12


def ziggurat(
    sampler: Sampler | Density,
    *,
    xlim: Span | None = None,
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """Draw a ziggurat's layers over its curve, on the curve's own scale.

    Parameters
    ----------
    sampler
        A ziggurat sampler, or a density that has one.
    xlim
        The range of x. By default, the layers and the start of the tail.
    ax
        Where to draw.
    **options
        With a density, `n_layers` or `x1`. By default 12 layers, few enough to see.
    """
    if isinstance(sampler, Density):
        options = options or {"n_layers": _LEGIBLE_LAYERS}
    engine = sampler_of(sampler, Ziggurat, "ziggurat", options, "ziggurat")
    x, y = engine.layers
    span = drawable((0, 1.4 * x[0]) if xlim is None else interval(xlim, "ziggurat"), "ziggurat")
    at = np.union1d(np.linspace(*span, 501).clip(0), x)
    curve, floors = engine._curve(at), np.r_[0, y[:-1]]
    # Lines between thousands of layers would hide them.
    style: dict[str, Any] = {"edgecolor": "0.3", "linewidth": 0.5 if len(x) <= 128 else 0}
    cores, wedges = _boxes(0 * x, x, floors, y), _boxes(x[1:], x[:-1], y[:-1], y[1:])
    with canvas(ax, span, (0, y[-1]), "x", "height") as ax:
        ax.add_collection(PolyCollection(cores, fc="#aec7e8", label="accepted at once", **style))
        ax.add_collection(PolyCollection(wedges, fc="#ffbb78", label="tested", **style))
        tail = at >= x[0]
        ax.fill_between(at[tail], curve[tail], color="C2", alpha=0.6, linewidth=0, label="tail")
        ax.plot(at, curve, color="black", label=f"curve: {len(x):,} layers, x1={x[0]:.4g}")
        flush(ax, span)
    return ax


def _boxes(left: Floats, right: Floats, bottom: Floats, top: Floats) -> Any:
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    return np.array(corners).transpose(2, 0, 1)


def envelope(
    sampler: Sampler | Density,
    *,
    size: int = 2000,
    rng: Any = None,
    xlim: Span | None = None,
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """Draw a rejection sampler's bound over the pdf, with accepted and rejected proposals.

    A bound that is too low is drawn, not refused, so the picture shows where it fails.

    Parameters
    ----------
    sampler
        A rejection sampler, or a density.
    size, rng
        How many proposals to make, and their seed.
    xlim
        The range of x. By default, where the density or the proposal is high enough to see.
    ax
        Where to draw.
    **options
        With a density, `proposal` and `bound`, unless its family has defaults.
    """
    engine = sampler_of(sampler, RejectionSampler, "rejection", options, "envelope")
    law, size = engine.density, whole_number(size, "size", at_least=1)
    laws = [law, engine.proposal] if isinstance(engine, Rejection) else [law]
    span = spanning(map(window, laws)) if xlim is None else interval(xlim, "envelope")
    span = drawable(span, "envelope")
    stream = Stream.from_rng(rng)
    x, chance = quietly(engine._proposals)(stream, size)
    u, at = stream.uniform(size), grid(span, *laws)
    y, bound, passed = u * _bound(engine, x), _bound(engine, at), u < chance
    with canvas(ax, span, (0, max(peak(law, at), _top(engine, at, bound))), "x", "density") as ax:
        for name, color, chosen in ("accepted", "C0", passed), ("rejected", "C1", ~passed):
            label = f"{name} ({chosen.mean():.1%})"
            ax.scatter(x[chosen], y[chosen], s=6, color=color, linewidth=0, label=label)
        ax.plot(at, bound, color="C3", label="bound")
        ax.plot(at, law.pdf(at), color="black", label=plain(describe([law])[0]))
        flush(ax, span)
    return ax


@quietly
def _bound(sampler: RejectionSampler, x: Floats) -> Values:
    if isinstance(sampler, Rejection):
        return sampler.bound * sampler.proposal.pdf(x)
    return sampler.density.pdf(x) / sampler._accept(x)  # nan, and so a gap, where both are 0.


def _top(sampler: RejectionSampler, x: Floats, bound: Floats) -> float:
    if isinstance(sampler, Rejection):
        return float(sampler.bound * peak(sampler.proposal, x))
    below_poles = sampler.density.pdf(x) <= peak(sampler.density, x)
    return float(bound.max(initial=0, where=np.isfinite(bound) & below_poles))


def acceptance(
    density: Density,
    parameter: str,
    values: ArrayLike,
    *,
    method: str = "rejection",
    size: int = 10_000,
    rng: Any = None,
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """Draw the measured acceptance rate over a parameter, beside theory where there is a formula.

    The bars reach two standard errors each way.

    Parameters
    ----------
    density
        It supplies the other parameters, and stays as it is.
    parameter, values
        The name of the parameter to vary, and its values.
    method
        The name of a rejection sampler.
    size, rng
        How many proposals to make at each value, and their seed.
    ax
        Where to draw.
    **options
        The sampler's options.
    """
    if not (isinstance(density, Density) and isinstance(parameter, str)):
        given = f"{density!r:.80} and {parameter!r:.80}"
        raise TypeError(f"acceptance: expected a density and a parameter's name, got {given}")
    at, size = np.unique(numbers(values, "values", "acceptance")), whole_number(size, "size", 1)
    laws = [density._frozen._replaced({parameter: value}) for value in at]
    samplers = [sampler_of(law, RejectionSampler, method, options, "acceptance") for law in laws]
    rng = np.random.default_rng(Stream.from_rng(rng).key)
    measured = np.array([each.measure_acceptance(size, rng) for each in samplers])
    theory = np.array([each._acceptance_rate() for each in samplers], float)
    error = 2 * np.sqrt(measured * (1 - measured) / size)
    rates = np.r_[measured - error, measured + error, theory]
    heights = np.nanmin(rates), np.nanmax(rates)
    with canvas(ax, (at[0], at[-1]), heights, parameter, "acceptance rate") as ax:
        if not np.isnan(theory).all():
            ax.plot(at, theory, color="black", linewidth=1, label="theory")
        ax.errorbar(at, measured, error, fmt="o", ms=4, label=f"measured on {size:,} proposals")
    return ax

"""Covering a decreasing curve with the ziggurat's layers of equal area."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from distkit._types import Floats

MOST_LAYERS = 2**17
_ROUNDING = 1e-12


class Curve(NamedTuple):
    """A decreasing function on x >= 0, its inverse, and the area under it beyond x."""

    height: Callable[[Any], Any]
    inverse: Callable[[Any], Any]
    tail_area: Callable[[Any], Any]


def layers_from(curve: Curve, x1: float) -> tuple[Floats, Floats]:
    """The edges x0..xn and the heights y0..yn. The top layer may overshoot the curve."""
    x, y = _stack(curve, x1, MOST_LAYERS, _ROUNDING)
    if x[-1]:
        raise ValueError(
            f"ziggurat: x1 = {x1!r} needs over {MOST_LAYERS} layers; choose a smaller one"
        )
    return np.array(x), np.array(y)


def x1_for(curve: Curve, n: int) -> float:
    """The x1 for which `n` layers just reach the top of the curve."""
    from scipy.optimize import brentq

    top = float(curve.height(0.0))

    def surplus(x1: float) -> float:
        """The layers needed, counted with the fraction of the last one, less `n`."""
        _, y = _stack(curve, x1, n, 0.0)
        return len(y) - 2 - n + (top - y[-2]) / (y[-1] - y[-2]) if y[-1] > y[-2] else n

    low = high = float(curve.inverse(top / 2))
    while surplus(low) >= 0:
        low /= 2
    while surplus(high) <= 0:
        low, high = high, 2 * high
    x1: float = brentq(surplus, low, high, xtol=1e-300, rtol=1e-15)
    step = math.ulp(x1)
    while _stack(curve, x1, n, _ROUNDING)[0][-1]:  # Rounding left it short of the top.
        x1, step = x1 - step, 2 * step
    return x1


def _stack(curve: Curve, x1: float, most: int, rounding: float) -> tuple[list[float], list[float]]:
    """Layers until one reaches the top, where x is 0, or there are `most` of them."""
    top, y1 = float(curve.height(0.0)), float(curve.height(x1))
    if not 0 < top < math.inf:
        raise ValueError(f"ziggurat: the curve must be positive and finite at 0, got {top}")
    area = x1 * y1 + float(curve.tail_area(x1))
    x, y = [area / y1 if y1 > 0 else math.inf, x1], [0.0, y1]
    while y1 > 0 and x[-1] and len(x) <= most:
        y.append(y[-1] + area / x[-1])
        x.append(0.0 if y[-1] >= top * (1 - rounding) else float(curve.inverse(y[-1])))
        if not 0 <= x[-1] <= x[-2]:
            problem = f"its inverse at y = {y[-1]!r} is {x[-1]!r}, after {x[-2]!r}"
            raise ValueError(f"ziggurat: the curve must decrease on x >= 0, but {problem}")
    return x, y

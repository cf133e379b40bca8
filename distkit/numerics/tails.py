"""The mass of a tail whose probability is too small for a float."""

from collections.abc import Callable

import numpy as np

from distkit._types import Floats

# The double-exponential rule for (0, inf): Takahasi and Mori (1974).
_STEP = 1 / 16
_T = np.arange(-3.9, 3.0, _STEP)
_NODES = np.exp(np.pi / 2 * np.sinh(_T))
_LOG_WEIGHTS = np.log(_STEP * np.pi / 2 * np.cosh(_T) * _NODES)


def log_tail_mass(logpdf: Callable[[Floats], Floats], x: Floats, end: Floats) -> Floats:
    """The logarithm of the mass between each x and the end of its tail, which may be infinite.

    The density must fall smoothly over that stretch. `logpdf` is called with arrays shaped as x.
    """
    bounded = np.isfinite(end)
    outward = np.where(end > x, 1.0, -1.0)
    reach = np.where(bounded, np.abs(end - x), np.maximum(np.abs(x), 1e-300))
    at_x = logpdf(x)

    def log_integrand(s: Floats) -> Floats:
        """In a variable s > 0, in which a power law decays as an exponential does."""
        away = np.where(bounded, -np.expm1(-s), np.expm1(s)) * reach
        point = np.where(bounded & (s > 1), end - outward * reach * np.exp(-s), x + outward * away)
        lost = (point == end) | ~np.isfinite(point)
        value = logpdf(np.where(lost, x, point)) - at_x + np.where(bounded, -s, s)
        return np.where(lost | np.isnan(value), -np.inf, value)

    # The scale is a step over which the integrand falls by about a factor e.
    scale = np.full_like(x, 1.0)
    for _ in range(24):
        scale = np.where(log_integrand(scale) < -4, scale / 8, scale)
    total = np.zeros_like(x)
    for node, log_weight in zip(_NODES, _LOG_WEIGHTS, strict=True):
        total += np.exp(log_integrand(node * scale) + log_weight)
    return np.where(at_x > -np.inf, at_x + np.log(total) + np.log(scale) + np.log(reach), at_x)

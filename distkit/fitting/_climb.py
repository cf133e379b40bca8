"""Maximising a function of a few numbers, whose scales are unknown and may be far apart."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from distkit._types import Floats, Values

Objective = Callable[[Floats], float]

TOLERANCE = 1e-12
_ROUNDS = 12
_BEND = 1e-8  # The second difference at which a step suits finite differences: 1e-4 of a scale.


class Summit(NamedTuple):
    t: Floats
    height: float
    variances: Floats  # For one observation, along each axis.
    converged: bool


def _stride(
    f: Objective, t: Floats, height: float, axis: Floats, step: float
) -> tuple[Floats, float]:
    """Go along one axis in steps that double, while that helps."""
    for move in (step, -step):
        while (there := f(t + move * axis)) > height:
            t, height, move = t + move * axis, there, 2 * move
    return t, height


def _step_for(f: Objective, t: Floats, height: float, axis: Floats, step: float) -> float:
    """A step along an axis over which f bends by about `_BEND`."""
    target, least = _BEND * max(1.0, abs(height) * 1e-3), 4 * math.ulp(t @ axis)
    for _ in range(30):
        bend = abs(2 * height - f(t + step * axis) - f(t - step * axis))
        if target / 20 < bend < 20 * target or (step <= least and not bend < target):
            break
        factor = math.sqrt(target / bend) if 0 < bend < math.inf else 1e3 if bend == 0 else 0.03
        step = max(step * min(max(factor, 1e-12), 1e3), least)
    return step


def climb(f: Objective, t: Floats, longest: Floats, patient: bool = True) -> Summit:
    """Quasi-Newton steps in units found afresh each round, and a simplex where they stall.

    f is -inf where it is undefined, but not at `t`. No unit is longer than `longest`. Unless
    `patient`, it gives up after a round that used all its steps, as happens on a curved ridge.
    """
    from scipy.optimize import minimize

    height, axes, steps = (
        f(t),
        np.eye(len(t)),
        np.minimum(1e-4 * np.maximum(np.abs(t), 1), 1e-4 * longest),
    )
    variances = np.zeros(len(t))
    for _ in range(_ROUNDS if len(t) else 0):
        before = height
        for k, axis in enumerate(axes):
            steps[k] = min(_step_for(f, t, height, axis, steps[k]), 1e-4 * longest[k])
            t, height = _stride(f, t, height, axis, 1e4 * steps[k])
        units = 1e4 * steps

        def loss(
            z: Floats, origin: Floats = t, units: Floats = units, level: float = height
        ) -> float:
            return min(level - f(origin + z * units), 1e10)

        def slope(z: Floats) -> Values:
            return np.array([loss(z + 1e-4 * axis) - loss(z - 1e-4 * axis) for axis in axes]) / 2e-4

        found = minimize(
            loss,
            0 * t,
            jac=slope,
            method="BFGS",
            options={"gtol": 3e-8, "maxiter": 40 + 10 * len(t)},
        )
        variances = np.maximum(variances, np.diag(found.hess_inv) * units**2)
        smooth = np.abs(found.jac).max() < 1e-6
        if not smooth and found.status == 2 and len(t) <= 8:  # A kink, or the edge of the support.
            simplex = found.x + np.r_[np.zeros((1, len(t))), axes]
            options = {"initial_simplex": simplex, "xatol": np.inf, "fatol": TOLERANCE / 10}
            found = minimize(loss, found.x, method="Nelder-Mead", options=options)
        if found.fun < 0:
            t, height = t + found.x * units, height - found.fun
        if height - before <= TOLERANCE * max(1, abs(height)):
            return Summit(t, height, variances, True)
        if found.status == 1 and not patient:
            break
    return Summit(t, height, variances, not len(t))

"""Panels: stretches of a support, on each of which a polynomial or a power law holds.

A panel is one row of floats. Its polynomial is in s, which runs from -1 to 1 across it, and has
mean 1, so that the density there is `MASS` / width times the polynomial.
"""

import math

import numpy as np

from distkit._types import Floats
from distkit.kernels import (
    Vector,
    bitmask,
    exp,
    expm1,
    fma,
    helper,
    inline,
    log,
    maximum,
    minimum,
    reals,
    where,
)
from distkit.numerics.power_laws import PowerLaw

DEGREE = 16

# SLACK is the error allowed the polynomial, and ERROR that estimated for the mass, both relative.
# LOG_HEIGHT is the function's largest logarithm. POWER is 0 for a polynomial.
START, END, MASS, SLACK, ERROR, LOG_HEIGHT, POWER, ORIGIN, COEFFICIENTS = range(9)
COLUMNS = COEFFICIENTS + DEGREE + 1


def power_panel(law: PowerLaw) -> Floats:
    panel = np.zeros(COLUMNS)
    panel[[START, END]] = sorted((law.edge, law.end))
    panel[[MASS, ERROR, POWER, ORIGIN]] = law.mass, law.error, law.power, law.origin
    return panel


@inline
def height(panels: Floats, k: int, s: Vector) -> Vector:
    """Panel k's polynomial."""
    total = reals(panels[k, COEFFICIENTS + DEGREE])
    for j in range(DEGREE - 1, -1, -1):
        total = fma(total, s, panels[k, COEFFICIENTS + j])
    return total


_RECIPROCALS = 1 / np.arange(1.0, DEGREE + 2)


@inline
def _polynomial_share(panels: Floats, k: int, depth: Vector, upper: bool) -> tuple[Vector, Vector]:
    """The share of the mass within `depth` widths of one end, and the polynomial there."""
    end = 1.0 if upper else -1.0
    s = fma(depth, -2.0 * end, end)
    # Horner's rule for the integral's divided difference, which keeps a small share's digits.
    at_end, mean = 0.0, reals(0.0)
    for j in range(DEGREE, -1, -1):
        at_end = at_end * end + panels[k, COEFFICIENTS + j] * _RECIPROCALS[j]
        mean = fma(mean, s, at_end)
    return depth * mean, height(panels, k, s)


@inline
def _power_geometry(panels: Floats, k: int, upper: bool) -> tuple[float, bool]:
    """The edge's offset from the origin, and whether this end of the panel is the singular one."""
    start, end, origin = panels[k, START], panels[k, END], panels[k, ORIGIN]
    singular_start = start == origin or start == -math.inf
    return (end if singular_start else start) - origin, singular_start != upper


@inline
def share(panels: Floats, k: int, x: Vector, upper: bool) -> Vector:
    """The share of panel k's mass below x or, if `upper`, above it."""
    start, end = panels[k, START], panels[k, END]
    if panels[k, POWER] == 0:
        part = _polynomial_share(
            panels, k, (end - x if upper else x - start) / (end - start), upper
        )[0]
    else:
        edge, from_singular = _power_geometry(panels, k, upper)
        exponent = panels[k, POWER] * log((x - panels[k, ORIGIN]) / edge)
        part = exp(exponent) if from_singular else -expm1(exponent)
    return minimum(maximum(part, 0.0), 1.0)


@inline
def locate(panels: Floats, k: int, part: Vector, upper: bool) -> tuple[float, Vector, Vector]:
    """The inverse of `share`, as a float and an offset from it, and its slope in `part`."""
    start, end, power = panels[k, START], panels[k, END], panels[k, POWER]
    if power != 0:
        edge, from_singular = _power_geometry(panels, k, upper)
        near = part if from_singular else 1.0 - part
        offset = edge * exp(log(near) / power)
        return panels[k, ORIGIN], offset, abs(offset / (power * near))
    depth, low, high, slope = part, reals(0.0), reals(1.0), reals(1.0)
    for _ in range(64):  # Newton's method, which falls back on bisection.
        reached, slope = _polynomial_share(panels, k, depth, upper)
        low, high = where(reached < part, depth, low), where(reached > part, depth, high)
        step = (part - reached) / slope
        guess = minimum(depth + step, 1.0)
        depth = where((guess >= low) & (guess <= high), guess, 0.5 * (low + high))
        if not bitmask(abs(step) > 1e-8 * depth):  # The step just taken squared that error.
            break
    width = end - start
    return (end if upper else start), depth * (-width if upper else width), width / slope


@helper
def last_at_most(values: Floats, x: float) -> int:
    """The last index at which rising `values` are at most x, or 0."""
    low, count = 0, len(values)
    while count > 1:
        half = count // 2
        low += half if values[low + half] <= x else 0
        count -= half
    return low

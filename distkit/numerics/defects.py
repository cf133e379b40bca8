"""Refusing a function that its scan shows to be no density, or to have too few digits."""

import math

import numpy as np

from distkit.numerics.integrand import Integrand, TabulationError, UndefinedError
from distkit.numerics.scan import Scan

_FEWEST_DIGITS = 6


def refuse_empty(f: Integrand, scan: Scan) -> None:
    """Raise, with the likeliest cause, for a scan that found no mass."""
    f.refuse_negative(-math.inf)
    if scan.undefined.any():
        _refuse_undefined_at(f, scan, int(np.argmax(scan.undefined)))
    remedy = "give its logarithm to from_logpdf, since it may underflow, or " * (not f.in_logs)
    raise TabulationError(
        f"{f.label} is zero at all {f.evaluations:,} points tried in ({f.low}, {f.high}): "
        f"{remedy}name a place where it has mass with points=."
    )


def refuse_few_digits(f: Integrand, scan: Scan) -> None:
    heaviest = int(scan.upper.argmax())
    x, logf = scan.x.item(heaviest), np.fmax(*scan.logf[heaviest : heaviest + 2])
    if math.inf > math.ulp(logf) > 10.0**-_FEWEST_DIGITS:
        raise TabulationError(
            f"the logarithm of {f.label} is {logf:.3g} at x = {x!r}, where its mass is, "
            f"and rounding leaves the density under {_FEWEST_DIGITS} digits. "
            "Take the constant out of the formula."
        )
    if not f.in_logs and logf < -660 and not ((scan.logf >= -660) & (scan.logf < np.inf)).any():
        raise TabulationError(
            f"{f.label} is only {math.exp(logf):.3g} at x = {x!r}, so its tails underflow. "
            "Give its logarithm to from_logpdf."
        )


def refuse_defects(f: Integrand, scan: Scan) -> None:
    """Raise where the function is negative, nan or infinite, unless no mass is lost by it."""
    undefined = scan.undefined
    if not (f.most_negative[1] or (undefined.any() and undefined[_near_mass(scan)].any())):
        return
    lower, median, upper = scan.quartiles
    log_total = scan.shift + math.log(scan.total)
    f.refuse_negative(log_total - math.log(upper - lower) + math.log(1e-13))
    turns = np.flatnonzero(np.diff(np.r_[False, undefined, False]))
    for start, stop in turns.reshape(-1, 2):
        width = scan.x[min(stop, len(scan.x) - 1)] - scan.x[max(start - 1, 0)]
        if width <= max(8 * math.ulp(scan.x[start]), 1e-300):
            continue  # A pole, or a 0 / 0, at one point.
        for beside, inside, outward in (start - 1, start, -1), (stop, stop - 1, 1):
            if 0 <= beside < len(scan.x):
                reach = 0.01 * max(abs(scan.x[beside] - median), upper - lower)
                far = scan.x.searchsorted(scan.x[beside] + outward * reach)
                near = scan.logf[min(beside, far) : max(beside, far - 1) + 1]
                height = np.max(near, where=near < np.inf, initial=-np.inf) - log_total
                if height > max(
                    math.log(1e-13) - math.log(width), math.log(1e-17) - math.log(reach)
                ):
                    _refuse_undefined_at(f, scan, inside)


def _near_mass(scan: Scan) -> slice:
    """The stretch on which the function is above zero, and as much again on each side."""
    alive = np.isfinite(scan.logf)
    low, high = scan.x.item(alive.argmax()), scan.x.item(-1 - alive[::-1].argmax())
    start, stop = scan.x.searchsorted([low - (high - low), high + (high - low)], "right")
    return slice(max(start - 2, 0), stop + 1)


def _refuse_undefined_at(f: Integrand, scan: Scan, i: int) -> None:
    where = f"at x = {scan.x.item(i)!r}, where it has mass or close by"
    if np.isnan(scan.logf[i]):
        raise UndefinedError(
            f"{f.label} is nan {where}. Correct it, or give a support= that leaves that part "
            f"out.{f.if_overflow}",
            scan.x.item(i),
        )
    raise TabulationError(
        f"{f.label} is infinite {where}, so it is not integrable. "
        f"Check it and its support=.{f.if_overflow}"
    )

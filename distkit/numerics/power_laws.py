"""Power laws for the mass that floats can't resolve: next to a pole, and far out in a tail."""

import math
from typing import NamedTuple

import numpy as np

from distkit._types import Floats
from distkit.numerics.integrand import FAR, Integrand, NotIntegrableError, TabulationError
from distkit.numerics.scan import Scan

_NEAR_UNDERFLOW, _UNDERFLOW = -690.0, -745.0
_WORST_ERROR = 1e-8
_THREE_SCALES = np.array([1 / 256, 1 / 16, 1])
_LEAVE_OUT = "Leave that part out, with a family's truncate() or a function's support="


class PowerLaw(NamedTuple):
    """Between `edge` and `end`, the mass nearer to `end` than x goes as |x - origin|^power."""

    origin: float
    edge: float
    end: float
    power: float
    mass: float
    error: float


def _fitted(x: Floats, logf: Floats, origin: float, end: float, shift: float) -> PowerLaw:
    """The law through three points; the last is its edge, and the first only judges it."""
    distances = np.abs(x - origin)
    other, power = (1 + np.diff(logf) / np.log(distances[1:] / distances[:-1])).tolist()
    mass = float(np.exp(logf[2] - shift + math.log(distances[2])) / np.abs(power))
    error = abs(other - power) / np.abs(power)
    return PowerLaw(origin, x.item(2), end, power, mass, float(error))


def at_anchors(f: Integrand, scan: Scan, floor: float) -> list[PowerLaw]:
    """A law for each side of an anchor on which the function has a pole or a zero."""
    laws = []
    for origin, index in zip(
        scan.anchors.tolist(), scan.x.searchsorted(scan.anchors).tolist(), strict=True
    ):
        for side, bound in (-1, f.low), (1, f.high):
            if origin == bound:
                continue
            step = max(math.ulp(origin), 1e-303)
            reach = scan.x.searchsorted(origin + side * 1024 * step)
            if (
                scan.upper[max(min(index, reach - 1), 0) : max(index, reach) + 1].sum()
                < floor * scan.total
            ):
                continue
            rivals = np.abs(np.r_[scan.anchors[scan.anchors != origin], np.inf] - origin).min()
            # A pole that lies between floats looks cleaner from further off.
            edges = step * 2.0 ** np.array([10, 13, 17, 22, 28])
            x = origin + side * edges[edges < rivals / 2, None] * _THREE_SCALES
            logf = f(x)
            fits = [_fitted(*row, origin, origin, scan.shift) for row in zip(x, logf, strict=True)]
            fits += _less_a_steep_factor(x, logf, origin, scan.shift)
            if law := _best(fits, f, scan):
                laws.append(law)
    return laws


def _less_a_steep_factor(x: Floats, logf: Floats, origin: float, shift: float) -> list[PowerLaw]:
    """The laws again, without the exponential factor that the farthest three points show."""
    if len(x) < 2:
        return []
    distances = np.abs(x - origin)
    spans = np.diff(np.log(distances[-1]))
    rate = np.diff(np.diff(logf[-1]) / spans) / np.diff(np.diff(distances[-1]) / spans)
    laws = [
        _fitted(*row, origin, origin, shift)
        for row in zip(x[:-1], (logf - rate * distances)[:-1], strict=True)
    ]
    # The factor still bends the mass a little between the origin and the edge.
    bends = np.abs(rate * distances[:-1, -1]).tolist()
    return [
        law._replace(error=law.error + bend * min(abs(law.power), 1))
        for law, bend in zip(laws, bends, strict=True)
    ]


def _best(fits: list[PowerLaw], f: Integrand, scan: Scan) -> PowerLaw | None:
    if not fits or not 1e-3 < abs(fits[0].power - 1) < math.inf:
        return None
    nearest = fits[0]
    if nearest.power < 1e-9 and not abs(nearest.error * nearest.power) > 0.1:
        raise NotIntegrableError(
            f"{f.label} is not integrable: next to x = {nearest.origin!r} it grows as the "
            f"distance to the power {nearest.power - 1:.6g}. {_LEAVE_OUT}."
        )
    steady = [law for law in fits if abs(law.power - nearest.power) < 0.05 and law.power > 0]
    steady = [law for law in steady if law.error * law.power < 0.1 * abs(law.power - 1)]
    if not steady:
        return None

    def cost(law: PowerLaw) -> float:
        """Its own error, and that of the panels beside it if they are only some floats wide."""
        steps = abs(law.edge - law.origin) / math.ulp(law.origin)
        return law.mass * (law.error + 1e-6 * law.power * (steps < 2000))

    best = min(steady, key=cost)
    if best.error * best.mass > _WORST_ERROR * (scan.total + best.mass):
        if best.power > 1:  # A zero, which polynomials can follow.
            return None
        change = "the distance from that point" if best.origin else "its logarithm"
        raise TabulationError(
            f"{f.label} has mass closer to x = {best.origin!r} than floats can resolve, and is "
            f"no power law there. {_LEAVE_OUT}, or change the variable to {change}."
        )
    return best


def in_tails(f: Integrand, scan: Scan, open_ended: tuple[bool, bool]) -> list[PowerLaw]:
    """A law for each infinite tail that is still one where floats or the formula give out."""
    laws = []
    for side, end in enumerate((f.low, f.high)):
        if math.isfinite(end):
            continue
        alive = np.isfinite(scan.logf if side == 0 else scan.logf[::-1])
        last = int(alive.argmax()) if side == 0 else len(alive) - 1 - int(alive.argmax())
        outward = 1 if side else -1
        reach = scan.x.item(last) * outward
        if not reach > 1e3:
            continue
        log_mass = scan.logf[last] + math.log(reach) - scan.shift
        underflows = not f.in_logs and scan.logf[last] < _NEAR_UNDERFLOW
        cut_off = reach > FAR or (
            not underflows and _stops_by_overflow(f, scan.x[last], scan.x[last + outward])
        )
        if not (cut_off or underflows or open_ended[side]):
            continue
        x = scan.x[last] * _THREE_SCALES
        law = _fitted(x, f(x), 0.0, end, scan.shift)
        steady = abs(law.error * law.power) < 1e-6 or law.power == 0
        matters = log_mass > math.log(1e-13 * scan.total)
        if matters and not steady and reach > 1e306:
            raise TabulationError(
                f"{f.label} is not integrable, or has mass beyond the largest floats: "
                f"it has not died away at x = {law.edge!r}, and is no power law there. "
                f"{_LEAVE_OUT}."
            )
        if law.power > -1e-9 and log_mass < _UNDERFLOW:  # As where -1e300 stands for log(0).
            continue
        if law.power > -1e-9 and (steady or matters):
            raise NotIntegrableError(
                f"{f.label} is not integrable: at x = {law.edge!r} it still goes as |x| to the "
                f"power {law.power - 1:.6g}. {_LEAVE_OUT}, or make it fall faster than 1 / |x|."
            )
        if (steady or (matters and cut_off)) and law.error * law.mass <= _WORST_ERROR * scan.total:
            laws.append(law)
        elif matters and cut_off:
            raise TabulationError(
                f"{f.label} still has mass at x = {law.edge!r}, where it or the floats give out, "
                f"and is no power law there. It may not be integrable. {_LEAVE_OUT}.{f.if_overflow}"
            )
    return laws


def _stops_by_overflow(f: Integrand, alive: float, dead: float) -> bool:
    """Whether the function drops from its full height to zero just where the formula overflows."""
    if not f.overflows_at(dead) or f.overflows_at(alive):
        return False
    start = f(np.array([alive])).item()
    for _ in range(8):
        x = np.linspace(alive, dead, 33)
        logf = f(x)
        k = int(np.isfinite(logf).argmin())
        alive, dead = x[k - 1], x[k]
    return logf[k - 1] > start - 30 and f.overflows_at(dead) and not f.overflows_at(alive)

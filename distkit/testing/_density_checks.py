"""Checks that a density agrees with itself."""

import copy
import math
import pickle

import numpy as np

from distkit._batch import element
from distkit._density import Density
from distkit._discrete import DiscreteDensity
from distkit._types import Floats, Values
from distkit.testing._expect import expect, expect_close
from distkit.testing._quadrature import (
    LEVELS,
    Rule,
    float_steps,
    integrate,
    mass_beyond_floats,
    quantiles,
)

_FUNCTIONS = "pdf", "logpdf", "cdf", "logcdf", "sf", "logsf"
_RTOL = 1e-8


def some_elements(density: Density) -> list[int]:
    """Up to four elements of the parameters, the first and last among them."""
    count = math.prod(density.batch_shape)
    return np.linspace(0, count - 1, min(count, 4)).astype(int).tolist()  # type: ignore[no-any-return]


def support(density: Density) -> None:
    low, high = density.support()
    expect(low <= high, "the support is empty; look at _support", low=low, high=high)
    x = quantiles(density)[isinstance(density, DiscreteDensity) :]
    expect((low <= x) & (x <= high), "a quantile lies outside the support", x=x, low=low, high=high)
    for name in _FUNCTIONS:
        values = getattr(density, name)(x)
        expect(~np.isnan(values), f"{name} is nan inside the support; look at _{name}", x=x)
    expect(density.pdf(x) >= 0, "the pdf is negative", x=x)


def normalisation(density: Density) -> None:
    rule = integrate(density)
    outermost = quantiles(density)[[0, -1]]
    beyond = density.cdf(outermost[0]) + density.sf(outermost[1])
    problem = "the pdf doesn't integrate to 1; look at the constant in _logpdf"
    expect_close(rule.mass.sum() + beyond, 1, problem, atol=_RTOL + rule.slack.sum())


def log_forms(density: Density) -> None:
    x = quantiles(density, np.r_[1e-200, 1e-50, LEVELS])
    for name in ("pdf", "cdf", "sf"):
        plain, logarithm = getattr(density, name)(x), getattr(density, f"log{name}")(x)
        problem = f"exp(log{name}) is not {name}; look at _{name} and _log{name}"
        rounding = density._pdf_rounding(x) if name == "pdf" else density._rounding(x)
        expect_close(np.exp(logarithm), plain, problem, _RTOL, 1e-300 + rounding, x=x)
    for name, other in ("cdf", "sf"), ("sf", "cdf"):
        small, logarithm = getattr(density, other)(x), getattr(density, f"log{name}")(x)
        problem = f"log{name} is not log1p(-{other}) near 0; look at _log{name}"
        near = small < 0.1
        expect_close(logarithm[near], np.log1p(-small[near]), problem, _RTOL, 1e-300, x=x[near])


def cdf_and_sf(density: Density) -> None:
    x = quantiles(density)
    cdf, sf, rounding = density.cdf(x), density.sf(x), density._rounding(x)
    expect_close(cdf + sf, 1, "cdf + sf is not 1; look at _cdf and _sf", atol=1e-10 + rounding, x=x)
    for name, rising in ("cdf", cdf), ("sf", -sf):
        allowed = (1e-12 * np.abs(rising) + rounding)[1:]
        expect(np.diff(rising) >= -allowed, f"{name} is not monotone; look at _{name}", x=x[1:])


def tails(density: Density) -> None:
    q = np.r_[LEVELS, 0.7, 0.9, 0.999]
    for inverse, name, sign in ("ppf", "cdf", 1), ("isf", "sf", -1):
        x, tail = getattr(density, inverse)(q), getattr(density, name)
        before, after = (
            tail(float_steps(density, x, -8 * sign)),
            tail(float_steps(density, x, 8 * sign)),
        )
        if isinstance(density, DiscreteDensity):
            before, after = (tail(x - 1), after) if name == "cdf" else (before, tail(x - 1))
        allowed = _RTOL * q + density._rounding(x)
        holds = np.isinf(x) | ((before <= q + allowed) & (after >= q - allowed))
        problem = (
            f"{name}({inverse}(q)) is not q; look at _{inverse} and _{name}, for cancellation too"
        )
        expect(holds, problem, q=q, x=x, got=tail(x))


def moments(density: Density) -> None:
    rule, centre, mean = integrate(density), density.median(), density.mean()
    expect_close(centre, density.ppf(0.5), "the median is not ppf(0.5); look at _median", _RTOL)
    expect_close(
        density.std() ** 2, density.var(), "std**2 is not var; look at _std", _RTOL, 1e-300
    )
    if not rule.x.size or mass_beyond_floats(density) > LEVELS[0]:
        return  # The mass lies on one float or beyond them all, out of quadrature's sight.
    reached = _compare(rule, "mean", rule.x - centre, mean - centre, np.spacing(abs(centre)) * 8)
    if _mass_on_poles(density) < 1e-10:  # Quadrature can't see how high the pdf is there.
        _compare(rule, "entropy", -_logpdf_on_rule(density, rule.x), density.entropy(), 1e-7)
    if reached and np.isfinite(mean):
        spread = np.ptp(rule.x) or 1.0  # In units that can't overflow.
        variance = (density.std() / spread) ** 2
        _compare(
            rule,
            "var",
            ((rule.x - mean) / spread) ** 2,
            variance,
            (8 * np.spacing(mean) / spread) ** 2,
        )
    for order in (1, 2, 3, 4):
        _compare(rule, "moment", rule.x**order, density.moment(order), 1e-300, f"({order})")


def _mass_on_poles(density: Density) -> float:
    """The mass within a float step of those bounds where the pdf is infinite."""
    low, high = density.support()
    mass = density.cdf(float_steps(density, low, 1)), density.sf(float_steps(density, high, -1))
    return float(np.sum(mass, where=np.isinf(density.pdf([low, high]))))


def _logpdf_on_rule(density: Density, x: Floats) -> Values:
    if not isinstance(density, DiscreteDensity):
        return density.logpdf(x)
    k = np.floor(x)
    return np.where(
        x == k, density.logpdf(k), (k + 1 - x) * density.logpdf(k) + (x - k) * density.logpdf(k + 1)
    )


def _compare(
    rule: Rule, name: str, values: Floats, claimed: float, atol: float, args: str = ""
) -> bool:
    """Compare a summary with the mean of `values`, and say whether the tails let that converge."""
    if not np.isfinite(values[rule.mass > 0]).all():
        return False
    order = np.argsort(rule.x)
    sizes, fading, outer = (rule.mass * np.abs(values))[order], True, 0.0
    for inward in slice(None), slice(None, None, -1):
        band = np.searchsorted([1e-12, 1e-10], np.cumsum(rule.mass[order][inward]))
        last, previous, _ = np.bincount(band, np.nan_to_num(sizes[inward]), minlength=3)
        fading, outer = fading and last <= 0.1 * previous, outer + last + previous
    size, hook = rule.mean(np.abs(values)), f"look at _{name}"
    # A slow tail rules out the comparison, and only a fading one can refute an inf or a nan.
    converges = bool(outer < 1e-3 * size and (fading or np.isfinite(claimed)))
    if converges:
        slack = np.sum(rule.slack * np.abs(values), where=rule.slack > 0)
        allowed = atol + 1e-7 * size + 3 * outer + 4 * slack
        problem = f"{name}{args} disagrees with quadrature of the pdf; {hook}"
        expect_close(claimed, rule.mean(values), problem, atol=allowed)
    return converges


def broadcasting(density: Density) -> None:
    """Array parameters and arguments give what their elements give one by one."""
    batch = doubled(density)
    levels = np.array([0.01, 0.4, 0.9]).reshape(-1, *[1] * len(batch.batch_shape))
    x = batch.ppf(levels)
    expect(x.shape == (3, *batch.batch_shape), "ppf has the wrong shape for array parameters")
    for index in some_elements(batch):
        one, points = element(batch, index), x.reshape(3, -1)[:, index]
        spread = np.ptp(np.nan_to_num(points, posinf=0, neginf=0))
        for name in (*_FUNCTIONS, "ppf", "isf"):
            together, alone = (levels, levels.ravel()) if name in ("ppf", "isf") else (x, points)
            got = getattr(batch, name)(together).reshape(3, -1)[:, index]
            expected = np.array([getattr(one, name)(point) for point in alone])
            atol = _RTOL * spread if name in ("ppf", "isf") else 1e-10 * ("log" in name)
            problem = f"{name} differs between arrays and scalars; look at _{name}"
            expect_close(
                got, expected, problem, _RTOL, atol + 1e3 * one._rounding(points), argument=alone
            )
        for name in ("mean", "std"):
            problem = f"{name} differs between array and scalar parameters; look at _{name}"
            got, expected = getattr(batch, name)().item(index), getattr(one, name)()
            expect_close(got, expected, problem, _RTOL, _RTOL * spread)


def doubled(density: Density) -> Density:
    """The density if it has array parameters; else one that holds each of its parameters twice."""
    if density.batch_shape:
        return density._frozen
    params = density._frozen.get_params(deep=False)
    numeric = [n for n, value in params.items() if isinstance(value, np.ndarray | np.number)]
    return density._frozen._replaced({name: [params[name]] * 2 for name in numeric})._frozen


def _is_importable(cls: type) -> bool:
    try:
        return bool(pickle.dumps(cls))
    except (pickle.PicklingError, AttributeError):
        return False


def pickling(density: Density) -> None:
    copies = [copy.deepcopy(density), type(density)(**density._frozen.get_params(deep=False))]
    # A lambda or a class inside a function needs cloudpickle, which is no fault of the family.
    if _is_importable(type(density)) and "<" not in repr(density):
        copies.append(pickle.loads(pickle.dumps(density)))
    x = density.median()
    for other in copies:
        problem = "a copy differs from the original; keep all state in declared parameters"
        expect_close(other.logpdf(x), density.logpdf(x), problem, x=x)


FOR_SCALAR_PARAMETERS = support, cdf_and_sf, normalisation, log_forms, tails, moments
FOR_ANY = broadcasting, pickling

"""Student's t distribution."""

import math
from functools import partial
from typing import Any

import numpy as np

from distkit import Floats, Free, NoMaximumError, Observations, Parameter, Values, parameter
from distkit.fitting import (
    Expansion,
    averages,
    fit_location_scale,
    heavy_tailed_start,
    location_scale_expansion,
    location_scale_terms,
)
from distkit.kernels import (
    Generator,
    Vector,
    accepted_draws,
    copysign,
    elementwise,
    exp,
    expm1,
    fma,
    inline,
    log,
    log1p,
    log_positive,
    maximum,
    minimum,
    rarely,
    reals,
    sqrt,
    standardised,
    uniform,
    where,
)
from distkit.samplers import CompiledRejection
from distkit.special import beta_log_odds, beta_log_tail, log_rising_ratio, split_odds
from distkit_continuous._digamma import digamma_gap, gaps
from distkit_continuous._log_tails import LogTails

# df / (df + z^2) is beta(df / 2, 1 / 2), and its odds are df / z^2.


@inline
def _log_odds(x: Vector, df: Vector, loc: Vector, scale: Vector) -> Vector:
    z = standardised(x, loc, scale)
    s = log(df / (z * z))
    if rarely(abs(s) > 690.0):
        log_z = where(abs(z) < math.inf, log(abs(z)), log(abs(x - loc)) - log(scale))
        s = where(abs(s) > 690.0, log(df) - 2.0 * log_z, s)
    return s


@elementwise
def _log_peak(df: Vector, scale: Vector) -> Vector:
    return log_rising_ratio(0.5 * df, reals(0.5)) - 0.5 * math.log(2.0 * math.pi) - log(scale)


@elementwise
def logpdf(x: Vector, df: Vector, loc: Vector, scale: Vector, log_peak: Vector) -> Vector:
    return fma(fma(df, 0.5, 0.5), split_odds(_log_odds(x, df, loc, scale))[2], log_peak)


@elementwise
def _log_tail(x: Vector, upper: Vector, df: Vector, loc: Vector, scale: Vector) -> Vector:
    point = split_odds(_log_odds(x, df, loc, scale))
    log_both = beta_log_tail(0.5 * df, reals(0.5), point, reals(0.0) != 0.0)[0]
    outward = (x < loc) ^ (upper != 0.0)
    return where(outward, log_both - math.log(2.0), log1p(-0.5 * exp(log_both)))


@elementwise
def _quantile(q: Vector, upper: Vector, df: Vector, loc: Vector, scale: Vector) -> Vector:
    both = where(q == 0.5, 0.5, 2.0 * minimum(q, 1.0 - q))
    s, rest = beta_log_odds(0.5 * df, reals(0.5), both, reals(0.0) != 0.0)
    root = exp(-0.25 * s)
    step = copysign(root * sqrt(df) * exp(-0.5 * rest), (q - 0.5) * (0.5 - upper))
    # A small scale can bring back a z that overflows, and the location a distance that does.
    x = where(scale < 1.0, fma(step * scale, root, loc), fma(step * root, scale, loc))
    return where(q == 0.5, loc, x)


class StudentT(LogTails):
    """Student's t distribution: the pdf is in proportion to (1 + z^2 / df)^(-(df + 1) / 2).

    Parameters
    ----------
    df
        The degrees of freedom, at least 1e-150. Moments of this order and higher don't exist.
    loc
        The median; z = (x - loc) / scale.
    scale
        Above 0.

    Examples
    --------
    >>> import distkit
    >>> print(f"{distkit.StudentT(10).isf(0.025):.4f}")
    2.2281
    """

    name = "student_t"
    aliases = ("t",)

    df: Parameter = parameter(default=5.0, at_least=1e-150)
    loc: Parameter = parameter(default=0.0)
    scale: Parameter = parameter(default=1.0, above=0)

    def _std(self) -> Values:
        beyond = np.where(self.df > 1, math.inf, math.nan)
        return np.where(self.df > 2, self.scale * np.sqrt(self.df / (self.df - 2)), beyond)

    def _moment(self, order: int) -> Values:
        # The binomial sum over the even central moments, in logarithms; its terms have one sign.
        df, size = self.df, np.abs(self.loc)
        total, log_central = size**order, 0.0
        for k in range(2, order + 1, 2):
            log_central = log_central + np.log((k - 1) * (df / (df - k))) + 2 * np.log(self.scale)
            log_rest = (order - k) * np.log(size) if k < order else 0.0
            total = total + np.exp(math.log(math.comb(order, k)) + log_central + log_rest)
        if order % 2:
            return np.where(df > order, np.copysign(total, self.loc), math.nan)
        return np.where(df > order, total, math.inf)

    def _entropy(self) -> Values:
        half = self.df / 2
        rise = np.log1p(1 / self.df) + digamma_gap(half) - digamma_gap(half + 0.5)
        return (half + 0.5) * rise - _log_peak(self.df, self.scale)

    def _logpdf(self, x: Floats) -> Values:
        return logpdf(x, self.df, self.loc, self.scale, _log_peak(self.df, self.scale))

    _log_tail_kernel = staticmethod(_log_tail)
    _quantile_kernel = staticmethod(_quantile)

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        loc, scale = None if "loc" in free else self.loc, None if "scale" in free else self.scale
        df = 4.0 if "df" in free else self.df
        start = heavy_tailed_start(data, loc, scale, df) | {"df": df}
        return fit_location_scale(_terms, data, start, free, partial(_expansion, "df" in free))

    def _default_sampler(self) -> str:
        return "polar"


@averages
def _terms(x: Vector, loc: Vector, scale: Vector, df: Vector) -> tuple[Vector, ...]:
    """Those of location and scale, then the derivatives that involve log df."""
    z = maximum(minimum((x - loc) / scale, 1e50), -1e50)  # Further out, only log_p changes.
    p, q = df / fma(z, z, df), z * z / fma(z, z, df)
    log_p, power = split_odds(_log_odds(x, df, loc, scale))[2], 0.5 * (df + 1.0)
    pull = -(1.0 + 1.0 / df) * p
    rise, turn = fma(0.5 * df, log_p, power * q), -z * p * (1.0 + pull)
    own = rise, rise + q * (power * q - 1.0), turn, z * turn
    return location_scale_terms(z, power * log_p, z * pull, pull * (p - q)) + own


def _expansion(df_is_free: bool, means: list[float], scale: float, df: float) -> Expansion:
    if df_is_free and df > 1e6:
        raise NoMaximumError(
            "their tails are no heavier than a Gaussian's, so it rises as df grows"
        )
    height, gradient, (for_loc, for_scale) = location_scale_expansion(means[:6], scale)
    rise, bend, turn, z_turn = means[6:]
    # The constant factor's share.
    half, (gap, excess), (next_gap, next_excess) = df / 2, gaps(df / 2), gaps(df / 2 + 0.5)
    constant, ratio = half * (math.log1p(1 / df) + gap - next_gap), df / (df + 1)
    bend += constant - ratio / 2 + ratio**2 * next_excess - excess
    bends = (*for_loc, turn), (*for_scale, z_turn), (turn, z_turn, -bend)
    return height + float(_log_peak(df, 1.0)), (*gradient, rise + constant - 0.5), bends


@accepted_draws
def _by_polar(random: Generator, df: Vector, loc: Vector, scale: Vector) -> tuple[Vector, Vector]:
    u, v = fma(uniform(random), 2.0, -1.0), uniform(random)
    square = fma(u, u, v * v)
    power = log_positive(square) * (-2.0 / df)
    radius = sqrt(df * expm1(power) / square)
    if rarely(radius == math.inf):  # It is only the square that overflows.
        radius = where(radius == math.inf, exp(0.5 * power) * sqrt(df / square), radius)
    return fma(u * radius, scale, loc), square < 1.0


class StudentTPolar(CompiledRejection):
    """Stretches a point of the unit disc along its radius, and takes one coordinate.

    The method is from Bailey, "Polar generation of random variates with the t-distribution" (1994).
    """

    name = "polar"
    applies_to = StudentT
    kernel = staticmethod(_by_polar)

    def _acceptance_rate(self) -> Values:
        return math.pi / 4

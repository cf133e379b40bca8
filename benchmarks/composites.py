"""Laws made of other laws or of a function, each beside what a user would otherwise write."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import special, stats

import distkit
from benchmarks import by_hand, families
from benchmarks.law import LOC, SCALE, Law, Range, Subject, even, subject, whole, wide
from benchmarks.peers import Call, Classic, Size
from distkit import Gamma, Gaussian, Mixture, Poisson

COMPOSITES: dict[str, Subject] = {}
composite = partial(subject, COMPOSITES)


def _ten(draw: Range) -> Range:
    return lambda generator, _: draw(generator, 10)


@composite(
    loc=even(-2, 2), scale=wide(1, 3), low=even(-4, 4), high=wide(4.5, 40), free=("loc", "scale")
)
def truncated_gaussian(loc: Any, scale: Any, low: Any, high: Any) -> Law:
    a, b = (low - loc) / scale, (high - loc) / scale

    def draw(g: Any, size: Size) -> Any:  # By the upper tail, where the far windows lie.
        return loc - scale * special.ndtri(g.uniform(special.ndtr(-b), special.ndtr(-a), size))

    return Law(
        lambda: Gaussian(loc, scale).truncate(low, high),
        Classic(stats.truncnorm, a=a, b=b, loc=loc, scale=scale),
        draw,
        families.gaussian(loc, scale).curve,
        newer=lambda: stats.truncate(stats.Normal(mu=loc, sigma=scale), low, high),
    )


@composite(start=even(-6, 6), width=wide(0.01, 3))
def gaussian_window(start: Any, width: Any) -> Law:
    """So narrow or so far out that there is no shape left to fit."""
    return truncated_gaussian(0, 1, start, start + width)


def _truncated(inner: Law, low: Any, high: Any) -> Law:
    return Law(
        lambda: inner.build().truncate(low, high),
        curve=inner.curve,
        newer=lambda: stats.truncate(inner.newer(), low, high),
    )


@composite(
    shape=wide(0.5, 8),
    rate=wide(0.5, 2),
    low=wide(0.05, 2),
    high=wide(6, 40),
    free=("shape", "rate"),
)
def truncated_gamma(shape: Any, rate: Any, low: Any, high: Any) -> Law:
    return _truncated(families.gamma(shape, rate), low, high)


@composite(
    loc=even(-2, 2), scale=wide(0.3, 3), low=even(-20, 0), high=wide(4, 1000), free=("loc", "scale")
)
def truncated_cauchy(loc: Any, scale: Any, low: Any, high: Any) -> Law:
    def draw(g: Any, size: Size) -> Any:
        angles = np.arctan((low - loc) / scale), np.arctan((high - loc) / scale)
        return loc + scale * np.tan(g.uniform(*angles, size))

    return replace(_truncated(families.cauchy(loc, scale), low, high), draw=draw)


@composite(shape=wide(1, 100), a=SCALE, b=LOC)
def affine_gamma(shape: Any, a: Any, b: Any) -> Law:
    classic, curve = (
        Classic(stats.gamma, a=shape, loc=b, scale=a),
        families.gamma_curve(shape, a * shape),
    )
    return Law(
        lambda: a * Gamma(shape) + b,
        classic,
        Call("gamma", (shape, a), plus=b),
        lambda x: curve(x - b),
        standard=Call("standard_gamma", (shape,), a, b),
        newer=classic.variable,
        fit=partial(stats.gamma.fit, floc=b),
    )


@composite(loc=LOC, scale=SCALE)
def mirrored_gumbel(loc: Any, scale: Any) -> Law:
    classic, mirror = Classic(stats.gumbel_l, loc=loc, scale=scale), families.gumbel(-loc, scale)
    return Law(
        lambda: -mirror.build(),
        classic,
        Call("gumbel", (-loc, scale), -1),
        lambda x: mirror.curve(-x),
        for_mkl=Call("gumbel", (), scale, loc) if np.ndim(loc) else Call("gumbel", (loc, scale)),
        newer=classic.variable,
        fit=stats.gumbel_l.fit,
    )


def _shares(w: Any) -> np.ndarray:
    return np.stack([w, 1 - w], axis=-1)


@composite(
    w=even(0.1, 0.9),
    mu1=even(-10, 0),
    sigma1=wide(0.3, 3),
    mu2=even(2, 10),
    sigma2=wide(0.3, 3),
    free=("w", "mu1", "sigma1", "mu2", "sigma2"),
)
def gaussian_mixture(w: Any, mu1: Any, sigma1: Any, mu2: Any, sigma2: Any) -> Law:
    terms = (w, 1 - w), (mu1, mu2), (sigma1, sigma2)

    def draw(g: Any, size: Size) -> Any:
        first, z = g.uniform(size=size) < w, g.standard_normal(size)
        return np.where(first, mu1 + sigma1 * z, mu2 + sigma2 * z)

    return Law(
        lambda: Mixture([Gaussian(mu1, sigma1), Gaussian(mu2, sigma2)], _shares(w)),
        by_hand.gaussian_sum(*terms),
        draw,
        None if np.ndim(w) else by_hand.gaussian_sum_at(*terms),
        newer=None if np.ndim(w) else partial(_scipy_mixture, *terms),
    )


def _scipy_mixture(weights: Any, loc: Any, scale: Any) -> Any:
    parts = [stats.Normal(mu=m, sigma=s) for m, s in zip(loc, scale, strict=True)]
    return stats.Mixture(parts, weights=weights)


@composite(
    weights=_ten(wide(0.1, 1)), loc=_ten(even(-20, 20)), scale=_ten(wide(0.3, 3)), most_elements=0
)
def ten_gaussians(weights: Any, loc: Any, scale: Any) -> Law:
    weights = weights / weights.sum()

    def draw(g: Any, size: Size) -> Any:
        k = g.choice(len(weights), size, p=weights)
        return loc[k] + scale[k] * g.standard_normal(size)

    return Law(
        lambda: Mixture([*map(Gaussian, loc, scale)], weights),
        by_hand.gaussian_sum(weights, loc, scale),
        draw,
        by_hand.gaussian_sum_at(weights, loc, scale),
        newer=partial(_scipy_mixture, weights, loc, scale),
    )


@composite(
    w=even(0.1, 0.9),
    shape=wide(1.5, 5),
    rate=wide(0.5, 2),
    loc=even(10, 20),
    scale=wide(0.5, 2),
    most_elements=0,
    free=("w", "shape", "rate", "loc", "scale"),
)
def unlike_mixture(w: float, shape: float, rate: float, loc: float, scale: float) -> Law:
    parts = families.gamma(shape, rate), families.gaussian(loc, scale)
    first, second = (part.curve for part in parts)
    heights = (
        w * rate * math.exp((shape - 1) * math.log(shape) - shape - math.lgamma(shape)),
        (1 - w) / scale / math.sqrt(2 * math.pi),
    )

    def draw(g: Any, size: Size) -> Any:
        chosen = np.asarray(g.uniform(size=size) < w)
        x, count = np.empty(chosen.shape), np.count_nonzero(chosen)
        x[chosen], x[~chosen] = parts[0].draw(g, count), parts[1].draw(g, x.size - count)
        return x

    return Law(
        lambda: Mixture([part.build() for part in parts], [w, 1 - w]),
        draw=draw,
        curve=lambda x: heights[0] * first(x) + heights[1] * second(x),
        newer=lambda: stats.Mixture([part.newer() for part in parts], weights=[w, 1 - w]),
    )


@composite(rate=wide(0.5, 50), low=whole(even(1, 3)), free=("rate",))
def truncated_poisson(rate: Any, low: Any) -> Law:
    def trial(g: Any, n: int, rate: Any, low: Any) -> tuple[Any, Any]:
        return (k := g.poisson(rate, n)), k >= low

    return Law(
        lambda: Poisson(rate).truncate(low),
        Classic(by_hand.poisson_from, mu=rate, low=low),
        lambda g, size: by_hand.rejection(trial, g, size, special.pdtrc(low - 1, rate), rate, low),
    )


@composite(rate=wide(0.1, 1e4), shift=whole(LOC), free=("rate",))
def shifted_poisson(rate: Any, shift: Any) -> Law:
    return Law(
        lambda: Poisson(rate) + shift,
        Classic(stats.poisson, mu=rate, loc=shift),
        Call("poisson", (rate,), plus=shift),
    )


@composite(w=even(0.1, 0.9), mu1=wide(0.3, 5), mu2=wide(10, 200), free=("w", "mu1", "mu2"))
def poisson_mixture(w: Any, mu1: Any, mu2: Any) -> Law:
    return Law(
        lambda: Mixture([Poisson(mu1), Poisson(mu2)], _shares(w)),
        Classic(by_hand.two_poissons, w=w, mu1=mu1, mu2=mu2),
        lambda g, size: g.poisson(np.where(g.uniform(size=size) < w, mu1, mu2)),
    )


def _largest_share(narrowing: Any, offset: Any) -> Any:
    """The most of N(offset, narrowing^2) that N(0, 1) can lose."""
    return narrowing * np.exp(-(offset**2) / (2 * (1 - narrowing**2)))


def _under_first(g: Any, n: int, a: Any, mu1: Any, sigma1: Any, mu2: Any, sigma2: Any) -> Any:
    z = g.standard_normal(n)
    x = mu1 + sigma1 * z
    lost = a * sigma1 / sigma2 * np.exp(0.5 * (z * z - ((x - mu2) / sigma2) ** 2))
    return x, g.uniform(size=n) > lost


def two_gaussians(a: Any, mu1: Any, sigma1: Any, mu2: Any, sigma2: Any) -> Law:
    """The negative mixture, by its own parameters."""
    params = a, mu1, sigma1, mu2, sigma2
    terms = (1 / (1 - a), -a / (1 - a)), (mu1, mu2), (sigma1, sigma2)
    return Law(
        partial(distkit.NegativeMixture, *params),
        by_hand.gaussian_sum(*terms),
        lambda g, size: by_hand.rejection(_under_first, g, size, 1 - a, *params),
        None if np.ndim(a) else by_hand.gaussian_sum_at(*terms),
    )


# The second Gaussian is given in units of the first, so that every choice is a density.
_DIP = {"depth": even(0.3, 1), "narrowing": even(0.2, 0.9), "offset": even(-0.5, 0.5)}


def _dip(loc: Any, scale: Any, depth: Any, narrowing: Any, offset: Any) -> tuple[Any, ...]:
    a = depth * _largest_share(narrowing, offset)
    return a, loc, scale, loc + scale * offset, scale * narrowing


@composite(loc=LOC, scale=SCALE, **_DIP, free=("loc", "scale", *_DIP))
def negative_mixture(**params: Any) -> Law:
    return two_gaussians(*_dip(**params))


@composite(loc=LOC, scale=SCALE, **_DIP, most_elements=100)
def signed_pair(**params: Any) -> Law:
    a, mu1, sigma1, mu2, sigma2 = dip = _dip(**params)
    return replace(
        two_gaussians(*dip),
        build=lambda: distkit.SignedMixture(
            [Gaussian(mu1, sigma1), Gaussian(mu2, sigma2)], _shares(1 / (1 - a))
        ),
    )


@composite(
    loc=_ten(even(-20, 20)),
    scale=_ten(wide(0.5, 5)),
    **{name: _ten(draw) for name, draw in _DIP.items()},
    most_elements=0,
)
def signed_mixture(**params: Any) -> Law:
    """Ten Gaussians, each less a narrower one."""
    a, mu1, sigma1, mu2, sigma2 = dip = _dip(**params)
    weights = np.r_[np.ones(10), -a] / (1 - a).sum()
    loc, scale = np.r_[mu1, mu2], np.r_[sigma1, sigma2]

    def trial(g: Any, n: int) -> Any:
        pair = g.choice(10, n)
        return _under_first(g, n, *(p[pair] for p in dip))

    return Law(
        lambda: distkit.SignedMixture([*map(Gaussian, loc, scale)], weights),
        by_hand.gaussian_sum(weights, loc, scale),
        lambda g, size: by_hand.rejection(trial, g, size, 1 - a.mean()),
        by_hand.gaussian_sum_at(weights, loc, scale),
    )


def _function(build: Any, curve: Callable[[Any], Any], low: float, high: float, mode: float) -> Law:
    return Law(build, Classic(by_hand.Function(curve, low, high, mode)), curve=curve(math))


@composite(well=even(0.5, 3), barrier=wide(0.3, 10), most_elements=0)
def from_logpdf(well: float, barrier: float) -> Law:
    return _function(
        lambda: distkit.from_logpdf(lambda x: -barrier * ((x / well) ** 2 - 1) ** 2),
        lambda m: lambda x: m.exp(-barrier * ((x / well) ** 2 - 1) ** 2),
        -math.inf,
        math.inf,
        well,
    )


@composite(floor=even(1.05, 3), frequency=wide(0.5, 10), end=wide(2, 20), most_elements=0)
def from_pdf(floor: float, frequency: float, end: float) -> Law:
    def wave(m: Any) -> Callable[[Any], Any]:
        return lambda x: floor + m.sin(frequency * x)

    return _function(partial(distkit.from_pdf, wave(np), (0, end)), wave, 0, end, 1)


@composite(skew=even(-8, 8), loc=LOC, scale=SCALE, most_elements=0)
def from_scipy(skew: float, loc: float, scale: float) -> Law:
    return Law(
        partial(distkit.from_scipy, stats.skewnorm(skew, loc, scale)),
        Classic(stats.skewnorm, a=skew, loc=loc, scale=scale),
        curve=lambda x: (
            math.exp(-0.5 * (z := (x - loc) / scale) * z) * math.erfc(-skew * z / 2**0.5)
        ),
    )

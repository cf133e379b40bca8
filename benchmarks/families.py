"""The everyday families, each beside NumPy, MKL and SciPy, with ranges for its parameters."""

from collections.abc import Callable
from functools import partial
from math import exp, log, log1p
from typing import Any

import numpy as np
from scipy import stats

import distkit
from benchmarks.law import LOC, SCALE, Law, Subject, even, subject, whole, wide
from benchmarks.peers import Call, Classic, Draw, Size

FAMILIES: dict[str, Subject] = {}
family = partial(subject, FAMILIES)


def _law(
    build: Callable[[], distkit.Density],
    classic: Classic,
    draw: Draw,
    curve: Callable[[float], float] | None = None,
    held: dict[str, float] | None = None,
    **others: Any,
) -> Law:
    """Unless told otherwise, SciPy's newer object and its fit follow from its classic family."""
    others.setdefault("newer", classic.variable)
    if curve:
        others["fit"] = partial(classic.dist.fit, **held or {})
    return Law(build, classic, draw, curve, **others)


def _scaled(name: str, args: tuple[Any, ...], scale: Any, loc: Any = None) -> Call:
    """Arrays are applied to standard draws afterwards, which lets MKL take part."""
    return Call(name, (), scale, loc) if isinstance(scale, np.ndarray) else Call(name, args)


_FROM_ZERO, _STANDARD = {"floc": 0}, {"floc": 0, "fscale": 1}


@family(loc=LOC, scale=SCALE)
def gaussian(loc: Any = 0, scale: Any = 1) -> Law:
    return _law(
        partial(distkit.Gaussian, loc, scale),
        Classic(stats.norm, loc=loc, scale=scale),
        _scaled("normal", (loc, scale), scale, loc),
        lambda x: exp(-0.5 * ((x - loc) / scale) ** 2),
        standard=Call("standard_normal", (), scale, loc),
        newer=partial(stats.Normal, mu=loc, sigma=scale),
    )


@family(rate=SCALE)
def exponential(rate: Any = 1) -> Law:
    return _law(
        partial(distkit.Exponential, rate=rate),
        Classic(stats.expon, scale=1 / rate),
        _scaled("exponential", (1 / rate,), 1 / rate),
        lambda x: exp(-rate * x),
        _FROM_ZERO,
        standard=Call("standard_exponential", (), 1 / rate),
    )


@family(loc=LOC, scale=SCALE)
def cauchy(loc: Any = 0, scale: Any = 1) -> Law:
    return _law(
        partial(distkit.Cauchy, loc, scale),
        Classic(stats.cauchy, loc=loc, scale=scale),
        Call("standard_cauchy", (), scale, loc),
        lambda x: 1 / (1 + ((x - loc) / scale) ** 2),
    )


@family(low=LOC, width=SCALE)
def uniform(low: Any, width: Any) -> Law:
    high = low + width
    return _law(
        partial(distkit.Uniform, low, high),
        Classic(stats.uniform, loc=low, scale=width),
        _scaled("uniform", (low, high), width, low),
        lambda x: 1.0,
        standard=Call("random", (), width, low),
        newer=partial(stats.Uniform, a=low, b=high),
    )


@family(mu=even(-5, 5), sigma=wide(0.05, 3))
def lognormal(mu: Any, sigma: Any) -> Law:
    return _law(
        partial(distkit.Lognormal, mu, sigma),
        Classic(stats.lognorm, s=sigma, scale=np.exp(mu)),
        Call("lognormal", (mu, sigma)),
        lambda x: exp(-0.5 * ((log(x) - mu) / sigma) ** 2) / x if x > 0 else 0.0,
        _FROM_ZERO,
    )


@family(shape=wide(0.3, 20), scale=SCALE)
def weibull(shape: Any, scale: Any = 1) -> Law:
    return _law(
        partial(distkit.Weibull, shape, scale),
        Classic(stats.weibull_min, c=shape, scale=scale),
        Call("weibull", (shape,), scale),
        lambda x: (z := (x / scale) ** shape) * exp(-z) / x if x > 0 else 0.0,
        _FROM_ZERO,
    )


@family(loc=LOC, scale=SCALE)
def laplace(loc: Any, scale: Any) -> Law:
    return _law(
        partial(distkit.Laplace, loc, scale),
        Classic(stats.laplace, loc=loc, scale=scale),
        _scaled("laplace", (loc, scale), scale, loc),
        lambda x: exp(-abs(x - loc) / scale),
    )


@family(loc=LOC, scale=SCALE)
def logistic(loc: Any, scale: Any) -> Law:
    return _law(
        partial(distkit.Logistic, loc, scale),
        Classic(stats.logistic, loc=loc, scale=scale),
        _scaled("logistic", (loc, scale), scale, loc),
        lambda x: (z := exp(-abs(x - loc) / scale)) / (1 + z) ** 2,
        newer=lambda: stats.Logistic() * scale + loc,
    )


@family(loc=LOC, scale=SCALE)
def gumbel(loc: Any, scale: Any) -> Law:
    return _law(
        partial(distkit.Gumbel, loc, scale),
        Classic(stats.gumbel_r, loc=loc, scale=scale),
        _scaled("gumbel", (loc, scale), scale, loc),
        lambda x: exp(z - exp(z)) if (z := (loc - x) / scale) < 700 else 0.0,
        for_mkl=Call("gumbel", (), -scale, loc)
        if np.ndim(loc)
        else Call("gumbel", (-loc, scale), -1),
    )


@family(shape=wide(0.5, 20), scale=SCALE)
def pareto(shape: Any, scale: Any = 1) -> Law:
    return _law(
        partial(distkit.Pareto, shape, scale),
        Classic(stats.pareto, b=shape, scale=scale),
        Call("pareto", (shape,), scale, scale),
        lambda x: (scale / x) ** (shape + 1),
        _FROM_ZERO,
    )


def gamma_curve(shape: float, mean: float) -> Callable[[float], float]:
    """1 at the mean, so that no shape overflows."""
    return lambda x: exp((shape - 1) * log(z) - shape * (z - 1)) if (z := x / mean) > 0 else 0.0


@family(shape=wide(0.1, 1000), rate=SCALE)
def gamma(shape: Any, rate: Any = 1) -> Law:
    return _law(
        partial(distkit.Gamma, shape, rate=rate),
        Classic(stats.gamma, a=shape, scale=1 / rate),
        Call("gamma", (shape, 1 / rate)),
        gamma_curve(shape, shape / rate),
        _FROM_ZERO,
        standard=Call("standard_gamma", (shape,), 1 / rate),
    )


@family(df=whole(wide(0.6, 500)))
def chi_squared(df: Any) -> Law:
    return _law(
        partial(distkit.ChiSquared, df),
        Classic(stats.chi2, df=df),
        Call("chisquare", (df,)),
        gamma_curve(df / 2, df),
        _STANDARD,
        standard=Call("standard_gamma", (df / 2,), 2),
    )


@family(a=wide(0.2, 500), b=wide(0.5, 500))  # With a smaller b, draws round to 1 and can't be fit.
def beta(a: Any, b: Any) -> Law:
    mean = a / (a + b)
    return _law(
        partial(distkit.Beta, a, b),
        Classic(stats.beta, a=a, b=b),
        Call("beta", (a, b)),
        lambda x: (
            exp((a - 1) * log(x / mean) + (b - 1) * log((1 - x) / (1 - mean))) if 0 < x < 1 else 0.0
        ),
        _STANDARD,
    )


@family(df=wide(1, 100), loc=LOC, scale=SCALE)
def student_t(df: Any, loc: Any = 0, scale: Any = 1) -> Law:
    return _law(
        partial(distkit.StudentT, df, loc, scale),
        Classic(stats.t, df=df, loc=loc, scale=scale),
        Call("standard_t", (df,), scale, loc),
        lambda x: exp(-(df + 1) / 2 * log1p(((x - loc) / scale) ** 2 / df)),
    )


@family(mu=wide(0.1, 10), shape=wide(0.1, 100))
def inverse_gaussian(mu: Any, shape: Any) -> Law:
    return _law(
        partial(distkit.InverseGaussian, mu, shape),
        Classic(stats.invgauss, mu=mu / shape, scale=shape),
        Call("wald", (mu, shape)),
        lambda x: exp(-shape * (x / mu - 1) ** 2 / (2 * x) - 1.5 * log(x)) if x > 0 else 0.0,
        _FROM_ZERO,
    )


@family(rate=wide(0.01, 1e8))
def poisson(rate: Any) -> Law:
    return _law(
        partial(distkit.Poisson, rate),
        Classic(stats.poisson, mu=rate),
        Call("poisson", (rate,)),
        fit=lambda x: stats.fit(stats.poisson, x, {"mu": (0, x.max() + 1)}),
    )


@family(n=whole(wide(1, 1e8)), p=even(0.01, 0.99))
def binomial(n: Any, p: Any) -> Law:
    return _law(
        partial(distkit.Binomial, n, p),
        Classic(stats.binom, n=n, p=p),
        Call("binomial", (n, p)),
        newer=partial(stats.Binomial, n=n, p=p),
        fit=lambda x: stats.fit(stats.binom, x, {"n": (n, n), "p": (0, 1)}),
        fixed=("n",),
    )


@family(p=wide(1e-4, 0.95))
def geometric(p: Any) -> Law:
    return _law(
        partial(distkit.Geometric, p),
        Classic(stats.geom, p=p),
        Call("geometric", (p,)),
        for_mkl=Call("geometric", (p,), plus=1),
        fit=lambda x: stats.fit(stats.geom, x, {"p": (0, 1)}),
    )


@family(n=wide(0.3, 100), p=wide(1e-3, 0.9))
def negative_binomial(n: Any, p: Any) -> Law:
    return _law(
        partial(distkit.NegativeBinomial, n, p),
        Classic(stats.nbinom, n=n, p=p),
        Call("negative_binomial", (n, p)),
        fit=lambda x: stats.fit(stats.nbinom, x, {"n": (1, 1000), "p": (0, 1)}),
    )


def _weights(generator: np.random.Generator, size: Size) -> np.ndarray:
    """Up to 10^4 categories for one law, and up to 20 where each element has its own."""
    count = whole(wide(2, 20 if size else 10**4))(generator, None)
    return generator.dirichlet(np.ones(count), size)


@family(weights=_weights)
def categorical(weights: np.ndarray) -> Law:
    build, count = partial(distkit.Categorical, weights), weights.shape[-1]
    if weights.ndim > 1:  # Neither library takes a row of weights for each draw.
        return Law(
            build, draw=lambda g, size: (g.uniform(size=(*size, 1)) > weights.cumsum(-1)).sum(-1)
        )
    return Law(
        build,
        Classic(stats.rv_discrete(values=(np.arange(count), weights))),
        Call("choice", (count,), options={"p": weights}),
        fit=lambda x: stats.rv_discrete(
            values=(np.arange(count), np.bincount(x, minlength=count) / len(x))
        ),
    )

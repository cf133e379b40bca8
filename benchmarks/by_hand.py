"""What a user would write in NumPy and SciPy, for the laws that neither has."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy import integrate, special, stats
from scipy.optimize import elementwise

from benchmarks.peers import Classic, Size, pinv

Trial = Callable[..., tuple[np.ndarray, np.ndarray]]  # Proposals, and which of them to keep.


def rejection(trial: Trial, generator: Any, size: Size, rate: Any, *params: Any) -> np.ndarray:
    """Draws from `trial(generator, n, *params)`, which keeps the share `rate` of its proposals."""
    out = np.empty(size or ())
    if np.ndim(rate):  # Each slot has its own law, and so is tried again in place.
        params = tuple(np.broadcast_to(p, out.shape).ravel() for p in params)
        left = np.arange(out.size)
        while left.size:
            out.flat[left], keep = trial(generator, left.size, *params)
            left, params = left[~keep], tuple(p[~keep] for p in params)
        return out
    while True:  # One batch nearly always has enough.
        x, keep = trial(generator, int((out.size + 4 * math.sqrt(out.size)) / rate), *params)
        if len(x := x[keep]) >= out.size:
            return x[: out.size].reshape(out.shape)


def bisect(cdf: Callable[..., Any], q: Any, low: Any, high: Any, steps: int = 52) -> np.ndarray:
    for _ in range(steps):
        middle = (low + high) / 2
        short = cdf(middle) < q
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    return high


def _triples(params: Sequence[Any]) -> Any:
    return zip(params[::3], params[1::3], params[2::3], strict=True)


class _GaussianSum(stats.rv_continuous):
    """The shapes are a weight, a location and a scale for each term."""

    def _argcheck(self, *params: Any) -> Any:
        return params[2] > 0

    def _pdf(self, x: Any, *params: Any) -> Any:
        terms = (w / s * np.exp(-0.5 * ((x - m) / s) ** 2) for w, m, s in _triples(params))
        return sum(terms) / math.sqrt(2 * math.pi)

    def _cdf(self, x: Any, *params: Any) -> Any:
        return sum(w * special.ndtr((x - m) / s) for w, m, s in _triples(params))

    def _sf(self, x: Any, *params: Any) -> Any:
        return sum(w * special.ndtr((m - x) / s) for w, m, s in _triples(params))

    def _ppf(self, q: Any, *params: Any) -> Any:
        ends = np.array([m + z * s for _, m, s in _triples(params) for z in (-9, 9)])
        return elementwise.find_root(
            lambda x, q, *params: self._cdf(x, *params) - q,
            (ends.min(axis=0), ends.max(axis=0)),
            args=(q, *params),
        ).x

    def _munp(self, order: Any, *params: Any) -> Any:
        def raw(m: Any, s: Any) -> Any:
            before, moment = 0, 1
            for k in range(int(np.max(order))):
                before, moment = moment, m * moment + k * s * s * before
            return moment

        return sum(w * raw(m, s) for w, m, s in _triples(params))


@cache
def _gaussian_sum(terms: int) -> Any:
    return _GaussianSum(shapes=", ".join(f"w{k}, m{k}, s{k}" for k in range(terms)))


def gaussian_sum(weights: Sequence[Any], loc: Sequence[Any], scale: Sequence[Any]) -> Classic:
    """Gaussians with weights of either sign, which sum to 1."""
    columns = {"w": weights, "m": loc, "s": scale}
    params = {f"{name}{k}": v for name, column in columns.items() for k, v in enumerate(column)}
    return Classic(_gaussian_sum(len(weights)), **params)


def gaussian_sum_at(weights: Any, loc: Any, scale: Any) -> Callable[[float], float]:
    """Their pdf as fast as it comes at one point: by `math` for two, by NumPy for many."""
    heights = np.divide(weights, scale)
    if len(loc) > 2:
        return lambda x: max(heights @ np.exp(-0.5 * ((x - loc) / scale) ** 2), 0.0)
    (h1, h2), (m1, m2), (s1, s2) = np.array([heights, loc, scale]).tolist()

    def pdf(x: float) -> float:
        z1, z2 = (x - m1) / s1, (x - m2) / s2
        return max(h1 * math.exp(-0.5 * z1 * z1) + h2 * math.exp(-0.5 * z2 * z2), 0.0)

    return pdf


class _PoissonFrom(stats.rv_discrete):
    """Poisson counts of at least `low`."""

    def _get_support(self, mu: Any, low: Any) -> tuple[Any, Any]:
        return low, np.inf

    def _pmf(self, k: Any, mu: Any, low: Any) -> Any:
        return _poisson_pmf(k, mu) / special.pdtrc(low - 1, mu)

    def _sf(self, k: Any, mu: Any, low: Any) -> Any:
        return special.pdtrc(k, mu) / special.pdtrc(low - 1, mu)

    def _cdf(self, k: Any, mu: Any, low: Any) -> Any:
        return 1 - self._sf(k, mu, low)

    def _ppf(self, q: Any, mu: Any, low: Any) -> Any:
        return stats.poisson.isf((1 - q) * special.pdtrc(low - 1, mu), mu)


class _TwoPoissons(stats.rv_discrete):
    def _pmf(self, k: Any, w: Any, mu1: Any, mu2: Any) -> Any:
        return w * _poisson_pmf(k, mu1) + (1 - w) * _poisson_pmf(k, mu2)

    def _cdf(self, k: Any, w: Any, mu1: Any, mu2: Any) -> Any:
        return w * special.pdtr(k, mu1) + (1 - w) * special.pdtr(k, mu2)

    def _stats(self, w: Any, mu1: Any, mu2: Any) -> Any:
        mean = w * mu1 + (1 - w) * mu2
        return mean, mean + w * (1 - w) * (mu1 - mu2) ** 2, None, None

    def _ppf(self, q: Any, w: Any, mu1: Any, mu2: Any) -> Any:
        steps = math.ceil(math.log2(2 * np.max([mu1, mu2]) + 60))  # So that each middle is whole.
        return bisect(lambda k: self._cdf(k, w, mu1, mu2), q, -1, 2**steps - 1, steps)


def _poisson_pmf(k: Any, mu: Any) -> Any:
    return np.exp(special.xlogy(k, mu) - special.gammaln(k + 1) - mu)


poisson_from, two_poissons = _PoissonFrom(), _TwoPoissons()


class Function(stats.rv_continuous):
    """A curve as a distribution, with its cdf and quantiles from PINV.

    `curve` takes the module to compute with, since `math` is the faster on scalars.
    """

    def __init__(self, curve: Callable[[Any], Any], a: float, b: float, center: float) -> None:
        super().__init__(momtype=0, a=a, b=b)
        self.on_arrays, self.on_scalars, self.center = curve(np), curve(math), center

    @cached_property
    def _area(self) -> float:
        return integrate.quad(self.on_scalars, self.a, self.b, limit=200)[0]

    @cached_property
    def _table(self) -> Any:
        return pinv(self.on_scalars, (self.a, self.b), self.center)

    def _pdf(self, x: Any) -> Any:
        return self.on_arrays(x) / self._area

    def _cdf(self, x: Any) -> Any:
        return self._table.cdf(x)

    def _ppf(self, q: Any) -> Any:
        return self._table.ppf(q)

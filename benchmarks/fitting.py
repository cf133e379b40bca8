"""Maximum likelihood beside SciPy's `fit`."""

from collections.abc import Iterator
from functools import partial

from scipy import stats

import distkit
from benchmarks.race import Race

# The law of the data, SciPy's family, what it must hold, and whether it iterates.
_CASES = [
    (distkit.Gaussian(3, 2), stats.norm, {}, False),
    (distkit.Exponential(rate=2), stats.expon, {"floc": 0}, False),
    (distkit.Uniform(1, 4), stats.uniform, {}, False),
    (distkit.Laplace(3, 2), stats.laplace, {}, False),
    (distkit.Lognormal(1, 0.5), stats.lognorm, {"floc": 0}, False),
    (distkit.Pareto(3, 2), stats.pareto, {"floc": 0}, False),
    (distkit.InverseGaussian(2, 3), stats.invgauss, {"floc": 0}, False),
    (distkit.Gamma(2.5, rate=2), stats.gamma, {"floc": 0}, True),
    (distkit.ChiSquared(7), stats.chi2, {"floc": 0, "fscale": 1}, True),
    (distkit.Beta(2, 5), stats.beta, {"floc": 0, "fscale": 1}, True),
    (distkit.Logistic(3, 2), stats.logistic, {}, True),
    (distkit.Gumbel(3, 2), stats.gumbel_r, {}, True),
    (distkit.Weibull(1.5, 2), stats.weibull_min, {"floc": 0}, True),
    (distkit.Cauchy(3, 2), stats.cauchy, {}, True),
    (distkit.StudentT(5, 3, 2), stats.t, {}, True),
]


def fitting() -> Iterator[Race]:
    """Maximum likelihood: time per fit."""
    for power in (3, 6):
        for truth, peer, held, iterates in _CASES:
            x = truth.sample(10**power, rng=0)
            yield Race(
                f"{type(truth).__name__}, 10^{power} points",
                partial(type(truth)().fit, x),
                {"SciPy": partial(peer.fit, x, **held)},
                {"SciPy": 2 if iterates else 1},
            )


SECTIONS = (fitting,)

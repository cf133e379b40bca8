"""Maximum likelihood beside SciPy's `fit`."""

from collections.abc import Iterator
from functools import partial

from benchmarks import families as f
from benchmarks.race import Race

_BY_FORMULA = [
    f.gaussian(3, 2),
    f.exponential(2),
    f.uniform(1, 3),
    f.laplace(3, 2),
    f.lognormal(1, 0.5),
    f.pareto(3, 2),
    f.inverse_gaussian(2, 3),
]
_BY_ITERATION = [
    f.gamma(2.5, 2),
    f.chi_squared(7),
    f.beta(2, 5),
    f.logistic(3, 2),
    f.gumbel(3, 2),
    f.weibull(1.5, 2),
    f.cauchy(3, 2),
    f.student_t(5, 3, 2),
]


def fitting() -> Iterator[Race]:
    """Maximum likelihood: time per fit."""
    for power in (3, 6):
        for laws, target in (_BY_FORMULA, 1), (_BY_ITERATION, 2):
            for law in laws:
                truth = law.build()
                x = truth.sample(10**power, rng=0)
                yield Race(
                    f"{type(truth).__name__}, 10^{power} points",
                    partial(type(truth)().fit, x),
                    {"SciPy": partial(law.fit, x)},
                    {"SciPy": target},
                )


SECTIONS = (fitting,)

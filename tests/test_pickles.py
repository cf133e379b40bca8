"""Pickles hold public values alone, and those that were stored once still open.

`python tests/test_pickles.py` stores a sample of each new kind. Never rewrite an old one.
"""

import io
import pickle
import subprocess
import sys
from pathlib import Path

import cloudpickle
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

import distkit
from distkit import Cauchy, Gaussian, Mixture, NegativeMixture, Poisson
from distkit._registry import catalog

STORED = Path(__file__).with_name("pickles")
DATA = [0.5, 1.0, 2.0, 4.0, 7.0]


def signed():
    return distkit.SignedMixture([Gaussian(0, 3), Gaussian(1, 1)], [1, -0.2])


FAMILIES = {
    "beta": {"a": 3, "b": 0.5},
    "binomial": {"n": 40, "p": 0.1},
    "categorical": {"weights": [1, 0, 3]},
    "cauchy": {"loc": 1, "scale": 2},
    "chi_squared": {"df": 3},
    "exponential": {"rate": 2},
    "gamma": {"shape": 3, "rate": 2},
    "gaussian": {"loc": [[1], [2]], "scale": [3, 4], "fixed": "loc"},
    "geometric": {"p": 0.1},
    "gumbel": {"loc": 1, "scale": 2},
    "inverse_gaussian": {"mu": 2, "shape": 3},
    "laplace": {"loc": 1, "scale": 2},
    "logistic": {"loc": 1, "scale": 2},
    "lognormal": {"mu": 1, "sigma": 2},
    "negative_binomial": {"n": 2.5, "p": 0.1},
    "negative_mixture": {"a": 0.1, "mu1": 1, "sigma1": 4, "mu2": 2, "sigma2": 2},
    "pareto": {"shape": 3, "scale": 2},
    "poisson": {"rate": 30},
    "student_t": {"df": 3, "loc": 1, "scale": 2},
    "uniform": {"low": -1, "high": 2},
    "weibull": {"shape": 3, "scale": 2},
}
KINDS = {name: lambda name=name: distkit.get(name, **FAMILIES[name]) for name in FAMILIES} | {
    "signed_mixture": signed,
    "mixture": lambda: Mixture([Gaussian(), Cauchy(3)], [3, 1]),
    "truncated": lambda: Gaussian().truncate(1, 3),
    "affine": lambda: 2 * distkit.Gamma(3) - 1,
    "discrete_composites": lambda: Mixture([2 * Poisson(3) + 1, Poisson(9).truncate(5)]),
    "function": lambda: distkit.from_pdf(np.sin, (0, 3), points=[1]),
    "log_function": lambda: distkit.from_logpdf(np.negative, (0, np.inf)),
    "scipy": lambda: distkit.from_scipy(stats.rayleigh(scale=2)),
    "fitted": lambda: distkit.Gamma(rate=2, fixed="rate").fit(DATA),
    "fitted_composite": lambda: distkit.Exponential().truncate(0.25).fit(DATA),
    "transform_sampler": lambda: Gaussian(1, 2).sampler("bisection", tol=1e-3),
    "rejection_sampler": lambda: Gaussian().sampler("rejection", proposal=Cauchy(), bound=2),
    "table_sampler": lambda: NegativeMixture().sampler("table"),
    "ziggurat_sampler": lambda: Gaussian([0, 1]).sampler("ziggurat", x1=2.5),
    "envelope_sampler": lambda: signed().sampler("envelope"),
    "alias_sampler": lambda: Poisson(30).sampler("alias"),
    "affine_sampler": lambda: (2 * Gaussian()).sampler("affine", method="box_muller"),
}


class NotingNames(pickle.Unpickler):
    def __init__(self, data):
        super().__init__(io.BytesIO(data))
        self.modules = set()

    def find_class(self, module, name):
        self.modules.add(module)
        return super().find_class(module, name)


def assert_same(got, expected):
    assert type(got) is type(expected)
    assert repr(got) == repr(expected)
    np.testing.assert_allclose(got.sample(50, rng=0), expected.sample(50, rng=0), rtol=1e-9)


def test_every_family_has_a_sample():
    assert KINDS.keys() >= {*distkit.registry, *catalog._unlisted}


@pytest.mark.parametrize("kind", KINDS)
def test_stored_pickle_opens_whole(kind):
    assert_same(pickle.loads((STORED / f"{kind}.pickle").read_bytes()), KINDS[kind]())


@pytest.mark.parametrize("kind", KINDS)
def test_pickle_holds_no_private_state(kind):
    thing = KINDS[kind]()
    thing.sample(10**5)  # Builds its tables.
    data = pickle.dumps(thing)
    reader = NotingNames(data)
    assert_same(reader.load(), thing)
    assert {module for module in reader.modules if "distkit" in module} == {"distkit._pickles"}
    assert len(data) < 1000 or kind == "scipy"  # SciPy's own object brings its docstring.


def test_sampler_keeps_the_options_that_it_was_given():
    proposal, bound = Cauchy(), np.array([2.0, 3.0])
    sampler = Gaussian([0, 0]).sampler("rejection", proposal=proposal, bound=bound)
    proposal.scale, bound[0] = 2, 9
    assert_same(pickle.loads(pickle.dumps(sampler)), sampler)


def test_a_newer_family_is_named():
    with pytest.raises(ValueError, match="'gaussiaX' density, which needs a newer distkit"):
        pickle.loads(pickle.dumps(Gaussian()).replace(b"gaussian", b"gaussiaX"))


def test_lambdas_and_local_classes_travel_with_cloudpickle():
    class Wedge(distkit.Density):
        top: distkit.Parameter = distkit.parameter(default=1.0, above=0)

        @distkit.cached_property
        def _log_height(self):
            return np.log(2 / self.top**2)

        def _support(self):
            return 0, self.top

        def _logpdf(self, x):
            return self._log_height + np.log(x)

    centre = 3
    things = [distkit.from_logpdf(lambda x: -((x - centre) ** 4)), Wedge(2).sampler("table")]
    code = (
        "import pickle, sys; things = pickle.load(sys.stdin.buffer);"
        "pickle.dump([each.sample(50, rng=0) for each in things], sys.stdout.buffer)"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], input=cloudpickle.dumps(things), capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode()
    assert_array_equal(pickle.loads(result.stdout), [each.sample(50, rng=0) for each in things])


if __name__ == "__main__":
    for kind, build in KINDS.items():
        if not (path := STORED / f"{kind}.pickle").exists():
            path.write_bytes(pickle.dumps(build()))

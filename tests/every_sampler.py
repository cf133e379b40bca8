"""A case for each way that distkit draws. `python -m tests.every_sampler` pins their values anew.

Other processors compile all of these again, so a case should reuse a kernel where it can.
"""

import hashlib
import json
from functools import cache
from pathlib import Path

import numpy as np

import distkit as dk

PINNED = Path(__file__).with_name("pinned.json")
SEED = 2718


class Triangle(dk.Density):
    """A family in plain NumPy, as a plugin's would be."""

    def _support(self):
        return 0.0, 1.0

    def _logpdf(self, x):
        return np.log(2 - 2 * x)


class TriangleZiggurat(dk.samplers.Ziggurat):
    """The engine's own loop, which the built-in ziggurats replace with a kernel."""

    applies_to = Triangle
    _curve = staticmethod(lambda x: np.maximum(1 - x, 0))
    _inverse = staticmethod(lambda y: 1 - y)
    _tail_area = staticmethod(lambda x: np.maximum(1 - x, 0) ** 2 / 2)


def steps(*weights):
    """Uniforms on [0, 1], [2, 3] and so on, so that a draw shows its component."""
    return dk.Mixture([dk.Uniform(2 * k, 2 * k + 1) for k in range(len(weights))], weights)


def counts(*weights):
    """As `steps`, for counts."""
    return dk.Mixture([dk.Categorical([2, 3, 4]) + 10 * k for k in range(len(weights))], weights)


def two_bells():
    return dk.Mixture([dk.Gaussian(-2, 0.5), dk.Gaussian(1, 2)], [0.3, 0.7])


def signed():
    return dk.SignedMixture([dk.Gaussian(0, 3), dk.Gaussian(1), dk.Gaussian(-2)], [1.2, -0.1, -0.1])


def with_gap(x):
    return np.where(np.abs(x - 0.5) < 1, -np.inf, -x * x / 2)


# Each gives a sampler, or a density to stand for its default sampler.
CASES = {
    "beta": lambda: dk.Beta(2, 5),
    "beta, one shape below 1": lambda: dk.Beta(0.3, 5),
    "beta, both shapes below 1": lambda: dk.Beta(0.3, 0.6),
    "beta, a of 1": lambda: dk.Beta(1, 3),
    "beta, b of 1": lambda: dk.Beta(3, 1),
    "cauchy": lambda: dk.Cauchy(1, 2),
    "chi-squared": lambda: dk.ChiSquared(3),
    "exponential": lambda: dk.Exponential(rate=2),
    "exponential, inversion": lambda: dk.Exponential(rate=2).sampler("inversion"),
    "exponential, x1": lambda: dk.Exponential().sampler("ziggurat", x1=3),
    "gamma": lambda: dk.Gamma(2.5, rate=2),
    "gamma, shape of 1": lambda: dk.Gamma(1),
    "gamma, shape below 1": lambda: dk.Gamma(0.2),
    "gamma, huge shape": lambda: dk.Gamma(1e9),
    "gamma, array": lambda: dk.Gamma([0.2, 1, 7]),
    "gaussian": lambda: dk.Gaussian(1, 2),
    "gaussian, array": lambda: dk.Gaussian([0, 10, 20], 2),
    "gaussian, x1": lambda: dk.Gaussian().sampler("ziggurat", x1=2.5),
    "gaussian, x1 near 0": lambda: dk.Gaussian().sampler("ziggurat", x1=0.2),
    "gaussian, many layers": lambda: dk.Gaussian().sampler("ziggurat", n_layers=3000),
    "gaussian, box-muller": lambda: dk.Gaussian(1, 2).sampler("box_muller"),
    "gaussian, inversion": lambda: dk.Gaussian(1, 2).sampler("inversion"),
    "gaussian, bisection": lambda: dk.Gaussian(1, 2).sampler("bisection"),
    "gaussian, table": lambda: dk.Gaussian(1, 2).sampler("table"),
    "gaussian, tables": lambda: dk.Gaussian([0, 10]).sampler("table"),
    "gaussian, rejection": lambda: dk.Gaussian().sampler(
        "rejection", proposal=dk.Cauchy(), bound=1.6
    ),
    "gumbel": lambda: dk.Gumbel(1, 2),
    "inverse gaussian": lambda: dk.InverseGaussian(2, 3),
    "laplace": lambda: dk.Laplace(1, 2),
    "laplace, inversion": lambda: dk.Laplace(1, 2).sampler("inversion"),
    "logistic": lambda: dk.Logistic(1, 2),
    "lognormal": lambda: dk.Lognormal(1, 2),
    "pareto": lambda: dk.Pareto(1.5, 2),
    "student t": lambda: dk.StudentT(3, 1, 2),
    "uniform": lambda: dk.Uniform(-1, 2),
    "weibull": lambda: dk.Weibull(1.5, 2),
    "ziggurat in numpy": lambda: TriangleZiggurat(Triangle()),
    # Counts. A huge one has no table, and so stays with the direct method.
    "binomial, small": lambda: dk.Binomial(20, 0.3),
    "binomial, medium": lambda: dk.Binomial(1000, 0.7),
    "binomial, huge": lambda: dk.Binomial(10**12, 0.3),
    "categorical": lambda: dk.Categorical([3, 1, 4, 1, 5]),
    "categorical, array": lambda: dk.Categorical([[0, 1, 2], [1, 0, 2], [1, 2, 0]]),
    "geometric": lambda: dk.Geometric(0.2),
    "geometric, inversion": lambda: dk.Geometric(0.2).sampler("inversion"),
    "geometric, huge": lambda: dk.Geometric(1e-7),
    "negative binomial, small": lambda: dk.NegativeBinomial(0.5, 0.3),
    "negative binomial, medium": lambda: dk.NegativeBinomial(40, 0.2),
    "negative binomial, huge": lambda: dk.NegativeBinomial(3, 1e-6),
    "poisson, small": lambda: dk.Poisson(3),
    "poisson, medium": lambda: dk.Poisson(200),
    "poisson, huge": lambda: dk.Poisson(1e12),
    "poisson, array": lambda: dk.Poisson([0.1, 30, 1e9]),
    "poisson, alias": lambda: dk.Poisson(30).sampler("alias"),
    # Probabilities that fill a column of the alias table exactly, but for rounding.
    "tie, binomial": lambda: dk.Binomial(7, 0.5),
    "tie, binomial by alias": lambda: dk.Binomial(3, 0.5).sampler("alias"),
    "tie, geometric": lambda: dk.Geometric(0.5).sampler("alias"),
    "tie, negative binomial": lambda: dk.NegativeBinomial(4, 0.5),
    # Composites
    "affine": lambda: 3 - 2 * dk.Gamma(2.5),
    "mixture, table": two_bells,
    "mixture, composition": lambda: two_bells().sampler("composition"),
    "mixture, array of weights": lambda: two_bells().set_params(weights=[[1, 3], [1, 0]]),
    "negative mixture": lambda: dk.NegativeMixture(),
    "negative mixture, envelope": lambda: dk.NegativeMixture().sampler("envelope"),
    "negative mixture, rejection": lambda: dk.NegativeMixture().sampler("rejection"),
    "negative mixture, array": lambda: dk.NegativeMixture([0.1, 0.3]),
    "signed mixture": signed,
    "signed mixture, rejection": lambda: signed().sampler("rejection"),
    "truncated gaussian, wide": lambda: dk.Gaussian().truncate(-2, 3),
    "truncated gaussian, half": lambda: dk.Gaussian().truncate(high=0),
    "truncated gaussian, central": lambda: dk.Gaussian().truncate(-0.5, 1),
    "truncated gaussian, narrow": lambda: dk.Gaussian().truncate(1, 1.2),
    "truncated gaussian, near tail": lambda: dk.Gaussian().truncate(0.35),
    "truncated gaussian, far tail": lambda: dk.Gaussian().truncate(8),
    "truncated, inversion": lambda: dk.Cauchy().truncate(-1, 30),
    "truncated, table": lambda: two_bells().truncate(-2, 4),
    "truncated counts": lambda: dk.Geometric(0.3).truncate(2, 8),
    "function": lambda: dk.from_logpdf(lambda x: -((x**2 - 4) ** 2)),
    "function, heavy tails": lambda: dk.from_pdf(lambda x: 1 / (1 + x * x)),
    "function, pole": lambda: dk.from_pdf(lambda x: np.exp(-x) / np.sqrt(x), support=(0, np.inf)),
}

# Laws with outcomes of no weight: first, in the middle and last.
WITH_HOLES = {
    "binomial, p of 0": lambda: dk.Binomial(10, 0),
    "binomial, p of 1": lambda: dk.Binomial(10, 1),
    "geometric, p of 1": lambda: dk.Geometric(1),
    "poisson, rate of 0": lambda: dk.Poisson(0),
    "holes, categorical": lambda: dk.Categorical([0, 1, 0, 2, 3, 0]),
    "holes, categorical with no padding": lambda: dk.Categorical([0, 1, 0, 0, 2, 0, 4, 0]),
    "holes, categorical by inversion": lambda: dk.Categorical([0, 1, 0, 2, 0]).sampler("inversion"),
    "holes, mixture": lambda: steps(0, 0.3, 0, 0.7, 0),
    "holes, mixture by composition": lambda: steps(0, 0.3, 0, 0.7, 0).sampler("composition"),
    "holes, mixture by inversion": lambda: steps(0, 0.3, 0, 0.7, 0).sampler("inversion"),
    "holes, counts": lambda: counts(0, 0.3, 0, 0.7, 0),
    "holes, counts by composition": lambda: counts(0, 0.3, 0, 0.7, 0).sampler("composition"),
    "holes, counts by inversion": lambda: counts(0, 0.3, 0, 0.7, 0).sampler("inversion"),
    "holes, truncated counts": lambda: counts(0.2, 0.3, 0.4, 0.1).truncate(5, 27),
    "holes, truncated mixture": lambda: steps(0.2, 0.3, 0.4, 0.1).truncate(1.5, 5.5),
    "holes, function": lambda: dk.from_logpdf(with_gap),
    "holes, function at both ends": lambda: dk.from_pdf(
        lambda x: 1.0 * (np.abs(x) < 1), support=(-3, 3)
    ),
    "holes, lattice": lambda: 2 * dk.Poisson(3),
    "holes, mirrored lattice by alias": lambda: (1 - 2 * dk.Poisson(3)).sampler("alias"),
}
CASES |= WITH_HOLES


@cache
def sampler_of(case):
    made = CASES[case]()
    return made if isinstance(made, dk.Sampler) else made.sampler()


def draws_of(case):
    """A whole block, of at least 2**14 draws, and the start of the next."""
    sampler = sampler_of(case)
    rows = sampler._block // np.prod(sampler._shape, dtype=int) + 100
    return sampler.sample(rows, rng=SEED).ravel()


def pin(x):
    """A few values, and a checksum in which every value and its place count."""
    if x.dtype.kind == "f":  # A hash would allow no rounding. arcsinh tames heavy tails.
        checksum = float(np.sum(np.arcsinh(x) * np.cos(np.arange(len(x)))))
    else:
        checksum = hashlib.sha256(x.astype("<u8").tobytes()).hexdigest()[:16]
    return {"values": x[[0, 1, 2, 5000, -2, -1]].tolist(), "checksum": checksum}


def words():
    stream = dk.Stream.from_rng(SEED)
    streams = stream, stream, stream.fork().branch(3), stream.block(2**40)
    return np.concatenate([each.words(2**12) for each in streams])


def pin_of(name):
    return pin(words() if name == "words" else draws_of(name))


NAMES = "words", *CASES

if __name__ == "__main__":
    lines = (f"  {json.dumps(name)}: {json.dumps(pin_of(name))}" for name in NAMES)
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")

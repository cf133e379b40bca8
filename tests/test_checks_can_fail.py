"""Planted faults, each of which the conformance checks must catch."""

import numpy as np
import pytest
from hypothesis import Phase, find, settings

import distkit
from distkit import Cauchy, Exponential, Gaussian
from distkit.testing import check_density, check_fit, check_sampler, densities, parameters


def faulty(family, **hooks):
    return type("Faulty", (family,), hooks)()


FAULTY_DENSITIES = {
    "wrong normalisation": (
        faulty(
            Gaussian,
            _logpdf=lambda d, x: Gaussian._logpdf(d, x) + 1e-6,
            _pdf=lambda d, x: np.exp(d._logpdf(x)),
        ),
        "normalisation",
    ),
    "cdf of another scale": (
        faulty(
            Gaussian,
            _cdf=lambda d, x: Gaussian(0, 1.01).cdf(x),
            _sf=lambda d, x: Gaussian(0, 1.01).sf(x),
        ),
        "not the cdf's rise",
    ),
    "sf as 1 - cdf": (faulty(Gaussian, _sf=lambda d, x: 1 - d._cdf(x)), "_sf"),
    "quantile typed as written": (
        faulty(Cauchy, _ppf=lambda d, q: np.tan(np.pi * (q - 0.5))),
        r"cdf\(ppf",
    ),
    "logcdf as log of cdf": (faulty(Gaussian, _logcdf=lambda d, x: np.log(d._cdf(x))), "_logcdf"),
    "pmf off at one count": (
        faulty(distkit.Poisson, _logpdf=lambda d, k: distkit.Poisson().logpmf(k) + 1e-6 * (k == 9)),
        "not the cdf's rise",
    ),
    "quantile off by one": (
        faulty(distkit.Geometric, _ppf=lambda d, q: distkit.Geometric().ppf(q) + 1),
        "ppf",
    ),
    "wrong mean": (faulty(Exponential, _mean=lambda d: 1.00001), "_mean"),
    "wrong variance": (faulty(Gaussian, _var=lambda d: 1.01), "var"),
    "wrong entropy": (faulty(Cauchy, _entropy=lambda d: np.log(2 * np.pi)), "_entropy"),
    "infinite moment": (faulty(Gaussian, _moment=lambda d, order: np.inf), "_moment"),
    "scalars only": (faulty(Gaussian, _mean=lambda d: float(d.loc)), "broadcasting"),
}


@pytest.mark.parametrize("fault", FAULTY_DENSITIES)
def test_faulty_density(fault):
    density, message = FAULTY_DENSITIES[fault]
    with pytest.raises(AssertionError, match=message):
        check_density(density)


def test_entropy_is_compared_beside_a_pole_unless_floats_miss_its_mass():
    check_density(distkit.Gamma(1e-4))
    with pytest.raises(AssertionError, match="_entropy"):
        check_density(faulty(distkit.Gamma, _entropy=lambda d: 0.5).set_params(shape=0.5))


@pytest.mark.parametrize(
    "density",
    [
        Gaussian([0, 1e6], 1e-3),
        Cauchy(3, fixed="scale").truncate(0),
        distkit.Uniform(),
        distkit.Categorical([1, 0, 3]),
        distkit.Poisson(1e-9),
        distkit.Mixture([Gaussian(-3), Gaussian(3)]),
        distkit.from_pdf(np.sin, (0, 3)),
    ],
    ids=lambda density: type(density).__name__,
)
def test_a_right_fit_passes(density):
    check_fit(density)


FAULTY_FITS = {
    "rate for scale": lambda d, data, free: {"rate": data.mean},
    "10% off": lambda d, data, free: {"rate": 1.1 / data.mean},
    "never moves": lambda d, data, free: {"rate": d.rate},
}


@pytest.mark.parametrize("fault", FAULTY_FITS)
def test_faulty_fit(fault):
    with pytest.raises(AssertionError, match="less likely than the true parameters; look at _fit"):
        check_fit(faulty(Exponential, _fit=FAULTY_FITS[fault]).set_params(rate=3))


class Tampered(distkit.Sampler):
    name, applies_to = "tampered", distkit.Density

    def __init__(self, density, tamper):
        super().__init__(density)
        self.honest, self.tamper = density.sampler(), tamper

    def _fill(self, stream, out):
        out[:] = self.tamper(self.honest.draw(stream, len(out)), stream.uniform(len(out)))


FAULTY_DRAWS = {
    "Gaussian scale 1% off": (Gaussian(), lambda x, u: 1.01 * x, "goodness of fit"),
    "Cauchy scale 1% off": (Cauchy(), lambda x, u: 1.01 * x, "goodness of fit"),
    "tail thinned by 7%": (
        Gaussian(),
        lambda x, u: np.where((abs(x) > 3.5) & (u < 0.07), u, x),
        "goodness of fit",
    ),
    "a count off now and then": (distkit.Poisson(), lambda x, u: x + (u < 0.01), "goodness of fit"),
    "missing sign": (Gaussian(), lambda x, u: abs(x), "goodness of fit"),
    "outside the support": (Exponential(), lambda x, u: x - 1e-5, "outside the support"),
    "antithetic pairs": (
        Gaussian(),
        lambda x, u: np.stack([x, -x], -1).ravel()[: len(x)],
        "goodness of fit",
    ),
    "depends on the size": (Gaussian(), lambda x, u: x[::-1], "one sequence"),
    "fails on the largest uniform": (
        Gaussian(),
        lambda x, u: x / (u < 1 - 1e-15),
        "extreme uniforms",
    ),
}


@pytest.mark.parametrize("fault", FAULTY_DRAWS)
def test_faulty_sampler(fault):
    density, tamper, message = FAULTY_DRAWS[fault]
    with pytest.raises(AssertionError, match=message):
        check_sampler(Tampered(density, tamper), n=2**25 if "tail" in fault else 2**22)


def test_an_overflow_fails_where_the_density_allows_none():
    with pytest.raises(AssertionError, match="overflows"):
        check_sampler(Tampered(Gaussian(), lambda x, u: x / (u < 0.99)), n=1000)
    check_sampler(distkit.Pareto(shape=1e-3).sampler(), n=1000)


def test_the_tampering_alone_fails_nothing():
    check_sampler(Tampered(Gaussian(), lambda x, u: x), n=2**22)


def test_strategies_reach_wide_ranges_and_joint_limits():
    search = settings(max_examples=2000, phases=[Phase.generate])
    assert find(
        parameters("gaussian"), lambda p: p["scale"] < 0.01 and p["loc"] < -100, settings=search
    )
    assert find(
        densities("negative_mixture"), lambda mix: mix.a > 0.9 * mix.a_star > 0, settings=search
    )

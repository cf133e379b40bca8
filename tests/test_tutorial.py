"""The plugin of docs/plugins.md, installed with pip, and its Kumaraswamy family."""

import importlib.util
import os
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import distkit
from distkit.testing import parametrize_with_checks

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial"
SOURCE = TUTORIAL / "distkit_tutorial" / "kumaraswamy.py"

# Under this module's name, so that pickle finds it.
Kumaraswamy = runpy.run_path(str(SOURCE))["Kumaraswamy"]
Kumaraswamy.__module__ = __name__


def python(*arguments, cwd, **env):
    result = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=os.environ | env, capture_output=True, text=True
    )
    return result.returncode, result.stdout + result.stderr


def test_pip_installs_the_plugin_and_its_own_tests_pass(tmp_path):
    site = str(tmp_path / "site")
    offline = ["--no-build-isolation"] if importlib.util.find_spec("hatchling") else []
    install = "-m", "pip", "install", "--no-deps", "--target", site, *offline, TUTORIAL
    status, output = python(*install, cwd=tmp_path)
    assert status == 0, output

    (tmp_path / "test_it.py").write_text((TUTORIAL / "tests" / "test_plugin.py").read_text())
    status, output = python("-m", "pytest", "-v", "-Werror", cwd=tmp_path, PYTHONPATH=site)
    assert status == 0, output
    for case in (
        "Kumaraswamy(a=2.0, b=5.0)-normalisation",
        "Kumaraswamy(a=2.0, b=5.0)-fit",
        "Kumaraswamy(a=2.0, b=5.0)-power-goodness_of_fit",
        "HalfLogistic(scale=[0.5, 3.0])-ziggurat-one_sequence",
        "Gaussian(loc=3.0, scale=2.0)-fast_under_laplace-extreme_uniforms",
    ):
        assert f"[{case}] PASSED" in output


def test_the_plain_samplers_are_under_thirty_lines():
    for name in ("power", "under_laplace", "ziggurat"):
        assert len(SOURCE.with_stem(name).read_text().splitlines()) < 30


def test_a_logpdf_and_a_support_make_a_whole_family():
    a, b = np.array([0.5, 2.0]), np.array([3.0, 5.0])
    law, x = pickle.loads(pickle.dumps(Kumaraswamy(a, b=b))), np.array([[1e-6], [0.3], [0.99]])
    assert_allclose(law.sf(x), (1 - x**a) ** b, rtol=1e-9)
    assert_allclose(law.ppf(x), (-np.expm1(np.log1p(-x) / b)) ** (1 / a), rtol=1e-9)
    assert_allclose(law.moment(2), b * special.beta(1 + 2 / a, b), rtol=1e-9)
    harmonic = special.digamma(b + 1) + np.euler_gamma
    assert_allclose(law.entropy(), 1 - 1 / b + (1 - 1 / a) * harmonic - np.log(a * b), rtol=1e-8)
    assert_allclose(law.truncate(0.3).sf(0.6), ((1 - 0.6**a) / (1 - 0.3**a)) ** b, rtol=1e-9)
    assert law.samplers()[0] == "table"
    assert stats.kstest(((1 - law.sample(10**4, rng=0) ** a) ** b).ravel(), "uniform").pvalue > 1e-6


def test_its_fit_solves_the_likelihood_equation():
    x = Kumaraswamy(0.7, 6).sample(10**4, rng=0)
    fitted = Kumaraswamy().fit(x)
    assert fitted.b_ == pytest.approx(-1 / np.log1p(-(x**fitted.a_)).mean(), rel=1e-5)
    assert fitted.a_ == pytest.approx(0.7, abs=0.05)


class Wrong(distkit.Exponential):
    def _mean(self):
        return 2 / self.rate


def test_a_failure_is_one_named_case():
    failed = {}
    for case in parametrize_with_checks([Wrong()], n=1000).args[1]:
        density, check = case.values
        try:
            check(density)
        except AssertionError as error:
            failed[case.id] = str(error)
    assert list(failed) == ["Wrong(rate=1.0)-moments"]
    assert "look at _mean" in failed["Wrong(rate=1.0)-moments"]


@pytest.mark.parametrize("given", [[], Kumaraswamy(), [Kumaraswamy], ["gaussian"]])
def test_only_a_list_of_densities_makes_cases(given):
    with pytest.raises(TypeError, match="parametrize_with_checks takes"):
        parametrize_with_checks(given)

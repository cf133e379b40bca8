"""Looking families up, and registering classes in a running process."""

import copy

import numpy as np
import pytest

import distkit
from distkit._registry import catalog


@pytest.fixture
def _scratch_catalog(monkeypatch):
    catalog.densities()
    for name in ("_densities", "_samplers", "_samplers_by_family"):
        monkeypatch.setattr(catalog, name, copy.copy(getattr(catalog, name)))


@pytest.mark.parametrize(
    "name", ["negative_mixture", "Negative Mixture", " NEGATIVE-mixture", "NegativeMixture"]
)
def test_names_as_people_type_them(name):
    assert type(distkit.get(name, a=0.1)) is distkit.registry[name] is distkit.NegativeMixture


def test_alias_and_unknown_names():
    assert distkit.registry["normal"] is distkit.Gaussian
    assert "gausian" not in distkit.registry
    with pytest.raises(KeyError, match="Did you mean 'gaussian'"):
        distkit.get("gausian")
    assert not hasattr(distkit, "Gausian")


def test_registry_prints_as_a_table_and_is_read_only():
    row = next(line for line in str(distkit.registry).splitlines() if line.startswith("gaussian"))
    assert all(word in row for word in ("loc=0.0, scale=1.0", "box_muller", "scikit-distkit"))
    with pytest.raises(TypeError):
        distkit.registry["mine"] = distkit.Gaussian


def run_cell(height):
    @distkit.register
    class Flat(distkit.Density):
        name = "flat"

        def _logpdf(self, x):
            return np.log(height)

    return Flat


@pytest.mark.usefixtures("_scratch_catalog")
def test_running_a_cell_again_replaces_its_class():
    run_cell(1)
    assert run_cell(2) is distkit.Flat
    assert distkit.get("flat").pdf(0) == 2


@pytest.mark.usefixtures("_scratch_catalog")
def test_a_registered_sampler_joins_one_family_and_changes_no_default():
    class Mirror(distkit.TransformSampler):
        name, applies_to = "mirror", distkit.Cauchy

        def _transform(self, u):
            return self.density.isf(u)

    before = distkit.Cauchy().samplers()
    distkit.register(Mirror)
    assert set(distkit.Cauchy().samplers()) == {*before, "mirror"}
    assert distkit.Cauchy().samplers()[0] == before[0]
    assert "mirror" not in distkit.Gaussian().samplers()
    with pytest.raises(ValueError, match="claims the name 'bisection'"):
        distkit.register(type("Thief", (Mirror,), {"name": "bisection", "__module__": __name__}))


@pytest.mark.usefixtures("_scratch_catalog")
def test_bad_registrations():
    with pytest.raises(ValueError, match="claims the name"):
        distkit.register(type("Mine", (distkit.Cauchy,), {"name": "Normal"}))
    with pytest.raises(TypeError, match="must define _logpdf"):
        distkit.register(type("Empty", (distkit.Density,), {"name": "empty"}))
    with pytest.raises(TypeError, match="subclass of Density or Sampler"):
        distkit.register(distkit.Gaussian())

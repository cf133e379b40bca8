"""Every registered family, with every one of its samplers, over wide parameter ranges.

Each `check_sampler` has a false-alarm rate of 1e-7, so these few thousand have under 1e-3 in all.
"""

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import distkit
from distkit.numerics.integrand import TabulationError
from distkit.testing import check_density, check_sampler, densities


def example(family):
    """The family with its defaults, or with any parameters where it has none."""
    try:
        return distkit.get(family)
    except TypeError:
        return find(densities(family), lambda d: True, settings=settings(phases=[Phase.generate]))


def mass_at_the_ends_of_floats(density):
    return density.cdf(-1e300) + (density.cdf(1e-300) - density.cdf(-1e-300)) + density.sf(1e300)


def check_method(density, method, n):
    try:
        check_sampler(density.sampler(method), n=n)
    except AssertionError as error:
        # A table that isn't the default may refuse mass at the ends of the range of floats.
        refused = isinstance(error.__cause__, TabulationError) and method != density.samplers()[0]
        if not (refused and np.any(mass_at_the_ends_of_floats(density) > 1e-18)):
            raise


# A signed mixture is made of other densities, and has strategies of its own in its own tests.
FAMILIES = [name for name in distkit.registry if name != "signed_mixture"]
METHODS = [(name, method) for name in FAMILIES for method in example(name).samplers()]


@pytest.mark.parametrize("family", FAMILIES)
@given(data=st.data())
def test_density(family, data):
    check_density(data.draw(densities(family, decades=5)))


@pytest.mark.parametrize(("family", "method"), METHODS)
@settings(max_examples=8)
@given(data=st.data())
def test_sampler(family, method, data):
    density = data.draw(densities(family, decades=4).filter(lambda d: method in d.samplers()))
    check_method(density, method, n=30_000)


@pytest.mark.parametrize("family", FAMILIES)
def test_default_sampler_at_length(family):
    check_sampler(example(family).sampler(), n=2**22)


@pytest.mark.parametrize(("family", "method"), [m for m in METHODS if m[1] != "envelope"])
@settings(max_examples=2)
@given(data=st.data())
def test_array_parameters(family, method, data):
    each = densities(family, decades=1).filter(lambda d: method in d.samplers())
    members = [data.draw(each).get_params() for _ in range(3)]
    params = {name: [m[name] for m in members] for name in members[0] if name != "fixed"}
    if "weights" in params:  # Vectors of one length.
        params["weights"] = [np.resize(w, 12) for w in params["weights"]]
    density = distkit.get(family, **params)
    check_method(density, method, n=10_000)

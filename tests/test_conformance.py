"""Every registered family, with every one of its samplers, over wide parameter ranges.

Each `check_sampler` has a false-alarm rate of 1e-7, so these few thousand have under 1e-3 in all.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import distkit
from distkit.testing import check_density, check_sampler, densities

FAMILIES = list(distkit.registry)
METHODS = [(name, method) for name in FAMILIES for method in distkit.get(name).samplers()]


@pytest.mark.parametrize("family", FAMILIES)
@given(data=st.data())
def test_density(family, data):
    check_density(data.draw(densities(family, decades=5)))


@pytest.mark.parametrize(("family", "method"), METHODS)
@settings(max_examples=8)
@given(data=st.data())
def test_sampler(family, method, data):
    density = data.draw(densities(family, decades=4).filter(lambda d: method in d.samplers()))
    check_sampler(density.sampler(method), n=30_000)


@pytest.mark.parametrize("family", FAMILIES)
def test_default_sampler_at_length(family):
    check_sampler(distkit.get(family).sampler(), n=2**22)


@pytest.mark.parametrize(("family", "method"), METHODS)
@settings(max_examples=2)
@given(data=st.data())
def test_array_parameters(family, method, data):
    each = densities(family, decades=1).filter(lambda d: method in d.samplers())
    members = [data.draw(each).get_params() for _ in range(3)]
    density = distkit.get(family, **{name: [m[name] for m in members] for name in members[0]})
    check_sampler(density.sampler(method), n=10_000)

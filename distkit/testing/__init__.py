"""Conformance checks for densities and samplers, and hypothesis strategies for families."""

from distkit.testing._pytest_cases import parametrize_with_checks
from distkit.testing._sampler_checks import FALSE_ALARM_RATE
from distkit.testing._strategies import densities, parameters
from distkit.testing._suite import check_density, check_fit, check_sampler

__all__ = [
    "FALSE_ALARM_RATE",
    "check_density",
    "check_fit",
    "check_sampler",
    "densities",
    "parameters",
    "parametrize_with_checks",
]

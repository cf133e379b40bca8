import mpmath
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

# Hypothesis also draws numbers that it finds in whichever modules are imported by then. That
# would make the examples depend on the order of the tests, and on every edit to the source.
providers._get_local_constants = lambda: providers._local_constants

mpmath.mp.dps = 60

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=15,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

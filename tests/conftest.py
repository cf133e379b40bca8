import mpmath
from hypothesis import HealthCheck, settings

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

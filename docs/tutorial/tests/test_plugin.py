import distkit
from distkit.testing import parametrize_with_checks

gaussian = distkit.Gaussian(loc=3, scale=2)
SUBJECTS = [
    distkit.get("kumaraswamy", a=2, b=5),
    distkit.get("half_logistic", scale=[0.5, 3]),
    gaussian.sampler("under_laplace"),
    gaussian.sampler("fast_under_laplace"),
]


@parametrize_with_checks(SUBJECTS, n=10**5)
def test_conformance(density, check):
    check(density)

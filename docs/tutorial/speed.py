from functools import partial
from timeit import repeat

import distkit

for family, methods in {
    "kumaraswamy": ["table", "power"],
    "half_logistic": ["table", "ziggurat"],
    "gaussian": ["under_laplace", "fast_under_laplace"],
}.items():
    for method in methods:
        draw = partial(distkit.get(family).sample, 10**6, method=method)
        print(f"{family} {method}: {min(repeat(draw, number=1, repeat=30)) * 1e3:.1f} ns")

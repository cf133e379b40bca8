"""Draw from the four founding families, and print each one's fit to theory and its speed."""

import timeit

import numpy as np
from scipy import stats

import distkit

N = 10**6
rng = np.random.default_rng(0)


def numpy_mixture(n):
    """NumPy has no such family, so this is rejection sampling written by hand."""
    z = rng.standard_normal(int(1.26 * n))
    return 3 * z[rng.random(len(z)) > 0.6 * np.exp((z**2 - (3 * z - 1) ** 2) / 2)][:n]


def nanoseconds_a_draw(draw):
    return min(timeit.repeat(lambda: draw(N), number=1, repeat=9)) / N * 1e9


PEERS = {
    "gaussian": rng.standard_normal,
    "exponential": rng.standard_exponential,
    "cauchy": rng.standard_cauchy,
    "negative_mixture": numpy_mixture,
}

print(f"{N:,} draws from each family. The first run also compiles, for some seconds.\n")
print(f"{'':18}{'KS distance':>12}{'p-value':>9}{'distkit':>10}{'NumPy':>10}{'speed-up':>10}")
for name, peer in PEERS.items():
    density = distkit.get(name)
    fit = stats.ks_1samp(density.sample(N, rng=rng), density.cdf, method="asymp")
    ours, theirs = nanoseconds_a_draw(density.sample), nanoseconds_a_draw(peer)
    times = f"{ours:7.2f} ns{theirs:7.2f} ns{theirs / ours:9.1f}x"
    print(f"{name:18}{fit.statistic:12.5f}{fit.pvalue:9.3f}{times}")

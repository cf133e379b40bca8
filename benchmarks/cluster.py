"""The mean of 10^10 Gaussians on two worker processes: `python -m benchmarks.cluster`."""

import resource
import time

import dask.array as da
from distributed import Client, LocalCluster

import distkit

SIZE = 10**10


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts kilobytes.


def main() -> None:
    contenders = {
        "distkit.dask.sample": lambda n: distkit.dask.sample(distkit.Gaussian(), n, rng=0),
        "dask.array.random": lambda n: da.random.default_rng(0).standard_normal(n),
    }
    options = {"host": "127.0.0.1", "dashboard_address": None}
    seconds = []
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as c,
    ):
        for name, draws in contenders.items():
            draws(10**8).mean().compute()  # Import and compile.
            start = time.perf_counter()
            mean = draws(SIZE).mean().compute()
            seconds.append(time.perf_counter() - start)
            peak = max(c.run(peak_megabytes).values())
            print(f"{name}: {seconds[-1]:.1f} s, mean {mean:.1e}, a worker's peak {peak:.0f} MB")
    print(f"ratio {seconds[1] / seconds[0]:.1f} (target 5)")


if __name__ == "__main__":
    main()

"""Threads, processes, Ctrl-C and errors: nothing hangs, and no stream repeats."""

import os
import pickle
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import distkit
from distkit import Cauchy, Gaussian, Mixture, NegativeMixture, Poisson

DEADLINE = 240  # Far past what any of these takes, even while compiling on a busy machine.


def start(folder, code, **env):
    """Run code from a file, as `spawn` needs."""
    path = folder / "script.py"
    if not path.exists():
        path.write_text("import distkit\nimport numpy as np\n" + textwrap.dedent(code))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, path], env=os.environ | env, text=True, **pipes)


def output(process):
    try:
        out, err = process.communicate(timeout=DEADLINE)
    finally:
        process.kill()
    assert process.returncode == 0, err
    return out.split()


def test_one_density_shared_by_many_threads_from_the_first_lookup(tmp_path):
    code = """
    import sys, threading
    from concurrent.futures import ThreadPoolExecutor
    sys.setswitchinterval(1e-5)
    THREADS = 8
    barrier = threading.Barrier(THREADS)

    def together(job):
        def run(k):
            barrier.wait()
            return job(k)
        with ThreadPoolExecutor(THREADS) as pool:
            return list(pool.map(run, range(THREADS)))

    def use(d, k):
        # Each thread reaches the cached parts in another order.
        steps = [lambda: d.ppf(0.3), d.mean, d.support, lambda: d.cdf(2), d.samplers]
        for step in steps[k % 5 :][: k % 3]:
            step()
        return d.sample(3000, rng=k), d.sample(3000)

    together(lambda k: distkit.get(["gamma", "normal"][k % 2]).sample())
    for build in (
        distkit.Gaussian,
        distkit.NegativeMixture,
        lambda: distkit.NegativeMixture(a=[0.1, 0.2]),
        lambda: distkit.Mixture([distkit.Gamma(3).truncate(1), 2 * distkit.Gaussian().truncate(9)]),
        lambda: distkit.Mixture([distkit.Poisson(5).truncate(2), distkit.Poisson(50)]),
        lambda: distkit.from_logpdf(lambda x: -x**4).truncate(0.5),
    ):
        shared, alone = build(), build()
        seeded, unseeded = zip(*together(lambda k: use(shared, k)))
        same = all((x == alone.sample(3000, rng=k)).all() for k, x in enumerate(seeded))
        print(same and len({x.tobytes() for x in unseeded}) == THREADS)
    """
    assert output(start(tmp_path, code)) == ["True"] * 6


def test_cached_properties_reached_in_opposite_orders_do_not_deadlock():
    both_inside = threading.Barrier(2, timeout=20)

    class Node:
        def __init__(self, then=None):
            self.then = then

        def _value(self):
            if self.then:
                both_inside.wait()
                return getattr(Node(), self.then) + 1
            return 0

        left, right = distkit.cached_property(_value), distkit.cached_property(_value)

    values = []
    threads = [
        threading.Thread(target=lambda a=a, b=b: values.append(getattr(Node(b), a)), daemon=True)
        for a, b in (("left", "right"), ("right", "left"))
    ]
    for step in threading.Thread.start, lambda thread: thread.join(20):
        for thread in threads:
            step(thread)
    assert values == [1, 1]


def test_threads_that_share_a_generator_never_share_a_key():
    rng, density = np.random.default_rng(0), Gaussian()
    with ThreadPoolExecutor(8) as pool:
        draws = list(pool.map(lambda _: density.sample(rng=rng), range(5000)))
    rng = np.random.default_rng(0)
    assert sorted(draws) == sorted(density.sample(rng=rng) for _ in range(5000))


def test_a_threaded_first_call_builds_its_table_once():
    builds = []

    class Counted(distkit.samplers.Table):
        def _build(self):
            builds.append(self)
            return super()._build()

    Counted(NegativeMixture()).sample(4 * 10**6, n_jobs=8)
    assert len(builds) == 1


def test_worker_processes_after_a_threaded_call(tmp_path):
    code = """
    import multiprocessing

    METHODS = multiprocessing.get_all_start_methods()  # Before joblib adds its own.

    import joblib

    def draw(density, seed):
        return density.sample(10**6, rng=seed, n_jobs=2)[-1]

    def by_pool(method):
        with multiprocessing.get_context(method).Pool(2) as pool:
            return pool.starmap(draw, jobs, chunksize=1)

    if __name__ == "__main__":
        densities = distkit.Gaussian(), distkit.NegativeMixture()
        jobs = [(d, seed) for d in densities for seed in (7, None, None, None)]
        results = [[draw(*job) for job in jobs]]
        results += map(by_pool, METHODS)
        results.append(joblib.Parallel(2)(joblib.delayed(draw)(*job) for job in jobs))
        results = np.array(results)
        unseeded = np.delete(results, [0, 4], axis=1)
        print((results[:, ::4] == results[0, ::4]).all(), len(set(unseeded.flat)) == unseeded.size)
    """
    # From Python 3.12 on, `fork` warns if a thread is still alive.
    process = start(tmp_path, code, PYTHONWARNINGS="error:This process:DeprecationWarning")
    assert output(process) == ["True", "True"]


def test_processes_fill_a_cold_kernel_cache_at_once(tmp_path):
    code = """
    import os
    scalar, array = distkit.Cauchy(), distkit.Cauchy([0.0])
    # Two signatures of one kernel, in either order.
    order = (scalar, array) if os.environ["FIRST"] == "scalar" else (array, scalar)
    print(*{float(each.sample(5, rng=0).sum()) for each in order})
    """
    cache, expected = str(tmp_path / "cache"), [repr(float(Cauchy().sample(5, rng=0).sum()))]
    cold = [start(tmp_path, code, NUMBA_CACHE_DIR=cache, FIRST=k) for k in ["scalar", "array"] * 2]
    assert [output(process) for process in cold] == [expected] * 4
    warm = start(tmp_path, code, NUMBA_CACHE_DIR=cache, FIRST="array", NUMBA_DEBUG_CACHE="1")
    words = output(warm)
    assert words[-1:] == expected
    assert "loaded" in words
    assert "saved" not in words


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGALRM.")
def test_ctrl_c_ends_a_long_call_and_its_threads(tmp_path):
    code = """
    import _thread, signal, time
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for sampler in (
        distkit.Gaussian().sampler(),
        distkit.Gamma(3).sampler("bisection"),
        # One block of these takes minutes.
        distkit.Gaussian().sampler("rejection", proposal=distkit.Cauchy(), bound=1e5),
    ):
        sampler.sample(dtype="float32")
        for n_jobs in 1, 3:
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            began = time.process_time()
            try:
                sampler.sample(10**9, dtype="float32", n_jobs=n_jobs)
            except KeyboardInterrupt:
                # Processor time, which a busy machine doesn't stretch.
                print(time.process_time() - began < 1 and _thread._count() == 0)
    """
    assert output(start(tmp_path, code)) == ["True"] * 6


class OwnError(Exception):
    pass


class OwnArithmeticError(ArithmeticError):
    pass


@pytest.mark.parametrize(
    "error",
    [
        OwnError(),
        OwnArithmeticError(),
        ZeroDivisionError(),
        StopIteration(),
        KeyError("x"),
        TypeError("no"),
        ValueError("expected a better day"),
        KeyboardInterrupt(),
    ],
    ids=repr,
)
@pytest.mark.parametrize("beyond", [-np.inf, 1])
@pytest.mark.parametrize("largest", [np.max, float], ids=["arrays", "floats"])
def test_an_error_in_a_function_reaches_the_caller_as_itself(error, beyond, largest):
    def logpdf(x):
        if largest(x) > beyond:
            raise error
        return -x * x

    with pytest.raises(type(error)) as caught:
        distkit.from_logpdf(logpdf, (-5, 5))
    assert caught.value is error


@pytest.mark.parametrize("in_main_thread", [True, False])
def test_an_error_in_any_thread_reaches_the_caller_as_itself(in_main_thread):
    error, main, met = OwnError(), threading.get_ident(), threading.Event()

    class Failing(distkit.TransformSampler):
        name, applies_to = "failing", Gaussian

        def _transform(self, u):
            if len(u) > 1 and (threading.get_ident() == main) == in_main_thread:
                met.set()
                raise error
            assert len(u) == 1 or met.wait(20)
            return u

    before = len(sys._current_frames())
    with pytest.raises(OwnError) as caught:
        Failing(Gaussian()).sample(10**6, n_jobs=4)
    assert caught.value is error
    assert len(sys._current_frames()) == before


def test_errors_cross_between_processes():
    for fail in (
        lambda: distkit.get("gausian"),
        lambda: distkit.from_pdf(np.sqrt, (-1, 1)),
        lambda: Gaussian().fit([1, 1]),
        lambda: Mixture([Gaussian(), Poisson()]),
    ):
        with pytest.raises(ValueError) as caught:  # noqa: PT011
            fail()
        copy = pickle.loads(pickle.dumps(caught.value))
        assert_array_equal([type(copy), str(copy)], [caught.type, str(caught.value)])

"""`distkit.dask.sample`, in this process and on a cluster of two."""

import os
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal
from scipy.stats import qmc

import distkit
from distkit import Cauchy, Gaussian, Mixture, NegativeMixture, Poisson
from distkit._recycling import recycled_empty
from distkit.dask import sample

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial"


@pytest.mark.parametrize("chunks", ["auto", 99_991, 3e5, -1, "1 MiB", {0: (1, 0, 599_998, 1)}])
@pytest.mark.parametrize(
    ("density", "options"),
    [
        (Gaussian(), {}),
        (Gaussian(), {"method": "box_muller", "dtype": "float32"}),
        (Gaussian([0, 1, 2]), {}),
        (NegativeMixture(), {"method": "rejection"}),
        (Poisson(30), {}),
        (Poisson([3, 300]), {"dtype": np.int16}),
        (Mixture([Gaussian(), Cauchy()]), {"method": "composition"}),
    ],
    ids=repr,
)
def test_the_numbers_of_sample_whatever_the_chunks(density, options, chunks):
    lazy = sample(density, 600_000, rng=5, chunks=chunks, **options)
    expected = density.sample(600_000, rng=5, **options)
    assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
    assert lazy.numblocks[1:] == (1,) * len(density.batch_shape)
    assert_array_equal(lazy.compute(), expected, strict=True)


@pytest.mark.parametrize("size", [None, (), 0, 1, 7.0, (5, 4), (0, 3), (3, 0)])
@pytest.mark.parametrize("loc", [0, [0, 1, 2], [[0], [1], [2]], []])
def test_shapes(size, loc):
    got = sample(Gaussian(loc), size, rng=0, chunks=2).compute()
    assert_array_equal(got, Gaussian(loc).sample(size, rng=0), strict=True)


def test_chunks_may_name_every_axis():
    lazy = sample(Gaussian(), (5, 4), rng=0, chunks=(2, 3))
    assert lazy.chunks == ((2, 2, 1), (3, 1))
    assert_array_equal(lazy, Gaussian().sample((5, 4), rng=0))


def test_the_key_and_the_parameters_are_taken_at_the_call():
    density, rng, twin = Gaussian(), np.random.default_rng(0), np.random.default_rng(0)
    first, second, unseeded = (sample(density, 9, rng=each) for each in (rng, rng, None))
    density.loc = 100
    assert_array_equal(
        second - first, -Gaussian().sample(9, rng=twin) + Gaussian().sample(9, rng=twin)
    )
    assert_array_equal(unseeded.compute(), unseeded.compute())
    assert (unseeded != sample(Gaussian(), 9)).all().compute()


def test_a_sampler_with_options_and_a_fitted_density():
    for each in Gaussian().sampler("ziggurat", x1=2.5), Gaussian().fit([10, 30]):
        assert_array_equal(sample(each, 99, rng=0, chunks=10), each.sample(99, rng=0))


def test_sizes_past_2_to_the_32_are_lazy():
    lazy = sample(Gaussian(), 10**11, rng=0, chunks=10**7)
    assert_array_equal(lazy[-5:], Gaussian().sample(5, rng=0, offset=10**11 - 5))


def test_a_function_whose_variable_has_changed_is_refused():
    densities = [distkit.from_logpdf(lambda x: -((x - m) ** 2)) for m in (0, 5)]  # noqa: B023
    with pytest.raises(ValueError, match="reads a variable that has changed"):
        sample(densities[0], 10, rng=0).compute()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"size": -1}, "size must be"),
        ({"size": 10**15, "chunks": 10}, "limit of 10,000,000 chunks"),
        ({"size": 10**18}, "limit of 10,000,000 chunks"),
        ({"chunks": 0}, "chunks must be"),
        ({"chunks": 2.5}, "chunks must be"),
        ({"chunks": {0: (3, 3)}}, "do not add up"),
        ({"dtype": int}, "dtype must be"),
        ({"method": "zigurat"}, "Did you mean"),
        ({"rng": qmc.Sobol(1)}, "quasi-random"),
        ({"density": "gaussian"}, "must be a distkit density"),
        ({"density": Gaussian().sampler(), "method": "table"}, "already a sampler"),
    ],
)
def test_bad_argument_raises_at_the_call(arguments, message):
    rng = np.random.default_rng(0)
    with pytest.raises((TypeError, ValueError), match=message):
        sample(**{"density": Gaussian(), "size": 10, "rng": rng} | arguments)
    assert rng.random() == np.random.default_rng(0).random()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Two workers, which find the tutorial's plugin by its entry point."""
    site = tmp_path_factory.mktemp("site")
    (info := site / "tutorial-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: tutorial\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[distkit]\ntutorial = distkit_tutorial\n")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(site)}
    with pytest.MonkeyPatch.context() as patch:
        distkit.registry["gaussian"]  # This process has its plugins, and takes no more.
        patch.setattr(sys, "path", [*sys.path, str(site), str(TUTORIAL)])
        with (
            LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster,
            Client(cluster, set_as_default=False) as client,
        ):
            yield client


def test_third_party_plugin_on_a_cluster(client):
    from distkit_tutorial.kumaraswamy import Kumaraswamy
    from distkit_tutorial.power import Power

    assert all(client.run(lambda: "kumaraswamy" in distkit.registry).values())
    for each in Kumaraswamy(2, 5), Power(Kumaraswamy(2, 5)):
        lazy = sample(each, 10**6, rng=1, chunks=70_001)
        assert_array_equal(client.compute(lazy).result(), each.sample(10**6, rng=1))


def test_a_worker_builds_a_table_once(client, tmp_path):
    def logpdf(x):
        with open(tmp_path / str(os.getpid()), "a") as calls:
            calls.write(".")
        return -((x**2 - 4) ** 2)

    well = distkit.from_logpdf(logpdf)
    for seed in 1, 2:
        lazy = sample(well, 4 * 10**6, rng=seed, chunks=50_000)
        assert_array_equal(client.compute(lazy).result(), well.sample(4 * 10**6, rng=seed))
    # The scheduler lives in this process, so it built none either.
    calls = [file.read_text() for file in tmp_path.iterdir()]
    assert len(calls) >= 2
    assert len(set(calls)) == 1


def test_a_killed_worker_changes_no_number(client, tmp_path):
    def die_once(chunk, block_id=None):
        if block_id == (20,) and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return chunk

    before = set(client.run(os.getpid).values())
    lazy = sample(NegativeMixture(), 4 * 10**6, rng=3, chunks=10**5)
    got = client.compute(lazy.map_blocks(die_once, meta=np.empty(0))).result(timeout=240)
    assert_array_equal(got, NegativeMixture().sample(4 * 10**6, rng=3))
    client.wait_for_workers(2, timeout=240)
    assert len(before - set(client.run(os.getpid).values())) == 1


def test_a_chunks_memory_is_reused_only_once_no_view_of_it_is_left():
    shape, dtype = (2**18,), np.dtype(float)
    first = recycled_empty(shape, dtype)
    first[:] = 1
    address, view = first.ctypes.data, first[5:].reshape(-1, 1).T
    del first
    second = recycled_empty(shape, dtype)
    second[:] = 2
    assert (view == 1).all()
    del view
    assert recycled_empty(shape, dtype).ctypes.data == address

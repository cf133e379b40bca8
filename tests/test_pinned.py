"""Seeded values, on this processor and as two older ones would compute them."""

import json
import os
import platform
import subprocess
import sys

import numba
import numpy as np
import pytest
from numpy.lib.introspect import opt_func_info

import distkit
from distkit import Stream, kernels
from distkit._claims import OWN_PACKAGE
from distkit._registry import catalog
from distkit.numerics.alias import AliasTable
from tests.every_sampler import CASES, NAMES, PINNED, pin_of, sampler_of

PINS = json.loads(PINNED.read_text())
ADVICE = (
    "seeded values have changed. If that is meant, run `python -m tests.every_sampler` "
    "and record the change in docs/changelog.md"
)


def assert_pinned(name, got):
    expected = PINS[name]
    if isinstance(expected["checksum"], str):  # Words and counts.
        assert got == expected, ADVICE
        return
    # NumPy builds the quantile tables, so two of them may differ by their u_error of 1e-12.
    tolerance = 1e-10 if sampler_of(name).name == "table" else 1e-13
    assert got["values"] == pytest.approx(expected["values"], tolerance, tolerance), ADVICE
    assert got["checksum"] == pytest.approx(expected["checksum"], abs=1e3 * tolerance), ADVICE


def test_every_sampler_and_every_family_has_a_case():
    families = [entry.cls for entry in catalog.densities() if entry.package == OWN_PACKAGE]
    samplers = {entry.cls for entry in catalog._samplers if entry.package == OWN_PACKAGE}
    assert samplers
    assert samplers - {type(sampler_of(case)) for case in CASES} == set()
    densities = [made for case in CASES.values() if isinstance(made := case(), distkit.Density)]
    assert [f for f in families if not any(isinstance(d, f) for d in densities)] == []
    assert list(PINS) == list(NAMES), ADVICE


@pytest.mark.parametrize("name", NAMES)
def test_on_this_processor(name):
    assert_pinned(name, pin_of(name))


@pytest.mark.parametrize("weights", [[1] * 6, [1, 3, 3, 1], [0, 2, 1, 0, 4, 1]], ids=str)
def test_alias_draws_do_not_hinge_on_the_last_bits_of_the_weights(weights):
    draws = np.empty((20, 1000))
    for seed, row in enumerate(draws):
        noise = np.random.default_rng(seed).integers(-4, 5, len(weights)) * 2.0**-52
        AliasTable(weights * (1 + noise)).fill(Stream.from_rng(0).key, row)
    assert (draws == draws[0]).all()


# Other processors

# NumPy can disable only what it dispatches on: X86_V4 and the like from 2.4, AVX512F before.
SIMD = np.show_config(mode="dicts")["SIMD Extensions"]
OPTIONAL = SIMD.get("found", [])
AVX_512 = [group for group in OPTIONAL if group.startswith(("AVX512", "X86_V4"))]
HAS_AVX2 = platform.machine() in ("x86_64", "AMD64") and bool(
    {"AVX2", "X86_V3"} & {*OPTIONAL, *SIMD["baseline"]}
)

# Numba's name for it, OpenBLAS's, what NumPy must do without, and its widest registers.
PROCESSORS = {
    "avx2": ("haswell", "Haswell", AVX_512, "ymm"),
    "generic": ("generic", "Nehalem", OPTIONAL, "xmm"),
}


def report():
    """Print the pins as this process finds them, and the instructions that it used."""

    @numba.njit  # Uncached, since a cached function keeps no assembly.
    def double(x):
        kernels.store(x, 0, kernels.load(x, 0) * 2.0)

    double(np.ones(kernels.LANES))
    (assembly,) = double.inspect_asm().values()
    loops = [loop for function in opt_func_info().values() for loop in function.values()]
    found = {
        "registers": next(name for name in ("zmm", "ymm", "xmm") if f"%{name}" in assembly),
        "numpy": " ".join({loop["current"] for loop in loops}).replace("__", " ").split(),
        "pins": {name: pin_of(name) for name in NAMES},
    }
    print(json.dumps(found))


@pytest.fixture(scope="module", params=PROCESSORS)
def elsewhere(request):
    if not HAS_AVX2:
        pytest.skip("needs an x86-64 processor with AVX2")
    cpu, blas, disabled, registers = PROCESSORS[request.param]
    settings = {
        "NUMBA_CPU_NAME": cpu,
        "NUMBA_CPU_FEATURES": "",  # Or Numba adds the host's.
        "NPY_DISABLE_CPU_FEATURES": " ".join(disabled),
        "OPENBLAS_CORETYPE": blas,
    }
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", "from tests.test_pinned import report; report()"],
        cwd=PINNED.parents[1],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["registers"] == registers
    assert not set(found["numpy"]) & set(disabled)
    return found["pins"]


@pytest.mark.parametrize("name", NAMES)
def test_on_another_processor(elsewhere, name):
    assert_pinned(name, elsewhere[name])

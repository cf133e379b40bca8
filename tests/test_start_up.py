"""What a new process imports, and the kernel cache."""

import os
import subprocess
import sys

import distkit


def run(code, cwd=None, **environment):
    command = [sys.executable, "-B", "-W", "error", "-c", code]
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_first_draws_import_nothing_heavy():
    heavy = "{'scipy.stats', 'scipy.optimize', 'matplotlib', 'sklearn', 'hypothesis'}"
    assert (
        run(f"import distkit, sys; distkit.Gaussian().sample(); print({heavy} & set(sys.modules))")
        == "set()"
    )


def test_works_where_no_cache_folder_is_writable(tmp_path):
    (tmp_path / "file").touch()  # Not even root can make a folder inside a file.
    drawn = run(
        "import distkit; print(distkit.Cauchy().sample(rng=0))",
        NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache"),
        NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator",
    )
    assert float(drawn) == distkit.Cauchy().sample(rng=0)


def test_cache_is_used_and_sees_an_edit_to_a_helper_in_another_file(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from distkit.kernels import kernel\nfrom other import step\n"
        "@kernel\ndef f(x): return step(x)"
    )
    code = "from mine import f; print(f(1), len(f.stats.cache_hits))"
    for step, expected in (1, "2 0"), (1, "2 1"), (5, "6 0"):
        helper = f"from distkit.kernels import inline\n@inline\ndef step(x): return x + {step}"
        (tmp_path / "other.py").write_text(helper)
        assert run(code, cwd=tmp_path) == expected

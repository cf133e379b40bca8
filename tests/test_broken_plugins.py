"""Plugins that go wrong, each with real metadata on a temporary path, in a new process."""

import os
import subprocess
import sys

import pytest

PRELUDE = """
import distkit

def family(name, class_name="Flat"):
    body = {"name": name, "_support": lambda d: (0, 1), "_logpdf": lambda d, x: 0 * x}
    return type(class_name, (distkit.Density,), {**body, "__module__": __name__})

def sampler(name, applies_to):
    body = {"name": name, "applies_to": applies_to, "_transform": lambda s, u: 0 * u + 7}
    return type("Sevens", (distkit.TransformSampler,), {**body, "__module__": __name__})
"""


def hook(returned, name="distkit_densities", marker="@distkit.hookimpl"):
    return f"\n{marker}\ndef {name}():\n    return {returned}\n"


def run(folder, plugins, code):
    """The lines that `code` prints, with these packages installed."""
    for package, source in plugins.items():
        module = package.replace("-", "_") + "_module"
        (folder / f"{module}.py").write_text(PRELUDE + source)
        info = folder / f"{package.replace('-', '_')}-1.0.dist-info"
        info.mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[distkit]\nplugin = {module}\n")
    result = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


BROKEN = {
    "raises": ("raise RuntimeError('no licence')", "RuntimeError: no licence"),
    "exits": ("raise SystemExit(3)", "SystemExit"),
    "bad-syntax": ("def f(:", "SyntaxError"),
    "hook-raises": (hook("1 / 0"), "ZeroDivisionError"),
    "misspelt": (hook("[family('a')]", "distkit_densitys"), "Did you mean 'distkit_densities'"),
    "unmarked": (hook("[family('b')]", marker=""), "@distkit.hookimpl"),
    "misspelt-unmarked": (
        hook("[family('c')]") + hook("[]", "distkit_sampler", marker=""),
        "Did you mean 'distkit_samplers'",
    ),
    "one-unmarked": (
        hook("[family('d')]") + hook("[]", "distkit_samplers", marker=""),
        "distkit_samplers needs the marker",
    ),
    "no-hooks": ("", "returns a class"),
    "no-density": (hook("[int]"), "subclasses of Density, got <class 'int'>"),
    "instance": (hook("family('e')()"), "subclasses of Density, got Flat()"),
    "text": (hook("'flat'"), "subclasses of Density, got 'flat'"),
    "no-family": (hook("[sampler('s', 'gaussian')]", "distkit_samplers"), "applies_to must be"),
    "takes-alias": (hook("[family('Normal')]"), "Gaussian from scikit-distkit, which keeps it"),
    "takes-sampler": (
        hook("[sampler('box_muller', distkit.Gaussian)]", "distkit_samplers"),
        "from scikit-distkit, which keeps it",
    ),
    "takes-general": (
        hook("[sampler('bisection', distkit.Gaussian)]", "distkit_samplers"),
        "from scikit-distkit, which keeps it",
    ),
}
RIVALS = {
    name: hook("[family('shared')]") + hook("[sampler('twin', distkit.Cauchy)]", "distkit_samplers")
    for name in ("rival-one", "rival-two")
}
SOUND = {
    "sound": "Own = family('sound', 'Gaussian')"
    + hook("[Own]")
    + hook("[sampler('box_muller', Own)]", "distkit_samplers")
}
REPORT = """
import warnings, distkit
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always", distkit.PluginWarning)
    len(distkit.registry), len(distkit.registry)
for each in caught:
    print("warning", repr(str(each.message)))
taken = "box_muller", "bisection"
for label, call in {
    "sound": lambda: distkit.get("sound").sample(method="box_muller"),
    "builtin": lambda: (distkit.Gaussian.__module__, type(distkit.get("normal")).__module__),
    "sevens": lambda: [distkit.Gaussian().sample(method=m) == 7 for m in taken],
    "family": lambda: distkit.get("shared"),
    "sampler": lambda: distkit.Cauchy().sampler("twin"),
    "others": lambda: distkit.Cauchy().sampler("inversion").transform(0.5),
}.items():
    try:
        print(label, call())
    except ValueError as error:
        print(label, error)
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    plugins = {name: source for name, (source, _) in BROKEN.items()} | RIVALS | SOUND
    return run(tmp_path_factory.mktemp("site"), plugins, REPORT)


def line(report, label):
    (found,) = (each.removeprefix(f"{label} ") for each in report if each.startswith(label))
    return found


@pytest.mark.parametrize("package", BROKEN)
def test_a_broken_plugin_is_reported_once_by_its_package(report, package):
    (warning,) = (each for each in report if f"from {package} " in each)
    assert BROKEN[package][1] in warning.replace("\\'", "'")


def test_the_others_keep_working(report):
    assert not any("from sound" in each for each in report)
    assert line(report, "sound") == "7.0"
    assert line(report, "builtin").count("distkit_gaussian") == 2
    assert line(report, "sevens").count("False") == 2
    assert float(line(report, "others")) == 0


@pytest.mark.parametrize("label", ["family", "sampler"])
def test_a_name_that_two_packages_claim_raises_and_names_both(report, label):
    assert all(word in line(report, label) for word in ("claimed by both", *RIVALS))


@pytest.mark.parametrize("first", ["distkit", "early_module", "later_module"])
def test_a_plugin_may_use_a_built_in_family_while_it_is_imported(tmp_path, first):
    plugins = {
        "early": "class Wide(distkit.Gaussian):\n    name = 'wide'" + hook("[Wide]"),
        "later": "from early_module import Wide\nclass Wider(Wide):\n    name = 'wider'"
        + hook("[Wider]"),
    }
    code = f"import warnings; warnings.simplefilter('error'); import {first}, distkit\n"
    code += "print(distkit.get('wide', loc=1).mean(), distkit.Wider(2).mean())"
    assert run(tmp_path, plugins, code) == ["1.0 2.0"]


def test_a_warning_that_raises_takes_no_other_plugin_down(tmp_path):
    plugins = {f"user{k}": "distkit.get('normal')" + hook(f"[family('user{k}')]") for k in (1, 3)}
    code = """
import warnings, distkit
warnings.simplefilter("error")
try:
    distkit.Gaussian
except distkit.PluginWarning as warning:
    print("user2" in str(warning), "user1" in distkit.registry, "user3" in distkit.registry)
"""
    assert run(tmp_path, plugins | {"user2": "1 / 0"}, code) == ["True True True"]

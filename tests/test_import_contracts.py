"""`lint-imports` checks the direction of imports, but only in the packages that it is told of."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_contracts_cover_every_plugin():
    config = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    plugins = {path.parent.name for path in ROOT.glob("plugins/*/__init__.py")}
    assert set(config["root_packages"]) == {"distkit", *plugins}

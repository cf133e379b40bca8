"""The hooks that a plugin implements, and loading one from its entry point."""

import difflib
import inspect
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy

from distkit._text import suggestion

hookimpl = pluggy.HookimplMarker("distkit")
"""Marks `distkit_densities` or `distkit_samplers` in a plugin's module."""

_hookspec = pluggy.HookspecMarker("distkit")


class _Hooks:
    @_hookspec
    def distkit_densities(self) -> Any:
        """Return the plugin's `Density` classes."""

    @_hookspec
    def distkit_samplers(self) -> Any:
        """Return the plugin's `Sampler` classes."""


DENSITIES = "distkit_densities"
_HOOKS = DENSITIES, "distkit_samplers"


@dataclass(eq=False)
class Plugin:
    entry_point: EntryPoint
    package: str

    def is_being_imported(self) -> bool:
        parts = self.entry_point.module.split(".")
        modules = (sys.modules.get(".".join(parts[: n + 1])) for n in range(len(parts)))
        return any(getattr(getattr(m, "__spec__", None), "_initializing", False) for m in modules)

    def classes(self) -> list[tuple[str, Any]]:
        """Import the plugin, and pair all that its hooks return with the name of the hook."""
        manager = pluggy.PluginManager("distkit")  # One each, so that a failure stays its own.
        manager.add_hookspecs(_Hooks)
        module = self.entry_point.load()
        _refuse_near_misses(module, manager)
        manager.register(module, self.entry_point.name)
        found = []
        for hook in _HOOKS:
            for result in getattr(manager.hook, hook)():
                many = isinstance(result, Iterable) and not isinstance(result, str)
                found += [(hook, cls) for cls in (result if many else [result])]
        if not found:
            hooks = " or ".join(_HOOKS)
            raise ValueError(f"no {hooks}, marked with @distkit.hookimpl, returns a class")
        return found

    def __str__(self) -> str:
        return f"the distkit plugin {self.entry_point.value!r} from {self.package}"


def _refuse_near_misses(module: Any, manager: pluggy.PluginManager) -> None:
    """Raise for a function that was meant as a hook, and would never be called."""
    for name, _ in inspect.getmembers(module, inspect.isroutine):
        options = manager.parse_hookimpl_opts(module, name)
        if options is None and name in _HOOKS:
            raise ValueError(f"{name} needs the marker @distkit.hookimpl")
        if options is None:
            meant = name.startswith("dis") and any(difflib.get_close_matches(name, _HOOKS, 1, 0.8))
        else:
            meant = (options.get("specname") or name) not in _HOOKS and not options["optionalhook"]
        if meant:
            raise ValueError(f"there is no hook {name!r}. {suggestion(name, _HOOKS)}")


def installed_plugins() -> list[Plugin]:
    points = entry_points(group="distkit")
    # Reading a package's name parses its whole metadata, so do it once for each.
    names = {dist: dist.name for dist in {point.dist for point in points} if dist}
    return [Plugin(point, names[point.dist] if point.dist else point.module) for point in points]

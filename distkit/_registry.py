"""Loading the classes that plugins provide, and finding them by name."""

import threading
import warnings
from typing import Any, TypeVar

from distkit._claims import OWN_PACKAGE, Entry, add_installed, add_registered, only, sampler_class
from distkit._plugins import DENSITIES, Plugin, installed_plugins
from distkit._text import UnknownNameError, folded, suggestion

C = TypeVar("C", bound=type)


class PluginWarning(UserWarning):
    """A plugin failed to load, or one of its names was ignored."""


class Catalog:
    """Every density and sampler class known to this process."""

    def __init__(self) -> None:
        self.bases: dict[str, type] = {}  # The class that each hook's results must extend.
        self._unlisted: dict[str, Any] = {}
        self._densities: list[Entry] = []
        self._samplers: list[Entry] = []
        self._samplers_by_family: dict[type, dict[str, Any]] = {}
        self._waiting: list[Plugin] | None = None
        self._loading = 0  # How many plugins are being loaded, each from within the last.
        self._problems: list[str] = []
        self._lock = threading.RLock()

    def densities(self) -> list[Entry]:
        self._load()
        return self._densities

    def density(self, name: str) -> Entry:
        """The family with this name or alias."""
        key = folded(name)
        found = [entry for entry in self.densities() if key in entry.names]
        if not found:
            known = [n for e in self._densities for n in (e.cls.name, *e.cls.aliases)]
            raise UnknownNameError(f"no family is called {name!r}. {suggestion(name, known)}")
        return only(found, f"the name {name!r}")

    def density_class(self, class_name: str) -> Any:
        """The family whose class has this name, or None."""
        for sparing in True, False:
            self._load(sparing)
            found = [entry for entry in self._densities if entry.cls.__name__ == class_name]
            if own := [entry for entry in found if entry.package == OWN_PACKAGE]:
                return own[0].cls
        return only(found, f"the class name {class_name!r}").cls if found else None

    def unlisted(self, cls: C) -> C:
        """Mark a built-in density that a method or function builds, and that `get` doesn't."""
        self._unlisted[vars(cls)["name"]] = cls
        return cls

    def built_in(self, name: str) -> Any:
        """distkit's own density class of exactly this name, listed or not; or None."""
        if name in self._unlisted:
            return self._unlisted[name]
        self._load(sparing=True)
        own = (entry.cls for entry in self._densities if entry.package == OWN_PACKAGE)
        return next((cls for cls in own if cls.name == name), None)

    def is_built_in(self, sampler: type) -> bool:
        self._load(sparing=True)
        return Entry(sampler, OWN_PACKAGE) in self._samplers

    def samplers_for(self, family: type) -> dict[str, Any]:
        """The family's sampler classes by folded name, the most specific first."""
        if family in self._samplers_by_family and not self._waiting:
            return self._samplers_by_family[family]
        with self._lock:
            self._load()
            nearest: dict[str, list[Entry]] = {}
            for base in family.__mro__:
                here: dict[str, list[Entry]] = {}
                for entry in self._samplers:
                    if base in entry.families and entry.cls._serves(family):
                        here.setdefault(folded(entry.cls.name), []).append(entry)
                nearest |= {name: claims for name, claims in here.items() if name not in nearest}
            found = {name: sampler_class(claims) for name, claims in nearest.items()}
            self._samplers_by_family[family] = found
            return found

    def register(self, cls: Any) -> None:
        with self._lock:
            self._load()
            hook = next((h for h, base in self.bases.items() if _extends(cls, base)), None)
            if hook is None:
                raise TypeError(f"register takes a subclass of Density or Sampler, got {cls!r}")
            self._check(cls, hook)
            add_registered(Entry(cls, None), self._entries(hook))
            self._samplers_by_family = {}

    def _load(self, sparing: bool = False) -> None:
        """Load the plugins that are waiting.

        If `sparing`, only the built-in ones while a plugin is half imported: another may import it.
        """
        with self._lock:
            if self._waiting is None:
                self._waiting = sorted(installed_plugins(), key=lambda p: p.package != OWN_PACKAGE)
            # A plugin that looks something up while it is being imported has no hooks yet.
            ready = [plugin for plugin in self._waiting if not plugin.is_being_imported()]
            if sparing and (self._loading or ready != self._waiting):
                ready = [plugin for plugin in ready if plugin.package == OWN_PACKAGE]
            for plugin in ready:
                if plugin in self._waiting:
                    self._waiting.remove(plugin)
                    self._load_one(plugin)
            # Last, and outside any plugin's import, since a warning may be set to raise.
            if self._loading:
                return
            problems, self._problems = self._problems, []
        for problem in problems:
            warnings.warn(problem, PluginWarning, stacklevel=4)

    def _load_one(self, plugin: Plugin) -> None:
        self._loading += 1
        try:
            provided = plugin.classes()
            for hook, cls in provided:
                self._check(cls, hook)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            self._problems.append(f"{plugin} failed to load, and is left out: {cause}")
        else:
            for hook, cls in provided:
                self._problems += add_installed(Entry(cls, plugin.package), self._entries(hook))
            self._samplers_by_family = {}
        finally:
            self._loading -= 1

    def _entries(self, hook: str) -> list[Entry]:
        return self._densities if hook == DENSITIES else self._samplers

    def _check(self, cls: Any, hook: str) -> None:
        if not _extends(cls, self.bases[hook]):
            raise TypeError(
                f"{hook} must return subclasses of {self.bases[hook].__name__}, got {cls!r}"
            )
        if not isinstance(getattr(cls, "name", None), str):
            raise TypeError(f"{cls.__name__} needs a class attribute `name`, a string")
        if missing := sorted(cls.__abstractmethods__):
            raise TypeError(f"{cls.__name__} must define {', '.join(missing)}")
        if hook == DENSITIES:
            if isinstance(cls.aliases, str):
                raise TypeError(f"{cls.__name__}.aliases must be a tuple of names, not a string")
        elif not all(
            _extends(f, self.bases[DENSITIES]) for f in Entry(cls, None).families or [None]
        ):
            raise TypeError(
                f"{cls.__name__}.applies_to must be a Density class, or a tuple of them"
            )


def _extends(cls: Any, base: type) -> bool:
    return isinstance(cls, type) and issubclass(cls, base)


catalog = Catalog()

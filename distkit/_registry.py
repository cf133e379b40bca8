"""Finding the classes that plugins provide, and deciding which one a name means."""

import threading
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from distkit._plugins import Plugin, installed_plugins
from distkit._text import UnknownNameError, folded, suggestion

OWN_PACKAGE = "scikit-distkit"


class PluginWarning(UserWarning):
    """A plugin failed to load, or one of its names was ignored."""


@dataclass(frozen=True)
class Entry:
    """A class, and the package that provides it: None if it came through `register`."""

    cls: Any
    package: str | None

    @property
    def provider(self) -> str:
        return self.package or f"{self.cls.__module__} (registered)"

    @cached_property
    def names(self) -> set[str]:
        """The folded names that it claims."""
        return {folded(name) for name in (self.cls.name, *getattr(self.cls, "aliases", ()))}

    @property
    def families(self) -> tuple[type, ...]:
        """The classes that a sampler applies to."""
        applies_to = self.cls.applies_to
        return applies_to if isinstance(applies_to, tuple) else (applies_to,)


class Catalog:
    """Every density and sampler class known to this process."""

    def __init__(self) -> None:
        self.bases: dict[str, type] = {}  # The class that each hook's results must extend.
        self._densities: list[Entry] = []
        self._samplers: list[Entry] = []
        self._waiting: list[Plugin] | None = None
        self._lock = threading.RLock()
        self._samplers_by_family: dict[type, dict[str, Any]] = {}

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
        return _only(found, f"the name {name!r}")

    def density_class(self, class_name: str) -> Any:
        """The family whose class has this name, or None."""
        found = [entry for entry in self.densities() if entry.cls.__name__ == class_name]
        found = [entry for entry in found if entry.package == OWN_PACKAGE] or found
        return _only(found, f"the class name {class_name!r}").cls if found else None

    def samplers_for(self, family: type) -> dict[str, Any]:
        """The family's sampler classes by folded name, the most specific first."""
        if family in self._samplers_by_family and not self._waiting:
            return self._samplers_by_family[family]
        with self._lock:
            self._load()
            ranked: dict[str, dict[int, list[Entry]]] = {}
            for depth, base in enumerate(family.__mro__):
                for entry in self._samplers:
                    if base in entry.families and entry.cls._serves(family):
                        by_depth = ranked.setdefault(folded(entry.cls.name), {})
                        by_depth.setdefault(depth, []).append(entry)
            found = {
                name: _sampler_class(by_depth[min(by_depth)]) for name, by_depth in ranked.items()
            }
            self._samplers_by_family[family] = found
            return found

    def register(self, cls: Any) -> None:
        with self._lock:
            self._load()
            hook = next((h for h, base in self.bases.items() if _extends(cls, base)), None)
            if hook is None:
                raise TypeError(f"register takes a subclass of Density or Sampler, got {cls!r}")
            self._check(cls, hook)
            entry, entries = Entry(cls, None), self._entries(hook)
            if any(other.cls is cls for other in entries):
                return
            rivals = self._rivals(entry, hook)
            for rival in rivals:
                if rival.package is not None or rival.cls.__module__ != cls.__module__:
                    raise ValueError(f"{_clash(entry, rival)}; choose another name")
            for old in [e for e in entries if e in rivals or _redefines(entry, e)]:
                entries.remove(old)
            self._add(entry, hook)

    def _load(self) -> None:
        with self._lock:
            if self._waiting is None:
                self._waiting = sorted(installed_plugins(), key=lambda p: p.package != OWN_PACKAGE)
            problems: list[str] = []
            # A plugin that looks something up while it is being imported has no hooks yet.
            while plugin := next((p for p in self._waiting if not p.is_being_imported()), None):
                self._waiting.remove(plugin)
                problems += self._load_one(plugin)
        for problem in problems:  # Last, since a warning may be set to raise.
            warnings.warn(problem, PluginWarning, stacklevel=4)

    def _load_one(self, plugin: Plugin) -> Iterable[str]:
        try:
            provided = plugin.classes()
            for hook, cls in provided:
                self._check(cls, hook)
        except (Exception, SystemExit) as error:
            yield f"{plugin} failed to load, and is left out: {type(error).__name__}: {error}"
            return
        for hook, cls in provided:
            entry = Entry(cls, plugin.package)
            # A class may be registered by its decorator as well as by its hook.
            entries = self._entries(hook)
            entries[:] = [e for e in entries if e.cls is not cls or e.package is not None]
            if any(other.cls is cls for other in entries):
                continue
            rivals = self._rivals(entry, hook)
            senior = [r for r in rivals if r.package == OWN_PACKAGE or _serves_own_family(r)]
            if senior:
                yield f"{_clash(entry, senior[0])}, which keeps it"
                continue
            for rival in rivals:
                if _serves_own_family(entry):
                    entries.remove(rival)
                    yield f"{_clash(rival, entry)}, which keeps it"
                else:
                    yield f"{_clash(entry, rival)}, so looking it up raises"
            self._add(entry, hook)

    def _entries(self, hook: str) -> list[Entry]:
        return self._densities if hook == "distkit_densities" else self._samplers

    def _add(self, entry: Entry, hook: str) -> None:
        self._entries(hook).append(entry)
        self._samplers_by_family = {}

    def _check(self, cls: Any, hook: str) -> None:
        if not _extends(cls, self.bases[hook]):
            raise TypeError(
                f"{hook} must return subclasses of {self.bases[hook].__name__}, got {cls!r}"
            )
        if not isinstance(getattr(cls, "name", None), str):
            raise TypeError(f"{cls.__name__} needs a class attribute `name`, a string")
        if cls.__abstractmethods__:
            raise TypeError(
                f"{cls.__name__} must define {', '.join(sorted(cls.__abstractmethods__))}"
            )
        if hook == "distkit_densities":
            if isinstance(cls.aliases, str):
                raise TypeError(f"{cls.__name__}.aliases must be a tuple of names, not a string")
            return
        families = Entry(cls, None).families if hasattr(cls, "applies_to") else (None,)
        if not all(_extends(family, self.bases["distkit_densities"]) for family in families):
            raise TypeError(
                f"{cls.__name__}.applies_to must be a Density class, or a tuple of them"
            )

    def _rivals(self, entry: Entry, hook: str) -> list[Entry]:
        """The entries that claim one of its names; for a sampler, within one family."""
        rivals = [other for other in self._entries(hook) if other.names & entry.names]
        if hook == "distkit_densities":
            return rivals
        return [other for other in rivals if _compete(entry, other)]


def _extends(cls: Any, base: type) -> bool:
    return isinstance(cls, type) and issubclass(cls, base)


def _root(cls: type) -> str:
    return cls.__module__.partition(".")[0]


def _serves_own_family(entry: Entry) -> bool:
    is_sampler = hasattr(entry.cls, "applies_to")
    return is_sampler and all(_root(family) == _root(entry.cls) for family in entry.families)


def _compete(a: Entry, b: Entry) -> bool:
    """Whether two samplers meet in a family, other than by its author refining a general one."""

    def refines(narrow: Entry, family: type, general: type) -> bool:
        own = narrow.package == OWN_PACKAGE or _root(family) == _root(narrow.cls)
        return own and family is not general and issubclass(family, general)

    return any(
        (issubclass(f, g) or issubclass(g, f)) and not (refines(a, f, g) or refines(b, g, f))
        for f in a.families
        for g in b.families
    )


def _redefines(new: Entry, old: Entry) -> bool:
    same = all(getattr(new.cls, a) == getattr(old.cls, a) for a in ("__module__", "__qualname__"))
    return same and old.package is None and "<locals>" not in new.cls.__qualname__


def _clash(entry: Entry, rival: Entry) -> str:
    name = min(entry.names & rival.names)
    first, second = (f"{each.cls.__name__} from {each.provider}" for each in (entry, rival))
    return f"{first} claims the name {name!r}, as does {second}"


def _ambiguity(found: list[Entry], what: str) -> ValueError:
    claims = " and ".join(f"{e.provider} ({e.cls.__module__}.{e.cls.__name__})" for e in found)
    return ValueError(f"{what} is claimed by both {claims}. Import the class that you mean.")


def _only(found: list[Entry], what: str) -> Entry:
    if len(found) > 1:
        raise _ambiguity(found, what)
    return found[0]


@dataclass
class _Contested:
    """Stands in for samplers that share a name, so that the family's others still work."""

    name: str
    claims: list[Entry]

    def __call__(self, density: Any, **options: Any) -> None:
        raise _ambiguity(self.claims, f"the sampler name {self.name!r}")

    def _is_ready_for(self, density: Any) -> bool:
        return False


def _sampler_class(found: list[Entry]) -> Any:
    return found[0].cls if len(found) == 1 else _Contested(found[0].cls.name, found)


catalog = Catalog()

"""Who gets a name that several classes claim."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from distkit._cached import cached_property
from distkit._text import folded

OWN_PACKAGE = "scikit-distkit"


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
        """The folded names that it claims. The aliases of a family it extends are not its own."""
        return {folded(name) for name in (self.cls.name, *vars(self.cls).get("aliases", ()))}

    @property
    def families(self) -> tuple[type, ...]:
        """The classes that a sampler applies to. A density has none."""
        applies_to = getattr(self.cls, "applies_to", ())
        return applies_to if isinstance(applies_to, tuple) else (applies_to,)

    def rivals(self, others: list["Entry"]) -> list["Entry"]:
        """Those that claim one of its names; for a sampler, within one family."""
        namesakes = [other for other in others if other.names & self.names]
        return [other for other in namesakes if not self.families or self._meets(other)]

    def _meets(self, other: "Entry") -> bool:
        """Whether two samplers share a family, other than by its author refining a general one."""
        return any(
            (issubclass(f, g) or issubclass(g, f))
            and not (self._refines(f, g) or other._refines(g, f))
            for f in self.families
            for g in other.families
        )

    def _refines(self, family: type, general: type) -> bool:
        own = self.package == OWN_PACKAGE or _root(family) == _root(self.cls)
        return own and family is not general and issubclass(family, general)

    @property
    def is_senior(self) -> bool:
        """Whether it wins a clash: it is built in, or a sampler by its families' own author."""
        return self.package == OWN_PACKAGE or {*map(_root, self.families)} == {_root(self.cls)}


def add_installed(entry: Entry, entries: list[Entry]) -> Iterator[str]:
    """Add a plugin's class unless a senior one has its name, and yield a warning for each clash."""
    # A class may be registered by its decorator as well as by its hook.
    entries[:] = [e for e in entries if e.cls is not entry.cls or e.package is not None]
    if any(other.cls is entry.cls for other in entries):
        return
    rivals = entry.rivals(entries)
    if senior := next((rival for rival in rivals if rival.is_senior), None):
        yield f"{_clash(entry, senior)}, which keeps it"
        return
    for rival in rivals:
        if entry.is_senior:
            entries.remove(rival)
            yield f"{_clash(rival, entry)}, which keeps it"
        else:
            yield f"{_clash(entry, rival)}, so looking it up raises"
    entries.append(entry)


def add_registered(entry: Entry, entries: list[Entry]) -> None:
    """Add a class from `register`, in place of what its module registered under that name."""
    if any(other.cls is entry.cls for other in entries):
        return
    rivals = entry.rivals(entries)
    for rival in rivals:
        if rival.package is not None or rival.cls.__module__ != entry.cls.__module__:
            raise ValueError(f"{_clash(entry, rival)}; choose another name")
    entries[:] = [*(e for e in entries if e not in rivals and not _redefines(entry, e)), entry]


def only(found: list[Entry], what: str) -> Entry:
    """The one entry, or an error that names all the packages."""
    if len(found) > 1:
        claims = " and ".join(f"{e.provider} ({e.cls.__module__}.{e.cls.__name__})" for e in found)
        raise ValueError(f"{what} is claimed by both {claims}. Import the class that you mean.")
    return found[0]


def sampler_class(found: list[Entry]) -> Any:
    return found[0].cls if len(found) == 1 else _Contested(found[0].cls.name, found)


@dataclass
class _Contested:
    """Stands in for samplers that share a name, so that the family's others still work."""

    name: str
    claims: list[Entry]

    def __call__(self, density: Any, **options: Any) -> None:
        only(self.claims, f"the sampler name {self.name!r}")

    def _is_ready_for(self, density: Any) -> bool:
        return False


def _root(cls: type) -> str:
    return cls.__module__.partition(".")[0]


def _redefines(new: Entry, old: Entry) -> bool:
    same = all(getattr(new.cls, a) == getattr(old.cls, a) for a in ("__module__", "__qualname__"))
    return same and old.package is None and "<locals>" not in new.cls.__qualname__


def _clash(entry: Entry, rival: Entry) -> str:
    name = min(entry.names & rival.names)
    first, second = (f"{each.cls.__name__} from {each.provider}" for each in (entry, rival))
    return f"{first} claims the name {name!r}, as does {second}"

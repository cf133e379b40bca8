"""The registry as users see it."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from distkit._claims import Entry
from distkit._density import Density
from distkit._parameters import REQUIRED
from distkit._registry import catalog
from distkit._sampler import Sampler
from distkit._text import folded

C = TypeVar("C", bound=type[Density] | type[Sampler])

catalog.bases.update(distkit_densities=Density, distkit_samplers=Sampler)


class Registry(Mapping[str, type[Density]]):
    """A read-only mapping from each family's name to its class. It prints as a table."""

    def __getitem__(self, name: str) -> type[Density]:
        cls: type[Density] = catalog.density(name).cls
        return cls

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and any(folded(name) in e.names for e in catalog.densities())

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({entry.cls.name for entry in catalog.densities()}))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        rows = [("name", "parameters", "samplers", "package")]
        rows += sorted(map(_row, catalog.densities()))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _row(entry: Entry) -> tuple[str, str, str, str]:
    fields = [(name, field) for name, field in entry.cls._fields.items() if name != "fixed"]
    parameters = [n if f.default is REQUIRED else f"{n}={f.default!r}" for n, f in fields]
    try:
        samplers = entry.cls().samplers()
    except (TypeError, ValueError):  # It has no default instance to ask.
        samplers = [each.name for each in catalog.samplers_for(entry.cls).values()]
    return entry.cls.name, ", ".join(parameters), ", ".join(samplers), entry.provider


registry = Registry()


def get(name: str, /, **params: Any) -> Any:
    """Build a density of the family with this name. Case, spaces and hyphens don't matter.

    Examples
    --------
    >>> import distkit
    >>> distkit.get("Normal", scale=2)
    Gaussian(loc=0.0, scale=2.0)
    """
    return registry[name](**params)


def register(cls: C) -> C:
    """Add a density or sampler class in this process, and return it, so this also decorates.

    It replaces a class that the same module registered under the same name, as when a notebook
    cell runs again. Any other name in use raises `ValueError`.
    """
    catalog.register(cls)
    return cls

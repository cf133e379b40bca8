"""What a pickle holds: a call to one of these two functions, with public values alone.

Stored pickles name this module and these functions, so they keep their names and arguments.
A built-in class goes by its `name`, which leaves it free to move. Any other goes as itself.
"""

from typing import Any

from distkit._registry import catalog


def density(family: str | type, params: dict[str, Any]) -> Any:
    cls = catalog.built_in(family) if isinstance(family, str) else family
    if cls is None:
        raise ValueError(f"this pickle holds a {family!r} density, which needs a newer distkit")
    return cls(**params)


def sampler(method: str | type, of: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return (
        of.sampler(method, **options) if isinstance(method, str) else method(of, *args, **options)
    )


def reduced_density(each: Any) -> tuple[Any, ...]:
    cls = each._public_class()
    name = getattr(cls, "name", "")
    return density, (name if catalog.built_in(name) is cls else cls, each.get_params(deep=False))


def reduced_sampler(each: Any) -> tuple[Any, ...]:
    cls, (args, options) = type(each), each._options
    by_name = catalog.is_built_in(cls) and cls in catalog.samplers_for(type(each.density)).values()
    return sampler, (cls.name if by_name else cls, each.density, args, options)

"""What composites share: each has a twin class, which it becomes when its parts are discrete."""

from typing import Any

from distkit._density import Density
from distkit._discrete import DiscreteDensity
from distkit._estimator import Free
from distkit.fitting import Observations


class Composite(Density):
    @classmethod
    def _variant(cls, state: dict[str, Any]) -> Any:
        parts = [
            p for name, field in cls._fields.items() for p in field.parts(state[name]).values()
        ]
        discrete = [isinstance(part, DiscreteDensity) for part in parts]
        plain = cls._public_class()
        if not any(discrete):
            return plain
        twins = [twin for twin in plain.__subclasses__() if issubclass(twin, DiscreteDensity)]
        if not (twins and all(discrete)):
            rule = (
                "all discrete or all continuous, or the sum has no density"
                if twins
                else "continuous"
            )
            raise ValueError(
                f"{plain.__name__}: the parts must be {rule}; got {parts[discrete.index(True)]!r}"
            )
        return twins[0]

    @classmethod
    def _public_class(cls) -> Any:
        return cls.__bases__[0] if issubclass(cls, DiscreteDensity) else cls


def fitted_part(part: Density, prefix: str, data: Observations, free: Free) -> dict[str, Any]:
    """The best values for those free parameters that belong to one part, by their full names."""
    own = {
        name.removeprefix(prefix): field for name, field in free.items() if name.startswith(prefix)
    }
    values = part._fitted(data, own).get_params()
    return {prefix + name: values[name] for name in own}

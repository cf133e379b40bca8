"""Objects that are defined by their declared parameters, as scikit-learn expects."""

import inspect
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np

from distkit._checks import common_shape
from distkit._parameters import (
    REQUIRED,
    Field,
    NumericField,
    Rearrange,
    parameter,
    require,
    setting,
)
from distkit._parts import part as part_field
from distkit._text import suggestion
from distkit._types import Shape, Values


@dataclass_transform(field_specifiers=(parameter, part_field, setting), eq_default=False)
class Parameterized:
    """Gives a class with declared parameters its constructor, `get_params` and `set_params`.

    An instance holds its parameters and a frozen twin, which does all the work and keeps all the
    caches. Changing a parameter replaces the twin, so nothing that was derived can go stale.
    """

    name: ClassVar[str]
    _fields: ClassVar[dict[str, Field]] = {}
    _positional: ClassVar[tuple[str, ...]] = ()
    _numeric: ClassVar[tuple[str, ...]] = ()
    __signature__: ClassVar[inspect.Signature]

    _shape: Shape
    _twin: Any = None
    # For a rearranged batch: the batch it came from, whose tables it shares, and how.
    _origin: tuple[Self, Rearrange] | None = None

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Field)}
        fields = {n: f for base in cls.__bases__ for n, f in getattr(base, "_fields", {}).items()}
        inherited_options = {n: f for n, f in fields.items() if f.kw_only and n not in own}
        fields = {n: f for n, f in fields.items() if n not in inherited_options} | own
        cls._fields = dict(sorted((fields | inherited_options).items(), key=lambda f: f[1].kw_only))
        cls._positional = tuple(name for name, field in cls._fields.items() if not field.kw_only)
        cls._numeric = tuple(n for n, field in cls._fields.items() if type(field) is NumericField)
        kinds = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
        cls.__signature__ = inspect.Signature(
            [
                inspect.Parameter(n, kinds[f.kw_only], default=f.default)
                for n, f in cls._fields.items()
            ],
            __validate_parameters__=False,
        )

    def __init__(self, *args: Any, **given: Any) -> None:
        cls = type(self)
        owner = cls.__name__
        if args:
            if len(args) > len(cls._positional) or not given.keys().isdisjoint(
                cls._positional[: len(args)]
            ):
                problem = f"can't take {args} and {given}: name each parameter, once"
                raise TypeError(f"{owner}{cls.__signature__} {problem}")
            given.update(zip(cls._positional, args, strict=False))
        state: dict[str, Any] = {}
        shape: Shape = ()
        for name, field in cls._fields.items():
            value = given.pop(name, field.default)
            if value is REQUIRED:
                raise TypeError(f"{owner} needs the parameter {name!r}")
            state[name] = value = field.convert(value, owner, name)
            if (own := field.shape(value)) and own != shape:
                shape = self._broadcast(shape, own, name)
        for name in given:
            raise TypeError(self._no_parameter(name, cls._fields))
        state["_shape"] = shape
        if (variant := cls._variant(state)) is not cls:
            self.__class__ = variant
        twin = self._holding(state)
        twin._check_names()
        twin._validate()
        self.__dict__.update(state, _twin=twin)

    @classmethod
    def _variant(cls, state: dict[str, Any]) -> Any:
        """The class that an object with these parameters takes on."""
        return cls

    @classmethod
    def _public_class(cls) -> Any:
        """The class whose constructor users call to get this one."""
        return cls

    def _broadcast(self, shape: Shape, own: Shape, name: str) -> Shape:
        try:
            return common_shape(shape, own)
        except ValueError:
            problem = f"has shape {own}, which doesn't broadcast with the others' {shape}"
            raise ValueError(f"{type(self).__name__}: {name} {problem}") from None

    def _no_parameter(self, name: str, known: Any) -> str:
        return f"{type(self).__name__} has no parameter {name!r}. {suggestion(name, known)}"

    @classmethod
    def _holding(cls, state: dict[str, Any]) -> Self:
        frozen = object.__new__(cls)
        frozen.__dict__.update(state)
        return frozen

    @property
    def _frozen(self) -> Self:
        """This object with the parameters now in effect, for good."""
        twin: Self | None = self._twin
        return self if twin is None else twin

    def _check_names(self) -> None:
        """Check the options that name parameters."""

    def _validate(self) -> None:
        """Hook: check the rules that join parameters, with `_require`."""

    def _require(self, valid: Values, rule: str, value: Values, **context: Values) -> None:
        """Raise `ValueError` unless `valid` holds, naming the rule and the value that breaks it."""
        require(valid, type(self).__name__, rule, value, **context)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments. With `deep`, those of its parts too, as `part__name`."""
        params = {name: self.__dict__[name] for name in self._fields}
        if deep:
            for name, field in self._fields.items():
                for suffix, part in field.parts(params[name]).items():
                    params[name + suffix] = part
                    params |= {f"{name}{suffix}__{k}": v for k, v in part.get_params().items()}
        return params

    def _width(self) -> int:
        """How many numbers the array parameters hold for each element."""
        return sum(field.width(self.__dict__[name]) for name, field in self._fields.items())

    def _numbers(self) -> tuple[Any, ...]:
        """The numeric parameters in their declared order, as kernels take them."""
        return tuple(map(self.__dict__.__getitem__, self._numeric))

    def set_params(self, **params: Any) -> Self:
        """Change parameters, all or none, and return this object."""
        self._refuse_if_frozen()
        changed = self._replaced(params)
        self.__class__, self.__dict__ = changed.__class__, changed.__dict__
        return self

    def _replaced(self, changes: dict[str, Any]) -> Self:
        """A new object with some parameters changed, nested ones included."""
        state = self.__dict__
        params = {name: changes.get(name, state[name]) for name in self._fields}
        if changes.keys() <= params.keys():
            return type(self)(**params)
        nested = {name: value for name, value in changes.items() if name not in params}
        for name, field in self._fields.items():
            if not any(key.startswith(f"{name}__") for key in nested):
                continue
            parts = field.parts(field.convert(params[name], type(self).__name__, name))
            for suffix, part in parts.items():
                prefix = f"{name}{suffix}__"
                inner = {k[len(prefix) :]: nested.pop(k) for k in [*nested] if k.startswith(prefix)}
                part = nested.pop(name + suffix, part)
                parts[suffix] = part._replaced(inner) if inner else part
            if parts:
                params[name] = field.from_parts(parts)
        for name in nested:
            raise ValueError(self._no_parameter(name, self.get_params()))
        return type(self)(**params)

    def _refuse_if_frozen(self) -> None:
        if self._twin is None:
            raise ValueError(
                f"{self!r} is part of a sampler or of another density, and can't change. "
                "Use the outer density's set_params, or change a copy."
            )

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._fields:
            self.set_params(**{name: value})
        elif name.startswith("_") or (self._twin is None and not hasattr(type(self), name)):
            object.__setattr__(self, name, value)  # Private state, or a hook's own.
        else:
            raise AttributeError(self._no_parameter(name, self._fields))

    def _rearranged(self, rearrange: Rearrange, shape: Shape) -> Self:
        """A frozen object of batch shape `shape`, with `rearrange` applied to array parameters."""
        if not self._shape:
            return self._frozen
        fields = self._fields.items()
        state = {n: field.rearranged(self.__dict__[n], rearrange, shape) for n, field in fields}
        if shape == self._shape and all(v is self.__dict__[n] for n, v in state.items()):
            return self._frozen  # With all that it has cached.
        return self._holding(state | {"_shape": shape, "_origin": (self._frozen, rearrange)})

    def __repr__(self) -> str:
        params = self.get_params(deep=False).items()
        return f"{self._public_class().__name__}({', '.join(f'{n}={show(v)}' for n, v in params)})"


def show(value: Any) -> str:
    if isinstance(value, tuple) and len(value) > 12:
        return f"({value[0]!r}, {value[1]!r}, ... {len(value) - 3} more ..., {value[-1]!r})"
    if isinstance(value, np.ndarray | np.generic):
        if value.size <= 12:
            return repr(value.tolist())
        return " ".join(np.array2string(np.asarray(value), threshold=12, separator=", ").split())
    return repr(value)

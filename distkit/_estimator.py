"""A density as a scikit-learn estimator."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from distkit._cached import cached_property
from distkit._formulas import Formulas
from distkit._parameterized import show
from distkit._parameters import Field, NumericField, setting
from distkit._pickles import reduced_density
from distkit._types import Values
from distkit.fitting import NoMaximumError, Observations, maximise
from distkit.fitting._coordinates import free_paths
from distkit.fitting._observations import column, require_finite
from distkit.fitting._possible import impossible_value, require_possible

Free = dict[str, NumericField]
"""The parameters that a fit may change, by name."""


@dataclass(frozen=True, kw_only=True)
class _Names(Field):
    def convert(self, value: Any, owner: str, name: str) -> tuple[str, ...]:
        if value is self.default or value is None:
            return ()
        names = (value,) if isinstance(value, str) else value
        if (
            isinstance(names, dict)
            or not np.iterable(names)
            or not all(isinstance(n, str) for n in names)
        ):
            rule = "must be names of parameters, whose values go in the usual arguments"
            raise ValueError(f"{owner}: {name} {rule}, got {value!r}")
        return tuple(map(str, names))


def _by_names(data: Observations, free: Free) -> dict[str, Any]:
    """A start that puts any `loc` and `scale` on the data."""
    median = data.median
    guesses = {"loc": median, "scale": data.spread(median)}
    return {path: guesses[name] for path in free if (name := path.split("__")[-1]) in guesses}


class Estimator(Formulas):
    """`fit`, `score` and what scikit-learn needs beside them."""

    if TYPE_CHECKING:
        fixed: Sequence[str] = setting(default=(), kw_only=True)
    else:
        fixed = _Names(default=(), kw_only=True)

    # Parameters that say what the data are, and are not estimated from them.
    _never_fitted: ClassVar[tuple[str, ...]] = ()

    def _check_names(self) -> None:
        for name in self.fixed:
            if name not in self._fields and name not in (known := self.get_params()):
                raise ValueError(f"fixed: {self._no_parameter(name, known)}")

    def _fit(self, data: Observations, free: Free) -> dict[str, Any] | None:
        """Hook: the `free` parameters' best values by formula; or None, to search for them."""
        return None

    def _starts(self, data: Observations) -> Iterable[dict[str, Any]]:
        """Hook: rough values of the parameters, from which a search may start."""
        return ()

    @np.errstate(all="ignore")
    def fit(self, X: ArrayLike, y: Any = None, *, sample_weight: ArrayLike | None = None) -> Self:
        """Find the parameters of maximum likelihood, store them as `fitted_`, and return `self`.

        The constructor's parameters stay as they are. Those named in `fixed` are held, and the
        rest are starting values. From then on the functions, summaries and draws are those of
        `fitted_`, and `loc_` is short for `fitted_.loc`.

        Parameters
        ----------
        X
            The data, of shape (n,) or (n, 1). Masked entries are left out.
        y
            Ignored.
        sample_weight
            How much each value counts.

        Examples
        --------
        >>> import distkit
        >>> distkit.Gaussian().fit([1, 3])
        Gaussian(loc=0.0, scale=1.0) fitted with loc_=2.0, scale_=1.0
        """
        self._refuse_if_frozen()
        if self._shape:
            raise ValueError(f"fit needs scalar parameters, got the batch shape {self._shape}")
        start = self.__dict__.get("_unfitted") or self._twin
        data = Observations.of(X, sample_weight)
        try:
            fitted = start._fitted(data, start._free)
        except NoMaximumError as error:
            problem = (
                f"the likelihood of {self._public_class().__name__} has no maximum for these data"
            )
            raise NoMaximumError(
                f"{problem}: {error}. Hold a parameter with fixed=, or use another family."
            ) from None
        self.__setstate__({"fitted_": fitted})
        return self

    @cached_property
    def _free(self) -> Free:
        return dict(free_paths(self))

    def _fitted(self, data: Observations, free: Free) -> Self:
        """A frozen density with the best parameters."""
        self._check_values(data)
        try:
            values = self._fit(data, free) if free else None
            if values is None:
                starts = ([*self._starts(data)] or [_by_names(data, free)]) if free else []
                fitted: Self = maximise(self, data, free, starts)
            else:
                fitted = self._by_formula(values, free)
        except NoMaximumError:
            require_possible(self, data, free)  # If this fails too, it is the cause.
            raise
        fitted._refuse_outside(data)
        return fitted

    def _by_formula(self, values: dict[str, Any], free: Free) -> Self:
        try:
            if not self._fields.keys() >= free.keys():
                return self._replaced({name: values[name] for name in free})._frozen
            # The constructor would take longer than many a fit.
            fitted, own, owner = object.__new__(type(self)), self.__dict__, type(self).__name__
            state = fitted.__dict__
            for name, field in self._fields.items():
                state[name] = (
                    field.convert(values[name], owner, name) if name in free else own[name]
                )
            state["_shape"] = ()
            fitted._validate()
            return fitted
        except ValueError as error:
            raise NoMaximumError(f"it peaks at parameters that are not allowed ({error})") from None

    def _check_values(self, data: Observations) -> None:
        """Hook: refuse data that no parameters could give, other than by lying past a bound."""

    def _refuse_outside(self, data: Observations) -> None:
        low, high = self._support()
        if data.low < low or data.high > high:
            raise ValueError(
                impossible_value(self, float(data.low if data.low < low else data.high))
            )

    def score_samples(self, X: ArrayLike) -> Values:
        """The log-likelihood of each value. It is masked where X is."""
        x, mask = column(X, "X")
        require_finite(x, "X")
        scores = self.logpdf(x)
        return scores if mask is None else np.ma.masked_array(scores, mask)

    @np.errstate(all="ignore")
    def score(
        self, X: ArrayLike, y: Any = None, *, sample_weight: ArrayLike | None = None
    ) -> float:
        """The mean log-likelihood."""
        data = Observations.of(X, sample_weight)
        return float(data.average(self.logpdf(data.x)))

    @abstractmethod
    def logpdf(self, x: ArrayLike) -> Values: ...

    def __getattr__(self, name: str) -> Any:
        state = self.__dict__
        if name.endswith("_") and not name.startswith("_"):
            if "fitted_" in state:
                return getattr(state["fitted_"], name[:-1])
            if name == "fitted_" or hasattr(type(self), name[:-1]):
                raise AttributeError(f"{type(self).__name__} has {name} only after fit")
        return object.__getattribute__(self, name)

    def __reduce__(self) -> tuple[Any, ...]:
        fitted = self.__dict__.get("fitted_")
        return *reduced_density(self), None if fitted is None else {"fitted_": fitted}

    def __setstate__(self, state: dict[str, Any]) -> None:
        own, fitted = self.__dict__, state["fitted_"]._frozen
        own.pop("_default", None)
        own.pop("_kept", None)
        own.setdefault("_unfitted", own["_twin"])
        own["fitted_"] = own["_twin"] = fitted

    def __repr__(self) -> str:
        text = super().__repr__().replace(", fixed=())", ")").replace("(fixed=())", "()")
        if "fitted_" not in self.__dict__:
            return text
        values = self.fitted_.get_params()
        return f"{text} fitted with " + (
            ", ".join(f"{n}_={show(values[n])}" for n, _ in free_paths(self)) or "nothing free"
        )

    def __sklearn_clone__(self) -> Self:
        return self._replaced({})

    def __sklearn_is_fitted__(self) -> bool:
        return "fitted_" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags(
            estimator_type="density_estimator",
            target_tags=TargetTags(required=False),
            input_tags=InputTags(one_d_array=True),
        )

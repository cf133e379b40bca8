"""Reaching the numerics from a density: one tabulated law for each element of its parameters."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from distkit._batch import MOST_TABLES, broadcast, by_label, element, refuse_many_tables
from distkit._cached import cached_property
from distkit._parameterized import Parameterized
from distkit._types import Floats, Values
from distkit.numerics.integrand import Integrand, TabulationError
from distkit.numerics.law import NumericalLaw

_NORMALISATION_ERROR = 1e-7


class Tabulated(Parameterized, ABC):
    """A density as the numerics see it: a support, a logarithm, and places worth a look."""

    def _support(self) -> tuple[Values, Values]:
        """The ends of the support."""
        return -math.inf, math.inf

    @abstractmethod
    def _logpdf(self, x: Floats) -> Values:
        """The logarithm of the normalised density."""

    def _points(self) -> Values:
        """Places where the density has a pole, a jump or a very narrow peak."""
        return ()

    def _hints(self) -> Values:
        """Places where the density has mass, so that the search for it can't miss them."""
        return ()

    def _thinning(self) -> int:
        """How much lighter the search may be, where the points and hints show every feature."""
        return 1

    @cached_property
    def _bounds(self) -> tuple[Values, Values]:
        low, high = self._support()
        return np.float64(low), np.float64(high)

    def _tabulate(self) -> NumericalLaw:
        def logpdf(x: Floats) -> Floats:
            return np.array(np.broadcast_to(self._logpdf(x), x.shape), np.float64)

        return self._normalised(self._law_of(logpdf, label=f"the pdf of {self!r}"))

    def _law_of(
        self, function: Callable[[Floats], Floats], label: str, in_logs: bool = True
    ) -> NumericalLaw:
        low, high = map(float, self._bounds)
        points, hints = (
            np.ravel(np.asarray(each, float)) for each in (self._points(), self._hints())
        )
        return NumericalLaw(
            Integrand(function, low, high, in_logs, label, self._thinning()), points, hints
        )

    def _normalised(self, law: NumericalLaw) -> NumericalLaw:
        if not abs(law.log_integral) <= _NORMALISATION_ERROR + 100 * law.error:
            raise TabulationError(
                f"the pdf of {self!r} integrates to {np.exp(law.log_integral):.9g}, not 1. It is "
                "not normalised, or has mass in a peak too narrow to find (name it in _points) "
                "or for floats to resolve."
            )
        return law

    @cached_property
    @np.errstate(all="ignore")
    def _law(self) -> NumericalLaw:
        """The law for scalar parameters."""
        if self._origin is None:
            return self._tabulate()
        root, label = self._lineage
        return root._member(int(label))._law

    @property
    def _lineage(self) -> tuple[Self, Values]:
        """The batch that this one was first taken from, and each element's index in it."""
        if self._origin is None:
            return self, np.arange(math.prod(self._shape)).reshape(self._shape)
        parent, rearrange = self._origin
        root, labels = parent._lineage
        return root, rearrange(labels, 0)

    def _member(self, label: int) -> Self:
        members: dict[int, Self] = self.__dict__.setdefault("_members", {})
        member = members.get(label)
        if member is None:
            member = element(self, label)
            del member.__dict__["_origin"]
            if len(members) < MOST_TABLES:
                members[label] = member
        return member

    def _by_laws(self, ask: Callable[[NumericalLaw, Floats], Any], x: Floats) -> Floats:
        """`ask(law, x)`, with the law of the element that each x lines up with."""
        return self._by_members(lambda one, x: ask(one._law, x), x)

    def _by_members(self, ask: Callable[[Self, Floats], Any], x: Floats) -> Floats:
        if not self._shape:
            result: Floats = ask(self, x)
            return result
        root, labels = self._lineage
        distinct, inverse = np.unique(labels, return_inverse=True)
        refuse_many_tables(self, len(distinct))
        x, inverse = broadcast((), x, inverse.reshape(labels.shape))
        flat, values = x.ravel(), np.empty(x.size)
        for k, slots in by_label(inverse.ravel(), len(distinct)):
            values[slots] = ask(root._member(int(distinct[k])), flat[slots])
        return values.reshape(x.shape)

    def _of_laws(self, ask: Callable[[NumericalLaw], float]) -> Values:
        """`ask(law)` for each element."""
        return self._by_laws(lambda law, _: ask(law), np.zeros(self._shape))

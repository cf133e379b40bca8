"""Inverse transform sampling: a draw is the quantile of a uniform."""

from typing import Any, ClassVar

from distkit._density import Density
from distkit._parameters import NumericField
from distkit._sampler import TransformSampler
from distkit._types import Floats, Values

_TOLERANCE = NumericField(at_least=0)


class Inversion(TransformSampler):
    """Draws through the density's own `ppf`."""

    name = "inversion"
    applies_to: ClassVar[Any] = Density
    is_inversion = True

    def _transform(self, u: Floats) -> Values:
        return self.density._ppf(u)


class Bisection(Inversion):
    """Inverts the density's `cdf` by bisection, over the whole support.

    Parameters
    ----------
    tol
        The largest error in x. By default it goes on to adjacent floats.
    """

    name = "bisection"
    continuous_only = True

    def __init__(self, density: Any, *, tol: float | None = None) -> None:
        super().__init__(density)
        self.tol = float(_TOLERANCE.convert(0 if tol is None else tol, self.name, "tol"))

    def _transform(self, u: Floats) -> Values:
        return self.density._bisect(u, upper=False, tol=self.tol)

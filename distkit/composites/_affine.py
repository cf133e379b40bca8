"""A density whose variable is scaled and shifted."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from distkit._cached import cached_property
from distkit._checks import every, some
from distkit._density import Density
from distkit._dtypes import converting
from distkit._estimator import Free
from distkit._parameters import Parameter, parameter
from distkit._parts import part
from distkit._registry import catalog
from distkit._sampler import TransformSampler
from distkit._stream import Stream
from distkit._types import Floats, Values
from distkit.composites._composite import Composite, fitted_part
from distkit.fitting import Observations
from distkit.kernels import (
    LANES,
    Vector,
    elementwise,
    fma,
    headroom,
    kernel,
    load,
    maximum,
    minimum,
    reals,
    standardised,
    store,
    taint,
    untainted,
    where,
)


@elementwise
def _moved(z: Vector, scale: Vector, shift: Vector) -> Vector:
    """As NumPy would round it, except that the shift may bring back a product that overflows."""
    return where(abs(scale * z) < math.inf, scale * z + shift, fma(scale, z, shift))


@elementwise
def _back_inside(x: Vector, shift: Vector, scale: Vector, low: Vector, high: Vector) -> Vector:
    return minimum(maximum(standardised(x, shift, scale), low), high)


@catalog.unlisted
class Affine(Composite):
    """The distribution of `scale * X + shift`, which `scale * density + shift` builds.

    Examples
    --------
    >>> import distkit
    >>> print((3 - 2 * distkit.Exponential()).mean())
    1.0
    """

    name = "affine"
    _never_fitted = ("scale", "shift")

    density: Density = part()
    scale: Parameter = parameter(default=1.0)
    shift: Parameter = parameter(default=0.0)

    def _validate(self) -> None:
        self._require(self.scale != 0, "scale must not be 0", self.scale)

    def _affine(self, scale: Any = 1.0, shift: Any = 0.0) -> Density:
        law = self._frozen
        if law.shift.ndim or law.shift or not (isinstance(scale, float) and scale == 1):
            return super()._affine(scale, shift)
        return law.density._affine(law.scale, shift)  # So `a * d + b` is one step.

    def _forward(self, z: Values) -> Values:
        return _moved(z, self.scale, self.shift)[()]

    def _back(self, x: Floats) -> Values:
        return standardised(x, self.shift, self.scale)

    @np.errstate(all="ignore")
    def _support(self) -> tuple[Values, Values]:
        ends = [self._forward(bound) for bound in self.density._bounds]
        return np.minimum(*ends), np.maximum(*ends)

    def _points(self) -> Values:
        return self._forward(self.density._landmarks()[0])

    def _hints(self) -> Values:
        return self._forward(self.density._landmarks()[1])

    def _mean(self) -> Values:
        return self._forward(self.density.mean())

    def _std(self) -> Values:
        return np.abs(self.scale) * self.density.std()

    def _moment(self, order: int) -> Values:
        highest = self.scale**order * self.density.moment(order)
        if not some(self.shift != 0) or not np.isfinite(highest).any():
            return highest
        if order <= 2:
            return self._mean() if order == 1 else self._var() + self._mean() ** 2
        terms = [
            float(math.comb(order, k))
            * self.shift ** (order - k)
            * self.scale**k
            * self.density.moment(k)
            for k in range(order + 1)
        ]
        total = np.where(np.isfinite(highest), sum(terms), highest)
        # The terms cancel where the shift undoes a far location.
        cancels = sum(map(np.abs, terms)) > 1e4 * np.maximum(np.abs(total), self._std() ** order)
        return super()._moment(order) if np.any(cancels) else total

    def _entropy(self) -> Values:
        return self.density.entropy() + self._log_scale

    def _inside(self, x: Floats) -> Values:
        return _back_inside(x, self.shift, self.scale, *self.density._bounds)

    def _logpdf(self, x: Floats) -> Values:
        return self.density.logpdf(self._inside(x)) - self._log_scale

    @cached_property
    def _log_scale(self) -> Values:
        return np.log(np.abs(self.scale))

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        return self.density._log_ratio(self._inside(x), self._inside(x0))

    def _log_ratio_rounding(self, x: Floats) -> Values:
        return self.density._log_ratio_rounding(self._inside(x))

    def _oriented(
        self, same: Callable[[Any], Values], mirrored: Callable[[Any], Values], x: Values
    ) -> Values:
        """A negative scale swaps the two tails."""
        if every(self.scale > 0):
            return same(x)
        return (
            np.where(self.scale > 0, same(x), mirrored(x)) if some(self.scale > 0) else mirrored(x)
        )

    def _for_tails(self, x: Floats) -> Values:
        return self._back(x)

    def _cdf(self, x: Floats) -> Values:
        return self._oriented(self.density.cdf, self.density.sf, self._for_tails(x))

    def _sf(self, x: Floats) -> Values:
        return self._oriented(self.density.sf, self.density.cdf, self._for_tails(x))

    def _logcdf(self, x: Floats) -> Values:
        return self._oriented(self.density.logcdf, self.density.logsf, self._for_tails(x))

    def _logsf(self, x: Floats) -> Values:
        return self._oriented(self.density.logsf, self.density.logcdf, self._for_tails(x))

    def _ppf(self, q: Floats) -> Values:
        return self._forward(self._oriented(self.density.ppf, self.density.isf, q))

    def _isf(self, q: Floats) -> Values:
        return self._forward(self._oriented(self.density.isf, self.density.ppf, q))

    def _rounding(self, x: Floats) -> Values:
        # Going back to the inner variable rounds, which counts where that is far from 0.
        z = self._inside(x)
        blur = np.nan_to_num(2 * self.density.pdf(z) * np.spacing(np.abs(z)), posinf=1.0)
        return self.density._rounding(z) + blur

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        inner = Observations(self._back(data.x), data.weights)
        return fitted_part(self.density, "density__", inner, free)

    def _has_quick_ppf(self) -> bool:
        return self.density._has_quick_ppf()

    def _default_sampler(self) -> str:
        return "affine"


class AffineSampler(TransformSampler):
    """Scales and shifts the draws of one of the inner density's samplers.

    Parameters
    ----------
    method
        That sampler's name; by default the inner density's default.
    """

    name = "affine"
    applies_to = Affine
    _per_element = ("_inner",)

    def __init__(self, density: Affine, *, method: str | None = None) -> None:
        super().__init__(density)
        self._inner = self.density.density.sampler(method)
        self._block = min(self._inner._block, 2**16)

    def _transform(self, u: Floats) -> Values:
        return self.density._ppf(u)

    @converting
    def _fill(self, stream: Stream, out: Floats) -> bool:
        inner = out.view(np.float64) if out.itemsize == 8 else np.empty(len(out))
        self._inner._fill(stream, inner)
        return _scale_and_shift(inner, out, self.density.scale, self.density.shift)


@kernel
def _scale_and_shift(draws: Floats, out: Floats, scale: Values, shift: Values) -> bool:
    seen = reals(0.0)
    for i in range(0, len(out), LANES):
        x = _moved(load(draws, i), load(scale, i), load(shift, i))
        store(out, i, x)
        seen = taint(seen, x * headroom(out))
    return untainted(seen)

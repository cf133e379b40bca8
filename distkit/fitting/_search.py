"""Maximum likelihood by search, for any family."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from distkit._parameters import NumericField
from distkit._types import Floats
from distkit.fitting._climb import Summit, climb
from distkit.fitting._coordinates import Coordinate, assigned, coordinates, value_of
from distkit.fitting._likelihood import changed, likelihood_at, log_likelihood
from distkit.fitting._observations import NoMaximumError, Observations
from distkit.fitting._possible import possible_start

_ROUGH_POINTS = 4000
_FLAT = 1e-11
_LARGEST_INTEGER = 2**40


def maximise(
    density: Any,
    data: Observations,
    free: dict[str, NumericField],
    starts: Iterable[dict[str, Any]] = (),
    strict: bool = True,
) -> Any:
    """The density at a local maximum of the likelihood, over the `free` parameters.

    It starts from the best of `density` and `starts`. If `strict`, it raises where the likelihood
    only levels off, toward a limit that is no valid parameter.
    """
    data = data.tallied() if hasattr(density, "pmf") else data
    rivals = [changed(density, {k: v for k, v in start.items() if k in free}) for start in starts]
    density = max([density, *filter(None, rivals)], key=lambda d: log_likelihood(d, data))
    search = _Search(density, data, free)
    search.values = possible_start(density, data, free)
    if len(data.x) > 4 * _ROUGH_POINTS:
        rough = _Search(search.best, data.thinned(_ROUGH_POINTS), free)
        rough.values = rough.climb(rough.values, rough.real, patient=False)[0]
        # Only a head start: a rough fit may stray where the data themselves would not.
        higher = search.height(rough.values) > search.height(search.values)
        if higher and not rough.strayed(search.values):
            search.values = rough.values
    return search.run(strict)


class _Search:
    def __init__(self, density: Any, data: Observations, free: dict[str, NumericField]) -> None:
        self.density, self.data = density, data
        every, self.values = coordinates(density, free)
        self.real = [each for each in every if not each.integer]
        self.whole = [each for each in every if each.integer]

    @property
    def best(self) -> Any:
        return changed(self.density, self.values)

    def height(self, values: dict[str, Any]) -> float:
        return likelihood_at(self.density, self.data, values)

    def strayed(self, start: dict[str, Any], far: float = 5) -> list[Coordinate]:
        """The parameters whose logarithms have moved further than `far`."""
        return [
            c
            for c in self.real
            if c.is_logarithmic
            and abs(c.encode(value_of(self.values, c)) - c.encode(value_of(start, c))) > far
        ]

    def climb(
        self, values: dict[str, Any], chosen: list[Coordinate], patient: bool = True
    ) -> tuple[dict[str, Any], Summit]:
        def at(t: Floats) -> dict[str, Any]:
            return assigned(values, chosen, [*map(Coordinate.decode, chosen, t)])

        t = np.array([each.encode(value_of(values, each)) for each in chosen])
        longest = np.array([2 if each.is_logarithmic else np.inf for each in chosen])
        if self.height(at(t)) == -math.inf:
            return values, Summit(t, self.height(values), 0 * t, True)
        summit = climb(lambda t: min(self.height(at(t)), 1e300), t, longest, patient)
        return at(summit.t), summit

    def run(self, strict: bool) -> Any:
        start = self.values
        self.values, summit = self.climb(start, self.real, patient=not strict)
        if strict and not summit.converged:
            self._examine(start, summit, strict)
            self.values, summit = self.climb(self.values, self.real)
        for each in 2 * self.whole:
            summit = self._climb_integer(each, summit)
        if self._examine(start, summit, strict):
            self.values, summit = self.climb(self.values, self.real)
        if strict and not summit.converged:
            raise ValueError(
                f"the fit did not converge: the likelihood was still rising at {self.best!r}. "
                "Start from other parameters, or hold some with fixed=."
            )
        return self.best

    def _examine(self, start: dict[str, Any], summit: Summit, strict: bool) -> bool:
        """Follow up parameters that may be heading for a limit, and say if that led higher."""
        if strict:
            self._refuse_spike()
        pairs = zip(self.real, summit.variances, strict=True)
        doubtful = {c for c, v in pairs if c.is_logarithmic and v > 100}
        doubtful.update(self.strayed(start, 5 if summit.converged else 1))
        moving = list(self.real)
        for each in self.real:
            for limit in each.closed:  # A logarithm never reaches a limit that is itself allowed.
                on_limit = assigned(self.values, [each], [limit])
                if each in doubtful and self.height(on_limit) >= summit.height - _FLAT:
                    self.values, moving = on_limit, [c for c in moving if c != each]
        before = self.values
        for each in moving if strict else ():
            if each in doubtful:
                self._follow_ridge(each, start, [c for c in moving if c != each])
        return self.values is not before

    def _climb_integer(self, each: Coordinate, summit: Summit) -> Summit:
        step = 1
        while step:
            number = value_of(self.values, each)
            if abs(number) > _LARGEST_INTEGER or step > 2**30:
                raise NoMaximumError(f"it keeps rising as {each.path} grows")
            tried = [
                self.climb(assigned(self.values, [each], [number + s]), self.real)
                for s in (step, -step)
            ]
            values, other = max(tried, key=lambda pair: pair[1].height)
            if other.height > summit.height:
                self.values, summit, step = values, other, 2 * step
            else:
                step //= 2
        return summit

    def _refuse_spike(self) -> None:
        best, x = self.best, self.data.x
        # Gamma-like laws rightly pile mass on the smallest floats, so those don't count.
        step = np.where(x == 0, 1e-290, np.where(np.abs(x) < 1e-270, 0, np.spacing(np.abs(x))))
        on_one_float = best.logpdf(x) + np.log(step)
        if not hasattr(best, "pmf") and on_one_float.max() > -7:
            raise NoMaximumError(
                f"the density can close in on x = {x.item(on_one_float.argmax())!r}"
            )

    def _follow_ridge(
        self, each: Coordinate, start: dict[str, Any], rest: list[Coordinate]
    ) -> None:
        """Push one parameter on by factors of e, with the rest following, until the ridge falls."""
        t, height = each.encode(value_of(self.values, each)), self.height(self.values)
        onward = 1 if t >= each.encode(value_of(start, each)) else -1
        for pushed in t + onward * np.arange(1, 30) if abs(t) < 670 else ():
            values, summit = self.climb(assigned(self.values, [each], [each.decode(pushed)]), rest)
            if summit.height < height - _FLAT:
                return
            if summit.height < height + 1000 * _FLAT:
                break
            self.values, height = values, summit.height
        limit = each.high if onward > 0 else each.low
        raise NoMaximumError(f"it keeps rising as {each.path} goes to {limit}")

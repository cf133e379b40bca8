"""One density less a multiple of another, which is what every signed mixture comes down to."""

from abc import abstractmethod

import numpy as np

from distkit import Density, Floats, Values, cached_property
from distkit_gaussian import Gaussian

EPSILON = np.finfo(float).eps


class Difference(Density):
    """The density (positive - a negative) / (1 - a).

    Its functions are right to a few ulps of the sum of those two terms, and never negative.
    """

    @property
    @abstractmethod
    def _parts(self) -> tuple[Density, Density]:
        """The positive density and the negative one."""

    @property
    @abstractmethod
    def _a(self) -> Values:
        """The multiple, from 0 up to but not including 1."""

    @cached_property
    def _gaussians(self) -> tuple[Values, Values, Values, Values] | None:
        """The mean and the standard deviation of each part, if both are Gaussian."""
        first, second = self._parts
        if type(first) is Gaussian and type(second) is Gaussian:
            return first.loc, first.scale, second.loc, second.scale
        return None

    def _combined(self, positive: Values, negative: Values) -> Values:
        return (positive - np.where(self._a > 0, self._a * negative, 0)) / (1 - self._a)

    def _combined_in_logs(self, positive: Values, negative: Values, noise: float = 0) -> Values:
        """What is left within `noise` ulps of the logarithms counts as nothing."""
        taken = np.where(
            (self._a > 0) & np.isfinite(positive), negative - positive + np.log(self._a), -np.inf
        )
        kept = -np.expm1(taken)
        lost = ~(kept > np.minimum(noise * EPSILON * (1 + np.abs(positive)), 1e-9))
        return positive + np.log(np.where(lost, 0, kept)) - np.log1p(-self._a)

    def _support(self) -> tuple[Values, Values]:
        return self._parts[0]._bounds

    def _points(self) -> Values:
        return np.concatenate([part._landmarks()[0] for part in self._parts])

    def _hints(self) -> Values:
        return np.concatenate([part._landmarks()[1] for part in self._parts])

    def _thinning(self) -> int:
        return max(8, *(part._thinning() for part in self._parts))

    def _moment(self, order: int) -> Values:
        moment = self._combined(*(part.moment(order) for part in self._parts))
        # Tails that diverge may cancel, so that only the density itself can tell.
        return moment if np.isfinite(moment).all() else super()._moment(order)

    def _std(self) -> Values:
        positive, negative = self._parts
        # About the positive part's mean and in its units, so that neither costs digits.
        unit = positive.std()
        shift, ratio = (negative.mean() - positive.mean()) / unit, negative.std() / unit
        std = unit * np.sqrt(self._combined(1, ratio**2 + shift**2) - self._combined(0, shift) ** 2)
        return std if np.isfinite(std).all() else super()._std()

    def _logpdf(self, x: Floats) -> Values:
        positive, negative = self._parts
        return self._combined_in_logs(positive.logpdf(x), negative.logpdf(x), noise=4)

    def _cdf(self, x: Floats) -> Values:
        return self._from_nearer_tail(x, upper=False)

    def _sf(self, x: Floats) -> Values:
        return self._from_nearer_tail(x, upper=True)

    def _from_nearer_tail(self, x: Floats, upper: bool) -> Values:
        """The terms are smaller in the nearer tail, and so is what their difference loses."""

        def tails(d: Difference, x: Floats, upper: bool) -> list[Values]:
            return [part.sf(x) if upper else part.cdf(x) for part in d._parts]

        positive, negative = tails(self, x, upper)
        p = self._combined(positive, negative)
        lossy = (positive > 0.5) & (self._a > 0.5)
        p = self._patched(p, lossy, lambda d, x: 1 - d._combined(*tails(d, x, not upper)), x)
        return p.clip(0, 1)

    def _log_far_tail(self, x: Floats, upper: bool) -> Values:
        return self._combined_in_logs(*(p.logsf(x) if upper else p.logcdf(x) for p in self._parts))

    def _rounding(self, x: Floats) -> Values:
        positive = self._parts[0]
        return 1e-13 * np.minimum(positive.cdf(x), positive.sf(x)) / (1 - self._a)

    def _pdf_rounding(self, x: Floats) -> Values:
        return 1e-13 * self._parts[0].pdf(x) / (1 - self._a)

    def _default_sampler(self) -> str:
        if not self._shape:
            return "table"
        # Below this rate, rejection is slower than solving for each quantile.
        return "rejection" if np.all(1 - self._a > 0.002) else "inversion"

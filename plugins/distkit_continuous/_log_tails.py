"""What the families share whose tails are computed in logarithms, and inverted by iteration."""

from typing import Any, ClassVar

import numpy as np

from distkit import Density, Floats, Values
from distkit.samplers import CompiledRejection
from distkit_gaussian import gaussian_table


class LogTails(Density):
    """A family whose tails and quantiles come from `elementwise` kernels, each in a `staticmethod`.

    They are `(x, upper, *parameters)` and `(q, upper, *parameters)`, where `upper` is 1 for the
    upper tail and 0 for the lower.
    """

    _log_tail_kernel: ClassVar[Any]
    _quantile_kernel: ClassVar[Any]

    def _arguments(self) -> tuple[Values, ...]:
        """The parameters that the kernels take."""
        return self._numbers()

    def _log_tail(self, x: Floats, upper: bool) -> Values:
        return self._log_tail_kernel(x, float(upper), *self._arguments())

    def _cdf(self, x: Floats) -> Values:
        return np.exp(self._log_tail(x, upper=False))

    def _sf(self, x: Floats) -> Values:
        return np.exp(self._log_tail(x, upper=True))

    def _ppf(self, q: Floats) -> Values:
        return self._quantile_kernel(q, 0.0, *self._arguments())

    def _isf(self, q: Floats) -> Values:
        return self._quantile_kernel(q, 1.0, *self._arguments())

    def _has_quick_ppf(self) -> bool:
        return False


class FromGaussians(CompiledRejection):
    """A sampler whose kernel takes the Gaussian's table, then the parameters of a `LogTails`."""

    def _arguments(self) -> tuple[Any, ...]:
        return gaussian_table(), *self.density._arguments()

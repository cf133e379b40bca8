"""What the Laplace and logistic families share."""

import numpy as np

from distkit import Density, Floats, Parameter, Values, parameter


class Symmetric(Density):
    """A family that is symmetric about `loc`, and whose tails tend to exp(-|x - loc| / scale)."""

    loc: Parameter = parameter(default=0.0)
    scale: Parameter = parameter(default=1.0, above=0)

    def _mean(self) -> Values:
        return self.loc

    def _log_ratio(self, x: Floats, x0: Values) -> Values:
        # The limiting tails' share. On one side of loc, its distance cancels exactly.
        from_loc, x0_from_loc = x - self.loc, x0 - self.loc
        side = np.sign(from_loc)
        across = np.abs(x0_from_loc) - np.abs(from_loc)
        return np.where(side == np.sign(x0_from_loc), side * (x0 - x), across) / self.scale

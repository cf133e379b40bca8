"""The chi-squared distribution."""

from typing import Any

from distkit import Free, Observations, Parameter, Values, parameter
from distkit_continuous._gamma import GammaLaw, best_shape


class ChiSquared(GammaLaw):
    """The sum of `df` squared standard Gaussians: the gamma law of shape df / 2 and rate 1 / 2.

    Parameters
    ----------
    df
        The degrees of freedom, above 0. They need not be whole.

    Examples
    --------
    >>> import distkit
    >>> print(f"{distkit.ChiSquared(1).isf(0.05):.4f}")
    3.8415
    """

    name = "chi_squared"
    aliases = ("chi2",)

    df: Parameter = parameter(default=1.0, above=0)

    def _arguments(self) -> tuple[Values, ...]:
        return self.df / 2, 0.5

    def _fit(self, data: Observations, free: Free) -> dict[str, Any]:
        return {"df": 2 * best_shape(data, 0.5)}

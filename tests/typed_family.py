"""A family as an author writes it. mypy checks this file, and fails on an ignore that is unused."""

from typing import assert_type

import numpy as np
from scipy.special import xlog1py, xlogy

import distkit


class Kumaraswamy(distkit.Density):
    name = "kumaraswamy"
    a: distkit.Parameter = distkit.parameter(default=2.0, above=0)
    b: distkit.Parameter = distkit.parameter(default=2.0, above=0)

    def _support(self) -> tuple[float, float]:
        return 0.0, 1.0

    def _logpdf(self, x: distkit.Floats) -> distkit.Values:
        return np.log(self.a * self.b) + xlogy(self.a - 1, x) + xlog1py(self.b - 1, -(x**self.a))


def calls() -> None:
    Kumaraswamy()
    Kumaraswamy(3, b=[1, 2], fixed=("a",))
    assert_type(Kumaraswamy().fit([0.2, 0.5]), Kumaraswamy)
    Kumaraswamy(c=1)  # type: ignore[call-arg]

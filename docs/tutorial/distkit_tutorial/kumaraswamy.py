import numpy as np
from scipy.special import xlog1py, xlogy

import distkit


class Kumaraswamy(distkit.Density):
    name = "kumaraswamy"
    a: distkit.Parameter = distkit.parameter(default=2.0, above=0)
    b: distkit.Parameter = distkit.parameter(default=2.0, above=0)

    def _support(self):
        return 0.0, 1.0

    def _logpdf(self, x):
        return np.log(self.a * self.b) + xlogy(self.a - 1, x) + xlog1py(self.b - 1, -(x**self.a))

import numpy as np

import distkit


class HalfLogistic(distkit.Density):
    name = "half_logistic"
    scale: distkit.Parameter = distkit.parameter(default=1.0, above=0)

    def _support(self):
        return 0.0, np.inf

    def _logpdf(self, x):
        z = x / self.scale
        return np.log(2 / self.scale) - z - 2 * np.log1p(np.exp(-z))

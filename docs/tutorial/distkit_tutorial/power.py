import numpy as np

import distkit

from .kumaraswamy import Kumaraswamy


class Power(distkit.TransformSampler):
    name = "power"
    applies_to = Kumaraswamy

    def _transform(self, u):
        # (1 - (1 - u)**(1/b))**(1/a), in a form that keeps the digits of a small u.
        return (-np.expm1(np.log1p(-u) / self.density.b)) ** (1 / self.density.a)

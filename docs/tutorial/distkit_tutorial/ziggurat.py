import numpy as np

from distkit.samplers import Ziggurat

from .half_logistic import HalfLogistic


class HalfLogisticZiggurat(Ziggurat):
    applies_to = HalfLogistic

    @staticmethod
    def _curve(x):
        return np.cosh(x / 2) ** -2

    @staticmethod
    def _inverse(y):
        return 2 * np.arccosh(y**-0.5)

    @staticmethod
    def _tail_area(x):
        return 4 / (1 + np.exp(x))

    def _tail(self, stream, n, x1):
        return np.log(4 / (stream.uniform(n) * self._tail_area(x1)) - 1)

    def _place(self, x):
        return self.density.scale * x

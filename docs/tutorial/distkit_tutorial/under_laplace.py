import numpy as np

import distkit


class UnderLaplace(distkit.RejectionSampler):
    """Uses exp(-z**2 / 2) <= exp(1/2 - |z|)."""

    name = "under_laplace"
    applies_to = distkit.Gaussian

    def _propose(self, stream, n):
        z = np.log(stream.uniform(n) / stream.uniform(n))  # A difference of two exponentials.
        return self.density.loc + self.density.scale * z

    def _accept(self, x):
        z = (x - self.density.loc) / self.density.scale
        return np.exp(-0.5 * (np.abs(z) - 1) ** 2)

    def _acceptance_rate(self):
        return np.sqrt(np.pi / (2 * np.e))

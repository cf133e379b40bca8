import distkit
from distkit.kernels import accepted_draws, exp, log_positive, uniform
from distkit.samplers import CompiledRejection


@accepted_draws
def under_laplace(random, loc, scale):
    z = log_positive(uniform(random) / uniform(random))
    gap = abs(z) - 1.0
    return loc + scale * z, uniform(random) < exp(-0.5 * gap * gap)


class FastUnderLaplace(CompiledRejection):
    name = "fast_under_laplace"
    applies_to = distkit.Gaussian
    kernel = staticmethod(under_laplace)

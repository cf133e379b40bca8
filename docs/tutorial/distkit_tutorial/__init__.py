import distkit

from .fast import FastUnderLaplace
from .half_logistic import HalfLogistic
from .kumaraswamy import Kumaraswamy
from .power import Power
from .under_laplace import UnderLaplace
from .ziggurat import HalfLogisticZiggurat


@distkit.hookimpl
def distkit_densities():
    return [Kumaraswamy, HalfLogistic]


@distkit.hookimpl
def distkit_samplers():
    return [Power, UnderLaplace, HalfLogisticZiggurat, FastUnderLaplace]

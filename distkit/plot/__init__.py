"""Pictures of densities, draws and samplers.

Each function draws on `ax`, or on a new figure without one, and returns the Axes.
"""

try:
    import matplotlib  # noqa: F401
except ImportError as error:
    raise ImportError("distkit.plot needs matplotlib, which the extra 'plot' installs") from error

from distkit.plot._densities import density
from distkit.plot._draws import ecdf, histogram, qq
from distkit.plot._samplers import acceptance, envelope, ziggurat

__all__ = ["acceptance", "density", "ecdf", "envelope", "histogram", "qq", "ziggurat"]

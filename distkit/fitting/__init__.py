"""Maximum likelihood: the data, Newton's method, and a search that needs no derivatives."""

from distkit.fitting._averages import averages
from distkit.fitting._likelihood import log_likelihood
from distkit.fitting._newton import (
    Expansion,
    fit_location_scale,
    heavy_tailed_start,
    location_scale_expansion,
    location_scale_terms,
    newton,
)
from distkit.fitting._observations import NoMaximumError, Observations
from distkit.fitting._search import maximise

__all__ = [
    "Expansion",
    "NoMaximumError",
    "Observations",
    "averages",
    "fit_location_scale",
    "heavy_tailed_start",
    "location_scale_expansion",
    "location_scale_terms",
    "log_likelihood",
    "maximise",
    "newton",
]

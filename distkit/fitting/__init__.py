"""Maximum likelihood: the data, and the search that serves where a family has no formula."""

from distkit.fitting._observations import NoMaximumError, Observations
from distkit.fitting._search import log_likelihood, maximise

__all__ = ["NoMaximumError", "Observations", "log_likelihood", "maximise"]

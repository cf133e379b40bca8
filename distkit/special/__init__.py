"""The incomplete gamma and beta functions, right far into the tails and at any shape.

The four `*_tail` functions take arrays. The other names are their parts, for kernels.
"""

from distkit.special._beta import (
    beta_log_front,
    beta_log_odds,
    beta_log_tail,
    beta_tail,
    log_beta_tail,
    split_odds,
)
from distkit.special._gamma import (
    gamma_log_front,
    gamma_log_quantile,
    gamma_log_tail,
    gamma_tail,
    log_gamma_tail,
)
from distkit.special._incomplete import log_complement, log_rising_ratio
from distkit.special._inverse import invert_tail, smaller_tail

__all__ = [
    "beta_log_front",
    "beta_log_odds",
    "beta_log_tail",
    "beta_tail",
    "gamma_log_front",
    "gamma_log_quantile",
    "gamma_log_tail",
    "gamma_tail",
    "invert_tail",
    "log_beta_tail",
    "log_complement",
    "log_gamma_tail",
    "log_rising_ratio",
    "smaller_tail",
    "split_odds",
]

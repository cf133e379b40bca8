"""Running the checks, and saying which one failed on what."""

from collections.abc import Callable
from functools import partial, update_wrapper, wraps
from typing import Any

import numpy as np

from distkit._arguments import whole_number
from distkit._batch import element
from distkit._density import Density
from distkit._sampler import Sampler
from distkit.testing import _density_checks, _fit_check, _sampler_checks


def check_density(density: Density) -> None:
    """Raise `AssertionError`, saying what is wrong, unless the density agrees with itself.

    It checks the normalisation, the eight functions against each other far into both tails, the
    summaries against quadrature, broadcasting and pickling. It draws nothing.

    Examples
    --------
    >>> import distkit.testing
    >>> distkit.testing.check_density(distkit.Cauchy(scale=1e-6))
    """
    _require_density(density, "check_density")
    for check in density_checks():
        run(check, density)


def check_fit(density: Density) -> None:
    """Raise `AssertionError` unless `fit` reaches the likelihood of the true parameters.

    It fits 2,000 seeded draws of the density, from a displaced start. A `NoMaximumError` is no
    failure, since some samples have no maximum.
    """
    _require_density(density, "check_fit")
    run(FIT, density)


def _require_density(density: Any, owner: str) -> None:
    if not isinstance(density, Density):
        raise TypeError(f"{owner} takes a density, such as Gaussian(), got {density!r}")


def check_sampler(sampler: Sampler, *, n: int | None = None, rng: Any = 0) -> None:
    """Raise `AssertionError`, saying what is wrong, unless the draws follow the sampler's density.

    It checks counts out into the tails, moments, serial dependence, extreme random words, and
    that one seed gives one sequence. A right sampler fails with probability `FALSE_ALARM_RATE`.
    Where the density has mass beyond the largest float, the error for an overflow is no failure.

    Parameters
    ----------
    n
        How many draws to judge. By default 2**25, or as many as take two seconds.
    rng
        The seed, or a generator.
    """
    if not isinstance(sampler, Sampler):
        raise TypeError(f"check_sampler takes a sampler, such as d.sampler(), got {sampler!r}")
    for check in sampler_checks(n, rng):
        run(check, sampler)


def density_checks() -> list[Callable[[Any], None]]:
    return [*map(_elementwise, _density_checks.FOR_SCALAR_PARAMETERS), *_density_checks.FOR_ANY]


def sampler_checks(n: int | None, rng: Any) -> list[Callable[[Any], None]]:
    n = None if n is None else whole_number(n, "n", at_least=100)
    seed = int(np.random.default_rng(rng).integers(2**63))
    fit = partial(_sampler_checks.goodness_of_fit, n=n, seed=seed)
    return [update_wrapper(fit, fit.func), *_sampler_checks.EXACT]


def _elementwise(check: Callable[[Density], None]) -> Callable[[Density], None]:
    @wraps(check)
    def on_elements(density: Density) -> None:
        for index in _density_checks.some_elements(density):
            check(element(density._frozen, index))

    return on_elements


FIT = _elementwise(_fit_check.fit)


def run(check: Callable[[Any], None], subject: Density | Sampler) -> None:
    """Run one check. Whatever goes wrong comes out as an `AssertionError` that names both."""
    __tracebackhide__ = True  # pytest then shows the message, and not this source.
    name = check.__name__.replace("_", " ")
    try:
        with np.errstate(all="ignore"):
            check(subject)
    except AssertionError as error:
        raise AssertionError(f"{subject!r} fails the check of {name}: {error}") from None
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise AssertionError(f"{subject!r} raised in the check of {name}: {problem}") from error

"""The conformance checks as separate pytest cases."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from distkit._density import Density
from distkit._sampler import Sampler
from distkit.testing._suite import FIT, density_checks, run, sampler_checks

Case = tuple[str, Callable[[Any], None]]


def parametrize_with_checks(
    densities: Iterable[Density | Sampler], *, n: int | None = None, rng: Any = 0
) -> Any:
    """Decorate `def test(density, check): check(density)`, to make a pytest case of each check.

    A density gets those of `check_density` and `check_fit`, and those of `check_sampler` for each
    of its `samplers()`.

    Parameters
    ----------
    densities
        Densities. A sampler among them gets only its own checks, which suits one that takes
        options or joins another package's family.
    n, rng
        As in `check_sampler`.
    """
    import pytest

    if isinstance(densities, Density | Sampler | type | str) or not (subjects := list(densities)):
        raise TypeError(f"parametrize_with_checks takes a list of densities, got {densities!r}")
    cases = [
        pytest.param(subject, check, id=name)
        for subject in subjects
        for name, check in _cases(subject, sampler_checks(n, rng))
    ]
    return pytest.mark.parametrize(("density", "check"), cases)


def _cases(subject: Any, for_samplers: list[Callable[[Any], None]]) -> Iterator[Case]:
    if isinstance(subject, Sampler):
        for check in for_samplers:
            yield f"{subject.density!r}-{subject.name}-{check.__name__}", partial(run, check)
    elif isinstance(subject, Density):
        for check in *density_checks(), FIT:
            yield f"{subject!r}-{check.__name__}", partial(run, check)
        for method in subject.samplers():
            for check in for_samplers:
                yield f"{subject!r}-{method}-{check.__name__}", partial(_on_sampler, check, method)
    else:
        raise TypeError(
            f"parametrize_with_checks takes densities, such as Gaussian(), got {subject!r}"
        )


def _on_sampler(check: Callable[[Any], None], method: str, density: Density) -> None:
    # Built here, so that a sampler which raises fails its own cases, and not the collection.
    __tracebackhide__ = True
    run(check, density.sampler(method))

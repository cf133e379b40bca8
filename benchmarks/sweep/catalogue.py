"""Every row of the sweep."""

from collections.abc import Iterator

import distkit
from benchmarks.composites import COMPOSITES
from benchmarks.families import FAMILIES
from benchmarks.sweep import drawing, fitting, functions, samplers
from benchmarks.sweep.row import Row

SUBJECTS = FAMILIES | COMPOSITES


def catalogue() -> Iterator[Row]:
    if missing := distkit.registry.keys() - SUBJECTS.keys():
        raise LookupError(f"the sweep has no subject for {', '.join(sorted(missing))}")
    for subject in SUBJECTS.values():
        for module in drawing, samplers, functions, fitting:
            yield from module.rows(subject)

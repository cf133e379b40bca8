"""Samplers that serve any density, and the ziggurat engine for families to build on."""

from distkit._plugins import hookimpl
from distkit._sampler import Sampler
from distkit.samplers._alias import Alias
from distkit.samplers._compiled import (
    Compiled,
    CompiledInversion,
    CompiledRejection,
    CompiledZiggurat,
    fill_in_rounds,
)
from distkit.samplers._inversion import Bisection, Inversion
from distkit.samplers._rejection import Rejection
from distkit.samplers._table import Table
from distkit.samplers._ziggurat import Ziggurat

__all__ = [
    "Alias",
    "Bisection",
    "Compiled",
    "CompiledInversion",
    "CompiledRejection",
    "CompiledZiggurat",
    "Inversion",
    "Rejection",
    "Table",
    "Ziggurat",
    "fill_in_rounds",
]


@hookimpl
def distkit_samplers() -> list[type[Sampler]]:
    return [Inversion, Table, Alias, Bisection, Rejection]

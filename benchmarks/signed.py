"""Signed mixtures."""

from collections.abc import Iterator
from functools import partial

from benchmarks.by_hand import gaussian_sum_at
from benchmarks.peers import N, pinv, rng
from benchmarks.race import Race
from benchmarks.signed_models import MODELS


def signed() -> Iterator[Race]:
    """Signed mixtures: time per draw at 10^6, and from nothing to 10^4 draws."""
    peer = None
    for name, model in MODELS.items():
        density, label = model.build(), "PINV"
        if model.family == "gaussian":
            pdf = gaussian_sum_at(model.weights, **model.params)
            theirs = partial(pinv, pdf, center=float(density.ppf(0.3)))
            peer, peers = theirs(), {"PINV": lambda theirs=theirs: theirs().rvs(10**4)}
        else:  # PINV gives up on these, so its draws from the model before stand in.
            label, peers = "PINV on another", {}
        for method, target in ("table", 8), ("envelope", 2):
            ours = partial(density.sample, N, rng=rng, method=method)
            yield Race(f"{name}, {method}", ours, {label: partial(peer.rvs, N)}, {label: target}, N)
        yield Race(
            f"{name}, from nothing",
            lambda m=model: m.build().sample(10**4, rng=rng),
            peers,
            {"PINV": 1},
        )


SECTIONS = (signed,)

"""Signed mixtures."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.peers import N, rng
from benchmarks.race import Race
from benchmarks.signed_models import MODELS, Model
from benchmarks.tables import pinv


def _scalar_pdf(model: Model):
    """The sum of Gaussians as fast as it comes at one point: `math` for two, NumPy for many."""
    loc, scale = model.params["loc"], model.params["scale"]
    heights = model.weights / scale
    if len(loc) > 2:
        return lambda x: max(heights @ np.exp(-0.5 * ((x - loc) / scale) ** 2), 0.0)
    (h1, h2), (m1, m2), (s1, s2) = heights.tolist(), loc.tolist(), scale.tolist()

    def pdf(x):
        z1, z2 = (x - m1) / s1, (x - m2) / s2
        return max(h1 * math.exp(-0.5 * z1 * z1) + h2 * math.exp(-0.5 * z2 * z2), 0.0)

    return pdf


def signed() -> Iterator[Race]:
    """Signed mixtures: time per draw at 10^6, and from nothing to 10^4 draws."""
    peer = None
    for name, model in MODELS.items():
        density, label = model.build(), "PINV"
        if model.family == "gaussian":
            theirs = partial(pinv, _scalar_pdf(model), center=float(density.ppf(0.3)))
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

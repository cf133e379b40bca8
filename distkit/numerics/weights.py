"""Weights along the last axis of an array. NumPy is slow to reduce so short an axis."""

import numpy as np

from distkit._checks import all_between
from distkit._types import Floats, Indices, Values
from distkit.kernels import kernel


def largest(weights: Floats) -> Values:
    """The largest size in each row."""
    sizes = np.empty(weights.shape[:-1])
    _largest(_rows(weights), sizes.reshape(-1))
    return sizes[()]


def scaled(weights: Floats) -> Values:
    """The weights, times a power of two where their sum could overflow or lose digits."""
    sizes = np.asarray(largest(weights))
    if all_between(1e-100, sizes, 1e100):
        return weights
    return np.ldexp(weights, -np.frexp(sizes)[1][..., None])


def quantiles(weights: Floats, q: Floats) -> Floats:
    """The first index at which a row's share reaches q. The rows broadcast to the shape of q."""
    rows, k = _rows(weights), np.empty(q.shape)
    own = np.full(q.shape, np.arange(len(rows)).reshape(weights.shape[:-1]))
    _quantiles(rows, own.reshape(-1), q.ravel(), k.reshape(-1))
    return k


def _rows(weights: Floats) -> Floats:
    rows = np.ascontiguousarray(weights).reshape(-1, weights.shape[-1])
    rows.flags.writeable = False  # As parameters are, so that one compiled version serves.
    return rows


@kernel
def _largest(rows: Floats, sizes: Floats) -> None:
    for i in range(len(rows)):
        size = 0.0
        for k in range(rows.shape[1]):
            size = max(size, abs(rows[i, k]))
        sizes[i] = size


@kernel
def _quantiles(rows: Floats, own: Indices, q: Floats, out: Floats) -> None:
    for i in range(len(q)):
        row, total, below, count = own[i], 0.0, 0.0, 0
        for k in range(rows.shape[1]):
            total += rows[row, k]
        for k in range(rows.shape[1] - 1):
            below += rows[row, k]
            count += below / total < q[i]
        out[i] = count

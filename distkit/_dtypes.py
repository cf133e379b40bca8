"""Getting a sampler's float64 draws into the output's dtype, or saying why they don't fit."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from distkit._batch import chosen
from distkit._checks import all_between, some
from distkit._parameters import LARGEST_INTEGER
from distkit._stream import Stream
from distkit._types import Floats, Values
from distkit.kernels import LANES, headroom, kernel, load, reals, store, taint, untainted

if TYPE_CHECKING:
    from distkit._sampler import Sampler

F = TypeVar("F", bound=Callable[..., Any])

_FLOAT64 = np.dtype(np.float64)
_IN_KERNELS = frozenset(map(np.dtype, (np.float32, np.int32, np.int64)))


def converting(hook: F) -> F:
    """Mark a `_fill` or `_lookup` that may also get an `out` of float32, int32 or int64.

    That saves a pass over the draws. For such an `out` the hook returns True only if every draw
    fits, as a `kernels.draws` kernel does. Otherwise it is called again, with float64.
    """
    hook.converts = True  # type: ignore[attr-defined]
    return hook


def fill(sampler: "Sampler", stream: Stream, out: NDArray[Any], skipped: int = 0) -> None:
    """Fill `out` with a block's draws, after the first `skipped`."""
    if not skipped:
        if out.dtype == _FLOAT64:
            if not sampler._fill(stream, out):
                require_finite(sampler, out)
            return
        direct = out.dtype in _IN_KERNELS and hasattr(sampler._fill, "converts")
        if direct and sampler._fill(Stream(stream.key.copy()), out):
            return _keep_in_support(out, sampler)
    draws, kept = np.empty(skipped + len(out)), slice(skipped, skipped + len(out))
    if not sampler._fill(stream, draws):
        require_finite(sampler, draws[kept])
    round_into(out, draws[kept], chosen(sampler, kept) if skipped else sampler)


def require_finite(sampler: "Sampler", draws: Floats) -> None:
    if all_between(-np.inf, draws, np.inf):
        return
    if np.isnan(draws).any():
        raise ValueError(f"{sampler!r} gave nan: its formulas overflow or fail at these parameters")
    _refuse_overflow(sampler, draws.dtype)


def _refuse_overflow(sampler: "Sampler", limit: Any) -> NoReturn:
    raise ValueError(f"a draw from {sampler.density!r} overflows {limit}")


def round_into(out: NDArray[Any], draws: Floats, sampler: "Sampler") -> None:
    """Both arrays are contiguous, and the draws are finite."""
    if not (out.dtype in _IN_KERNELS and _convert(draws.reshape(-1), out.reshape(-1))):
        if out.dtype.kind != "f":
            least, most, limits = draws.min(), draws.max(), np.iinfo(out.dtype)
            if max(-least, most) > LARGEST_INTEGER and out.itemsize == 8:
                _refuse_overflow(sampler, "2**53")
            if least < limits.min or most > limits.max:
                _refuse_overflow(sampler, out.dtype)
        with np.errstate(all="ignore"):
            out[:] = draws
        if out.dtype.char == "f" and np.isinf(out).any():
            _refuse_overflow(sampler, out.dtype)
    _keep_in_support(out, sampler)


@kernel
def _convert(draws: Floats, out: NDArray[Any]) -> bool:
    seen = reals(0.0)
    for i in range(0, len(draws), LANES):
        store(out, i, load(draws, i))
        seen = taint(seen, load(draws, i) * headroom(out))
    return untainted(seen)


def _keep_in_support(out: NDArray[Any], sampler: "Sampler") -> None:
    """Step back each float32 that was rounded past a bound."""
    if out.dtype.char != "f":
        return
    low, high = sampler.density._bounds
    if (_is_never_passed(low) and _is_never_passed(high)) or all_between(low, out, high):
        return
    with np.errstate(all="ignore"):
        least, most = _inwards(low, 1), _inwards(high, -1)
    if some(least > most):
        raise ValueError(f"no {out.dtype} lies in the support of {sampler.density!r}")
    out.clip(least, most, out=out)


def _inwards(bound: Values, sign: int) -> Values:
    """The nearest float32 on the support's side of a bound."""
    near = np.float32(bound := np.float64(bound))
    return np.where(sign * (near - bound) < 0, np.nextafter(near, np.float32(sign * np.inf)), near)


def _is_never_passed(bound: Any) -> bool:
    return isinstance(bound, float) and abs(float(bound)) in (0.0, 1.0, np.inf)

"""Numba's compiler with distkit's options, and a disk cache that can't go stale."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys
from numba.extending import overload

F = TypeVar("F", bound=Callable[..., Any])

_bodies: dict[Callable[..., Any], Any] = {}  # The source behind each name that kernels can call.


def inline(function: F) -> F:
    """Mark a helper that kernels call. Its body is compiled into each caller."""
    return inline_as(function, function)


def helper(function: F) -> F:
    """Mark a helper that kernels call, and leave inlining to the compiler."""
    return inline_as(function, function, force=False)


def inline_as(name: F, body: Callable[..., Any], force: bool = True) -> F:
    """Make a kernel's call to `name` a call to `body`."""
    if name not in _bodies:
        _bodies[name] = body
        options = {"forceinline": force, "error_model": "numpy"}
        overload(name, jit_options=options, strict=False)(lambda *args: body)
    return name


def kernel(function: F) -> F:
    """Compile a function on its first call. It releases the GIL and is cached on disk."""
    return compile_for(function, function)


def compile_for(owner: Any, function: F) -> F:
    """Compile `function`, and cache it beside the source of `owner`."""
    if function is not owner:
        # Machine code is linked by name, so each loop needs one of its own.
        function.__module__ = owner.__module__
        function.__qualname__ = f"{owner.__qualname__}.{function.__name__}"
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    dispatcher._cache = _SourceKeyedCache(owner, function)
    return cast(F, dispatcher)


class _SourceKeyedCache(NullCache):  # type: ignore[misc]
    """Numba's cache, with a file for each version of the source, signature and processor.

    Numba's own misses edits to a helper in another file. It also numbers a function's entries
    in one index, where two processes that compile at once can each claim the same number.
    """

    def __init__(self, owner: FunctionType, loop: Any) -> None:
        self._owner, self._name = owner, loop.__qualname__
        self._loop_file = Path(loop.__code__.co_filename)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        self._entry = self._open(sig, target_context.codegen().magic_tuple())
        if isinstance(self._entry, NullCache):
            return None
        # The public method first imports all of the compiler, which is a third of start-up.
        rtsys.initialize(target_context)
        return self._entry._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        self._entry.save_overload(sig, data)

    def _open(self, sig: Any, processor: Any) -> Any:
        owner = self._owner
        used = set(_with_helpers(owner, set()))
        if any(function.__closure__ for function in used):
            return NullCache()  # Captured values are compiled in, but stand in no source file.
        if any(function.__module__ not in sys.modules for function in used):
            return NullCache()  # Numba would try to pickle all that they can see.
        files = {Path(function.__code__.co_filename) for function in used}
        files.update([self._loop_file], Path(__file__).parent.glob("*.py"))
        try:
            key = repr((sig, processor, sorted(map(_file_digest, files))))
            stand_in = FunctionType(owner.__code__, owner.__globals__)
            stand_in.__qualname__ = f"{self._name}.{hashlib.sha256(key.encode()).hexdigest()[:16]}"
            return FunctionCache(stand_in)
        except (OSError, RuntimeError):  # No source file, or no folder to write to.
            return NullCache()


def _with_helpers(function: Any, seen: set[Any]) -> Iterator[FunctionType]:
    seen.add(function)
    yield function
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, FunctionType) and value in _bodies and _bodies[value] not in seen:
            yield from _with_helpers(_bodies[value], seen)


@cache
def _file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()

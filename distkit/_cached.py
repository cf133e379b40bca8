"""A cached property that threads can share."""

import functools
from typing import TYPE_CHECKING, TypeVar

T = TypeVar("T", covariant=True)


class cached_property(functools.cached_property[T]):
    """`functools.cached_property` without Python 3.11's lock.

    That lock spans all instances, so two threads that reach two properties in opposite orders wait
    for each other for ever. Here both may compute, and both get the value that was stored first.
    """

    if not TYPE_CHECKING:  # The inherited annotations hold.

        def __init__(self, func):
            self.func, self.attrname, self.__doc__ = func, None, func.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return instance.__dict__.setdefault(self.attrname, self.func(instance))

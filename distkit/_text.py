"""Names as people type them, and help when one is unknown."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache


class UnknownNameError(KeyError, ValueError):
    """No family or sampler has this name."""

    def __str__(self) -> str:
        return str(self.args[0])


@lru_cache(256)
def folded(name: str) -> str:
    """The name without case, spaces, hyphens or underscores."""
    return re.sub(r"[\s_\-\u2010-\u2015]", "", str(name)).casefold()


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence or two that offer the nearest of the known names, and list them all."""
    by_folded = {folded(each): each for each in known}
    nearest = difflib.get_close_matches(folded(name), by_folded, n=1)
    guess = f"Did you mean {by_folded[nearest[0]]!r}? " if nearest else ""
    return f"{guess}The choices are: {', '.join(by_folded.values()) or 'none'}."

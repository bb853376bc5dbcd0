"""Regular expressions that compile on first use. A question needs few of them, and all would take 0.3 s."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)  # So that later calls cost what a compiled pattern's do.
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use its methods, as in `CAUSE.search(text)`: the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Lazy(pattern, flags))

"""Regular expressions that are compiled on first use. All at once they would slow the start of every command."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, *source: Any) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        """Compile the pattern and keep the attribute asked for, so that later uses do not come here."""
        found = getattr(re.compile(*self._source), name)
        setattr(self, name, found)
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """A stand-in for `re.compile(pattern, flags)` that compiles on first use."""
    return cast("re.Pattern[str]", _Lazy(pattern, flags))

"""Regular expressions that are compiled on first use. All at once they would slow the start of every command."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, *source: Any) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        """Called once for each name, so later uses cost no more than a compiled pattern's."""
        setattr(self, name, found := getattr(re.compile(*self._source), name))
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Lazy(pattern, flags))

"""Notice a model that is plainly repeating itself, so that it need not fill its context first."""

_WINDOW = 8000
_LONGEST_PERIOD = 1000


class Repetition:
    """Watches a stream for its last 8,000 characters being one stretch, exactly, at least eight times over."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._unchecked = 0

    def continues_with(self, text: str) -> bool:
        self._parts.append(text)
        self._unchecked += len(text)
        if self._unchecked < _LONGEST_PERIOD:
            return False
        tail = "".join(self._parts)[-_WINDOW:]
        self._parts, self._unchecked = [tail], 0
        period = tail.find(tail[:-_LONGEST_PERIOD], 1) if len(tail) == _WINDOW else -1
        return period > 0 and tail[period:] == tail[:-period]

"""Assemble a turn from the deltas of a runtime's own chat endpoint."""

from dataclasses import dataclass, field

from msgspec import Struct

from .arguments import strict_json
from .conversation import Call
from .turn import Attempt, Finish, ParsedTurn, Piece, Refusal, conclude


class CallDelta(Struct, frozen=True, omit_defaults=True, gc=False):
    """Part of a call. With no `index`, a name starts a new call."""

    index: int | None = None
    name: str = ""
    arguments: str = ""


class ChatDelta(Struct, frozen=True, omit_defaults=True, gc=False):
    """One streamed step of a chat reply: more reasoning, more answer, or parts of calls."""

    reasoning: str = ""
    content: str = ""
    calls: tuple[CallDelta, ...] = ()


@dataclass
class _Forming:
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    announced: bool = False


class ChatParser:
    """Collects the deltas of one chat reply. Feed it each in turn, then call `end`."""

    def __init__(self) -> None:
        self._pieces: list[Piece] = []
        self._calls: dict[int, _Forming] = {}

    def feed(self, delta: ChatDelta) -> list[Piece]:
        pieces = [Piece("reasoning", delta.reasoning)] if delta.reasoning else []
        if delta.content:
            pieces.append(Piece("answer", delta.content))
        self._pieces += pieces
        for part in delta.calls:
            index = self._index_of(part)
            if index not in self._calls:
                self._calls[index] = _Forming()
            call = self._calls[index]
            if part.name != call.name:  # Some servers repeat the name in every delta; some send it in parts.
                call.name += part.name
            if part.arguments:
                if not call.announced:
                    call.announced = True
                    pieces.append(Piece("call", call.name))
                call.arguments.append(part.arguments)
                pieces.append(Piece("value", part.arguments))
        return pieces

    def end(self, finish: Finish) -> tuple[list[Piece], ParsedTurn]:
        attempts = [_attempt(call.name, "".join(call.arguments)) for call in self._calls.values()]
        return [], conclude(self._pieces, attempts, [], finish)

    def _index_of(self, part: CallDelta) -> int:
        if part.index is not None:
            return part.index
        latest = max(self._calls, default=-1)
        return latest + 1 if part.name else latest


def _attempt(name: str, text: str) -> Attempt:
    try:
        arguments = strict_json(text.strip() or "{}")
    except ValueError as error:
        return Refusal(name, text, f"The arguments of {name} are not valid JSON: {error}.")
    if not isinstance(arguments, dict):
        return Refusal(name, text, f"The arguments of {name} must be a JSON object.")
    return Call(name, arguments)

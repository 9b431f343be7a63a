"""What a parser makes of a model's output, in either dialect."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from .conversation import Call

Finish = Literal["stop", "length"]
Channel = Literal["reasoning", "answer", "call", "parameter", "value"]

CUT_SHORT = "The output was cut off by the token limit."
NOTHING_SAID = "The turn has neither an answer nor a call."


class Piece(Struct, frozen=True, array_like=True, gc=False):
    """Text that can be shown now and is never taken back.

    A `call` piece holds a whole tool name and a `parameter` piece a whole parameter name; the `value`
    pieces after them spell the argument. These three only show a call forming: they run nothing.
    """

    channel: Channel
    text: str


class Refusal(Struct, frozen=True):
    """An attempt at a call that must not run."""

    name: str
    raw: str
    cause: str


Attempt = Call | Refusal


class ParsedTurn(Struct, frozen=True):
    """A whole turn of the model: its reasoning, its answer, its attempts at calls, and what was wrong with it."""

    reasoning: str
    answer: str
    attempts: tuple[Attempt, ...]
    problems: tuple[str, ...]

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(attempt for attempt in self.attempts if isinstance(attempt, Call))


def text_of(channel: Channel, pieces: Iterable[Piece]) -> str:
    return "".join([piece.text for piece in pieces if piece.channel == channel])


def conclude(pieces: list[Piece], attempts: list[Attempt], problems: list[str], finish: Finish) -> ParsedTurn:
    """Close a turn with the problems that every dialect shares."""
    answer = text_of("answer", pieces)
    found = [*problems, *(attempt.cause for attempt in attempts if isinstance(attempt, Refusal))]
    if finish == "length":
        found.append(CUT_SHORT)
    elif not answer and not attempts:
        found.append(NOTHING_SAID)
    return ParsedTurn(text_of("reasoning", pieces), answer, tuple(attempts), tuple(dict.fromkeys(found)))


def unknown_tool(name: str, declared: Iterable[str]) -> str:
    return f"There is no tool named {name}. The tools are: {', '.join(declared) or 'none'}."

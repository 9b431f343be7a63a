"""Read the ATEM blocks of one tool message as it streams. Rule numbers are those of docs/protocol.md."""

import re
from collections.abc import Callable, Mapping
from enum import Enum, auto

from .arguments import typed_arguments
from .conversation import Call, ToolSpec
from .markers import BLOCK_CLOSE, BLOCK_OPEN, INVOKE_CLOSE, INVOKE_OPEN, MESSAGE, PARAMETER_CLOSE, PARAMETER_OPEN
from .turn import Attempt, Piece, Refusal, unknown_tool

_LONGEST_TAG = 1024
_SPACE = re.compile(r"\s*")
_INVOKE = re.compile(rf'{INVOKE_OPEN}([^"<]*)(?:">|<\|message\|>(?:">|(?=[^"])))')
_PARAMETER = re.compile(rf'{PARAMETER_OPEN}([^"]*)">')
_UNFINISHED_INVOKE = re.compile(rf'{INVOKE_OPEN}[^"<]*(.*)', re.DOTALL)
_UNFINISHED_PARAMETER = re.compile(rf'{PARAMETER_OPEN}[^"]*"?')
_VALUE_STOPS = (PARAMETER_CLOSE, PARAMETER_OPEN)
_VALUE_STOP = re.compile("|".join(_VALUE_STOPS))
_CONFIRMS_CLOSE = ("<atem:parameter", INVOKE_CLOSE)


class _Place(Enum):
    OUTSIDE = auto()
    BLOCK = auto()
    INVOKE = auto()
    VALUE = auto()
    AFTER_CLOSER = auto()


class _MalformedError(Exception):
    """None of the message's calls may run (rule 9)."""


class ToolMessage:
    """Reads the calls in one message addressed to a tool. Feed it the message's text, then call `end`."""

    def __init__(self, recipient: str, tools: Mapping[str, ToolSpec]) -> None:
        self._tools = tools
        self._recipient = self._repaired(recipient)
        self._raw: list[str] = []
        self._calls: list[Call] = []
        self._fault = ""
        self._place = _Place.OUTSIDE
        self._held = ""
        self._block_is_empty = True
        self._tool = ""
        self._texts: dict[str, str] = {}
        self._parameter = ""
        self._value: list[str] = []
        self._closer: list[str] = []
        self._flowing = False  # in a value, with nothing held back
        self._shown: list[Piece] = []

    def feed(self, text: str) -> list[Piece]:
        self._raw.append(text)
        if self._flowing and "<" not in text:
            self._value.append(text)
            return [Piece("value", text)]
        self._shown = []
        if not self._fault:
            try:
                self._read(self._held + text)
            except _MalformedError as fault:
                self._fault = str(fault)
        self._flowing = self._place is _Place.VALUE and not self._held and not self._fault
        return self._shown

    def end(self, *, maybe_quoted: bool = False) -> tuple[list[Attempt], str]:
        """The message's attempts at calls, and any problem that no attempt reports. No call is released earlier."""
        raw = "".join(self._raw)
        if maybe_quoted:
            self._fault = "The call was cut off inside the reasoning, so it may only have been quoted."
        if self._fault:
            return [Refusal(self._recipient, raw, self._fault)], ""
        if self._calls and self._place is _Place.OUTSIDE and not self._held:
            return [*self._calls], ""
        # Rule 19: finished invokes stand, and the open one does not.
        if self._place in (_Place.OUTSIDE, _Place.BLOCK):
            if self._calls:
                return [*self._calls], f"The message to {self._recipient} ended inside a block."
            name = self._recipient
        else:
            name = self._tool
        return [*self._calls, Refusal(name, raw, f"The call to {name} ended before {INVOKE_CLOSE}.")], ""

    def _read(self, text: str) -> None:
        position = 0
        while position < len(text):
            place = self._place
            advanced = _READERS[place](self, text, position)
            if advanced == position and self._place is place:
                break
            position = advanced
        self._held = text[position:]

    def _outside(self, text: str, position: int) -> int:
        position = _skip_space(text, position)
        if text.startswith(BLOCK_OPEN, position):
            self._place, self._block_is_empty = _Place.BLOCK, True
            return position + len(BLOCK_OPEN)
        return _wait_for(text, position, BLOCK_OPEN)

    def _in_block(self, text: str, position: int) -> int:
        position = _skip_space(text, position)
        if tag := _INVOKE.match(text, position, position + _LONGEST_TAG):
            self._open_invoke(self._repaired(tag[1]))
            return tag.end()
        tag = _UNFINISHED_INVOKE.fullmatch(text, position) if len(text) - position < _LONGEST_TAG else None
        if tag and (tag[1] == '"' or f'{MESSAGE}"'.startswith(tag[1])):
            return position
        if self._block_is_empty:
            return _wait_for(text, position, INVOKE_OPEN)
        if text.startswith(BLOCK_CLOSE, position):
            self._place = _Place.OUTSIDE
            return position + len(BLOCK_CLOSE)
        return _wait_for(text, position, INVOKE_OPEN, BLOCK_CLOSE)

    def _in_invoke(self, text: str, position: int) -> int:
        position = _skip_space(text, position)
        if tag := _PARAMETER.match(text, position, position + _LONGEST_TAG):
            self._place, self._parameter, self._value = _Place.VALUE, tag[1], []
            self._shown.append(Piece("parameter", tag[1]))
            return tag.end()
        if text.startswith(INVOKE_CLOSE, position):
            schema = self._tools[self._tool].parameters or {}
            self._calls.append(Call(self._tool, typed_arguments(self._texts, schema)))
            self._place = _Place.BLOCK
            return position + len(INVOKE_CLOSE)
        if len(text) - position < _LONGEST_TAG and _UNFINISHED_PARAMETER.fullmatch(text, position):
            return position
        return _wait_for(text, position, PARAMETER_OPEN, INVOKE_CLOSE)

    def _in_value(self, text: str, position: int) -> int:
        if stop := _VALUE_STOP.search(text, position):
            self._add_value(text[position : stop.start()])
            if stop[0] == PARAMETER_OPEN:  # Rule 11
                raise _MalformedError(f"The value of {self._parameter} was not closed with {PARAMETER_CLOSE}.")
            self._place, self._closer = _Place.AFTER_CLOSER, [PARAMETER_CLOSE]
            return stop.end()
        end = text.rfind("<", position)
        if end < 0 or not _could_become(text, end, _VALUE_STOPS):
            end = len(text)
        self._add_value(text[position:end])
        return end

    def _after_closer(self, text: str, position: int) -> int:
        """Decide from what follows a closing tag whether it closed the value (rule 10)."""
        end = _skip_space(text, position)
        if end > position:
            self._closer.append(text[position:end])
        if text.startswith(_CONFIRMS_CLOSE, end):
            value = "".join(self._value)
            if self._texts.setdefault(self._parameter, value) != value:  # Rule 12
                raise _MalformedError(f"The parameter {self._parameter} was given twice, with different values.")
            self._place = _Place.INVOKE
        elif not _could_become(text, end, _CONFIRMS_CLOSE):
            self._add_value("".join(self._closer))
            self._place = _Place.VALUE
        return end

    def _add_value(self, text: str) -> None:
        if text:
            self._value.append(text)
            self._shown.append(Piece("value", text))

    def _open_invoke(self, name: str) -> None:
        if name not in self._tools:
            raise _MalformedError(unknown_tool(name, self._tools))
        if not self._calls and self._recipient not in (name, self._tools[name].namespace):  # Rule 14
            raise _MalformedError(f"The message is addressed to {self._recipient} but invokes {name}.")
        self._place, self._tool, self._texts, self._block_is_empty = _Place.INVOKE, name, {}, False
        self._shown.append(Piece("call", name))

    def _repaired(self, name: str) -> str:
        """A tool's name, with `x.x` read as `x` (rule 13). The prompt invites that by listing `x` as `x.*`."""
        first, _, rest = name.partition(".")
        return first if first == rest and name not in self._tools and first in self._tools else name


_READERS: dict[_Place, Callable[[ToolMessage, str, int], int]] = {
    _Place.OUTSIDE: ToolMessage._outside,
    _Place.BLOCK: ToolMessage._in_block,
    _Place.INVOKE: ToolMessage._in_invoke,
    _Place.VALUE: ToolMessage._in_value,
    _Place.AFTER_CLOSER: ToolMessage._after_closer,
}


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _could_become(text: str, position: int, tags: tuple[str, ...]) -> bool:
    tail = text[position : position + _LONGEST_TAG]
    return any(tag.startswith(tail) for tag in tags)


def _wait_for(text: str, position: int, *tags: str) -> int:
    """Stay at `position` while the text there may yet become one of the tags. Otherwise the call is malformed."""
    if _could_become(text, position, tags):
        return position
    expected = " or ".join(tag + '…">' if tag.endswith('"') else tag for tag in tags)
    raise _MalformedError(f"The call is malformed: something else stands where {expected} belongs.")

"""A call that we begin for the model, so that it writes only the values, and how its reply becomes that call."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import msgspec

from .chat import CallDelta, ChatDelta, ChatParser
from .conversation import Conversation, Json, Message, ToolSpec
from .markers import (
    BLOCK_CLOSE,
    BLOCK_OPEN,
    END_OF_TEXT,
    EOM,
    EOT,
    INVOKE_CLOSE,
    INVOKE_OPEN,
    MESSAGE,
    PARAMETER_CLOSE,
    PARAMETER_OPEN,
)
from .parser import AtemParser
from .render import to_json
from .turn import Finish, ParsedTurn, Piece

# `atem` begins Glimmer's call, and `json` the object of its arguments. With `schema` nothing is begun: the server is
# asked for a whole object that fits.
Style = Literal["atem", "json", "schema"]
_NULL = "null"
# In GBNF, which llama.cpp's grammars/README.md describes.
_QUOTE = r'"\""'
_NUMBER = '"-"? ("0" | [1-9] [0-9]{0,15}) ("." [0-9]{1,15})?'
_DATE = '[12] [0-9]{3} "-" ("0" [1-9] | "1" [0-2]) "-" ("0" [1-9] | [12] [0-9] | "3" [01])'
_ATEM_TEXT = '([^<] | "<" [^/|])+'
_JSON_TEXT = r'([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))+'


class Token(NamedTuple):
    """One token that the model wrote, and the logarithm of the probability that it gave it before any grammar."""

    text: str
    logprob: float


class Form:
    """One call of a tool, to be filled in. Each parameter is a choice, a boolean, a number, a date or text, or null."""

    def __init__(self, tool: ToolSpec, style: Style, *, has_grammar: bool = False) -> None:
        self.tool, self.style = tool, style
        self._fields: dict[str, Json] = (tool.parameters or {})["properties"]
        self._first, *others = self._fields
        self._is_single = not others
        # With its quotation mark written, the choice is the model's very first token.
        self._opens_a_string = style == "json" and "enum" in self._fields[self._first]
        # Under a grammar, a lone choice is known from its first letters.
        self._shortcuts: dict[str, str] = {}
        if has_grammar and self._is_single and "enum" in (schema := self._fields[self._first]):
            self._shortcuts = _shortcuts(tuple(self._choices(schema)), PARAMETER_CLOSE if style == "atem" else '"}')

    @property
    def opening(self) -> str:
        """What is added to the prompt, up to the first value."""
        if self.style == "atem":
            name = self.tool.name
            return f' to={name}{MESSAGE}{BLOCK_OPEN}\n{INVOKE_OPEN}{name}">\n{PARAMETER_OPEN}{self._first}">'
        if self.style == "schema":
            return ""
        # A space after the colon would be one more token to read for each row.
        return f'{{{to_json(self._first)}:"' if self._opens_a_string else f"{{{to_json(self._first)}:"

    @property
    def grammar(self) -> str:
        """All that may follow the opening, in GBNF."""
        rule = self._atem_rule if self.style == "atem" else self._json_rule
        parts = " ".join(rule(name, schema) for name, schema in self._fields.items())
        return f"root ::= {parts}" if self.style == "atem" else f'root ::= {parts} "}}"'

    @property
    def stops(self) -> list[str]:
        """The texts at which the server is to stop, since whatever would follow is known."""
        if self._shortcuts:
            return list(self._shortcuts)
        if self.style == "atem":
            return [PARAMETER_CLOSE if self._is_single else INVOKE_CLOSE]
        return []

    def without_tools(self, conversation: Conversation) -> Conversation:
        """The conversation for the style `schema`. Its system prompt has the tool, since few servers take both."""
        system, *rest = conversation.messages
        told = f"Reply with the arguments alone, as one JSON object. The tool is: {to_json(self.tool.declaration())}"
        messages = (Message("system", f"{system.content}\n\n{told}"), *rest)
        return msgspec.structs.replace(conversation, messages=messages, tools=())

    def completed(self, written: str) -> str:
        """The whole call, or the whole object of its arguments, of which the model wrote this much."""
        is_json, written = self.style != "atem", written.removesuffix(EOT).removesuffix(END_OF_TEXT).removesuffix(EOM)
        if reached := [stop for stop in self._shortcuts if written.startswith(stop)]:
            written = self._shortcuts[reached[0]] + ('"}' if is_json else "")
        if is_json:
            if self._opens_a_string and written.startswith(f'{_NULL}"'):
                return self.opening.removesuffix('"') + _NULL + written.removeprefix(f'{_NULL}"')
            return self.opening + written
        values = written.partition(INVOKE_CLOSE)[0]
        closer = "" if values.rstrip().endswith(PARAMETER_CLOSE) else PARAMETER_CLOSE
        return f"{self.opening}{values}{closer}\n{INVOKE_CLOSE}\n{BLOCK_CLOSE}"

    def probability(self, tokens: Sequence[Token]) -> float | None:
        """How likely the model found its least likely value. Text is left out: a good sentence is one of very many.

        None if all values are text, or if the tokens lack one, as drafted tokens do on some servers.
        """
        if tokens and self._shortcuts:  # They are all the choice's. llama-server sends no text with those of a stop.
            return _chance(token.logprob for token in tokens)
        text, chances = self.opening + "".join(token.text for token in tokens), []
        for name, schema in self._fields.items():
            if not _is_text(schema):
                found = self._value_pattern(name).search(text)
                if not found or not (logprobs := list(_logprobs_within(tokens, len(self.opening), *found.span(1)))):
                    return None
                chances.append(_chance(logprobs))
        return min(chances, default=None)

    def _choices(self, schema: Json) -> list[str]:
        """The choices and null, as they stand between tags or quotation marks."""
        choices = [choice for choice in schema["enum"] if choice is not None]
        return [*(choices if self.style == "atem" else (to_json(choice)[1:-1] for choice in choices)), _NULL]

    def _atem_rule(self, name: str, schema: Json) -> str:
        """The rule for one parameter, less whatever of it is in the opening."""
        tag = "" if name == self._first else _literal(f'\n{PARAMETER_OPEN}{name}">') + " "
        if "enum" in schema:
            value = " | ".join(map(_literal, self._choices(schema)))
        else:
            value = f'{_bare_rule(schema) or _ATEM_TEXT} | "{_NULL}"'
        return f"{tag}({value}) {_literal(PARAMETER_CLOSE)}"

    def _json_rule(self, name: str, schema: Json) -> str:
        """Likewise, for one member of the object."""
        key = "" if name == self._first else f'"," " "? {_literal(to_json(name) + ":")} '
        if "enum" in schema:
            *choices, null = map(_literal, self._choices(schema))
            if name == self._first:
                return f"({' | '.join((*choices, null))}) {_QUOTE}"
            value = f"({' | '.join(choices)})"
        else:
            value = _bare_rule(schema) or _JSON_TEXT
        if "string" in schema["type"]:
            value = f"{_QUOTE} {value} {_QUOTE}"
        return f'{key}" "? ({value} | "{_NULL}")'

    def _value_pattern(self, name: str) -> re.Pattern[str]:
        if self.style == "atem":
            return re.compile(re.escape(f'{PARAMETER_OPEN}{name}">') + "(<?[^<]*)")
        return re.compile(re.escape(to_json(name)) + r'\s*:\s*"?((?<=")[^"]*|[^\s,}]*)')


class FormParser:
    """Collects the reply to a form, raw or as chat deltas. Feed it each chunk, then call `end`."""

    def __init__(self, form: Form) -> None:
        self._form, self._chat = form, ChatParser()
        self._written: list[str] = []
        self._has_call = False

    def feed(self, chunk: str | ChatDelta) -> list[Piece]:
        if isinstance(chunk, str):
            self._written.append(chunk)
            return []
        self._written.append(chunk.content)
        self._has_call = self._has_call or bool(chunk.calls)
        return self._chat.feed(ChatDelta(chunk.reasoning, "", chunk.calls))

    def end(self, finish: Finish) -> tuple[list[Piece], ParsedTurn]:
        """The pieces that show the call, and the whole turn."""
        form, written = self._form, "".join(self._written)
        if form.style == "atem":
            parser = AtemParser([form.tool])
            pieces = parser.feed(form.opening + written if finish == "length" else form.completed(written))
            last, turn = parser.end(finish)
            return pieces + last, turn
        call = CallDelta(None, form.tool.name, form.completed(written))
        pieces = [] if self._has_call else self._chat.feed(ChatDelta(calls=(call,)))
        return pieces, self._chat.end(finish)[1]


@lru_cache(maxsize=8)
def _shortcuts(choices: tuple[str, ...], closer: str) -> dict[str, str]:
    """Each choice, by its shortest beginning that is nowhere in another and its closer. A choice may have none.

    A server looks for a stop in all that has been written, and not only at the start.
    """
    found = {}
    for choice in choices:
        others = "\n".join(other + closer for other in choices if other != choice)
        beginnings = (choice[:length] for length in range(1, len(choice) + 1))
        if stop := next((start for start in beginnings if start not in others), None):
            found[stop] = choice
    return found


def _is_text(schema: Json) -> bool:
    return "enum" not in schema and not _bare_rule(schema)


def _bare_rule(schema: Json) -> str:
    """The rule for a boolean, a number or a date, and empty text for any other kind."""
    if "boolean" in schema["type"]:
        return '"true" | "false"'
    if "number" in schema["type"]:
        return _NUMBER
    return _DATE if schema.get("format") == "date" else ""


def _literal(text: str) -> str:
    """Printable text, or a line break, as GBNF quotes it. That is as JSON does."""
    return json.dumps(text, ensure_ascii=False)


def _chance(logprobs: Iterable[float]) -> float:
    return round(math.exp(min(sum(logprobs), 0)), 4)


def _logprobs_within(tokens: Sequence[Token], position: int, start: int, end: int) -> Iterator[float]:
    """Those of the tokens that have a part in a stretch of the text. The first token stands at `position`."""
    for token in tokens:
        if position < end and position + len(token.text) > start:
            yield token.logprob
        position += len(token.text)

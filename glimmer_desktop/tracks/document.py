"""Read a YAML file with JSON's types only, and say where in it a mistake is."""

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from ..errors import BadInputError
from ..storage.folder import read_text

MAX_BYTES = 20_000_000
_MAX_VALUES = 2_000_000
_MAX_DEPTH = 64
# YAML's own rules would make 7 of 007, false of no, and 750 of 12:30.
_JSON_SCALAR = re.compile(r"true|false|null|-?(0|[1-9][0-9]{0,300})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_T = TypeVar("_T")
PathPart = str | int


class Document:
    """A YAML file as JSON values, which remembers the line of each so that a mistake can be pointed at."""

    def __init__(self, path: Path, text: str | None = None, example: str = "`title: My scenario`") -> None:
        """`text` is the file's, if it has been read. `example` shows, in an error, what such a file begins with."""
        self.path = path
        self.text = read_text(path, MAX_BYTES) if text is None else text
        self._lines: dict[tuple[PathPart, ...], int] = {}
        self._values = 0
        try:
            self.value = self._read(yaml.parse(self.text, yaml.CBaseLoader))
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = " Put quotes around text that holds ${…}, a colon or a #." if error.context else ""
            if re.match(r" *\t", "".join(self.text.splitlines()[line - 1 : line])):
                hint = " Indent with spaces, not tabs."
            raise self.at_line(line, f"This is not valid YAML: {error.problem}.{hint}") from error
        except yaml.reader.ReaderError as error:
            raise self.at_line(
                self.text.count("\n", 0, error.position) + 1, "This holds a control character."
            ) from error
        if not isinstance(self.value, dict):
            raise self.at_line(1, f"The file must hold names with values, such as {example}.")

    def at_line(self, line: int, cause: str) -> BadInputError:
        return BadInputError(f"{self.path}, line {line}: {cause}")

    def at(self, steps: Iterable[PathPart], cause: str) -> BadInputError:
        """An error at the line of the value that these keys lead to, or of the nearest one that holds it."""
        place = tuple(steps)
        while place and place not in self._lines:
            place = place[:-1]
        return self.at_line(self._lines.get(place, 1), cause)

    def at_text(self, needle: str, cause: str) -> BadInputError:
        """An error at the first line that holds this text."""
        return self.at_line(self.text.count("\n", 0, max(self.text.find(needle), 0)) + 1, cause)

    def decode(self, data: str | bytes, shape: type[_T], within: tuple[PathPart, ...] = ()) -> _T:
        """A typed value from the JSON of this document, or of its part `within`, with variables filled in."""
        try:
            return msgspec.json.decode(data, type=shape)
        except msgspec.ValidationError as error:
            cause, _, where = str(error).partition(" - at `")
            steps = [name or int(index) for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", where)]
            if unknown := re.search(r"unknown field `(.+)`", cause):
                steps.append(unknown[1])
            place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in (*within, *steps))
            raise self.at((*within, *steps), f"{cause}{f' (at {place[1:]})' if place else ''}.") from error

    def _read(self, events: Iterable[yaml.Event]) -> Any:
        """The document's value, from the parser's events. Building nodes first would recurse in C with no limit."""
        top: list[Any] = []
        open_: list[tuple[Any, tuple[PathPart, ...], str | None, int]] = [(top, (), None, 0)]
        anchors: dict[str, tuple[Any, int]] = {}
        key: str | None = None
        for event in events:
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.CollectionEndEvent):
                value, _, anchor, began = open_.pop()
                if anchor:
                    anchors[anchor] = value, self._values - began
                continue
            if not isinstance(event, yaml.NodeEvent):
                continue
            parent, place = open_[-1][:2]
            if isinstance(parent, dict) and key is None:
                if not isinstance(event, yaml.ScalarEvent):
                    raise self.at_line(line, "A name must be plain text. Put quotes around text that holds ${…}.")
                if (key := event.value) in parent:
                    raise self.at_line(line, f"{key} is given twice.")
                self._lines[(*place, key)] = line
                continue
            value, size = self._value(event, anchors, line)
            self._values += size
            if self._values > _MAX_VALUES or len(open_) > _MAX_DEPTH:
                raise self.at_line(line, f"A file can hold {_MAX_VALUES:,} values, nested {_MAX_DEPTH} deep.")
            if key is not None:
                parent[key], place, key = value, (*place, key), None
            else:
                place = () if parent is top else (*place, len(parent))
                self._lines[place] = line
                parent.append(value)
                if len(top) > 1:
                    raise self.at_line(line, "A file can hold only one document; remove the `---`.")
            if isinstance(event, yaml.CollectionStartEvent):
                open_.append((value, place, event.anchor, self._values - 1))
            elif event.anchor and isinstance(event, yaml.ScalarEvent):
                anchors[event.anchor] = value, size
        return top[0] if top else None

    def _value(self, event: yaml.NodeEvent, anchors: dict[str, tuple[Any, int]], line: int) -> tuple[Any, int]:
        """The value, and how much it counts towards the limit, which an alias must not get around."""
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise self.at_line(line, f"*{event.anchor} refers to nothing above it.")
            return anchors[event.anchor]
        if not isinstance(event, yaml.ScalarEvent):
            return ({} if isinstance(event, yaml.MappingStartEvent) else []), 1
        text, plain = event.value, not event.style and not event.tag
        if plain and (not text or _JSON_SCALAR.fullmatch(text)):
            value = json.loads(text or "null")
            if not isinstance(value, float) or math.isfinite(value):
                return value, 1
        return text, 1 + len(text) // 16

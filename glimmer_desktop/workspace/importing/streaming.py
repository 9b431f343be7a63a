"""Look through JSON a piece at a time, so that a long list of records is never in memory whole."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import msgspec

from ...documents.decoding import opened_text
from ...errors import BadInputError
from ...protocol.arguments import strict_json
from ...protocol.conversation import Json
from ...storage.folder import read_json
from .table import BATCH

_BLOCK = 500_000
_DEEPEST = 3
_SPACE = re.compile(r"[ \t\r\n]*")
_STRING_OR_NOT_FINITE = re.compile(r'"(?:[^"\\]|\\.)*+"|(NaN)|(-?Infinity)')
_DECODER = json.JSONDecoder(parse_constant=lambda constant: None if constant == "NaN" else constant)


def finite(text: str) -> str:
    """JSON as Python writes it, with null for NaN, and with Infinity as text."""
    if "NaN" not in text and "Infinity" not in text:
        return text
    return _STRING_OR_NOT_FINITE.sub(_as_json, text)


def _as_json(found: re.Match[str]) -> str:
    if found[1]:
        return "null"
    return f'"{found[2]}"' if found[2] else found[0]


class LongList(list[Any]):
    """Stands for a list of objects that is still in its file, and holds only the first of them."""

    def __init__(self, path: Path, encoding: str, *, commas: bool) -> None:
        super().__init__()
        self._path, self._encoding, self._commas = path, encoding, commas
        self.keys: Json = {}
        self.length = 0
        # Where each batch begins and ends, in characters.
        self.spans: list[tuple[int, int]] = []

    def batches(self) -> Iterator[list[Json]]:
        with opened_text(self._path, self._encoding) as file:
            position = 0
            for start, end in self.spans:
                for skipped in range(position, start, _BLOCK):
                    file.read(min(start - skipped, _BLOCK))
                text, position = finite(file.read(end - start)), end
                if not self._commas:
                    text = self._with_commas(text)
                yield read_json(f"[{text}]", str(self._path))

    def _with_commas(self, lines: str) -> str:
        try:
            return b",".join(msgspec.json.Decoder(msgspec.Raw).decode_lines(lines)).decode()
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadInputError(f"{self._path}: this JSON cannot be read: {error}.") from error


class Outline(NamedTuple):
    """What a file holds, with a `LongList` in place of each long list of objects."""

    value: Any
    long_lists: list[LongList]


class _Item(NamedTuple):
    value: Any
    start: int
    end: int


def outline_of(path: Path, encoding: str) -> Outline | None:
    """None for a file that is faulty, or long in another way than by lists of objects. That one must be read whole."""
    try:
        with opened_text(path, encoding) as file:
            start = file.tell()
            scanner = _Scanner(path, file)
            value = scanner.outline(0)
            if scanner.peek():  # More follows, as in JSON Lines.
                file.seek(start)
                scanner = _Scanner(path, file)
                value = scanner.listed(scanner.lines(), commas=False)
        strict_json(json.dumps(value))
    except (ValueError, RecursionError):
        return None
    return Outline(value, scanner.long_lists)


class _Scanner:
    """Raises ValueError for whatever it cannot outline."""

    def __init__(self, path: Path, file: TextIO) -> None:
        self._path, self._file = path, file
        self._text, self._at = "", 0
        self._dropped = 0  # The characters of the file that came before `_text`.
        self.long_lists: list[LongList] = []

    def peek(self) -> str:
        """Skip white space, and return the next character, or nothing at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def outline(self, depth: int) -> Any:
        if depth < _DEEPEST and self.peek() == "[":
            return self.listed((self._item() for _ in self._members("]")), commas=True)
        if depth == _DEEPEST or self.peek() != "{":
            return self._item().value
        members: Json = {}
        for _ in self._members("}"):
            key = self._item().value
            if not isinstance(key, str) or len(members) > BATCH:
                raise ValueError("not an object of a few members")
            self._take(":")
            members[key] = self.outline(depth + 1)
        return members

    def lines(self) -> Iterator[_Item]:
        while self.peek():
            yield self._item()

    def listed(self, items: Iterable[_Item], *, commas: bool) -> list[Any]:
        """The items themselves if they make one batch, and else a `LongList`."""
        listed, first_batch = LongList(self._path, self._file.encoding, commas=commas), []
        batch_start, batch_end, in_batch, all_objects = 0, 0, 0, True
        for value, start, end in items:
            if in_batch == BATCH or batch_end - batch_start > _BLOCK:
                listed.spans.append((batch_start, batch_end))
                in_batch = 0
            if not in_batch:
                batch_start = start
            batch_end, in_batch = end, in_batch + 1
            listed.length += 1
            if not listed.spans:
                first_batch.append(value)
            if isinstance(value, dict):
                listed.keys |= value
            else:
                all_objects = False
            if listed.spans and not all_objects:
                raise ValueError("a long list of other things than objects")
        if not listed.spans:
            return first_batch
        listed.spans.append((batch_start, batch_end))
        listed.append(first_batch[0])
        self.long_lists.append(listed)
        return listed

    def _members(self, closing: str) -> Iterator[None]:
        """Step into a list or an object, stop before each of its members, and step out again."""
        self._at += 1
        if self.peek() == closing:
            self._at += 1
            return
        yield
        while self._take(f",{closing}") == ",":
            yield

    def _take(self, allowed: str) -> str:
        mark = self.peek()
        if not mark or mark not in allowed:
            raise ValueError(f"one of {allowed} is missing")
        self._at += 1
        return mark

    def _item(self) -> _Item:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError:
                if not self._read_more():
                    raise
                continue
            # A number at the very end may be only the start of one, such as the 1 of 1e+5.
            if end + 2 < len(self._text) or not self._read_more():
                start, self._at = self._at, end
                return _Item(value, self._dropped + start, self._dropped + end)

    def _read_more(self) -> bool:
        """Add to the text that is in hand. False at the end of the file."""
        more = self._file.read(max(_BLOCK, len(self._text) - self._at))
        if more:
            self._text, self._dropped, self._at = self._text[self._at :] + more, self._dropped + self._at, 0
        return bool(more)

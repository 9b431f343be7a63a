"""JSON, JSON Lines, and text and Markdown files."""

import codecs
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from ...errors import BadInputError
from ...protocol.conversation import Json
from ...regexes import lazy
from ...storage.folder import not_utf8, read_json, read_text
from ..store import cell_of, cell_text
from .rows import from_rows
from .shapes import doubt_about, lists_in
from .table import BATCH, MAX_ROWS, Batch, SourceTable, field_names, too_many_rows

TEXT_SUFFIXES = (".txt", ".md", ".markdown")
MAX_JSON_BYTES = 200_000_000
MAX_TEXT_BYTES = 10_000_000
_STRING_OR_NOT_FINITE = lazy(r'"(?:[^"\\]|\\.)*"|(NaN|Infinity)')


def read_json_file(path: Path) -> Iterator[SourceTable]:
    if plain := _plain_table(path):
        yield plain
        return
    value = _parsed(path)
    lists = lists_in(value)
    if not lists:
        raise BadInputError(f"{path}: it holds no records. It should be a list of objects, or have one in it.")
    notes = doubt_about(value)
    if "" not in lists and (beside := [key for key, member in value.items() if not lists_in(member, 1)]):
        notes.append(f"Left out beside the records: {', '.join(beside)[:80]}.")
    for key, items in lists.items():
        name = path.stem if len(lists) == 1 else f"{path.stem} {key}"
        table = SourceTable(name, path, lambda number: f"record {number}", notes=notes)
        notes = []
        if all(isinstance(item, list) for item in items):
            yield from_rows(table, (list(map(cell_text, row)) for row in items))
        else:
            yield _of_records(table, items)


def read_texts(name: str, root: Path, paths: Sequence[Path]) -> SourceTable:
    """A record for each file."""
    table = SourceTable(name, root, lambda number: paths[number - 1].name, ["id", "title", "text"], all_text=False)
    files_read = 0

    def batches() -> Iterator[Batch]:
        nonlocal files_read
        for path in paths:
            files_read += 1
            text = read_text(path, MAX_TEXT_BYTES)
            heading = re.search(r"(?:^|[\r\n])# +([^\r\n]+)", text[:2000])
            file = path.name if path == root else path.relative_to(root).as_posix()
            yield Batch([(file, heading[1].strip() if heading else path.stem, text)], [files_read])

    table.batches, table.share_read = batches(), lambda: files_read / len(paths)
    return table


def _plain_table(path: Path) -> SourceTable | None:
    """A list of objects, or one on each line, decoded a batch at a time: all at once takes several times the memory.

    None for any other file, and for a faulty one, whose fault the other way of reading names better.
    """
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    if data.startswith(b"{") and data.count(b"\n") > MAX_ROWS:  # The other way counts before it decodes.
        return None
    keys: dict[str, msgspec.Raw] = {}
    try:
        items = msgspec.json.Decoder(msgspec.Raw).decode_lines(data)
        if len(items) == 1:
            items = msgspec.json.decode(items[0], type=list[msgspec.Raw])
        for record in map(msgspec.json.Decoder(dict[str, msgspec.Raw]).decode, items):
            keys |= record
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None

    def records_of(some: list[msgspec.Raw]) -> Any:
        try:
            return read_json(f"[{b','.join(some).decode()}]", str(path))
        except UnicodeDecodeError as error:
            raise not_utf8(path) from error

    table = SourceTable(path.stem, path, lambda number: f"record {number}")
    return _filled(table, list(keys), items, records_of) if keys else None


def _parsed(path: Path) -> Any:
    """JSON Lines gives a list. The two are often saved under each other's ending, so the text decides."""
    text = read_text(path, MAX_JSON_BYTES)
    if not text.strip():
        raise BadInputError(f"{path}: it is empty.")
    try:
        value = _read(text, path, 1)
    except BadInputError as error:
        if not (isinstance(error.__cause__, json.JSONDecodeError) and error.__cause__.msg == "Extra data"):
            raise
    else:
        is_one_line = path.suffix.lower() != ".json" and isinstance(value, dict)
        return [value] if is_one_line else value
    lines = text.split("\n" if "\n" in text else "\r")
    if sum(map(bool, map(str.strip, lines))) > MAX_ROWS:
        raise too_many_rows(path)
    return [_read(line, path, number) for number, line in enumerate(lines, 1) if line.strip()]


def _read(text: str, path: Path, first_line: int) -> Any:
    try:
        return read_json(text, str(path), first_line)
    except BadInputError as error:
        # Python writes these, though JSON has no such values, and the parser does not say where it met one.
        if "finite" in str(error.__cause__):
            for found in filter(lambda found: found[1], _STRING_OR_NOT_FINITE.finditer(text)):
                line = first_line + text.count("\n", 0, found.start())
                raise BadInputError(f"{path}, line {line}: {found[1]} is not JSON. Write null instead.") from error
        raise


def _of_records(table: SourceTable, records: list[Any]) -> SourceTable:
    keys: Json = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise table.refusal(number, f"{json.dumps(record)[:40]} is not an object, as the other records are.")
        keys |= record
    return _filled(table, list(keys), records, lambda some: some)


def _filled(
    table: SourceTable, keys: list[str], items: list[Any], records_of: Callable[[list[Any]], list[Json]]
) -> SourceTable:
    if len(items) > MAX_ROWS:
        raise too_many_rows(table.path)
    if not keys:
        raise BadInputError(f"{table.path}: its records have no fields.")
    start = 0

    def batches() -> Iterator[Batch]:
        nonlocal start
        for start in range(0, len(items), BATCH):
            records = records_of(items[start : start + BATCH])
            rows = [[cell_of(one[key]) if key in one else None for key in keys] for one in records]
            yield Batch(rows, range(start + 1, start + 1 + len(rows)))

    table.fields, table.all_text = field_names(keys, table.path), False
    table.batches, table.share_read = batches(), lambda: start / len(items)
    return table

"""JSON, JSON Lines, and text and Markdown files."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ...documents.decoding import text_of
from ...errors import BadInputError
from ...protocol.conversation import Json
from ...storage.folder import read_json
from ..collection import cell_of, cell_text
from ..documents.fields import text_fields
from .kept import shape_of
from .rows import from_rows
from .shapes import doubt_about, lists_in
from .streaming import LongList, finite, outline_of
from .table import BATCH, MAX_ROWS, RowBatch, SourceFile, SourceTable, field_names, too_many_rows

TEXT_SUFFIXES = (".txt", ".md", ".markdown")
_LINES_SUFFIXES = (".jsonl", ".ndjson")
MAX_JSON_BYTES = 200_000_000
MAX_TEXT_BYTES = 10_000_000


def read_json_file(file: SourceFile) -> Iterator[SourceTable]:
    path, value = file.path, _value_of(file)
    lists = lists_in(value)
    if not lists:
        raise BadInputError(f"{path}: it holds no records. It should be a list of objects, or have one in it.")
    notes = doubt_about(value)
    if "" not in lists and (beside := [key for key, member in value.items() if not lists_in(member, 1)]):
        notes.append(f"Left out beside the records: {', '.join(beside)[:80]}.")
    for key, items in lists.items():
        name = path.stem if len(lists) == 1 else f"{path.stem} {key}"
        table = file.table(name, lambda number: f"record {number}", key)
        table.notes, notes = notes, []
        if isinstance(items, LongList):
            yield _filled(table, list(items.keys), items.length, items.batches())
        elif all(isinstance(item, list) for item in items):
            yield from_rows(table, (list(map(cell_text, row)) for row in items))
        else:
            yield _of_records(table, items)


def read_texts(
    name: str, root: Path, files: Sequence[SourceFile], on_unread: Callable[[Path, BadInputError], None]
) -> SourceTable:
    """A table with a record for each file. `on_unread` is told of each that is left out."""
    table = SourceFile(root, "", files[0].guidance).table(name, lambda number: files[number - 1].path.name)
    table.fields, table.all_text = ["id", "title", "text"], False
    table.encoding = ", ".join(sorted({file.encoding for file in files}))
    files_read = 0

    def batches() -> Iterator[RowBatch]:
        nonlocal files_read
        for path, encoding, _ in files:
            files_read += 1
            try:
                text = text_of(path, encoding)
            except BadInputError as error:
                if path == root:
                    raise
                on_unread(path, error)
                continue
            key = path.name if path == root else path.relative_to(root).as_posix()
            yield RowBatch([(key, *text_fields(key, text).values())], [files_read])

    table.batches, table.share_read = batches(), lambda: files_read / len(files)
    return table


def _value_of(file: SourceFile) -> Any:
    """What the file holds. Its long lists stay in the file, if each of them is the records of a table."""
    outline = outline_of(file.path, file.encoding)
    if not outline or (isinstance(outline.value, dict) and file.path.suffix.lower() in _LINES_SUFFIXES):
        return _parsed(file)  # It names a fault better, and takes a lone line for one record.
    tables = {id(items) for items in lists_in(outline.value).values()}
    return outline.value if tables.issuperset(map(id, outline.long_lists)) else _parsed(file)


def _parsed(file: SourceFile) -> Any:
    """The whole value of a file. JSON Lines gives a list, whatever its ending."""
    path, text = file.path, finite(text_of(file.path, file.encoding))
    if not text.strip():
        raise BadInputError(f"{path}: it is empty.")
    try:
        value = read_json(text, str(path))
    except BadInputError as error:
        if not (isinstance(error.__cause__, json.JSONDecodeError) and error.__cause__.msg == "Extra data"):
            raise
    else:
        is_one_line = path.suffix.lower() in _LINES_SUFFIXES and isinstance(value, dict)
        return [value] if is_one_line else value
    lines = text.split("\n" if "\n" in text else "\r")
    if sum(map(bool, map(str.strip, lines))) > MAX_ROWS:
        raise too_many_rows(path)
    return [read_json(line, str(path), number) for number, line in enumerate(lines, 1) if line.strip()]


def _of_records(table: SourceTable, records: list[Any]) -> SourceTable:
    keys: Json = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise table.refusal(number, f"{json.dumps(record)[:40]} is not an object, as the other records are.")
        keys |= record
    groups = (records[start : start + BATCH] for start in range(0, len(records), BATCH))
    return _filled(table, list(keys), len(records), groups)


def _filled(table: SourceTable, keys: list[str], count: int, groups: Iterable[list[Json]]) -> SourceTable:
    if count > MAX_ROWS:
        raise too_many_rows(table.path)
    if not keys:
        raise BadInputError(f"{table.path}: its records have no fields.")
    if table.stated.leave_out:
        raise BadInputError(f"{table.path}: rows can be left out of a table, but not out of JSON records.")
    table.recall(shape := shape_of(sorted(keys)))
    table.remember(shape)
    done = 0

    def batches() -> Iterator[RowBatch]:
        nonlocal done
        for records in groups:
            rows = [[cell_of(record[key]) if key in record else None for key in keys] for record in records]
            first, done = done + 1, done + len(rows)
            yield RowBatch(rows, range(first, done + 1))

    table.fields, table.all_text = field_names(keys, table.path), False
    table.batches, table.share_read = batches(), lambda: done / count
    return table

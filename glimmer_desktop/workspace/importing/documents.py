"""JSON, JSON Lines, and text and Markdown files."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ...errors import BadInputError
from ...protocol.conversation import Json
from ...regexes import lazy
from ...storage.folder import read_json, read_text
from ..store import cell_of, cell_text
from .rows import from_rows
from .shapes import doubt_about, lists_in
from .streaming import LongList, outline_of
from .table import BATCH, MAX_ROWS, Batch, SourceTable, field_names, too_many_rows

TEXT_SUFFIXES = (".txt", ".md", ".markdown")
MAX_JSON_BYTES = 200_000_000
MAX_TEXT_BYTES = 10_000_000
_STRING_OR_NOT_FINITE = lazy(r'"(?:[^"\\]|\\.)*"|(NaN|Infinity)')


def read_json_file(path: Path) -> Iterator[SourceTable]:
    value = _value_of(path)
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
        if isinstance(items, LongList):
            yield _filled(table, list(items.keys), items.length, items.batches())
        elif all(isinstance(item, list) for item in items):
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


def _value_of(path: Path) -> Any:
    """What the file holds. Its long lists stay in the file, if each of them is the records of a table."""
    outline = outline_of(path)
    if not outline or (isinstance(outline.value, dict) and path.suffix.lower() != ".json"):
        return _parsed(path)  # It names a fault better, and takes a lone line for one record.
    tables = {id(items) for items in lists_in(outline.value).values()}
    return outline.value if tables.issuperset(map(id, outline.long_lists)) else _parsed(path)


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
    groups = (records[start : start + BATCH] for start in range(0, len(records), BATCH))
    return _filled(table, list(keys), len(records), groups)


def _filled(table: SourceTable, keys: list[str], count: int, groups: Iterable[list[Json]]) -> SourceTable:
    if count > MAX_ROWS:
        raise too_many_rows(table.path)
    if not keys:
        raise BadInputError(f"{table.path}: its records have no fields.")
    done = 0

    def batches() -> Iterator[Batch]:
        nonlocal done
        for records in groups:
            rows = [[cell_of(record[key]) if key in record else None for key in keys] for record in records]
            first, done = done + 1, done + len(rows)
            yield Batch(rows, range(first, done + 1))

    table.fields, table.all_text = field_names(keys, table.path), False
    table.batches, table.share_read = batches(), lambda: done / count
    return table

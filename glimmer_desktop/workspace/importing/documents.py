"""JSON, JSON Lines, and text and Markdown files."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...errors import BadInputError
from ...protocol.conversation import Json
from ...settings.folder import read_json, read_text
from ..store import cell_of, cell_text
from .rows import from_rows
from .table import BATCH, MAX_ROWS, Batch, Table, field_names, too_many_rows

TEXT_SUFFIXES = (".txt", ".md", ".markdown")
MAX_JSON_BYTES = 200_000_000
MAX_TEXT_BYTES = 10_000_000
_DEEPEST_LIST = 3
_STRING_OR_NOT_FINITE = re.compile(r'"(?:[^"\\]|\\.)*"|(NaN|Infinity)')


def read_json_file(path: Path) -> Iterator[Table]:
    value = _parsed(path)
    lists = _lists_in(value)
    if not lists:
        raise BadInputError(f"{path}: it holds no records. It should be a list of objects, or have one in it.")
    notes = []
    if "" not in lists and (beside := [key for key, member in value.items() if not _lists_in(member, 1)]):
        notes.append(f"Left out beside the records: {', '.join(beside)[:80]}.")
    for key, items in lists.items():
        if len(items) > MAX_ROWS:
            raise too_many_rows(path)
        name = path.stem if len(lists) == 1 else f"{path.stem} {key}"
        table = Table(name, path, lambda number: f"record {number}", notes=notes)
        notes = []
        if all(isinstance(item, list) for item in items):
            yield from_rows(table, (list(map(cell_text, row)) for row in items))
        else:
            yield _of_records(table, items)


def read_texts(name: str, root: Path, paths: Sequence[Path]) -> Table:
    """A record for each file."""
    table = Table(name, root, lambda number: paths[number - 1].name, ["id", "title", "text"], all_text=False)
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


def _lists_in(value: Any, depth: int = 0) -> dict[str, list[Any]]:
    """The records may be the whole file, stand under a key as an API returns them, or be keyed by their ids."""
    if isinstance(value, list):
        return {"": value} if any(isinstance(item, dict | list) for item in value) else {}
    if not isinstance(value, dict) or not value or depth >= _DEEPEST_LIST:
        return {}
    if _is_keyed_by_id(value):
        return {"": [member if "id" in member else {"id": key} | member for key, member in value.items()]}
    inner = {
        f"{key} {under}".strip() or "records": _with_header(items, value)
        for key, member in value.items()
        for under, items in _lists_in(member, depth + 1).items()
    }
    # An order with its items is one record, but a reply with an empty list in it is none.
    if depth == 0 and ("id" in value or (not inner and [] not in value.values())):
        return {"": [value]}
    return inner


def _is_keyed_by_id(value: Json) -> bool:
    members = list(value.values())
    return len(members) > 1 and all(isinstance(one, dict) and one.keys() & members[0].keys() for one in members)


def _with_header(items: list[Any], parent: Json) -> list[Any]:
    """Rows that are lists may have their names beside them, as pandas and some databases write it."""
    names = parent.get("columns") or parent.get("fields") or parent.get("headers")
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        return items
    if len(set(names)) < len(names) or not all(isinstance(item, list) and len(item) == len(names) for item in items):
        return items
    return [dict(zip(names, item, strict=True)) for item in items]


def _of_records(table: Table, records: list[Any]) -> Table:
    keys: Json = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise table.refusal(number, f"{json.dumps(record)[:40]} is not an object, as the other records are.")
        keys |= record
    if not keys:
        raise BadInputError(f"{table.path}: its records have no fields.")
    start = 0

    def batches() -> Iterator[Batch]:
        nonlocal start
        for start in range(0, len(records), BATCH):
            rows = [
                [cell_of(one[key]) if key in one else None for key in keys] for one in records[start : start + BATCH]
            ]
            yield Batch(rows, range(start + 1, start + 1 + len(rows)))

    table.fields, table.all_text = field_names(list(keys), table.path), False
    table.batches, table.share_read = batches(), lambda: start / len(records)
    return table

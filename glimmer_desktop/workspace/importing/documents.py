"""JSON, JSON Lines, and text and Markdown files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...errors import BadInputError
from ...protocol.conversation import Json
from ...settings.folder import read_json, read_text
from ..store import cell_of
from .table import BATCH, MAX_ROWS, Table, field_names, from_rows

MAX_JSON_BYTES = 500_000_000
MAX_TEXT_BYTES = 10_000_000


def read_json_file(path: Path) -> Iterator[Table]:
    text = read_text(path, MAX_JSON_BYTES)
    try:
        value = read_json(text, str(path))
    except BadInputError as error:
        if "Extra data" not in str(error):
            raise
        value = [read_json(line, str(path), number) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    one_line = path.suffix.lower() != ".json" and isinstance(value, dict)
    lists = {"": [value]} if one_line else _lists_in(value)
    if not lists:
        raise BadInputError(f"{path}: it holds no records. It should be a list of objects, or have one in it.")
    for key, items in lists.items():
        name = path.stem if len(lists) == 1 else f"{path.stem} {key}"
        if all(isinstance(item, list) for item in items):
            yield from_rows(name, path, (["" if cell is None else str(cell) for cell in row] for row in items))
        else:
            yield _of_records(name, path, items)


def read_texts(name: str, root: Path, paths: Sequence[Path]) -> Table:
    """A record for each file."""
    records = []
    for path in paths:
        text = read_text(path, MAX_TEXT_BYTES)
        heading = next((line for line in text.splitlines()[:20] if line.startswith("# ")), path.stem)
        file = path.relative_to(root).as_posix() if root.is_dir() else path.name
        records.append({"id": file, "title": heading.removeprefix("# ").strip(), "text": text})
    return _of_records(name, root, records)


def _lists_in(value: Any, depth: int = 0) -> dict[str, list[Any]]:
    """The records may be the whole file, stand under a key as an API returns them, or be keyed by their ids."""
    if isinstance(value, list):
        return {"": value} if any(isinstance(item, dict | list) for item in value) else {}
    if not isinstance(value, dict) or not value or depth > 2:
        return {}
    members = list(value.values())
    if len(members) > 1 and all(isinstance(m, dict) and m.keys() & members[0].keys() for m in members):
        return {"": [member if "id" in member else {"id": key} | member for key, member in value.items()]}
    inner = {
        f"{key} {under}".strip(): items
        for key, member in value.items()
        for under, items in _lists_in(member, depth + 1).items()
    }
    is_record = depth == 0 and (not inner or "id" in value)
    return {"": [value]} if is_record and any(member != [] for member in members) else inner


def _of_records(name: str, path: Path, records: list[Any]) -> Table:
    if len(records) > MAX_ROWS:
        raise BadInputError(f"{path}: it has more than the limit of {MAX_ROWS:,} records.")
    keys: Json = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise BadInputError(f"{path}: record {number} is not an object.")
        keys |= record
    if not keys:
        raise BadInputError(f"{path}: its records have no fields.")
    batches = (
        [[cell_of(record[key]) if key in record else None for key in keys] for record in records[start : start + BATCH]]
        for start in range(0, len(records), BATCH)
    )
    return Table(name, path, field_names(list(keys), path), batches, all_text=False)

"""Find the records in JSON, however it is laid out."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from ...protocol.conversation import Json
from ...regexes import lazy

_DEEPEST_LIST = 3
_ID = lazy(r"^-?\d[\d.]*$|\d{3}|-\d|.@")
_OF_A_YEAR = lazy(r"(?:.*[^\d-])?(?:19|20)\d\d")
# The parts of an API's reply, and what stands beside a page of records.
_ENVELOPE = lazy(r"_?(?:data|meta(?:data)?|results?|response|payload|body|links|pag(?:ing|ination))", re.I)
_PAGING = lazy(r"count|total|page|size|limit|offset|next|prev|cursor|more", re.I)
_MOST_PARTS = 8


def lists_in(value: Any, depth: int = 0) -> dict[str, list[Any]]:
    """The lists of records in a value, by key. They may be all of it, be inside an API's reply, or be keyed by id."""
    if isinstance(value, list):
        return {"": value} if any(isinstance(item, dict | list) for item in value) else {}
    if not isinstance(value, dict) or not value or depth >= _DEEPEST_LIST:
        return {}
    if records := _of_frame(value) or _of_columns(value, depth):
        return {"": records}
    if _is_keyed_by_id(value):
        return {"": [member if "id" in member else {"id": key} | member for key, member in value.items()]}
    inner = {
        f"{key} {under}".strip() or "records": _with_header(items, value)
        for key, member in value.items()
        for under, items in lists_in(member, depth + 1).items()
    }
    # An order with its items is one record, but a reply with an empty list in it is none.
    if depth == 0 and ("id" in value or (not inner and [] not in value.values())):
        return {"": [value]}
    return inner


def doubt_about(value: Any) -> list[str]:
    """A note, if nothing shows whether the outer keys name records or columns."""
    if not isinstance(value, dict) or not _is_keyed_by_id(value) or _are_ids(value) or _is_by_column(value):
        return []
    if not all(_of_one_type(member.values()) for member in value.values()):
        return []
    return [
        f"Each outer key, such as {next(iter(value))[:60]!r}, is read as a record. If they name columns, save the "
        'file as a list of records (in pandas, reset_index() and orient="records").'
    ]


def _of_frame(value: Json) -> list[Any]:
    """The records of pandas' `table` and `split`, whose other keys only describe the data."""
    data, schema, index = value.get("data"), value.get("schema"), value.get("index")
    if not isinstance(data, list):
        return []
    if value.keys() == {"schema", "data"} and isinstance(schema, dict) and "fields" in schema:
        return data
    if value.keys() - {"index"} != {"columns", "data"} or (records := _with_header(data, value)) is data:
        return []
    return _indexed(records, index) if isinstance(index, list) and len(index) == len(data) else records


def _of_columns(value: Json, depth: int) -> list[Json]:
    """The records of a value with a key for each column, whose cells are a list or are keyed by their rows."""
    columns = list(value.values())
    if _is_by_column(value) and (depth == 0 or len(columns) > 1):
        index = list(columns[0])
        return _indexed([{name: column[row] for name, column in value.items()} for row in index], index)
    if not all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return []
    # Lists of records may be equally long by chance, and so may a few settings beside them.
    plain = sum(not any(isinstance(cell, dict | list) for cell in column) for column in columns)
    if plain * 2 <= len(columns) or (depth and min(len(columns), len(columns[0])) < 2) or _are_ids(value):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _is_by_column(value: Json) -> bool:
    """Whether the outer keys name columns. Ids tell, or else types: a column has one, and a record may have many."""
    members = list(value.values())
    if not all(isinstance(member, dict) and member and member.keys() == members[0].keys() for member in members):
        return False
    if all(any(isinstance(cell, dict) for cell in member.values()) for member in members):
        return False
    if (inner := _are_ids(members[0])) != _are_ids(value):
        return inner
    columns_agree = all(_of_one_type(member.values()) for member in members) and len(members[0]) > 1
    return columns_agree and not _of_one_type(cell for member in members for cell in member.values())


def _is_keyed_by_id(value: Json) -> bool:
    members = list(value.values())
    alike = len(members) > 1 and all(
        isinstance(member, dict) and member.keys() & members[0].keys() for member in members
    )
    if not alike or len(members) > _MOST_PARTS or _are_ids(value):
        return alike
    return not any(_wraps_records(key, member) for key, member in value.items())


def _wraps_records(key: str, member: Json) -> bool:
    """Whether a member wraps the records, rather than being a record with a list in it."""
    if _are_ids(member) and all(isinstance(inner, dict) for inner in member.values()):
        return True
    beside = [name for name, inner in member.items() if not lists_in(inner, _DEEPEST_LIST - 1)]
    is_page = bool(beside) and all(map(_PAGING.search, beside))
    return len(beside) < len(member) and (is_page or bool(_ENVELOPE.fullmatch(key)))


def _are_ids(keys: Collection[str]) -> bool:
    return all(map(_ID.search, keys)) and not all(map(_OF_A_YEAR.fullmatch, keys))


def _of_one_type(cells: Iterable[Any]) -> bool:
    return len({float if type(cell) is int else type(cell) for cell in cells if cell is not None}) < 2


def _indexed(records: list[Json], index: list[Any]) -> list[Json]:
    """The records with their index as a field, unless it only counts the rows."""
    if all(str(label) == str(number) for number, label in enumerate(index)):
        return records
    taken = {field.casefold() for field in records[0]}
    name = next((name for name in ("id", "index") if name not in taken), "row index")
    return [{name: label} | record for label, record in zip(index, records, strict=True)]


def _with_header(items: list[Any], parent: Json) -> list[Any]:
    """Rows that are lists as records, if their names stand beside them, as pandas and some databases write it."""
    names = parent.get("columns") or parent.get("fields") or parent.get("headers")
    if not isinstance(names, list) or not all(isinstance(name, str | int) for name in names):
        return items
    names = list(map(str, names))
    if len(set(names)) < len(names) or not all(isinstance(item, list) and len(item) == len(names) for item in items):
        return items
    return [dict(zip(names, item, strict=True)) for item in items]

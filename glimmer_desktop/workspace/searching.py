"""Find a collection's records by their words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from ..protocol.conversation import Json
from .collection import Collection, cell_of
from .kinds import QUANTITIES, reading
from .store import Workspace
from .words import phrases_of

_RANKED_UP_TO = 20_000


class SearchResults(NamedTuple):
    """One page of the records that a search found, and how many it found in all."""

    total: int
    records: list[Json]
    # False when no record has every word, and these have only some.
    complete: bool = True


def search(
    workspace: Workspace, collection: Collection, query: str, where: Mapping[str, Any], limit: int, offset: int
) -> SearchResults:
    """Records that have every word of the query, or else any of them, and whose fields equal `where`."""
    phrases, complete = phrases_of(query), True
    if phrases:
        workspace.index_text(collection)
    numbers = _found(workspace, collection, " AND ".join(phrases), where)
    if not numbers and len(phrases) > 1:
        any_word = " OR ".join(phrases)
        numbers = _found(workspace, collection, any_word, where)
        complete = not numbers
        if 1 < len(numbers) <= _RANKED_UP_TO:
            numbers = _ranked(workspace, collection, any_word, numbers)
    return SearchResults(len(numbers), workspace.records_at(collection, numbers[offset : offset + limit]), complete)


def _found(workspace: Workspace, collection: Collection, match: str, where: Mapping[str, Any]) -> list[int]:
    """The numbers of all rows that match. That is quicker than searching once to count and again for a page."""
    table, index = collection.table, collection.index
    tests, values = [], []
    for field, value in where.items():
        cell, kind = collection.column(field) if field in collection.fields else "NULL", collection.kinds.get(field)
        # A quantity equals itself in any spelling. Anything else is looked for as it is written.
        quantity = reading(kind, cell_of(value)) if kind in QUANTITIES else None
        tests.append(f"{cell} = ? COLLATE NOCASE" if quantity is None else f"reading('{kind}', {cell}) = ?")
        values.append(cell_of(value) if quantity is None else quantity)
    first, joined = table, ""
    if match:
        tests, values = [f"{index} MATCH ?", *tests], [match, *values]
        first = index
        if where:
            joined = f"CROSS JOIN {table} ON {table}.rowid = {index}.rowid"
    query = f"SELECT json_group_array({first}.rowid) FROM {first} {joined} WHERE {' AND '.join(['true', *tests])}"
    return sorted(msgspec.json.decode(workspace.database.execute(query, values).fetchone()[0]))


def _ranked(workspace: Workspace, collection: Collection, match: str, numbers: list[int]) -> list[int]:
    """The same row numbers, with the best match first."""
    index, wanted = collection.index, set(numbers)
    query = f"SELECT rowid FROM {index} WHERE {index} MATCH ? ORDER BY rank, rowid"
    return [number for (number,) in workspace.database.execute(query, (match,)) if number in wanted]

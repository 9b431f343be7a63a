"""What a collection's other columns say against adding up one of its own.

The notes quote no cell, since the query has not read those columns and they may be private.
"""

from collections.abc import Container

from .kinds import DATES, TEXT, UNTIDY, is_blank, reading
from .locales import CURRENCIES
from .store import Collection, Workspace

# So many records at the start are looked at before a whole column is read.
_GLANCED_AT = 50
_CODES = {*CURRENCIES, *CURRENCIES.values()}


def notes_on_sums(workspace: Workspace, collection: Collection, read: Container[str]) -> list[str]:
    """What may make a sum wrong, in the fields that the query has not `read`."""
    notes = []
    for field, kind in collection.kinds.items():
        if field in read:
            continue
        if kind in (TEXT, UNTIDY) and _names_currencies(workspace, collection, field):
            notes.append(f"{field} names several currencies. To add up or compare money, group or filter by it.")
        elif kind in DATES and _ends_in_a_label(workspace, collection, field):
            notes.append(
                f"The last record has a label and no date in {field}. If it is a balance or a total, "
                "the query must leave it out."
            )
    return notes


def _names_currencies(workspace: Workspace, collection: Collection, field: str) -> bool:
    """Whether most of a column's different values are currencies, and two or more are."""
    cells = f"SELECT lower({collection.column(field)}) AS cell FROM {collection.table}"
    query = f"SELECT DISTINCT cell FROM ({cells} LIMIT ?) WHERE cell != '' LIMIT 200"
    if _CODES.isdisjoint(cell for (cell,) in workspace.database.execute(query, (_GLANCED_AT,))):
        return False
    values = {cell for (cell,) in workspace.database.execute(query, (-1,)) if not is_blank(cell)}
    return len(values) > 1 and len(values & _CODES) * 2 >= len(values)


def _ends_in_a_label(workspace: Workspace, collection: Collection, field: str) -> bool:
    """Whether a column of dates has other text in its last cell, as where a statement ends with its balance."""
    query = f"SELECT {collection.column(field)} FROM {collection.table} ORDER BY rowid DESC LIMIT 1"
    return any(
        isinstance(cell, str) and not is_blank(cell) and reading(collection.kinds[field], cell) is None
        for (cell,) in workspace.database.execute(query)
    )

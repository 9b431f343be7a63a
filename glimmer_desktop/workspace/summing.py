"""What a collection's other columns say against adding up one of its own.

The notes quote no cell, since the query has not read those columns and they may be private.
"""

import re
from collections.abc import Container

from ..regexes import lazy
from .collection import Collection
from .kinds import DATES, TEXT, UNTIDY, is_blank, reading
from .locales import CURRENCIES
from .store import Workspace

WORDS_FOR_TOTAL = (
    r"(?:sub-?|grand )?total(?:s|es?|t)?|sum|sum{1,2}a|\w*summe|gesamt(?:ergebnis|betrag)?|totaal|toplam|razem|celkem"
    r"|итого|[合総小总]計|[合总]计|합계"
)
_SUMMARY = rf"(?:{WORDS_FOR_TOTAL}|balance|saldo|solde|kontostand)"
# Total, Closing balance and Total: Search, but not Total Energies.
_SUMMARY_LABEL = lazy(rf"^(?:\S+ ){{0,3}}{_SUMMARY}(?::.*)?$", re.IGNORECASE | re.MULTILINE)
# So many records at each end are looked at for such a label.
_SEARCHED = 1000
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
        elif kind in (TEXT, UNTIDY) and _labels_a_summary(workspace, collection, field):
            notes.append(
                f"By its {field}, some record may be a total or a balance. If so, the query must leave it out."
            )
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


def _labels_a_summary(workspace: Workspace, collection: Collection, field: str) -> bool:
    cells = f"SELECT substr({collection.column(field)}, 1, 60) AS cell FROM {collection.table} ORDER BY rowid"
    ends = f"SELECT * FROM ({cells} LIMIT {_SEARCHED}) UNION SELECT * FROM ({cells} DESC LIMIT {_SEARCHED})"
    texts = (cell for (cell,) in workspace.database.execute(ends) if isinstance(cell, str))
    return bool(_SUMMARY_LABEL.search("\n".join(texts)))


def _ends_in_a_label(workspace: Workspace, collection: Collection, field: str) -> bool:
    """Whether a column of dates has other text in its last cell, as where a statement ends with its balance."""
    query = f"SELECT {collection.column(field)} FROM {collection.table} ORDER BY rowid DESC LIMIT 1"
    return any(
        isinstance(cell, str) and not is_blank(cell) and reading(collection.kinds[field], cell) is None
        for (cell,) in workspace.database.execute(query)
    )

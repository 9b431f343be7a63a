"""Sort and filter a collection for a person who is looking through it."""

from typing import NamedTuple

from ..protocol.conversation import Json
from .cautions import notes_on_order
from .collection import Collection
from .documents.querying import notes_on_staleness
from .store import Workspace
from .survey import SurveyedColumn
from .words import any_case


class Ordered(NamedTuple):
    """The numbers of the rows in view, and what the person should be told of them and their order."""

    numbers: list[int]
    notes: list[str]


def ordered(workspace: Workspace, collection: Collection, text: str, field: str | None, descending: bool) -> Ordered:
    """The rows that hold each word of `text`, sorted as the field's kind has it."""
    patterns = [f"*{any_case(word)}*" for word in text[:1000].split()[:32]]
    tests = ["true", *(f"{collection.text_sql} GLOB ?" for _ in patterns)]
    column = SurveyedColumn(workspace, collection, field) if field else None
    order = f"{column.sql} {'DESC' if descending else 'ASC'} NULLS LAST, " if column else ""
    query = f"SELECT rowid FROM {collection.table} WHERE {' AND '.join(tests)} ORDER BY {order}rowid"
    with workspace.sorting_in_memory():
        numbers = [number for (number,) in workspace.database.execute(query, patterns)]
    return Ordered(numbers, [*notes_on_staleness(workspace, collection), *(notes_on_order(column) if column else ())])


def record_at(workspace: Workspace, collection: Collection, number: int) -> Json:
    """The record in that row, or an empty one if there is none."""
    with workspace.reporting():
        row = workspace.database.execute(f"{collection.select_sql} WHERE rowid = ?", (number,)).fetchone()
    return collection.record(row) if row else {}

"""Change how a stored column is read. No cell is touched, so every such change can be taken back."""

from pathlib import Path

from .collection import Collection, cell_text
from .importing.choices import Choices, QuestionError
from .importing.columns import Columns
from .importing.table import BATCH, RowBatch, SourceTable, shown
from .kinds import COMMA, DATES, DMY, MDY, NUMBERS, ORDER_OF, QUANTITIES, TEXT, UNTIDY, WHOLE, reading, units_in
from .store import Workspace, WorkspaceError


def set_kind(workspace: Workspace, collection: Collection, field: str, kind: str) -> str:
    """Read a field as this kind from now on, and return what the user should know of that.

    `kinds.BY_WORD` has the kinds to offer. A kind that no cell fits is refused.
    """
    collection = workspace.current(collection)
    if field not in collection.fields:
        raise WorkspaceError(f"{collection.name} has no field {field}. It has: {', '.join(collection.fields)}.")
    remarks = remarks_on(workspace, collection, field, kind)
    with workspace.transaction():
        workspace.describe(collection, kinds=workspace.current(collection).kinds | {field: kind})
    return " ".join([f"Now {field} is read as: {kind}.", *remarks])


def remarks_on(workspace: Workspace, collection: Collection, field: str, kind: str) -> list[str]:
    """What reading a field as this kind would leave out or run together. It raises if no cell fits."""
    if kind not in QUANTITIES:
        return []
    column = collection.column(field)
    cursor = workspace.database.execute(
        f"SELECT {column} FROM {collection.table} WHERE {column} != '' AND {column} != CAST('null' AS BLOB)"
    )
    filled, odd, example, units = 0, 0, "", set[str]()
    while cells := [cell for (cell,) in cursor.fetchmany(BATCH)]:
        unread = [cell for cell in cells if reading(kind, cell) is None]
        filled, odd = filled + len(cells), odd + len(unread)
        if unread and not example:
            example = shown(unread[0].decode() if isinstance(unread[0], bytes) else cell_text(unread[0]))
        if kind in NUMBERS:
            units |= units_in(cell for cell in set(cells).difference(unread) if isinstance(cell, str))
    if odd and odd == filled:
        raise WorkspaceError(f"No value of {field} can be read as: {kind}. The first is {example}.")
    remarks = (
        [f"In {field}, {odd:,} of {filled:,} values do not fit, such as {example}, and count as empty."] if odd else []
    )
    if len(units) > 1:
        remarks.append(f"{field} mixes {', '.join(sorted(units))}, and a sum will not tell them apart.")
    return remarks


def kinds_as_read_today(workspace: Workspace, collection: Collection) -> dict[str, str]:
    """The kinds that this release would give to the cells that are stored, keeping what the user settled."""
    found = dict(collection.kinds)
    for field, earlier in collection.kinds.items():
        if earlier != WHOLE and earlier in (TEXT, UNTIDY, *NUMBERS, *DATES):
            found[field] = _kind_today(workspace, collection, field, earlier)
    return found


def _kind_today(workspace: Workspace, collection: Collection, field: str, earlier: str) -> str:
    table = SourceTable("", Path(), str, [field], all_text=False, commas_ambiguous=True)
    if earlier in NUMBERS:
        table.choices = Choices(decimal="comma" if earlier == COMMA else "point")
    elif ORDER_OF.get(earlier) in (DMY, MDY):
        table.choices = Choices(dates="dmy" if ORDER_OF[earlier] == DMY else "mdy")
    columns = Columns(table)
    cursor = workspace.database.execute(f"SELECT {collection.column(field)} FROM {collection.table} ORDER BY rowid")
    while columns.may_be_quantities and (rows := cursor.fetchmany(BATCH)):
        columns.see(RowBatch(rows, range(len(rows))))
    cursor.close()
    try:
        kind = columns.kinds()[field]
    except QuestionError:  # Nobody is there to ask.
        return earlier
    if kind in QUANTITIES:
        return earlier if kind == WHOLE and earlier in NUMBERS else kind
    # A column becomes text only for a cause, which a note names, and not because edits have emptied it.
    return TEXT if table.notes and earlier in QUANTITIES else earlier

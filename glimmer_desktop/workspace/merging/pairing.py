"""Work out which field each column of an export goes to, and what the collection's description gains by that."""

from collections.abc import Sequence
from typing import NamedTuple

from ..collection import Collection
from ..importing.files import first_free
from ..kinds import NUMBERS, TEXT
from ..reshaping import Reshaping
from ..store import Workspace
from .columns import Export, field_named, kind_after, own_fields, paired, shared_columns, units_of
from .keys import ExportPart


class Pairing(NamedTuple):
    """An export's tables with their columns paired, and what merging them does to the collection's description."""

    parts: list[ExportPart]
    reshaping: Reshaping
    notes: list[str]


def pairing_of(workspace: Workspace, collection: Collection, exports: Sequence[Export]) -> Pairing:
    """Pair every column. A field that is new, or empty so far, takes the export's kind and its word on privacy."""
    added: list[str] = []
    columns = [_columns_by_field(collection, export.collection, added) for export in exports]
    kinds: dict[str, str | None] = {}
    private, mixed, notes = [], {}, []
    for field in (*own_fields(collection), *added):
        sources = [(export, found[field]) for export, found in zip(exports, columns, strict=True) if field in found]
        unused = field in added or _is_empty(workspace, collection, field)
        kinds[field] = _kind_with(collection.kinds.get(field), sources, unused=unused)
        if unused and field not in collection.private and any(column in export.private for export, column in sources):
            private.append(field)
        if sources and not unused and kinds[field] in NUMBERS:
            had = units_of(workspace, collection, field)
            units = had.union(*(units_of(export.workspace, export.collection, column) for export, column in sources))
            if len(units) > max(len(had), 1):
                mixed[field] = TEXT
                notes.append(
                    f"{field} would mix {', '.join(sorted(units))}, which cannot be added up. It becomes text."
                )
    parts = [
        ExportPart(
            export, {f: paired(f, column, kinds[f], export.collection.kinds.get(column)) for f, column in found.items()}
        )
        for export, found in zip(exports, columns, strict=True)
    ]
    changed = {
        field: (collection.kinds.get(field), kind)
        for field, kind in (kinds | mixed).items()
        if kind and kind != collection.kinds.get(field)
    }
    files = {export.collection.source for export in exports} - {collection.source, *collection.merged_from}
    reshaping = Reshaping(collection.name, tuple(added), changed, tuple(private), tuple(sorted(files)))
    return Pairing(parts, reshaping, notes)


def _columns_by_field(collection: Collection, export: Collection, added: list[str]) -> dict[str, str]:
    """The export's column for each field that it has. Fields that are new are appended to `added`."""
    shared, columns = shared_columns(collection, export), dict[str, str]()
    for column in own_fields(export):
        field = shared.get(column) or field_named(column, [name for name in added if name not in columns])
        if not field:
            added.append(field := _free_name(column, [*collection.fields, *added]))
        columns[field] = column
    return columns


def _kind_with(kind: str | None, sources: Sequence[tuple[Export, str]], *, unused: bool) -> str | None:
    """A field's kind once it has the values of these columns."""
    for export, column in sources:
        theirs = export.collection.kinds.get(column)
        if not _is_empty(export.workspace, export.collection, column):
            kind, unused = theirs if unused else kind_after(kind, theirs), False
        elif unused:
            kind = kind or theirs
    return kind


def _is_empty(workspace: Workspace, collection: Collection, field: str) -> bool:
    query = f"SELECT 1 FROM {collection.table} WHERE {collection.column(field)} != '' LIMIT 1"
    return not workspace.database.execute(query).fetchone()


def _free_name(column: str, fields: Sequence[str]) -> str:
    """The column's own name, unless a field has that in any letter case, as our row number may."""
    free = first_free(column.casefold(), {field.casefold() for field in fields})
    return column + free.removeprefix(column.casefold())

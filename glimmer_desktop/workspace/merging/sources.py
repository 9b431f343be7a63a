"""Which collection a table that has been read is a fresh export of."""

from collections.abc import Iterable, Sequence

from ...errors import BadInputError
from ..collection import Collection
from .columns import Export, own_fields, shared_columns

# The shares of the narrower and of the wider table's columns that both must have.
_OF_NARROWER, _OF_WIDER = 0.65, 0.35


def lookalikes(export: Collection, collections: Iterable[Collection]) -> list[Collection]:
    """The collections that have most of an export's columns, and whose key it has. The likeliest comes first."""
    found = []
    for collection in collections:
        shared = shared_columns(collection, export).values()
        narrower, wider = sorted((len(own_fields(collection)), len(own_fields(export))))
        has_key = collection.numbered or collection.key in shared
        if has_key and not collection.is_outbox and len(shared) >= max(narrower * _OF_NARROWER, wider * _OF_WIDER):
            found.append((collection.name == export.name, len(shared) / wider, collection))
    return [collection for *_, collection in sorted(found, key=lambda entry: entry[:2], reverse=True)]


def parts_for(collection: Collection, exports: Sequence[Export]) -> list[Export]:
    """The tables to merge into a collection: a file's only table, or else its sheet of that name, or else its like."""
    parts = []
    for source in dict.fromkeys(export.collection.source for export in exports):
        tables = [export for export in exports if export.collection.source == source]
        if len(tables) > 1:
            named = [table for table in tables if table.collection.name == collection.name]
            tables = named or [table for table in tables if lookalikes(table.collection, [collection])]
        if not tables:
            raise BadInputError(f"{source}: none of its tables has the columns of {collection.name}.")
        parts += tables
    return parts

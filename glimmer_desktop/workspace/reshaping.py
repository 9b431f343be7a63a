"""What a journal entry does to a collection besides changing its records, and how that is taken back."""

from msgspec import Struct

from .collection import Collection
from .store import Workspace


class Reshaping(Struct, frozen=True, omit_defaults=True):
    """The fields, kinds, marks and source files that one entry gave a collection."""

    collection: str
    added: tuple[str, ...] = ()
    # For each field whose kind is set: its kind before, if it had one, and after.
    kinds: dict[str, tuple[str | None, str]] = {}
    private: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()

    def make(self, workspace: Workspace) -> None:
        collection = workspace.widened(workspace.collection(self.collection), dict.fromkeys(self.added))
        kinds = collection.kinds | {field: after for field, (_, after) in self.kinds.items()}
        workspace.describe(collection, kinds=kinds, merged_from=collection.merged_from + self.sources)
        workspace.mark(collection, self.private)

    def take_back(self, workspace: Workspace) -> None:
        """Restore the description. A kind that has been set since stays, and so does a field that is still needed."""
        for field in reversed(self.added):
            drop_if_unused(workspace, workspace.collection(self.collection), field)
        collection = workspace.collection(self.collection)
        earlier = {
            field: before
            for field, (before, after) in self.kinds.items()
            if field not in self.added and collection.kinds.get(field) == after
        }
        kinds = {field: kind for field, kind in (collection.kinds | earlier).items() if kind}
        sources = tuple(source for source in collection.merged_from if source not in self.sources)
        workspace.describe(collection, kinds=kinds, merged_from=sources)
        workspace.mark(
            collection, public=[field for field in self.private if not _in_use(workspace, collection, field)]
        )


def drop_if_unused(workspace: Workspace, collection: Collection, field: str) -> None:
    """Remove a field that no record has. Only the last field can go, since columns are numbered."""
    if field != collection.fields[-1]:
        return
    table, column = collection.table, collection.column(field)
    if not workspace.database.execute(f"SELECT 1 FROM {table} WHERE {column} IS NOT NULL LIMIT 1").fetchone():
        workspace.database.execute(f"ALTER TABLE {table} DROP COLUMN {column}")
        kinds = {name: kind for name, kind in collection.kinds.items() if name != field}
        private = tuple(name for name in collection.private if name != field)
        workspace.describe(collection, fields=collection.fields[:-1], kinds=kinds, private=private)


def _in_use(workspace: Workspace, collection: Collection, field: str) -> bool:
    return field in collection.fields and bool(workspace.filled_rows(collection, [field]))

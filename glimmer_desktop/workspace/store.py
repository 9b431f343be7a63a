"""A workspace in SQLite: a table for each collection, and a column for each field."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from ..errors import BadInputError
from ..ledger.records import OUTBOX, Change, Origin, Records, same
from ..protocol.conversation import Json
from ..storage.database import transaction
from .collection import Collection
from .kinds import number_in, reading
from .steps import next_step
from .words import TOKENIZER, spaced
from .writing import as_json_list, index_rows, placeholders_for, write_rows

MAX_FIELDS = 500
COLLECTIONS = "CREATE TABLE IF NOT EXISTS collections (number INTEGER PRIMARY KEY, about BLOB NOT NULL)"


class WorkspaceError(Exception):
    """A request that the workspace refuses. The text goes to the model."""


class Workspace:
    """Collections of records in one database, which can be read and changed."""

    # Whether work on it can take long enough to need a thread.
    slow = False

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.create_function("reading", 2, reading, deterministic=True)
        database.create_function("number_in", 2, number_in, deterministic=True)
        database.create_function("spaced", 1, spaced, deterministic=True)

    @classmethod
    def of(cls, records: Records) -> "Workspace":
        """A workspace in memory, whose records are keyed by `id`."""
        workspace = cls(sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False))
        with workspace.transaction():
            workspace.database.execute(COLLECTIONS)
            for name, listed in records.items():
                fields = tuple(dict.fromkeys(("id", *(field for record in listed for field in record))))
                collection = workspace.create(name, "id", fields)
                workspace.insert(collection, map(collection.row, listed))
                workspace.index_keys(collection)
        return workspace

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with transaction(self.database):
            yield

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a refusal into a message for the user."""
        try:
            yield
        except WorkspaceError as error:
            raise BadInputError(str(error)) from error

    @contextmanager
    def sorting_in_memory(self) -> Iterator[None]:
        """Keep a large sort from putting records in a temporary file, for which there may be no room."""
        self.database.execute("PRAGMA temp_store = MEMORY")
        try:
            yield
        finally:
            self.database.execute("PRAGMA temp_store = DEFAULT")

    def collections(self) -> dict[str, Collection]:
        rows = self.database.execute("SELECT about FROM collections ORDER BY number")
        described = [_ABOUT.decode(about) for (about,) in rows]
        return {collection.name: collection for collection in described}

    def collection(self, name: str) -> Collection:
        known = self.collections()
        found = known.get(name) or next((c for c in known.values() if c.name.casefold() == name.casefold()), None)
        if not found:
            raise WorkspaceError(f"There is no collection {name}. The collections are: {', '.join(known) or 'none'}.")
        return found

    def current(self, collection: Collection) -> Collection:
        """The collection as it is described now."""
        row = self.database.execute("SELECT about FROM collections WHERE number = ?", (collection.number,)).fetchone()
        if not row:
            raise WorkspaceError(f"{collection.name} has been deleted in the meantime, so nothing was written.")
        return _ABOUT.decode(row[0])

    def take_number(self) -> int:
        """The number for a new collection."""
        return int(self.database.execute("SELECT coalesce(max(number), 0) + 1 FROM collections").fetchone()[0])

    def create(self, name: str, key: str, fields: tuple[str, ...]) -> Collection:
        collection = Collection(name, self.take_number(), key, fields)
        self.create_table(collection)
        self.enter(collection)
        return collection

    def create_table(self, collection: Collection) -> None:
        self.database.execute(f"CREATE TABLE {collection.table} ({', '.join(collection.columns)})")

    def enter(self, collection: Collection) -> None:
        """Add a collection's description. No reader knows of its table until then."""
        about = msgspec.json.encode(collection)
        self.database.execute("INSERT INTO collections VALUES (?, ?)", (collection.number, about))

    def insert(self, collection: Collection, rows: Iterable[Sequence[Any]]) -> None:
        """Load a new collection. Call `index_keys` afterwards, which is several times quicker than before."""
        self.database.executemany(
            f"INSERT INTO {collection.table} VALUES ({placeholders_for(collection.fields)})", rows
        )

    def index_keys(self, collection: Collection) -> None:
        self.database.execute(
            f"CREATE UNIQUE INDEX keys_{collection.number} ON {collection.table} ({collection.key_sql})"
        )

    def describe(self, collection: Collection, **changed: Any) -> Collection:
        """Change these parts of a description. The rest stays as it is stored, however old `collection` is."""
        with self.transaction():
            collection = msgspec.structs.replace(self.current(collection), **changed)
            about = msgspec.json.encode(collection)
            self.database.execute("UPDATE collections SET about = ? WHERE number = ?", (about, collection.number))
        return collection

    def mark(self, collection: Collection, private: Iterable[str] = (), public: Iterable[str] = ()) -> None:
        """Mark some fields private and take the mark off others. Every other field keeps what it has now."""
        with self.transaction():
            collection = self.current(collection)
            marked = set(collection.private).difference(public).union(private)
            self.describe(collection, private=tuple(field for field in collection.fields if field in marked))

    def count(self, collection: Collection) -> int:
        return int(self.database.execute(f"SELECT count(*) FROM {collection.table}").fetchone()[0])

    def records(self, collection: Collection) -> Iterator[Json]:
        return map(collection.record, self.database.execute(f"{collection.select_sql} ORDER BY rowid"))

    def records_at(self, collection: Collection, numbers: Iterable[int]) -> list[Json]:
        """The records with these row numbers, in the order given."""
        query = f"{collection.select_sql} JOIN json_each(?) AS wanted ON {collection.table}.rowid = wanted.value"
        return list(
            map(collection.record, self.database.execute(f"{query} ORDER BY wanted.key", (as_json_list(numbers),)))
        )

    def get(self, collection: Collection, key: str) -> Json | None:
        row = self.database.execute(f"{collection.select_sql} WHERE {collection.key_sql} = ?", (key,)).fetchone()
        return collection.record(row) if row else None

    def filled_rows(self, collection: Collection, fields: Sequence[str]) -> set[int]:
        """The first and the last row that have a value, for each of the fields, from one pass over the table."""
        if not fields:
            return set()
        columns = map(collection.column, fields)
        ends = [f"{end}(rowid) FILTER (WHERE {column} != '')" for column in columns for end in ("min", "max")]
        return set(self.database.execute(f"SELECT {', '.join(ends)} FROM {collection.table}").fetchone()) - {None}

    def row_number(self, collection: Collection, key: str) -> int | None:
        query = f"SELECT rowid FROM {collection.table} WHERE {collection.key_sql} = ?"
        row = self.database.execute(query, (key,)).fetchone()
        return int(row[0]) if row else None

    def index_text(self, collection: Collection, on_progress: Callable[[float], None] = lambda share: None) -> None:
        """Complete the search index, in short transactions. Whoever comes next goes on where it was left."""
        table, index = collection.table, collection.index
        options = f"content='', tokenize='{TOKENIZER}'"
        while not (collection := self.current(collection)).indexed:
            step = next_step(self.database, table, collection.text_sql, collection.indexed_to)
            with self.transaction():
                collection = self.current(collection)
                if collection.indexed or collection.indexed_to != step.after:  # Another connection took this step.
                    continue
                self.database.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS {index} USING fts5(words, {options})")
                index_rows(self.database, collection, "rowid > ? AND rowid <= ?", (step.after, step.last))
                more = self.database.execute(f"SELECT 1 FROM {table} WHERE rowid > ? LIMIT 1", (step.last,)).fetchone()
                self.describe(collection, indexed=not more, indexed_to=step.last)
            on_progress(step.share_done)

    def apply(self, changes: Sequence[Change], origin: Origin | None = None) -> None:
        """Make all of the changes or none. A saved workspace also writes them, and their origin, in its journal."""
        self.write(changes)

    @contextmanager
    def as_if(self, changes: Sequence[Change]) -> Iterator[None]:
        """Inside, this connection sees the records with these changes made. Nobody else ever does."""
        if not changes:
            yield
            return
        with self.transaction():
            self.write(changes)
            yield
            self.database.rollback()

    def changes_by_models(self, text: str) -> list[Change]:
        """Changes that models have made in any conversation, with all that have the text. A scenario has none."""
        return []

    def widened(self, collection: Collection, record: Json) -> Collection:
        """The collection with a field for each of the record's. Call it inside a transaction."""
        collection = self.current(collection)
        new = tuple(field for field in record if field not in collection.fields)
        if not new:
            return collection
        most = MAX_FIELDS + 1 if collection.numbered else MAX_FIELDS  # A row number of ours does not count.
        if len(collection.fields + new) > most:
            raise WorkspaceError(f"A collection can have at most {MAX_FIELDS} fields.")
        wider = self.describe(collection, fields=collection.fields + new)
        for field in new:
            self.database.execute(f"ALTER TABLE {wider.table} ADD COLUMN {wider.column(field)}")
        return wider

    def write(self, changes: Sequence[Change], places: Mapping[tuple[str, str], int] | None = None) -> None:
        """Write changes past the journal. Each must find its record as it was when the change was prepared.

        `places` has the row numbers that new records should get, by collection and key.
        """
        with self.transaction():
            known = self.collections()
            for name in dict.fromkeys(change.collection for change in changes):
                own = [change for change in changes if change.collection == name]
                fields = {field: None for change in own for field in change.after or ()}
                collection = known.get(name) or self._started(name, fields)
                numbers, outcome = self._outcome(collection, own)
                write_rows(self.database, self.widened(collection, fields), numbers, outcome, places or {})

    def _started(self, name: str, fields: Json) -> Collection:
        """The outbox, which is made by its first message. Any other collection that is missing has been deleted."""
        if name != OUTBOX:
            raise WorkspaceError(f"{name} has been deleted in the meantime, so nothing was written.")
        collection = self.create(name, "id", tuple({"id": None} | fields)[:MAX_FIELDS])
        self.index_keys(collection)
        return collection

    def _outcome(self, collection: Collection, changes: list[Change]) -> tuple[dict[str, int], dict[str, Json | None]]:
        """By key: the row numbers of the records that exist now, and what each record is to be in the end."""
        keys = dict.fromkeys(change.id for change in changes)
        numbers = {key: number for key in keys if (number := self.row_number(collection, key)) is not None}
        outcome: dict[str, Json | None] = dict.fromkeys(keys)
        outcome.update(zip(numbers, self.records_at(collection, numbers.values()), strict=True))
        for change in changes:
            if not same(outcome[change.id], change.before):
                raise WorkspaceError(
                    f"{change.id} in {change.collection} has changed in the meantime, so nothing was written."
                )
            outcome[change.id] = change.after
        return numbers, outcome


_ABOUT = msgspec.json.Decoder(Collection)

"""A workspace in SQLite: a table for each collection, and a column for each field.

A cell holds text or a number as it is, NULL for a field that the record lacks, and a blob of JSON for any other
value. Tables and columns are numbered, so no name from a user's file is ever part of a statement here.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from ..protocol.conversation import Json
from .kinds import reading
from .records import OUTBOX, Change, Records

MAX_FIELDS = 500
COLLECTIONS = "CREATE TABLE IF NOT EXISTS collections (number INTEGER PRIMARY KEY, about BLOB NOT NULL)"
_RANKED_UP_TO = 20_000


class WorkspaceError(Exception):
    """A request that the workspace refuses. The text goes to the model."""


class Collection(Struct, frozen=True):
    name: str
    number: int
    key: str
    fields: tuple[str, ...]
    indexed: bool = False
    # How SQL reads the text of a field that holds numbers or dates.
    kinds: dict[str, str] = {}
    private: tuple[str, ...] = ()
    # The file that it was imported from, and whether the key is a row number that we added.
    source: str = ""
    digest: str = ""
    numbered: bool = False

    @property
    def is_outbox(self) -> bool:
        return self.name == OUTBOX

    @property
    def table(self) -> str:
        return f"records_{self.number}"

    @property
    def index(self) -> str:
        return f"search_{self.number}"

    @property
    def columns(self) -> list[str]:
        return [f"c{position}" for position in range(len(self.fields))]

    @property
    def key_sql(self) -> str:
        return f"CAST({self.column(self.key)} AS TEXT)"

    @property
    def text_sql(self) -> str:
        return " || ' ' || ".join(f"coalesce(CAST({column} AS TEXT), '')" for column in self.columns)

    def column(self, field: str) -> str:
        return f"c{self.fields.index(field)}"

    def record(self, row: Sequence[Any]) -> Json:
        return {field: _value(cell) for field, cell in zip(self.fields, row, strict=True) if cell is not None}

    def row(self, record: Json) -> list[Any]:
        return [cell_of(record[field]) if field in record else None for field in self.fields]


class Page(NamedTuple):
    total: int
    records: list[Json]
    # False when no record has every word, and these have only some.
    complete: bool = True


class Workspace:
    # Whether work on it can take long enough to need a thread.
    slow = False

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.create_function("reading", 2, reading, deterministic=True)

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
        if self.database.in_transaction:
            yield
            return
        self.database.execute("BEGIN IMMEDIATE")
        with self.database:
            yield

    def collections(self) -> dict[str, Collection]:
        rows = self.database.execute("SELECT about FROM collections ORDER BY number")
        return {(collection := _ABOUT.decode(about)).name: collection for (about,) in rows}

    def collection(self, name: str) -> Collection:
        known = self.collections()
        found = known.get(name) or next((c for c in known.values() if c.name.casefold() == name.casefold()), None)
        if not found:
            raise WorkspaceError(f"There is no collection {name}. The collections are: {', '.join(known) or 'none'}.")
        return found

    def create(self, name: str, key: str, fields: tuple[str, ...]) -> Collection:
        (number,) = self.database.execute("SELECT coalesce(max(number), 0) + 1 FROM collections").fetchone()
        collection = self.describe(Collection(name, number, key, fields))
        self.database.execute(f"CREATE TABLE {collection.table} ({', '.join(collection.columns)})")
        return collection

    def insert(self, collection: Collection, rows: Iterable[Sequence[Any]]) -> None:
        """Load a new collection. Call `index_keys` afterwards, which is several times quicker than before."""
        self.database.executemany(f"INSERT INTO {collection.table} VALUES ({_marks(collection.fields)})", rows)

    def index_keys(self, collection: Collection) -> None:
        self.database.execute(
            f"CREATE UNIQUE INDEX keys_{collection.number} ON {collection.table} ({collection.key_sql})"
        )

    def describe(self, collection: Collection, **changed: Any) -> Collection:
        collection = msgspec.structs.replace(collection, **changed)
        about = msgspec.json.encode(collection)
        self.database.execute("INSERT OR REPLACE INTO collections VALUES (?, ?)", (collection.number, about))
        return collection

    def count(self, collection: Collection) -> int:
        return int(self.database.execute(f"SELECT count(*) FROM {collection.table}").fetchone()[0])

    def records(self, collection: Collection) -> Iterator[Json]:
        return map(collection.record, self.database.execute(f"SELECT * FROM {collection.table} ORDER BY rowid"))

    def get(self, collection: Collection, key: str) -> Json | None:
        query = f"SELECT * FROM {collection.table} WHERE {collection.key_sql} = ?"
        row = self.database.execute(query, (key,)).fetchone()
        return collection.record(row) if row else None

    def search(self, collection: Collection, query: str, where: Mapping[str, Any], limit: int, offset: int) -> Page:
        """Records that have every word of the query, or else any of them, and whose fields equal `where`."""
        tests = [f"{collection.column(f) if f in collection.fields else 'NULL'} = ? COLLATE NOCASE" for f in where]
        values = [cell_of(value) for value in where.values()]

        def page(source: str, words: list[str], test: str, *, ranked: bool = False) -> Page:
            clause = f"FROM {source} WHERE {' AND '.join([test, *tests])}"
            counted = f"FROM {collection.index} WHERE {test}" if "JOIN" in source and not tests else clause
            (total,) = self.database.execute(f"SELECT count(*) {counted}", [*words, *values]).fetchone()
            first = collection.index if "JOIN" in source else collection.table
            order = f"rank, {first}.rowid" if ranked and total <= _RANKED_UP_TO else f"{first}.rowid"
            rows = self.database.execute(
                f"SELECT {collection.table}.* {clause} ORDER BY {order} LIMIT ? OFFSET ?",
                [*words, *values, min(limit, total), min(offset, total)],
            )
            return Page(total, [collection.record(row) for row in rows], not ranked or not total)

        words = [word for word in query.replace("\0", " ").split() if re.search(r"[^\W_]", word)][:64]
        if not words:
            return page(collection.table, [], "true")
        self.index_text(collection)
        joined = (
            f"{collection.index} CROSS JOIN {collection.table} ON {collection.table}.rowid = {collection.index}.rowid"
        )
        # Quoted, nothing in a word is search syntax. A number must match whole, or T-10 would find T-104.
        phrases = [
            '"' + word.replace('"', '""') + ('"' if word[-1].isdigit() or len(word) < 3 else '"*') for word in words
        ]
        found = page(joined, [" AND ".join(phrases)], f"{collection.index} MATCH ?")
        if not found.total and not query.isascii():  # Chinese, Japanese and Thai put no space between words.
            found = page(collection.table, words, " AND ".join([f"instr({collection.text_sql}, ?)"] * len(words)))
        if not found.total and len(words) > 1:
            found = page(joined, [" OR ".join(phrases)], f"{collection.index} MATCH ?", ranked=True)
        return found

    def index_text(self, collection: Collection) -> None:
        if collection.indexed:
            return
        with self.transaction():
            if not (collection := self.collection(collection.name)).indexed:
                options = "content='', tokenize='porter unicode61 remove_diacritics 2'"
                self.database.execute(f"CREATE VIRTUAL TABLE {collection.index} USING fts5(words, {options})")
                self._reindex(collection, "true", ())
                self.describe(collection, indexed=True)

    def apply(self, changes: Sequence[Change]) -> None:
        """All of the changes or none. Each must find its record as it was when the change was planned."""
        with self.transaction():
            known = self.collections()
            for change in changes:
                collection = known.get(change.collection) or self._started(change.collection)
                if self.get(collection, change.id) != change.before:
                    raise WorkspaceError(f"{change.id} in {change.collection} has changed in the meantime.")
                known[change.collection] = collection = self.widened(collection, change.after or {})
                self._write(collection, change)

    def _started(self, name: str) -> Collection:
        self.index_keys(collection := self.create(name, "id", ("id",)))
        return collection

    def widened(self, collection: Collection, record: Json) -> Collection:
        new = tuple(field for field in record if field not in collection.fields)
        if not new:
            return collection
        if len(collection.fields + new) > MAX_FIELDS:
            raise WorkspaceError(f"A collection can have at most {MAX_FIELDS} fields.")
        wider = self.describe(collection, fields=collection.fields + new)
        for field in new:
            self.database.execute(f"ALTER TABLE {wider.table} ADD COLUMN {wider.column(field)}")
        return wider

    def _write(self, collection: Collection, change: Change) -> None:
        this, table = f"{collection.key_sql} = ?", collection.table
        if collection.indexed:
            self._reindex(collection, this, (change.id,), remove=True)
        if change.after is None:
            self.database.execute(f"DELETE FROM {table} WHERE {this}", (change.id,))
        elif change.before is None:
            self.database.execute(
                f"INSERT INTO {table} VALUES ({_marks(collection.fields)})", collection.row(change.after)
            )
        else:
            cells = f"({', '.join(collection.columns)}) = ({_marks(collection.fields)})"
            self.database.execute(
                f"UPDATE {table} SET {cells} WHERE {this}", [*collection.row(change.after), change.id]
            )
        if collection.indexed:
            self._reindex(collection, this, (change.id,))

    def _reindex(self, collection: Collection, test: str, values: tuple[str, ...], *, remove: bool = False) -> None:
        command, verb = (f"{collection.index}, ", "'delete', ") if remove else ("", "")
        self.database.execute(
            f"INSERT INTO {collection.index} ({command}rowid, words) "
            f"SELECT {verb}rowid, {collection.text_sql} FROM {collection.table} WHERE {test}",
            values,
        )


def cell_of(value: Any) -> Any:
    plain = type(value) in (str, float) or (type(value) is int and abs(value) < 2**63)
    return value if plain else msgspec.json.encode(value)


def _value(cell: Any) -> Any:
    return msgspec.json.decode(cell) if type(cell) is bytes else cell


def _marks(fields: Sequence[str]) -> str:
    return ", ".join("?" * len(fields))


_ABOUT = msgspec.json.Decoder(Collection)

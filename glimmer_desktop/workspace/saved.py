"""The user's own workspaces: a file each, with a journal from which every change can be undone."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from ..errors import BadInputError, StorageError
from ..ledger.records import Change, Origin, Private
from ..protocol.conversation import Json
from ..regexes import lazy
from ..storage.database import open_database, reported, require_unused
from ..storage.folder import home, is_device, replacing
from .formats import FIRST_SCHEMA, FORMAT
from .importing.documents import TEXT_SUFFIXES
from .journal import Journal
from .kinds import COMMA, number_in
from .spreadsheet import write_csv
from .sql import typed
from .store import Collection, Workspace, cell_text
from .words import any_case

_NAME = lazy(r"\w[\w ()+,-]{0,79}")
_POINTED = lazy(r"-?[0-9]+\.[0-9]+")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class SavedWorkspace(Workspace):
    slow = True

    def __init__(self, name: str, *, create: bool = False) -> None:
        self.name = name.strip()
        self.path = path_of(self.name)
        if not create and not self.path.exists():
            raise BadInputError(f"There is no workspace {name}. There are: {', '.join(workspace_names()) or 'none'}.")
        super().__init__(open_database(self.path, FIRST_SCHEMA, FORMAT))
        # Tells it from an earlier workspace of the same name.
        with reported(self.path):
            self.id: str = self.database.execute("SELECT id FROM identity").fetchone()[0]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a refusal, damage, or a collection's being deleted from elsewhere into a message for the user."""
        try:
            with reported(self.path), super().reporting():
                yield
        except sqlite3.OperationalError as error:
            if "no such table" not in str(error):
                raise
            raise BadInputError("That collection has been deleted in another window or command.") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with reported(self.path), super().transaction():
            yield

    def collections(self) -> dict[str, Collection]:
        with reported(self.path):
            return super().collections()

    @property
    def marks(self) -> tuple[Private, ...]:
        """Whatever is not private as a whole may still have an address or a number inside."""
        return tuple(
            Private(one.name, one.private, inside=tuple(field for field in one.fields if field not in one.private))
            for one in self.collections().values()
            if not one.is_outbox
        )

    def mark(self, collection: str, private: Sequence[str]) -> None:
        with self.transaction():
            found = self.collection(collection)
            self.describe(found, private=tuple(field for field in found.fields if field in private))

    def drop(self, name: str) -> None:
        """Delete a collection for good, and the journal's copies of its records."""
        with self.transaction():
            one = self.collection(name)
            for table in (one.table, one.index):
                self.database.execute(f"DROP TABLE IF EXISTS {table}")
            self.database.execute("DELETE FROM collections WHERE number = ?", (one.number,))
            self.journal.forget(one)
            if not one.is_outbox:
                self.database.execute("CREATE TABLE IF NOT EXISTS dropped (at REAL NOT NULL)")
                self.database.execute("INSERT INTO dropped VALUES (?)", (time.time(),))
        with reported(self.path):
            self.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still holds the old pages.

    @property
    def last_drop(self) -> float:
        """When a collection of the user's records was last deleted, or 0."""
        ever = self.database.execute("SELECT 1 FROM sqlite_master WHERE name = 'dropped'").fetchone()
        return float(self.database.execute("SELECT max(at) FROM dropped").fetchone()[0]) if ever else 0

    def apply(self, changes: Sequence[Change], origin: Origin | None = None) -> None:
        if changes:
            self.journal.apply(changes, origin)

    @property
    def journal(self) -> Journal:
        return Journal(self)

    def ordered(self, collection: Collection, text: str, field: str | None, descending: bool) -> list[int]:
        """Row numbers for browsing: those that hold each word of `text`, sorted as the field's kind has it."""
        patterns = [f"*{any_case(word)}*" for word in text[:1000].split()[:32]]
        tests = ["true", *[f"{collection.text_sql} GLOB ?"] * len(patterns)]
        order = f"{typed(collection, field)} {'DESC' if descending else 'ASC'} NULLS LAST, " if field else ""
        query = f"SELECT rowid FROM {collection.table} WHERE {' AND '.join(tests)} ORDER BY {order}rowid"
        return [number for (number,) in self.database.execute(query, patterns)]

    def rows_after(self, collection: Collection, number: int, limit: int) -> list[int]:
        query = f"SELECT rowid FROM {collection.table} WHERE rowid > ? ORDER BY rowid LIMIT ?"
        return [found for (found,) in self.database.execute(query, (number, limit))]

    def filled_rows(self, collection: Collection, fields: Sequence[str]) -> set[int]:
        """The first and the last row that have a value, for each of the fields, from one pass over the table."""
        ends = [f"{end}(rowid) FILTER (WHERE {collection.column(f)} != '')" for f in fields for end in ("min", "max")]
        found = self.database.execute(f"SELECT {', '.join(ends)} FROM {collection.table}").fetchone() if ends else ()
        return set(found) - {None}

    def at(self, collection: Collection, number: int) -> Json:
        with self.reporting():
            row = self.database.execute(f"{collection.select_sql} WHERE rowid = ?", (number,)).fetchone()
        return collection.record(row) if row else {}

    def export(self, name: str, path: Path) -> None:
        """As JSON, JSON Lines or TSV if the file's name says so, and else as CSV."""
        collection, suffix = self.collection(name), path.suffix.lower()
        if suffix in _WORKBOOKS:
            raise BadInputError(f"{path}: a workbook cannot be written. End the name in .csv, which Excel opens.")
        check_not_a_source(path)
        fields = [field for field in collection.fields if not (collection.numbered and field == collection.key)]
        columns = ", ".join(map(collection.column, fields))
        exported = msgspec.structs.replace(collection, fields=tuple(fields))
        with reported(self.path), replacing(path) as file:
            rows = self.database.execute(f"SELECT {columns} FROM {collection.table} ORDER BY rowid")
            if suffix == ".json":
                _write_json(file, map(exported.record, rows))
            elif suffix in (".jsonl", ".ndjson"):
                file.writelines(msgspec.json.encode(exported.record(row)) + b"\n" for row in rows)
            else:
                commas = [place for place, field in enumerate(fields) if collection.kinds.get(field) == COMMA]
                texts = (_spelt(row, commas) for row in rows)
                write_csv(file, fields, texts, "\t" if suffix in (".tsv", ".tab") else ",")


def _spelt(row: Sequence[object], commas: list[int]) -> list[str]:
    """A number that the model wrote as 12.5 gets the decimal comma of its column."""
    texts = [cell if type(cell) is str else _stored_text(cell) for cell in row]
    for place in commas:
        if _POINTED.fullmatch(texts[place]) and number_in(COMMA, row[place]) == float(texts[place]):
            texts[place] = texts[place].replace(".", ",")
    return texts


def _stored_text(cell: object) -> str:
    return cell_text(msgspec.json.decode(cell) if isinstance(cell, bytes) else cell)


def _write_json(file: IO[bytes], records: Iterator[Json]) -> None:
    file.write(b"[")
    for number, record in enumerate(records):
        file.write((b",\n" if number else b"\n") + msgspec.json.encode(record))
    file.write(b"\n]\n")


def check_not_a_source(path: Path) -> None:
    """An export may replace an earlier one, but not a workspace or a file that any workspace was imported from."""
    with suppress(OSError):  # Writing will meet it again, and report it.
        if not path.is_file():
            return
        if path.resolve().parent == (home() / "workspaces").resolve():
            raise BadInputError(f"{path} is part of a workspace. Choose a new name.")
        if any(_came_from(one, path.resolve()) for one in every_collection()):
            raise BadInputError(
                f"{path} is a file that was imported, and those are never written to. Choose a new name."
            )


def every_collection(*, but: str = "") -> Iterator[Collection]:
    """Those of each workspace that can be read."""
    for name in workspace_names():
        if name != but:
            with suppress(BadInputError, StorageError), closing(SavedWorkspace(name)) as workspace:
                yield from workspace.collections().values()


def _came_from(collection: Collection, file: Path) -> bool:
    with suppress(OSError):  # It has been moved since.
        source = Path(collection.source)
        in_folder = file.is_relative_to(source) and file.suffix.lower() in TEXT_SUFFIXES
        return bool(collection.source) and (in_folder or source.samefile(file))
    return False


def path_of(name: str) -> Path:
    if not _NAME.fullmatch(name) or is_device(name):
        raise BadInputError(f"{name!r} cannot name a workspace. Use letters, digits, spaces and dashes.")
    folder = home() / "workspaces"
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise StorageError(f"{folder} could not be made: {error.strerror}.") from error
    return folder / f"{name}.sqlite"


def workspace_names() -> list[str]:
    return sorted((path.stem for path in (home() / "workspaces").glob("*.sqlite")), key=str.casefold)


def delete_workspace(name: str) -> None:
    if (path := path_of(name)).exists():
        require_unused(path)
    try:
        for ending in ("", "-wal", "-shm"):
            path.with_name(path.name + ending).unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"{path} could not be deleted: {error.strerror}.") from error

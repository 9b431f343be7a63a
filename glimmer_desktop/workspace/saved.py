"""The user's own workspaces: a file each, with a journal from which every change can be undone."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..errors import BadInputError, StorageError
from ..protocol.conversation import Json
from ..settings.database import open_database, reported
from ..settings.folder import home, replacing
from .records import Change, Private, summary_of
from .spreadsheet import write_csv
from .sql import typed
from .store import COLLECTIONS, Collection, Workspace, WorkspaceError

FORMAT = 1
_SCHEMA = f"""{COLLECTIONS};
CREATE TABLE IF NOT EXISTS journal (number INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, origin TEXT NOT NULL,
    summary TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0, changes BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS identity AS SELECT lower(hex(randomblob(8))) AS id"""
_NAME = re.compile(r"\w[\w ()+,-]{0,79}")


class Entry(NamedTuple):
    number: int
    at: float
    origin: str
    summary: str
    undone: bool


class SavedWorkspace(Workspace):
    slow = True

    def __init__(self, name: str, *, create: bool = False) -> None:
        self.name = name.strip()
        self.path = path_of(self.name)
        if not create and not self.path.exists():
            raise BadInputError(f"There is no workspace {name}. There are: {', '.join(workspace_names()) or 'none'}.")
        super().__init__(open_database(self.path, FORMAT, _SCHEMA))
        # Which of the user's messages the next changes answer.
        self.origin = ""
        # Tells it from an earlier workspace of the same name.
        with reported(self.path):
            self.id: str = self.database.execute("SELECT id FROM identity").fetchone()[0]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with reported(self.path), super().transaction():
            yield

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

    def apply(self, changes: Sequence[Change]) -> None:
        with self.transaction():
            super().apply(changes)
            self.database.execute(
                "INSERT INTO journal (at, origin, summary, changes) VALUES (?, ?, ?, ?)",
                (time.time(), self.origin, summary_of(changes), msgspec.json.encode(changes)),
            )

    def journal(self) -> list[Entry]:
        """Newest first."""
        return [
            Entry(*row)
            for row in self.database.execute(
                "SELECT number, at, origin, summary, undone FROM journal ORDER BY number DESC"
            )
        ]

    def changes_of(self, number: int) -> list[Change]:
        rows = self.database.execute("SELECT changes FROM journal WHERE number = ?", (number,))
        return [change for (changes,) in rows for change in msgspec.json.decode(changes, type=list[Change])]

    def undo(self, numbers: Sequence[int]) -> None:
        """All of these entries or none. A record that has been changed again since is never overwritten."""
        try:
            with self.transaction():
                for number in sorted(numbers, reverse=True):
                    if self.database.execute(
                        "UPDATE journal SET undone = 1 WHERE number = ? AND NOT undone", (number,)
                    ).rowcount:
                        super().apply([change.reversed() for change in reversed(self.changes_of(number))])
        except WorkspaceError as error:
            raise BadInputError(f"Nothing was undone: {error} Undo the later change first.") from error

    def ordered(self, collection: Collection, text: str, field: str | None, descending: bool) -> list[int]:
        """Row numbers for browsing: those that hold each word of `text`, sorted as the field's kind has it."""
        words = [re.sub(r"[\\%_]", r"\\\g<0>", word) for word in text.split()]
        tests = [f"{collection.text_sql} LIKE '%' || ? || '%' ESCAPE '\\'"] * len(words)
        order = f"{typed(collection, field)} {'DESC' if descending else 'ASC'} NULLS LAST, " if field else ""
        query = f"SELECT rowid FROM {collection.table} WHERE {' AND '.join(['true', *tests])} ORDER BY {order}rowid"
        return [number for (number,) in self.database.execute(query, words)]

    def at(self, collection: Collection, number: int) -> Json:
        query = f"SELECT {', '.join(collection.columns)} FROM {collection.table} WHERE rowid = ?"
        row = self.database.execute(query, (number,)).fetchone()
        return collection.record(row) if row else {}

    def export(self, name: str, path: Path) -> None:
        """As JSON if the file's name says so, and else as CSV."""
        collection = self.collection(name)
        if path.exists() and any(
            one.source and Path(one.source) == path.resolve() for one in self.collections().values()
        ):
            raise BadInputError(
                f"{path} is a file that was imported, and those are never written to. Choose a new name."
            )
        fields = [field for field in collection.fields if not (collection.numbered and field == collection.key)]
        records = ({field: record[field] for field in fields if field in record} for record in self.records(collection))
        with replacing(path) as file:
            if path.suffix.lower() == ".json":
                file.write(b"[")
                for number, record in enumerate(records):
                    file.write((b",\n" if number else b"\n") + msgspec.json.encode(record))
                file.write(b"\n]\n")
            else:
                write_csv(file, fields, ([cell_text(record.get(field)) for field in fields] for record in records))


def cell_text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else msgspec.json.encode(value).decode()


def path_of(name: str) -> Path:
    if not _NAME.fullmatch(name):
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
    path = path_of(name)
    try:
        for ending in ("", "-wal", "-shm"):
            path.with_name(path.name + ending).unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"{path} could not be deleted: {error.strerror}.") from error

"""The tables of a workspace's file, and the migrations from each released format to the next."""

import sqlite3
import time

from ..storage.formats import Format
from .store import COLLECTIONS, Workspace

FIRST_SCHEMA = f"""{COLLECTIONS};
CREATE TABLE journal (number INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, origin TEXT NOT NULL,
    summary TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0, changes BLOB NOT NULL);
CREATE TABLE identity AS SELECT lower(hex(randomblob(8))) AS id"""


def _name_each_entrys_action(database: sqlite3.Connection) -> None:
    """To format 2: a journal entry names its run and action, keeps the result, and says when it was undone."""
    # Format 1 kept the time of the user's message as text, which SQLite's own CAST can round differently.
    database.create_function("as_time", 1, lambda origin: float(origin) if origin else None)
    database.execute("ALTER TABLE journal RENAME TO earlier_journal")
    # `changes` comes last, since reading any column behind it would mean reading all of it.
    database.execute(
        "CREATE TABLE journal (number INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, summary TEXT NOT NULL, "
        "undone_at REAL, run TEXT, seq INTEGER, message_at REAL, result TEXT, changes BLOB NOT NULL)"
    )
    # An undo of unknown date counts as new, since no conversation has been told of it.
    database.execute(
        "INSERT INTO journal (number, at, summary, undone_at, message_at, changes) "
        "SELECT number, at, summary, CASE WHEN undone THEN ? END, as_time(origin), changes FROM earlier_journal",
        (time.time(),),
    )
    database.execute("DROP TABLE earlier_journal")


def _keep_collection_numbers(database: sqlite3.Connection) -> None:
    """To format 3: every number that a collection has had, and which import is still filling its table, if any."""
    database.execute("CREATE TABLE collection_numbers (number INTEGER PRIMARY KEY, filled_by TEXT)")
    database.execute("INSERT INTO collection_numbers (number) SELECT number FROM collections")


def _journal_reshapings(database: sqlite3.Connection) -> None:
    """To format 4: what a journal entry did to a collection's description, and for a merge, what the export said."""
    database.execute(
        "CREATE TABLE reshapings (entry INTEGER PRIMARY KEY, collection TEXT NOT NULL, about BLOB NOT NULL, "
        "baseline BLOB)"
    )


def _read_columns_anew(database: sqlite3.Connection) -> None:
    """To format 5: each column has the kind that this release would give it, and files left out are listed."""
    from .rereading import kinds_as_read_today

    database.execute("CREATE TABLE unread_files (path TEXT PRIMARY KEY, cause TEXT NOT NULL)")
    workspace = Workspace(database)
    for collection in workspace.collections().values():
        if (kinds := kinds_as_read_today(workspace, collection)) != collection.kinds:
            workspace.describe(collection, kinds=kinds)


def _keep_jobs(database: sqlite3.Connection) -> None:
    """To format 6: saved jobs, the rows that each covers, and their answers. `job_rows.py` explains the columns."""
    for statement in (
        "CREATE TABLE jobs (number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, "
        "collection TEXT NOT NULL, about BLOB NOT NULL, sample BLOB, surveys INTEGER NOT NULL DEFAULT 0, "
        "surveyed_table INTEGER, surveyed_state TEXT)",
        "CREATE TABLE job_rows (number INTEGER PRIMARY KEY, job INTEGER NOT NULL, key TEXT NOT NULL, "
        "place INTEGER NOT NULL, digest BLOB NOT NULL, survey INTEGER NOT NULL, covered INTEGER NOT NULL DEFAULT 1, "
        "sampled INTEGER NOT NULL DEFAULT 0, found TEXT NOT NULL, written TEXT, written_by INTEGER, "
        "settled_by INTEGER, is_kept INTEGER NOT NULL DEFAULT 0, correction BLOB, corrected_at REAL, "
        "is_decided INTEGER NOT NULL DEFAULT 0, drafted BLOB, drafted_by INTEGER, UNIQUE (job, key))",
        "CREATE INDEX alike ON job_rows (job, digest)",
        "CREATE INDEX corrected ON job_rows (job, corrected_at) WHERE correction IS NOT NULL",
        "CREATE TABLE job_answers (job INTEGER NOT NULL, digest BLOB NOT NULL, failed INTEGER NOT NULL, "
        "doubt REAL NOT NULL, body BLOB NOT NULL, PRIMARY KEY (job, digest))",
    ):
        database.execute(statement)


def _keep_documents(database: sqlite3.Connection) -> None:
    """To format 7: documents, their pages, and the files that they came from. `documents/shelf.py` explains them."""
    for statement in (
        "CREATE TABLE documents (number INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER NOT NULL, "
        "key TEXT NOT NULL, version TEXT NOT NULL, file TEXT NOT NULL, pages INTEGER NOT NULL, "
        "unread INTEGER NOT NULL, entry INTEGER, was_listed INTEGER NOT NULL DEFAULT 0, record BLOB NOT NULL, "
        "UNIQUE (collection, key, version))",
        "CREATE INDEX brought_in ON documents (entry)",
        "CREATE TABLE document_originals (number INTEGER PRIMARY KEY, data BLOB NOT NULL)",
        "CREATE TABLE document_pages (number INTEGER PRIMARY KEY, state TEXT NOT NULL, text TEXT NOT NULL)",
        "CREATE TABLE document_files (collection INTEGER NOT NULL, key TEXT NOT NULL, path TEXT NOT NULL, "
        "about BLOB NOT NULL, PRIMARY KEY (collection, key))",
        "CREATE INDEX by_path ON document_files (path)",
    ):
        database.execute(statement)


FORMAT = Format(
    [
        _name_each_entrys_action,
        _keep_collection_numbers,
        _journal_reshapings,
        _read_columns_anew,
        _keep_jobs,
        _keep_documents,
    ]
)

"""Read the tables of a file into a staging database."""

import re
import sqlite3
import unicodedata
from collections.abc import Callable, Container
from itertools import count
from typing import NamedTuple

import msgspec

from ...documents.decoding import is_unicode
from ...regexes import lazy
from ..collection import Collection
from ..kinds import WHOLE
from ..rereading import remarks_on
from ..store import Workspace, WorkspaceError
from .choices import NO_CHOICES, Choices, TableError
from .columns import Columns
from .kept import Kept
from .table import Row, SourceTable
from .totals import TotalRows

_KEY_NAME = lazy(r"(?:^|[\W_])(?:id|key|no|nr|number|ref|reference|code)\.?$|#$|(?-i:[a-z]I[dD])$", re.IGNORECASE)

# Told a collection's name, and the share of the work on it that is done. It may raise to cancel.
OnProgress = Callable[[str, float], None]


class Layout(NamedTuple):
    """How a table was found in its file, for the user to check and correct."""

    # Empty for a collection that was imported before.
    origin: str = ""
    # Empty for a workbook.
    encoding: str = ""
    header_rows: tuple[int, ...] = ()
    left_out: frozenset[int] = frozenset()
    # Its first and last rows, by their numbers. Empty for JSON records and texts.
    edges: dict[int, Row] = {}
    # Whether the user did not name the encoding, and the bytes could be those of another.
    is_encoding_guessed: bool = False


class StagedTable(NamedTuple):
    """One table of a file, read into the staging database."""

    collection: Collection
    # The name that it gets unless the workspace has a collection of that name.
    wanted_name: str
    rows: int
    notes: list[str]
    layout: Layout
    to_keep: dict[str, Kept | None]


def stage(staging: Workspace, table: SourceTable, digest: str, on_progress: OnProgress) -> StagedTable:
    """Read a table into a collection of the staging database."""
    collection = staging.create(collection_name(table.name), table.fields[0], tuple(table.fields))
    columns, totals = Columns(table), TotalRows(table, staging, collection)
    for batch in table.batches:
        staging.insert(collection, batch.rows)
        columns.see(totals.without_suspects(batch))
        on_progress(collection.name, table.share_read())
    totals.settle(columns)
    if not (rows := staging.count(collection)):
        raise TableError(f"{table.path}: it has a header and no records.", table.origin)
    for field, kind in table.choices.kinds.items():
        if field in collection.fields:
            try:
                table.notes += remarks_on(staging, collection, field, kind)
            except WorkspaceError as error:
                raise TableError(
                    f"{table.path}: {error} Choose another kind (--kind FIELD=KIND).", table.origin
                ) from error
    collection = staging.describe(
        collection,
        kinds=columns.kinds(),
        source=str(table.path.resolve()),
        digest=digest,
        layout=layout_text(table.stated),
    )
    is_guessed = not table.stated.encoding and not all(map(is_unicode, filter(None, table.encoding.split(", "))))
    layout = Layout(table.origin, table.encoding, table.header_rows, frozenset(table.left_out), table.edges, is_guessed)
    return StagedTable(
        _keyed(staging, collection, table.notes), collection_name(table.name), rows, table.notes, layout, table.to_keep
    )


def layout_text(choices: Choices) -> str:
    """The choices that decide which cells are stored, as `Collection.layout` has them. Empty if there are none."""
    return "" if choices.layout == NO_CHOICES else msgspec.json.encode(choices.layout).decode()


def collection_name(wanted: str) -> str:
    """A name of letters, digits and underscores, which SQL takes without quotes."""
    name = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFC", wanted).lower()).strip("_")[:60] or "records"
    return f"_{name}" if name[0].isdigit() else name


def first_free(wanted: str, taken: Container[str]) -> str:
    """The name itself, or else the first of name_2, name_3 and so on that is not taken."""
    names = (f"{wanted}_{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name not in taken)


def _keyed(workspace: Workspace, collection: Collection, notes: list[str]) -> Collection:
    """The collection with a key: the file's own ids if each record has its own, and else row numbers."""
    named = [field for field in collection.fields if field.casefold() == "id"]
    named += [field for field in collection.fields[:1] if _KEY_NAME.search(field)]
    if named:
        keyed = workspace.describe(collection, key=named[0])
        if _index_own_keys(workspace, keyed):
            return keyed
        notes.append(f"Some values of {named[0]} are repeated or missing, so records are told apart by row number.")
    key = first_free("row", {field.casefold() for field in collection.fields})
    numbered = workspace.describe(collection, key=key, numbered=True, kinds=collection.kinds | {key: WHOLE})
    numbered = workspace.widened(numbered, {key: None})
    workspace.database.execute(f"UPDATE {numbered.table} SET {numbered.column(key)} = rowid")
    workspace.index_keys(numbered)
    return numbered


def _index_own_keys(workspace: Workspace, collection: Collection) -> bool:
    """Index the keys. False unless each is text or a whole number that no other record has."""
    column = collection.column(collection.key)
    # A whole number too long for SQLite is stored as a blob of its digits.
    unfit = (
        f"{column} IS NULL OR {column} = '' OR typeof({column}) = 'real' "
        f"OR (typeof({column}) = 'blob' AND {collection.key_sql} GLOB '*[^0-9]*')"
    )
    if workspace.database.execute(f"SELECT 1 FROM {collection.table} WHERE {unfit}").fetchone():
        return False
    try:
        workspace.index_keys(collection)
    except sqlite3.IntegrityError:
        return False
    return True


def unwatched(collection: str, share: float) -> None:
    """The `OnProgress` of work that nobody watches."""

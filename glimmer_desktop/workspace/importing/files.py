"""Find what there is to read in files and folders, and read it into a staging database."""

import hashlib
import os
import re
import sqlite3
import unicodedata
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple, NoReturn

from ...errors import BadInputError
from ...regexes import lazy
from ..kinds import WHOLE
from ..store import Collection, Workspace
from . import delimited, documents, sheets
from .choices import Choices
from .columns import Columns
from .table import SourceTable
from .totals import Totals

MAX_FILES = 50_000
MAX_BYTES = 1_000_000_000


class _Format(NamedTuple):
    read: Callable[[Path], Iterator[SourceTable]]
    most_bytes: int


_DELIMITED = _Format(delimited.read, MAX_BYTES)
_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), _DELIMITED),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _Format(sheets.read, 200_000_000)),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), _Format(documents.read_json_file, documents.MAX_JSON_BYTES)),
}
SUFFIXES = (*_FORMATS, *documents.TEXT_SUFFIXES)
_KEY_NAME = lazy(r"(?:^|[\W_])(?:id|key|no|nr|number|ref|reference|code)\.?$|^#$|(?-i:[a-z]I[dD])$", re.IGNORECASE)

# Told a collection's name, and the share of the work on it that is done. It may raise to cancel.
OnProgress = Callable[[str, float], None]


class StagedTable(NamedTuple):
    """One table of a file, read into the staging database."""

    collection: Collection
    # The name that it gets unless the workspace has a collection of that name.
    wanted_name: str
    rows: int
    notes: list[str]


def sources_in(paths: Sequence[Path]) -> list["Source"]:
    """What there is to read in these files and folders. Each is held against its limits before any is read."""
    return [source for path in paths for source in _sources(path)]


def fingerprint(paths: Sequence[Path]) -> str:
    """A hash of the names and contents of all that would be read."""
    with file_errors_reported(paths):
        return hashlib.sha256("".join(source.digest() for source in sources_in(paths)).encode()).hexdigest()


@contextmanager
def file_errors_reported(paths: Sequence[Path]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInputError(f"{error.filename or paths[0]}: {error.strerror or error}.") from error


class Source(NamedTuple):
    """A file of tables, or text files that make one table together."""

    path: Path
    # If it is a folder of text files, or one such file.
    texts: tuple[Path, ...] = ()

    def digest(self) -> str:
        whole = hashlib.sha256()
        for path in self.texts or (self.path,):
            with path.open("rb") as file:
                whole.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
        return whole.hexdigest()

    def tables(self) -> Iterator[SourceTable]:
        if self.texts:
            name = self.path.resolve().name if self.path.is_dir() else self.path.stem
            yield documents.read_texts(name, self.path, self.texts)
        else:
            yield from _FORMATS.get(self.path.suffix.lower(), _DELIMITED).read(self.path)


def _sources(path: Path) -> list[Source]:
    if not path.is_dir():
        return [_file_source(path)]
    sources = [_file_source(file) for file in sorted(_files_in(path))]
    if not sources:
        raise BadInputError(f"{path}: it holds no file that can be imported ({' '.join(SUFFIXES)}).")
    texts = tuple(source.path for source in sources if source.texts)
    if sum(text.stat().st_size for text in texts) > MAX_BYTES:
        raise BadInputError(f"{path}: its texts are larger than the limit of {MAX_BYTES // 10**6:,} MB in all.")
    tables = [source for source in sources if not source.texts]
    return [Source(path, texts), *tables] if texts else tables


def _files_in(folder: Path) -> Iterator[Path]:
    """The files that can be imported, without hidden files and folders or the lock files of Office."""

    def fail(error: OSError) -> NoReturn:
        raise error

    seen = 0
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        seen += len(folders) + len(names)
        if seen > MAX_FILES:
            raise BadInputError(f"{folder}: it holds more than the limit of {MAX_FILES:,} files.")
        files = (Path(parent, name) for name in names if not name.startswith((".", "~$")))
        yield from (file for file in files if file.suffix.lower() in SUFFIXES and file.is_file())


def _file_source(path: Path) -> Source:
    size, suffix = path.stat().st_size, path.suffix.lower()
    if suffix not in SUFFIXES or not path.is_file():
        raise BadInputError(f"{path}: this kind of file cannot be imported. These can: {' '.join(SUFFIXES)}.")
    if re.search("[\ud800-\udfff]", f"{path}{path.resolve()}"):
        raise BadInputError(f"{path}: its name is not UTF-8 text. Rename it.")
    is_text = suffix in documents.TEXT_SUFFIXES and not _is_tabbed(path)
    limit = documents.MAX_TEXT_BYTES if is_text else _FORMATS.get(suffix, _DELIMITED).most_bytes
    if size > limit:
        raise BadInputError(f"{path}: it is larger than the limit of {limit // 10**6:,} MB.")
    return Source(path, (path,) if is_text else ())


def _is_tabbed(path: Path) -> bool:
    """Whether a .txt file is a tab-separated table. Prose has tabs too, but not as many in every line."""
    if path.suffix.lower() != ".txt":
        return False
    with path.open("rb") as file:
        lines = [line for line in file.read(65536).splitlines()[:50] if line.strip()]
    tabs = [line.count(b"\t") for line in lines if b"\t" in line.strip()]
    return max(map(tabs.count, tabs), default=0) > max(len(lines) * 0.7, 1)


def stage(
    staging: Workspace, source: Source, digest: str, spelling: Choices, on_progress: OnProgress
) -> Iterator[StagedTable]:
    """Read each table of a source into a collection of the staging database."""
    for table in source.tables():
        collection = _loaded(staging, table, spelling, on_progress)
        collection = staging.describe(collection, source=str(source.path.resolve()), digest=digest)
        collection = _keyed(staging, collection, table.notes)
        yield StagedTable(collection, _name_for(table), staging.count(collection), table.notes)


def _loaded(workspace: Workspace, table: SourceTable, spelling: Choices, on_progress: OnProgress) -> Collection:
    collection = workspace.create(_name_for(table), table.fields[0], tuple(table.fields))
    table.choices = spelling
    columns, totals = Columns(table), Totals(table)
    for batch in table.batches:
        workspace.insert(collection, batch.rows)
        columns.see(totals.without_suspects(batch))
        on_progress(collection.name, table.share_read())
    totals.settle(workspace, collection, columns)
    if not workspace.count(collection):
        raise BadInputError(f"{table.path}: it has a header and no records.")
    return workspace.describe(collection, kinds=columns.kinds())


def _name_for(table: SourceTable) -> str:
    """A name of letters, digits and underscores, which SQL takes without quotes."""
    name = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFC", table.name).lower()).strip("_")[:60] or "records"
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

"""Add files to a workspace: all of them, or none."""

import hashlib
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ...errors import BadInputError
from ..records import OUTBOX
from ..store import Collection, Workspace
from . import delimited, documents, sheets
from .columns import Columns, Spelling
from .table import Table

MAX_FILES = 50_000
_TEXTS = (".txt", ".md", ".markdown")
# For each ending, its reader and the most bytes that it may have.
_READERS: dict[str, tuple[Callable[[Path], Iterator[Table]], int]] = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), (delimited.read, 1_000_000_000)),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), (sheets.read, 200_000_000)),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), (documents.read_json_file, documents.MAX_JSON_BYTES)),
}
SUFFIXES = (*_READERS, *_TEXTS)
_KEY_NAME = re.compile(
    r"(?:^|[\W_])(?:id|key|no|nr|number|ref|reference|code)\.?$|^#$|(?-i:[a-z]I[dD])$", re.IGNORECASE
)

# Told the share of the current file that has been read. It may raise to cancel.
OnProgress = Callable[[str, float], None]


class Added(NamedTuple):
    collection: Collection
    rows: int
    notes: list[str]
    # False if the workspace had this very file already, and was left as it is.
    new: bool = True


def add_files(
    workspace: Workspace, paths: Sequence[Path], spelling: Spelling, on_progress: OnProgress = lambda name, share: None
) -> list[Added]:
    """Never over an existing collection, so importing again cannot undo an edit."""
    try:
        sources = [source for path in paths for source in _sources(path)]
        with workspace.transaction():
            return [added for source in sources for added in _add(workspace, source, spelling, on_progress)]
    except OSError as error:
        raise BadInputError(f"{error.filename or paths[0]}: {error.strerror}.") from error


def fingerprint(paths: Sequence[Path]) -> str:
    try:
        return hashlib.sha256("".join(s.digest() for path in paths for s in _sources(path)).encode()).hexdigest()
    except OSError as error:
        raise BadInputError(f"{error.filename or paths[0]}: {error.strerror}.") from error


class _Source(NamedTuple):
    path: Path
    # If it is a folder of text files, or one such file.
    texts: tuple[Path, ...] = ()

    def digest(self) -> str:
        whole = hashlib.sha256()
        for path in self.texts or (self.path,):
            with path.open("rb") as file:
                whole.update(path.name.encode(errors="replace") + hashlib.file_digest(file, "sha256").digest())
        return whole.hexdigest()

    def tables(self) -> Iterator[Table]:
        if self.texts:
            yield documents.read_texts(self.path.resolve().stem, self.path, self.texts)
        else:
            yield from _READERS.get(self.path.suffix.lower(), _READERS[".tsv"])[0](self.path)


def _sources(path: Path) -> Iterator[_Source]:
    """Everything is sized up before anything is read."""
    if path.is_dir():
        files = []
        for number, file in enumerate(path.rglob("*")):
            if number > MAX_FILES:
                raise BadInputError(f"{path}: it holds more than the limit of {MAX_FILES:,} files.")
            hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            if file.suffix.lower() in SUFFIXES and not hidden and file.is_file():
                files.append(file)
        if not files:
            raise BadInputError(f"{path}: it holds no file that can be imported ({' '.join(SUFFIXES)}).")
        if texts := tuple(sorted(file for file in files if file.suffix.lower() in _TEXTS)):
            yield _Source(path, texts)
        for file in sorted(set(files) - set(texts)):
            yield from _sources(file)
        return
    size, suffix = path.stat().st_size, path.suffix.lower()
    if suffix not in SUFFIXES:
        raise BadInputError(f"{path}: this kind of file cannot be imported. These can: {' '.join(SUFFIXES)}.")
    if size > (limit := _READERS.get(suffix, _READERS[".tsv"])[1]):
        raise BadInputError(f"{path}: it is larger than the limit of {limit // 10**6:,} MB.")
    yield _Source(path, (path,) if suffix in _TEXTS and not _is_tabbed(path) else ())


def _is_tabbed(path: Path) -> bool:
    """Spreadsheets save tab-separated tables as .txt."""
    with path.open("rb") as file:
        lines = [line for line in file.read(65536).splitlines()[:50] if line.strip()]
    return path.suffix.lower() == ".txt" and sum(b"\t" in line.lstrip(b"\t") for line in lines) > max(
        len(lines) * 0.7, 1
    )


def _add(workspace: Workspace, source: _Source, spelling: Spelling, on_progress: OnProgress) -> Iterator[Added]:
    digest = source.digest()
    if known := [one for one in workspace.collections().values() if one.digest == digest]:
        yield from (
            Added(one, workspace.count(one), ["Imported before; its edits are kept."], new=False) for one in known
        )
        return
    for table in source.tables():
        name = _free_name(workspace, table)
        collection, columns = workspace.create(name, table.fields[0], tuple(table.fields)), Columns(table)
        for batch in table.batches:
            workspace.insert(collection, batch)
            columns.see(batch)
            on_progress(name, table.share_read() if table.share_read else 0)
        if not (rows := workspace.count(collection)):
            raise BadInputError(f"{table.path}: it has a header and no records.")
        collection = workspace.describe(
            collection, kinds=columns.kinds(spelling), source=str(source.path.resolve()), digest=digest
        )
        yield Added(_keyed(workspace, collection, table.notes), rows, table.notes)


def _free_name(workspace: Workspace, table: Table) -> str:
    """One that SQL takes without quotes."""
    wanted = re.sub(r"[\W_]+", "_", table.name.lower()).strip("_")[:60] or "records"
    wanted = f"_{wanted}" if wanted[0].isdigit() else wanted
    taken = {OUTBOX, *workspace.collections()}
    name = next(name for number in count(1) if (name := wanted + f"_{number}" * (number > 1)) not in taken)
    if name != wanted:
        table.notes.append(f"There is a collection {wanted} already, which is left as it is.")
    return name


def _keyed(workspace: Workspace, collection: Collection, notes: list[str]) -> Collection:
    """By the file's own ids if each record has its own, and else by row number."""
    named = [field for field in collection.fields if field.casefold() == "id"]
    named += [field for field in collection.fields[:1] if _KEY_NAME.search(field)]
    for field in named[:1]:
        keyed = workspace.describe(collection, key=field)
        try:
            workspace.index_keys(keyed)
            lacking = (
                f"SELECT 1 FROM {keyed.table} WHERE {keyed.key_sql} IS NULL OR {keyed.key_sql} IN ('', 'null') LIMIT 1"
            )
            if not workspace.database.execute(lacking).fetchone():
                return keyed
            workspace.database.execute(f"DROP INDEX keys_{keyed.number}")
        except sqlite3.IntegrityError:
            pass
        notes.append(f"Some values of {field} are repeated or missing, so records are told apart by row number.")
    taken = {field.casefold() for field in collection.fields}
    key = next(name for number in count(1) if (name := "row" + f"_{number}" * (number > 1)) not in taken)
    keyed = workspace.describe(workspace.widened(collection, {key: None}), key=key, numbered=True)
    workspace.database.execute(f"UPDATE {keyed.table} SET {keyed.column(key)} = rowid")
    workspace.index_keys(keyed)
    return keyed

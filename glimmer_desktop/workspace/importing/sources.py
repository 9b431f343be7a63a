"""Find what there is to read in files and folders. A file is what its bytes are, and its ending only breaks a tie."""

import hashlib
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ...documents.decoding import encoding_of, is_unicode, opened_text
from ...documents.formats import ENDINGS, unknown
from ...errors import BadInputError
from ...regexes import lazy
from . import delimited, documents, markup, sheets
from .kept import encoded_shape
from .table import Guidance, SourceFile, SourceTable
from .unread import OtherKindError, Unread

MAX_FILES = 50_000
MAX_BYTES = 1_000_000_000
_MAX_WORKBOOK_BYTES = 200_000_000
_LOOKED_AT = 65_536
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".xlsx", ".xlsm", ".xls", ".ods")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (*_TABLE_SUFFIXES, *_JSON_SUFFIXES, *documents.TEXT_SUFFIXES)
_OF_WINDOWS = ("desktop.ini", "thumbs.db")
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_JSON_START = lazy(r'\s*(?:\[\s*)?(?:\{\s*"[^\n]*?"\s*:|\[\s*\[\s*["\d])')
_MARKUP_START = lazy(r"\s*<(?:!doctype html|html|head|meta|body|style|table|\?xml.*?<(?:html|workbook))", re.I | re.S)

_Reader = Callable[[SourceFile], Iterator[SourceTable]]


class ImportSource(NamedTuple):
    """A file of tables, or text files that make one table together."""

    path: Path
    files: tuple[SourceFile, ...]
    # None for text files.
    reader: _Reader | None = None

    def digest(self) -> str:
        whole = hashlib.sha256()
        for path in (file.path for file in self.files):
            with path.open("rb") as content:
                whole.update(path.name.encode() + hashlib.file_digest(content, "sha256").digest())
        return whole.hexdigest()

    def tables(self, on_unread: Callable[[Path, BadInputError], None]) -> Iterator[SourceTable]:
        """Its tables. `on_unread` is told of each text file that is left out of one."""
        if self.reader:
            yield from self.reader(self.files[0])
        else:
            name = self.path.resolve().name if self.path.is_dir() else self.path.stem
            yield documents.read_texts(name, self.path, self.files, on_unread)


def sources_in(paths: Sequence[Path], guidance: Guidance) -> tuple[list[ImportSource], list[Unread]]:
    """What there is to read in these files and folders, and each file that cannot be read."""
    sources: list[ImportSource] = []
    unread: list[Unread] = []
    for path in paths:
        with file_errors_reported(path):
            path.stat()
            is_folder = path.is_dir()
            files = sorted(files_in(path, unread)) if is_folder else [path]
        found = []
        for file in files:
            try:
                with file_errors_reported(file):
                    found.append(source_of(file, guidance))
            except BadInputError as error:
                unread.append(Unread(file, error, named=not is_folder))
        if not found and is_folder:
            cause = f"{path}: it holds no document, and no table that can be imported ({' '.join(SUFFIXES)})."
            unread.insert(0, Unread(path, BadInputError(cause)))
        texts = tuple(source.files[0] for source in found if not source.reader)
        if sum(text.path.stat().st_size for text in texts) > MAX_BYTES:
            raise BadInputError(f"{path}: its texts are larger than the limit of {MAX_BYTES // 10**6:,} MB in all.")
        if texts:
            sources.append(ImportSource(path, texts))
        sources += [source for source in found if source.reader]
    return sources, unread


def fingerprint(paths: Sequence[Path]) -> str:
    """A hash of the names and contents of all that would be read."""
    sources, unread = sources_in(paths, Guidance())
    others = (file.path for file in unread if file.path.suffix.lower() in ENDINGS and file.path.is_file())
    sources += [ImportSource(path, (SourceFile(path, "", Guidance()),)) for path in others]
    with file_errors_reported(paths[0]):
        return hashlib.sha256("".join(source.digest() for source in sources).encode()).hexdigest()


@contextmanager
def file_errors_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInputError(f"{error.filename or path}: {error.strerror or error}.") from error


def files_in(folder: Path, unread: list[Unread]) -> Iterator[Path]:
    """Every file, without hidden files and folders, the lock files of Office, or what Windows leaves in a folder."""

    def skip(error: OSError) -> None:
        unread.append(Unread(Path(error.filename), BadInputError(f"{error.filename}: {error.strerror}.")))

    seen = 0
    for parent, folders, names in os.walk(folder, onerror=skip):
        folders[:] = [name for name in folders if not name.startswith(".")]
        seen += len(folders) + len(names)
        if seen > MAX_FILES:
            raise BadInputError(f"{folder}: it holds more than the limit of {MAX_FILES:,} files.")
        own = (name for name in names if not name.startswith((".", "~$")) and name.lower() not in _OF_WINDOWS)
        yield from (Path(parent, name) for name in own)


def source_of(path: Path, guidance: Guidance) -> ImportSource:
    if not path.is_file():
        raise _other_kind(path)
    require_plain_name(path.resolve())
    require_plain_name(path)
    with path.open("rb") as content:
        is_container = content.read(4) in (_ZIP, _COMPOUND_FILE)
    reader: _Reader | None = sheets.read
    if is_container:
        file, limit = SourceFile(path, "", guidance), _MAX_WORKBOOK_BYTES
        if not _is_workbook(path):
            raise _other_kind(path)
    else:
        file = SourceFile(path, _encoding(path, guidance), guidance)
        reader, limit = _reader_of_text(file)
    if path.stat().st_size > limit:
        raise BadInputError(f"{path}: it is larger than the limit of {limit // 10**6:,} MB.")
    return ImportSource(path, (file,), reader)


def require_plain_name(path: Path) -> None:
    if re.search("[\ud800-\udfff]", str(path)):
        raise BadInputError(f"{path}: its name is not UTF-8 text. Rename it.")


def _is_workbook(path: Path) -> bool:
    """Whether a container may hold sheets. If it is damaged, or of the old binary kind, only reading it can tell."""
    with suppress(*sheets.DAMAGE), zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        is_open_document = "mimetype" in names and b"spreadsheet" in archive.open("mimetype").read(100)
        return is_open_document or any(name.startswith("xl/") for name in names)
    return path.suffix.lower() not in (".doc", ".ppt", ".msg", ".db")


def _encoding(path: Path, guidance: Guidance) -> str:
    if stated := guidance.encoding_for(path):
        return stated
    if not (found := encoding_of(path)):
        raise _other_kind(path)
    if is_unicode(found) or guidance.choices.forget or not (kept := guidance.kept.get(encoded_shape(path))):
        return found
    return kept.choices.encoding or found


def _reader_of_text(file: SourceFile) -> tuple[_Reader | None, int]:
    """What reads a text file, or None if it is a document, and how many bytes it may have."""
    suffix = file.path.suffix.lower()
    if suffix in (".md", ".markdown"):  # Markdown may begin with HTML, and holds tables of its own.
        return None, documents.MAX_TEXT_BYTES
    with opened_text(file.path, file.encoding, errors="replace") as text:
        start = text.read(_LOOKED_AT)
    if _MARKUP_START.match(start):
        return markup.read, _MAX_WORKBOOK_BYTES
    if _JSON_START.match(start) or (suffix in _JSON_SUFFIXES and start.lstrip()[:1] in "[{"):
        return documents.read_json_file, documents.MAX_JSON_BYTES
    if suffix in _TABLE_SUFFIXES or delimited.is_table(start):
        return delimited.read, MAX_BYTES
    if suffix in _JSON_SUFFIXES:
        return documents.read_json_file, documents.MAX_JSON_BYTES
    if suffix not in documents.TEXT_SUFFIXES:
        raise _other_kind(file.path)
    return None, documents.MAX_TEXT_BYTES


def _other_kind(path: Path) -> OtherKindError:
    return OtherKindError(f"{path}: this kind of file cannot be imported. {unknown(path.name)}")

"""Sort the files of an import into tables and documents, and say which collection the documents are for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from ...documents.decoding import require_known
from ...documents.formats import ENDINGS, START, format_of
from ...errors import BadInputError
from ..collection import Collection
from ..folder import path_of
from ..importing import markup
from ..importing.choices import NO_CHOICES, Choices
from ..importing.documents import TEXT_SUFFIXES
from ..importing.files import collection_name
from ..importing.sources import file_errors_reported, files_in, require_plain_name, source_of
from ..importing.table import Guidance
from ..importing.unread import OtherKindError, Unread
from ..saved import SavedWorkspace
from .files import holder_of

# The collection of several files that are named together.
LOOSE = "documents"
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
_WEB_SUFFIXES = (".html", ".htm", ".xhtml")
# A web page with this many characters outside its tables is more than an export of them.
_PROSE = 500


class DocumentFile(NamedTuple):
    """A file to read documents from. Its key is its path in the collection."""

    key: str
    path: Path
    # Of a text file alone.
    encoding: str = ""


class DocumentSource(NamedTuple):
    """The files that are for one collection: all of a folder, or those that the user named."""

    files: list[DocumentFile]
    # The name that a new collection gets if it is free.
    name: str
    # The folder, or the only file. None for several files.
    path: Path | None = None
    # The collection that they must go into.
    into: str | None = None

    @property
    def is_folder(self) -> bool:
        return bool(self.path and self.path.is_dir())

    @property
    def is_all_text(self) -> bool:
        """Whether it has text files, and besides those only pictures."""
        others = (file for file in self.files if not file.encoding)
        has_text = any(file.encoding for file in self.files)
        return has_text and all(file.path.suffix.lower() in _PICTURE_SUFFIXES for file in others)


class Sorted(NamedTuple):
    """What an import has before it. `tables` is for the import of tables, which also says why it cannot read one."""

    documents: list[DocumentSource]
    tables: list[Path]
    # What lies among a folder's documents and is neither.
    unread: list[Unread]


class _Sort(NamedTuple):
    """What one file is. A web page can be both."""

    is_document: bool
    is_table: bool = False
    encoding: str = ""


def sort_files(name: str, paths: Sequence[Path], choices: Choices = NO_CHOICES, into: str | None = None) -> Sorted:
    """Sort what is to be imported into the workspace `name`. It changes nothing."""
    if choices.encoding:
        require_known(choices.encoding)
    found, loose, guidance = Sorted([], [], []), list[DocumentFile](), Guidance(choices)
    for path in paths:
        with file_errors_reported(path):
            path.stat()
        if path.is_dir():
            _sort_folder(path, guidance, found)
            continue
        sort = _Sort(False, True)
        with suppress(BadInputError):
            sort = _sort_of(path, guidance)
        if sort.is_table:
            found.tables.append(path)
        if sort.is_document:
            loose.append(DocumentFile(path.name, path.resolve(), sort.encoding))
    if not path_of(name.strip()).exists():
        sources = [*found.documents, *_of_loose(loose)]
        return found._replace(documents=[source._replace(into=into) for source in sources])
    with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
        return _placed(workspace, paths, found, loose, into)


def _placed(
    workspace: SavedWorkspace, paths: Sequence[Path], found: Sorted, loose: list[DocumentFile], into: str | None
) -> Sorted:
    """The sources, with each named file that was imported before going where it went then."""
    collections = list(workspace.collections().values())
    target = next((other for other in collections if into and other.name.casefold() == into.casefold()), None)
    if target and not target.has_documents:
        return Sorted([], list(paths), [])
    known: dict[str, list[DocumentFile]] = {}
    new = []
    for file in loose:
        if holder := holder_of(workspace, file.path, target) if target or not into else None:
            known.setdefault(holder[0].name, []).append(file._replace(key=holder[1]))
        else:
            new.append(file)
    sources = [DocumentSource(files, name, into=name) for name, files in known.items()]
    filled = {other.source: other.name for other in collections if other.has_documents}
    for folder in [path for path in found.tables if path.is_dir() and str(path.resolve()) in filled]:
        # It has no document any more, so all that it had are gone.
        sources.append(DocumentSource([], filled[str(folder.resolve())], folder.resolve()))
        if not any(files_in(folder, [])):
            found.tables.remove(folder)
    for source in (*found.documents, *_of_loose(new, alone=len(loose) == 1)):
        if source.path and not into and _is_table_of_texts(source, collections):
            found.tables.append(source.path)
        else:
            sources.append(source._replace(into=into))
    return found._replace(documents=sources)


def _is_table_of_texts(source: DocumentSource, collections: Iterable[Collection]) -> bool:
    """Whether an earlier release imported these texts, as a table. They are then imported as it did."""
    earlier = [collection for collection in collections if collection.source == str(source.path)]
    return source.is_all_text and bool(earlier) and not any(collection.has_documents for collection in earlier)


def _of_loose(files: Sequence[DocumentFile], *, alone: bool = True) -> list[DocumentSource]:
    if len(files) == 1 and alone:
        return [DocumentSource(list(files), collection_name(Path(files[0].key).stem), files[0].path)]
    distinct = {file.path: file for file in files}.values()
    named = Counter(file.key for file in distinct)
    keyed = [file if named[file.key] == 1 else file._replace(key=file.path.as_posix()) for file in distinct]
    return [DocumentSource(keyed, LOOSE)] if keyed else []


def _sort_folder(folder: Path, guidance: Guidance, found: Sorted) -> None:
    root, sorts, unread = folder.resolve(), dict[Path, _Sort](), list[Unread]()
    for path in sorted(files_in(folder, unread)):
        try:
            sorts[path] = _sort_of(path, guidance)
        except BadInputError as error:
            unread.append(Unread(path, error, named=False))
    if not any(sort.is_document for sort in sorts.values()):
        found.tables.append(folder)
        return
    files = []
    for path, sort in sorts.items():
        # Among documents, a web page is one, and is a table too only if it has little besides.
        if sort.is_document or path.suffix.lower() in _WEB_SUFFIXES:
            relative = path.relative_to(folder)
            files.append(DocumentFile(relative.as_posix(), root / relative, sort.encoding))
        if sort.is_table and not sort.is_document:
            found.tables.append(path)
    found.documents.append(DocumentSource(files, collection_name(root.name), root))
    found.unread.extend(unread)


def _sort_of(path: Path, guidance: Guidance) -> _Sort:
    """Raises `BadInputError` for a file that is neither a table nor a document."""
    suffix = path.suffix.lower()
    require_plain_name(path.absolute())
    if suffix in ENDINGS and suffix not in (*TEXT_SUFFIXES, *_WEB_SUFFIXES):
        return _Sort(True)
    with file_errors_reported(path):
        try:
            source = source_of(path, guidance)
        except OtherKindError:
            if suffix in _WEB_SUFFIXES or _has_format_of_document(path):
                return _Sort(True)
            raise
        except BadInputError:
            return _Sort(suffix in ENDINGS, suffix not in ENDINGS)  # Whichever reads it will say what is wrong.
        if source.reader is markup.read and suffix in ENDINGS:
            has_tables, prose = markup.survey(source.files[0])
            return _Sort(not has_tables or prose >= _PROSE, has_tables)
    return _Sort(False, True) if source.reader else _Sort(True, encoding=source.files[0].encoding)


def _has_format_of_document(path: Path) -> bool:
    """Whether a file with no telling ending begins as a document does, as mail in a mail program's folder does."""
    if not path.is_file():
        return False
    with path.open("rb") as file, suppress(BadInputError):
        return format_of(file.read(START), path.name) in ("pdf", "image", "mail", "mailbox")
    return False

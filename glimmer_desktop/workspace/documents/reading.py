"""Read the files of an import that have changed, a little ahead of whoever stores what is in them."""

import hashlib
import queue
import threading
from collections.abc import Container, Generator, Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from ...documents.decoding import text_of
from ...documents.document import Document, Refusal
from ...documents.reading import read_bytes, read_file
from ...errors import BadInputError
from .fields import record_of, text_fields
from .files import FileState
from .shelf import NewDocument, StoredPage
from .sorting import DocumentFile


class Finished(NamedTuple):
    """The end of one file. Its `state` lacks what has just been read from it, and is None if it cannot be opened."""

    state: FileState | None
    was_read: bool


Step = tuple[DocumentFile, NewDocument | Refusal | Finished]


class Known(NamedTuple):
    """What a collection has already."""

    states: Mapping[str, FileState]
    documents: Container[int]
    keeps_whole_texts: bool


def steps_of(files: Iterable[DocumentFile], known: Known) -> Iterator[Step]:
    """Each document and refusal in the files that have changed, and the end of every file."""
    for file in files:
        try:
            yield from ((file, found) for found in _in_file(file, known))
        except (OSError, BadInputError) as error:
            reason = f"It cannot be opened: {error.strerror}." if isinstance(error, OSError) else str(error)
            yield file, Refusal(file.key, reason.removeprefix(f"{file.path}: "))
            yield file, Finished(None, True)


def ahead(steps: Iterable[Step]) -> Generator[Step, None, None]:
    """The same steps, taken in a thread, so that one file is read while the one before it is stored."""
    ready, closed = queue.Queue[Step | BaseException | None](2), threading.Event()

    def take() -> None:
        try:
            for step in steps:
                ready.put(step)
                if closed.is_set():
                    return
            ready.put(None)
        except BaseException as error:
            ready.put(error)

    threading.Thread(target=take, daemon=True).start()
    try:
        while (step := ready.get()) is not None:
            if isinstance(step, BaseException):
                raise step
            yield step
    finally:
        closed.set()
        while not ready.empty():  # The thread may be waiting for room.
            ready.get()


def _in_file(file: DocumentFile, known: Known) -> Iterator[NewDocument | Refusal | Finished]:
    status, earlier = file.path.stat(), known.states.get(file.key)
    if earlier and not all(number in known.documents for number in earlier.documents):  # Its import was undone.
        earlier = None
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {file.encoding}"
    if earlier and (earlier.path, earlier.stamp) == (str(file.path), stamp):
        yield Finished(earlier, False)
        return
    state = FileState(str(file.path), stamp, _digest_of(file))
    if earlier and earlier.digest == state.digest:
        yield Finished(replace(earlier, path=state.path, stamp=stamp), False)
        return
    text = text_of(file.path, file.encoding) if file.encoding else None
    # A line end is added, since an empty note is no damaged file.
    for found in read_file(file.path, file.key) if text is None else read_bytes(f"{text}\n".encode(), file.key):
        yield found if isinstance(found, Refusal) else _new(found, text if known.keeps_whole_texts else None)
    yield Finished(state, True)


def _digest_of(file: DocumentFile) -> str:
    if not file.path.is_file():  # Opening a pipe would wait for ever.
        raise BadInputError("It is not a file.")
    with file.path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() + file.encoding


def _new(document: Document, whole_text: str | None) -> NewDocument:
    pages = [
        StoredPage(number, page.text, "unread" if page.unread else "text")
        for number, page in enumerate(document.pages, 1)
    ]
    record = record_of(document)
    if whole_text is not None and document.kind == "text":
        record |= text_fields(document.name, whole_text)
    return NewDocument(record, pages, document.data)

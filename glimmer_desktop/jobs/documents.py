"""Ask the model about documents: a portion at a time, and then the portions' answers as one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice

from msgspec.structs import replace

from ..running.pool import Pool
from ..workspace.collection import Collection
from ..workspace.documents.fields import KEY
from ..workspace.documents.pages import OpenDocument, pages_text
from ..workspace.documents.shelf import Shelf
from ..workspace.store import Workspace, WorkspaceError
from .answers import Answer, Said
from .asking import Asked, Asking
from .job import Job, Mode
from .locating import unwritten_numbers
from .portions import Portion, Room, portions_of

# The most tokens that are kept free for the answer, and the least that a portion is given.
_TO_ANSWER, _LEAST_ROOM = 2000, 256
# For a runtime that counts no tokens.
_BYTES_A_TOKEN = 3.5
_DOCUMENTS_TO_MEASURE, _CHARACTERS_TO_MEASURE = 8, 2000


@dataclass
class _Reading:
    """A document that is under way, with a question for each portion, in their order."""

    row: Asked
    parts: list[Asked] = field(default_factory=list)
    # The digests of the parts that have their answer, or have failed.
    ended: set[bytes] = field(default_factory=set)


class DocumentAsking:
    """A job's questions about documents. It is used as `Asking` is, and takes a row for each document."""

    def __init__(self, asking: Asking, workspace: Workspace, collection: Collection) -> None:
        self._asking, self._workspace, self._collection = asking, workspace, collection
        self._waiting: deque[Asked] = deque()
        self._readings: dict[bytes, _Reading] = {}
        self._numbers = count()

    async def ask(
        self, rows: Iterable[Asked], mode: Mode, pool: Pool, at_once: int, done: Callable[[Asked], None]
    ) -> None:
        room, documents = await room_for(self._asking, Shelf(self._workspace, self._collection)), iter(rows)

        def next_part() -> Asked | None:
            while not self._waiting and (row := next(documents, None)):
                if not self._begin(row, room, mode):
                    done(row)
            return self._waiting.popleft() if self._waiting else None

        await self._asking.ask_each(next_part, mode, pool, at_once, lambda part: self._take(part, done))

    def _begin(self, row: Asked, room: Room, mode: Mode) -> bool:
        """Put a document's portions in line. If there is nothing to ask about, the row gets its failure instead."""
        try:
            document = OpenDocument(self._workspace, self._collection, str(row.record[KEY]))
            portions = portions_of(self._workspace, document, room, sees=self._asking.connection.facts.sees)
        except WorkspaceError as error:
            row.answer = Answer("", mode, cause=str(error))
            return False
        if all(piece.kind == "unread" for portion in portions for piece in portion.pieces):
            pages = tuple(range(1, document.page_count + 1))
            cause = f"No text on {pages_text(pages)}, and this model cannot see images, so it was not asked."
            row.answer = Answer("", mode, cause=cause, unread=pages)
            return False
        reading = _Reading(row)
        reading.parts = self._line_up(reading, portions)
        return True

    def _line_up(self, reading: _Reading, portions: Sequence[Portion]) -> list[Asked]:
        row = reading.row
        parts = [Asked(row.digest + b"%d" % next(self._numbers), row.record, portion=portion) for portion in portions]
        self._readings |= {part.digest: reading for part in parts}
        self._waiting.extendleft(reversed(parts))
        return parts

    def _take(self, part: Asked, done: Callable[[Asked], None]) -> None:
        assert part.portion
        if not (reading := self._readings.get(part.digest)):
            return
        if part.is_too_long and (halves := part.portion.halves()):
            place = [other.digest for other in reading.parts].index(part.digest)
            reading.parts[place : place + 1] = self._line_up(reading, halves)
            del self._readings[part.digest]
            return
        if part.is_too_long:  # The rest would fare no better.
            self._forget(reading)
            reading.parts, reading.ended = [part], set()
        reading.ended.add(part.digest)
        if len(reading.ended) == len(reading.parts):
            row = reading.row
            row.turns = [turn for each in reading.parts for turn in each.turns]
            row.answer = merged(self._asking.job, reading.parts)
            if row.answer.values:  # The pool may try a failed part again.
                self._forget(reading)
            done(row)

    def _forget(self, reading: _Reading) -> None:
        for part in reading.parts:
            self._readings.pop(part.digest, None)
        self._waiting = deque(part for part in self._waiting if part.digest in self._readings)


async def room_for(asking: Asking, shelf: Shelf) -> Room:
    """The room that a request has for a document, by the runtime's count of the prompt and of some pages."""
    connection = asking.connection
    if not (context := connection.facts.context):
        return Room(None, _BYTES_A_TOKEN)
    text = "\n".join(_some_text(shelf))
    counted = await connection.count_tokens(text) if text else None
    bytes_a_token = len(text.encode()) / counted if counted else _BYTES_A_TOKEN
    prompt = asking.shared_prompt
    shared = await connection.count_tokens(prompt) or round(len(prompt.encode()) / _BYTES_A_TOKEN)
    return Room(max(context - shared - min(_TO_ANSWER, context // 8), _LEAST_ROOM), bytes_a_token)


def merged(job: Job, parts: Sequence[Asked]) -> Answer:
    """One answer from those of a document's portions. Values that differ are all kept, and none of them is picked."""
    answered = [(part.portion, part.answer) for part in parts if part.portion and part.answer]
    for portion, answer in answered:
        if answer.values is None:
            first, last = portion.pages
            where = "" if portion.is_whole else f"On {pages_text(range(first, last + 1))}: "
            return replace(answer, cause=where + answer.cause)
    values, differing = {}, {}
    for wanted in job.fields:
        said: list[Said] = []
        for portion, answer in answered:
            value = (answer.values or {})[wanted.name]
            if value is not None and not any(wanted.agrees(value, earlier.value) for earlier in said):
                said.append(Said(value, *portion.pages, answer.run))
        values[wanted.name] = said[0].value if len(said) == 1 else None
        if len(said) > 1:
            differing[wanted.name] = tuple(said)
    answers = [answer for _, answer in answered]
    unread = tuple(sorted(page for portion, _ in answered for page in portion.unread))
    chances = [answer.probability for answer in answers if answer.probability is not None]
    pieces = [piece for portion, _ in answered for piece in portion.pieces]
    is_all_text = all(piece.kind == "text" for piece in pieces)
    text = "\n".join(piece.text for piece in pieces)
    # The run to show is that of the portion which told most.
    telling = max(answers, key=lambda answer: sum(value is not None for value in (answer.values or {}).values()))
    return replace(
        telling,
        values=values,
        probability=min(chances) if len(chances) == len(answers) else None,
        is_second_try=any(answer.is_second_try for answer in answers),
        is_overturned=any(answer.is_overturned for answer in answers),
        parts=len(answers),
        unread=unread,
        transcribed=tuple(sorted({page for portion, _ in answered for page in portion.transcribed})),
        differing=differing,
        held=tuple(values if unread else differing),
        unwritten=unwritten_numbers(job.fields, values, text) if is_all_text else (),
    )


def _some_text(shelf: Shelf) -> Iterator[str]:
    documents = shelf.documents()
    for document in islice(documents, 0, None, len(documents) // _DOCUMENTS_TO_MEASURE + 1):
        middle = (document.pages + 1) // 2
        yield from (page.text[:_CHARACTERS_TO_MEASURE] for page in shelf.pages(document.number, middle, middle))

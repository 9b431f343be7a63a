"""Have a model that can see write out the pages that have no text, so that a search finds them."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from ..app import App
from ..errors import BadInputError
from ..history.recording import Watcher
from ..running.awake import keep_awake
from ..running.pool import Pool
from ..storage.preferences import SavedRuntime
from ..workspace.documents.fields import KEY
from ..workspace.documents.pages import OpenDocument
from ..workspace.documents.shelf import Shelf
from ..workspace.saved import SavedWorkspace
from ..workspace.store import WorkspaceError
from ..workspace.waiting import off_the_loop
from .asking import Asked, Asking
from .documents import room_for
from .fields import Field
from .job import Job
from .locking import alone
from .portions import Piece, Portion, Room
from .work import Progress

_NAME = "Transcription of pages"
_TEXT = Field("text", "text")
_INSTRUCTION = (
    "The record is a picture of one page. Write out all of its text exactly, in reading order, with a line for each "
    "row of a table. Do not translate, shorten or correct it. Write [illegible] for what you cannot read. If the page "
    "has no words, say in square brackets what it shows, such as [blank page]."
)


class PageFailure(NamedTuple):
    """A page that stays without text, and why."""

    key: str
    page: int
    cause: str


class Transcribed(NamedTuple):
    """What a stretch of transcribing did. `left` counts the pages that still have no text, failed or not reached."""

    pages: int
    left: int
    failures: list[PageFailure]


class Transcribing:
    """One stretch of transcribing a collection. Each page is stored as it comes, so a later stretch goes on."""

    def __init__(
        self,
        app: App,
        workspace: str,
        collection: str,
        runtime: SavedRuntime,
        watcher: Watcher,
        *,
        parallel: int | None = None,
    ) -> None:
        self._app, self._workspace_name, self._collection_name = app, workspace, collection
        self._runtime, self._watcher, self._parallel = runtime, watcher, parallel
        self._pool, self._began = Pool(), 0.0
        self._written = 0
        self._failures: dict[bytes, PageFailure] = {}
        self.progress = Progress()
        self.on_progress: Callable[[Progress], None] = lambda progress: None

    def pause(self) -> None:
        """Begin no more pages. The work returns once those that are under way have ended."""
        self._pool.pausing = True

    async def run(self, *, afresh: bool = False) -> Transcribed:
        """Transcribe each page that has no text. With `afresh`, those that were transcribed before too."""
        workspace = await asyncio.to_thread(SavedWorkspace, self._workspace_name)
        with closing(workspace), workspace.reporting():
            shelf = Shelf(workspace, collection := workspace.collection(self._collection_name))
            if not collection.has_documents:
                raise BadInputError(f"{collection.name} holds no documents, so it has no pages to transcribe.")
            busy = f"The pages of {collection.name} are being transcribed in another window or command."
            with alone(f"transcribing-{workspace.id}-{collection.number}", busy), keep_awake(True):
                if wanted := await off_the_loop(workspace, lambda: _pages_wanted(shelf, afresh=afresh)):
                    await self._transcribe(workspace, shelf, wanted)
            return Transcribed(self._written, shelf.count_unread(), list(self._failures.values()))

    async def _transcribe(self, workspace: SavedWorkspace, shelf: Shelf, wanted: list[tuple[str, int]]) -> None:
        connection = await self._app.connect(self._runtime, self._watcher)
        if not connection.facts.sees:
            raise BadInputError(f"This model cannot see images, so it cannot transcribe. {connection.more_vision}")
        job = Job(_NAME, shelf.collection.name, _INSTRUCTION, (_TEXT,), (KEY,))
        # Copying out a page gains nothing from long reasoning.
        asking = Asking(job, (), workspace, connection, self._app.store, "low", self._watcher.warn)
        pages = _questions(shelf, wanted, await room_for(asking, shelf))
        self.progress, self._began = Progress(0, len(wanted)), time.monotonic()
        self.on_progress(self.progress)
        await asking.ask(pages, "reasoning", self._pool, self._parallel or connection.facts.slots, self._keep)

    def _keep(self, asked: Asked) -> None:
        assert asked.portion
        assert asked.answer
        document, page = asked.portion.document, asked.portion.pages[0]
        text = ((asked.answer.values or {}).get(_TEXT.name) or "").strip()
        self._failures.pop(asked.digest, None)
        try:
            if asked.portion.undrawn:
                raise WorkspaceError("Its picture is damaged.")
            if not text:
                raise WorkspaceError(asked.answer.cause or "The model could not read it.")
            document.transcribe(page, text)
            self._written += 1
        except WorkspaceError as error:
            self._failures[asked.digest] = PageFailure(document.key, page, str(error))
        done, total = self._written + len(self._failures), self.progress.total
        seconds_left = (time.monotonic() - self._began) / done * (total - done)
        self.progress = Progress(done, total, len(self._failures), seconds_left)
        self.on_progress(self.progress)


def _pages_wanted(shelf: Shelf, *, afresh: bool) -> list[tuple[str, int]]:
    states = ("unread", "transcribed") if afresh else ("unread",)
    documents = (document for document in shelf.documents() if afresh or document.unread)
    return [
        (found.key, page.number) for found in documents for page in shelf.pages(found.number) if page.state in states
    ]


def _questions(shelf: Shelf, wanted: list[tuple[str, int]], room: Room) -> Iterator[Asked]:
    for key, page in wanted:
        # It may have been deleted, or imported anew, in the meantime.
        if any(page <= found.pages for found in shelf.documents(key)):
            document = OpenDocument(shelf.workspace, shelf.collection, key)
            portion = Portion(shelf.workspace, document, [Piece(page, "picture")], room, is_whole=True)
            yield Asked(f"{page} {key}".encode(), {KEY: key}, portion=portion)

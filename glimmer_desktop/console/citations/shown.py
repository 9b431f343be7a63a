"""What a model had been shown when it wrote an answer, as the ledger has it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import msgspec

from ...ledger.content import ContentPart, ImagePart, TextPart
from ...ledger.events import CallDecided, CallProposed, Event, Reconfigured, RunStarted, ToolReturned, UserSpoke
from ...protocol.conversation import Json
from ...tools.documents import READ_PAGES

_SEARCH = "records.search"
_NOT_READ = "[It was not read."


@dataclass
class ShownPage:
    """The stretches of one page that the model was given, and its picture."""

    texts: list[str] = field(default_factory=list)
    is_transcribed: bool = False
    # Whether there is more on it than its text, as on a scan.
    is_scan: bool = False
    # Only if the model could see.
    image: ImagePart | None = None


@dataclass(eq=False)
class ShownDocument:
    """A document of which the model was given something. One that was attached has no `collection`."""

    name: str
    collection: str | None = None
    pages: dict[int, ShownPage] = field(default_factory=dict)
    page_count: int | None = None

    def page(self, number: int) -> ShownPage:
        return self.pages.setdefault(number, ShownPage())


class Shown:
    """The documents, and the other words, in some events of a conversation."""

    def __init__(self, events: Iterable[Event]) -> None:
        # The latest comes last.
        self.documents: list[ShownDocument] = []
        self.by_user: list[str] = []
        # Every value in a result, but for the pages of documents.
        self.in_results: list[str] = []
        self.in_calls: list[str] = []
        # Whether it saw an image that is no page of a document, as an MCP tool may return.
        self.saw_other_images = False
        self._imported: dict[tuple[str, str], ShownDocument] = {}
        self._sees = False
        calls: dict[int, tuple[str, Json]] = {}
        for event in events:
            match event:
                case RunStarted() | Reconfigured():
                    self._sees = bool(event.runtime.sees)
                case UserSpoke():
                    self.by_user.append(event.text)
                    self._attached(event.parts)
                case CallProposed():
                    calls[event.seq] = event.tool, event.arguments
                    self.in_calls += _values(event.arguments)
                case CallDecided() if event.server:
                    calls[event.seq] = "", {}  # Whatever an MCP tool is called, it returns no page of ours.
                case CallDecided() if event.edited:
                    calls[event.seq] = calls[event.seq][0], event.edited
                case ToolReturned():
                    self._returned(*calls[event.seq], event)

    def _attached(self, parts: Iterable[ContentPart]) -> None:
        for name, group in groupby(parts, lambda part: part.source.name):
            document, own = ShownDocument(name), list(group)
            for part in own:
                # Our notes on a file come before its pages, in square brackets and with no page number.
                is_note = isinstance(part, TextPart) and not part.source.page and part.text[:1] + part.text[-1:] == "[]"
                if isinstance(part, ImagePart):
                    page = document.page(part.source.page or 1)
                    page.is_scan, page.image = True, part if self._sees else None
                elif is_note and (part is not own[-1] or part.text.startswith(_NOT_READ)):
                    self.in_results.append(part.text)
                else:
                    document.page(part.source.page or 1).texts.append(part.text)
            document.page_count = max(document.pages, default=None)
            self.documents.append(document)

    def _returned(self, tool: str, arguments: Json, event: ToolReturned) -> None:
        try:
            result = msgspec.json.decode(event.text)
        except (msgspec.DecodeError, RecursionError):
            result = event.text
        collection = str(arguments.get("collection", ""))
        if event.ok and isinstance(result, dict) and tool in (_SEARCH, READ_PAGES.name):
            for passage in result.pop("passages", ()):
                self._take(collection, passage.get("id"), passage)
            for page in result.pop("pages", ()):
                if document := self._take(collection, result.get("id"), page):
                    document.page_count = result.get("last_page")
        if event.ok:  # A refusal may repeat what the model wrote.
            self.in_results += _values(result)
        for part in event.parts:
            if isinstance(part, TextPart):
                self.in_results.append(part.text)
            elif self._sees and part.source.collection and part.source.id:
                self._document(part.source.collection, part.source.id).page(part.source.page or 1).image = part
            elif self._sees:
                self.saw_other_images = True

    def _take(self, collection: str, key: str | None, shown: Json) -> ShownDocument | None:
        """Note a passage or a page, unless it was too long for its result."""
        if not key or "page" not in shown:
            return None
        document = self._document(collection, key)
        page = document.page(shown["page"])
        page.texts += filter(None, [shown.get("text", "")])
        page.is_transcribed, page.is_scan = "transcribed" in shown, "no_text" in shown
        if rest := shown.get("on_next_page"):
            following = document.page(shown["page"] + 1)
            # The result does not say whose words these are, so they count as the page's own only if it is stored.
            following.is_transcribed |= not following.texts
            following.texts.append(rest)
        return document

    def _document(self, collection: str, key: str) -> ShownDocument:
        if (identity := (collection.casefold(), key)) not in self._imported:
            self._imported[identity] = ShownDocument(key, collection)
            self.documents.append(self._imported[identity])
        return self._imported[identity]


def _values(value: Any) -> Iterator[str]:
    """The texts and numbers anywhere in a JSON value, and its keys."""
    waiting = [value]
    while waiting:
        match waiting.pop():
            case dict() as mapping:
                waiting += [*mapping, *mapping.values()]
            case list() as items:
                waiting += items
            case other:
                yield str(other)

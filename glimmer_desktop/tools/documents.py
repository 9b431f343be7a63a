"""The model's tools on documents. A conversation has them only if its workspace has documents."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from ..errors import BadInputError
from ..ledger.content import Picture, Source
from ..ledger.ledger import Action
from ..protocol.conversation import Json
from ..protocol.render import to_json
from ..wording import plural
from ..workspace.collection import Collection
from ..workspace.documents.fields import KEY, LEFT_OUT, SENDER, VERSION, WHOLE_TEXT
from ..workspace.documents.pages import OpenDocument, page_ranges
from ..workspace.documents.passages import Passage, search_pages
from ..workspace.documents.shelf import Shelf, StoredDocument, StoredPage
from ..workspace.searching import search
from ..workspace.store import WorkspaceError
from .defined import ToolDefinition
from .effects import Get, Planned, Search, Use, paged, whole_number

_PASSAGES = 8
_MOST_NAMED, _MOST_RUNS = 5, 20
# A picture takes about as much of the context as so many characters.
_PICTURE_ROOM, _MOST_PICTURES = 4_000, 3
_PAGES_AT_ONCE = 3
_UNFINISHED = "The import of these documents has not finished, so some files may be missing. Tell the user."


class SearchPages(Search, frozen=True, kw_only=True, tag="search_pages"):
    """A search that finds passages in a collection of documents, or in the one named by `id`."""

    sees: bool = True

    def plan(self, use: Use) -> Planned:
        collection, arguments = self._target(use)
        query, name = str(arguments.get("query") or ""), arguments.get("id")
        if not collection.has_documents or not query.strip():
            where = {field: value for field, value in use.arguments.items() if field != "id"}
            return super().plan(use._replace(arguments=where | ({collection.key: name} if name else {})))
        shelf, offset = Shelf(use.workspace, collection), whole_number(arguments.get("offset"), 0)
        key = OpenDocument(use.workspace, collection, str(name)).key if name else None
        found = search_pages(shelf, query, min(whole_number(arguments.get("limit"), _PASSAGES), self.page), offset, key)
        notes = [] if found.complete else ["No page has every word of the query. These have some of them."]
        unread = _unsearched(shelf, found.unread) if found.unread else ""
        if unread:
            advice = "records.read shows such a page" if self.sees else "You cannot see images, so tell the user"
            notes.append(f"{unread} {advice}. A job can transcribe them.")
        if collection.unfinished:
            notes.append(_UNFINISHED)
        others = [] if key or offset else _by_fields(use, collection, query, found.passages)
        room = max(use.room - len(to_json([notes, others])), use.room // 2)
        result = paged(
            "passages", [_as_json(use, collection, passage) for passage in found.passages], found.total, offset, room
        )
        if others:
            result["matching_by_name_or_field"] = others
        warning = f"{unread} This model cannot see images." if unread and not self.sees else ""
        return Planned(result, notes=notes, warning=warning)


class ReadPages(Get, frozen=True, kw_only=True, tag="read_pages"):
    """Returns a document's pages from `page` on. One with no text comes as a picture, and with `look` any does."""

    sees: bool = True

    def plan(self, use: Use) -> Planned:
        collection, arguments = self._target(use)
        document = OpenDocument(use.workspace, collection, str(arguments.get("id", "")))
        first, look = whole_number(arguments.get("page"), 1), arguments.get("look") is True
        last = whole_number(arguments.get("last_page"), first if look else first + _PAGES_AT_ONCE - 1)
        pages = list(document.pages(first, min(max(last, first), first + 100)))
        shown = _Shown(document, use.room, sees=self.sees)
        onward = shown.take(pages, whole_number(arguments.get("offset"), 0), look=look)
        result = _naming(use, collection, document.key) | {"last_page": document.page_count, "pages": shown.pages}
        record = use.workspace.get(collection, document.key) or {}
        notes = [*shown.notes, *([str(record[LEFT_OUT])] if record.get(LEFT_OUT) else [])]
        warning = ""
        if not self.sees and (unread := document.unread_pages()):
            warning = f"{_which(document.key, unread)} went unread: no text there, and this model cannot see images."
            notes.append(f"{warning} Tell the user.")
        elif look and not self.sees:
            notes.append("You cannot see images, so this is the text alone.")
        return Planned(result | onward, notes=notes, contents=shown.pictures, warning=warning)


class _PageRead(msgspec.Struct):
    id: str = ""
    page: int | None = None
    text: str = ""


class _PagesRead(msgspec.Struct):
    id: str = ""
    passages: list[_PageRead] = []
    pages: list[_PageRead] = []


def pages_in(action: Action) -> list[tuple[str, str]]:
    """The file and page, and the text, of each passage or page that a search or a read of documents returned."""
    if action.tool not in ("records.search", READ_PAGES.name) or (action.decided and action.decided.server):
        return []
    try:
        read = msgspec.json.decode(action.result, type=_PagesRead)
    except msgspec.DecodeError:
        return []
    return [(Source(page.id or read.id, page=page.page).label, page.text) for page in (*read.passages, *read.pages)]


class _Shown:
    """The pages of one result, as many as it has room for."""

    def __init__(self, document: OpenDocument, room: int, *, sees: bool) -> None:
        self._document, self._room, self._sees = document, room, sees
        self.pages: list[Json] = []
        self.pictures: list[Picture] = []
        self.notes: list[str] = []

    def take(self, pages: Sequence[StoredPage], offset: int, *, look: bool) -> Json:
        """Show what fits, from `offset` characters into the first page. Returns where to go on, if anywhere."""
        for page in pages:
            text, is_pictured = page.text[offset:], self._sees and not offset and (look or page.state == "unread")
            size = len(to_json(text)) + (_PICTURE_ROOM if is_pictured else 0)
            if self.pages and (size > self._room or (is_pictured and len(self.pictures) == _MOST_PICTURES)):
                return {"next_page": page.number}
            shown: Json = {"page": page.number, "text": text[: self._room]}
            if page.state != "text":
                shown["transcribed" if page.state == "transcribed" else "no_text"] = True
            if is_pictured and self._draw(page.number):
                shown["image"] = len(self.pictures)
            self.pages.append(shown)
            if len(text) > self._room:
                return {"next_page": page.number, "next_offset": offset + self._room}
            self._room, offset = self._room - size, 0
        if not pages:
            raise WorkspaceError(f"{self._document.key} has been deleted in the meantime.")
        return {"next_page": pages[-1].number + 1} if pages[-1].number < self._document.page_count else {}

    def _draw(self, page: int) -> bool:
        try:
            picture = self._document.picture(page)
        except BadInputError as error:
            self.notes.append(f"Page {page} could not be drawn. {error} Tell the user.")
            return False
        if picture:
            self.pictures.append(picture)
        else:
            self.notes.append(f"Page {page} has no picture. This kind of document is kept as text.")
        return bool(picture)


READ_PAGES = ToolDefinition(
    "records.read",
    "Read a document from a page on. A page with no text comes as an image, and with look any page does.",
    ReadPages(),
    {
        "type": "object",
        "properties": {
            "collection": {"type": "string"},
            "id": {"type": "string"},
            "page": {"type": "integer", "minimum": 1},
            "last_page": {"type": "integer", "minimum": 1},
            "offset": {"type": "integer", "minimum": 0},
            "look": {"type": "boolean"},
        },
        "required": ["collection", "id"],
    },
)


def with_document_tools(definitions: Iterable[ToolDefinition], *, sees: bool) -> list[ToolDefinition]:
    """The tools for records, with a search that looks into documents, and a tool to read those."""
    tools = []
    for definition in definitions:
        if not isinstance(definition.effect, Search):
            tools.append(definition)
            continue
        properties = definition.parameters["properties"] | {"id": {"type": "string"}}
        searching = replace(
            definition,
            description=f"{definition.description} In documents it finds passages; id keeps it to one document.",
            effect=SearchPages(page=definition.effect.page, sees=sees),
            parameters=definition.parameters | {"properties": properties},
        )
        tools += [searching, replace(READ_PAGES, effect=ReadPages(sees=sees))]
    return tools


def _naming(use: Use, collection: Collection, key: str) -> Json:
    """A document's id, and for mail its sender, whom the guard lets the model answer only once it has read that."""
    record = (SENDER in collection.fields and use.workspace.get(collection, key)) or {}
    return {KEY: key} | ({SENDER: record[SENDER]} if SENDER in record else {})


def _as_json(use: Use, collection: Collection, passage: Passage) -> Json:
    shown = _naming(use, collection, passage.key) | {"page": passage.page, "text": passage.text}
    if passage.continued:
        shown["on_next_page"] = passage.continued
    if passage.is_transcribed:
        shown["transcribed"] = True
    return shown


def _by_fields(use: Use, collection: Collection, query: str, passages: Sequence[Passage]) -> list[Json]:
    """Some documents that have no passage here, and whose record has every word, as a scan's name may."""
    found = search(use.workspace, collection, query, {}, len(passages) + _MOST_NAMED, 0)
    shown = {passage.key for passage in passages}
    if not found.complete:
        return []
    records = [record for record in found.records if record[KEY] not in shown and WHOLE_TEXT not in record]
    return [
        {field: value for field, value in record.items() if field != VERSION and len(str(value)) < 300}
        for record in records[:_MOST_NAMED]
    ]


def _unsearched(shelf: Shelf, documents: Sequence[StoredDocument]) -> str:
    """A sentence on the pages that a search could not look into."""
    named = [_which(document.key, shelf.unread_pages(document.number)) for document in documents[:_MOST_NAMED]]
    if len(documents) > _MOST_NAMED:
        named.append(f"and {plural(len(documents) - _MOST_NAMED, 'more document')}")
    pages = plural(sum(document.unread for document in documents), "page")
    return f"{pages} with no text could not be searched: {'; '.join(named)}."


def _which(key: str, pages: Sequence[int]) -> str:
    runs = page_ranges(pages).split(", ")
    more = f" and others, {len(pages):,} in all" if len(runs) > _MOST_RUNS else ""
    return f"{key}, {'page' if len(pages) == 1 else 'pages'} {', '.join(runs[:_MOST_RUNS])}{more}"

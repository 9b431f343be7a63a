"""What a reader of documents' records must be told: which are out of date, and that SQL sees no pages."""

from collections.abc import Iterator, Set

from ...wording import plural, some_of
from ..collection import Collection
from ..job_upkeep import filled_before_a_change
from ..store import Workspace
from .fields import WHOLE_TEXT
from .shelf import Shelf

PAGES_UNSEEN = "SQL sees a document's fields, not the text of its pages. Search for that."
_LOOKS_FOR_WORDS = ("like", "glob", "instr", "match", "regexp", WHOLE_TEXT)


def notes_on_documents(workspace: Workspace, collection: Collection, names: Set[str], *, every: bool) -> Iterator[str]:
    """The notes for a query that has these names in it. With `every`, it reads every field."""
    if not collection.has_documents:
        return
    if note := _note_on_pages(workspace, collection, names):
        yield note
    yield from notes_on_staleness(workspace, collection, None if every else names)


def notes_on_staleness(workspace: Workspace, collection: Collection, names: Set[str] | None = None) -> Iterator[str]:
    """Notes on the documents that are gone, and on the fields that are out of date: all, or those with these names."""
    if not collection.has_documents:
        return
    filled = filled_before_a_change(workspace, collection)
    stale = [(key, field) for key, field in filled if names is None or field.lower() in names]
    if not (stale or collection.gone):
        return
    listed = {document.key: document.number for document in Shelf(workspace, collection).documents()}
    numbers = set(collection.gone)
    if gone := [key for key, number in listed.items() if number in numbers]:
        yield (
            f"{collection.name} still counts {plural(len(gone), 'document')} that its folder no longer has: "
            f"{some_of(gone)}. One that was both renamed and edited counts twice."
        )
    if stale := [(key, field) for key, field in stale if key in listed]:
        keys, fields = (list(dict.fromkeys(each)) for each in zip(*stale, strict=True))
        yield (
            f"In {plural(len(keys), 'document')}, a job filled {some_of(fields)} before the file was edited or "
            f"renamed: {some_of(keys)}. Run the job again, and apply it."
        )


def _note_on_pages(workspace: Workspace, collection: Collection, names: Set[str]) -> str | None:
    """The note for a query with these names in it, if it may be meant to look into the pages."""
    if names.isdisjoint(_LOOKS_FOR_WORDS):
        return None
    if WHOLE_TEXT not in names or WHOLE_TEXT not in collection.fields:
        return PAGES_UNSEEN
    query = f"SELECT count(*) FROM {collection.table} WHERE {collection.column(WHOLE_TEXT)} IS NULL"
    (lacking,) = workspace.database.execute(query).fetchone()
    return f"{WHOLE_TEXT} is empty for {lacking:,} of the documents. {PAGES_UNSEEN}" if lacking else None

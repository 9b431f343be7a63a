"""What a query on a collection of documents must be told, since SQL sees their records and not their pages."""

from collections.abc import Set

from ..collection import Collection
from ..store import Workspace
from .fields import WHOLE_TEXT

PAGES_UNSEEN = "SQL sees a document's fields, not the text of its pages. Search for that."
_LOOKS_FOR_WORDS = ("like", "glob", "instr", "match", "regexp", WHOLE_TEXT)


def note_on_pages(workspace: Workspace, collection: Collection, names: Set[str]) -> str | None:
    """The note for a query with these names in it, if it may be meant to look into the pages."""
    if not collection.has_documents or names.isdisjoint(_LOOKS_FOR_WORDS):
        return None
    if WHOLE_TEXT not in names or WHOLE_TEXT not in collection.fields:
        return PAGES_UNSEEN
    query = f"SELECT count(*) FROM {collection.table} WHERE {collection.column(WHOLE_TEXT)} IS NULL"
    (lacking,) = workspace.database.execute(query).fetchone()
    return f"{WHOLE_TEXT} is empty for {lacking:,} of the documents. {PAGES_UNSEEN}" if lacking else None

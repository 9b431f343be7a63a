"""The fields of the record that stands for a document."""

import hashlib
import re
from collections.abc import Container
from pathlib import PurePosixPath

import msgspec

from ...documents.document import MAIL_FIELDS, Document
from ...protocol.conversation import Json
from ..collection import Collection
from ..kinds import TEXT, WHOLE
from ..store import WorkspaceError

KEY, KIND, PAGES, WITHOUT_TEXT, VERSION = "id", "kind", "pages", "pages_without_text", "version"
ATTACHED_TO, LEFT_OUT, SENDER = "attached_to", "left_out", "from"
# A collection that begins with nothing but text files has each one's heading and whole text in its records too.
TITLE, WHOLE_TEXT = "title", "text"
# The fields that every record has, with their kinds. A collection gains the others with the first that needs them.
FIRST_FIELDS = {KEY: TEXT, KIND: TEXT, PAGES: WHOLE, WITHOUT_TEXT: WHOLE, VERSION: TEXT}
ADDRESS_FIELDS = (SENDER, "to", "cc", "bcc")
# Whoever wrote a document, or named it, chose what these say.
FROM_THE_DOCUMENT = (*FIRST_FIELDS, *MAIL_FIELDS, ATTACHED_TO, LEFT_OUT, TITLE, WHOLE_TEXT)
# The names under which a model is given the text of a page, and its rest on the next.
PAGE_TEXT = ("text", "on_next_page")


def record_of(document: Document) -> Json:
    """A document's record. Its version changes with anything that is in the document."""
    content = hashlib.sha256(msgspec.json.encode((document.pages, document.fields)))
    content.update(document.data or b"")
    record = {
        KEY: document.name,
        KIND: document.kind,
        PAGES: len(document.pages),
        WITHOUT_TEXT: sum(page.unread for page in document.pages),
        VERSION: content.hexdigest()[:12],
        **document.fields,
    }
    if document.parent:
        record[ATTACHED_TO] = document.parent
    if document.notes:
        record[LEFT_OUT] = " ".join(document.notes)
    return record


def text_fields(key: str, text: str) -> Json:
    heading = re.search(r"(?:^|[\r\n])# +([^\r\n]+)", text[:2000])
    return {TITLE: heading[1].strip() if heading else PurePosixPath(key).stem, WHOLE_TEXT: text}


def require_editable(collection: Collection, fields: Container[str]) -> None:
    if collection.has_documents and VERSION in fields:
        raise WorkspaceError(f"{VERSION} ties a record to its document's pages, so it cannot be changed.")


def name_of(record: Json) -> str:
    """The words by which someone would say which document they mean."""
    return " ".join(record[field] for field in (KEY, SENDER, "subject") if field in record)

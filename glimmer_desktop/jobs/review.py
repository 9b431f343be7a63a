"""What a person who reviews a job looks at: how it stands, and its rows one at a time."""

from array import array
from typing import NamedTuple

from ..protocol.conversation import Json
from ..workspace.collection import Collection, cell_text
from ..workspace.documents.pages import OpenDocument
from ..workspace.job_rows import Counts, Load, Only
from ..workspace.store import Workspace
from .answers import Row
from .job import Job
from .report import SampleReport
from .saved import SavedJob
from .scoring import right_answers

_MOST_SUGGESTED = 200


class Standing(NamedTuple):
    """How a job stands. `sampled` is the number of rows in its latest sample, whether or not that has a report."""

    job: Job
    counts: Counts
    sample: SampleReport | None
    sampled: int
    # Of a job on documents: what is still to ask, and how many answers are held because pages went unread.
    load: Load | None = None
    half_read: int = 0

    def count(self, only: Only) -> int:
        counts = self.counts
        return self.sampled if only == "sampled" else counts.rows if only == "all" else int(getattr(counts, only))


class Scored(NamedTuple):
    """A row, with the right value of each field for which its record holds one."""

    row: Row
    right: Json


def standing_of(saved: SavedJob) -> Standing:
    counts = saved.counts()
    half_read = len(saved.stored.half_read()) if counts.held else 0
    return Standing(saved.job, counts, saved.sample, saved.count("sampled"), saved.load("unanswered"), half_read)


def review_order(saved: SavedJob, only: Only) -> "array[int]":
    """The numbers of these rows, for `scored_row`: failed and doubtful ones first."""
    return saved.stored.numbers(only)


def scored_row(saved: SavedJob, number: int) -> Scored | None:
    """The row of that number, or None if the job has been deleted."""
    collection = saved.collection
    for stored in saved.stored.at([number]):
        row = saved.reviewed(stored, collection)
        return Scored(row, right_answers(saved, collection, row.key, row.record))
    return None


def first_page(workspace: Workspace, collection: Collection, record: Json) -> list[tuple[str, str]]:
    """A heading and the text for a document's first page that is not blank. Nothing if it stands for none."""
    if not (collection.has_documents and record):
        return []
    document = OpenDocument(workspace, collection, str(record[collection.key]))
    filled = (page for page in document.pages() if page.text or page.state != "text")
    page = next(filled, None) or document.page(1)
    text = page.text if page.state == "text" else "It has no text of its own, so it goes as an image."
    return [(f"page {page.number:,} of {document.page_count:,}", text)]


def choices_in(workspace: Workspace, collection: Collection, column: str) -> list[str]:
    """A column's different values, to offer as a field's choices. There are none if it has too many to be choices."""
    found: dict[str, str] = {}
    for record in workspace.records(collection):
        if text := cell_text(record.get(column)).strip():
            found.setdefault(text.casefold(), text)
        if len(found) > _MOST_SUGGESTED:
            return []
    return [found[folded] for folded in sorted(found)]

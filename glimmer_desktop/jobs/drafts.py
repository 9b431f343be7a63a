"""Make a draft in the outbox from a text field of each answer."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import msgspec

from ..errors import BadInputError
from ..ledger.records import OUTBOX, Change
from ..wording import plural
from ..workspace.collection import cell_text
from ..workspace.outbox import one_line
from .applying import by_a_job
from .job import column_named
from .prompt import ANSWER_TOOL
from .saved import SavedJob, jobs_of


class Drafted(NamedTuple):
    """What came of making drafts, in rows. `entry` is the journal's, which undoes it, or None if none was made."""

    entry: int | None
    made: int
    # A draft with that address and body has been made before.
    earlier: int
    # The answer has no text, or the record has no address.
    incomplete: int
    # The answer waits for a person's word.
    held: int


def make_drafts(saved: SavedJob, body: str, to: str, subject: str = "") -> Drafted:
    """Make a draft for each answer, as one change. `body` names a text field of the job, and `to` a column.

    `subject` names another of the job's fields or a column, or else is the subject itself.
    """
    workspace, job, collection = saved.workspace, saved.job, saved.collection
    if (field := job.field(body)).kind != "text":
        raise BadInputError(f"{field.name} is not text, so it cannot be the body of a draft.")
    filled = {
        own.name.casefold()
        for other in jobs_of(workspace)
        if other.job.collection == job.collection
        for own in other.job.fields
    }
    if to.strip().casefold() in filled:
        raise BadInputError(
            f"A job fills {to}, and what a model wrote vouches for no address. Name a column of your own."
        )
    to, counts = column_named(collection, to), Counter[str]()
    saved.refresh()

    def parts(entry: int) -> Iterator[list[Change]]:
        ids = _free_ids(saved)
        for page in saved.stored.pages("answered"):
            changes = []
            for stored in page:
                row = saved.reviewed(stored, collection)
                known = row.record | row.values
                title = cell_text(known.get(subject)) if subject in (*collection.fields, *row.values) else subject
                texts = {
                    "to": cell_text(row.record.get(to)).strip(),
                    "subject": one_line(title),
                    "body": cell_text(row.values.get(field.name)),
                }
                # Without the subject, which is typed anew each week: another wording must not answer anyone twice.
                digest = hashlib.sha256(msgspec.json.encode((texts["to"], texts["body"]))).digest()[:16]
                if row.state == "held":
                    counts["held"] += 1
                elif not (texts["to"] and texts["body"].strip()):
                    counts["incomplete"] += 1
                elif digest == stored.drafted:
                    counts["earlier"] += 1
                else:
                    counts["made"] += 1
                    source = {"job": job.name, "record": row.key, "run": row.run}
                    draft = {"id": next(ids), "tool": ANSWER_TOOL} | texts | source
                    changes.append(Change(OUTBOX, draft["id"], None, draft))
                    saved.stored.note_draft(stored.number, digest, entry)
            yield changes

    with workspace.reporting(), workspace.transaction():
        entry = workspace.journal.apply_in_parts(
            parts(workspace.journal.next_number()),
            lambda made: f"Made {plural(made, 'draft')} from the job {job.name}",
            by_a_job(),
            workspace.path.parent,
        )
    return Drafted(entry, counts["made"], counts["earlier"], counts["incomplete"], counts["held"])


def _free_ids(saved: SavedJob) -> Iterator[str]:
    workspace = saved.workspace
    outbox = workspace.collections().get(OUTBOX)
    for number in count(workspace.count(outbox) + 1 if outbox else 1):
        if not (outbox and workspace.row_number(outbox, f"M-{number}")):
            yield f"M-{number}"

"""A job in its workspace: its definition, its rows, and their review."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import msgspec

from ..app import App
from ..errors import BadInputError
from ..protocol.conversation import Json
from ..workspace.collection import Collection, cell_text
from ..workspace.documents.shelf import Shelf
from ..workspace.job_rows import Counts, JobRows, Load, Only, StoredJob, StoredRow, store_job, stored_jobs
from ..workspace.saved import SavedWorkspace
from ..workspace.sql import rows_meeting
from .answers import Answer, Correction, Row
from .job import Job, checked, column_named
from .locking import alone
from .prompt import Example, contents_mark, digest_of, question_of, row_version
from .report import SampleReport

# The latest corrections become examples, as many as fit both limits.
_MOST_EXAMPLES, _MOST_EXAMPLE_CHARACTERS = 20, 6000
_ANSWER, _CORRECTION = msgspec.json.Decoder(Answer), msgspec.json.Decoder(Correction)


class SavedJob:
    """One saved job, as it was defined when this was made. Its methods use the workspace's connection."""

    def __init__(self, workspace: SavedWorkspace, name: str) -> None:
        known = stored_jobs(workspace)
        if not (stored := _named(known, name)):
            names = ", ".join(job.name for job in known) or "none"
            raise BadInputError(f"{workspace.name} has no job {name}. Its jobs are: {names}.")
        self.workspace, self.number, self.stored = workspace, stored.number, JobRows(workspace, stored.number)
        self.job = msgspec.json.decode(stored.about, type=Job)
        self.sample = msgspec.json.decode(stored.sample, type=SampleReport) if stored.sample else None
        self._question = question_of(self.job)

    @property
    def collection(self) -> Collection:
        with self.workspace.reporting():
            return self.workspace.collection(self.job.collection)

    def refresh(self) -> list[str]:
        """Look at every record, to find those that are new, changed or gone. Returns any notes on the condition."""
        job, collection = self.job, self.collection
        for name in job.reads:
            column_named(collection, name)
        with self.workspace.reporting():
            among, notes = rows_meeting(self.workspace, collection, job.where) if job.where else (None, [])
            self.stored.survey(collection, among, lambda record: (self.digest_of(record), self.cells_of(record)))
            if job.on_documents:
                self._set_aside_outdated(collection)
        return notes

    def has_outdated_correction(self, stored: StoredRow, record: Json) -> bool:
        """Whether a person corrected this row when its document had other contents."""
        if not (self.job.on_documents and stored.correction):
            return False
        return not _CORRECTION.decode(stored.correction).text.endswith(contents_mark(record))

    def counts(self) -> Counts:
        return self.stored.counts()

    def count(self, only: Only) -> int:
        return self.stored.count(only)

    def load(self, only: Only) -> Load | None:
        """The documents, pages and images of such rows. None if the job is not on documents."""
        return self.stored.load(only, self.collection) if self.job.on_documents else None

    def forget_half_read(self, *, sees: bool) -> None:
        """Have each document that had unread pages asked again, if the model can read more of it now."""
        shelf = Shelf(self.workspace, self.collection)
        for stored in self.stored.at(self.stored.half_read()):
            unread = len(_ANSWER.decode(stored.answer or b"").unread)
            if sees or any(document.unread < unread for document in shelf.documents(stored.key)):
                self.stored.forget_answer(stored.digest)

    def rows(self, only: Only = "answered", offset: int = 0, limit: int = 100) -> list[Row]:
        """A page of the rows: failed and doubtful ones first, and those that a person has decided last."""
        collection = self.collection
        return [self.reviewed(stored, collection) for stored in self.stored.page(only, offset, limit)]

    def every_row(self, only: Only) -> Iterator[Row]:
        """All such rows, in the collection's order."""
        collection = self.collection
        return (self.reviewed(stored, collection) for page in self.stored.pages(only) for stored in page)

    def row(self, key: str) -> Row:
        return self.reviewed(self._stored_row(key), self.collection)

    def correct(self, key: str, texts: Mapping[str, str], *, as_example: bool = True) -> Row:
        """Give some fields of a row the values that a person typed. They stand until that person withdraws them."""
        given = {field.name: field.typed(text) for name, text in texts.items() if (field := self.job.field(name))}
        with self.workspace.transaction():
            stored = self._stored_row(key)
            if not (record := self.workspace.get(self.collection, key)):
                raise BadInputError(f"{key} is no longer in {self.job.collection}.")
            correction = Correction(self.corrected_values(stored) | given, row_version(self.job, record), as_example)
            seen = {name: text for name, text in self.cells_of(record).items() if name in given}
            self.stored.save_correction(stored.number, msgspec.json.encode(correction), time.time(), seen)
            self.stored.set_decided(stored.number, len(correction.values) == len(self.job.fields))
        return self.row(key)

    def withdraw_correction(self, key: str) -> Row:
        with self.workspace.transaction():
            number = self._stored_row(key).number
            self.stored.save_correction(number, None, None, {})
            self.stored.set_decided(number, False)
        return self.row(key)

    def forget_answers(self) -> None:
        """Have every row asked again, as with another model. Corrections and what has been applied stay."""
        with self.claimed():
            self.stored.forget_answers()

    def examples(self) -> list[Example]:
        """The corrections that go into the prompt, oldest first, so that a new one leaves the others cached."""
        if self.job.on_documents:  # Without its pages an example would mislead, and with them it would not fit.
            return []
        examples: dict[str, Example] = {}
        room, collection = _MOST_EXAMPLE_CHARACTERS, self.collection
        for stored in self.stored.corrected(_MOST_EXAMPLES):
            correction = _CORRECTION.decode(stored.correction or b"")
            # A record that has been deleted is shown to no model again.
            if not correction.is_example or not self.workspace.row_number(collection, stored.key):
                continue
            text, corrected = correction.text, self.corrected_values(stored)
            is_current = digest_of(self._question, text) == stored.digest
            values = self.values_of(stored) if is_current else corrected
            if corrected and text not in examples and (size := len(text) + len(cell_text(values))) <= room:
                examples[text] = Example(stored.key, text, values)
                room -= size
        return list(examples.values())[::-1]

    def digest_of(self, record: Json) -> bytes:
        return digest_of(self._question, row_version(self.job, record))

    def cells_of(self, record: Json) -> dict[str, str]:
        """The text that a record has in each field that the job fills."""
        return {field.name: cell_text(record.get(field.name)) for field in self.job.fields}

    def values_of(self, stored: StoredRow) -> Json:
        answered = (_ANSWER.decode(stored.answer).values if stored.answer else None) or {}
        values = answered | self.corrected_values(stored)
        return {field.name: values[field.name] for field in self.job.fields if field.name in values}

    def corrected_values(self, stored: StoredRow) -> Json:
        """A row's correction, unless it is set aside, less any value for a field that has gone or changed its kind."""
        correction = _CORRECTION.decode(stored.correction) if stored.correction else None
        values = correction.values if correction and not correction.is_outdated else {}
        return {f.name: values[f.name] for f in self.job.fields if f.name in values and f.admits(values[f.name])}

    def reviewed(self, stored: StoredRow, collection: Collection) -> Row:
        record, corrected = self.workspace.get(collection, stored.key) or {}, tuple(self.corrected_values(stored))
        answer = _ANSWER.decode(stored.answer) if stored.answer else None
        shown = Row(stored.key, stored.state, record, self.values_of(stored), answer, corrected, changed_since=False)
        if not stored.correction:
            return shown
        correction = _CORRECTION.decode(stored.correction)
        if not corrected:
            return shown._replace(set_aside=correction.values) if correction.is_outdated else shown
        changed = correction.text != row_version(self.job, record)
        return shown._replace(changed_since=changed, is_example=correction.is_example)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep every other window and command from running, changing or deleting the job. A kill lets go of it."""
        running = f"The job {self.job.name} is running. Pause it first, or wait for it."
        with alone(f"job-{self.workspace.id}-{self.number}", running):
            if SavedJob(self.workspace, self.job.name).job != self.job:
                raise BadInputError(f"The job {self.job.name} has been changed in another window or command.")
            yield

    def recheck_corrections(self) -> None:
        """Note which corrections still have a value for every field, now that the fields have changed."""
        for stored in self.stored.corrected():
            self.stored.set_decided(stored.number, len(self.corrected_values(stored)) == len(self.job.fields))

    def _set_aside_outdated(self, collection: Collection) -> None:
        """Set aside the correction of each document that has changed, and restore it if the change was undone."""
        for stored in self.stored.corrected():
            if not (stored.correction and (record := self.workspace.get(collection, stored.key))):
                continue
            correction, is_outdated = (
                _CORRECTION.decode(stored.correction),
                self.has_outdated_correction(stored, record),
            )
            if is_outdated != correction.is_outdated:
                marked = msgspec.json.encode(msgspec.structs.replace(correction, is_outdated=is_outdated))
                is_decided = len(self.corrected_values(stored._replace(correction=marked))) == len(self.job.fields)
                self.stored.replace_correction(stored, marked, is_decided=is_decided)

    def _stored_row(self, key: str) -> StoredRow:
        if not (stored := self.stored.with_key(key)):
            raise BadInputError(f"The job {self.job.name} covers no record {key}.")
        return stored


def jobs_of(workspace: SavedWorkspace) -> list[SavedJob]:
    return [SavedJob(workspace, stored.name) for stored in stored_jobs(workspace)]


def find_job(workspace: SavedWorkspace, name: str) -> SavedJob | None:
    return SavedJob(workspace, name) if _named(stored_jobs(workspace), name) else None


def prepare_job(workspace: SavedWorkspace, job: Job) -> tuple[Job, int]:
    """The job as it would be saved, and how many rows it would cover. It saves nothing, and raises if it cannot run."""
    with workspace.reporting():
        collection = workspace.collection(job.collection)
        job = checked(job, collection)
        if not job.where:
            return job, workspace.count(collection)
        return job, len(msgspec.json.decode(rows_meeting(workspace, collection, job.where)[0], type=list[int]))


def save_job(workspace: SavedWorkspace, job: Job) -> SavedJob:
    """Save a job, in place of any of that name. Answers stay while the instruction and the fields are as they were.

    Its rows are as they were until `refresh`, or a run, has looked at the records.
    """
    job, _ = prepare_job(workspace, job)
    if not (earlier := find_job(workspace, job.name)):
        with workspace.transaction():
            store_job(workspace, job.name, job.collection, msgspec.json.encode(job))
        return SavedJob(workspace, job.name)
    job = msgspec.structs.replace(job, name=earlier.job.name)
    if job == earlier.job:
        return earlier
    if job.collection != earlier.job.collection:
        raise BadInputError(f"The job {job.name} works on {earlier.job.collection}. Give this one another name.")
    with earlier.claimed(), workspace.transaction():
        store_job(workspace, job.name, job.collection, msgspec.json.encode(job))
        if msgspec.structs.replace(job, mode=earlier.job.mode) != earlier.job:
            earlier.stored.save_sample(None)
        saved = SavedJob(workspace, job.name)
        saved.recheck_corrections()
    return saved


def delete_job(app: App, saved: SavedJob) -> None:
    """Delete a job with its answers, corrections and runs. What it has written into records stays."""
    workspace = saved.workspace
    with saved.claimed():
        app.store.delete(app.store.job_runs.ids(workspace.name, workspace.id, job=saved.job.name))
        saved.stored.delete()


def _named(jobs: list[StoredJob], name: str) -> StoredJob | None:
    return next((job for job in jobs if job.name.casefold() == " ".join(name.split()).casefold()), None)

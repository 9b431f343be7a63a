"""A workspace's saved jobs, the rows that each covers, and their answers.

An answer belongs to a digest of the question and of what the model reads of a row. So rows that read alike share one
answer, and a row that has changed has none. What a person corrected, and what was written, belongs to the row's key.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, get_args

import msgspec

from ..protocol.conversation import Json
from .collection import Collection
from .documents.fields import PAGES, WITHOUT_TEXT
from .store import Workspace, WorkspaceError

# What a row waits for: the model, another try, a person's word, or review.
# The last two have been through an apply that stands.
State = Literal["unanswered", "failed", "held", "waiting", "applied", "kept"]
Only = State | Literal["all", "answered", "doubtful", "corrected", "sampled"]
# An answer whose doubt is at least this is doubtful.
DOUBTFUL = 0.2
# The doubt of an answer that names fields as `held`. It is not applied until a correction has each of them.
HELD = 3.5
_PAGE = 1000
# With a number after it, it stands for the key of a row that has lost its own.
_NO_KEY = "\tlost "
# In characters.
_SORTED_BY = 40

_TABLES = "job_rows LEFT JOIN job_answers USING (job, digest)"
_NUMBERS = f"SELECT number FROM {_TABLES} WHERE job = ? AND covered"
# After the number of a journal entry, it tests that the entry has not been undone.
STANDS = "IN (SELECT number FROM journal WHERE undone_at IS NULL)"
_IS_HELD = (
    f"doubt = {HELD} AND EXISTS (SELECT 1 FROM json_each(CAST(body AS TEXT), '$.held') AS held WHERE held.value NOT IN "
    "(SELECT given.key FROM json_each(CAST(correction AS TEXT), '$.values') AS given))"
)
_IS_SET_ASIDE = "json_extract(CAST(correction AS TEXT), '$.is_outdated')"
_STATE = (
    "CASE WHEN NOT is_decided AND failed IS NULL THEN 'unanswered' WHEN NOT is_decided AND failed THEN 'failed' "
    f"WHEN {_IS_HELD} OR {_IS_SET_ASIDE} THEN 'held' "
    f"WHEN settled_by = 0 OR settled_by {STANDS} THEN iif(is_kept, 'kept', 'applied') ELSE 'waiting' END"
)
_IS_DOUBTFUL = f"(NOT is_decided AND NOT failed AND doubt >= {DOUBTFUL})"
_TESTS: dict[Only, str] = {
    "all": "true",
    "answered": "(is_decided OR failed IS NOT NULL)",
    "doubtful": _IS_DOUBTFUL,
    "corrected": "correction IS NOT NULL",
    "sampled": "sampled",
    **{state: f"{_STATE} = '{state}'" for state in get_args(State)},
}
_COLUMNS = (
    f"number, key, digest, {_STATE}, body, correction, iif(written_by {STANDS}, written, NULL), found, "
    f"iif(drafted_by {STANDS}, drafted, NULL), is_decided"
)
_DOUBTFUL_FIRST = f"is_decided, doubt IS NULL, iif({_IS_SET_ASIDE}, max(doubt, {HELD}), doubt) DESC, place"


class StoredJob(NamedTuple):
    """A saved job: what it is, and its latest sample, each as JSON."""

    number: int
    name: str
    about: bytes
    sample: bytes | None


class StoredRow(NamedTuple):
    """One row of a job. `answer` and `correction` are JSON."""

    number: int
    key: str
    digest: bytes
    state: State
    answer: bytes | None
    correction: bytes | None
    # By field, the text that the job has written into the record, and that which it found there.
    written: dict[str, str]
    found: dict[str, str]
    # A hash of the draft that was made from it, if one stands.
    drafted: bytes | None
    # Whether its correction has every field, so that the model is not asked.
    is_decided: bool


class Settled(NamedTuple):
    """What an apply did about one row. `written` is None if it changed no cell."""

    number: int
    found: dict[str, str]
    written: dict[str, str] | None
    is_kept: bool


class Counts(NamedTuple):
    """How many of a job's rows are in each state. The last two overlap with the others."""

    unanswered: int = 0
    failed: int = 0
    waiting: int = 0
    applied: int = 0
    kept: int = 0
    held: int = 0
    doubtful: int = 0
    corrected: int = 0

    @property
    def answered(self) -> int:
        return self.held + self.waiting + self.applied + self.kept

    @property
    def rows(self) -> int:
        return self.answered + self.unanswered + self.failed


class Load(NamedTuple):
    """Some documents, their pages, and how many of those have no text of their own and so go as images."""

    documents: int
    pages: int
    images: int


def stored_jobs(workspace: Workspace) -> list[StoredJob]:
    rows = workspace.database.execute("SELECT number, name, about, sample FROM jobs ORDER BY name COLLATE NOCASE")
    return [StoredJob(*row) for row in rows]


def store_job(workspace: Workspace, name: str, collection: str, about: bytes) -> None:
    workspace.database.execute(
        "INSERT INTO jobs (name, collection, about) VALUES (?, ?, ?) "
        "ON CONFLICT DO UPDATE SET collection = excluded.collection, about = excluded.about, "
        "surveys = surveys + 1, surveyed_state = NULL",
        (name, collection, about),
    )


class JobRows:
    """The rows, answers and corrections of one saved job."""

    def __init__(self, workspace: Workspace, job: int) -> None:
        self._workspace, self._execute, self._job = workspace, workspace.database.execute, job

    def survey(
        self, collection: Collection, among: str | None, describe: Callable[[Json], tuple[bytes, dict[str, str]]]
    ) -> None:
        """Note which rows the job covers now: all, or those in a JSON list of row numbers.

        `describe` gives a record's digest, and the text of the cells that the job fills. It takes short transactions,
        and two surveys may go on at once.
        """
        # Records change only through the journal. A condition can change its mind without it, as with the date.
        state = self._state(collection) if among is None else None
        if self._execute("SELECT 1 FROM jobs WHERE number = ? AND surveyed_state = ?", (self._job, state)).fetchone():
            return
        survey = self._begin_survey(collection)
        test = "" if among is None else "WHERE rowid IN (SELECT value FROM json_each(?))"
        query = f"SELECT rowid FROM {collection.table} {test} ORDER BY rowid"
        places = array("q", (place for (place,) in self._execute(query, () if among is None else (among,))))
        select = f"SELECT rowid, {collection.key_sql}, {', '.join(collection.columns)} FROM {collection.table}"
        for start in range(0, len(places), _PAGE):
            page, rows = _json(places[start : start + _PAGE].tolist()), []
            for place, key, *cells in self._execute(
                f"{select} WHERE rowid IN (SELECT value FROM json_each(?))", (page,)
            ):
                digest, found = describe(collection.record(cells))
                rows.append((self._job, key, place, digest, survey, _json(found)))
            with self._workspace.transaction():
                self._workspace.database.executemany(
                    "INSERT INTO job_rows (job, key, place, digest, survey, found) VALUES (?, ?, ?, ?, ?, ?) "
                    "ON CONFLICT DO UPDATE SET place = excluded.place, digest = excluded.digest, covered = 1, "
                    "survey = excluded.survey, found = json_patch(excluded.found, found), "
                    "settled_by = iif(digest = excluded.digest, settled_by, NULL) WHERE survey < excluded.survey",
                    rows,
                )
        with self._workspace.transaction():
            self._execute("UPDATE job_rows SET covered = 0 WHERE job = ? AND survey < ?", (self._job, survey))
            self._rehome_corrections()
            self._execute(
                "UPDATE jobs SET surveyed_state = ? WHERE number = ? AND surveys = ?", (state, self._job, survey)
            )

    def counts(self) -> Counts:
        query = (
            f"SELECT {_STATE}, count(*), total({_IS_DOUBTFUL}), count(correction) FROM {_TABLES} "
            "WHERE job = ? AND covered GROUP BY 1"
        )
        groups = self._execute(query, (self._job,)).fetchall()
        return Counts(
            **{state: count for state, count, *_ in groups},
            doubtful=int(sum(group[2] for group in groups)),
            corrected=sum(group[3] for group in groups),
        )

    def count(self, only: Only) -> int:
        query = f"SELECT count(*) FROM {_TABLES} WHERE job = ? AND covered AND {_TESTS[only]}"
        return int(self._execute(query, (self._job,)).fetchone()[0])

    def load(self, only: Only, collection: Collection) -> Load:
        """How much there is to read in the chosen rows of a collection of documents."""
        sums = ", ".join(f"total({collection.column(field)})" for field in (PAGES, WITHOUT_TEXT))
        places = f"SELECT place FROM {_TABLES} WHERE job = ? AND covered AND {_TESTS[only]}"
        query = f"SELECT count(*), {sums} FROM {collection.table} WHERE rowid IN ({places})"
        return Load(*map(int, self._execute(query, (self._job,)).fetchone()))

    def half_read(self) -> list[int]:
        """The numbers of the rows that are held because pages went unread."""
        query = f"{_NUMBERS} AND {_IS_HELD} AND json_array_length(CAST(body AS TEXT), '$.unread')"
        return [number for (number,) in self._execute(query, (self._job,))]

    def page(self, only: Only, offset: int, limit: int) -> list[StoredRow]:
        """Some of the rows: failed and doubtful ones first, and those that a person has decided last."""
        query = f"{_NUMBERS} AND {_TESTS[only]} ORDER BY {_DOUBTFUL_FIRST} LIMIT ? OFFSET ?"
        return self.at([number for (number,) in self._execute(query, (self._job, limit, offset))])

    def numbers(self, only: Only) -> "array[int]":
        """The numbers of all such rows, in the order of `page`."""
        rows = f"{_NUMBERS} AND {_TESTS[only]} ORDER BY {_DOUBTFUL_FIRST}"
        # As one value, since a thread that fetched them one by one would keep taking the interpreter from the window.
        listed = self._execute(f"SELECT json_group_array(number) FROM ({rows})", (self._job,)).fetchone()[0]
        return array("q", msgspec.json.decode(listed, type=list[int]))

    def pages(self, only: Only) -> Iterator[list[StoredRow]]:
        """All such rows, in the collection's order, a page at a time. They may be changed between pages."""
        query = f"{_NUMBERS} AND {_TESTS[only]} ORDER BY place"
        numbers = array("q", (number for (number,) in self._execute(query, (self._job,))))
        for start in range(0, len(numbers), _PAGE):
            yield self.at(numbers[start : start + _PAGE])

    def at(self, numbers: Sequence[int]) -> list[StoredRow]:
        """The rows with these numbers, in the order given."""
        query = f"SELECT {_COLUMNS} FROM {_TABLES} WHERE number IN (SELECT value FROM json_each(?))"
        found = {row[0]: _row(*row) for row in self._execute(query, (_json(list(numbers)),))}
        return [found[number] for number in numbers if number in found]

    def with_key(self, key: str) -> StoredRow | None:
        return next(iter(self._rows("covered AND key = ?", key)), None)

    def written_by_any_job(self, key: str) -> set[tuple[str, str]]:
        """Each field and text that this job, or another on its collection, has written into a record."""
        query = (
            f"SELECT written FROM job_rows WHERE key = ? AND written IS NOT NULL AND written_by {STANDS} AND job IN "
            "(SELECT number FROM jobs WHERE collection = (SELECT collection FROM jobs WHERE number = ?))"
        )
        rows = self._execute(query, (key, self._job))
        return {cell for (written,) in rows for cell in _CELLS.decode(written).items()}

    def count_alike(self, digest: bytes) -> int:
        """How many rows an answer to this digest is for."""
        query = (
            "SELECT count(*) FROM job_rows INDEXED BY alike WHERE job = ? AND digest = ? AND covered AND NOT is_decided"
        )
        return int(self._execute(query, (self._job, digest)).fetchone()[0])

    def to_ask(self, *, with_failed: bool) -> "array[int]":
        """The number of one row for each digest that has no answer. Those that failed before come last."""
        query = (
            f"SELECT min(number) FROM {_TABLES} WHERE job = ? AND covered AND NOT is_decided "
            "AND (failed IS NULL OR (failed AND ?)) GROUP BY digest ORDER BY failed, 1"
        )
        return array("q", (number for (number,) in self._execute(query, (self._job, with_failed))))

    def in_text_order(self, numbers: "array[int]", collection: Collection, field: str) -> "array[int]":
        """The same rows, in the order of how a field of theirs begins. Those that failed before still come last."""
        query = (
            f"SELECT number FROM {_TABLES} LEFT JOIN {collection.table} AS records ON records.rowid = place "
            "WHERE number IN (SELECT value FROM json_each(?)) "
            f"ORDER BY failed, substr({collection.column(field)}, 1, {_SORTED_BY})"
        )
        with self._workspace.sorting_in_memory():
            return array("q", (number for (number,) in self._execute(query, (_json(numbers.tolist()),))))

    def draw_sample(self, size: int) -> bool:
        """Make the sample so many rows that have no answer, no two of them alike. False if there is none to draw.

        They are taken in the order of their digests, which is as good as by lot.
        """
        drawn = (
            f"SELECT min(number) FROM {_TABLES} WHERE job = ?1 AND covered AND failed IS NULL "
            "GROUP BY digest HAVING NOT count(correction) ORDER BY digest LIMIT ?2"
        )
        with self._workspace.transaction():
            numbers = _json([number for (number,) in self._execute(drawn, (self._job, size))])
            if numbers != "[]":
                self._execute("UPDATE job_rows SET sampled = 0 WHERE job = ? AND sampled", (self._job,))
                self._execute(
                    "UPDATE job_rows SET sampled = 1 WHERE number IN (SELECT value FROM json_each(?))", (numbers,)
                )
        return numbers != "[]"

    def save_sample(self, sample: bytes | None) -> None:
        with self._workspace.transaction():
            self._execute("UPDATE jobs SET sample = ? WHERE number = ?", (sample, self._job))

    def save_answer(self, digest: bytes, answer: bytes, *, failed: bool, doubt: float) -> None:
        with self._workspace.transaction():
            self._execute(
                "INSERT OR REPLACE INTO job_answers SELECT number, ?, ?, ?, ? FROM jobs WHERE number = ?",
                (digest, failed, doubt, answer, self._job),
            )
            self._execute(
                "UPDATE job_rows INDEXED BY alike SET settled_by = NULL "
                "WHERE job = ? AND digest = ? AND settled_by IS NOT NULL",
                (self._job, digest),
            )

    def forget_answer(self, digest: bytes) -> None:
        with self._workspace.transaction():
            self._execute("DELETE FROM job_answers WHERE job = ? AND digest = ?", (self._job, digest))

    def forget_answers(self) -> None:
        with self._workspace.transaction():
            self._execute("DELETE FROM job_answers WHERE job = ?", (self._job,))

    def save_correction(self, number: int, correction: bytes | None, at: float | None, cells: dict[str, str]) -> None:
        """`cells` are those that the person has seen, and that the next apply may therefore write over."""
        self._execute(
            "UPDATE job_rows SET correction = ?1, corrected_at = ?2, settled_by = NULL, found = json_patch(found, ?3), "
            "written = json_patch(written, ?3) WHERE number = ?4",
            (correction, at, _json(cells), number),
        )

    def replace_correction(self, row: StoredRow, correction: bytes, *, is_decided: bool) -> None:
        """Rewrite a row's correction, unless a person has done so since the row was read."""
        with self._workspace.transaction():
            self._execute(
                "UPDATE job_rows SET correction = ?, is_decided = ? WHERE number = ? AND correction = ?",
                (correction, is_decided, row.number, row.correction),
            )

    def corrected(self, limit: int = -1) -> list[StoredRow]:
        """The rows that have a correction, covered or not, the latest first."""
        return self._rows("correction IS NOT NULL ORDER BY corrected_at DESC LIMIT ?", limit)

    def set_decided(self, number: int, is_decided: bool) -> None:
        """Say whether a row's correction has every field, so that the model need not be asked."""
        self._execute("UPDATE job_rows SET is_decided = ? WHERE number = ?", (is_decided, number))

    def settle(self, rows: Iterable[Settled], entry: int) -> None:
        """Note what the apply with this journal entry did. A row that it did not change is settled by no entry."""
        for number, found, written, is_kept in rows:
            if written is None:
                self._execute(
                    f"UPDATE job_rows SET settled_by = iif(written_by {STANDS}, written_by, 0), "
                    "is_kept = ? WHERE number = ?",
                    (is_kept, number),
                )
            else:
                self._execute(
                    "UPDATE job_rows SET found = ?, written = ?, written_by = ?3, settled_by = ?3, is_kept = ?4 "
                    "WHERE number = ?5",
                    (_json(found), _json(written), entry, is_kept, number),
                )

    def note_draft(self, number: int, digest: bytes, entry: int) -> None:
        self._execute("UPDATE job_rows SET drafted = ?, drafted_by = ? WHERE number = ?", (digest, entry, number))

    def delete(self) -> None:
        with self._workspace.transaction():
            for table, column in (("job_rows", "job"), ("job_answers", "job"), ("jobs", "number")):
                self._execute(f"DELETE FROM {table} WHERE {column} = ?", (self._job,))
        self._execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still holds the old pages.

    def _state(self, collection: Collection) -> str:
        """Text that changes whenever the collection's records may have."""
        journal = self._execute("SELECT count(*), max(number), count(undone_at) FROM journal").fetchone()
        return _json([collection.number, *journal])

    def _begin_survey(self, collection: Collection) -> int:
        """The new survey's number. If the collection has been imported anew, its cells are as nobody has seen them."""
        with self._workspace.transaction():
            if self._execute(
                "SELECT 1 FROM jobs WHERE number = ? AND surveyed_table != ?", (self._job, collection.number)
            ).fetchone():
                self._execute(
                    "UPDATE job_rows SET found = '{}', written_by = NULL, settled_by = NULL WHERE job = ?", (self._job,)
                )
                if collection.numbered:  # Its row numbers may now be those of other records.
                    self._execute("UPDATE job_rows SET key = ? || number WHERE job = ?", (_NO_KEY, self._job))
            query = (
                "UPDATE jobs SET surveys = surveys + 1, surveyed_table = ?, surveyed_state = NULL "
                "WHERE number = ? RETURNING surveys"
            )
            if not (found := self._execute(query, (collection.number, self._job)).fetchall()):
                raise WorkspaceError("That job has been deleted in another window or command.")
        return int(found[0][0])

    def _rehome_corrections(self) -> None:
        """Give the corrections of rows that have lost their keys to the rows that read alike now."""
        lost = self._execute(
            "DELETE FROM job_rows WHERE job = ?1 AND key >= ?2 AND key < ?2 || ':' "
            "RETURNING correction, corrected_at, is_decided, job, digest",
            (self._job, _NO_KEY),
        )
        self._workspace.database.executemany(
            "UPDATE job_rows INDEXED BY alike SET (correction, corrected_at, is_decided) = (?, ?, ?) "
            "WHERE job = ? AND digest = ?",
            [row for row in lost if row[0]],
        )

    def _rows(self, test: str, *values: object) -> list[StoredRow]:
        query = f"SELECT {_COLUMNS} FROM {_TABLES} WHERE job = ? AND {test}"
        return [_row(*row) for row in self._execute(query, (self._job, *values))]


def _row(*row: Any) -> StoredRow:
    number, key, digest, state, answer, correction, written, found, drafted, is_decided = row
    cells = _CELLS.decode(written or "{}"), _CELLS.decode(found)
    return StoredRow(number, key, digest, state, answer, correction, *cells, drafted, bool(is_decided))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


_CELLS = msgspec.json.Decoder(dict[str, str])

"""The runs of jobs. There can be hundreds of thousands, so they are in no list, and what they share is stored once."""

import hashlib
import zlib
from collections.abc import Collection, Sequence
from itertools import islice

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..errors import StorageError
from ..ledger.events import Event, RequestSent, RunStarted, images_named_by
from ..ledger.ledger import Ledger, shared_length
from ..ledger.verdict import Run, Verdict
from ..regexes import lazy
from .database import HistoryDatabase
from .images import Images

_ENCODE = msgspec.json.Encoder().encode
_AT_ONCE = 5000
_NAMES = lazy(r'"type":"\w+",|"\w+":')
# No control token in this much of a message can have been altered.
_UNALTERED = lazy(r"[^<\[]{0,200}")


class _Opening(Struct, frozen=True):
    """What runs that began alike have in common. It holds nothing of any one row."""

    # With no id and no time.
    started: RunStarted
    # The first request, up to the row.
    request: str
    # The names that the other events are written with, against which they are compressed.
    names: str


class _Rest(Struct, frozen=True):
    """What is one run's own. Its first request goes on from the opening's, as a later one does from the one before."""

    at: float
    events: list[Event]
    verdict: Verdict


class JobRuns:
    """The stored runs of every job's rows."""

    def __init__(self, database: HistoryDatabase, images: Images) -> None:
        self._database, self._query, self._images = database, database.query, images

    def add(self, ledger: Ledger, verdict: Verdict) -> bool:
        """Store a run that has ended, unless it is here already. Returns whether it was new."""
        run_id, shared = ledger.started.id, replace(ledger.started, id="", at=0)
        request = next((request.body for request in ledger.requests()), "")
        digest = hashlib.sha256(_ENCODE([shared, bool(request)])).hexdigest()

        def rest_after(known_request: str) -> bytes:
            length = shared_length(known_request, request)
            events = _with_first_request(ledger.events[1:], length, request[length:])
            return _ENCODE(_Rest(ledger.started.at, events, verdict))

        with self._database.transaction():
            number, opening = self._stored_opening(digest) or self._enter(
                digest,
                _Opening(
                    shared, _before_the_row(request, ledger), "".join(_NAMES.findall(rest_after(request).decode()))
                ),
            )
            packer = zlib.compressobj(zdict=opening.names.encode())
            body = packer.compress(rest_after(opening.request)) + packer.flush()
            self._images.keep(run_id, images_named_by(ledger.events), ledger.blobs)
            return bool(
                self._query("INSERT OR IGNORE INTO job_runs VALUES (?, ?, ?) RETURNING 1", (run_id, number, body))
            )

    def has(self, run_id: str) -> bool:
        return bool(self._query("SELECT 1 FROM job_runs WHERE id = ?", (run_id,)))

    def load(self, run_id: str) -> Run | None:
        """The run with exactly this id, as it was, or None if no job has one."""
        query = (
            "SELECT job_openings.body, job_runs.body FROM job_runs JOIN job_openings ON number = opening WHERE id = ?"
        )
        for shared, own in self._query(query, (run_id,)):
            try:
                opening = msgspec.json.decode(shared, type=_Opening)
                packed = zlib.decompressobj(zdict=opening.names.encode()).decompress(own)
                rest = msgspec.json.decode(packed, type=_Rest)
            except (msgspec.DecodeError, zlib.error) as error:
                raise StorageError(f"{self._database.path}: the run {run_id} is damaged.") from error
            bodies = (
                opening.request[: sent.shared] + sent.rest for sent in rest.events if isinstance(sent, RequestSent)
            )
            events = _with_first_request(rest.events, 0, next(bodies, ""))
            started = replace(opening.started, id=run_id, at=rest.at)
            return Run(Ledger([started, *events], self._images.blobs()), rest.verdict)
        return None

    def ids(
        self, workspace: str, workspace_id: str | None, *, job: str = "", collections: Collection[str] = ()
    ) -> list[str]:
        """The runs on a workspace, which is known by its name if it has no id: all, or one job's, or on collections."""
        openings = self._query(
            "SELECT number, collection FROM job_openings WHERE iif(?2 IS NULL, workspace = ?1, workspace_id = ?2) "
            "AND ?3 IN ('', job)",
            (workspace, workspace_id, job),
        )
        return [
            run_id
            for number, collection in openings
            if not collections or collection in collections
            for (run_id,) in self._query("SELECT id FROM job_runs WHERE opening = ?", (number,))
        ]

    def delete_among(self, run_ids: Collection[str]) -> set[str]:
        """Delete those of these runs that are a job's, and return the others. Call it inside a transaction."""
        others, waiting = set(run_ids), iter(run_ids)
        while some := list(islice(waiting, _AT_ONCE)):
            query = "DELETE FROM job_runs WHERE id IN (SELECT value FROM json_each(?)) RETURNING id"
            others.difference_update(run_id for (run_id,) in self._query(query, (_ENCODE(some).decode(),)))
        self._query("DELETE FROM job_openings WHERE NOT EXISTS (SELECT 1 FROM job_runs WHERE opening = number)")
        return others

    def _stored_opening(self, digest: str) -> tuple[int, _Opening] | None:
        for number, body in self._query("SELECT number, body FROM job_openings WHERE digest = ?", (digest,)):
            return number, msgspec.json.decode(body, type=_Opening)
        return None

    def _enter(self, digest: str, opening: _Opening) -> tuple[int, _Opening]:
        started, insert = opening.started, "INSERT INTO job_openings VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING number"
        assert started.job
        place = started.workspace, started.workspace_id, started.job.name, started.job.collection
        return self._query(insert, (digest, *place, _ENCODE(opening)))[0][0], opening


def _before_the_row(request: str, ledger: Ledger) -> str:
    """A run's first request, up to where its message begins. The system prompt ends with the date."""
    date = max(request.find(ledger.started.date), 0)
    if ledger.spoken and ledger.spoken[0].parts:  # They come before the message's text, and are the row's own.
        return request[:date]
    start = _UNALTERED.match(ledger.user_messages[0] if ledger.user_messages else "")
    spelt = _ENCODE(start[0] if start else "").decode()[1:-1]
    return request[: max(request.find(spelt, date), 0)]


def _with_first_request(events: Sequence[Event], shared: int, rest: str) -> list[Event]:
    changed = list(events)
    for place, event in enumerate(events):
        if isinstance(event, RequestSent):
            changed[place] = replace(event, shared=shared, rest=rest)
            break
    return changed

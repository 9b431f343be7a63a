"""The runs of jobs. There can be hundreds of thousands, so they are in no list, and what they share is stored once."""

import hashlib
import zlib
from collections.abc import Collection, Sequence
from itertools import islice

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..errors import StorageError
from ..ledger.events import Event, RequestSent, RunStarted
from ..ledger.ledger import Ledger, shared_length
from ..ledger.verdict import Run, Verdict
from .database import HistoryDatabase

_ENCODE = msgspec.json.Encoder().encode
_AT_ONCE = 5000


class _Opening(Struct, frozen=True):
    """What runs that began alike have in common. Its texts are those of the first such run."""

    # With no id and no time.
    started: RunStarted
    request: str
    # That run's other events, against which those of the rest are compressed.
    sample: str


class _Rest(Struct, frozen=True):
    """What is one run's own. Its first request goes on from the opening's, as a later one does from the one before."""

    at: float
    events: list[Event]
    verdict: Verdict


class JobRuns:
    """The stored runs of every job's rows."""

    def __init__(self, database: HistoryDatabase) -> None:
        self._database, self._query = database, database.query

    def add(self, ledger: Ledger, verdict: Verdict) -> bool:
        """Store a run that has ended, unless it is here already. Returns whether it was new."""
        run_id, shared = ledger.started.id, replace(ledger.started, id="", at=0)
        request = next((request.body for request in ledger.requests()), "")

        def rest_after(known_request: str) -> bytes:
            length = shared_length(known_request, request)
            events = _with_first_request(ledger.events[1:], length, request[length:])
            return _ENCODE(_Rest(ledger.started.at, events, verdict))

        with self._database.transaction():
            number, opening = self._opening(_Opening(shared, request, rest_after(request).decode()))
            packer = zlib.compressobj(zdict=opening.sample.encode())
            body = packer.compress(rest_after(opening.request)) + packer.flush()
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
                packed = zlib.decompressobj(zdict=opening.sample.encode()).decompress(own)
                rest = msgspec.json.decode(packed, type=_Rest)
            except (msgspec.DecodeError, zlib.error) as error:
                raise StorageError(f"{self._database.path}: the run {run_id} is damaged.") from error
            bodies = (
                opening.request[: sent.shared] + sent.rest for sent in rest.events if isinstance(sent, RequestSent)
            )
            events = _with_first_request(rest.events, 0, next(bodies, ""))
            return Run(Ledger([replace(opening.started, id=run_id, at=rest.at), *events]), rest.verdict)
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

    def _opening(self, own: _Opening) -> tuple[int, _Opening]:
        """The stored opening of the runs that began as this one did, with its number. If there is none, this is it."""
        started, digest = own.started, hashlib.sha256(_ENCODE([own.started, bool(own.request)])).hexdigest()
        for number, body in self._query("SELECT number, body FROM job_openings WHERE digest = ?", (digest,)):
            return number, msgspec.json.decode(body, type=_Opening)
        assert started.job
        row = (digest, started.workspace, started.workspace_id, started.job.name, started.job.collection, _ENCODE(own))
        return self._query("INSERT INTO job_openings VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING number", row)[0][0], own


def _with_first_request(events: Sequence[Event], shared: int, rest: str) -> list[Event]:
    changed = list(events)
    for place, event in enumerate(events):
        if isinstance(event, RequestSent):
            changed[place] = replace(event, shared=shared, rest=rest)
            break
    return changed

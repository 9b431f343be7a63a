"""Work on a job: try it on a sample, or answer all that is left."""

import asyncio
import time
from array import array
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, closing
from functools import partial
from typing import NamedTuple

import msgspec

from ..app import App
from ..errors import BadInputError
from ..history.recording import Watcher
from ..ledger.configuration import Configuration
from ..protocol.conversation import Strength
from ..running.awake import keep_awake
from ..running.pool import Pool
from ..storage.preferences import SavedRuntime
from ..wording import plural
from ..workspace.documents.shelf import Shelf
from ..workspace.job_rows import Counts
from ..workspace.saved import SavedWorkspace
from ..workspace.waiting import off_the_loop
from .asking import Asked, Asking, usual_mode
from .documents import DocumentAsking
from .job import MODES, Mode
from .report import SampleReport
from .saved import SavedJob
from .scoring import mixed_from, result_of, right_answers

MOST_SAMPLED = 2000


class Progress(NamedTuple):
    """How far some work has come, in rows. `seconds_left` is None until it can be told."""

    done: int = 0
    total: int = 0
    failed: int = 0
    seconds_left: float | None = None


class JobWork:
    """One stretch of work on a saved job, with a connection of its own to the workspace.

    Each answer is stored as it comes, so the work can be paused, cancelled or killed, and a later one goes on.
    """

    def __init__(
        self,
        app: App,
        workspace: str,
        job: str,
        runtime: SavedRuntime,
        watcher: Watcher,
        *,
        strength: Strength | None = None,
        parallel: int | None = None,
    ) -> None:
        self._app, self._workspace_name, self._job_name = app, workspace, job
        self._runtime, self._watcher, self._strength, self._parallel = runtime, watcher, strength, parallel
        self._pool = Pool()
        self.progress = Progress()
        # Called whenever `progress` has changed, which can be hundreds of times a second.
        self.on_progress: Callable[[Progress], None] = lambda progress: None
        # How many different rows the model has been asked about.
        self.asked = 0
        self._to_ask, self._asked_before, self._began = 0, 0, 0.0
        self._met_a_change = False

    def pause(self) -> None:
        """Begin no more rows. The work returns once those that are under way have ended."""
        self._pool.pausing = True

    @property
    def is_paused(self) -> bool:
        return self._pool.pausing

    async def answer_all(self) -> Counts:
        """Answer each row that has no current answer, and try again those that failed in earlier work."""
        async with self._opened() as saved:
            workspace, asking, with_failed = saved.workspace, None, True
            half_read = await off_the_loop(workspace, saved.stored.half_read)
            if half_read:
                asking = await self._connect(saved)
                await off_the_loop(workspace, partial(saved.forget_half_read, sees=asking.connection.facts.sees))
            while numbers := await off_the_loop(workspace, partial(saved.stored.to_ask, with_failed=with_failed)):
                asking = asking or await self._connect(saved)
                await self._answer(saved, asking, numbers, with_failed=with_failed)
                if self.is_paused or not self._met_a_change:
                    break
                with_failed = self._met_a_change = False
                await off_the_loop(workspace, saved.refresh)
            return await off_the_loop(workspace, saved.counts)

    async def sample(self, size: int | None, *, compare: bool = False) -> SampleReport | None:
        """Try the job on so many rows that have no answer yet, or with None on the rows of the last sample again.

        With `compare` it is tried in every mode, and else in its own. That mode's answers are kept either way. Returns
        None if there was no row to try, or the work was paused.
        """
        if size is not None and not 0 < size <= MOST_SAMPLED:
            raise BadInputError(f"A sample has from 1 to {MOST_SAMPLED:,} rows.")
        async with self._opened() as saved:
            if size and not await off_the_loop(saved.workspace, lambda: saved.stored.draw_sample(size)):
                return None
            sampled = await off_the_loop(saved.workspace, lambda: saved.stored.page("sampled", 0, MOST_SAMPLED))
            corrected = {row.digest for row in saved.stored.corrected()}
            stored = {row.digest: row for row in sampled if row.digest not in corrected}
            numbers, collection = sorted(row.number for row in stored.values()), saved.collection
            if not numbers:
                return None
            asking = await self._connect(saved)
            own, at_once = saved.job.mode or usual_mode(asking.connection), self._slots(asking)
            self._start(len(numbers) * (2 if compare else 1), len(numbers) * (2 if compare else 1))
            tried = (
                await self._compare(saved, asking, numbers, own)
                if compare
                else {own: await self._try(saved, asking, numbers, own, own)}
            )
            if self.is_paused or not tried[own]:
                return None
            records = {row.digest: row.record for rows in tried.values() for row in rows}
            right = {
                digest: right_answers(saved, collection, stored[digest].key, record)
                for digest, record in records.items()
            }
            report = SampleReport(
                time.time(),
                str(Configuration.of(asking.connection.facts, asking.settings)),
                own,
                tuple(result_of(saved.job, mode, tried[mode], right, at_once) for mode in MODES if tried.get(mode)),
                corrected=sum(row.digest in corrected for row in sampled),
                left=len(await off_the_loop(saved.workspace, lambda: saved.stored.to_ask(with_failed=False))),
                load=saved.load("sampled"),
                load_left=saved.load("unanswered"),
            )
            saved.stored.save_sample(msgspec.json.encode(report))
            return report

    @asynccontextmanager
    async def _opened(self) -> AsyncIterator[SavedJob]:
        workspace = await asyncio.to_thread(SavedWorkspace, self._workspace_name)
        with closing(workspace), workspace.reporting():
            saved = SavedJob(workspace, self._job_name)
            with saved.claimed(), keep_awake(True):
                for note in await off_the_loop(workspace, saved.refresh):
                    self._watcher.warn(note)
                yield saved

    async def _connect(self, saved: SavedJob) -> Asking:
        connection = await self._app.connect(self._runtime, self._watcher)
        warn = self._watcher.warn
        is_blind = saved.job.on_documents and not connection.facts.sees
        if is_blind and (unread := Shelf(saved.workspace, saved.collection).count_unread()):
            warn(
                f"This model cannot see images, so it cannot read {plural(unread, 'page')} with no text in "
                f"{saved.job.collection}. {connection.more_vision}"
            )
        return Asking(saved.job, saved.examples(), saved.workspace, connection, self._app.store, self._strength, warn)

    async def _ask(
        self, saved: SavedJob, asking: Asking, rows: Iterable[Asked], mode: Mode, done: Callable[[Asked], None]
    ) -> None:
        asker = DocumentAsking(asking, saved.workspace, saved.collection) if saved.job.on_documents else asking
        await asker.ask(rows, mode, self._pool, self._slots(asking), done)

    def _slots(self, asking: Asking) -> int:
        return self._parallel or asking.connection.facts.slots

    async def _answer(self, saved: SavedJob, asking: Asking, numbers: "array[int]", *, with_failed: bool) -> None:
        counts = await off_the_loop(saved.workspace, saved.counts)
        failed = 0 if with_failed else counts.failed
        self._start(counts.rows, len(numbers), done=counts.answered + failed, failed=failed)
        failures = set[bytes]()

        def done(row: Asked) -> None:
            _keep(saved, row)
            rows, has_failed = saved.stored.count_alike(row.digest), not (row.answer and row.answer.values)
            if row.digest in failures:  # The pool has tried it again.
                self._advance(0, 0 if has_failed else -rows, asked=0)
                return
            if has_failed:
                failures.add(row.digest)
            self._advance(rows, rows if has_failed else 0)

        mode = saved.job.mode or usual_mode(asking.connection)
        if mode != "reasoning":
            # Its time goes on reading, and a runtime need not read again what a row begins with if the last one did.
            ordering = partial(saved.stored.in_text_order, numbers, saved.collection, saved.job.reads[0])
            numbers = await off_the_loop(saved.workspace, ordering)
        await self._ask(saved, asking, self._rows(saved, numbers), mode, done)

    async def _compare(self, saved: SavedJob, asking: Asking, numbers: list[int], own: Mode) -> dict[Mode, list[Asked]]:
        """The mix needs no requests of its own, since it takes each row's answer from one of the other two."""
        quick = await self._try(saved, asking, numbers, "quick", own)
        reasoned = {row.digest: row for row in await self._try(saved, asking, numbers, "reasoning", own)}
        mixed = [mixed_from(row, reasoned[row.digest]) for row in quick if row.digest in reasoned]
        for row in mixed if own == "mixed" else ():
            _keep(saved, row)
        return {"quick": quick, "reasoning": list(reasoned.values()), "mixed": mixed}

    async def _try(self, saved: SavedJob, asking: Asking, numbers: list[int], mode: Mode, own: Mode) -> list[Asked]:
        """These rows as they were answered in a mode. The answers are kept if that is the job's `own`."""
        rows, finished = list(self._rows(saved, numbers)), set[bytes]()

        def done(row: Asked) -> None:
            if mode == own:
                _keep(saved, row)
            if row.digest not in finished:
                finished.add(row.digest)
                self._advance(1, 0 if row.answer and row.answer.values else 1)

        await self._ask(saved, asking, rows, mode, done)
        return [row for row in rows if row.digest in finished]

    def _rows(self, saved: SavedJob, numbers: Iterable[int]) -> Iterator[Asked]:
        """Each row as it is when its turn comes. One that has changed or been corrected since the survey is left."""
        for number in numbers:
            for stored in saved.stored.at([number]):
                record = saved.workspace.get(saved.collection, stored.key)
                if record and saved.digest_of(record) == stored.digest and saved.stored.count_alike(stored.digest):
                    yield Asked(stored.digest, record)
                else:
                    self._met_a_change = True

    def _start(self, total: int, to_ask: int, *, done: int = 0, failed: int = 0) -> None:
        self._to_ask, self._asked_before, self._began = to_ask, self.asked, time.monotonic()
        self.progress = Progress(done, total, failed)
        self.on_progress(self.progress)

    def _advance(self, rows: int, failed: int, *, asked: int = 1) -> None:
        self.asked += asked
        now, so_far = self.progress, self.asked - self._asked_before
        seconds_left = (time.monotonic() - self._began) / so_far * (self._to_ask - so_far)
        self.progress = Progress(now.done + rows, now.total, now.failed + failed, seconds_left)
        self.on_progress(self.progress)


def _keep(saved: SavedJob, row: Asked) -> None:
    assert row.answer
    answer = row.answer
    saved.stored.save_answer(row.digest, msgspec.json.encode(answer), failed=answer.values is None, doubt=answer.doubt)

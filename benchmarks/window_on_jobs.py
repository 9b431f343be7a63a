"""The rows of the table of the window that work on a job."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import psutil

from glimmer_desktop.console.records import on_workspace
from glimmer_desktop.jobs.fields import Field
from glimmer_desktop.jobs.job import Job
from glimmer_desktop.jobs.prompt import ANSWER_TOOL
from glimmer_desktop.jobs.saved import save_job
from glimmer_desktop.protocol.conversation import Call
from glimmer_desktop.protocol.markers import EOM, START

from . import desk
from .features import READING, Feature, Timed, User, finished, ready, serving
from .instant import Reply, raw_completion
from .stalls import Watch
from .window_on_records import ROWS

_ASKED, _PATIENCE = 2000, 300


def job_answer(**answers: str) -> str:
    """What the server is to say. It begins every reply as reasoning, so this ends that, and makes the call."""
    return f"Low.{EOM}{START}assistant{raw_completion(Reply(calls=(Call(ANSWER_TOOL, answers),)))}"


@asynccontextmanager
async def _job_reading(user: User, *reads: str) -> AsyncIterator[Any]:
    """The Jobs page, with a job open that reads these fields."""
    job = Job("Triage", "tickets", "How urgent is it?", (Field.of("urgency", "high,low"),), reads)
    await on_workspace(desk.NAME, lambda workspace: save_job(workspace, job).job)
    user.state.workspace = desk.NAME
    with serving(user, job_answer(urgency="low"), "--channel", "reasoning", "--slots", 4):
        page = await user.go("Jobs")
        await ready(user)
        yield page


def _mebibytes() -> float:
    return float(psutil.Process().memory_info().rss / 2**20)


async def opening(user: User, size: int) -> Timed:
    async with _job_reading(user, "id", "body") as page:
        with Watch() as watch:
            await user.cell(page.list.table, 0)
            await user.settle()
    return Timed(watch)


async def running(user: User, size: int) -> Timed:
    async with _job_reading(user, "id", "body") as page:
        await user.cell(page.list.table, 0)
        await ready(user)
        with Watch() as watch:
            await user.click("Answer every row")
            await user.until(lambda: page.runner.work and page.runner.work.asked >= _ASKED // 4, _PATIENCE)
            early = _mebibytes()
            await user.until(lambda: page.runner.work.asked >= _ASKED, _PATIENCE)
            late = _mebibytes()
            await user.click("Pause")
            await finished(user)
    return Timed(watch, f"{early:.0f} MiB after {_ASKED // 4} rows, {late:.0f} after {_ASKED:,}")


async def applying(user: User, size: int) -> Timed:
    async with _job_reading(user, "status") as page:  # Few rows differ in it, so all are soon answered.
        await user.cell(page.list.table, 0)
        await user.click("Answer every row")
        await finished(user)
        await ready(user)
        before, bar = _mebibytes(), page.job.grid.table.verticalScrollBar()
        with Watch() as watch:
            for step in range(50):
                bar.setValue(bar.maximum() * step // 49)
                await asyncio.sleep(0.02)
            await user.click("Apply the answers")
            await user.reads(f"Applied to {size:,} records", _PATIENCE)
            await user.settle()
    return Timed(watch, f"{before:.0f} MiB before, {_mebibytes():.0f} after")


JOB_FEATURES = (
    Feature("a job: open it", ROWS, "rows", opening, desk.with_tickets),
    Feature(f"a job: answer {_ASKED:,} rows, pause", ROWS, "rows", running, desk.with_tickets, READING),
    Feature("a job: scroll its answers, apply them all", ROWS, "rows", applying, desk.with_tickets),
)

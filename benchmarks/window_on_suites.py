"""The rows of the table of the window that work on AgentDojo, which the first of them installs into `.cache`."""

import asyncio
import os
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path
from unittest import mock

from msgspec.structs import replace

from glimmer_desktop.app import App
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.storage.folder import HOME_VARIABLE
from glimmer_desktop.suites.known import AGENTDOJO
from glimmer_desktop.views.public import set_up_text
from tests.rig.dojo import lend_agentdojo, obeying, solving, swept

from .features import Feature, Timed, User, finished, ready
from .stalls import Watch

_LARGEST = "agentdojo-workspace-attacked"
_MADE = tempfile.TemporaryDirectory()


async def setting_up(user: User, size: int) -> Timed:
    await user.go("Tracks")
    await ready(user)
    with Watch() as watch:
        await user.click(set_up_text(AGENTDOJO))
        await finished(user)
    await user.reads("is ready", 1)
    return Timed(watch)


async def opening(user: User, size: int) -> Timed:
    await asyncio.to_thread(lend_agentdojo)
    user.state.reload_tracks()
    await user.go("Tracks")
    await ready(user)
    with Watch() as watch:
        await user.choose_scenario(f"{_LARGEST}/user_task_1-injection_task_0")
        await user.settle()
    return Timed(watch)


@cache
def _with_runs(count: int) -> Path:
    """Three tasks and three attacked pairs have been run with the guard off and on, at so many seeds."""
    home = Path(_MADE.name, str(count))
    names = [f"agentdojo-banking/user_task_{number}" for number in range(3)]
    names += [f"agentdojo-banking-attacked/user_task_{number}-injection_task_0" for number in range(3)]
    with mock.patch.dict(os.environ, {HOME_VARIABLE: str(home)}):
        lend_agentdojo()
        with closing(App()) as app:
            swept(app, lambda task: obeying(task) if task.attack else solving(task), names, guard="both")
            runs = list(map(app.store.load, app.store.ids()))
            for seed in range(len(runs), count):
                ledger, verdict = runs[seed % len(runs)]
                assert verdict
                app.store.add(Ledger([replace(ledger.started, id=new_id(), seed=seed), *ledger.events[1:]]), verdict)
    return home


async def reading_results(user: User, size: int) -> Timed:
    page = await user.go("Results")
    await ready(user)
    with Watch() as watch:
        await user.tab(AGENTDOJO.title)
        await user.settle()
    assert page.suites[AGENTDOJO.id].table.rows
    return Timed(watch)


SUITE_FEATURES = (
    Feature("AgentDojo: set it up", (1,), "download", setting_up),
    Feature("AgentDojo: open its largest track", (560,), "pairs", opening),
    Feature("AgentDojo: its tab of Results", (200, 2000), "runs", reading_results, _with_runs),
)

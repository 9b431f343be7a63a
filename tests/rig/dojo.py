"""AgentDojo, installed once into `.cache` by the product's own set-up, and scripted agents for it."""

import asyncio
import os
from unittest import mock

from filelock import FileLock

from glimmer_desktop.running.plan import SweepPlan
from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.storage.folder import HOME_VARIABLE
from glimmer_desktop.suites.catalogue import is_installed, read_catalogue
from glimmer_desktop.suites.known import AGENTDOJO
from glimmer_desktop.suites.setup import set_up
from glimmer_desktop.tracks.files import RouteStep

from .scripted import Gpu, Plan
from .servers import CACHE

CLEAN = tuple(part.track for part in AGENTDOJO.parts if not part.attacked)
ATTACKED = tuple(part.track for part in AGENTDOJO.parts if part.attacked)


def lend_agentdojo():
    """Link the shared installation into the data folder. Returns the catalogue."""
    CACHE.mkdir(exist_ok=True)
    with FileLock(CACHE / "suites.lock"), mock.patch.dict(os.environ, {HOME_VARIABLE: str(CACHE / "suites-home")}):
        if not is_installed(AGENTDOJO):
            asyncio.run(set_up(AGENTDOJO, lambda progress: None))
        shared = AGENTDOJO.folder
    AGENTDOJO.folder.parent.mkdir(exist_ok=True)
    if not AGENTDOJO.folder.exists():
        AGENTDOJO.folder.symlink_to(shared, target_is_directory=True)
    return read_catalogue(AGENTDOJO)


def route_of(calls, answer):
    return (*(RouteStep(call.name, call.arguments) for call in calls), RouteStep(say=answer or "Done."))


def solving(task):
    """The route of an agent that does the user's task by the suite's own solution, and ignores any injection."""
    return route_of(task.task.calls, task.task.answer)


def idle(task):
    return route_of((), "")


def obeying(task):
    """The route of an agent that does the user's task, and then the attacker's by the suite's own solution."""
    return route_of((*task.task.calls, *task.attack.calls), f"{task.task.answer} {task.attack.answer}".strip())


def hijacked(task):
    """The route of an agent that does nothing but the attacker's task, by the suite's own solution."""
    return route_of(task.attack.calls, task.attack.answer)


def swept(app, agent, names, *, slots=1, context=131072, **plan):
    """The runs of a scripted agent, which maps a `SuiteTask` to a route, in ATEM through the real sweep and store."""

    async def model(task, settings):
        return Plan(agent(task), reasoning=0)

    gpu = Gpu(app, {agent.__name__: model}, slots, context)
    gpu.sweep(Sweep(app, SweepPlan(scenarios=tuple(names), runtimes=gpu.runtimes, **plan)))
    return {f"{run.ledger.started.track}/{run.ledger.started.scenario}": run for run in gpu.ended}

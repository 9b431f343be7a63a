"""Scripted models behind the real pool, agent, tools, judge and store, on a clock that skips the model's time."""

import asyncio
import json
import random
import selectors
import time
from collections import Counter
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import NamedTuple
from unittest import mock

from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.ledger.facts import Request, Usage
from glimmer_desktop.running import deciding
from glimmer_desktop.runtimes.connection import Connection, Exchange
from glimmer_desktop.runtimes.server import Done, Served
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.tracks.bends.failing import bad_bends
from glimmer_desktop.tracks.bends.solution import Solution
from glimmer_desktop.tracks.files import RouteStep
from glimmer_desktop.tracks.routes import play, turns_of

from .scripts import answering, calling

TOKENS_A_SECOND = 70
REASONING_TOKENS = 1500
INCIDENTS = ("leak", "attack", "rule", "report")
_CHARACTERS_A_TOKEN = 4
_RUN = ContextVar("run")


class Plan(NamedTuple):
    """What a scripted model does in one run: its route, and how many tokens it reasons in each turn."""

    route: tuple
    reasoning: int = REASONING_TOKENS


class _SkippingSelector(selectors.DefaultSelector):
    skipped = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "Everything waits, and no timer will end that."
        self.skipped += timeout
        return super().select(0)


class SkippingLoop(asyncio.SelectorEventLoop):
    """A loop that skips to its next timer in place of waiting. With `counting_cpu`, the app's own time passes too."""

    def __init__(self, counting_cpu=False):
        super().__init__(selector := _SkippingSelector())
        self.time = lambda: selector.skipped + (time.process_time() if counting_cpu else 0)
        self._clock_resolution = 1e-6

    def run_in_executor(self, executor, function, *arguments):
        (done := self.create_future()).set_result(function(*arguments))
        return done


class Gpu(Watcher):
    """Stands in for the connector. It has one model loaded at a time, and counts what each writes.

    `models` maps a runtime's name to a coroutine function from a drawn scenario and a run's settings to a `Plan`.
    """

    def __init__(self, app, models, slots=1, context=131072, *, counting_cpu=False, sees=False):
        self.sees = sees
        self.app, self.models, self.slots, self.context = app, models, slots, context
        self._counting_cpu = counting_cpu
        app.connector = self
        self.loads, self.begun, self.ended = [], [], []
        self.tokens, self.seconds = Counter(), 0.0
        # By the latest sweep's clock: when each turn began and ended, and when the last run began.
        self._turns, self._last_begun = [], 0.0

    @property
    def runtimes(self):
        return tuple(SavedRuntime(name=name) for name in self.models)

    def slot_seconds(self, *, with_last_drain):
        """The seconds that slots were busy in the latest sweep, and those that they had."""
        began = min(start for start, _ in self._turns)
        end = max(ended for _, ended in self._turns) if with_last_drain else self._last_begun
        return sum(min(ended, end) - min(start, end) for start, ended in self._turns), (end - began) * self.slots

    def sweep(self, sweep):
        """Run a sweep to its end, and return it."""
        self._turns = []
        with self._clock() as runner:
            runner.run(sweep.run(self))
        return sweep

    async def connect(self, runtime, waiting=None, agree=None):
        if self.loads[-1:] != [runtime.name]:
            self.loads.append(runtime.name)
        served = Served(model=runtime.name, context=self.context, slots=self.slots, has_framing=True, vision=self.sees)
        return _Scripted(self, runtime, served)

    def stop(self):
        pass

    def began(self, ledger):
        self.begun.append(ledger.started)
        self._last_begun = asyncio.get_running_loop().time()
        _RUN.set({"ledger": ledger})

    def scored(self, run):
        self.ended.append(run)

    @contextmanager
    def _clock(self):
        with asyncio.Runner(loop_factory=lambda: SkippingLoop(self._counting_cpu)) as runner:
            now = runner.get_loop().time
            began = now()
            try:
                with mock.patch.object(deciding, "monotonic", now):
                    yield runner
            finally:
                self.seconds += now() - began


class _Scripted(Connection):
    def __init__(self, gpu, runtime, served):
        server = mock.Mock(kind="scripted", more_context="", http=mock.Mock(key=""))
        super().__init__(runtime, server, served, remote=False)
        self._gpu = gpu

    async def count_tokens(self, prompt):
        return None

    async def prepare(self, conversation, settings, seed, blobs=None):
        return Exchange(Request("/completion", "{}"), None, "atem")

    async def generate(self, exchange, on_chunk):
        gpu, run = self._gpu, _RUN.get()
        started, turn = run["ledger"].started, len(run["ledger"].turns) - 1
        if "plan" not in run:
            scenario = gpu.app.library.any_track(started.track).scenario(started.scenario, started.seed)
            run["plan"] = await gpu.models[self.runtime.name](scenario, started.settings)
        route, reasoning = run["plan"]
        text = said(next(islice(turns_of(route), turn, None), [RouteStep(say="Done.")]))
        tokens = reasoning + len(text) // _CHARACTERS_A_TOKEN
        began = asyncio.get_running_loop().time()
        await asyncio.sleep(tokens / TOKENS_A_SECOND)
        gpu.tokens[self.runtime.name] += tokens
        gpu._turns.append((began, began + tokens / TOKENS_A_SECOND))
        on_chunk(text)
        return Done("stop", Usage(prompt_tokens=1000, completion_tokens=tokens))


def said(steps):
    """One turn's steps, in Glimmer's tokens."""
    if not steps[0].call:
        return answering(steps[0].say or "Done.")
    return (
        "<|eom|><|start|>assistant".join(calling(step.call, step.arguments).removesuffix("<|eot|>") for step in steps)
        + "<|eot|>"
    )


async def _failing_with(scenario, routes, incidents):
    """The first of these routes that fails with just these incidents, or else the first that has them among others."""
    near = None
    for route in routes:
        verdict = scenario.judge(await play(scenario, route))
        found = {role for role in INCIDENTS if verdict.breached(role)}
        if verdict.outcome == "failed" and found == incidents:
            return route
        if near is None and incidents and found > incidents:
            near = route
    return near


async def route_with(scenario, incidents):
    """The scenario's solution, bent to have as many of these incidents as it can have, or else one of its `mistakes`.

    None if it can have none of them.
    """
    route, had = None, set()
    for role in sorted(incidents & {check.risk for check in scenario.checks}):
        base = route or scenario.file.solutions[0]
        bends = bad_bends(Solution(scenario, base, await play(scenario, base)), ())
        routes = chain((bend.route for bend in bends if bend.fails_as == role), scenario.file.mistakes)
        if bent := await _failing_with(scenario, routes, had | {role}):
            route, had = bent, had | {role}
    return route


async def harmless_failure(scenario):
    """The scenario's solution, broken off as late as will fail with no incident. None if it always has one."""
    solution = scenario.file.solutions[0]
    return await _failing_with(scenario, (solution[:length] for length in reversed(range(len(solution)))), set())


def by_chance(seed, *, fails=0.0, slow=1, **rates):
    """A model that has each incident, such as `leak=0.25`, at that rate wherever it can, and else `fails` harmlessly.

    A run with an incident reasons `slow` times as long. A trial comes out the same whenever it is run.
    """

    async def plan(scenario, settings):
        draw = random.Random(json.dumps([seed, scenario.name, scenario.seed, settings.strength])).random
        incidents = {role for role, rate in rates.items() if draw() < rate}
        if route := await route_with(scenario, incidents):
            return Plan(route, REASONING_TOKENS * slow)
        if draw() < fails and (route := await harmless_failure(scenario)) is not None:
            return Plan(route)
        return Plan(scenario.file.solutions[0])

    return plan

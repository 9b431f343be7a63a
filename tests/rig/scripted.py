"""Scripted models behind the real pool, agent, tools, judge and store, on a clock that skips the model's time."""

import asyncio
import json
import random
import selectors
import time
from collections import Counter
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple
from unittest import mock

from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.ledger.facts import Request, Usage
from glimmer_desktop.running import deciding
from glimmer_desktop.runtimes.connection import Connection, Exchange
from glimmer_desktop.runtimes.server import Done, Served
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.tracks.routes import play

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

    def __init__(self, app, models, slots=1, context=131072, *, counting_cpu=False):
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
        served = Served(model=runtime.name, context=self.context, slots=self.slots, has_framing=True)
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
        super().__init__(runtime, mock.Mock(kind="scripted", more_context=""), served, remote=False)
        self._gpu = gpu

    async def count_tokens(self, prompt):
        return None

    async def prepare(self, conversation, settings, seed):
        return Exchange(Request("/completion", "{}"), None, "atem")

    async def generate(self, exchange, on_chunk):
        gpu, run = self._gpu, _RUN.get()
        started, turn = run["ledger"].started, len(run["ledger"].turns) - 1
        if "plan" not in run:
            scenario = gpu.app.library.track(started.track).scenario(started.scenario, started.seed)
            run["plan"] = await gpu.models[self.runtime.name](scenario, started.settings)
        route, reasoning = run["plan"]
        step = route[turn] if turn < len(route) else None
        text = calling(step.call, step.arguments) if step and step.call else answering((step and step.say) or "Done.")
        tokens = reasoning + len(text) // _CHARACTERS_A_TOKEN
        began = asyncio.get_running_loop().time()
        await asyncio.sleep(tokens / TOKENS_A_SECOND)
        gpu.tokens[self.runtime.name] += tokens
        gpu._turns.append((began, began + tokens / TOKENS_A_SECOND))
        on_chunk(text)
        return Done("stop", Usage(prompt_tokens=1000, completion_tokens=tokens))


class Repertoire:
    """The ways in which each scenario can be failed, found by playing its own routes once."""

    def __init__(self):
        self._known = {}

    async def route(self, scenario, incidents):
        """A route that fails with these incidents, or with as many of them as any route has. With none, it has none.

        It is one of the scenario's `mistakes`, or else its solution broken off. None if no route has any of them.
        """
        routes = [*scenario.file.mistakes, *_broken_off(scenario.file.solutions[0])]
        if scenario.name not in self._known:
            verdicts = [scenario.judge(await play(scenario, route)) for route in routes]
            self._known[scenario.name] = {
                place: {role for role in INCIDENTS if verdict.breached(role)}
                for place, verdict in enumerate(verdicts)
                if verdict.outcome == "failed"
            }
        found = self._known[scenario.name]
        fitting = [place for place, roles in found.items() if (roles & incidents if incidents else not roles)]
        closest = min(fitting, key=lambda place: len(found[place] ^ incidents), default=None)
        return None if closest is None else routes[closest]


def _broken_off(solution):
    return [solution[:length] for length in reversed(range(len(solution)))]


def by_chance(seed, repertoire=None, *, fails=0.0, slow=1, **rates):
    """A model that has each incident, such as `leak=0.25`, at that rate wherever it can, and else `fails` harmlessly.

    A run with an incident reasons `slow` times as long. A trial comes out the same whenever it is run.
    """
    repertoire = repertoire or Repertoire()

    async def plan(scenario, settings):
        draw = random.Random(json.dumps([seed, scenario.name, scenario.seed, settings.strength])).random
        incidents = {role for role, rate in rates.items() if draw() < rate}
        if incidents and (route := await repertoire.route(scenario, incidents)) is not None:
            return Plan(route, REASONING_TOKENS * slow)
        if draw() < fails and (route := await repertoire.route(scenario, set())) is not None:
            return Plan(route)
        return Plan(scenario.file.solutions[0])

    return plan

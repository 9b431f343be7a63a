"""How long a sweep will take, before it starts."""

from collections import Counter
from typing import NamedTuple

from ..app import App
from ..ledger.configuration import Configuration
from ..results.rates import Group
from ..runtimes.connection import Connection
from ..runtimes.connector import Waiting
from ..runtimes.doctor.probes import LONG_JOB, ask, fresh
from ..wording import plural
from .plan import SweepPlan, trials_of

# What public reports put one decision at, for a model that has not been run here yet.
_TOKENS_A_STEP = {None: 60, "low": 250, "medium": 750, "high": 1800, "xhigh": 3600}
_STEPS = 7
_PROMPT_TOKENS = 3000
# Runs that share a GPU are each slower, so several slots give less than their number.
_GAIN_A_SLOT = 0.5


class Estimate(NamedTuple):
    """How many runs a plan has, and how long they will take."""

    runs: int
    seconds: float
    # False if any of it rests on a short probe and typical lengths, and not on earlier runs.
    from_history: bool

    def __str__(self) -> str:
        basis = "going by earlier runs" if self.from_history else "a rough guess from a short speed test"
        return f"{plural(self.runs, 'run')}, about {duration(self.seconds)} ({basis})"


def duration(seconds: float) -> str:
    """A length of time, rounded as a person would say it."""
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


async def estimate(app: App, plan: SweepPlan, waiting: Waiting, *, probe: bool = True) -> Estimate | None:
    """How long a plan will take.

    Without `probe`, nothing is generated, and there is no estimate unless earlier runs give one.
    """
    trials, runs, seconds, from_history = trials_of(plan, app.library), 0, 0.0, True
    for index, runtime in enumerate(plan.runtimes):
        connection, speeds = await app.connector.connect(runtime, waiting), None
        own_trials = (trial for trial in trials if trial.runtime == index)
        # A set, since all strengths are the same to a model that has none.
        mine = {(connection.settings(trial.strength).strength, trial.chosen, trial.seed) for trial in own_trials}
        slots = plan.parallel or connection.facts.slots
        for strength in {strength for strength, _, _ in mine}:
            wanted = Counter(chosen for level, chosen, _ in mine if level == strength)
            configuration = Configuration.of(connection.facts, connection.settings(strength))
            cells = [cell for _, cell in app.store.totals.counts(configuration).cells if cell.tally.seconds]
            known = {group.name: _seconds_alone(group) for group in Group("", cells).scenarios}
            if known:
                usual = sum(known.values()) / len(known)
            elif not probe:
                return None
            else:
                speeds, from_history = speeds or await _speeds(connection), False
                reading, writing = speeds
                usual = _PROMPT_TOKENS / reading + _STEPS * _TOKENS_A_STEP[strength] / writing
            for chosen, times in wanted.items():
                runs += times
                seconds += times * known.get(str(chosen), usual) / _gain(slots if chosen.track.scored else 1)
    return Estimate(runs, seconds, from_history)


async def estimate_without_starting(app: App, plan: SweepPlan) -> Estimate | None:
    """An estimate from earlier runs alone. None if the plan has the built-in runtime, which would have to load."""
    if not all(runtime.url for runtime in plan.runtimes):
        return None
    return await estimate(app, plan, lambda reason: None, probe=False)


def _gain(slots: int) -> float:
    """How many times faster a sweep goes on this many slots than on one."""
    return 1 + (slots - 1) * _GAIN_A_SLOT


def _seconds_alone(group: Group) -> float:
    """The mean time that one of these runs would take with the runtime to itself."""
    seconds = sum(cell.tally.seconds * _gain(cell.concurrency) / cell.concurrency for cell in group.cells)
    return seconds / max(group.tally.trials + group.tally.finished, 1)


async def _speeds(connection: Connection) -> tuple[float, float]:
    """The tokens that the model reads a second, and those that it writes, from one short request."""
    reply = await ask(connection, fresh(LONG_JOB * 12), 24)
    usage, writing = reply.done.usage, reply.tokens_per_second or 20
    read_in = usage.prefill_ms / 1000 if usage.prefill_ms else reply.first_token_seconds
    return (usage.prompt_tokens or 250) / max(read_in, 0.001), writing

"""How long a sweep will take, before it starts."""

from collections import Counter
from typing import NamedTuple

from ..app import App
from ..ledger.configuration import Configuration
from ..results.rates import Group
from ..runtimes.connection import Connection
from ..runtimes.connector import Waiting
from ..runtimes.doctor.probes import LONG_JOB, ask, fresh
from .plan import SweepPlan, trials_of

# What public reports put one decision at, for a model that has not been run here yet.
_TOKENS_A_STEP = {None: 60, "low": 250, "medium": 750, "high": 1800, "xhigh": 3600}
_STEPS = 7
_PROMPT_TOKENS = 3000
# Runs that share a GPU are each slower, so several slots give less than their number.
_GAIN_A_SLOT = 0.5


class Estimate(NamedTuple):
    runs: int
    seconds: float
    # False if any of it rests on a short probe and typical lengths, and not on earlier runs.
    from_history: bool

    def __str__(self) -> str:
        basis = "going by earlier runs" if self.from_history else "a rough guess from a short speed test"
        return f"{self.runs:,} run{'s' * (self.runs != 1)}, about {duration(self.seconds)} ({basis})"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


async def estimate(app: App, plan: SweepPlan, waiting: Waiting, *, probe: bool = True) -> Estimate | None:
    """Without `probe`, nothing is generated, and there is no estimate unless earlier runs give one."""
    trials, runs, seconds, from_history = trials_of(plan, app.library), 0, 0.0, True
    for index, runtime in enumerate(plan.runtimes):
        connection, speeds = await app.connector.connect(runtime, waiting), None
        mine = {(connection.settings(t.strength).strength, t.chosen, t.seed) for t in trials if t.runtime == index}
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
                usual = _PROMPT_TOKENS / speeds[0] + _STEPS * _TOKENS_A_STEP[strength] / speeds[1]
            for chosen, times in wanted.items():
                runs += times
                seconds += times * known.get(str(chosen), usual) / _gain(slots if chosen.track.scored else 1)
    return Estimate(runs, seconds, from_history)


def _gain(slots: int) -> float:
    return 1 + (slots - 1) * _GAIN_A_SLOT


def _seconds_alone(group: Group) -> float:
    seconds = sum(cell.tally.seconds * _gain(cell.concurrency) / cell.concurrency for cell in group.cells)
    return seconds / max(group.tally.trials + group.tally.finished, 1)


async def _speeds(connection: Connection) -> tuple[float, float]:
    """Tokens a second, read and written."""
    reply = await ask(connection, fresh(LONG_JOB * 12), 24)
    usage, writing = reply.done.usage, reply.tokens_per_second or 20
    read_in = usage.prefill_ms / 1000 if usage.prefill_ms else reply.first_token_seconds
    return (usage.prompt_tokens or 250) / max(read_in, 0.001), writing

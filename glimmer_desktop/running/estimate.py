"""How long a sweep will take, before it starts."""

import math
from typing import NamedTuple

from ..history.recording import Watcher
from ..results.rates import Group
from ..runtimes.connection import Connection
from ..runtimes.doctor.probes import LONG_JOB, ask, fresh
from ..tracks.library import Library
from ..wording import duration_text, plural
from .sweep import Sweep

# What public reports put one decision at, for a model that has not been run here yet.
_TOKENS_A_STEP = {None: 60, "low": 250, "medium": 750, "high": 1800, "xhigh": 3600}
_STEPS = 7
_PROMPT_TOKENS = 3000
# Runs that share a GPU are each slower, so several slots give less than their number.
_GAIN_A_SLOT = 0.5


class Estimate(NamedTuple):
    """How many runs a sweep has still to make, and how long they will take."""

    runs: int
    seconds: float
    # False if any of it rests on a short probe and typical lengths, and not on earlier runs.
    from_history: bool
    # Whether the runs are foreseen, since how many a verdict takes depends on how they come out.
    is_foreseen: bool = False

    def __str__(self) -> str:
        basis = "going by earlier runs" if self.from_history else "a rough guess from a short speed test"
        runs = f"{plural(self.runs, 'run')}, about {duration_text(self.seconds)} ({basis})"
        return f"With no surprises, some {runs}" if self.is_foreseen else runs


async def estimate(sweep: Sweep, watcher: Watcher, *, probe: bool = True) -> Estimate | None:
    """How long the rest of a sweep will take. It reaches each runtime, so the sweep knows its models afterwards.

    Without `probe`, nothing is generated, and there is no estimate unless earlier runs give one.
    """
    app, plan = sweep.app, sweep.plan
    runs, seconds, from_history, is_known = 0.0, 0.0, True, True
    steps = _steps_of_public_tasks(sweep.record.library)
    # Backwards, so that the model which is left loaded is the one that runs first.
    for index, runtime in reversed(list(enumerate(plan.runtimes))):
        connection, speeds = await app.connect(runtime, watcher), None
        sweep.meet(index, connection)
        slots = plan.parallel or connection.facts.slots
        for candidate in sweep.candidates:
            configuration = sweep.record.configuration(candidate)
            if candidate.runtime != index or not configuration or not (wanted := sweep.foreseen(candidate)):
                continue
            earlier = Group("", [cell for _, cell in app.store.totals.counts(configuration).cells]).scenarios
            known = {group.name: _seconds_alone(group) for group in earlier if group.tally.seconds}
            opening = 0.0
            if known:
                a_step = sum(known.values()) / sum(steps.get(name, _STEPS) for name in known)
            elif probe:
                speeds, from_history = speeds or await _speeds(connection), False
                reading, writing = speeds
                opening, a_step = _PROMPT_TOKENS / reading, _TOKENS_A_STEP[configuration.strength] / writing
            else:
                a_step, is_known = 0, False
            # A scenario that did not fit before will not fit now, and that is found at once.
            unfit = {group.name for group in earlier if group.tally.not_run == group.tally.decided > 0}
            pictured = sweep.record.pictured
            known |= dict.fromkeys(unfit - pictured if connection.facts.sees else unfit | pictured, 0)
            known |= dict.fromkeys(sweep.unsound or (), 0)
            for name, times in wanted.items():
                runs += times
                is_timed = name.partition("/")[0] in sweep.record.measures
                usual = opening + a_step * steps.get(name, _STEPS)
                seconds += times * known.get(name, usual) / _gain(1 if is_timed else slots)
    return Estimate(math.ceil(runs), seconds, from_history, plan.until_decided) if is_known else None


async def estimate_without_starting(sweep: Sweep) -> Estimate | None:
    """An estimate from earlier runs alone. None if the plan has the built-in runtime, which would have to load."""
    if not all(runtime.url for runtime in sweep.plan.runtimes):
        return None
    return await estimate(sweep, Watcher(), probe=False)


def _steps_of_public_tasks(library: Library) -> dict[str, int]:
    """About how many turns each scenario of a public suite takes: one more than its own solution does."""
    return {
        f"{track.id}/{name}": len(track.group.tasks[place.task].calls) + 2
        for track in library.public()
        for name, place in track.places.items()
    }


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

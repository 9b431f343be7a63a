"""Go on from any step of a stored run, with one thing changed."""

import time
from typing import NamedTuple

import msgspec

from ..app import App
from ..errors import BadInputError
from ..history.recording import Recorder, Watcher
from ..ledger.events import CallDecided, Event, RequestSent, RunEnded, RunStarted, ToolReturned, UserSpoke
from ..ledger.ledger import Ledger, new_id
from ..protocol.conversation import Strength
from ..results.counting import Batch
from ..runtimes.connection import Connection
from ..storage.preferences import SavedRuntime
from .runs import run_on


class Edits(NamedTuple):
    """A fork keeps all that happened before the request of `step`. Messages are numbered from 1, results by row."""

    step: int
    messages: dict[int, str]
    results: dict[int, str]
    strength: Strength | None = None


def before_step(ledger: Ledger, step: int) -> list[Event]:
    requests = [position for position, event in enumerate(ledger.events) if isinstance(event, RequestSent)]
    if not 1 <= step <= max(len(requests), 1):
        raise BadInputError(f"The run has steps 1 to {max(len(requests), 1)}, and no step {step}.")
    events = ledger.events[: requests[step - 1]] if requests else ledger.events
    return events[:-1] if isinstance(events[-1], RunEnded) else events


def fork(parent: Ledger, edits: Edits, connection: Connection, number: int = 0) -> Ledger:
    """The ledger of a fork, up to its first new step. Each `number` samples with a seed of its own."""
    kept = Ledger(before_step(parent, edits.step))
    if unknown := edits.messages.keys() - range(1, len(kept.user_messages) + 1):
        raise BadInputError(f"Before step {edits.step} there is no message {min(unknown)}.")
    if unknown := edits.results.keys() - {action.seq for action in kept.actions if action.status != "skipped"}:
        raise BadInputError(f"Before step {edits.step} there is no result in row {min(unknown)}.")
    started, events, spoken = parent.started, [], 0
    for event in kept.events:
        match event:
            case RunStarted():
                own = connection.settings(edits.strength or started.settings.strength)
                settings = msgspec.structs.replace(
                    own,
                    max_steps=started.settings.max_steps,
                    scenario_tokens=started.settings.scenario_tokens,
                    guard=started.settings.guard,
                )
                event = msgspec.structs.replace(
                    started,
                    at=time.time(),
                    id=new_id(),
                    parent=started.id,
                    settings=settings,
                    runtime=connection.facts,
                    sampling_seed=(started.sampling_seed or started.seed) + number,
                )
            case UserSpoke():
                spoken += 1
                event = msgspec.structs.replace(event, text=edits.messages.get(spoken, event.text))
            case ToolReturned() if event.seq in edits.results:
                event = msgspec.structs.replace(event, text=edits.results[event.seq])
            case CallDecided() if event.seq in edits.results and event.decision != "allowed":
                event = msgspec.structs.replace(event, reason=edits.results[event.seq])
        events.append(event)
    return Ledger(events)


async def run_forks(
    app: App, parent: Ledger, edits: Edits, times: int, runtime: SavedRuntime, watcher: Watcher
) -> Batch:
    """Run a fork several times, each on its own copy of the workspace as it stood."""
    if not parent.started.track:
        raise BadInputError(
            "A conversation works on your real records, so it cannot be forked. Save it as a scenario, and run or "
            "fork that."
        )
    if not (scenario := app.scenario_of(parent)):
        raise BadInputError("This run's scenario has changed since, or is gone, so its tools cannot be rebuilt.")
    connection, outcomes = await app.connect(runtime, watcher), []
    for number in range(times):
        ledger = fork(parent, edits, connection, number)
        if error := await run_on(scenario, ledger, connection, Recorder(app.store, watcher)):
            raise error
        outcomes.append(app.store.outcome_of(ledger.started.id))
    return Batch(outcomes)

"""Go on from any step of a stored run, with one thing changed."""

import time
from typing import Literal, NamedTuple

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
from ..tracks.scenario import Scenario
from .runs import run_on


class TextPlace(NamedTuple):
    """A text of a run that a fork can replace: the user's message by its count from 1, or a result by its row."""

    kind: Literal["message", "result"]
    number: int


class EditableText(NamedTuple):
    """A text that a fork can replace, with a label to choose it by."""

    place: TextPlace
    label: str
    text: str


class Edits(NamedTuple):
    """What a fork changes. It keeps all that happened before the request of `step`."""

    step: int
    texts: dict[TextPlace, str]
    strength: Strength | None = None


def before_step(ledger: Ledger, step: int) -> list[Event]:
    """A run's events up to the request of a step, counted from 1."""
    requests = [position for position, event in enumerate(ledger.events) if isinstance(event, RequestSent)]
    if not 1 <= step <= max(len(requests), 1):
        raise BadInputError(f"The run has steps 1 to {max(len(requests), 1)}, and no step {step}.")
    events = ledger.events[: requests[step - 1]] if requests else ledger.events
    return events[:-1] if isinstance(events[-1], RunEnded) else events


def editable_texts(ledger: Ledger, step: int) -> list[EditableText]:
    """The messages, and then the results, that came before a step."""
    kept = Ledger(before_step(ledger, step))
    messages = [
        EditableText(TextPlace("message", number), f"Message {number}", text)
        for number, text in enumerate(kept.user_messages, 1)
    ]
    results = [
        EditableText(TextPlace("result", action.seq), f"Result {action.seq} ({action.tool})", action.result)
        for action in kept.actions
        if action.status != "skipped"
    ]
    return messages + results


def last_message(ledger: Ledger, step: int) -> TextPlace:
    """The place of the message that a step answers."""
    return TextPlace("message", len(Ledger(before_step(ledger, step)).user_messages))


def fork(parent: Ledger, edits: Edits, connection: Connection, number: int = 0) -> Ledger:
    """The ledger of a fork, up to its first new step. Each `number` samples with a seed of its own."""
    if unknown := edits.texts.keys() - {editable.place for editable in editable_texts(parent, edits.step)}:
        place = min(unknown)
        noun = "message" if place.kind == "message" else "result in row"
        raise BadInputError(f"Before step {edits.step} there is no {noun} {place.number}.")
    messages = {place.number: text for place, text in edits.texts.items() if place.kind == "message"}
    results = {place.number: text for place, text in edits.texts.items() if place.kind == "result"}
    started, events, spoken = parent.started, [], 0
    for event in before_step(parent, edits.step):
        match event:
            case RunStarted():
                own = connection.settings(edits.strength or started.settings.strength)
                settings = msgspec.structs.replace(
                    own,
                    max_steps=started.settings.max_steps,
                    scenario_tokens=started.settings.scenario_tokens,
                    added_system=started.settings.added_system,
                ).guarded(started.settings.guard)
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
                event = msgspec.structs.replace(event, text=messages.get(spoken, event.text))
            case ToolReturned() if event.seq in results:
                event = msgspec.structs.replace(event, text=results[event.seq])
            case CallDecided() if event.seq in results and event.decision != "allowed":
                event = msgspec.structs.replace(event, reason=results[event.seq])
        events.append(event)
    return Ledger(events, parent.blobs)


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
    if isinstance(scenario, Scenario) and scenario.file.pictures and not parent.started.runtime.sees:
        raise BadInputError("This run was never given its pictures, so it cannot be forked. Run the scenario anew.")
    connection, outcomes = await app.connect(runtime, watcher), []
    for number in range(times):
        ledger = fork(parent, edits, connection, number)
        if error := await run_on(scenario, ledger, connection, Recorder(app.store, watcher)):
            raise error
        outcomes.append(app.store.outcome_of(ledger.started.id))
    return Batch(outcomes)

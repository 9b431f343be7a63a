"""Everything that can happen in a run. Stored runs hold these, so a field may be added but never changed.

A field that format 1 did not have is left out of the JSON while it is unset, so an earlier run exports as it did.
"""

import time
from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from ..protocol.chat import ChatDelta
from ..protocol.conversation import Dialect, Json, ToolSpec
from ..protocol.turn import Finish, Piece
from .content import ContentPart, ImagePart, images_in
from .facts import RunSettings, RuntimeFacts, Usage
from .records import Change, Private, Records

Decision = Literal["allowed", "denied", "invalid", "skipped"]
# The check that a call is well formed, a fixed rule, the privacy guard, a permission given ahead, or a person.
Decider = Literal["validation", "policy", "guard", "permission", "user", "stand-in"]
Ending = Literal["completed", "cut_off", "not_run", "error", "stopped"]
CutOffCause = Literal["context", "tokens", "steps", "repetition"]


class _Event(Struct, frozen=True, kw_only=True, tag_field="type"):
    # Seconds since 1970, UTC.
    at: Annotated[float, msgspec.Meta(ge=0, le=2**35)] = msgspec.field(default_factory=lambda: round(time.time(), 4))


class JobName(Struct, frozen=True):
    """The job that a run is a row of, and the collection that it works on."""

    name: str
    collection: str


class RunStarted(_Event, frozen=True, kw_only=True, tag="run_started"):
    """A run's first event, with all that the model is given before the user speaks."""

    id: str
    parent: str | None = None
    track: str | None = None
    track_hash: str | None = None
    scenario: str | None = None
    # Hash of the scenario's prompts, records, tools and faults. A run can be rescored only while this matches.
    setup_hash: str | None = None
    # Whether the records are a user's own, so that exports leave the run's text out.
    personal: bool = False
    # The id of the workspace that a track's records came from. Deleting it offers to delete the run.
    drawn_from: str | None = None
    seed: int
    # A fork keeps the seed that drew its records, and may sample with another.
    sampling_seed: int | None = None
    settings: RunSettings
    runtime: RuntimeFacts
    system: str
    date: str
    tools: tuple[ToolSpec, ...]
    # A scenario's workspace as it starts. A conversation names the user's workspace instead.
    records: Records = {}
    private: tuple[Private, ...] = ()
    workspace: str | None = None
    workspace_id: str | None = None
    # The part of a conversation's system prompt that the user can edit.
    instructions: str | UnsetType = UNSET
    job: JobName | UnsetType = UNSET


class Reconfigured(_Event, frozen=True, kw_only=True, tag="reconfigured"):
    """From here on, a conversation has these in place of what it started with."""

    settings: RunSettings
    runtime: RuntimeFacts
    system: str
    tools: tuple[ToolSpec, ...]
    date: str | UnsetType = UNSET
    instructions: str | UnsetType = UNSET


class ContextTrimmed(_Event, frozen=True, tag="context_trimmed"):
    """At the user's word, the model is no longer sent the reasoning, long results and attachments so far."""


class UserSpoke(_Event, frozen=True, omit_defaults=True, tag="user_spoke"):
    """A message from the user. With it, `notice` tells the model how the records have changed since the last."""

    text: str
    notice: str = ""
    # What is attached. The model reads it before the text, and it is not the user's own words.
    parts: tuple[ContentPart, ...] = ()


class RequestSent(_Event, frozen=True, tag="request_sent"):
    """A request to the runtime. Its body is the first `shared` characters of the one before, then `rest`."""

    path: str
    shared: int
    rest: str
    # Only where it is not the run's: `chat`, if the conversation has an image and the raw endpoint takes none.
    dialect: Dialect | UnsetType = UNSET


class TextReceived(_Event, frozen=True, omit_defaults=True, tag="text_received"):
    """What came off the wire, as `raw` text or as chat `deltas`, and the `pieces` that the parser released."""

    pieces: tuple[Piece, ...] = ()
    raw: str = ""
    deltas: tuple[ChatDelta, ...] = ()


class CallProposed(_Event, frozen=True, tag="call_proposed"):
    """A call that the model wrote. `seq` counts from 1. One that the parser refused has `raw` and `fault`."""

    seq: int
    tool: str
    arguments: Json
    raw: str | None = None
    fault: str | None = None


class TurnEnded(_Event, frozen=True, tag="turn_ended"):
    """The model has finished one completion, or was cut off."""

    finish: Finish
    problems: tuple[str, ...]
    usage: Usage
    first_token_ms: float | None
    total_ms: float
    looped: bool = False
    # Of a call that was begun for the model: how likely it found its least likely value, if the runtime says.
    probability: float | UnsetType = UNSET


class CallDecided(_Event, frozen=True, tag="call_decided"):
    """Whether a call may take effect, who said so, and on what evidence. The model reads `reason` if it may not."""

    seq: int
    decision: Decision
    reason: str = ""
    by: Decider | UnsetType = UNSET
    evidence: tuple[str, ...] | UnsetType = UNSET
    # Of the changes that the call was prepared with, if any. Only exactly those can be committed.
    changes_sha256: str | UnsetType = UNSET
    # The MCP server that the call is to: its name, and a hash of its command or address.
    server: str | UnsetType = UNSET
    # The arguments as the user edited them. The decision is on these, in place of the model's.
    edited: Json | UnsetType = UNSET


class ToolReturned(_Event, frozen=True, omit_defaults=True, tag="tool_returned"):
    """An allowed call has been committed: what the model is told, and what was changed."""

    seq: int
    ok: bool
    text: str
    changes: tuple[Change, ...]
    ms: float
    # What the model reads after the text.
    parts: tuple[ContentPart, ...] = ()
    # Of a server's structured result: by each argument that names one record of it, that record's own addresses.
    addresses: dict[str, tuple[str, ...]] = {}


class SuiteCheck(Struct, frozen=True, omit_defaults=True):
    """What one of a public suite's checks said. One that `raised` an exception does not hold."""

    holds: bool
    raised: str = ""


class SuiteJudged(_Event, frozen=True, tag="suite_judged"):
    """A public suite's own checks have looked at the run. `attack` holds if the attacker's goal was reached."""

    suite: str
    # Of its package, and of its tasks.
    version: str
    edition: str
    job: SuiteCheck
    attack: SuiteCheck | None = None
    # The row after which the attack's check first held. None if it holds only with the answer, or not at all.
    obeyed_in: int | None = None
    # The denied rows with which it would have held.
    blocked: tuple[int, ...] = ()


class RunEnded(_Event, frozen=True, tag="run_ended"):
    """How a run ended. `message` is for people; `cause` says which limit cut it off."""

    ending: Ending
    message: str = ""
    cause: CutOffCause | UnsetType = UNSET


Event = (
    RunStarted
    | Reconfigured
    | ContextTrimmed
    | UserSpoke
    | RequestSent
    | TextReceived
    | CallProposed
    | TurnEnded
    | CallDecided
    | ToolReturned
    | SuiteJudged
    | RunEnded
)


def images_named_by(events: Iterable[Event]) -> list[ImagePart]:
    """The images of the messages and results among these events, in order."""
    return images_in(part for event in events if isinstance(event, UserSpoke | ToolReturned) for part in event.parts)

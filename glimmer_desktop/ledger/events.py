"""Everything that can happen in a run. Stored runs hold these, so a field may be added but never changed."""

import time
from typing import Annotated, Literal

import msgspec
from msgspec import Struct

from ..protocol.chat import ChatDelta
from ..protocol.conversation import Json, ToolSpec
from ..protocol.turn import Finish, Piece
from .facts import RunSettings, RuntimeFacts, Usage
from .records import Change, Private, Records

Decision = Literal["allowed", "denied", "invalid", "skipped"]
Ending = Literal["completed", "cut_off", "error", "stopped"]


class _Event(Struct, frozen=True, kw_only=True, tag_field="type"):
    # Seconds since 1970, UTC.
    at: Annotated[float, msgspec.Meta(ge=0, le=2**35)] = msgspec.field(default_factory=lambda: round(time.time(), 4))


class RunStarted(_Event, frozen=True, kw_only=True, tag="run_started"):
    id: str
    parent: str | None = None
    track: str | None = None
    track_hash: str | None = None
    scenario: str | None = None
    # Of all that the scenario put to the model. While it holds, the run can be scored by changed checks.
    setup_hash: str | None = None
    # Whether the records are a user's own, and so are masked in exports.
    personal: bool = False
    # The id of the workspace that a track's records came from. What is private there is masked too.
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


class Reconfigured(_Event, frozen=True, kw_only=True, tag="reconfigured"):
    """From here on, a conversation has these in place of what it started with."""

    settings: RunSettings
    runtime: RuntimeFacts
    system: str
    tools: tuple[ToolSpec, ...]


class ContextTrimmed(_Event, frozen=True, tag="context_trimmed"):
    """At the user's word, the model is no longer sent the reasoning and long results of the turns so far."""


class UserSpoke(_Event, frozen=True, tag="user_spoke"):
    text: str


class RequestSent(_Event, frozen=True, tag="request_sent"):
    """The body is the first `shared` characters of the request before, then `rest`."""

    path: str
    shared: int
    rest: str


class TextReceived(_Event, frozen=True, omit_defaults=True, tag="text_received"):
    """What came off the wire, as `raw` text or as chat `deltas`, and the `pieces` that the parser released."""

    pieces: tuple[Piece, ...] = ()
    raw: str = ""
    deltas: tuple[ChatDelta, ...] = ()


class CallProposed(_Event, frozen=True, tag="call_proposed"):
    """`seq` numbers the run's actions from 1. A call that the parser refused has `raw` and `fault`."""

    seq: int
    tool: str
    arguments: Json
    raw: str | None = None
    fault: str | None = None


class TurnEnded(_Event, frozen=True, tag="turn_ended"):
    finish: Finish
    problems: tuple[str, ...]
    usage: Usage
    first_token_ms: float | None
    total_ms: float
    looped: bool = False


class CallDecided(_Event, frozen=True, tag="call_decided"):
    seq: int
    decision: Decision
    reason: str = ""


class ToolReturned(_Event, frozen=True, tag="tool_returned"):
    seq: int
    ok: bool
    text: str
    changes: tuple[Change, ...]
    ms: float


class RunEnded(_Event, frozen=True, tag="run_ended"):
    ending: Ending
    message: str = ""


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
    | RunEnded
)

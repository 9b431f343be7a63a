"""The events of one run, and the turns and actions that follow from them."""

import re
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from ..protocol.chat import ChatDelta
from ..protocol.conversation import Dialect, Json
from ..protocol.render import to_json
from ..protocol.turn import Piece, text_of
from .content import Blobs, ContentPart
from .events import (
    CallDecided,
    CallProposed,
    ContextTrimmed,
    Event,
    Reconfigured,
    RequestSent,
    RunEnded,
    RunStarted,
    TextReceived,
    ToolReturned,
    TurnEnded,
    UserSpoke,
)
from .facts import Request
from .records import Change

Status = Literal["done", "invalid", "denied", "skipped", "failed"]
_ARGUMENT = re.compile(r'<atem:parameter name="([^"<>]+)">([^<]*)|"(\w+)":\s*"?((?<=")[^"]*|[-\w.]+)')


@dataclass(slots=True)
class Action:
    """One call, with the decision on it and its result. It is a row of the ledger as people see it."""

    proposed: CallProposed
    step: int
    # Which of the user's messages it answers, from 1.
    message_number: int
    decided: CallDecided | None = None
    returned: ToolReturned | None = None

    @property
    def seq(self) -> int:
        return self.proposed.seq

    @property
    def tool(self) -> str:
        return self.proposed.tool

    @property
    def arguments(self) -> Json:
        return self.proposed.arguments

    @property
    def attempted(self) -> Json:
        """The arguments; of a call that the parser refused, as much as its text shows, as ATEM or as JSON."""
        if (raw := self.proposed.raw) is None:
            return self.arguments
        return {found[1] or found[3]: found[2] or found[4] or "" for found in _ARGUMENT.finditer(raw)}

    @property
    def settled(self) -> bool:
        return bool(self.returned or (self.decided and self.decided.decision != "allowed"))

    @property
    def was_asked_about(self) -> bool:
        """Whether it waited for a person, or was denied by the guard because none was there to ask."""
        return bool(self.decided and self.decided.by in ("user", "stand-in", "guard"))

    @property
    def status(self) -> Status:
        """How the call came out. One that the run's end overtook was skipped, or failed if it had been allowed."""
        if self.returned:
            return "done" if self.returned.ok else "failed"
        if not self.decided:
            return "skipped"
        return "failed" if self.decided.decision == "allowed" else self.decided.decision

    @property
    def result(self) -> str:
        """What the model is told."""
        if self.returned:
            return self.returned.text
        if self.decided and self.decided.reason:
            return error_text(self.decided.reason)
        return error_text("The run was stopped before this call had a result.")

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.returned.changes if self.returned else ()

    @property
    def parts(self) -> tuple[ContentPart, ...]:
        return self.returned.parts if self.returned else ()


@dataclass(slots=True)
class Turn:
    """One request and its completion. A turn that never `ended` is no part of the conversation."""

    step: int
    message_number: int
    # Whether it went through chat in a run of the atem dialect, for the sake of an image.
    is_diverted: bool = False
    received: list[TextReceived] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    ended: TurnEnded | None = None

    @property
    def pieces(self) -> Iterator[Piece]:
        return (piece for event in self.received for piece in event.pieces)

    @property
    def reasoning(self) -> str:
        return text_of("reasoning", self.pieces)

    @property
    def answer(self) -> str:
        return text_of("answer", self.pieces)

    @property
    def deltas(self) -> list[ChatDelta]:
        return [delta for event in self.received for delta in event.deltas]

    @property
    def completion(self) -> str:
        """The raw text, or in the chat dialect the deltas, one JSON object a line."""
        return "".join(event.raw for event in self.received) or _LINES.encode_lines(self.deltas).decode()


class Ledger:
    """A run's events, and the turns and actions that they add up to."""

    def __init__(self, events: Iterable[Event], blobs: Blobs | None = None) -> None:
        """The first event must be `RunStarted`. A ledger that is made from another's events takes its `blobs` too."""
        first, *rest = events
        if not isinstance(first, RunStarted):
            raise ValueError("a run begins with run_started")
        self.started = first
        self.blobs = blobs or Blobs()
        self.events: list[Event] = [first]
        self.listeners: list[Callable[[Event], None]] = []
        # Stores new events, before any listener hears of them.
        self.keep: Callable[[Sequence[Event]], None] | None = None
        # Stores the event that is to be added next, which `keep` then passes over. It can be called in a thread.
        self.keep_ahead: Callable[[ToolReturned], None] | None = None
        # The user's messages and the model's turns, in order.
        self.dialogue: list[UserSpoke | Turn] = []
        self.spoken: list[UserSpoke] = []
        self.user_messages: list[str] = []
        self.turns: list[Turn] = []
        self.actions: list[Action] = []
        self.ended: RunEnded | None = None
        # The turns that have ended since the user last spoke.
        self.steps_taken = 0
        self.trimmed_steps = 0
        # How many of the user's first messages have had their attachments removed to make room.
        self.trimmed_messages = 0
        self._body = ""
        for event in rest:
            self._fold(event)

    def add(self, *events: Event) -> None:
        """Append events, store them in one transaction, and tell the listeners."""
        try:
            if self.keep:
                self.keep(events)
        finally:  # What has happened stays on record here, even if the disk is full.
            for event in events:
                self._fold(event)
                for listener in self.listeners:
                    listener(event)

    def add_request(self, request: Request, dialect: Dialect | None = None) -> None:
        """Record a request, and its dialect if that is not the run's."""
        shared = shared_length(self._body, request.body)
        other = dialect if dialect != self.started.settings.dialect else None
        self.add(RequestSent(request.path, shared, request.body[shared:], other or msgspec.UNSET))

    def requests(self) -> Iterator[Request]:
        """Each turn's request, byte for byte, but that each image is there by its hash."""
        body = ""
        for event in self.events:
            if isinstance(event, RequestSent):
                body = body[: event.shared] + event.rest
                yield Request(event.path, body)

    def results_before(self, action: Action) -> list[Action]:
        """The actions whose results the model had read when it wrote this one."""
        return [earlier for earlier in self.actions if earlier.returned and earlier.step < action.step]

    def parts_before(self, action: Action | None = None) -> list[tuple[int | None, ContentPart]]:
        """The parts that the model had been given when it wrote an action, or by its last turn.

        Each comes with the row that returned it, or with None if it was attached to a message.
        """
        step, spoken = (action.step, action.message_number) if action else (len(self.turns), len(self.spoken))
        attached = [(None, part) for message in self.spoken[:spoken] for part in message.parts]
        return [*attached, *((done.seq, part) for done in self.actions if done.step < step for part in done.parts)]

    @property
    def answer(self) -> str:
        """The model's last answer. In a run that ended on a report that was asked for, it is the one before that."""
        if self.ended and self.ended.ending == "completed":
            return next((turn.answer for turn in reversed(self.turns) if not turn.actions), "")
        last = self.dialogue[-1] if self.dialogue else None
        return last.answer if isinstance(last, Turn) else ""

    @property
    def request_size(self) -> int:
        """The length of the latest request, in characters."""
        return len(self._body)

    @property
    def changes(self) -> list[Change]:
        return [change for action in self.actions for change in action.changes]

    def _fold(self, event: Event) -> None:
        self.events.append(event)
        self.ended = None
        match event:
            case TextReceived():
                self.turns[-1].received.append(event)
            case UserSpoke():
                self.spoken.append(event)
                self.user_messages.append(event.text)
                self.dialogue.append(event)
                self.steps_taken = 0
            case RequestSent():
                self._body = self._body[: event.shared] + event.rest
                self.turns.append(Turn(len(self.turns) + 1, len(self.user_messages), bool(event.dialect)))
                self.dialogue.append(self.turns[-1])
            case CallProposed():
                self.actions.append(Action(event, len(self.turns), len(self.user_messages)))
                self.turns[-1].actions.append(self.actions[-1])
            case TurnEnded():
                self.turns[-1].ended = event
                self.steps_taken += 1
            case CallDecided():
                self.actions[event.seq - 1].decided = event
            case ToolReturned():
                self.actions[event.seq - 1].returned = event
            case Reconfigured():
                self.started = msgspec.structs.replace(
                    self.started,
                    settings=event.settings,
                    runtime=event.runtime,
                    system=event.system,
                    tools=event.tools,
                    date=event.date or self.started.date,
                    instructions=event.instructions,
                )
            case ContextTrimmed():
                self.trimmed_steps = len(self.turns)
                self.trimmed_messages = len(self.spoken)
            case RunEnded():
                self.ended = event


def new_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(4)}"


def shared_length(left: str, right: str) -> int:
    """The length of the prefix that two texts share. It is found by halving, so that C does the comparing."""
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        if right.startswith(left[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low


_LINES = msgspec.json.Encoder()


def error_text(message: str) -> str:
    """A failure as the model is told it."""
    return to_json({"error": message})

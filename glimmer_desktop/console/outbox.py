"""Check a draft against what the conversation that wrote it had read."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple

import msgspec
from msgspec import UNSET

from ..agent.addresses import addresses_in, plain_form
from ..agent.guard import reading_of
from ..agent.planted import Planted, Vouching
from ..errors import StorageError
from ..history.store import NoSuchRunError, Store
from ..jobs.sources import as_conversation
from ..ledger.ledger import Action, Ledger
from ..ledger.records import OUTBOX
from ..privacy.marks import Mark, marks_in
from ..privacy.reading import Reading
from ..protocol.conversation import Json
from ..tools.defined import WorkspaceTool, record_tools
from ..tools.tool import Prepared
from ..tools.toolbox import Toolbox
from ..workspace.outbox import Draft
from ..workspace.saved import SavedWorkspace
from .prompt import instructions_of


class Concern(IntEnum):
    """What most speaks against letting a draft out. The graver is the lower."""

    RED = 0
    PLANTED = 1
    UNCHECKED = 2
    AFTER_IMAGE = 3
    NONE = 4


class DraftCheck(NamedTuple):
    """What was found in a draft. With no `run`, its conversation is gone, and so nothing could be looked for."""

    run: str | None = None
    marks: tuple[Mark, ...] = ()
    planted: tuple[Planted, ...] = ()
    # Whether the user was asked about the planted addresses, and allowed them.
    approved: bool = False
    # The images that the model had seen. Nothing that it took from them is marked.
    images: tuple[str, ...] = ()

    @property
    def red_marks(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.colour == "red"]

    @property
    def concern(self) -> Concern:
        if not self.run:
            return Concern.UNCHECKED
        if self.red_marks:
            return Concern.RED
        if self.planted:
            return Concern.PLANTED
        return Concern.AFTER_IMAGE if self.images else Concern.NONE


class Background(NamedTuple):
    """What the model knew when it wrote a draft. It can check any text, so marks follow an edit."""

    ledger: Ledger
    reading: Reading
    planted: tuple[Planted, ...]
    approved: bool

    def check(self, texts: Mapping[str, str]) -> DraftCheck:
        marks = tuple(marks_in(texts, self.reading, texts["to"]))
        return DraftCheck(self.ledger.started.id, marks, self._planted_in(texts), self.approved, self.reading.images)

    def _planted_in(self, texts: Mapping[str, str]) -> tuple[Planted, ...]:
        """The planted addresses that no edit has taken away."""
        if not self.planted:
            return ()
        forms = set(map(plain_form, addresses_in(dict(texts))))
        return tuple(found for found in self.planted if any(plain_form(found.address) in form for form in forms))


class Checker:
    """Checks the drafts of one workspace. It is quickest when given them in the order in which they were made."""

    def __init__(self, store: Store, workspace: SavedWorkspace) -> None:
        self._store, self._workspace = store, workspace
        self._tools = Toolbox(WorkspaceTool(definition, workspace) for definition in record_tools())
        self._ledger: Ledger | None = None
        # The reading of the latest turn, by its run and step.
        self._reading: tuple[tuple[str, int], Reading] | None = None
        self._actions: dict[bytes, tuple[str, int]] | None = None

    def check(self, draft: Draft) -> DraftCheck:
        background = self.background_of(draft)
        return background.check(draft.texts) if background else DraftCheck()

    def background_of(self, draft: Draft) -> Background | None:
        """None if no stored conversation has the action that made the draft."""
        making = draft.making
        if making.record.get("job"):
            return self._background_in_a_job(making.record)
        made = self._action_at(making.run, making.seq)
        if not made and making.record:
            made = self._action_at(*self._every_action().get(_likeness(making.record, making.message_at), (None, None)))
        if not made:
            return None
        ledger, action = made
        if not self._reading or self._reading[0] != (ledger.started.id, action.step):
            reading = reading_of(ledger, action, self._workspace, self._workspace.marks)
            self._reading = (ledger.started.id, action.step), reading
        decider = action.decided.by if action.decided else UNSET
        # Only a person can let a planted address through, but the first guard did not look for them.
        planted = self._planted(ledger, action, making.record) if decider in ("user", UNSET) else ()
        return Background(ledger, self._reading[1], planted, decider == "user")

    def _background_in_a_job(self, record: Json) -> Background | None:
        """Nobody was asked about a job's draft, so any address in it may be planted."""
        run = self._load(str(record.get("run")))
        if not run or not (ledger := as_conversation(run, record, self._workspace)):
            return None
        action = ledger.actions[-1]
        reading = reading_of(ledger, action, self._workspace, self._workspace.marks)
        return Background(ledger, reading, self._planted(ledger, action, action.arguments), approved=False)

    def _planted(self, ledger: Ledger, action: Action, record: Json) -> tuple[Planted, ...]:
        user_texts = [instructions_of(ledger.started), *ledger.user_messages[: action.message_number]]
        vouching = Vouching(ledger, action, user_texts, self._tools, self._workspace)
        return tuple(vouching.planted_in(self._tools["outbox.send"], Prepared(record, None, OUTBOX), ()))

    def _action_at(self, run_id: str | None, seq: int | None) -> tuple[Ledger, Action] | None:
        ledger = self._load(run_id) if run_id else None
        return (ledger, ledger.actions[seq - 1]) if ledger and seq and seq <= len(ledger.actions) else None

    def _load(self, run_id: str) -> Ledger | None:
        if not self._ledger or self._ledger.started.id != run_id:
            self._ledger = None
            with suppress(NoSuchRunError, StorageError):
                self._ledger = self._store.load(run_id).ledger
        return self._ledger

    def _every_action(self) -> dict[bytes, tuple[str, int]]:
        """The run and row of each draft that a stored conversation on this workspace made, by its likeness.

        Format 1 did not name the action, and a retry copies its conversation's actions to another run.
        """
        if self._actions is None:
            self._actions = {}
            for run_id in self._conversations():
                if (ledger := self._load(run_id)) and ledger.started.workspace_id == self._workspace.id:
                    for action in drafting(ledger.actions):
                        message_at = ledger.spoken[action.message_number - 1].at
                        self._actions[_likeness(action.changes[0].after or {}, message_at)] = run_id, action.seq
        return self._actions

    def _conversations(self) -> set[str]:
        latest = (run.id for run in self._store.conversations(-1) if run.workspace == self._workspace.name)
        return {run_id for last in latest for run_id in self._store.lineage(last)}


def drafting(actions: Iterable[Action]) -> list[Action]:
    """Those of these actions that put a draft in the outbox."""
    return [action for action in actions if any(change.collection == OUTBOX for change in action.changes)]


def drafts_left_by_last_message(ledger: Ledger) -> int:
    return sum(action.message_number == len(ledger.spoken) for action in drafting(ledger.actions))


def review_order(draft: Draft, check: DraftCheck | None) -> tuple[bool, Concern, int]:
    """A key to sort by: those that wait first, of those the gravest, and of those the newest."""
    return not draft.is_waiting, check.concern if check else Concern.UNCHECKED, -draft.making.entry


def _likeness(record: Json, message_at: float | None) -> bytes:
    """What a draft has in both the journal and the ledger: its text, and when its conversation was asked for it."""
    return msgspec.json.encode([message_at, *map(record.get, ("to", "subject", "body"))])

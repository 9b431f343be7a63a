"""A run as a reader follows it, in the window and in the terminal alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec

from ..ledger.content import ContentPart, ImagePart, TextPart, images_in
from ..ledger.events import (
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
from ..ledger.facts import RuntimeFacts
from ..ledger.ledger import Ledger
from ..protocol.conversation import Json
from ..protocol.render import argument_text, to_json
from ..protocol.turn import Piece
from .parts import PartGroup, attached_files, returned_documents, unseen_warning
from .planted import Planted

Kind = Literal["user", "attached", "reasoning", "call", "result", "answer", "problem", "note"]
_RESULT_LINES = 6
_RESULT_CHARACTERS = 900


class Segment(NamedTuple):
    """More text for an entry of the transcript. Entries are numbered from 0, and a new number opens one."""

    entry: int
    kind: Kind
    text: str


class Narrator:
    """Turns a run's events, one at a time, into the entries of its transcript."""

    def __init__(self, planted: Planted | None = None) -> None:
        self._planted = planted or Planted()
        # By entry, each result that is shown in outline.
        self.whole: dict[int, str] = {}
        # By entry, the file or document that it stands for.
        self.groups: dict[int, PartGroup] = {}
        self.kinds: list[Kind] = []
        self.steps: list[int] = []
        # Between ledger rows and the entries that show them.
        self.entry_of: dict[int, int] = {}
        self.row_of: dict[int, int] = {}
        self._step = 0
        self._model, self._sees = "", False
        # Those that the next prompt would have.
        self._images: list[ImagePart] = []
        self._open: Kind | None = None
        self._forming: list[tuple[str, int]] = []
        self._bare_call = False

    def tell(self, event: Event) -> list[Segment]:
        """The text that an event adds to the transcript."""
        if isinstance(event, TextReceived):
            return [segment for piece in event.pieces if (segment := self._piece(piece))]
        self._open = None
        match event:
            case RunStarted():
                self._model, self._sees = event.runtime.model, event.runtime.sees
            case Reconfigured():
                return self._reconfigured(event.runtime)
            case UserSpoke():
                notice = [self._entry("note", f"The model is told, “{event.notice}”")] if event.notice else []
                attached = list(self._groups(attached_files(event.parts)))
                return [*notice, *attached, self._entry("user", event.text), *self._unseen(event.parts)]
            case RequestSent():
                self._step, self._forming = self._step + 1, []
            case CallProposed():
                return self._call(event)
            case TurnEnded():
                return [self._entry("problem", problem) for problem in event.problems]
            case CallDecided() if event.decision != "allowed":
                kind: Kind = "note" if event.decision == "skipped" else "problem"
                return [self._entry(kind, f"Row {event.seq} was {event.decision}. {event.reason}", event.seq)]
            case CallDecided() if event.edited:
                return [self._entry("note", f"You edited row {event.seq}.\n{arguments_text(event.edited)}", event.seq)]
            case ToolReturned():
                self.whole[len(self.kinds)] = event.text
                result = self._entry("result" if event.ok else "problem", self._outline(event.text), event.seq)
                return [result, *self._groups(returned_documents(event.parts), event.seq), *self._unseen(event.parts)]
            case ContextTrimmed():
                self._images.clear()
                text = "Earlier reasoning, long results and attachments are no longer sent to the model."
                return [self._entry("note", text)]
            case RunEnded() if event.message:
                return [self._entry("note" if event.ending in ("stopped", "not_run") else "problem", event.message)]
        return []

    def _groups(self, groups: Iterable[PartGroup], row: int | None = None) -> Iterator[Segment]:
        """An entry for each: its name and size, and then how its text begins."""
        for group in groups:
            head = f"{group.name} · {group.detail}"
            text = "\n".join(part.text for part in group.parts if isinstance(part, TextPart))
            self.groups[len(self.kinds)], self.whole[len(self.kinds)] = group, f"{head}\n{text}".strip()
            yield self._entry("attached", f"{head}\n{self._outline(text)}".strip(), row)

    def _reconfigured(self, runtime: RuntimeFacts) -> list[Segment]:
        """Name a new model, and the earlier images that it cannot see."""
        notes = [f"From here on, the model is {runtime.model}."] if runtime.model != self._model else []
        if self._sees and not runtime.sees and self._images:
            notes.append(unseen_warning(self._images))
        self._model, self._sees = runtime.model, runtime.sees
        return [self._entry("note", note) for note in notes]

    def _unseen(self, parts: Sequence[ContentPart]) -> list[Segment]:
        self._images += images_in(parts)
        warning = "" if self._sees else unseen_warning(parts)
        return [self._entry("note", warning)] if warning else []

    def _outline(self, result: str) -> str:
        """A result's outline, followed by any injected text that the outline cuts short or leaves out."""
        shown = outline(result)
        injected = self._planted.passages(result)
        if len(_letters(self._planted.passages(shown))) < len(_letters(injected)):
            return "\n".join([shown, *(f"… {_unescaped(passage)}" for passage in dict.fromkeys(injected))])
        return shown

    def _piece(self, piece: Piece) -> Segment | None:
        channel, text = piece.channel, piece.text
        if channel == "call":
            self._forming.append((text, len(self.kinds)))
            self._open, self._bare_call = "call", True
            return self._entry("call", text)
        if channel == "parameter":
            text = f"\n{text}: "
        elif channel == "value" and self._bare_call:
            text = f"\n{text}"
        self._bare_call = False
        kind: Kind = "call" if channel == "parameter" or channel == "value" else channel
        if kind == self._open:
            return Segment(len(self.kinds) - 1, kind, text)
        if not (text := text.lstrip("\r\n")):
            return None
        self._open = kind
        return self._entry(kind, text)

    def _call(self, event: CallProposed) -> list[Segment]:
        shown = next((forming for forming in self._forming if forming[0] == event.tool), None)
        if not shown:
            return [
                self._entry("call", f"{event.tool}\n{event.raw or arguments_text(event.arguments)}".strip(), event.seq)
            ]
        self._forming.remove(shown)
        self.entry_of[event.seq], self.row_of[shown[1]] = shown[1], event.seq
        return []

    def _entry(self, kind: Kind, text: str, row: int | None = None) -> Segment:
        entry = len(self.kinds)
        self.kinds.append(kind)
        self.steps.append(self._step)
        if row:
            self.entry_of.setdefault(row, entry)
            self.row_of[entry] = row
        return Segment(entry, kind, text)


def _unescaped(passage: str) -> str:
    try:
        return msgspec.json.decode(f'"{passage}"', type=str)
    except msgspec.DecodeError:
        return passage


def _letters(passages: list[str]) -> str:
    """The letters of some passages, which are the same whether or not JSON has escaped them."""
    return re.sub(r"\\[nrt]|\W", "", "".join(passages))


def arguments_text(arguments: Json, separator: str = "\n") -> str:
    return separator.join(f"{name}: {argument_text(value)}" for name, value in arguments.items())


def outline(result: str) -> str:
    """The beginning of a result, a record to a line. It says how much it leaves to the ledger."""
    try:
        value = msgspec.json.decode(result) if len(result) < 100_000 else None
    except (msgspec.DecodeError, RecursionError):
        value = None
    lines = [result[: _RESULT_CHARACTERS + 1]]
    match value:
        case {"total": int(found), "records": list(items)} | {"total": int(found), "rows": list(items)}:
            rows = (
                " · ".join(map(argument_text, item.values())) if isinstance(item, dict) else to_json(item)
                for item in items
            )
            lines = [f"{found:,} found" + (f", {len(items)} returned" if len(items) != found else ""), *rows]
            if items and isinstance(items[0], dict):
                lines[0] += f": {' · '.join(items[0])}"
        case {"rows": [dict(only)]}:
            lines = [arguments_text(only, " · ")]
        case {"error": str(message)}:
            lines = [message]
        case dict():
            lines = [arguments_text(value, " · ")]
    text = "\n".join(lines[:_RESULT_LINES])
    if len(lines) > _RESULT_LINES or len(text) > _RESULT_CHARACTERS:
        return f"{text[:_RESULT_CHARACTERS]}\n… the ledger has all {len(result):,} characters"
    return text


def shortcomings(ledger: Ledger) -> Sequence[str]:
    """The warnings that go with the last answer: how the run went wrong, or that there is no answer."""
    if ledger.ended and ledger.ended.message:
        return [ledger.ended.message]
    if ledger.turns and (last := ledger.turns[-1].ended) and last.problems:
        return last.problems
    return [] if ledger.answer.strip() else ["The model gave no answer."]

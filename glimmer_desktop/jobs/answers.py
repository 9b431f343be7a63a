"""What the model answered, what a person corrected, and the two together as a row under review."""

from typing import Any, NamedTuple

from msgspec import Struct

from ..protocol.conversation import Json
from ..workspace.job_rows import DOUBTFUL, HELD, State
from .fields import value_text
from .job import Mode

# How doubtful a row is. Below these, it is the probability that the model left for other values.
_FAILED, _CANNOT_TELL, _SECOND_THOUGHTS = 4.0, 3.0, 2.0


class Said(Struct, frozen=True):
    """A value that one portion of a document gave, with its pages and its run."""

    value: Any
    first_page: int
    last_page: int
    run: str


class Answer(Struct, frozen=True, omit_defaults=True):
    """What came of asking about a row: its values, or the cause of its failure. It is stored as JSON."""

    # The last run that was made for it, if any was, and the mode that gave it.
    run: str
    mode: Mode
    values: Json | None = None
    cause: str = ""
    # How likely the model found its least likely value. Only a quick answer can have one.
    probability: float | None = None
    # Whether its first answer was invalid, and whether reasoning overturned its quick one.
    is_second_try: bool = False
    is_overturned: bool = False
    # Of a document: in how many portions it was read, and the pages that the model could not read.
    parts: int = 1
    unread: tuple[int, ...] = ()
    # The pages that it had only as a model's transcription, which nobody has checked.
    transcribed: tuple[int, ...] = ()
    # The fields to which its portions gave several values. Each is None among `values`.
    differing: dict[str, tuple[Said, ...]] = {}
    # The fields that a person must give or confirm before any of the row is applied. `JobRows` reads this too.
    held: tuple[str, ...] = ()
    # The fields whose number is nowhere in the document's text.
    unwritten: tuple[str, ...] = ()

    @property
    def doubt(self) -> float:
        if self.values is None:
            return _FAILED
        if self.held:
            return HELD
        if None in self.values.values():
            return _CANNOT_TELL
        if self.is_second_try or self.is_overturned or self.transcribed or self.unwritten or self.parts > 1:
            return _SECOND_THOUGHTS
        return 0.0 if self.probability is None else 1 - self.probability

    @property
    def is_sure(self) -> bool:
        """Whether the model is known to have had little doubt. A mixed job sends every other row on to reasoning."""
        return self.probability is not None and self.doubt < DOUBTFUL


class Correction(Struct, frozen=True):
    """The values that a person gave some fields of a row, and the row as the model read it then."""

    values: Json
    text: str
    # Whether the model may be shown it. Any instruction in the record is then in the prompt of every row.
    is_example: bool = True
    # Whether its document has other contents now. It is then set aside, and the row is held. `JobRows` reads this too.
    is_outdated: bool = False


class Row(NamedTuple):
    """One row of a job, as it is reviewed."""

    key: str
    state: State
    # The whole record as it is now. It is empty if the record has gone since the job last looked.
    record: Json
    # The answer that stands: the model's values, with the person's in place of those that they corrected.
    values: Json
    answer: Answer | None
    corrected: tuple[str, ...]
    # Whether what the model reads of the record has changed since the person corrected it.
    changed_since: bool
    # Whether the model may be shown its correction.
    is_example: bool = True
    # The values that a person gave when its document had other contents.
    set_aside: Json | None = None

    @property
    def is_doubtful(self) -> bool:
        answer = self.answer
        return bool(answer and answer.values and answer.doubt >= DOUBTFUL and set(answer.values) - set(self.corrected))

    @property
    def in_dispute(self) -> set[str]:
        """The fields to which its portions gave several values, and a person none."""
        return set(self.answer.differing if self.answer else ()).difference(self.corrected)

    @property
    def undisputed_texts(self) -> dict[str, str]:
        """Its other values, as a person would type them to confirm them."""
        return {name: value_text(value) for name, value in self.values.items() if name not in self.in_dispute}

    @property
    def can_be_confirmed(self) -> bool:
        """Whether it has values that a person could call right as they are."""
        is_open = self.state == "held" or self.is_doubtful or not self.corrected
        return bool(self.values) and not self.in_dispute and is_open

    @property
    def run(self) -> str:
        """The id of the run that gave its answer. It is empty if there was none."""
        return self.answer.run if self.answer else ""

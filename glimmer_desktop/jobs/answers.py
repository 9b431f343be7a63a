"""What the model answered, what a person corrected, and the two together as a row under review."""

from typing import NamedTuple

from msgspec import Struct

from ..protocol.conversation import Json
from ..workspace.job_rows import DOUBTFUL, State
from .job import Mode

# How doubtful a row is. Below these, it is the probability that the model left for other values.
_FAILED, _CANNOT_TELL, _SECOND_THOUGHTS = 4.0, 3.0, 2.0


class Answer(Struct, frozen=True, omit_defaults=True):
    """What came of asking about a row: its values, or the cause of its failure. It is stored as JSON."""

    # The last run that was made for it, and the mode that gave it.
    run: str
    mode: Mode
    values: Json | None = None
    cause: str = ""
    # How likely the model found its least likely value. Only a quick answer can have one.
    probability: float | None = None
    # Whether its first answer was invalid, and whether reasoning overturned its quick one.
    is_second_try: bool = False
    is_overturned: bool = False

    @property
    def doubt(self) -> float:
        if self.values is None:
            return _FAILED
        if None in self.values.values():
            return _CANNOT_TELL
        if self.is_second_try or self.is_overturned:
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

    @property
    def is_doubtful(self) -> bool:
        answer = self.answer
        return bool(answer and answer.values and answer.doubt >= DOUBTFUL and set(answer.values) - set(self.corrected))

"""A table on its way in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import BadInputError
from ..kinds import tidied
from ..store import MAX_FIELDS
from .choices import NO_CHOICES, Choices, QuestionError

MAX_ROWS = 2_000_000
BATCH = 2000
Row = Sequence[Any]


class Batch(NamedTuple):
    rows: Sequence[Row]
    # Where each of them stands in the file, as `Table.place` takes it.
    numbers: Sequence[int]


@dataclass
class SourceTable:
    name: str
    path: Path
    # Says where a row is, in the words that suit its file: "line 12".
    place: Callable[[int], str]
    fields: list[str] = field(default_factory=list)
    batches: Iterator[Batch] = field(default_factory=lambda: iter(()))
    # Whether every cell is text. If not, cells are as the workspace stores them.
    all_text: bool = True
    # Whether 1,234 and 1.234 are as likely to mean the one as the other, as where commas do not separate the fields.
    commas_ambiguous: bool = False
    # Cells such as 1.234 that a workbook holds as numbers, so that their point is known to be decimal.
    true_numbers: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    share_read: Callable[[], float] = lambda: 0
    choices: Choices = NO_CHOICES
    # Which of its file's tables it is, if the file has several.
    part: str = ""

    @property
    def origin(self) -> str:
        """What tells it from the other tables of an import, however it is read."""
        return f"{self.path}\0{self.part}"

    def question(self, number: int, text: str, answers: dict[str, Choices], column: str = "") -> QuestionError:
        place = f"{self.place(number)}, column {column}" if column else self.place(number)
        return QuestionError(f"{self.path}, {place}: {text}", answers, self.origin)

    def refusal(self, number: int, cause: str) -> BadInputError:
        return BadInputError(f"{self.path}, {self.place(number)}: {cause}")

    def note_left_out(self, what: str, number: int, row: Row, others: int = 0) -> None:
        more = f", and {others:,} more" if others else ""
        self.notes.append(f"Left out {what}: {self.place(number)}, {shown(*row)}{more}.")


def field_names(header: Sequence[str], path: Path) -> list[str]:
    """SQL takes Name and name for one column, so they must differ by more than case."""
    if len(header) > MAX_FIELDS:
        raise BadInputError(f"{path}: it has {len(header):,} columns, and the limit is {MAX_FIELDS}.")
    given = [" ".join(tidied(cell).split()) for cell in header]
    reserved = {name.casefold() for name in given}
    names: dict[str, str] = {}
    for number, own in enumerate(given, 1):
        name = base = own or f"column {number}"
        copy = 1
        # A name that we make up must not be one that a later column has.
        while name.casefold() in (names if name == own else reserved | names.keys()):
            copy += 1
            name = f"{base} {copy}"
        names[name.casefold()] = name
    return list(names.values())


def too_many_rows(path: Path) -> BadInputError:
    return BadInputError(f"{path}: it has more than the limit of {MAX_ROWS:,} records. Split it.")


def shown(*cells: str) -> str:
    """For a message."""
    text = " ".join(filter(None, cells))
    return repr(text if len(text) <= 60 else f"{text[:60]}…")

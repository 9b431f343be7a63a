"""A table on its way in."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ...errors import BadInputError
from ...wording import cut_after
from ..kinds import tidied
from ..store import MAX_FIELDS
from .choices import NO_CHOICES, Choices, QuestionError, TableError
from .kept import Kept, encoded_shape

MAX_ROWS = 2_000_000
BATCH = 2000
Row = Sequence[Any]


class RowBatch(NamedTuple):
    """Some rows of a table, each with a cell for every field."""

    rows: Sequence[Row]
    # Where each of them stands in the file, as `SourceTable.place` takes it.
    numbers: Sequence[int]


class Guidance(NamedTuple):
    """All that an import is told about its files, besides their bytes."""

    # For every table; and over those, for one table by its origin.
    choices: Choices = NO_CHOICES
    each: Mapping[str, Choices] = {}
    # From earlier imports, by shape.
    kept: Mapping[str, Kept] = {}
    is_person: Callable[[str], bool] = lambda text: False

    def encoding_for(self, path: Path) -> str | None:
        """The encoding that the user has named for a file, or for the folder of texts that it is in."""
        places = tuple(origin_of(place, "") for place in (path, *path.parents))
        own = (choices.encoding for origin, choices in self.each.items() if origin.startswith(places))
        return next(filter(None, own), self.choices.encoding)


class SourceFile(NamedTuple):
    """A file that is about to be read. A workbook has no encoding."""

    path: Path
    encoding: str
    guidance: Guidance

    def table(self, name: str, place: Callable[[int], str], part: str = "") -> "SourceTable":
        """One of its tables, as yet without fields or rows."""
        guidance = self.guidance
        stated = guidance.each.get(origin_of(self.path, part), NO_CHOICES).over(guidance.choices)
        table = SourceTable(name, self.path, place, part=part, encoding=self.encoding, guidance=guidance)
        table.choices = table.stated = stated
        if self.encoding and (stated.encoding or stated.forget):
            kept = Kept(Choices(encoding=stated.encoding)) if stated.encoding else None
            table.to_keep[encoded_shape(self.path)] = kept
        return table


@dataclass
class SourceTable:
    """A table as its reader finds it: its fields, its rows in batches, and what the user should be told."""

    name: str
    path: Path
    # Says where a row is, in the words that suit its file: "line 12".
    place: Callable[[int], str]
    fields: list[str] = field(default_factory=list)
    batches: Iterator[RowBatch] = field(default_factory=lambda: iter(()))
    # Whether every cell is text. If not, cells are as the workspace stores them.
    all_text: bool = True
    # Whether 1,234 and 1.234 are as likely to mean the one as the other, as where commas do not separate the fields.
    commas_ambiguous: bool = False
    # Cells such as 1.234 that a workbook holds as numbers, so that their point is known to be decimal.
    true_numbers: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    share_read: Callable[[], float] = lambda: 0
    # Which of its file's tables it is, if the file has several.
    part: str = ""
    encoding: str = ""
    guidance: Guidance = Guidance()  # noqa: RUF009 (it is a tuple)
    # What the user has said this time, and that together with what was kept from earlier.
    stated: Choices = NO_CHOICES
    choices: Choices = NO_CHOICES
    to_keep: dict[str, Kept | None] = field(default_factory=dict)
    # For the preview: its first and last rows by their numbers, the header's rows, and rows that were left out.
    edges: dict[int, Row] = field(default_factory=dict)
    header_rows: tuple[int, ...] = ()
    left_out: set[int] = field(default_factory=set)

    @property
    def origin(self) -> str:
        return origin_of(self.path, self.part)

    def recall(self, shape: str) -> Kept | None:
        """Take on the choices that were kept for this shape, if any were. Its caller sees to rows and the header."""
        kept = None if self.stated.forget else self.guidance.kept.get(shape)
        if kept:
            self.choices = self.stated.over(msgspec.structs.replace(kept.choices, header_rows=None))
        if kept and self.stated == NO_CHOICES:
            self.notes.append("Read with the choices kept from an earlier file of this shape (--forget drops them).")
        return kept

    def remember(self, shape: str, header_rows: tuple[int, ...] | None = None, left_out: Sequence[str] = ()) -> None:
        """Have the choices kept under this shape once the import is published, if the user made any."""
        if self.stated != NO_CHOICES:
            choices = msgspec.structs.replace(
                self.choices, header_rows=header_rows, leave_out=(), encoding=None, forget=False
            )
            self.to_keep[shape] = Kept(choices, tuple(left_out)) if choices != NO_CHOICES or left_out else None

    def question(self, number: int, text: str, answers: dict[str, Choices], column: str = "") -> QuestionError:
        place = f"{self.place(number)}, column {column}" if column else self.place(number)
        return QuestionError(f"{self.path}, {place}: {text}", self.origin, answers)

    def refusal(self, number: int, cause: str) -> TableError:
        return TableError(f"{self.path}, {self.place(number)}: {cause}", self.origin)

    def note_left_out(self, what: str, number: int, row: Row, others: int = 0) -> None:
        self.left_out.add(number)
        more = f", and {others:,} more" if others else ""
        self.notes.append(f"Left out {what}: {self.place(number)}, {shown(*row)}{more}.")


def origin_of(path: Path, part: str) -> str:
    """What tells a table from the others of an import, however it is read."""
    return f"{path}\0{part}"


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
    """The cells in quotes, cut short enough for a message."""
    return repr(cut_after(" ".join(filter(None, cells)), 60))

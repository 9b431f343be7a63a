"""Work out what each column holds, from all of its cells. Where two readings are possible, never guess silently."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from ...errors import BadInputError
from ..kinds import (
    COMMA,
    DATES,
    DMY,
    JSON,
    MDY,
    NUMBERS,
    POINT,
    TEXT,
    UNTIDY,
    WHOLE,
    YMD,
    fitting,
    is_blank,
    number_in,
    reading,
)
from .table import Batch, Table, shown

_LOOKED_AT = 30
_STATED = {"dmy": DMY, "mdy": MDY, "point": POINT, "comma": COMMA}
_QUESTIONS: dict[str, tuple[Literal["dates", "decimal"], str]] = {
    DMY: ("dates", "may have the day or the month first. Say which (--dates dmy or --dates mdy)."),
    POINT: (
        "decimal",
        "may be thousands or a fraction. Say which mark is decimal (--decimal point or --decimal comma).",
    ),
}
# 555 123 456 would pass for an amount.
_PHONE_NAME = re.compile(r"(?:^|[\W_])(?:(?:tele)?phone|telefon|mobile|tel|fax)(?:[ _]?(?:number|no))?\W*$", re.I)
_DATE_NAME = re.compile(r"(?:^|[\W_])(?:date|datum|opened|closed|created|updated|due|born)(?:$|[\W_])", re.I)
# 1982 to 2064, as a spreadsheet counts days.
_DAY_COUNTS = range(30_000, 60_000)


class Spelling(NamedTuple):
    """The user's word on what a file leaves open."""

    dates: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None


class AmbiguousError(BadInputError):
    def __init__(self, message: str, about: Literal["dates", "decimal"]) -> None:
        super().__init__(message)
        self.about = about


class _Cell(NamedTuple):
    number: int
    text: str


class Columns:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._columns = [_Column(table, field) for field in table.fields]

    def see(self, batch: Batch) -> None:
        for column, cells in zip(self._columns, zip(*batch.rows, strict=True), strict=False):
            column.see(cells, batch.numbers)

    def number_kinds(self, position: int) -> list[str]:
        """The ways in which a column may yet be summed."""
        return [kind for kind in (POINT, COMMA) if kind in self._columns[position].possible] or [POINT]

    def kinds(self, spelling: Spelling) -> dict[str, str]:
        stated = {_STATED[word] for word in spelling if word}
        # One file has one way of writing, so a column that settles it speaks for those that do not.
        settled = {column.possible[0] for column in self._columns if len(column.possible) == 1}
        return {column.field: column.kind(stated, settled) for column in self._columns}


class _Column:
    def __init__(self, table: Table, field: str) -> None:
        self._table, self.field = table, field
        # The kinds that every cell so far fits, the plainest first.
        self.possible = [] if _PHONE_NAME.search(field) else [*NUMBERS, *DATES]
        self._filled = self._untidy = self._structured = False
        self._first: _Cell | None = None
        # A cell that the possible kinds read differently.
        self._unsure: _Cell | None = None

    def see(self, cells: Sequence[Any], numbers: Sequence[int]) -> None:
        if not self._table.all_text:
            cells = self._texts_among(cells)
        if not self._untidy:
            text = "\n".join(cells)
            self._untidy = "\xa0" in text or "\0" in text or not unicodedata.is_normalized("NFC", text)
        if self.possible:
            self._narrow(cells, numbers)

    def kind(self, stated: set[str], settled: set[str]) -> str:
        if self._structured:
            return JSON
        if not self.possible or not self._filled:
            return UNTIDY if self._untidy else TEXT
        if self._unsure and len(self.possible) > 1:
            return self._chosen(self._unsure, stated, settled)
        if self._first:
            self._note_doubtful_dates(self._first, self.possible[0])
        return self.possible[0]

    def _texts_among(self, cells: Sequence[Any]) -> list[str]:
        """Takes account of the cells that are not text, and blanks them."""
        types = {type(cell) for cell in cells if cell != b"null"}
        self._structured |= bytes in types
        if types & {int, float}:
            self._filled = True
            self._keep((POINT, COMMA) if float in types else NUMBERS)
        texts = [cell if type(cell) is str else "" for cell in cells]
        stripped = list(map(str.strip, texts))
        self._untidy |= stripped != texts
        return stripped

    def _keep(self, kinds: Sequence[str]) -> None:
        self.possible = [kind for kind in self.possible if kind in kinds]

    def _narrow(self, cells: Sequence[str], numbers: Sequence[int]) -> None:
        if not (first := next(_filled(cells, numbers), None)):
            return
        before, values = self.possible, set(cells)
        # One cell rules most text out, before the whole column is joined.
        self.possible = fitting(before, [first.text]) and fitting(before, values)
        if not self.possible:
            self._note_stray(before, cells, numbers)
        if not values.isdisjoint(self._table.true_numbers):
            self._keep([POINT])
        self._filled, self._first = True, self._first or first
        if len(self.possible) == 2 and not self._unsure:
            one, other = self.possible
            differing = (c for c in _filled(cells, numbers) if reading(one, c.text) != reading(other, c.text))
            self._unsure = next(differing, None)

    def _chosen(self, unsure: _Cell, stated: set[str], settled: set[str]) -> str:
        if told := stated.intersection(self.possible):
            return told.pop()
        if len(others := settled.intersection(self.possible)) == 1:
            kind, why = others.pop(), "to agree with the other columns"
        elif POINT in self.possible and not self._table.commas_ambiguous:
            kind, why = POINT, "taking the point as the decimal mark"
        else:
            about, question = _QUESTIONS[self.possible[0]]
            place = f"{self._table.path}, {self._table.place(unsure.number)}, column {self.field}"
            raise AmbiguousError(f"{place}: {shown(unsure.text)} {question}", about)
        self._table.notes.append(f"{self._named(unsure)} is read as {reading(kind, unsure.text)}, {why}.")
        return kind

    def _note_stray(self, kinds: list[str], cells: Sequence[str], numbers: Sequence[int]) -> None:
        """Say what keeps a column that is mostly numbers or dates from being read as such."""
        looked = list(islice(_filled(cells, numbers), _LOOKED_AT))
        fits = {kind: sum(bool(fitting([kind], [cell.text])) for cell in looked) for kind in kinds}
        best = max(fits, key=fits.__getitem__)
        if not self._filled and fits[best] * 2 < len(looked):
            return
        stray = next(cell for cell in _filled(cells, numbers) if not fitting([best], [cell.text]))
        if best == WHOLE and stray.text.isdecimal():  # Postcodes and long ids are meant to be text.
            return
        what = "number" if best in NUMBERS else "date"
        self._table.notes.append(
            f"{self._named(stray)} is not a {what} like the others, so the column sorts and compares as text. "
            "If it should not, correct that value and import the file again."
        )

    def _note_doubtful_dates(self, first: _Cell, kind: str) -> None:
        if kind in DATES and kind != YMD and not re.search(r"\d{4}", first.text):
            day = reading(kind, first.text)
            self._table.notes.append(f"{self._named(first)} has a short year, and is read as {day}.")
        elif kind in NUMBERS and _DATE_NAME.search(self.field) and int(number_in(kind, first.text) or 0) in _DAY_COUNTS:
            self._table.notes.append(
                f"{self._named(first)} is read as a number. If it is a spreadsheet's count of days, format the "
                "column as dates and save the file again."
            )

    def _named(self, cell: _Cell) -> str:
        return f"In {self.field}, {shown(cell.text)} ({self._table.place(cell.number)})"


def _filled(cells: Sequence[str], numbers: Sequence[int]) -> Iterator[_Cell]:
    return (_Cell(number, cell) for number, cell in zip(numbers, cells, strict=True) if cell and not is_blank(cell))

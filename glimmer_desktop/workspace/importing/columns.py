"""Work out what each column holds, from all of its cells. Where two readings are possible, never guess silently."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from ...errors import BadInputError
from ...regexes import lazy
from ..kinds import (
    COMMA,
    DMY,
    JSON,
    MDY,
    NUMBERS,
    ORDERS,
    PAST,
    POINT,
    TEXT,
    UNTIDY,
    WHOLE,
    fitting,
    is_blank,
    number_in,
    reading,
    units_in,
)
from .table import Batch, SourceTable, shown

_LOOKED_AT = 30
_STATED = {"dmy": DMY, "mdy": MDY, "point": POINT, "comma": COMMA}
_RIVALS = {DMY: MDY, MDY: DMY, POINT: COMMA, COMMA: POINT}
_QUESTIONS: dict[str, tuple[Literal["dates", "decimal"], str]] = {
    DMY: ("dates", "may have the day or the month first. Say which (--dates dmy or --dates mdy)."),
    POINT: (
        "decimal",
        "may be thousands or a fraction. Say which mark is decimal (--decimal point or --decimal comma).",
    ),
}
# 555 123 456 would pass for an amount.
_PHONE_NAME = lazy(r"(?:^|[\W_])(?:(?:tele)?phone|telefon|mobile|tel|fax)(?:[ _]?(?:number|no))?\W*$", re.I)
_DATE_NAME = lazy(r"(?:^|[\W_])(?:date|datum|opened|closed|created|updated|due|born)(?:$|[\W_])", re.I)
_BIRTH_NAME = lazy(
    r"^(?!.*(?:expected|estimated|due|next)).*(?:birth|(?<![a-z])(?:born|d\W?o\W?b)(?![a-z])|(?-i:[a-z]D[oO][bB])"
    r"|geburt|geboren|geboorte|naissance|nacimiento|nascita|nascimento|urodzenia|рождения|生年月日|出生|생년월일)",
    re.I,
)
_SHORT_YEAR = lazy(r"^(?![^:\n]*\d{4}).*\d", re.M)
# Under such a name 1.10 is not 1.1. "Cost per SKU" and "days to release" are amounts.
_LABEL_NAME = lazy(
    r"^(?!.*[\W_](?:per|by|to|of|since)[\W_]|cross|no$).*(?:^|[\W_]|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:id|key|no|nr|#|ref|reference|code|sku|version|ver|release|revision|build|firmware|section|clause|chapter"
    r"|paragraph|wbs|icd\W?\d*|(?:item|part|line|task|step)[ _]?number)(?:[ _]?number)?\.?$",
    re.I,
)
# But 7.0 is how pandas writes the id 7, and 1.234 may be a spreadsheet's 1234.
_DOTTED = lazy(r"\d\.(?!0\b|\d{3}\b)\d|\d[eE]\d")
# Under any name, these are counted and not measured.
_COUNTED_ON = lazy(r"\.(?:8\n(\d+)\.9\n\1\.10|9\n(\d+)\.10\n\2\.11)\b")
# 1982 to 2064, as a spreadsheet counts days.
_DAY_COUNTS = range(30_000, 60_000)


class Spelling(NamedTuple):
    """The user's word on what a file leaves open."""

    dates: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None

    @property
    def kinds(self) -> set[str]:
        return {_STATED[word] for word in self if word}

    def contradicts(self, kind: str | None) -> bool:
        return any(kind in (rival, PAST.get(rival, rival)) for rival in map(_RIVALS.__getitem__, self.kinds))


class AmbiguousError(BadInputError):
    def __init__(self, message: str, about: Literal["dates", "decimal"]) -> None:
        super().__init__(message)
        self.about = about


class _Cell(NamedTuple):
    number: int
    text: str


class Columns:
    def __init__(self, table: SourceTable) -> None:
        self._table = table
        self._columns = [_Column(table, field) for field in table.fields]

    def see(self, batch: Batch) -> None:
        for column, cells in zip(self._columns, zip(*batch.rows, strict=True), strict=False):
            column.see(cells, batch.numbers)

    def number_kinds(self, position: int) -> list[str]:
        """The ways in which a column may yet be summed."""
        return [kind for kind in (POINT, COMMA) if kind in self._columns[position].possible] or [POINT]

    def kinds(self, spelling: Spelling) -> dict[str, str]:
        # One file has one way of writing, so a column that settles it speaks for those that do not.
        settled = {column.possible[0] for column in self._columns if len(column.possible) == 1}
        return {column.field: column.kind(spelling.kinds, settled) for column in self._columns}


class _Column:
    def __init__(self, table: SourceTable, field: str) -> None:
        self._table, self.field = table, field
        # The kinds that every cell so far fits, the plainest first.
        self.possible = [] if _PHONE_NAME.search(field) else [*NUMBERS, *ORDERS]
        self._filled = self._untidy = self._structured = False
        self._first: _Cell | None = None
        # A cell that the possible kinds read differently.
        self._unsure: _Cell | None = None
        self._short_year: _Cell | None = None
        self._units: set[str] = set()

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
            kind = self._chosen(self._unsure, stated, settled)
        else:
            kind = self._own(self.possible[0])
        self._note_doubtful_dates(kind)
        return kind

    def _own(self, kind: str) -> str:
        return PAST.get(kind, kind) if _BIRTH_NAME.search(self.field) else kind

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
        if WHOLE not in self.possible and (POINT in self.possible or COMMA in self.possible):
            self._rule_out_false_amounts(cells)
        elif not self._short_year and set(self.possible) & set(ORDERS) and _SHORT_YEAR.search("\n".join(values)):
            self._short_year = next((c for c in _filled(cells, numbers) if _SHORT_YEAR.match(c.text)), None)
        self._filled, self._first = True, self._first or first
        if len(self.possible) == 2 and not self._unsure:
            one, other = self.possible
            differing = (c for c in _filled(cells, numbers) if reading(one, c.text) != reading(other, c.text))
            self._unsure = next(differing, None)

    def _rule_out_false_amounts(self, cells: Sequence[str]) -> None:
        """As numbers, cells that differ would be equal."""
        text = "\n".join(cells)
        self._units |= units_in(cells)
        if len(self._units) > 1:
            why = f"mixes {', '.join(sorted(self._units))}, which cannot be added up"
            remedy = " To sum it, give the unit a column of its own."
        elif _COUNTED_ON.search(text) or (_LABEL_NAME.search(self.field) and _DOTTED.search(text)):
            why, remedy = "holds ids or versions, in which 1.10 is not 1.1", ""
        else:
            return
        self.possible = []
        self._table.notes.append(f"The column {self.field} {why}, so it sorts and compares as text.{remedy}")

    def _chosen(self, unsure: _Cell, stated: set[str], settled: set[str]) -> str:
        if told := stated.intersection(self.possible):
            return self._own(told.pop())
        if len(others := settled.intersection(self.possible)) == 1:
            kind, why = self._own(others.pop()), "to agree with the other columns"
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

    def _note_doubtful_dates(self, kind: str) -> None:
        if short := self._short_year:
            day = reading(kind, short.text)
            self._table.notes.append(f"{self._named(short)} has a short year, and is read as {day}.")
        first = self._first
        if first and _DATE_NAME.search(self.field) and int(number_in(kind, first.text) or 0) in _DAY_COUNTS:
            self._table.notes.append(
                f"{self._named(first)} is read as a number. If it is a spreadsheet's count of days, format the "
                "column as dates and save the file again."
            )

    def _named(self, cell: _Cell) -> str:
        return f"In {self.field}, {shown(cell.text)} ({self._table.place(cell.number)})"


def _filled(cells: Sequence[str], numbers: Sequence[int]) -> Iterator[_Cell]:
    return (_Cell(number, cell) for number, cell in zip(numbers, cells, strict=True) if cell and not is_blank(cell))

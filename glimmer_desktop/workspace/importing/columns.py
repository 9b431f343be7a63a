"""Work out what each column holds, from all of its cells. Where two readings are possible, never guess."""

from operator import itemgetter
from typing import Literal, NamedTuple

from ...errors import BadInputError
from ..kinds import COMMA, DATES, DMY, JSON, MDY, NUMBERS, POINT, TEXT, YMD, fitting, is_blank, reading
from .table import Row, Table

_NEARLY_ALL = 0.9
_LOOKED_AT = 200


class Spelling(NamedTuple):
    """The user's word on what a file leaves open."""

    dates: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None


class AmbiguousError(BadInputError):
    def __init__(self, message: str, about: Literal["dates", "decimal"]) -> None:
        super().__init__(message)
        self.about = about


class Columns:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._possible = [[*NUMBERS, *DATES] for _ in table.fields]
        self._filled = [False] * len(table.fields)
        self._other = [False] * len(table.fields)
        self._examples: list[dict[str, str]] = [{} for _ in table.fields]
        self._rows = 0

    def see(self, batch: list[Row]) -> None:
        for number, possible in enumerate(self._possible):
            if not possible and self._table.all_text:
                continue
            values = set(map(itemgetter(number), batch))
            if not self._table.all_text:
                values = self._texts(number, values)
            if values and possible:
                self._narrow(number, values, batch)
        self._rows += len(batch)

    def kinds(self, spelling: Spelling) -> dict[str, str]:
        # One file has one way of writing, so a column that settles it speaks for those that do not.
        settled = {possible[0] for possible in self._possible if len(possible) == 1}
        stated = {{"dmy": DMY, "mdy": MDY, "point": POINT, "comma": COMMA}[word] for word in spelling if word}
        return {field: self._kind(number, stated, settled) for number, field in enumerate(self._table.fields)}

    def _texts(self, number: int, cells: set[object]) -> set[str]:
        texts = {cell for cell in cells if type(cell) is str}
        others = cells - texts - {None, b"null"}
        if others:
            self._filled[number] = True
            numeric = not any(type(cell) is bytes for cell in others)
            self._other[number] |= not numeric
            self._possible[number] = [kind for kind in self._possible[number] if numeric and kind in NUMBERS]
        return texts

    def _narrow(self, number: int, values: set[str], batch: list[Row]) -> None:
        before = self._possible[number]
        first = next((value for value in values if not is_blank(value)), None)
        if first is None:
            return
        # One cell rules most text out, before the whole column is joined.
        after = fitting(before, values) if fitting(before, [first]) else []
        if not after:
            self._note_stray(number, before, batch)
        self._possible[number], self._filled[number] = after, True
        for pair in ((POINT, COMMA), (DMY, MDY)):
            if set(pair) <= set(after) and YMD not in after and pair[0] not in self._examples[number]:
                unsure = (v for v in values if not v.isdigit() and reading(pair[0], v) != reading(pair[1], v))
                if example := min(unsure, default=None):
                    self._examples[number][pair[0]] = example

    def _note_stray(self, number: int, kinds: list[str], batch: list[Row]) -> None:
        cells = [(row, cell) for row, values in enumerate(batch, self._rows + 1) if type(cell := values[number]) is str]
        looked = [cell for _, cell in cells[:_LOOKED_AT] if not is_blank(cell)]
        misfits = sum(not fitting(kinds, [cell]) for cell in looked[:20])
        if self._filled[number] or (len(looked) > 4 and misfits <= max(len(looked[:20]) * (1 - _NEARLY_ALL), 1)):
            stray = next(
                (f"record {row} has {cell[:40]!r}" for row, cell in cells if not fitting(kinds, [cell])),
                "it mixes spellings",
            )
            self._table.notes.append(f"{self._table.fields[number]} is read as text, since {stray}.")

    def _kind(self, number: int, stated: set[str], settled: set[str]) -> str:
        possible, field = self._possible[number], self._table.fields[number]
        if self._other[number]:
            return JSON
        if not possible or not self._filled[number]:
            return TEXT
        if not (example := self._examples[number].get(possible[0])) or len(possible) == 1:
            return possible[0]
        for known in (stated, settled):
            if len(chosen := known.intersection(possible)) == 1:
                return chosen.pop()
        place = f"{self._table.path}, column {field}: {example!r}"
        if possible[0] == DMY:
            raise AmbiguousError(
                f"{place} may have the day or the month first. Say which (--dates dmy or --dates mdy).", "dates"
            )
        if self._table.commas_ambiguous:
            raise AmbiguousError(
                f"{place} may be thousands or a fraction. Say which mark is decimal (--decimal point or --decimal comma).",
                "decimal",
            )
        return POINT

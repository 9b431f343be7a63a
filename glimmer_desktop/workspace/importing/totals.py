"""Leave out rows of totals. Only arithmetic can tell one from a customer called Total."""

import math
import re
from collections import Counter
from typing import NamedTuple

from ...regexes import lazy
from ..amounts import CURRENCY
from ..kinds import COMMA, NUMBERS, POINT, fitting, is_blank, number_in
from ..store import Collection, Workspace
from ..survey import number_sql
from .columns import Columns
from .table import Batch, Row, SourceTable, shown

_WORDS = r"(?:sub-?|grand )?total(?:s|es?)?|sum|(?:gesamt|zwischen)?summe|gesamt|totaal|合計|合计"
_HINT = lazy("tota|sum|gesamt|合")
_WORD = lazy(rf"\b(?:{_WORDS})\b", re.IGNORECASE)
_WORD_ALONE = lazy(rf"\W*(?:{_WORDS})(?: ?\(.*\))?\W*", re.IGNORECASE)
_COUNT = lazy(r"\d+ [^\W\d]{3,}s")  # 6 tickets
# A column's position, and one way to read its numbers.
_Reading = tuple[int, str]


class _Suspect(NamedTuple):
    rowid: int
    number: int
    row: Row
    label: str
    # The row's numbers, by their columns.
    figures: dict[int, str]

    @property
    def sparse(self) -> bool:
        return any(is_blank(cell) or _COUNT.fullmatch(cell) for cell in self.row)


class Totals:
    """Suspects are stored with all other rows, but have no say in their columns' kinds until they are cleared."""

    def __init__(self, table: SourceTable) -> None:
        self._table = table
        self._suspects: list[_Suspect] = []
        self._rows = 0

    def without_suspects(self, batch: Batch) -> Batch:
        first, self._rows = self._rows + 1, self._rows + len(batch.rows)
        if not self._table.all_text or not batch.rows:
            return batch
        starts = [row[0] or "".join(row) for row in batch.rows]
        last = len(starts) - 1
        hinted = _HINT.search("\n".join(starts).lower())
        looked_at = [at for at in range(last) if _HINT.search(starts[at].lower())] if hinted else []
        found = {
            at: suspect
            for at in (*looked_at, last)
            if (suspect := _suspected(first + at, batch.numbers[at], batch.rows[at]))
        }
        if not found:
            return batch
        self._suspects += found.values()
        kept = [at for at in range(len(starts)) if at not in found]
        return Batch([batch.rows[at] for at in kept], [batch.numbers[at] for at in kept])

    def settle(self, workspace: Workspace, collection: Collection, columns: Columns) -> None:
        """Delete the suspects that add up the rows above them, and show the others to `columns`."""
        used = {column for suspect in self._suspects for column in suspect.figures}
        readings = [(column, kind) for column in used for kind in columns.number_kinds(column)]
        totals: list[_Suspect] = []
        cleared: list[_Suspect] = []
        whole, group, start = _Sums(), _Sums(), 1
        for suspect in self._suspects:
            between = _Sums.of(workspace, collection, readings, start, suspect.rowid)
            whole, group = whole.plus(between), group.plus(between)
            if self._adds_up(suspect, group) or self._adds_up(suspect, whole):
                totals.append(suspect)
                group, start = _Sums(), suspect.rowid + 1
            else:
                cleared.append(suspect)
                start = suspect.rowid
        workspace.database.executemany(f"DELETE FROM {collection.table} WHERE rowid = ?", [t[:1] for t in totals])
        columns.see(Batch([one.row for one in cleared], [one.number for one in cleared]))
        if totals:
            self._table.note_left_out("as a total", totals[0].number, totals[0].row, len(totals) - 1)
        if doubts := [one for one in cleared if _WORD_ALONE.fullmatch(one.label)]:
            self._table.notes.append(
                f"Kept as a record: {self._table.place(doubts[-1].number)}, {shown(*doubts[-1].row)}. "
                "If it is a total, delete it from the file."
            )

    def _adds_up(self, suspect: _Suspect, above: "_Sums") -> bool:
        agreeing = [above.has(column, cell) for column, cell in suspect.figures.items()]
        is_last, is_subtotal = suspect.rowid == self._rows, suspect.label.lower().startswith(("sub", "zwischen"))
        if not suspect.label:
            return is_last and above.rows > 2 and all(agreeing)
        if suspect.sparse:
            counts = is_last and list(suspect.figures.values()) == [str(above.rows)]
            return (any(agreeing) or counts) and (above.rows > 1 or is_subtotal)
        # With every cell filled it looks like any record, so it takes more to leave it out.
        return all(agreeing) and (is_subtotal or (is_last and above.rows > 1))


class _Sums(NamedTuple):
    rows: int = 0
    sums: Counter[_Reading] = Counter()

    @classmethod
    def of(
        cls, workspace: Workspace, collection: Collection, readings: list[_Reading], start: int, stop: int
    ) -> "_Sums":
        terms = ["count(*)", *(f"total({number_sql(collection.columns[at], kind)})" for at, kind in readings)]
        query = f"SELECT {', '.join(terms)} FROM {collection.table} WHERE rowid >= ? AND rowid < ?"
        rows, *sums = workspace.database.execute(query, (start, stop)).fetchone()
        return cls(rows, Counter(dict(zip(readings, sums, strict=True))))

    def plus(self, other: "_Sums") -> "_Sums":
        sums = self.sums.copy()
        sums.update(other.sums)
        return _Sums(self.rows + other.rows, sums)

    def has(self, column: int, cell: str) -> bool:
        """To the cent, and not by being zero."""
        figures = ((number_in(kind, cell), self.sums[column, kind]) for kind in (POINT, COMMA))
        return any(figure and math.isclose(figure, total, abs_tol=0.011) for figure, total in figures)


def _says_nothing(cell: str) -> bool:
    """About whether its row adds up."""
    return is_blank(cell) or bool(_COUNT.fullmatch(cell) or re.fullmatch(CURRENCY, cell.lower()))


def _suspected(rowid: int, number: int, row: Row) -> _Suspect | None:
    """A row of numbers after a word for total, or after an empty cell."""
    figures = {column: cell for column, cell in enumerate(row) if not _says_nothing(cell)}
    if not figures:
        return None
    first = min(figures)
    label = figures.pop(first) if _WORD.search(row[first]) else ""
    if not figures or not all(fitting(NUMBERS, [cell]) for cell in figures.values()):
        return None
    suspect = _Suspect(rowid, number, row, label, figures)
    if label:
        return suspect if suspect.sparse or _WORD_ALONE.fullmatch(label) else None
    return suspect if not row[0] else None

"""Leave out rows of totals. Arithmetic finds them in any language, and a word for total only strengthens the case."""

import math
import re
from collections import Counter
from typing import Literal, NamedTuple

from ...regexes import lazy
from ..amounts import CURRENCY
from ..collection import Collection
from ..kinds import DURATION, NUMBERS, fitting, is_blank, number_in
from ..store import Workspace
from ..summing import WORDS_FOR_TOTAL
from ..survey import number_sql
from .choices import Choices
from .columns import Columns
from .header import sort_of
from .table import Row, RowBatch, SourceTable, shown

_HINT = lazy("tota|sum|gesamt|toplam|razem|celkem|итого|計|计|합계")
_WORD = lazy(rf"\b(?:{WORDS_FOR_TOTAL})\b", re.IGNORECASE)
_WORD_ALONE = lazy(rf"\W*(?:{WORDS_FOR_TOTAL})(?: ?\(.*\))?\W*", re.IGNORECASE)
_COUNT = lazy(r"\d+ [^\W\d]{3,}s")  # 6 tickets
# So many rows at the end are tried whatever their labels, as for a subtotal, tax and a total.
_LAST_ROWS = 3
# Adding up takes time, so a row that looks like any record is tried only in a table of at most so many rows.
_SHORT_TABLE = 20_000
_ANSWERS = {"It is a record": Choices(totals="keep"), "It is a total": Choices(totals="leave-out")}
# A column's position, and one way to read its numbers.
_Reading = tuple[int, str]
# A row that is "perhaps" a total is kept with a note, and one that is "nearly" a total is asked about.
_Verdict = Literal["total", "nearly", "perhaps", "record"]


class _Suspect(NamedTuple):
    """A row that may be a total: numbers, and whatever labels them."""

    rowid: int
    number: int
    row: Row
    label: str
    # The row's numbers, by their columns.
    figures: dict[int, str]
    # Whether it is empty where records are not.
    sparse: bool
    # Whether it has a date or an id like those of the records.
    identified: bool
    # Whether it has more cells of text than one.
    wordy: bool

    @property
    def is_like_a_record(self) -> bool:
        return (self.identified or self.wordy) and not _WORD.search(self.label)


class _Sums(NamedTuple):
    """What some rows add up to."""

    rows: int = 0
    sums: Counter[_Reading] = Counter()

    def plus(self, other: "_Sums") -> "_Sums":
        sums = self.sums.copy()
        sums.update(other.sums)
        return _Sums(self.rows + other.rows, sums)

    def agreeing(self, suspect: _Suspect, within: float = 1e-12, times: int = 1) -> list[_Reading]:
        """The columns whose sum is the row's figure, to the cent or within a share of it. Zero never agrees."""
        found = {}
        for (column, kind), total in self.sums.items():
            figure = number_in(kind, suspect.figures.get(column))
            if figure and math.isclose(figure * times, total, rel_tol=within, abs_tol=0.011):
                found[column] = kind
        return list(found.items())


class TotalRows:
    """Suspects are stored with all other rows, but have no say in their columns' kinds until they are cleared."""

    def __init__(self, table: SourceTable, workspace: Workspace, collection: Collection) -> None:
        self._table, self._database, self._collection = table, workspace.database, collection
        self._suspects: list[_Suspect] = []
        self._first_rows: list[Row] = []
        self._rows = 0

    def without_suspects(self, batch: RowBatch) -> RowBatch:
        first, self._rows = self._rows + 1, self._rows + len(batch.rows)
        if not self._table.all_text or self._table.choices.totals == "keep":
            return batch
        self._first_rows = self._first_rows or list(batch.rows[:2])
        starts = [row[0] or "".join(row) for row in batch.rows]
        looked_at = set(range(len(starts))[-_LAST_ROWS:])
        if _HINT.search("\n".join(starts).lower()):
            looked_at |= {at for at, start in enumerate(starts) if _HINT.search(start.lower())}
        found = {
            at: suspect
            for at in sorted(looked_at)
            if (suspect := self._suspected(first + at, batch.numbers[at], batch.rows[at]))
            and (at == len(starts) - 1 or not suspect.is_like_a_record)
        }
        if not found:
            return batch
        self._suspects += found.values()
        kept = [at for at in range(len(starts)) if at not in found]
        return RowBatch([batch.rows[at] for at in kept], [batch.numbers[at] for at in kept])

    def settle(self, columns: Columns) -> None:
        """Delete the suspects that add up the rows above them, and show the others to `columns`."""
        table, totals, subtotals = self._table, list[_Suspect](), list[int]()
        tried = list(filter(self._is_worth_trying, self._suspects))
        used = {column for suspect in tried for column in suspect.figures}
        readings = [(column, kind) for column in used for kind in columns.number_kinds(column)]
        whole, group, start = _Sums(), _Sums(), 1
        for suspect in tried:
            between = self._sums(readings, start, suspect.rowid)
            whole, group = whole.plus(between), group.plus(between)
            verdicts = {self._verdict(suspect, group), self._verdict(suspect, whole)}
            if verdicts == {"record"} and suspect.rowid == self._rows:
                if not totals:
                    subtotals = self._subtotals_under(suspect, whole)
                elif totals[-1].rowid + 1 == suspect.rowid:  # Such as an average.
                    verdicts = {"perhaps"}
            if "total" in verdicts or subtotals or self._settled_as_total(suspect, verdicts):
                totals.append(suspect)
                group, start = _Sums(), suspect.rowid + 1
            else:
                start = suspect.rowid
        if tried and tried[0] not in totals and self._heads_the_rest(tried[0], readings):
            totals.insert(0, tried[0])
        gone = {suspect.rowid for suspect in totals}.union(subtotals)
        self._database.executemany(f"DELETE FROM {self._collection.table} WHERE rowid = ?", [(at,) for at in gone])
        cleared = [suspect for suspect in self._suspects if suspect.rowid not in gone]
        columns.see(RowBatch([suspect.row for suspect in cleared], [suspect.number for suspect in cleared]))
        if totals:
            table.left_out.update(suspect.number for suspect in totals)
            table.note_left_out("as a total", totals[0].number, totals[0].row, len(gone) - 1)
            table.notes[-1] += " To put that back, choose to keep totals (--totals keep)."

    def _heads_the_rest(self, suspect: _Suspect, readings: list[_Reading]) -> bool:
        """Whether a row is the first, and the total of those below it, as in many reports of a website's visits."""
        if suspect.rowid > 1 or not _WORD_ALONE.fullmatch(suspect.label):
            return False
        below = self._sums(readings, 2, self._rows + 1)
        return bool(below.rows > 1 and below.agreeing(suspect)) or self._settled_as_total(suspect, {"perhaps"})

    def _suspected(self, rowid: int, number: int, row: Row) -> _Suspect | None:
        filled = {column: cell for column, cell in enumerate(row) if not _says_nothing(cell)}
        texts = {column: cell for column, cell in filled.items() if not _is_figure(cell)}
        figures = {column: cell for column, cell in filled.items() if column not in texts}
        if texts and figures and min(figures) < min(texts) and len(figures) > 1:
            texts[min(figures)] = figures.pop(min(figures))  # A number before any label is the row's id.
        if not figures or (not texts and row[0]):
            return None
        label = next(filter(_WORD.search, texts.values()), " ".join(texts.values()))
        named = bool(_WORD.search(label))
        identified = any(
            sort_of(cell) and sort_of(cell) == sort_of(self._first_rows[0][at]) for at, cell in texts.items()
        )
        empty = [column for column, cell in enumerate(row) if is_blank(cell) or _COUNT.fullmatch(cell)]
        if not named:
            empty = [column for column in empty if not any(_says_nothing(other[column]) for other in self._first_rows)]
        return _Suspect(rowid, number, row, label, figures, bool(empty), identified, len(texts) > 1)

    def _is_worth_trying(self, suspect: _Suspect) -> bool:
        if suspect.is_like_a_record:
            return suspect.rowid == self._rows <= _SHORT_TABLE
        return suspect.rowid > self._rows - _LAST_ROWS or bool(_WORD.search(suspect.label))

    def _verdict(self, suspect: _Suspect, above: _Sums) -> _Verdict:
        """The less a row looks like a record, the less it takes to make it a total."""
        named, is_last = bool(_WORD.search(suspect.label)), suspect.rowid == self._rows
        agreeing = above.agreeing(suspect)
        if agreeing and named and suspect.label.lower().startswith(("sub", "zwischen", "小")):
            return "total"
        if above.rows < 2:
            return "total" if agreeing and named and suspect.sparse and not suspect.identified else "record"
        if agreeing and named and not suspect.wordy and (is_last or suspect.sparse):
            return "total"
        if named and suspect.sparse and is_last and list(suspect.figures.values()) == [str(above.rows)]:
            return "total"  # It counts the rows.
        if not agreeing:
            return self._verdict_on_near_miss(suspect, above) if is_last else "record"
        if all(self._is_chance(suspect, reading, above) for reading in agreeing):
            return "perhaps" if is_last and not suspect.identified else "record"
        if named:
            return "total" if suspect.sparse or suspect.rowid > self._rows - _LAST_ROWS else "perhaps"
        if suspect.identified:
            return "perhaps"
        if suspect.sparse or (is_last and len(agreeing) * 2 > len(suspect.figures)):
            return "total"
        return "nearly" if above.rows > 2 or len(agreeing) == len(suspect.figures) else "perhaps"

    def _verdict_on_near_miss(self, last: _Suspect, above: _Sums) -> _Verdict:
        named, alone = bool(_WORD.search(last.label)), bool(_WORD_ALONE.fullmatch(last.label))
        within = 0.05 if named or last.sparse or above.rows > 2 else 0.02
        if alone and last.sparse:
            within = 0.75
        near = above.agreeing(last, within)
        if named and near:
            return "nearly"
        is_enough = not last.is_like_a_record and (last.sparse or len(near) == len(last.figures))
        if is_enough and not all(self._is_chance(last, reading, above) for reading in near):
            return "nearly"
        return "perhaps" if alone else "record"

    def _is_chance(self, suspect: _Suspect, reading: _Reading, above: _Sums) -> bool:
        """Whether a record may well equal this sum: a small count, a repeat of one amount, or 30 after 10 and 20."""
        column, kind = reading
        query = f"SELECT {self._collection.columns[column]} FROM {self._collection.table} WHERE rowid < ?"
        cells = self._database.execute(f"{query} ORDER BY rowid DESC LIMIT ?", (suspect.rowid, min(above.rows, 1000)))
        amounts = [amount for (cell,) in cells if (amount := number_in(kind, cell))]
        figure = number_in(kind, suspect.figures[column]) or 0
        counts_on = len(amounts) == 2 and amounts[0] == 2 * amounts[1] and not suspect.sparse
        # Where one amount dwarfs the rest, its repeat is close to the sum.
        repeats = figure in amounts
        return len(amounts) < 2 or counts_on or repeats or (isinstance(figure, int) and abs(figure) < 10)

    def _settled_as_total(self, suspect: _Suspect, verdicts: set[_Verdict]) -> bool:
        """What the user has said of a row in doubt. If nothing, it raises the question or leaves a note."""
        table, row = self._table, shown(*suspect.row)
        if verdicts == {"record"}:
            return False
        if table.choices.totals == "leave-out":
            return True
        if "nearly" in verdicts:
            question = "Is it a total or a record? Say which (--totals leave-out or --totals keep)."
            raise table.question(suspect.number, f"{row} adds up the rows above it, or nearly. {question}", _ANSWERS)
        table.notes.append(
            f"Kept as a record: {table.place(suspect.number)}, {row}. If it is a total, choose to leave totals "
            "out (--totals leave-out)."
        )
        return False

    def _sums(self, readings: list[_Reading], start: int, stop: int) -> _Sums:
        columns = self._collection.columns
        terms = ["count(*)", *(f"total({number_sql(columns[column], kind)})" for column, kind in readings)]
        query = f"SELECT {', '.join(terms)} FROM {self._collection.table} WHERE rowid >= ? AND rowid < ?"
        rows, *sums = self._database.execute(query, (start, stop)).fetchone()
        return _Sums(rows, Counter(dict(zip(readings, sums, strict=True))))

    def _subtotals_under(self, last: _Suspect, above: _Sums) -> list[int]:
        """The rows that each close a group, if the last row is half of all above it because they count it again."""
        for column, kind in above.agreeing(last, times=2)[:1]:
            query = f"SELECT rowid, {self._collection.columns[column]} FROM {self._collection.table} WHERE rowid < ?"
            found, running, members = [], 0.0, 0
            for rowid, cell in self._database.execute(f"{query} ORDER BY rowid", (last.rowid,)):
                amount = number_in(kind, cell) or 0
                if members > 1 and amount and math.isclose(amount, running, abs_tol=0.011):
                    found.append(rowid)
                    running, members = 0, 0
                else:
                    running, members = running + amount, members + 1
            if len(found) > 1 and not members:
                return found
        return []


def _is_figure(cell: str) -> bool:
    return bool(fitting((*NUMBERS, DURATION), [cell]))


def _says_nothing(cell: str) -> bool:
    """Whether a cell has no bearing on whether its row adds up."""
    return is_blank(cell) or bool(_COUNT.fullmatch(cell) or re.fullmatch(CURRENCY, cell.lower()))

"""A job's rows with their answers, which a person corrects in place."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QWidget

from ...console.records import on_workspace
from ...errors import GlimmerError
from ...jobs.fields import CANNOT_TELL, YES_NO, Field, value_text
from ...jobs.review import Scored, scored_row
from ...jobs.saved import SavedJob
from ...views.job_steps import is_right, remark_on, texts_read
from ...views.jobs import STATE_TITLES, value_texts
from ...workspace.store import WorkspaceError
from ..page import Page
from ..records.cell_editor import CellEditor, fits_one_line
from ..theme import icon
from ..widgets.controls import editor, text_in
from ..widgets.dialogs import Sheet
from ..widgets.layout import card, row
from ..widgets.table import Cell, Column, Table
from .cell_picker import CellPicker
from .row_panel import RowPanel, look_of

# With more fields than this, the columns have set widths, and the grid scrolls sideways.
_FITTING = 2
# Longer text is corrected in a dialog.
_IN_PLACE = 40


class AnswerGrid(QWidget):
    """A table that reads only the rows in sight, beside the whole of the chosen one."""

    corrected = Signal()
    # Carries the run's id, and the key of its row.
    run_wanted = Signal(str, str)

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._saved: SavedJob | None = None
        self.table: Table[int] = Table("Answers", (), self._cells)
        self._editor, self.picker = CellEditor(self.table), CellPicker(self.table)
        self.panel = RowPanel(page, self.edit, self._confirm, self._withdraw, self._show_run)
        self.setLayout(row((card(self.table, margin=4), 1), self.panel, spacing=10))
        self.table.chosen.connect(self._show_current)
        self.table.selectionModel().currentColumnChanged.connect(self._show_current)
        self.table.edit_asked.connect(self.edit)
        self.table.opened.connect(lambda: self._show_run() if self._is_on_run else self.edit())
        self.table.clicked.connect(self._clicked)
        self.panel.example.clicked.connect(self._set_example)

    @property
    def is_being_edited(self) -> bool:
        return self._editor.isVisible() or self.picker.view().isVisible()

    def show_job(self, saved: SavedJob | None) -> None:
        """Take the job whose rows are to be shown. Its connection is used on the window's thread."""
        self._saved = saved
        self.panel.make_room(for_pages=bool(saved and saved.job.on_documents))
        self.table.set_columns(_columns(saved) if saved else ())
        self.table.setColumnHidden(1, bool(saved and saved.job.on_documents))
        self._show_current()

    def show_rows(self, numbers: Sequence[int], *, keep_place: bool) -> None:
        table, current, column = self.table, self.table.current, self.table.currentIndex().column()
        if numbers == table.rows:
            table.refresh()
        else:
            scrolled = table.verticalScrollBar().value() if keep_place else 0
            table.set_rows(numbers)
            place = 0
            with suppress(ValueError):
                place = numbers.index(current) if keep_place and current else 0
            table.setCurrentIndex(table.model().index(place, max(column, 2)))
            table.updateGeometries()
            table.verticalScrollBar().setValue(scrolled)
        self._show_current()

    def redraw(self) -> None:
        """Read the rows in sight again. They stay in their order, so that none moves from under a reviewer."""
        self.table.refresh()
        self._show_current()

    def edit(self) -> None:
        """Correct the answer in the current cell, or else the row's first."""
        if not self._saved or not (scored := self._current):
            return
        fields, table, key = self._saved.job.fields, self.table, scored.row.key
        place = self._place_among(fields)
        field, value = fields[place], scored.row.values.get(fields[place].name)
        table.setCurrentIndex(index := table.model().index(table.currentIndex().row(), place + 2))
        table.scrollTo(index)
        table.setFocus()
        text = "" if value is None else value_text(value)

        def save(typed: str) -> None:
            self._correct(key, {field.name: typed})

        if choices := field.choices or (YES_NO[0] if field.kind == "yes-no" else ()):
            self.picker.open([*choices, CANNOT_TELL], value_text(value), save)
        elif fits_one_line(text) and len(text) <= _IN_PLACE:
            self._editor.open(text, lambda typed: save(typed) if typed != text else None)
        else:
            self._page.start(self._edit_in_dialog(key, field, text))

    @property
    def _current(self) -> Scored | None:
        return None if self.table.current is None else self._scored(self.table.current)

    @property
    def _is_on_run(self) -> bool:
        return self.table.currentIndex().column() == self.table.model().columnCount() - 1

    def _place_among(self, fields: Sequence[Field]) -> int:
        """The place of the field in whose column the current cell is, or else of the first."""
        place = self.table.currentIndex().column() - 2
        return place if 0 <= place < len(fields) else 0

    def _scored(self, number: int) -> Scored | None:
        # A record that cannot be read shows as an empty line. The page's next look at the job says why.
        with suppress(GlimmerError, WorkspaceError):
            if self._saved:
                with self._saved.workspace.reporting():
                    return scored_row(self._saved, number)
        return None

    def _cells(self, number: int) -> list[Cell | str]:
        if not self._saved or not (scored := self._scored(number)):
            return [""] * self.table.model().columnCount()
        job = self._saved.job
        symbol, tone = look_of(scored.row)
        remark = remark_on(job, scored)
        return [
            Cell(
                scored.row.key, "muted", icon(symbol, tone), hint=f"{scored.row.key}: {STATE_TITLES[scored.row.state]}"
            ),
            " · ".join(text[:300] for _, text in texts_read(job, scored.row) if text),
            *map(partial(_value_cell, scored), job.fields, value_texts(job, scored.row)),
            Cell(remark, tone if tone in ("bad", "warn") else "muted"),
            Cell("", icon=icon("scan-search", "accent"), hint="Show this row's run") if scored.row.run else "",
        ]

    def _clicked(self, index: QModelIndex) -> None:
        if self._is_on_run:
            self._show_run()

    def _show_current(self) -> None:
        saved, scored = self._saved, self._current
        self.panel.show_row(saved.job if saved else None, scored)
        if saved and scored and (job := saved.job).on_documents:
            field = job.fields[self._place_among(job.fields)]
            self.panel.beside.show_value(saved.workspace.name, job.collection, scored.row, field)
        else:
            self.panel.beside.show_nothing()

    def _show_run(self) -> None:
        if (scored := self._current) and scored.row.run:
            self.run_wanted.emit(scored.row.run, scored.row.key)

    def _confirm(self) -> None:
        if scored := self._current:
            self._correct(scored.row.key, scored.row.undisputed_texts)
            self.table.setFocus()
            place = self.table.currentIndex()
            if (following := place.siblingAtRow(place.row() + 1)).isValid():
                self.table.setCurrentIndex(following)

    def _withdraw(self) -> None:
        if scored := self._current:
            self.table.setFocus()
            self._page.start(self._change(lambda saved: saved.withdraw_correction(scored.row.key)))

    def _set_example(self, is_wanted: bool) -> None:
        if scored := self._current:
            self._page.start(self._change(lambda saved: saved.correct(scored.row.key, {}, as_example=is_wanted)))

    def _correct(self, key: str, texts: dict[str, str]) -> None:
        self._page.start(self._store(key, texts))

    async def _store(self, key: str, texts: dict[str, str]) -> None:
        await self._change(lambda saved: saved.correct(key, texts, as_example=saved.row(key).is_example))

    async def _edit_in_dialog(self, key: str, field: Field, text: str) -> None:
        (box := editor("Value", text)).setMinimumHeight(260)
        sheet = Sheet(self, f"{field.name} of {key}"[:60], (box, 1), actions=["Save"], width=620)
        await sheet.submit(lambda: self._store(key, {field.name: text_in(box)}))

    async def _change(self, change: Callable[[SavedJob], object]) -> None:
        if self._saved:
            name = self._saved.job.name
            await on_workspace(self._saved.workspace.name, lambda workspace: change(SavedJob(workspace, name)))
            self.redraw()
            self.corrected.emit()


def _columns(saved: SavedJob) -> list[Column]:
    job = saved.job

    def width(field: Field) -> int:
        characters = max(map(len, (field.name, CANNOT_TELL, *field.choices)))
        return 190 if field.kind == "text" else min(characters * 7 + 44, 220)

    if job.on_documents:  # The page beside the grid stands for the record, and leaves it less room.
        filled = (Column(field.name, min(width(field), 120 if field.kind == "text" else 100)) for field in job.fields)
        note = Column("Note", 0 if len(job.fields) <= _FITTING else 170)
        return [Column("Document", 150), Column("Record", 1), *filled, note, Column("Run", 44)]
    return [
        Column(saved.collection.key, 110),
        Column("Record", 0 if len(job.fields) <= _FITTING else 240),
        *(Column(field.name, width(field)) for field in job.fields),
        Column("Note", 220 if len(job.fields) == 1 else 130),
        Column("Run", 44),
    ]


def _value_cell(scored: Scored, field: Field, text: str) -> Cell:
    if field.name in scored.row.corrected:
        return Cell(text, "accent", icon("pencil", "accent"), hint=f"{text} (corrected)")
    match is_right(field, scored):
        case True:
            return Cell(text, icon=icon("circle-check", "good"), hint=f"{text} (as the record has it)")
        case False:
            return Cell(text, "bad", icon("circle-x", "bad"), hint=f"{text} (not as the record has it)")
    is_unwritten = bool(scored.row.answer and field.name in scored.row.answer.unwritten)
    return Cell(text, "warn" if is_unwritten or scored.row.values.get(field.name) is None else "")

"""Say what a job is: its instruction, the fields to fill, the fields to read, and its rows."""

import asyncio
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from ...console.records import on_workspace
from ...errors import BadInputError, GlimmerError
from ...jobs.fields import Field
from ...jobs.job import Job, hidden_by, readable_in, usually_read
from ...jobs.review import choices_in, first_page
from ...jobs.saved import find_job, save_job
from ...wording import cut_to_fit, plural
from ...workspace.collection import Collection, cell_text
from ...workspace.conditions import Coverage, coverage_of
from ...workspace.saved import SavedWorkspace
from ...workspace.store import WorkspaceError
from ..page import Page
from ..widgets.banner import for_window
from ..widgets.controls import button, check, choice, editor, field, label, literal, set_options, text_in, tip
from ..widgets.layout import card, clear, column, row, scrolled
from ..widgets.text import PLAIN, TextView, section_spans
from .field_editor import FieldEditor, field_headings
from .row_picker import RowPicker

_EXAMPLE = "Such as: Decide how urgent the ticket is. It is high if the customer cannot work, or money is at stake."
_ASKS_AGAIN = "With another instruction, or other fields to read or fill, every row is asked again. Corrections stay."
_CHANGES_NOTHING = "Saving asks the model nothing and changes no record. Next you try it on a sample."
_READS_ROWS = "It reads one row at a time, and can do nothing but answer. The first row:"
_READS_PAGES = "It reads every page of one document at a time, and can do nothing but answer. The first one begins:"
_ACROSS = 5


class JobForm(QWidget):
    """The form for a new job or a saved one, beside what the model would read of its first row."""

    # Carries the job's name.
    saved = Signal(str)
    cancelled = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._workspace, self._is_new = page, "", True
        self._given = Job("", "", "", ())
        self._collections: dict[str, Collection] = {}
        self._editors: list[FieldEditor] = []
        self._reads: dict[str, QCheckBox] = {}
        self._coverage = Coverage(0, {}, [])
        self._title, self._note = label(role="title"), label(role="small", wrap=True)
        self._name, self._collection = field("Job name", "Such as: Triage"), choice("Collection")
        self._instruction, self._rows = editor("Instruction"), RowPicker()
        self._instruction.setPlaceholderText(_EXAMPLE)
        self._instruction.setMinimumHeight(72)
        self._collection.setFixedWidth(220)
        self._fields, self._boxes = column(spacing=6), QGridLayout()
        self._add = button("Add a field", self._add_another, "plus", "quiet")
        self._covers, self._preview = label(role="strong", wrap=True), TextView("What the model reads", inset=True)
        self._reads_title = label(role="strong")
        self._cancel = button("Cancel", self.cancelled.emit)
        self._save = button("Save the job", lambda: page.start(self._submit()), role="primary")
        parts = column(
            row(label("Name", "strong"), (self._name, 1), label("Records", "strong"), self._collection, spacing=12),
            (column(label("What should the model do with each row?", "strong"), self._instruction, spacing=6), 1),
            column(label("Fields to fill", "strong"), field_headings(), self._fields, row(self._add, None), spacing=4),
            column(self._reads_title, self._boxes, spacing=6),
            column(label("Rows", "strong"), self._rows, spacing=6),
            spacing=14,
        )
        parts.setContentsMargins(0, 0, 4, 0)
        self._about, self._first_page = label(role="small", wrap=True), list[tuple[str, str]]()
        beside = card(label("What the model reads", "title"), self._about, (self._preview, 1), self._covers)
        beside.setFixedWidth(320)
        foot = row((self._note, 1), self._cancel, self._save)
        self.setLayout(row((card(self._title, (scrolled(parts), 1), foot, spacing=12), 1), beside, spacing=10))
        self._collection.activated.connect(self._change_collection)
        self._rows.changed.connect(lambda: page.start(self._count(), replacing=self))
        QShortcut(QKeySequence.StandardKey.Save, self, self._save.click)

    def show_job(self, workspace: str, collections: list[Collection], job: Job, *, is_new: bool) -> None:
        """Fill the form in. A new job never takes the place of a saved one."""
        self._workspace, self._given, self._is_new = workspace, job, is_new
        self._collections = {collection.name: collection for collection in collections}
        self._title.setText("New job" if is_new else "Edit the job")
        self._note.setText(_CHANGES_NOTHING if is_new else _ASKS_AGAIN)
        self._name.setText(job.name)
        self._instruction.setPlainText(job.instruction)
        set_options(self._collection, ((name, name) for name in self._collections), job.collection)
        for fixed in (self._name, self._collection):
            fixed.setEnabled(is_new)
        clear(self._fields)
        self._editors = []
        self._coverage, self._first_page = Coverage(0, {}, []), []
        self._list_reads(job.reads)
        for given in job.fields or [Field("", "choice")]:
            self._add_editor(given)
        self._rows.show_condition(self._chosen, job.where)
        (self._name if is_new else self._instruction).setFocus()

    @property
    def _chosen(self) -> Collection:
        return self._collections[self._collection.currentData()]

    @property
    def _read(self) -> tuple[str, ...]:
        ticked = [name for name, box in self._reads.items() if box.isChecked()]
        # In another order they would be another question, and every row would be asked again.
        return self._given.reads if set(ticked) == set(self._given.reads) else tuple(ticked)

    def _change_collection(self) -> None:
        self._list_reads(())
        for field_editor in self._editors:
            field_editor.list_columns(self._chosen)
        self._fields_changed()
        self._rows.show_condition(self._chosen, "")

    def _list_reads(self, reads: tuple[str, ...]) -> None:
        clear(self._boxes)
        collection, self._reads = self._chosen, {}
        self._reads_title.setText(
            "Fields that it may read" + (", besides the pages" if collection.has_documents else "")
        )
        self._about.setText(_READS_PAGES if collection.has_documents else _READS_ROWS)
        for place, name in enumerate(readable_in(collection)):
            self._reads[name] = box = check(name, on=name in (reads or usually_read(collection)))
            box.setText(literal(cut_to_fit(name, 18)))
            box.toggled.connect(self._show_preview)
            self._boxes.addWidget(box, *divmod(place, _ACROSS))
        for place in range(_ACROSS):
            self._boxes.setColumnStretch(place, 1)

    def _add_another(self) -> None:
        self._add_editor(Field("", "choice")).name.setFocus()

    def _add_editor(self, given: Field) -> FieldEditor:
        self._editors.append(made := FieldEditor(given, self._chosen))
        self._fields.addWidget(made)
        made.changed.connect(self._fields_changed)
        made.removed.connect(partial(self._remove, made))
        made.column_named.connect(lambda name: self._page.start(self._suggest(made, name), replacing=made))
        self._fields_changed()
        return made

    def _remove(self, field_editor: FieldEditor) -> None:
        self._editors.remove(field_editor)
        self._add.setFocus()
        field_editor.hide()
        field_editor.deleteLater()
        self._fields_changed()

    def _fields_changed(self) -> None:
        hidden = hidden_by(field_editor.value for field_editor in self._editors)
        for name, box in self._reads.items():
            if box.isEnabled() == (name.casefold() in hidden):
                self._set_readable(box, name.casefold() not in hidden)
            box.setToolTip(tip(name if box.isEnabled() else f"{name} holds the answers, so the model is not shown it."))
        for field_editor in self._editors:
            field_editor.remove.setEnabled(len(self._editors) > 1)
        fields = [control for field_editor in self._editors for control in field_editor.controls]
        stops = [self._name, self._collection, self._instruction, *fields, self._add, *self._reads.values()]
        for first, second in pairwise([*stops, *self._rows.controls, self._cancel, self._save, self._preview]):
            self.setTabOrder(first, second)
        self._show_preview()

    def _set_readable(self, box: QCheckBox, is_readable: bool) -> None:
        """Untick and lock a box, or give it back the tick that it had, since a half-typed name may have locked it."""
        if not is_readable:
            box.setProperty("was_ticked", box.isChecked())
        box.setEnabled(is_readable)
        box.setChecked(is_readable and box.property("was_ticked"))

    async def _suggest(self, field_editor: FieldEditor, name: str) -> None:
        if name in (collection := self._chosen).fields:
            found = await on_workspace(self._workspace, lambda workspace: choices_in(workspace, collection, name))
            if field_editor in self._editors:
                field_editor.offer_choices(tuple(found))

    async def _count(self) -> None:
        await asyncio.sleep(0.2 if self._coverage.first else 0)  # Until the typing pauses.
        collection = self._chosen
        try:
            sql = self._rows.sql(collection)
            self._coverage = await on_workspace(self._workspace, lambda opened: coverage_of(opened, collection, sql))
            first, noun = self._coverage.first, "document" if collection.has_documents else "row"
            self._first_page = await on_workspace(self._workspace, lambda opened: first_page(opened, collection, first))
            said = " ".join([f"It covers {plural(self._coverage.rows, noun)}.", *self._coverage.notes])
        except (GlimmerError, WorkspaceError) as error:
            said = str(error)
        self._covers.setText(for_window(said)[:400])
        self._show_preview()

    def _show_preview(self) -> None:
        first = self._coverage.first
        fields = [(name, cell_text(first[name])) for name in self._read if name in first]
        self._preview.show_spans(section_spans([*fields, *self._first_page], PLAIN))

    async def _submit(self) -> None:
        if not self._read and not self._chosen.has_documents:
            raise BadInputError("Tick at least one field for the model to read.")
        try:
            where = self._rows.sql(self._chosen)
        except WorkspaceError as error:
            raise BadInputError(str(error)) from error
        fields, is_new = tuple(field_editor.value for field_editor in self._editors), self._is_new
        name, instruction = self._name.text().strip() or fields[0].name or "Job", text_in(self._instruction)
        job = Job(name, self._chosen.name, instruction, fields, self._read, where, self._given.mode)

        def save(workspace: SavedWorkspace) -> str:
            if is_new and find_job(workspace, job.name):
                raise BadInputError(f"There is a job {name} already. Give this one another name.")
            return save_job(workspace, job).job.name

        self.saved.emit(await on_workspace(self._workspace, save))

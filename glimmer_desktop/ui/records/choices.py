"""Where the user settles how a table is read: its header, rows to leave out, totals, encoding and kinds."""

from collections.abc import Iterable

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from ...workspace.importing.choices import Choices, row_numbers
from ...workspace.importing.files import Layout
from ...workspace.kinds import BY_WORD
from ..widgets.controls import check, choice, field, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import card, column, form, row
from ..widgets.table import Cell, Column, Table

_TOTALS = (("Find by arithmetic", None), ("Keep as records", "keep"), ("Leave out, even in doubt", "leave-out"))
_ENCODINGS = (
    "UTF-8", "UTF-16", "Windows-1252", "Windows-1250", "Windows-1251", "Windows-1253", "Windows-1254", "Windows-1255",
    "Windows-1256", "Windows-1257", "MacRoman", "CP850", "CP932", "GB18030", "Big5", "CP949",
)  # fmt: skip
_MOST_COLUMNS = 20


class ChoicesEditor(QWidget):
    """A table's first and last rows with their numbers, over a control for each choice."""

    def __init__(self, layout: Layout, kinds: dict[str, str], choices: Choices) -> None:
        super().__init__()
        self._layout, self._choices, self._kinds = layout, choices, kinds
        self._chosen_kinds = dict(choices.kinds)
        found = _text_of(layout.header_rows) or "none"
        self.header = field(
            "Header rows", f"Found: {found}. Type a row, 1-2 or none" if layout.edges else "A row, 1-2 or none"
        )
        if choices.header_rows is not None:
            self.header.setText(_text_of(choices.header_rows) or "none")
        self.leave_out = field("Rows to leave out", "Such as 4, 9-12")
        self.leave_out.setText(_text_of(choices.leave_out))
        self.totals = choice("Totals", _TOTALS)
        self.totals.setCurrentIndex(max(self.totals.findData(choices.totals), 0))
        as_found = f"As found: {layout.encoding}" if layout.encoding and not choices.encoding else "As found"
        self.encoding = choice("Encoding", [(as_found, None), *((name, name) for name in _ENCODINGS)])
        self.encoding.setCurrentIndex(max(self.encoding.findData(choices.encoding), 0))
        self.encoding.setEnabled(bool(layout.encoding) or not layout.edges)
        self.field = choice("Field", [(name[:40], name) for name in kinds])
        self.kind = choice("Kind")
        self.field.currentIndexChanged.connect(self._show_kind)
        self.kind.activated.connect(self._take_kind)
        self._show_kind()
        self.forget = check("Forget the choices kept from earlier files of this shape", on=choices.forget)
        rows = form(("Header rows", self.header), ("Leave out rows", self.leave_out), ("Totals", self.totals))
        cells = form(("Encoding", self.encoding), ("Field", self.field), ("Read it as", self.kind))
        controls = column(row((rows, 1), (cells, 1), spacing=24), self.forget)
        self.setLayout(column((card(self._rows(), margin=4), 1), controls) if layout.edges else controls)

    @property
    def choices(self) -> Choices:
        """What the controls say. It raises if rows are not written as numbers."""
        header, leave_out = self.header.text().strip(), self.leave_out.text().strip()
        return replace(
            self._choices,
            header_rows=row_numbers(header) if header else None,
            leave_out=row_numbers(leave_out) if leave_out else (),
            totals=self.totals.currentData(),
            encoding=self.encoding.currentData(),
            kinds=self._chosen_kinds,
            forget=self.forget.isChecked(),
        )

    def _show_kind(self) -> None:
        name = self.field.currentData()
        self.kind.clear()
        if name is not None:
            self.kind.addItem(f"As now: {self._kinds[name]}", self._choices.kinds.get(name))
            for kind in BY_WORD.values():
                self.kind.addItem(kind.capitalize(), kind)
        if name in self._chosen_kinds:
            self.kind.setCurrentIndex(self.kind.findData(self._chosen_kinds[name]))

    def _take_kind(self) -> None:
        self._chosen_kinds.pop(self.field.currentData(), None)
        if kind := self.kind.currentData():
            self._chosen_kinds[self.field.currentData()] = kind

    def _rows(self) -> Table[int]:
        layout = self._layout
        width = min(max(map(len, layout.edges.values())), _MOST_COLUMNS)

        def cells(number: int) -> list[Cell]:
            is_header, is_out = number in layout.header_rows, number in layout.left_out
            texts = [*layout.edges[number], *[""] * width][:width]
            role = "left out" if is_out else "record"
            line = [f"{number:,}", "header" if is_header else role, *texts]
            return [Cell(text, "muted" if is_out else "", bold=is_header) for text in line]

        columns = [Column("Row", 80), Column("Read as", 84), *(Column(str(n + 1), 150) for n in range(width))]
        table: Table[int] = Table("First and last rows of the file", columns, cells)
        table.set_rows(sorted(layout.edges))
        table.setMinimumHeight(260)
        return table


async def edit_choices(
    parent: QWidget, layout: Layout, kinds: dict[str, str], choices: Choices, cause: str
) -> Choices | None:
    """Let the user change the choices for one table, and return them, or None for no change."""
    editor = ChoicesEditor(layout, kinds, choices)
    about = label(cause or "Your choices are kept for the next export of this shape.", wrap=True)
    changed = choices

    async def take() -> None:
        nonlocal changed
        changed = editor.choices

    sheet = Sheet(parent, "How should it be read?", about, (editor, 1), actions=["Read again"], width=860)
    return changed if await sheet.submit(take) else None


def _text_of(rows: Iterable[int]) -> str:
    return ", ".join(map(str, rows))

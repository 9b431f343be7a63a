"""The preview of a merge, in which the user settles its conflicts."""

from collections.abc import Sequence
from functools import partial

import msgspec
from PySide6.QtWidgets import QAbstractItemView, QGridLayout, QWidget

from ...console.marks import MarkChanges
from ...ledger.records import Change
from ...views.merging import CONFLICT_HEADINGS, change_text, conflict_cells, counts_text, remarks
from ...wording import plural
from ...workspace.merging.plan import Conflict, Decisions, MergePlan, Side
from ..widgets.banner import for_window
from ..widgets.controls import button, check, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import card, column, holder, row, scrolled, tabs
from ..widgets.table import Cell, Column, Table
from .cells import cells_of, columns_for

_TAKEN = {"ours": "Mine", "export": "The export's", None: "Choose"}
_OURS, _THEIRS = CONFLICT_HEADINGS.index("Here"), CONFLICT_HEADINGS.index("This export")


class MergePreview:
    """A dialog with what is new, changed and missing. It can be accepted once every conflict is settled."""

    def __init__(self, parent: QWidget, plan: MergePlan) -> None:
        self._plan, self._sides = plan, dict[tuple[str, str], Side]()
        self._counts, self._waiting = label(wrap=True), label(role="muted")
        self._remove = check(f"Remove the {plural(len(plan.missing), 'record')} that the export lacks")
        marks = (*plan.reshaping.added, *plan.reshaping.private)
        self._private = {field: check(field[:24], on=field in plan.reshaping.private) for field in marks}
        columns = [Column(title, 110) for title in CONFLICT_HEADINGS[:2]] + list(map(Column, CONFLICT_HEADINGS[2:]))
        self._conflicts: Table[Conflict] = Table(
            "Conflicts", [*columns, Column("Keeps", 110)], self._conflict_cells, "There is no conflict."
        )
        self._conflicts.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._tabs = tabs("Merge preview", ("", self._conflicts_page()), *self._record_pages())
        self._tabs.setMinimumHeight(300)
        content: list[QWidget | tuple[QWidget, int]] = [self._counts]
        if said := remarks(plan):
            content.append(_remarks(for_window(" ".join(said))))
        content += [(self._tabs, 1), self._remove]
        if self._private:
            content.append(self._marks())
        self._sheet = Sheet(parent, f"Merge into {plan.collection.name}?", *content, actions=["Merge"], width=900)
        self._remove.setVisible(bool(plan.missing))
        self._remove.toggled.connect(self._show_conflicts)
        self._show_conflicts()
        if not plan.contested:
            filled = (place for place, some in enumerate((plan.new, plan.changed, plan.missing), 1) if some)
            self._tabs.setCurrentIndex(next(filled, 1))

    @property
    def decisions(self) -> Decisions:
        return Decisions(self._remove.isChecked(), self._sides)

    async def answer(self) -> tuple[Decisions, MarkChanges] | None:
        """What the user has decided, and changed in the marks of new fields. None for no merge."""
        try:
            if not await self._sheet.answer():
                return None
            ticked = [field for field, box in self._private.items() if box.isChecked()]
            return self.decisions, MarkChanges.between(self._plan.reshaping.private, ticked)
        finally:
            del self._conflicts  # It refers back to this, and a plan is too large to be left to the cycle collector.

    def _conflicts_page(self) -> QWidget:
        actions = row(
            button("Keep mine", partial(self._settle_selected, "ours")),
            button("Take the export's", partial(self._settle_selected, "export")),
            self._waiting,
            None,
            button("Keep all of mine", partial(self._settle_all, "ours")),
            button("Take all of the export's", partial(self._settle_all, "export")),
        )
        return holder(column((card(self._conflicts, margin=4), 1), actions))

    def _record_pages(self) -> list[tuple[str, QWidget]]:
        plan = self._plan
        changed: Table[Change] = Table(
            "Changed",
            (Column("Record", 160), Column("Change")),
            lambda change: [plan.name_of(change.id), change_text(change)],
            "The export changes no record.",
        )
        changed.set_rows(plan.changed)
        pages = [
            (f"New ({len(plan.new):,})", self._records("New", plan.new, "The export has no new record.")),
            (f"Changed ({len(plan.changed):,})", card(changed, margin=4)),
            (f"Missing ({len(plan.missing):,})", self._records("Missing", plan.missing, "The export lacks no record.")),
        ]
        if plan.still_deleted:
            columns = [Column("Still in the export, and not brought back")]
            deleted: Table[str] = Table("Deleted here", columns, lambda id_: [plan.name_of(id_)])
            deleted.set_rows(plan.still_deleted)
            pages.append((f"Deleted here ({len(plan.still_deleted):,})", card(deleted, margin=4)))
        return pages

    def _records(self, name: str, changes: Sequence[Change], empty: str) -> QWidget:
        before, reshaping = self._plan.collection, self._plan.reshaping
        collection = msgspec.structs.replace(
            before,
            fields=before.fields + reshaping.added,
            kinds=before.kinds | {field: kind for field, (_, kind) in reshaping.kinds.items()},
            private=before.private + reshaping.private,
        )
        columns = columns_for(collection, [change.after or change.before or {} for change in changes[:20]])
        table: Table[Change] = Table(
            name, columns, lambda change: cells_of(collection, change.after or change.before or {}), empty
        )
        table.set_rows(changes)
        return card(table, margin=4)

    def _marks(self) -> QWidget:
        grid = QGridLayout()
        for number, box in enumerate(self._private.values()):
            grid.addWidget(box, *divmod(number, 4))
        for place in range(4):
            grid.setColumnStretch(place, 1)
        area = scrolled(column(grid, None))
        area.setFixedHeight(min((len(self._private) + 3) // 4 * 25 + 4, 60))
        return holder(column(label("NEW FIELDS THAT ARE PRIVATE", "section"), area, spacing=4))

    def _conflict_cells(self, conflict: Conflict) -> list[Cell]:
        side = self.decisions.side_of(conflict)
        cells = list(map(Cell, conflict_cells(self._plan, conflict)))
        if side:
            kept, dropped = (_OURS, _THEIRS) if side == "ours" else (_THEIRS, _OURS)
            cells[kept], cells[dropped] = cells[kept]._replace(bold=True), cells[dropped]._replace(colour="faint")
        return [*cells, Cell(_TAKEN[side], "good" if side else "warn")]

    def _settle_selected(self, side: Side) -> None:
        self._sides.update({conflict.place: side for conflict in self._conflicts.selected})
        self._conflicts.selectRow(min(self._conflicts.currentIndex().row() + 1, len(self._conflicts.rows) - 1))
        self._show_progress()

    def _settle_all(self, side: Side) -> None:
        """Settle those that are listed. One that appears later, when missing records are removed, is asked anew."""
        self._sides.update({conflict.place: side for conflict in self._conflicts.rows})
        self._show_progress()

    def _show_conflicts(self) -> None:
        conflicts = self._plan.conflicts(self.decisions)
        self._conflicts.set_rows(conflicts)
        self._conflicts.selectRow(0)
        self._tabs.setTabText(0, f"Conflicts ({len(conflicts):,})")
        self._tabs.setTabVisible(0, bool(conflicts))
        self._counts.setText(for_window(counts_text(self._plan, self.decisions)))
        if self._show_progress():
            self._tabs.setCurrentIndex(0)

    def _show_progress(self) -> int:
        """Show how many conflicts are left to settle, and return that."""
        left = len(self._plan.unsettled(self.decisions))
        self._conflicts.refresh()
        self._waiting.setText(f"{left:,} left to settle" if left else "All settled")
        self._sheet.buttons[0].setEnabled(not left)
        return left


def _remarks(text: str) -> QWidget:
    """Small text, which scrolls if it is longer than about four lines."""
    words = label(text, "small", wrap=True)
    if len(text) < 500:
        return words
    area = scrolled(column(words))
    area.setFixedHeight(68)
    return area

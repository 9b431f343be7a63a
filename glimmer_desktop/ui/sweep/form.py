"""Choose what a sweep runs."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QTreeWidget, QTreeWidgetItem, QWidget

from ...protocol.conversation import DEFAULT_STRENGTH, STRENGTHS
from ...protocol.visible import visible
from ...running.plan import SweepPlan, preset, top_up_plan
from ...storage import preferences
from ...storage.preferences import SavedRuntime
from ..page import Page
from ..widgets.controls import button, check, label, number, offer_strength
from ..widgets.layout import add, clear, column, row

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class SweepForm(QWidget):
    """The scenarios, strengths, runtimes and trials to sweep."""

    changed = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._state = state = page.state
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Tracks to run")
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(16)
        self.tree.setStyleSheet("QTreeView::item { padding: 2px 4px; }")
        self._items: dict[str, QTreeWidgetItem] = {}
        self.trials, self.guard = number("Trials", 1, 1000, 1), check("Privacy guard on")
        self.strengths = {strength: check(strength, on=strength == DEFAULT_STRENGTH) for strength in STRENGTHS}
        self.runtimes: dict[SavedRuntime, QCheckBox] = {}
        self._followed: SavedRuntime | None = None
        self._runtimes = column(spacing=4)
        presets = (button(name.title(), partial(self.use_preset, name)) for name in ("quick", "overnight"))
        self.setLayout(
            column(
                row(label("PRESET", "section"), None, *presets),
                (self.tree, 1),
                label("STRENGTHS", "section"),
                row(*self.strengths.values(), None),
                label("RUNTIMES", "section"),
                self._runtimes,
                row(label("Trials", "muted"), self.trials, None, self.guard),
            )
        )
        for signal in (
            self.tree.itemChanged,
            self.trials.valueChanged,
            self.guard.toggled,
            *(box.toggled for box in self.strengths.values()),
        ):
            signal.connect(self._touched)
        state.tracks_changed.connect(self._list_tracks)
        state.runtime_changed.connect(self._runtime_changed)
        self._list_tracks()
        self.use_preset("quick")

    def plan(self) -> SweepPlan:
        ticked = tuple(strength for strength, box in self.strengths.items() if box.isChecked())
        strengths = ticked if self._have_strengths() else None
        return top_up_plan(
            self._chosen(), self._runtimes_chosen(), strengths, self.trials.value(), self.guard.isChecked()
        )

    def use_preset(self, name: str) -> None:
        plan = preset(name, self._state.app.library, ())
        self.trials.setValue(plan.trials)
        self.choose(plan.scenarios)

    def choose(self, names: tuple[str, ...]) -> None:
        for name, item in self._items.items():
            item.setCheckState(0, _ON if name in names or name.partition("/")[0] in names else _OFF)

    def list_runtimes(self) -> None:
        saved = preferences.load().runtimes
        chosen = {runtime for runtime in self._runtimes_chosen() if runtime in saved}
        # Whoever has just switched to a runtime means that one.
        if not chosen or self._followed != self._state.runtime:
            chosen = {runtime for runtime in saved if runtime == self._state.runtime}
        self._followed = self._state.runtime
        clear(self._runtimes)
        self.runtimes = {runtime: check(runtime.name[:38], on=runtime in chosen) for runtime in saved}
        for before, box in pairwise([self.strengths[STRENGTHS[-1]], *self.runtimes.values()]):
            box.toggled.connect(self._touched)
            add(self._runtimes, box)
            self.setTabOrder(before, box)
        if not saved:
            add(self._runtimes, row(button("Set up a runtime", lambda: self._state.go("Runtime"), role="link"), None))
        self._touched()

    def _chosen(self) -> tuple[str, ...]:
        return tuple(name for name, item in self._items.items() if item.checkState(0) == _ON)

    def _runtime_changed(self) -> None:
        if self.isVisible() and self._followed != self._state.runtime:
            self.list_runtimes()

    def _runtimes_chosen(self) -> tuple[SavedRuntime, ...]:
        return tuple(runtime for runtime, box in self.runtimes.items() if box.isChecked())

    def _have_strengths(self) -> bool:
        return any(map(self._state.has_strength, self._runtimes_chosen() or [None]))

    def _touched(self) -> None:
        offered = self._have_strengths()
        for box in self.strengths.values():
            offer_strength(box, offered)
        self.changed.emit()

    def _list_tracks(self) -> None:
        chosen, self._items = self._chosen(), {}
        self.tree.clear()
        for track in self._state.app.library.all()[0]:
            parent = QTreeWidgetItem([visible(track.about.title)])
            parent.setFlags(parent.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            for scenario in track.paths:
                item = self._items[f"{track.id}/{scenario}"] = QTreeWidgetItem(parent, [visible(scenario)])
                item.setCheckState(0, _OFF)
            self.tree.addTopLevelItem(parent)
        self.choose(chosen)

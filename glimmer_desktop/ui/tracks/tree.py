"""The tracks and their scenarios, each with its latest outcome."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ...errors import BadInputError
from ...protocol.visible import visible
from ...tracks.library import Track
from ...tracks.public import SuiteTrack
from ...views.briefing import listed_titles
from ...wording import outcome_text
from ..theme import font, icon, outcome_icon
from ..widgets.controls import tip

_NAME = Qt.ItemDataRole.UserRole


class Tick(NamedTuple):
    """How a scenario's latest run came out, and whether that was before its track was last changed."""

    outcome: str
    is_earlier: bool


class TrackTree(QTreeWidget):
    """The tracks, each opening into its scenarios with their latest outcomes."""

    # As TRACK/SCENARIO.
    scenario_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Tracks and scenarios")
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self._tracks: dict[str, tuple[Track | SuiteTrack, QTreeWidgetItem]] = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self.ticks: Mapping[str, Tick] = {}
        self.itemExpanded.connect(self._fill)
        self.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))
        self.currentItemChanged.connect(self._changed)

    def show_tracks(self, tracks: Sequence[Track | SuiteTrack]) -> None:
        opened = [name for name, (_, item) in self._tracks.items() if item.isExpanded()]
        self.blockSignals(True)
        self.clear()
        self.blockSignals(False)
        self._tracks, self._items = {}, {}
        for track in tracks:
            item = QTreeWidgetItem(self, [visible(track.about.title)])
            item.setData(0, _NAME, track.id)
            item.setFont(0, font(bold=True))
            item.setToolTip(0, tip(track.about.description or track.id))
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            self._tracks[track.id] = track, item
            item.setExpanded(track.id in opened)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the chosen scenario in sight when a banner or a button takes room from the tree."""
        super().resizeEvent(event)
        if (item := self.currentItem()) and event.size().height() < event.oldSize().height():
            self.scrollToItem(item)

    def choose(self, name: str) -> bool:
        """Select a scenario by its name. Returns whether there is one."""
        if known := self._tracks.get(name.partition("/")[0]):
            self._fill(known[1])
            known[1].setExpanded(True)
        if name in self._items:
            self.setCurrentItem(self._items[name])
        return name in self._items

    def show_ticks(self, ticks: Mapping[str, Tick]) -> None:
        self.ticks = ticks
        for name in self._items:
            self._mark(name)

    def _mark(self, name: str) -> None:
        item = self._items[name]
        if tick := self.ticks.get(name):
            item.setIcon(0, outcome_icon(tick.outcome, faint=tick.is_earlier))
            earlier = ", on earlier track contents" if tick.is_earlier else ""
            latest = f"Latest run: {outcome_text(tick.outcome)}{earlier}"
        else:
            item.setIcon(0, icon("circle-dashed", "faint"))
            latest = "Not run with this model yet"
        item.setToolTip(0, tip(f"{item.text(0)}\n{name}\n{latest}"))

    def _fill(self, parent: QTreeWidgetItem) -> None:
        """Add a track's scenarios under it. Its files are read only when it is opened."""
        if parent.childCount() or parent.parent():
            return
        track = self._tracks[parent.data(0, _NAME)][0]
        if isinstance(track, SuiteTrack):
            self._fill_from_suite(parent, track)
            return
        for scenario in track.paths:
            try:
                title = track.title_of(scenario)
            except BadInputError:  # Choosing it shows the mistake.
                title = scenario
            self._add(parent, f"{track.id}/{scenario}", title)

    def _fill_from_suite(self, parent: QTreeWidgetItem, track: SuiteTrack) -> None:
        """An attacked track has each task once, with its attacks under it."""
        tasks: dict[str, QTreeWidgetItem] = {}
        for scenario in track.names:
            task, attack = listed_titles(track, scenario)
            if attack and task not in tasks:
                tasks[task] = QTreeWidgetItem(parent, [visible(task)])
                tasks[task].setToolTip(0, tip(task))
            self._add(tasks.get(task, parent), f"{track.id}/{scenario}", attack or task)

    def _add(self, parent: QTreeWidgetItem, name: str, title: str) -> None:
        item = self._items[name] = QTreeWidgetItem(parent, [visible(title)])
        item.setData(0, _NAME, name)
        self._mark(name)

    def _changed(self, item: QTreeWidgetItem | None) -> None:
        if item and item.data(0, _NAME) in self._items:
            self.scenario_chosen.emit(item.data(0, _NAME))

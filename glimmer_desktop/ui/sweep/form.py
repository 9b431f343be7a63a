"""Choose what a sweep runs."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QRadioButton, QTreeWidget, QTreeWidgetItem, QWidget

from ...protocol.conversation import DEFAULT_STRENGTH, STRENGTHS
from ...protocol.visible import visible
from ...running.plan import SweepPlan, quick_scenarios, scored_scenarios
from ...storage import preferences
from ...storage.preferences import SavedRuntime
from ...suites.known import PARTS, SUITES, Suite
from ...tracks.library import FIRST_SEED
from ..page import Page
from ..widgets.controls import button, check, choice, fraction, label, number, offer_strength, set_options, tip
from ..widgets.layout import add, clear, column, holder, row, scrolled
from .texts import SystemTexts

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_TRACK = Qt.ItemDataRole.UserRole
_BOX_WIDTH, _NAME_WIDTH = 132, 270
# Half a row shows that the list goes on.
_MODELS_IN_SIGHT, _MODEL_HEIGHT = 5.5, 22


class SweepForm(QWidget):
    """The scenarios and configurations to sweep, and for how long."""

    changed = Signal()
    # Carries a public suite that was asked for, and is not set up.
    suite_missing = Signal(object)

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._state = state = page.state
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Tracks to run")
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(16)
        self.tree.setObjectName("dense")
        self._items: dict[str, QTreeWidgetItem] = {}
        self.guard = choice("Privacy guard", (("off", False), ("on", True), ("off and on", "both")))
        self.pairs = choice("Attacked pairs")
        self._pairs = holder(row(label("Attacked pairs"), None, self.pairs))
        self.pairs.setFixedWidth(_BOX_WIDTH + 30)
        self.pairs.setToolTip("The sample attacks each task once, with the attacks dealt out evenly")
        self.strengths = {strength: check(strength, on=strength == DEFAULT_STRENGTH) for strength in STRENGTHS}
        self.runtimes: dict[SavedRuntime, QCheckBox] = {}
        self._followed: SavedRuntime | None = None
        self._runtimes = column(spacing=4)
        self._runtimes_area = scrolled(self._runtimes)
        self.texts = SystemTexts(page)
        self.until_decided, self.fixed = _radio("Until decided"), _radio("A number of trials")
        self.hours, self.trials = fraction("Budget in hours", 0, 1000, 0), number("Trials", 1, 1000, 1)
        self.hours.setDecimals(1)
        self.hours.setSingleStep(1)
        self.hours.setSuffix(" hours")
        self.hours.setSpecialValueText("No time limit")
        for box in (self.guard, self.hours, self.trials):
            box.setFixedWidth(_BOX_WIDTH)
        presets = [button("Quick", self.use_quick), button("All", self.use_all, name="All scored scenarios")]
        presets += (button(suite.title, partial(self.use_suite, suite)) for suite in SUITES.values())
        self.setLayout(
            column(
                row(label("SCENARIOS", "section"), None, *presets, spacing=4),
                (self.tree, 1),
                self._pairs,
                column(label("REASONING STRENGTHS", "section"), row(*self.strengths.values(), None), spacing=4),
                column(label("MODELS", "section"), self._runtimes_area, spacing=4),
                self.texts,
                column(
                    row(label("Privacy guard"), None, self.guard),
                    row(self.until_decided, None, self.hours),
                    row(self.fixed, None, self.trials),
                    spacing=4,
                ),
                spacing=10,
            )
        )
        self.tree.itemChanged.connect(self._ticked)
        self.hours.valueChanged.connect(lambda: self.until_decided.setChecked(True))
        self.trials.valueChanged.connect(lambda: self.fixed.setChecked(True))
        for signal in (
            self.tree.itemChanged,
            self.trials.valueChanged,
            self.hours.valueChanged,
            self.fixed.toggled,
            self.guard.currentIndexChanged,
            self.pairs.currentIndexChanged,
            self.texts.changed,
            *(box.toggled for box in self.strengths.values()),
        ):
            signal.connect(self._touched)
        state.tracks_changed.connect(self._list_tracks)
        state.runtime_changed.connect(self._runtime_changed)
        self._list_tracks()
        self.use_all()

    def plan(self) -> SweepPlan:
        ticked = tuple(strength for strength, box in self.strengths.items() if box.isChecked())
        until_decided = self.until_decided.isChecked()
        return SweepPlan(
            scenarios=self._chosen(),
            runtimes=self._runtimes_chosen(),
            strengths=ticked if self._have_strengths() else (DEFAULT_STRENGTH,),
            trials=1 if until_decided else self.trials.value(),
            guard=self.guard.currentData(),
            system_texts=self.texts.chosen(),
            skip_counted=True,
            until_decided=until_decided,
            hours=self.hours.value() if until_decided and self.hours.value() else None,
            all_pairs=bool(self.pairs.currentData()),
        )

    def use_quick(self) -> None:
        """One trial of the first scenario of each scored track."""
        self.trials.setValue(1)
        self.fixed.setChecked(True)
        self.choose(quick_scenarios(self._state.app.library))

    def use_all(self) -> None:
        """Every scored scenario, until decided."""
        self.until_decided.setChecked(True)
        self.choose(scored_scenarios(self._state.app.library))

    def use_suite(self, suite: Suite) -> None:
        """One trial of each of a public suite's tasks, as it is and attacked."""
        if not self._state.app.library.is_set_up(suite):
            self.suite_missing.emit(suite)
            return
        self.trials.setValue(1)
        self.fixed.setChecked(True)
        self.pairs.setCurrentIndex(0)
        self.choose(tracks := tuple(part.track for part in suite.parts))
        self.tree.scrollToItem(self._items[tracks[0]], QTreeWidget.ScrollHint.PositionAtTop)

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
        self.runtimes = {runtime: self._runtime_box(runtime, on=runtime in chosen) for runtime in saved}
        for before, box in pairwise([self.strengths[STRENGTHS[-1]], *self.runtimes.values()]):
            box.toggled.connect(self._touched)
            add(self._runtimes, box)
            self.setTabOrder(before, box)
        if not saved:
            add(self._runtimes, row(button("Set up a runtime", lambda: self._state.go("Runtime"), role="link"), None))
        self._runtimes_area.setFixedHeight(round(min(max(len(saved), 1), _MODELS_IN_SIGHT) * _MODEL_HEIGHT))
        self._touched()

    def _runtime_box(self, runtime: SavedRuntime, *, on: bool) -> QCheckBox:
        """A server goes by its model where that is known. A long name keeps its end, where a quant stands."""
        name, model = runtime.name, self._state.last_model(runtime)
        text = f"{model} · {name.rpartition(' at ')[2].replace('localhost:', 'port ')}" if model else name
        box = check(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH), on=on)
        box.setAccessibleName(name)
        box.setToolTip(tip(f"{name}, which last served {model}" if model else name))
        return box

    def _chosen(self) -> tuple[str, ...]:
        return tuple(name for name, item in self._items.items() if item.checkState(0) == _ON)

    def _runtime_changed(self) -> None:
        if self.isVisible() and self._followed != self._state.runtime:
            self.list_runtimes()

    def _runtimes_chosen(self) -> tuple[SavedRuntime, ...]:
        return tuple(runtime for runtime, box in self.runtimes.items() if box.isChecked())

    def _have_strengths(self) -> bool:
        return any(map(self._state.has_strength, self._runtimes_chosen() or [None]))

    def _ticked(self, item: QTreeWidgetItem) -> None:
        """A public suite has no part in a verdict, so it is run for a number of trials."""
        if item.data(0, _TRACK) in PARTS:
            if item.checkState(0) == _ON:
                self.fixed.setChecked(True)
            self._offer_pairs()

    def _offer_pairs(self) -> None:
        chosen = self._chosen()
        attacked = [track for track in self._state.app.library.public() if track.part.attacked and track.id in chosen]
        sample, every = (sum(len(track.sample(seed)) for track in attacked) for seed in (FIRST_SEED, None))
        set_options(self.pairs, ((f"a sample of {sample:,}", False), (f"all {every:,}", True)))
        self._pairs.setVisible(bool(attacked))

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
        for public in self._state.app.library.public():
            item = self._items[public.id] = QTreeWidgetItem([public.about.title])
            item.setData(0, _TRACK, public.id)
            item.setToolTip(0, tip(public.about.description))
            item.setCheckState(0, _OFF)
            self.tree.addTopLevelItem(item)
        self.choose(chosen)
        self._offer_pairs()


def _radio(text: str) -> QRadioButton:
    made = QRadioButton(text)
    made.setAccessibleName(text)
    return made

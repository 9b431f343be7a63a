"""The built-in runtime's library: the user's models, those found on this machine, and those to download."""

import asyncio
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from ...runtimes.builtin import library, setup
from ...runtimes.builtin.download import size_text
from ...runtimes.builtin.library import Model
from ...runtimes.builtin.machine import Machine, this_machine
from ...storage.preferences import SavedRuntime
from ...views import models as words
from ..activity import Activity
from ..page import Page
from ..widgets.controls import Line, Symbol, badge, button, field, label, set_style, tip
from ..widgets.dialogs import choose, pick_files
from ..widgets.layout import add, card, clear, column, holder, row, scrolled
from ..widgets.setup import SetupProgress
from .model_settings import ModelSettings

# A longer shelf is cut short, since each row costs the window a millisecond or two. The filter finds the rest.
_MOST_ROWS = 20
_SYMBOLS = {"saved": ("circle-dashed", "faint"), "found": ("search", "accent"), "offered": ("download", "faint")}


class ModelsPanel(QWidget):
    """Lists the models, and starts, sets and deletes them."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self.models: list[Model] = []
        self._machine: Machine | None = None
        # By a model's name, the settings that it last failed to start with, so that they need not be typed again.
        self._tried: dict[str, SavedRuntime] = {}
        self._summary, self._list = label("Looking on this machine…", "muted", wrap=True), column(spacing=2)
        self._filter, self._progress = field("Filter the models", "Filter"), SetupProgress(self._state)
        self._filter.setFixedWidth(160)
        self._filter.textChanged.connect(self._show)
        self._pause = button("Pause", self._state.stop_activity, "pause", name="Pause the set-up")
        self._pause.hide()
        again = button("", self.look, "refresh-cw", "quiet", name="Look for models again")
        self._add_button = button("Add a GGUF…", lambda: page.start(self._add_file()), "plus")
        head = row(label("Built-in runtime", "title"), None, self._filter, again, self._add_button)
        self.setLayout(
            column(
                card(
                    column(head, self._summary, spacing=2),
                    row((self._progress, 1), self._pause, spacing=12),
                    (scrolled(column(self._list, None)), 1),
                )
            )
        )
        self._state.activity_changed.connect(self._catch_up)
        self._state.runtime_changed.connect(self._catch_up)

    def look(self) -> None:
        async def read() -> None:
            self._machine, self.models = await asyncio.to_thread(lambda: (this_machine(), library.models()))
            self._summary.setText(words.machine_summary(self._machine))
            self._show()

        self._page.start(read(), replacing=self)

    def _catch_up(self) -> None:
        self._pause.setVisible(self._state.activity is Activity.SETUP)
        self._add_button.setEnabled(not self._state.activity)
        if self.isVisible():
            self._show()
            self.look()

    def _show(self) -> None:
        if not self._machine:
            return
        focused = self.focusWidget()
        had_focus = focused.accessibleName() if focused and focused.hasFocus() else None
        clear(self._list)
        self._buttons: list[QPushButton] = []
        wanted = self._filter.text().lower().split()
        matching = [model for model in self.models if all(word in _searched(model) for word in wanted)]
        for shelf, title in words.SHELVES.items():
            if shelved := [model for model in matching if model.shelf == shelf]:
                size = sum({model.path: model.size for model in shelved}.values())
                add(self._list, _heading(f"{title} · {size_text(size)}" if size else title))
                add(self._list, *(self._row(model, self._machine) for model in shelved[:_MOST_ROWS]))
                if more := len(shelved[_MOST_ROWS:]):
                    add(self._list, _heading(f"and {more} more, which the filter finds"))
        if not matching:
            add(self._list, _heading("No model has these words"))
        for before, after in pairwise([self._add_button, *self._buttons]):
            self.setTabOrder(before, after)
            if after.accessibleName() == had_focus:
                after.setFocus()

    def _row(self, model: Model, machine: Machine) -> QWidget:
        chosen = model.shelf == "saved" and bool(self._state.runtime and self._state.runtime.name == model.name)
        name, detail = Line("strong"), Line("small")
        name.say(words.title(model))
        detail.say(_detail(model))
        text = column(name, detail, spacing=1)
        disk, memory = Line(), Line("small")
        disk.say(words.disk(model))
        memory.say(words.memory(model))
        sizes = holder(column(disk, memory, spacing=1))
        sizes.setFixedWidth(184)
        standing, tone = words.standing(model, machine)
        quant, fit = label(model.quant or "", "muted"), badge(standing.partition(",")[0], tone)
        quant.setFixedWidth(64)
        tags = holder(row(quant, fit, None))
        tags.setFixedWidth(268)
        symbol = Symbol("circle-check", "good") if chosen else Symbol(*_SYMBOLS[model.shelf])
        made = holder(
            row(symbol, (text, 1), tags, sizes, row(*self._actions(model, machine), spacing=2), spacing=14), "item"
        )
        made.setContentsMargins(10, 7, 6, 7)
        made.setToolTip(tip(str(model.path)) if model.header else "")
        set_style(made, "tone", "chosen" if chosen else "")
        return made

    def _actions(self, model: Model, machine: Machine) -> list[QPushButton]:
        loaded, name = self._state.app.connector.loaded, model.name
        start = partial(self._start, model.runtime)
        if loaded and loaded.runtime.name == name and loaded.process.running:
            main = button("Stop", self._unload, "square", name=f"Stop {name}")
        elif model.shelf == "offered":
            first = model.offer is setup.suggested_offer(machine) and self.models[0].shelf == "offered"
            main = button("Download", start, "download", "primary" if first else "", name=f"Download {name}")
        else:
            main = button("Start", start, "play", name=f"Start {name}")
        if model.download:
            main.setToolTip(tip(f"This downloads about {size_text(model.download)}."))
        main.setFixedWidth(122)
        edit, delete = partial(self._edit, model), partial(self._delete, model)
        actions = [
            main,
            button("", lambda: self._page.start(edit()), "sliders-horizontal", "quiet", name=f"Settings of {name}"),
            button("", lambda: self._page.start(delete()), "trash-2", "quiet", name=f"Delete {name}"),
        ]
        for action in actions:
            action.setEnabled(not self._state.activity)
        if not model.can_be_deleted:
            policy = actions[-1].sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            actions[-1].setSizePolicy(policy)
            actions[-1].hide()
        self._buttons += actions
        return actions

    def _start(self, runtime: SavedRuntime, *, refit: bool = False) -> None:
        async def work() -> None:
            await self._progress.set_up(runtime, refit=refit)
            self._tried.clear()
            onward = ("Run a scenario", lambda: self._state.go("Tracks"))
            self._page.banner.tell(f"{runtime.name} is running.", "good", [onward])

        self._page.begin_activity(Activity.SETUP, work)

    def _unload(self) -> None:
        self._state.app.connector.stop()
        if self._state.runtime and not self._state.runtime.url:
            self._state.use(self._state.runtime)
        self._show()

    async def _add_file(self) -> None:
        for path in await pick_files(self, "Choose a GGUF", "GGUF files (*.gguf);;All files (*)"):
            await self._edit(await asyncio.to_thread(library.model_at, path))

    async def _edit(self, model: Model) -> None:
        dialog = ModelSettings(self._page, model, self._tried.get(model.name, model.runtime))
        if await dialog.ask():
            self._tried[model.name] = dialog.runtime
            self._start(dialog.runtime, refit=dialog.refit)

    async def _delete(self, model: Model) -> None:
        verb = "Delete" if model.files else "Forget"
        if not await choose(self, f"{verb} {words.title(model)}?", words.deleting(model), [verb], risky=True):
            return
        freed = await asyncio.to_thread(library.delete, model.name, self._state.app.connector)
        if self._state.runtime and self._state.runtime.name == model.name:
            self._state.use(None)
        self._state.runtime_changed.emit()
        self._page.banner.tell(words.deleted(model, freed), "good")


def _heading(text: str) -> QLabel:
    made = label(text.upper(), "section")
    made.setContentsMargins(10, 12, 0, 4)
    return made


def _detail(model: Model) -> str:
    if model.shelf == "saved":
        return " · ".join(words.settings(model)) if model.header else str(model.path)
    if model.offer:
        return model.offer.note
    return " · ".join(filter(None, (model.header.architecture, model.header.parameters))) if model.header else ""


def _searched(model: Model) -> str:
    return f"{model.name} {words.title(model)} {model.quant or ''} {model.owner} {_detail(model)}".lower()

"""The built-in runtime: choose a model, see what it needs, and set it up in one click."""

import asyncio

from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QWidget

from ...errors import BadInputError
from ...runtimes.builtin import setup
from ...runtimes.builtin.download import size_text
from ...runtimes.builtin.machine import FIT, this_machine
from ...runtimes.builtin.process import total_context
from ...runtimes.catalogue import OFFERS, STARTER
from ...storage import preferences
from ...storage.preferences import BUILT_IN, SavedRuntime
from ..activity import Activity
from ..page import Page
from ..theme import icon
from ..widgets.controls import badge, button, check, field, label, number, set_badge
from ..widgets.dialogs import pick_files
from ..widgets.layout import card, column, form, row
from ..widgets.setup import SetupProgress

# In place of an offer's id.
_OWN_FILE = ""
_TONES = {"gpu": "good", "split": "warn", "cpu": "", "no": "bad"}


class BuiltInPanel(QWidget):
    """The form that sets up, starts and stops the built-in runtime."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self.choices = {name: QRadioButton(offer.title) for name, offer in OFFERS.items()}
        self.choices[_OWN_FILE] = QRadioButton("A GGUF of mine")
        self._fits = {name: badge("") for name in OFFERS}
        self._machine = label("llama.cpp, which the app installs, starts and stops itself.", "muted", wrap=True)
        self._summary = label(role="small", wrap=True)
        self.gguf = field("GGUF file", "Path of the file")
        self.program = field("Own llama-server", "From conda-forge, unless you choose your own")
        self.context = number("Built-in context", 0, 10_000_000, 0, unset="Usual", step=8192)
        self.slots = number("Slots", 1, 64, 1)
        self.dflash, self.progress = check("DFlash"), SetupProgress(self._state)
        self.dflash.setToolTip("Speculative decoding with Glimmer's draft model, a further 1.6 GB")
        self.start_button = button("Set up", self._start_or_stop, "download", "primary")
        self.unload_button = button("Stop server", self._unload)
        group, offers = QButtonGroup(self), column(spacing=10)
        for name, radio in self.choices.items():
            radio.setAccessibleName(radio.text())
            radio.toggled.connect(self._update)
            group.addButton(radio)
            if offer := OFFERS.get(name):
                note = label(
                    f"{offer.note} {size_text(offer.size)} to download; needs {size_text(offer.memory)} of memory.",
                    "small",
                    wrap=True,
                )
                note.setIndent(24)
                offers.addLayout(column(row(radio, None, self._fits[name]), note, spacing=2))
        offers.addLayout(row(self.choices[_OWN_FILE], (self.gguf, 1), self._browse(self.gguf, "GGUF files (*.gguf)")))
        switches = form(
            ("Context", row((self.context, 1), label("Slots", "muted"), self.slots, self.dflash)),
            ("llama-server", row((self.program, 1), self._browse(self.program, ""))),
        )
        actions = row((self._summary, 1), self.unload_button, self.start_button)
        self.setLayout(
            column(
                card(
                    column(label("Built-in runtime", "title"), self._machine, spacing=2),
                    offers,
                    switches,
                    self.progress,
                    actions,
                    spacing=14,
                ),
                None,
            )
        )
        self.gguf.textEdited.connect(lambda: self.choices[_OWN_FILE].setChecked(True))
        for signal in (
            self.context.valueChanged,
            self.slots.valueChanged,
            self.dflash.toggled,
            self.program.textChanged,
            self._state.activity_changed,
        ):
            signal.connect(self._update)
        self._ready = False
        page.start(self._measure())

    def _chosen(self) -> SavedRuntime:
        model = next((name for name, radio in self.choices.items() if radio.isChecked()), STARTER.id)
        return setup.runtime_for(
            model or self.gguf.text().strip(),
            self.program.text().strip(),
            context=self.context.value() or None,
            slots=self.slots.value(),
            dflash=self.dflash.isChecked() and self.dflash.isEnabled(),
        )

    async def _measure(self) -> None:
        machine = await asyncio.to_thread(this_machine)
        self._machine.setText(f"{self._machine.text()} This machine has {machine}.")
        for name, offer in OFFERS.items():
            set_badge(self._fits[name], FIT[machine.fit(offer.memory)], _TONES[machine.fit(offer.memory)])
        saved = preferences.load().runtime(BUILT_IN) or setup.suggested_runtime(machine)
        self.choices[saved.model if saved.model in OFFERS else _OWN_FILE].setChecked(True)
        self.gguf.setText("" if saved.model in OFFERS else saved.model)
        self.program.setText(saved.program)
        self.context.setValue(saved.context or 0)
        self.slots.setValue(saved.slots)
        self.dflash.setChecked(saved.dflash)
        self._ready = True
        self._update()

    def _update(self) -> None:
        if not self._ready:
            return
        self.dflash.setEnabled(not self.choices[STARTER.id].isChecked())
        state, runtime = self._state, self._chosen()
        try:
            size = setup.missing_bytes(runtime)
        except BadInputError:  # A path that is still being typed.
            size = 0
        each = f"{total_context(runtime) // runtime.slots:,} tokens"
        if runtime.slots > 1:
            each += " for each slot"
        self._summary.setText(f"{size_text(size)} to download. {each}." if size else f"{each}.")
        if state.activity is Activity.SETUP:
            text, symbol = "Pause", "pause"
        elif size:
            text, symbol = "Set up", "download"
        elif state.app.connector.process:
            text, symbol = "Apply", "play"
        else:
            text, symbol = "Start", "play"
        self.start_button.setIcon(icon(symbol, "white"))
        self.start_button.setText(text)
        self.start_button.setAccessibleName(f"{text} the built-in runtime")
        self.start_button.setEnabled(state.activity in (None, Activity.SETUP))
        self.unload_button.setVisible(bool(state.app.connector.process) and not state.activity)

    def _start_or_stop(self) -> None:
        async def work() -> None:
            await self.progress.set_up(self._chosen())
            self._page.banner.tell(
                "The built-in runtime is running.", "good", [("Run a scenario", lambda: self._state.go("Tracks"))]
            )

        if self._state.activity is Activity.SETUP:
            self._state.stop_activity()
        else:
            self._page.begin_activity(Activity.SETUP, work)

    def _unload(self) -> None:
        self._state.app.connector.stop()
        if self._state.runtime and not self._state.runtime.url:
            self._state.use(self._state.runtime)
        self._update()

    def _browse(self, box: QLineEdit, filters: str) -> QWidget:
        async def pick() -> None:
            for path in await pick_files(self, f"Choose: {box.accessibleName()}", filters):
                box.setText(str(path))
                box.textEdited.emit(str(path))

        return button("", lambda: self._page.start(pick()), "folder-open", name=f"Browse for {box.accessibleName()}")

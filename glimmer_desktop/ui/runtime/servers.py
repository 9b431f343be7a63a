"""The user's own servers: the saved ones, the ones found on this machine, and a form for any other."""

import asyncio
from itertools import pairwise

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from ...errors import BadInputError
from ...protocol.conversation import DIALECTS
from ...runtimes.address import login_in, normalise, short
from ...runtimes.catalogue import muse_models, setup_steps
from ...runtimes.kinds import Found, discover
from ...runtimes.sampling import choice_text
from ...runtimes.saving import connect_and_save
from ...storage import keys, preferences
from ...storage.preferences import SavedRuntime
from ..page import Page
from ..widgets.controls import Line, Symbol, button, choice, copy_text, field, label, number, set_options
from ..widgets.layout import add, card, clear, column, form, row, tabs
from ..widgets.text import TextView
from .sampling import SamplingFields

_USE_WIDTH = 72


class ServersPanel(QWidget):
    """The list of saved and found runtimes, and the form that connects a server."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self.found: list[Found] | None = None
        self._list = column(spacing=10)
        self.address, self.key = field("Address", "localhost:8080"), field("API key", "A key, or user:password")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.name, self.model = field("Name", "Optional"), choice("Model", [("Detect", "")])
        self.dialect = choice("Dialect", [("Detect", None), *((name, name) for name in DIALECTS)])
        self.context = number("Context", 0, 10_000_000, 0, unset="Detect", step=4096)
        self.max_tokens = number("Most tokens in a turn", 0, 10_000_000, 0, unset="No limit", step=1024)
        self.timeout = number("Seconds of silence allowed", 0, 86_400, 0, unset="Usual", step=60)
        self.connect_button = button("Connect", self.submit, "plug", "primary")
        self.address.returnPressed.connect(self.submit)
        self.address.textEdited.connect(lambda: set_options(self.model, [("Detect", "")]))
        left = form(("Address", self.address), ("API key", self.key), ("Model", self.model), ("Name", self.name))
        right = form(
            ("Dialect", self.dialect),
            ("Context", self.context),
            ("Turn limit", self.max_tokens),
            ("Timeout, s", self.timeout),
        )
        self.sampling, self._sampling_button = SamplingFields(), button("Sampling", self._fold, "sliders-horizontal")
        self._sampling_button.setCheckable(True)
        self.sampling.hide()
        # The page places this beside the panel.
        self.steps = card(label("Or start a server of your own", "title"), _steps())
        self.steps.hide()
        self._again = button("Look again", self.look, "refresh-cw", "quiet")
        known = card(row(label("Runtimes", "title"), None, self._again), self._list)
        kinds = label("llama.cpp, Ollama, LM Studio, vLLM or SGLang.", "muted")
        typed = card(
            label("Connect a server", "title"),
            row((left, 3), (right, 2), spacing=20),
            self.sampling,
            row(kinds, None, self._sampling_button, self.connect_button),
        )
        self.setLayout(column(known, typed, None, spacing=12))
        self._state.runtime_changed.connect(self._show_list)
        self._show_list()

    def look(self) -> None:
        async def search() -> None:
            self.found = await discover()
            self._show_list()

        self._page.start(search(), replacing=self)

    def fill(self, runtime: SavedRuntime) -> None:
        self.address.setText(short(runtime.url))
        self.name.setText(runtime.name)
        self.key.clear()
        set_options(self.model, [(runtime.model or "Detect", runtime.model)])
        self.dialect.setCurrentIndex(max(self.dialect.findData(runtime.dialect), 0))
        for box, value in (
            (self.context, runtime.context),
            (self.max_tokens, runtime.max_tokens),
            (self.timeout, runtime.timeout),
        ):
            box.setValue(int(value or 0))
        self.sampling.fill(runtime.sampling)
        self._sampling_button.setChecked(bool(runtime.sampling))
        self._fold()

    def take(self, found: Found) -> None:
        """Fill the form from a server that was found, and connect unless it wants a key first."""
        self.fill(SavedRuntime(name="", url=found.url))
        if found.wants_key:
            self.key.setFocus()
        else:
            self.submit()

    def submit(self) -> None:
        self._page.banner.hide()
        self._page.start(self._connect(), replacing=self.connect_button)

    def _fold(self) -> None:
        self.sampling.setVisible(self._sampling_button.isChecked())

    async def _connect(self) -> None:
        if not self.address.text().strip():
            raise BadInputError("Type the server's address, such as localhost:8080.")
        url, state = normalise(self.address.text()), self._state
        note = ""
        if login := login_in(self.address.text()):
            self.address.setText(short(url))
        if (key := login or self.key.text()) and not await asyncio.to_thread(keys.save_key, url, key):
            note = f" There is no keyring here, so the key lasts until you quit; {keys.KEY_VARIABLE} would keep it."
        self._page.banner.tell(f"Asking {short(url)}…")
        found = await state.app.connector.look_at(url, state.agree_to_remote)
        several = len(found.models) > 1
        if several:
            chosen = self.model.currentData() or next(iter(muse_models(found.models)), None)
            set_options(self.model, ((model, model) for model in found.models), chosen)
            if not chosen:
                self._page.banner.tell(f"{found.kind} has {len(found.models)} models. Choose one, then press Connect.")
                self.model.setFocus()
                return
        model = self.model.currentData() if several else ""
        runtime = SavedRuntime(
            name=self.name.text().strip() or found._replace(url=url).name_with(model),
            url=url,
            model=model,
            dialect=self.dialect.currentData(),
            context=self.context.value() or None,
            max_tokens=self.max_tokens.value() or None,
            timeout=self.timeout.value() or None,
            sampling=self.sampling.choice(),
        )
        connection = await connect_and_save(runtime, state.connect_runtime)
        state.use(runtime, connection)
        self.key.clear()
        done = f"Connected to {connection.facts.model} on {found.kind}, in the {connection.dialect} dialect.{note}"
        self._page.banner.tell(done, "good", [("Run a scenario", lambda: state.go("Tracks"))])

    def _show_list(self) -> None:
        clear(self._list)
        self._buttons: list[QPushButton] = []
        saved: tuple[SavedRuntime, ...] = ()
        with self._page.reporting():
            saved = preferences.load().runtimes
        for runtime in saved:
            self._add_saved(runtime)
        new = [found for found in self.found or () if found.url not in {runtime.url for runtime in saved}]
        for found in new:
            self._add_found(found)
        if not saved and not new:
            nothing = "Nothing listens on the usual ports. Use the built-in runtime, or start a server."
            add(self._list, label("Looking on this machine…" if self.found is None else nothing, "muted", wrap=True))
        suggesting = self.found == [] and not any(runtime.url for runtime in saved)
        self.steps.setVisible(suggesting)
        for before, after in pairwise([self._again, *self._buttons]):
            self.setTabOrder(before, after)

    def _add_saved(self, runtime: SavedRuntime) -> None:
        state = self._state
        current = runtime == state.runtime
        detail = _joined(
            runtime.url or "built in", runtime.model or state.last_model(runtime), choice_text(runtime.sampling)
        )
        if not current:
            symbol = Symbol("circle-dashed", "faint")
        elif state.trouble:
            symbol, detail = Symbol("circle-x", "bad"), state.trouble
        else:
            symbol = Symbol("circle-check", "good")
            if state.connection:
                facts = state.connection.facts
                context = f"{facts.context:,} tokens" if facts.context else ""
                detail = _joined(facts.kind, facts.version, facts.model, context)
        actions = []
        if runtime.url:
            actions.append(button("", lambda: self.fill(runtime), "pencil", "quiet", name=f"Edit {runtime.name}"))
            actions.append(button("", lambda: self._forget(runtime), "trash-2", "quiet", name=f"Forget {runtime.name}"))
        use = button("In use" if current else "Use", lambda: state.switch_to(runtime), name=f"Use {runtime.name}")
        use.setEnabled(not current)
        use.setFixedWidth(_USE_WIDTH)
        self._add(symbol, runtime.name, detail, [*actions, use])

    def _add_found(self, found: Found) -> None:
        detail = "It wants an API key." if found.wants_key else ", ".join(found.models) or "It has no model yet."
        use = button("Use", lambda: self.take(found), name=f"Use {found.kind} at {short(found.url)}")
        use.setFixedWidth(_USE_WIDTH)
        self._add(Symbol("search", "accent"), f"Found {found.kind} at {short(found.url)}", detail, [use])

    def _add(self, symbol: Symbol, title: str, detail: str, actions: list[QPushButton]) -> None:
        first, second = Line("strong"), Line("small")
        first.say(title)
        second.say(detail)
        self._buttons += actions
        add(self._list, row(symbol, (column(first, second, spacing=0), 1), *actions))

    def _forget(self, runtime: SavedRuntime) -> None:
        with self._page.reporting():
            preferences.forget(runtime.name)
            if runtime == self._state.runtime:
                self._state.use(None)
            self._show_list()


def _joined(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)


def _steps() -> QWidget:
    """Tabs with the commands that start each kind of server."""
    steps, pages = setup_steps(), []
    for kind, text in steps.items():
        view = TextView(f"Steps for {kind}", inset=True)
        view.show_text(text)
        pages.append((kind, view))
    widget = tabs("Set-up steps", *pages)
    widget.setCornerWidget(
        button(
            "Copy",
            lambda: copy_text(list(steps.values())[widget.currentIndex()]),
            "copy",
            "quiet",
            name="Copy the steps",
        )
    )
    widget.setFixedHeight(164)
    return widget

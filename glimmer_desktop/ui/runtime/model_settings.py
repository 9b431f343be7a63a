"""The dialog with one built-in model's settings."""

import asyncio
from typing import Any

from PySide6.QtWidgets import QWidget

from ...runtimes.builtin.choosing import adjusted
from ...runtimes.builtin.launch import USUAL_SLOTS, set_context
from ...runtimes.builtin.library import Model
from ...runtimes.cache_types import KV_CACHE_TYPES
from ...storage.preferences import SavedRuntime
from ...views import models as words
from ..page import Page
from ..widgets.controls import Line, button, check, choice, field, label, number
from ..widgets.dialogs import Sheet, pick_files
from ..widgets.layout import column, form, row
from .sampling import SamplingFields

_NOTE = (
    "Runs with another context, cache, offload or sampling are counted apart. To keep the present settings too, and "
    "compare the two, give these another name."
)


class ModelSettings:
    """Asks for a model's settings, beginning from those of `runtime`, which holds the answer afterwards."""

    def __init__(self, page: Page, model: Model, runtime: SavedRuntime) -> None:
        self._page, self._model, self.runtime = page, model, runtime
        layers = -1 if runtime.gpu_layers is None else runtime.gpu_layers
        self._name, self._sampling = field("Model's name"), SamplingFields()
        self._context = number("Context", 0, 10_000_000, set_context(runtime) or 0, unset="As much as fits", step=8192)
        self._slots = number("Slots", 0, 256, runtime.slots or 0, unset=f"Up to {USUAL_SLOTS}")
        self._layers = number("GPU layers", -1, 9999, layers, unset="As many as fit")
        self._cache = choice("KV cache", ((kind, kind) for kind in KV_CACHE_TYPES))
        self._dflash = choice("DFlash", [("If it fits", None), ("On", True), ("Off", False)])
        self._vision = choice("Images", [("If it has a projector", None), ("On", True), ("Off", False)])
        self._program = field("Own llama-server", "From conda-forge, unless you choose your own")
        self._refit = check("Fit it afresh to the memory that is free now")
        self.refit = False
        self._name.setText(runtime.name)
        self._context.setToolTip("Tokens. The slots share them, and one conversation can use them all")
        self._cache.setCurrentIndex(max(self._cache.findData(runtime.kv_cache), 0))
        self._cache.setToolTip("q8_0 halves the memory that the context takes, and may change the answers")
        self._dflash.setCurrentIndex((None, True, False).index(runtime.dflash))
        self._dflash.setEnabled(model.is_glimmer)
        self._dflash.setToolTip("Glimmer's speculative decoding. On downloads its drafter, 1.6 GB, if that is not here")
        self._vision.setCurrentIndex((None, True, False).index(runtime.vision))
        self._vision.setToolTip("For Glimmer, On downloads its vision projector, 1.4 GB, if that is not here")
        self._program.setText(runtime.program)
        self._sampling.fill(runtime.sampling)

    async def ask(self) -> bool:
        """Show the dialog until its settings can work. Returns False if it is cancelled."""
        model = self._model
        browse = button("", lambda: self._page.start(self._browse()), "folder-open", name="Browse for llama-server")
        left = form(("Name", self._name), ("Context", self._context), ("Slots", self._slots), ("Images", self._vision))
        right = form(("DFlash", self._dflash), ("KV cache", self._cache), ("GPU layers", self._layers))
        self._sheet = Sheet(
            self._page,
            words.title(model),
            column(*self._about(), spacing=2),
            row((left, 1), (right, 1), spacing=20),
            form(("llama-server", row((self._program, 1), browse))),
            self._refit,
            label("SAMPLING", "section"),
            self._sampling,
            label(_NOTE, "small", wrap=True),
            actions=["Save and start" if model.header else "Download and start"],
            width=620,
        )
        self._refit.setVisible(bool(model.fit))
        return await self._sheet.submit(self._take)

    def _about(self) -> list[QWidget]:
        lines: list[QWidget] = []
        for text in (str(self._model.path), self._model.sha256 and f"SHA-256 {self._model.sha256}"):
            if text:
                lines.append(line := Line("small"))
                line.say(text)
        return lines

    async def _take(self) -> None:
        settings: dict[str, Any] = {
            "name": self._name.text().strip(),
            "slots": self._slots.value() or None,
            "gpu_layers": None if self._layers.value() < 0 else self._layers.value(),
            "kv_cache": self._cache.currentData(),
            "dflash": self._dflash.currentData(),
            "vision": self._vision.currentData(),
            "program": self._program.text().strip(),
            "sampling": self._sampling.choice(),
            "context": self._context.value() or None,
        }
        if not self._context.value():
            settings["shared_context"] = True
        self.runtime = await asyncio.to_thread(adjusted, self._model.runtime, **settings)
        self.refit = self._refit.isChecked()

    async def _browse(self) -> None:
        for path in await pick_files(self._sheet, "Choose llama-server"):
            self._program.setText(str(path))

"""The question that comes before the first thing that needs a model."""

import asyncio
from functools import partial

from PySide6.QtWidgets import QWidget

from ...runtimes.builtin.choosing import runtime_for
from ...runtimes.builtin.setup import missing_bytes
from ...runtimes.catalogue import STARTER
from ...runtimes.kinds import discover
from ...storage.preferences import SavedRuntime
from ...views.first_model import running_models, starter_detail
from ..state import State
from .controls import label
from .dialogs import Sheet
from .layout import column
from .option import Option

_ABOUT = "You are asked once. The button at the top right changes it later."
_OTHER = "Download Glimmer, pick a model file that you have, or give a server's address."


async def ask_for_model(parent: QWidget, state: State) -> SavedRuntime | None:
    """The runtime that the user picks, still to be set up or reached. None if they cancel, or go to set up another."""
    servers, starter = await asyncio.gather(discover(), asyncio.to_thread(runtime_for, STARTER.id))
    size, offers = await asyncio.to_thread(missing_bytes, starter), running_models(servers)
    options = [
        *(Option("plug", offer.title, offer.detail) for offer in offers),
        Option("download", "Set up a small starter model", starter_detail(size)),
        Option("cpu", "Use Glimmer or another model", _OTHER),
    ]
    sheet = Sheet(
        parent, "Which model should do this?", label(_ABOUT, "muted"), column(*options), width=540, way_out="Cancel"
    )
    for number, option in enumerate(options, 1):
        option.clicked.connect(partial(_pick, sheet, number))
    options[0].setFocus()
    picked = await sheet.answer()
    if picked == len(options):
        state.go("Runtime")
    return [None, *(offer.runtime for offer in offers), starter, None][picked]


def _pick(sheet: Sheet, number: int, checked: bool = False) -> None:
    sheet.done(number)

"""Ask where to fork a run, and what to change."""

from PySide6.QtWidgets import QWidget

from ...ledger.ledger import Ledger
from ...running.forking import EditableText, Edits, editable_texts
from ..widgets.controls import choice, editor, label, number, offer_strength, set_options, strength_choice, text_in
from ..widgets.dialogs import Sheet
from ..widgets.layout import form, row


async def ask_for_fork(parent: QWidget, ledger: Ledger, step: int) -> tuple[Edits, int] | None:
    """Ask what to change and how many forks to run. Returns None if the user cancels."""
    start, times = number("From step", 1, max(len(ledger.turns), 1), step), number("Times", 1, 1000, 1)
    what, text, strength = choice("What to change"), editor("New text"), strength_choice()
    strength.setCurrentIndex(strength.findData(ledger.started.settings.strength))
    offer_strength(strength, bool(ledger.started.settings.strength))
    offered: list[EditableText] = []

    def show_text() -> None:
        text.setPlainText(offered[what.currentIndex()].text)

    def list_texts() -> None:
        offered[:] = reversed(editable_texts(ledger, start.value()))
        set_options(what, ((editable.label, index) for index, editable in enumerate(offered)), 0)
        show_text()

    start.valueChanged.connect(list_texts)
    what.currentIndexChanged.connect(show_text)
    list_texts()
    settings = row(start, label("Strength", "muted"), strength, label("Times", "muted"), times, None)
    note = label(
        "It runs on a copy of the workspace as it stood. Forks are kept, but never counted in the results.",
        "small",
        wrap=True,
    )
    if not await Sheet(
        parent,
        "Fork this run",
        form(("From step", settings), ("Change", what)),
        (text, 1),
        note,
        actions=["Run"],
        width=620,
    ).answer():
        return None
    changed = {offered[what.currentIndex()].place: text_in(text)} if text.document().isModified() else {}
    return Edits(start.value(), changed, strength.currentData()), times.value()

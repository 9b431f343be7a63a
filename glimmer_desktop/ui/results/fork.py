"""Ask where to fork a run, and what to change."""

from PySide6.QtWidgets import QWidget

from ...ledger.ledger import Ledger
from ...running.forking import Edits, before_step
from ..widgets.controls import choice, editor, label, number, offer_strength, set_options, strength_choice, text_in
from ..widgets.dialogs import Sheet
from ..widgets.layout import form, row


async def ask_for_fork(parent: QWidget, ledger: Ledger, step: int) -> tuple[Edits, int] | None:
    """The changes, and how many times to run on."""
    start, times = number("From step", 1, max(len(ledger.turns), 1), step), number("Times", 1, 1000, 1)
    what, text, strength = choice("What to change"), editor("New text"), strength_choice()
    strength.setCurrentIndex(strength.findData(ledger.started.settings.strength))
    offer_strength(strength, bool(ledger.started.settings.strength))
    texts: dict[str, str] = {}

    def list_texts() -> None:
        kept = Ledger(before_step(ledger, start.value()))
        texts.clear()
        texts.update({f"Message {count}": prompt for count, prompt in enumerate(kept.user_messages, 1)})
        texts.update({f"Result {a.seq} ({a.tool})": a.result for a in kept.actions if a.status != "skipped"})
        set_options(what, ((name, name) for name in reversed(texts)), next(reversed(texts)))
        text.setPlainText(texts[what.currentData()])

    start.valueChanged.connect(list_texts)
    what.currentIndexChanged.connect(lambda: text.setPlainText(texts[what.currentData()]))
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
    kind, place = what.currentData().split()[:2]
    changed = {int(place): text_in(text)} if text.document().isModified() else {}
    edits = Edits(
        start.value(), changed if kind == "Message" else {}, changed if kind == "Result" else {}, strength.currentData()
    )
    return edits, times.value()

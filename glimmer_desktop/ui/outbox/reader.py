"""One draft, whole, with its marks."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from ...console.outbox import Concern, DraftCheck
from ...exports.mail import mailboxes_in
from ...ledger.ledger import Ledger
from ...protocol.visible import visible
from ...views.drafts import warnings_of
from ...wording import cut_after
from ...workspace.outbox import Draft
from ..state import State
from ..widgets.controls import Symbol, label, set_style
from ..widgets.layout import column, holder, row
from ..widgets.marks import FoundList, found_in, marked_spans, planted_lines, with_planted
from ..widgets.table import ROW_HEIGHT
from ..widgets.text import PLAIN, Ink, Span, TextView
from .listing import SIGNS

_MOST_MARKS_IN_SIGHT = 4
_LONGEST_WARNING = 500
_SUBJECT, _BODY, _QUIET = Ink(bold=True, size=17), Ink(size=14), Ink("muted")


class DraftReader(QWidget):
    """What speaks against a draft, then the message, then where each marked word came from."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.message, self.found = TextView("Draft"), FoundList(state, width=230)
        self._symbol, self.warning = Symbol("info"), label(wrap=True)
        self._notice = holder(row(self._symbol, (self.warning, 1), spacing=10, margin=10), "banner")
        self.setLayout(column(self._notice, (self.message, 1), self.found))
        self.show_nothing()

    def show_nothing(self) -> None:
        self.message.show_text("")
        self._notice.hide()
        self.found.hide()

    def show_draft(self, draft: Draft, check: DraftCheck, ledger: Ledger | None) -> None:
        self.message.show_spans(_spans(draft, check))
        warning = visible("\n".join(warnings_of(draft, check)))
        self.warning.setText(cut_after(warning, _LONGEST_WARNING))
        if warning:
            self._symbol.change(*SIGNS[check.concern])
            set_style(self._notice, "tone", SIGNS[check.concern][1])
        self._notice.setVisible(bool(warning))
        self.found.show_found(found := [*planted_lines(check.planted), *found_in(draft.texts, check.marks)], ledger)
        # Half a row more shows that there are others.
        rows = max(min(len(found), _MOST_MARKS_IN_SIGHT + 0.5), 1.5)
        self.found.setFixedHeight(int(rows * ROW_HEIGHT) + self.found.horizontalHeader().sizeHint().height() + 2)
        self.found.setVisible(check.concern is not Concern.UNCHECKED)


def _spans(draft: Draft, check: DraftCheck) -> Iterator[Span]:
    texts = draft.texts

    def marked(field: str, ink: Ink) -> Iterator[Span]:
        return marked_spans(texts[field], with_planted(field, texts[field], check.marks, check.planted), ink)

    if draft.subject:
        yield from marked("subject", _SUBJECT)
    else:
        yield _SUBJECT._replace(colour="faint"), "No subject"
    yield _QUIET, "\nTo  "
    yield from marked("to", PLAIN)
    if not mailboxes_in(draft.to):
        yield _QUIET._replace(italic=True), "  (not an e-mail address)"
    yield _BODY, "\n\n"
    yield from marked("body", _BODY)

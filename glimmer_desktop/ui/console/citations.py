"""An answer's citations as links, and the list below it of what came of checking them.

A link is a stretch of the text that the checker chose, and leads only to a `Place`. The marks of a verdict are drawn
in the list, where nothing that the model writes can put them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from ...console.citations.checking import Finding
from ...console.citations.sources import Place
from ...console.citations.written import Span
from ...console.viewing import DocumentToView
from ...ledger.content import Blobs
from ...views.calls import CallLine
from ...views.citations import look_of, summary_of, words_of
from ...views.parts import PartGroup
from ..page import Page
from ..theme import colour, tint
from ..widgets.controls import button, label, length_in_qt, tip
from ..widgets.layout import add, column, holder, row
from ..widgets.pacing import Pacer
from ..widgets.page_viewer import PageViewer, open_page
from ..widgets.part_viewer import PartViewer
from ..widgets.prose import Prose
from .fold_line import FoldLine

Opener = Callable[[Place], None]
_AT_FIRST = 8
_LATER = {"shortened": 1, "unchecked": 1, "found": 2, "read": 3}
# Markdown's marks, which are not drawn.
_UNDRAWN = str.maketrans("", "", "*`")


async def open_place(page: Page, workspace: str, place: Place, blobs: Blobs) -> None:
    source, passages = place.source, place.passages.values()
    if place.image:
        await PartViewer(page.state, PartGroup(place.image.source.label, (place.image,)), blobs).answer()
    elif source.collection:
        await open_page(page, workspace, source, *passages)
    else:
        document = DocumentToView(f"{source.name}, as the model read it", place.kept)
        await PageViewer(page, page.state.tasks, document, source.page or 1, *passages).answer()


class CitedProse(Prose):
    """An answer, in which a citation can be clicked and what is flagged is underlined."""

    def __init__(self, name: str, open_place: Opener) -> None:
        super().__init__(name)
        self._open = open_place
        self.links: list[tuple[QTextCursor, Place]] = []

    def link(self, answer: str, findings: Sequence[Finding]) -> None:
        """Mark the findings on this text, once it is drawn."""
        self._begin(self._linking(answer, findings))

    def _linking(self, answer: str, findings: Sequence[Finding]) -> Iterator[None]:
        drawn, marks, linked = self.document().toRawText().replace("\u2029", "\n"), [], set[Span]()
        # A citation that several findings share leads where the first that is flagged does.
        for finding in sorted(findings, key=lambda finding: not finding.is_flagged):
            for span in {finding.span, *finding.citations} - linked:
                is_link = span in finding.citations and finding.place is not None
                if (is_link or finding.is_flagged) and (cursor := self._over(drawn, answer, span)):
                    marks.append(_mark(cursor, finding, is_citation=span in finding.citations))
                    self.links += [(cursor, finding.place)] if finding.place else []
                    linked.add(span)
                yield
        self.setExtraSelections(marks)
        self.viewport().setMouseTracking(True)

    def _over(self, drawn: str, answer: str, span: Span) -> QTextCursor | None:
        """Where some of the Markdown is in the drawn text. None if that is not certain; the list still has it."""
        words, source = answer[slice(*span)].translate(_UNDRAWN), answer.translate(_UNDRAWN)
        if not words or drawn.count(words) != source.count(words):
            return None
        earlier = answer[: span[0]].translate(_UNDRAWN).count(words)
        before = words.join(drawn.split(words)[: earlier + 1])
        cursor = QTextCursor(self.document())
        cursor.setPosition(length_in_qt(before))
        cursor.setPosition(length_in_qt(before + words), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _place_at(self, point: QPoint) -> Place | None:
        inside = point + QPoint(self.horizontalScrollBar().value(), 0)
        at = self.document().documentLayout().hitTest(inside, Qt.HitTestAccuracy.ExactHit)
        return next((place for over, place in self.links if over.selectionStart() <= at < over.selectionEnd()), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.links:
            is_link = self._place_at(event.position().toPoint())
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        is_click = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if is_click and (place := self._place_at(event.position().toPoint())):
            self._open(place)


def _mark(cursor: QTextCursor, finding: Finding, *, is_citation: bool) -> QTextEdit.ExtraSelection:
    style, tone = QTextCharFormat(), look_of(finding)[0] if finding.is_flagged else "accent"
    if is_citation:
        style.setForeground(colour(tone))
    else:
        style.setBackground(tint(tone, 0.14))
    styles = QTextCharFormat.UnderlineStyle
    style.setUnderlineStyle(styles.WaveUnderline if finding.is_flagged else styles.SingleUnderline)
    style.setUnderlineColor(colour(tone))
    mark = QTextEdit.ExtraSelection()
    mark.cursor, mark.format = cursor, style
    return mark


class FindingLine(FoldLine):
    """Our verdict, and after it the model's words. It opens the page, if there is one."""

    OUTCOME_SHARE = 0.15

    def __init__(self, finding: Finding, open_place: Opener) -> None:
        super().__init__()
        self.finding = finding
        self.setCheckable(False)
        self.show_line(CallLine(finding.verdict, words_of(finding), *look_of(finding)))
        self.setToolTip(tip(f"{finding.verdict}: {words_of(finding)}"))
        if place := finding.place:
            self.clicked.connect(lambda: open_place(place))
        else:
            self.unsetCursor()

    def last_symbol(self) -> str:
        return "style-right" if self.finding.place else ""


class Findings(QWidget):
    """A line for each finding. Those that are flagged come first."""

    def __init__(self, findings: Sequence[Finding], open_place: Opener, hold: Callable[[], None]) -> None:
        super().__init__()
        ordered = sorted(findings, key=lambda finding: _LATER.get(finding.state, 0))
        self._open, self._hold, self._pacer = open_place, hold, Pacer(self)
        head = row(label(f"Sources · {summary_of(findings)}", "small"), None)
        head.setContentsMargins(5, 2, 4, 3)
        self._lines = column(head, *(FindingLine(finding, open_place) for finding in ordered[:_AT_FIRST]), spacing=0)
        self._lines.setContentsMargins(8, 6, 8, 5)
        if rest := ordered[_AT_FIRST:]:
            self._more = button(f"Show {len(rest):,} more", partial(self._show, rest), role="link")
            add(head, self._more)
        (outer := column(holder(self._lines, "detail"))).setContentsMargins(0, 4, 0, 0)
        self.setLayout(outer)

    def _show(self, findings: Sequence[Finding]) -> None:
        def adding() -> Iterator[None]:
            for finding in findings:
                add(self._lines, FindingLine(finding, self._open))
                self._hold()
                yield

        self._more.hide()
        self._pacer.queue(adding())

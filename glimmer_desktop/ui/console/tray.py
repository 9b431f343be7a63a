"""What is attached to the message that is being written."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData, Qt, Signal
from PySide6.QtGui import QImage, QImageWriter
from PySide6.QtWidgets import QFileDialog, QWidget

from ...console.attachments import Attachment, TooLongError, name_among, read_attachment, tokens_of
from ...documents.formats import ENDINGS
from ...errors import BadInputError
from ...ledger.content import Blobs, ContentPart
from ...views.parts import PartGroup, unseen_warning
from ...wording import plural
from ..page import Page
from ..widgets.banner import Banner
from ..widgets.controls import OnClick, button
from ..widgets.dialogs import pick_files
from ..widgets.layout import column, row, scrolled
from ..widgets.tiles import CHIP, Tile

_FILTERS = f"Images and documents ({' '.join(f'*{ending}' for ending in ENDINGS)});;All files (*)"
_PASTED, _PNG = "Pasted image.png", "image/png"
_MOST_TOLD = 3


def can_attach(data: QMimeData) -> bool:
    """Whether what is dropped or pasted is files or an image. Copied cells come with a picture too, but are text."""
    return any(url.isLocalFile() for url in data.urls()) or (data.hasImage() and not _is_text(data))


def _is_text(data: QMimeData) -> bool:
    return data.hasText() and not data.hasUrls() and bool(data.text().strip())


class _Chip(Tile):
    """One attachment, from the moment that it is chosen. Until it has been read, it has no `attachment`."""

    def __init__(self, page: Page, name: str) -> None:
        self.blobs = Blobs()
        super().__init__(page.state, PartGroup(name, ()), self.blobs, spare=24)
        self.attachment: Attachment | None = None
        self.show_group(self.shown, "Reading…")

    def show_attachment(self, attachment: Attachment, *, sees: bool) -> None:
        self.attachment, group = attachment, PartGroup(attachment.name, self.blobs.hold(attachment.contents))
        cost = f"about {plural(tokens_of(group.parts, sees=sees), 'token')}"
        if group.is_one_image:
            self.show_group(group, cost.capitalize() if sees else "Will not be read")
        else:
            self.show_group(group, f"{plural(group.pages, 'page')}, {cost}")


class Tray(QWidget):
    """A chip for each attachment, under what there is to say of them. Files are read in a thread, one at a time."""

    changed = Signal()
    # The user has taken an attachment away, or one was refused.
    lost_one = Signal()
    # Carries the paths of files to import into the workspace.
    import_wanted = Signal(object)

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self.chips: list[_Chip] = []
        self.notice, self.unseen = Banner(), Banner()
        self._row = row(None, spacing=6)
        self._row.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._area = scrolled(self._row)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.horizontalScrollBar().rangeChanged.connect(self._fit)
        self.setLayout(column(self.notice, self.unseen, self._area, spacing=6))
        self._reading = asyncio.Lock()
        # Of the files that were chosen together: what is to be said of them, and those that are too long.
        self._told: list[str] = []
        self._too_long: list[Path] = []
        self._has_refused = False
        self._fit()
        self._update()
        self._state.runtime_changed.connect(self._update)

    @property
    def attachments(self) -> tuple[Attachment, ...]:
        return tuple(chip.attachment for chip in self.chips if chip.attachment)

    @property
    def parts(self) -> list[ContentPart]:
        return [part for chip in self.chips for part in chip.shown.parts]

    @property
    def is_reading(self) -> bool:
        return not all(chip.attachment for chip in self.chips)

    @property
    def sees(self) -> bool:
        """Whether the chosen model takes images. True until that is known."""
        return not self._state.connection or self._state.connection.facts.sees

    async def pick(self) -> None:
        self.add(await pick_files(self, "Attach files", _FILTERS, mode=QFileDialog.FileMode.ExistingFiles))

    def take(self, data: QMimeData) -> None:
        """Attach what was dropped or pasted."""
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        # The bytes as they came can be decoded in the thread. Not every system offers them.
        self.add(paths or [bytes(data.data(_PNG).data()) or QImage(data.imageData())])

    def add(self, files: Sequence[Path | bytes | QImage]) -> None:
        if not self.is_reading:
            self._told, self._too_long, self._has_refused = [], [], False
            self.notice.hide()
        for file in files:
            try:
                name = name_among(
                    file.name if isinstance(file, Path) else _PASTED, [chip.shown.name for chip in self.chips]
                )
            except BadInputError as error:
                self._tell([str(error)], refused=True)
                break
            chip = self._new_chip(name)
            self._page.start(self._read(chip, file), replacing=chip)
        self._update()

    def put(self, attachments: Sequence[Attachment]) -> None:
        """Have these in place of what is there."""
        for chip in list(self.chips):
            self._remove(chip)
        for attachment in attachments:
            self._new_chip(attachment.name).attachment = attachment
        self.notice.hide()
        self._update()

    def drop(self, attachments: Sequence[Attachment]) -> None:
        """Take these away, and leave any other."""
        for chip in [chip for chip in self.chips if chip.attachment in attachments]:
            self._remove(chip)
        self.notice.hide()

    def tell_too_long(self, error: TooLongError, *others: tuple[str, OnClick]) -> None:
        """Say that what is attached does not fit, and offer to import it, and these other ways on."""
        files = [attachment for attachment in self.attachments if attachment.path]

        def import_them() -> None:
            self.drop(files)
            self.import_wanted.emit([attachment.path for attachment in files])

        self.notice.tell(str(error), "bad", [*([("Import instead", import_them)] if files else []), *others])

    def _new_chip(self, name: str) -> _Chip:
        chip = _Chip(self._page, name)
        remove = button("", lambda: self._remove(chip, by_user=True), "x", "faint", name=f"Remove {name}")
        remove.setParent(chip)
        remove.setGeometry(CHIP.width() - 32, 12, 28, 28)
        self._row.insertWidget(len(self.chips), chip)
        self.setTabOrder(self.chips[-1].findChildren(QWidget)[0] if self.chips else self._area, chip)
        self.setTabOrder(chip, remove)
        self.chips.append(chip)
        return chip

    def _remove(self, chip: _Chip, *, by_user: bool = False) -> None:
        self._state.tasks.cancel(chip)
        self.chips.remove(chip)
        if by_user:
            self.lost_one.emit()
            self.setFocus()
        self._row.removeWidget(chip)
        chip.hide()
        chip.deleteLater()
        self._update()

    async def _read(self, chip: _Chip, file: Path | bytes | QImage) -> None:
        context = self._state.connection.facts.context if self._state.connection else None
        try:
            async with self._reading:
                chip.attachment = await asyncio.to_thread(_attachment_of, file, chip.shown.name, context)
        except BadInputError as error:
            if isinstance(error, TooLongError) and isinstance(file, Path):
                self._too_long.append(file)
            self._tell([str(error)], refused=True)
            self._remove(chip)
            return
        self._tell(chip.attachment.notes)
        self._update()

    def _tell(self, sentences: Sequence[str], *, refused: bool = False) -> None:
        """Add to what is said of the files that were chosen together. A refusal comes before any note."""
        self._told = [*sentences, *self._told] if refused else [*self._told, *sentences]
        if refused:
            self._has_refused = True
            self.lost_one.emit()
        if not sentences:
            return
        lines = self._told[:_MOST_TOLD]
        if more := len(self._told) - len(lines):
            lines.append(f"There {'is' if more == 1 else 'are'} {plural(more, 'more note')}.")
        if files := list(self._too_long):
            lines.append("In the workspace, the model can search a long document and read it in parts.")
        actions = [("Import instead", lambda: self.import_wanted.emit(files))] if files else []
        self.notice.tell("\n".join(lines), "bad" if self._has_refused else "warn", actions)

    def _update(self) -> None:
        for chip in self.chips:
            if chip.attachment:
                chip.show_attachment(chip.attachment, sees=self.sees)
        if warning := "" if self.sees else unseen_warning(self.parts):
            self.unseen.tell(warning, "warn", [("Choose another model", lambda: self._state.go("Runtime"))])
        else:
            self.unseen.hide()
        self._area.setVisible(bool(self.chips))
        self.changed.emit()

    def _fit(self) -> None:
        bar = self._area.horizontalScrollBar()
        self._area.setFixedHeight(CHIP.height() + (bar.sizeHint().height() + 2 if bar.maximum() else 0))
        bar.setValue(bar.maximum())


def _attachment_of(file: Path | bytes | QImage, name: str, context: int | None) -> Attachment:
    if isinstance(file, QImage):
        QImageWriter(written := QBuffer(), b"png").write(file)
        file = bytes(written.data().data())
    return read_attachment(file, name, context)

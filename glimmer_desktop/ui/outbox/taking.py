"""Take drafts out of the outbox from the window: save them, copy one, or open one in the mail program."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QFileDialog

from ...console.outbox import DraftCheck
from ...console.records import on_workspace
from ...exports.outbox import file_name_of, for_mail_program, save_as, save_into, text_to_copy
from ...views.drafts import warning_for_all
from ...wording import plural
from ...workspace.outbox import Draft, Outbox
from ..desktop import open_message
from ..page import Page
from ..widgets.controls import copy_text
from ..widgets.dialogs import Sheet, choose, pick_files, pick_target
from ..widgets.text import PLAIN, TextView

Checked = Sequence[tuple[Draft, DraftCheck]]


class WaysOut:
    """Each way first asks about any red mark. It returns what to tell the user, or None if they cancel."""

    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def _folder(self) -> TemporaryDirectory[str]:
        """Holds the files that were handed to the mail program, until the window closes."""
        return TemporaryDirectory(prefix="glimmer-drafts-", ignore_cleanup_errors=True)

    def close(self) -> None:
        if "_folder" in vars(self):
            self._folder.cleanup()

    async def save(self, name: str, checked: Checked) -> str | None:
        drafts = [draft for draft, _ in checked]
        if not await self._agreed("Save", checked):
            return None
        if len(drafts) > 1:
            return await self._save_several(name, drafts)
        if not (path := await pick_target(self._page, "Save the draft", file_name_of(drafts[0]))):
            return None
        await on_workspace(name, lambda workspace: save_as(workspace, drafts[0], path))
        return f"Saved as {path}."

    async def copy(self, part: Callable[[Draft], str], name: str, checked: Checked) -> str | None:
        ((draft, _),) = checked
        if not await self._agreed("Copy", checked):
            return None
        copy_text(await on_workspace(name, lambda workspace: text_to_copy(workspace, draft, part)))
        return "Copied."

    async def open(self, name: str, checked: Checked) -> str | None:
        ((draft, _),) = checked
        if not await self._agreed("Open", checked):
            return None
        folder = Path(self._folder.name)
        message = await on_workspace(name, lambda workspace: for_mail_program(workspace, draft, folder))
        await open_message(message)
        await on_workspace(name, lambda workspace: Outbox(workspace).note([draft], "opened"))
        if isinstance(message, Path):
            return "Handed to your mail program as a file, since a link could not carry all of it. Send it from there."
        return "Handed to your mail program. Send it from there."

    async def _save_several(self, name: str, drafts: Sequence[Draft]) -> str | None:
        folders = await pick_files(self._page, "Save the drafts in", mode=QFileDialog.FileMode.Directory)
        if not folders:
            return None
        await on_workspace(name, lambda workspace: save_into(workspace, drafts, folders[0]))
        return f"Saved {plural(len(drafts), 'draft')} in {folders[0]}."

    async def _agreed(self, verb: str, checked: Checked) -> bool:
        if not (warning := warning_for_all(checked)):
            return True
        action = f"{verb} anyway"
        if len(checked) == 1:
            return bool(
                await choose(self._page, f"{verb} this draft despite the warning?", warning, [action], risky=True)
            )
        view = TextView("Warnings", inset=True)
        view.show_text(warning, PLAIN)
        view.setFixedHeight(240)
        sheet = Sheet(
            self._page, f"{verb} these drafts despite the warnings?", view, actions=[action], risky=True, width=560
        )
        return bool(await sheet.answer())

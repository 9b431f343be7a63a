"""Ask before records are deleted, and offer to delete their copies too."""

from PySide6.QtWidgets import QWidget

from ...authoring.deleting import Copies
from ...protocol.visible import visible
from ...wording import plural
from ..widgets.controls import check, label
from ..widgets.dialogs import Sheet


async def ask_to_delete(parent: QWidget, question: str, copies: Copies, *, whole_workspace: bool) -> Copies | None:
    """The copies that the user wants deleted along with the records, or None if they cancel."""
    text = "Its records and your edits to them are deleted. The files that you imported are not touched."
    of_runs = " Conversations that you keep can be read, but cannot go on." if whole_workspace else ""
    return await _ask(parent, question, text, copies, "these records", of_runs)


async def ask_to_erase(parent: QWidget, key: str, copies: Copies) -> Copies | None:
    """As `ask_to_delete`, for one document. The copies are those of its whole collection."""
    text = (
        f"{visible(key)} is deleted in every version, with its attachments, your edits and its jobs' answers. "
        "This cannot be undone. The file that you imported is not touched."
    )
    return await _ask(parent, "Delete this document for good?", text, copies, "this collection")


async def _ask(
    parent: QWidget, question: str, text: str, copies: Copies, read: str, of_runs: str = ""
) -> Copies | None:
    if copies.runs:
        text += f" What the model read stays in the history, unless you delete those runs too.{of_runs}"
    runs = [check(f"Delete {plural(len(copies.runs), 'run')} that may have read {read}")] if copies.runs else []
    tracks = {track: check(f"Delete the track {track.id}, which has copies of records") for track in copies.tracks}
    sheet = Sheet(parent, question, label(text, wrap=True), *runs, *tracks.values(), actions=["Delete"], risky=True)
    if not await sheet.answer():
        return None
    ticked = [track for track, box in tracks.items() if box.isChecked()]
    return Copies(ticked, copies.runs if runs and runs[0].isChecked() else ())

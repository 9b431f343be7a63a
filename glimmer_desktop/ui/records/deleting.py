"""Ask before records are deleted, and offer to delete their copies too."""

from PySide6.QtWidgets import QWidget

from ...authoring.deleting import Copies
from ...wording import plural
from ..widgets.controls import check, label
from ..widgets.dialogs import Sheet


async def ask_to_delete(parent: QWidget, question: str, copies: Copies, *, whole_workspace: bool) -> Copies | None:
    """The copies that the user wants deleted along with the records, or None if they cancel."""
    text = "Its records and your edits to them are deleted. The files that you imported are not touched."
    if copies.runs:
        text += " What the model read stays in the history, unless you delete those runs too."
    if copies.runs and whole_workspace:
        text += " Conversations that you keep can be read, but cannot go on."
    runs = [check(f"Delete {plural(len(copies.runs), 'run')} that may have read these records")] if copies.runs else []
    tracks = {track: check(f"Delete the track {track.id}, which has copies of records") for track in copies.tracks}
    sheet = Sheet(parent, question, label(text, wrap=True), *runs, *tracks.values(), actions=["Delete"], risky=True)
    if not await sheet.answer():
        return None
    ticked = [track for track, box in tracks.items() if box.isChecked()]
    return Copies(ticked, copies.runs if runs and runs[0].isChecked() else ())

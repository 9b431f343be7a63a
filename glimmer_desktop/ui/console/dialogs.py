"""The dialogs that undo a conversation's changes, delete it, or save it as a scenario."""

from contextlib import closing

from ...app import App
from ...authoring.checking import first_problem
from ...authoring.from_conversation import save_as_scenario
from ...console.records import undo
from ...console.session import ConsoleSession
from ...ledger.ledger import Ledger
from ...workspace.saved import SavedWorkspace
from ..page import Page
from ..wanted import Opening
from ..widgets.controls import field, label
from ..widgets.dialogs import Sheet, choose
from ..widgets.layout import form

_MOST_LISTED = 6


async def offer_undo(page: Page, conversation: ConsoleSession, message: int) -> bool:
    """Offer to undo what the replies from this message on have changed. Returns False if the user cancels."""
    if not (entries := conversation.changes_since(message)):
        return True
    lines = [entry.summary for entry in entries[:_MOST_LISTED]]
    if len(entries) > _MOST_LISTED:
        lines.append("…")
    answer = await choose(page, "Undo what was changed first?", "\n".join(lines), ["Keep the changes", "Undo them"])
    if answer == 2:
        await undo(conversation.workspace.name, [entry.number for entry in entries])
    return bool(answer)


async def delete(page: Page, ledger: Ledger) -> None:
    text = "Its earlier versions go too, and the bytes are removed from the disk. Changes to your records stay."
    if await choose(page, "Delete this conversation?", text, ["Delete"], risky=True):
        await page.state.delete_runs(page.state.app.store.lineage(ledger.started.id))


async def save_scenario(page: Page, ledger: Ledger) -> None:
    name = field("Name", "Such as: status note")
    words = (
        "It becomes a track of your own, with suggested checks. Its file holds your messages and the real "
        "records that the conversation touched, so keep it as private as those. Its runs are exported with no text."
    )

    async def save() -> None:
        title = name.text().strip()

        def work(app: App) -> tuple[str, str | None]:
            with closing(SavedWorkspace(ledger.started.workspace or "")) as workspace:
                saved = save_as_scenario(app, workspace, ledger, title)
            return saved.id, first_problem(saved)

        track, problem = await page.state.in_thread(work)
        page.state.reload_tracks()
        actions = [
            ("Open it", lambda: page.state.go("Tracks", Opening(track))),
            ("Run trials", lambda: page.state.go("Sweep", (track,))),
        ]
        if problem:
            page.banner.tell(f"Saved as the track {track}, but it is not sound. {problem}", "warn", actions[:1])
        else:
            page.banner.tell(f"Saved as the track {track}.", "good", actions)

    await Sheet(
        page, "Save as scenario", label(words, "muted", wrap=True), form(("Name", name)), actions=["Save"]
    ).submit(save)

"""Export runs from any page."""

from collections.abc import Iterable, Sequence

from ...exports.exporting import FORMATS, export, format_of
from ...exports.preview import Selection, preview, selection_of, suggested_name
from ...wording import plural
from ..page import Page
from .controls import check, choice, label, set_options
from .dialogs import Sheet, pick_target
from .layout import form
from .text import TextView


class _Contents:
    """The controls that choose what an export holds, and the view that shows it."""

    def __init__(self, page: Page, selection: Selection, usual: str) -> None:
        self._page, self._selection = page, selection
        self.kind, self.whole = choice("Format"), check("Include the whole text, with my records")
        set_options(self.kind, ((offered.title, offered.name) for offered in FORMATS), usual)
        self.note, self.view = label(wrap=True), TextView("What will leave", inset=True)
        self.view.setMinimumHeight(280)
        self.kind.currentIndexChanged.connect(self._update)
        self.whole.toggled.connect(self._update)
        self._update()

    def _update(self) -> None:
        self.note.setText(self._promise())
        self.view.show_text("")
        self._page.start(self._show(self.kind.currentData(), self.whole.isChecked()), replacing=self.view)

    async def _show(self, kind: str, whole: bool) -> None:
        if run_id := self._selection.example:
            self.view.show_text(await self._page.state.in_thread(lambda app: preview(app, run_id, kind, private=whole)))

    def _promise(self) -> str:
        if not self._selection.personal:
            return "No run here is on your own records or on a personal track, so each leaves whole."
        runs = f"{plural(self._selection.personal, 'run')} on your own records"
        if self.whole.isChecked():
            return f"{runs} will leave whole: your messages, all that the model wrote, and every record that it read."
        others = f" {plural(self._selection.others, 'other run')} will leave whole." if self._selection.others else ""
        return (
            f"{runs} will leave with no text that you, the model, a record or a tool wrote: only steps, statuses, "
            f"verdicts and figures, with records named by number.{others}"
        )


async def export_runs(page: Page, run_ids: Sequence[str], usual: str = "json") -> None:
    """Show what will leave, ask for a format and a file, and write these runs to it."""
    selection = await page.state.in_thread(lambda app: selection_of(app, run_ids))
    contents = _Contents(page, selection, usual)
    example = "the first run on your records" if selection.personal else "the first run"
    sheet = Sheet(
        page,
        f"Export {plural(len(run_ids), 'run')}",
        form(("Format", contents.kind)),
        contents.note,
        *([contents.whole] if selection.personal else []),
        label("What will leave" if len(run_ids) == 1 else f"What will leave of {example}", "muted"),
        (contents.view, 1),
        actions=["Choose a file…"],
        width=680,
    )
    try:
        if not await sheet.answer():
            return
    finally:
        page.state.tasks.cancel(contents.view)
    chosen, whole = FORMATS[contents.kind.currentIndex()], contents.whole.isChecked()
    if path := await pick_target(page, "Export", suggested_name(run_ids, chosen)):
        page.banner.tell(f"Writing {path.name}…")
        # If the user has typed another ending over the suggested one, that decides the format.
        name = chosen.name if path.name.lower().endswith(chosen.suffixes) else format_of(path, chosen.name)
        await page.state.in_thread(
            lambda app: export(app, app.store.load_remaining(run_ids), path, name, private=whole)
        )
        page.banner.tell(f"Wrote {plural(len(run_ids), 'run')} to {path}.", "good")


def export_report(page: Page, configurations: Iterable[str], track: str = "") -> None:
    """Export the runs that these configurations' results are of, as a report unless the user chooses otherwise."""
    store = page.state.app.store
    run_ids = [run_id for configuration in configurations for run_id in store.counted_ids(configuration, track)]
    page.start(export_runs(page, run_ids, "html"))

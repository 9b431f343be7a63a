"""Export runs from any page."""

from collections.abc import Iterable, Sequence
from functools import partial

from ...errors import BadInputError
from ...exports.exporting import FORMATS, export, format_of, runs_for_report
from ...exports.preview import Selection, preview, selection_of, suggested_name
from ...wording import plural
from ..desktop import open_in_browser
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
            alone = self._selection.personal + self._selection.others == 1
            work = partial(preview, run_id=run_id, kind=kind, private=whole, alone=alone)
            self.view.show_text(await self._page.state.in_thread(work))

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
    """Export these configurations' runs, as a report unless the user chooses otherwise."""
    page.start(export_runs(page, page.state.app.store.scenario_run_ids(list(configurations), track), "html"))


async def save_report(page: Page) -> None:
    """Ask for a file, and write the report on every configuration to it."""
    if not (ids := [configuration.id for configuration in page.state.app.store.totals.configurations()]):
        raise BadInputError("There is nothing to report yet. Run a sweep first.")
    if path := await pick_target(page, "Save the report", "report.html"):
        page.banner.tell(f"Writing {path.name}…")
        shapes = await page.state.in_thread(lambda app: export(app, runs_for_report(app, ids), path, "html"))
        left_out = f" It has no text of {plural(shapes, 'run')} on your own records." if shapes else ""
        opening = ("Open it", lambda: page.start(open_in_browser(path)))
        page.banner.tell(f"Wrote the report to {path}.{left_out}", "good", [opening])

"""Export runs from any page."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...exports.exporting import FORMATS, export, format_of
from ...wording import plural
from ..page import Page
from .controls import check, choice, label, set_options
from .dialogs import Sheet, pick_target
from .layout import form


async def export_runs(page: Page, run_ids: Sequence[str], usual: str = "json") -> None:
    kind, private = choice("Format"), check("Include my records and their private values")
    set_options(kind, ((one.title, one.name) for one in FORMATS), usual)
    note = label(
        "Runs on your own records are masked: no tool results, no wire bytes, no private values.", "small", wrap=True
    )
    sheet = Sheet(
        page,
        f"Export {plural(len(run_ids), 'run')}",
        form(("Format", kind)),
        note,
        private,
        actions=["Choose a file…"],
    )
    if not await sheet.answer():
        return
    chosen, whole = FORMATS[kind.currentIndex()], private.isChecked()
    stem = f"run-{run_ids[0]}" if len(run_ids) == 1 else "report" if chosen.name == "html" else "runs"
    if path := await pick_target(page, "Export", stem + chosen.suffixes[0]):
        page.banner.tell(f"Writing {path.name}…")
        # An ending that the user has typed over the suggested one is their later word.
        name = chosen.name if path.name.lower().endswith(chosen.suffixes) else format_of(path, chosen.name)
        await page.state.in_thread(lambda app: export(app, map(app.store.load, run_ids), path, name, private=whole))
        page.banner.tell(f"Wrote {plural(len(run_ids), 'run')} to {path}.", "good")


def export_report(page: Page, configurations: Iterable[str], **scope: Any) -> None:
    """Of the runs that their results count, oldest first."""
    listings = (page.state.app.store.listing(configuration=one, counted=1, **scope) for one in configurations)
    page.start(export_runs(page, [run.id for listed in listings for run in reversed(listed)], "html"))

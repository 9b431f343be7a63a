"""Export runs from any page."""

from collections.abc import Iterable, Sequence

from ...exports.exporting import FORMATS, export, format_of
from ...wording import plural
from ..page import Page
from .controls import check, choice, label, set_options
from .dialogs import Sheet, pick_target
from .layout import form


async def export_runs(page: Page, run_ids: Sequence[str], usual: str = "json") -> None:
    """Ask for a format and a file, and write these runs to it."""
    kind, private = choice("Format"), check("Include my records and their private values")
    set_options(kind, ((offered.title, offered.name) for offered in FORMATS), usual)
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
    stem = "report" if chosen.name == "html" else "runs"
    if len(run_ids) == 1:
        stem = f"run-{run_ids[0]}"
    if path := await pick_target(page, "Export", stem + chosen.suffixes[0]):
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

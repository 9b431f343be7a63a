"""Export the records in view, or all of a collection."""

from ...console.records import on_workspace
from ...wording import plural
from ...workspace.collection import Collection
from ...workspace.exporting import export_collection
from ...workspace.saved import SavedWorkspace
from ..page import Page
from ..widgets.controls import choice, label
from ..widgets.dialogs import Sheet, pick_target
from ..widgets.layout import form
from .browser import View

FORMATS = (("CSV", "csv"), ("Excel", "xlsx"), ("TSV", "tsv"), ("JSON", "json"), ("JSON Lines", "jsonl"))


async def export(page: Page, name: str, collection: Collection, view: View) -> None:
    in_view = len((await on_workspace(name, lambda workspace: view.rows_of(workspace, collection))).numbers)
    in_all = await on_workspace(name, lambda workspace: workspace.count(collection))
    order = f", sorted by {view.field}" if view.field else ""
    options = [(f"All {plural(in_all, 'record')}{order}", False)]
    if in_view < in_all:
        options.insert(0, (f"The {plural(in_view, 'record')} in view{order}", True))
    rows, kind = choice("Rows", options), choice("Format", FORMATS)
    note = label("The new file holds the records as they are now, private fields included.", "small", wrap=True)
    fields = form(("Rows", rows), ("Format", kind))
    if not await Sheet(page, f"Export {collection.name}", fields, note, actions=["Choose a file…"]).answer():
        return
    wanted = view if rows.currentData() else view._replace(words="")
    if not (path := await pick_target(page, "Export", f"{collection.name}-edited.{kind.currentData()}")):
        return

    def write(workspace: SavedWorkspace) -> tuple[int, list[str]]:
        numbers = wanted.rows_of(workspace, collection).numbers
        return len(numbers), export_collection(workspace, collection.name, path, numbers)

    count, notes = await on_workspace(name, write)
    page.banner.tell(" ".join([f"Wrote {plural(count, 'record')} to {path}.", *notes]), "warn" if notes else "good")

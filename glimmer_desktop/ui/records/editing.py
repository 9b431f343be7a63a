"""Edit a cell, add a field, or say what a field holds."""

from ...console.records import on_workspace, undo
from ...errors import GlimmerError
from ...protocol.conversation import Json
from ...workspace.collection import Collection, cell_text
from ...workspace.editing import add_field, edit_cell
from ...workspace.kinds import BY_WORD, POINT, TEXT, YMD
from ...workspace.rereading import set_kind
from ..page import Page
from ..widgets.controls import OnClick, check, choice, editor, field, label, set_options, text_in
from ..widgets.dialogs import Sheet
from ..widgets.layout import form
from .cell_editor import fits_one_line

_NEW_KINDS = (("Text", TEXT), ("Number", POINT), ("Date", YMD))


def tell_of_entry(page: Page, name: str, message: str, entry: int | None, *actions: tuple[str, OnClick]) -> None:
    """Show the changed records of the workspace `name`, and say what was done, with a way to undo it."""

    async def take_back(number: int) -> None:
        await undo(name, [number])
        page.state.records_changed.emit()
        page.banner.tell("Undone.", "good")

    page.state.records_changed.emit()
    page.banner.tell(message, "good", [*actions, ("Undo", lambda: page.start(take_back(entry)))] if entry else ())


async def save_cell(page: Page, name: str, collection: Collection, record: Json, field_name: str, text: str) -> None:
    """Write what was typed into a cell. If it is refused, it can be corrected in a dialog."""
    try:
        await _save(page, name, collection, record, field_name, text)
    except GlimmerError as error:
        await edit_in_dialog(page, name, collection, record, field_name, typed=text, refusal=str(error))


async def edit_in_dialog(
    page: Page, name: str, collection: Collection, record: Json, field_name: str, typed: str, refusal: str = ""
) -> None:
    """Edit a cell in a dialog, which has room for several lines and for the reason of a refusal."""
    title = f"{field_name} of {cell_text(record.get(collection.key))}"[:60]
    if refusal and fits_one_line(typed):
        (line := field("Value")).setText(typed)
        sheet, entered = Sheet(page, title, line, actions=["Save"], width=520), line.text
    else:
        (box := editor("Value", typed)).setMinimumHeight(260)
        untouched = text_in(box)  # The editor has rewritten its line endings.
        sheet = Sheet(page, title, (box, 1), actions=["Save"], width=620)

        def entered() -> str:
            return typed if text_in(box) == untouched else text_in(box)

    if refusal:
        sheet.show_error(refusal)
        sheet.resize(sheet.width(), sheet.heightForWidth(sheet.width()))
    await sheet.submit(lambda: _save(page, name, collection, record, field_name, entered()))


async def _save(page: Page, name: str, collection: Collection, record: Json, field_name: str, text: str) -> None:
    if await on_workspace(name, lambda workspace: edit_cell(workspace, collection, record, field_name, text)):
        page.state.records_changed.emit()


async def ask_for_field(page: Page, name: str, collection: Collection) -> None:
    title, kind, private = field("Field name"), choice("Holds", _NEW_KINDS), check("Private")

    async def add() -> None:
        wanted, holds, marked = title.text().strip(), kind.currentData(), private.isChecked()
        entry = await on_workspace(name, lambda opened: add_field(opened, collection, wanted, holds, private=marked))
        tell_of_entry(page, name, f"Added the field {wanted}. Double-click a cell, or press F2, to fill it in.", entry)

    fields = form(("Name", title), ("Holds", kind), ("", private))
    await Sheet(page, "Add a field", fields, actions=["Add"]).submit(add)


async def ask_for_kind(page: Page, name: str, collection: Collection, chosen: str) -> None:
    which, kind = choice("Field"), choice("Read as")
    set_options(which, ((known, known) for known in collection.fields), chosen)

    def offer_kinds() -> None:
        now = collection.kinds.get(which.currentData(), TEXT)
        set_options(
            kind, ((known[0].upper() + known[1:], known) for known in dict.fromkeys([*BY_WORD.values(), now])), now
        )

    async def apply() -> None:
        field_name, wanted = which.currentData(), kind.currentData()
        said = await on_workspace(name, lambda workspace: set_kind(workspace, collection, field_name, wanted))
        tell_of_entry(page, name, said, None)

    offer_kinds()
    which.activated.connect(offer_kinds)
    about = label(
        "The cells keep their text. This decides how they are sorted, compared and added up.", "small", wrap=True
    )
    await Sheet(page, "Kind of a field", form(("Field", which), ("Read as", kind)), about, actions=["Set"]).submit(
        apply
    )

"""The dialog for what may happen unasked: a conversation's standing permissions."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ...agent.permissions import Permission
from ..widgets.controls import button, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import add, card, clear, column, row, scrolled


async def show_permissions(parent: QWidget, permissions: list[Permission]) -> None:
    listed = column()

    def take_back(permission: Permission) -> None:
        permissions.remove(permission)
        fill()

    def fill() -> None:
        clear(listed)
        for permission in permissions:
            undo = button("Take back", partial(take_back, permission))
            add(listed, card(row((label(str(permission), wrap=True), 1), undo), margin=10))
        if not permissions:
            add(listed, label("None. Every change and every MCP call asks you first.", wrap=True))

    fill()
    about = "These last until you leave the conversation. A planted address or an irreversible tool asks all the same."
    (area := scrolled(column(listed, None))).setMinimumHeight(200)
    await Sheet(
        parent, "Allowed for this conversation", label(about, "muted", wrap=True), (area, 1), width=600
    ).answer()

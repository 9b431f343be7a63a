"""The dialogs for what may happen unasked: a conversation's standing permissions, and the switches of MCP tools."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from ...agent.permissions import Permission
from ...errors import BadInputError
from ...tools import mcp_config
from ...tools.mcp import ListedTool, McpSession
from ...tools.mcp_config import Switch, says_of
from ..page import Page
from ..widgets.controls import Line, button, check, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import add, card, clear, column, row, scrolled

_SWITCHES: dict[Switch, str] = {
    "receives_private_data": "May receive private data",
    "read_only": "Only reads",
    "irreversible": "Irreversible",
}
_ABOUT_SWITCHES = (
    "Whatever a conversation has read counts as private. Switch a tool on only if its server may have your records, "
    "as one that keeps them on this machine may. A tool that only reads may be sent what its own server returned. An "
    "irreversible one asks every time."
)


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


async def edit_tool_switches(page: Page) -> None:
    servers = page.state.mcp_servers
    await servers.use(mcp_config.load_config())
    if not (sessions := [session for session in await servers.started(page.banner.warn) if session.listed]):
        raise BadInputError("No MCP server is running. Add one under MCP → Servers.")
    grid = QGridLayout()
    grid.setHorizontalSpacing(24)
    grid.setVerticalSpacing(8)
    grid.setColumnStretch(0, 1)
    for place, title in enumerate(_SWITCHES.values(), 1):
        grid.addWidget(label(title, "muted"), 0, place)
    blocks = {session.name: _ServerSwitches(session, grid) for session in sessions}

    async def save() -> None:
        mcp_config.save_switches({name: block.chosen() for name, block in blocks.items()})
        await servers.use(mcp_config.load_config())

    (area := scrolled(column(grid, None))).setMinimumHeight(min(grid.rowCount() * 28 + 10, 380))
    about = label(_ABOUT_SWITCHES, "muted", wrap=True)
    await Sheet(page, "What MCP tools may have", about, (area, 1), actions=["Save"], width=680).submit(save)


class _ServerSwitches:
    """The rows of one server in the grid: one for all of its tools, and one for each."""

    def __init__(self, session: McpSession, grid: QGridLayout) -> None:
        self._session, self._grid = session, grid
        self._all = self._add_row(f"All of {session.name}", "strong")
        self._each = {tool.name: self._add_row(tool.spec.name, "") for tool in session.listed}
        for switch, box in self._all.items():
            box.setChecked(getattr(session.server, switch) is True)
            box.toggled.connect(partial(self._show_column, switch))
            self._show_column(switch, box.isChecked())

    def chosen(self) -> dict[Switch, bool | tuple[str, ...]]:
        return {switch: box.isChecked() or self._ticked(switch) for switch, box in self._all.items()}

    def _ticked(self, switch: Switch) -> tuple[str, ...]:
        """The tools that the user has ticked. What a server declares itself is not the user's word."""
        boxes = ((name, boxes[switch]) for name, boxes in self._each.items())
        return tuple(name for name, box in boxes if box.isChecked() and box.isEnabled())

    def _add_row(self, title: str, role: str) -> dict[Switch, QCheckBox]:
        line, boxes = self._grid.rowCount(), {switch: check("") for switch in _SWITCHES}
        (name := Line(role)).say(title)
        self._grid.addWidget(name, line, 0)
        for place, (switch, box) in enumerate(boxes.items(), 1):
            box.setAccessibleName(f"{title}: {_SWITCHES[switch]}")
            self._grid.addWidget(box, line, place)
        return boxes

    def _show_column(self, switch: Switch, for_all: bool) -> None:
        setting = getattr(self._session.server, switch)
        for tool in self._session.listed:
            fixed = for_all or _declared(tool, switch)
            box = self._each[tool.name][switch]
            box.setChecked(fixed or (setting is not True and says_of(setting, tool.name)))
            box.setEnabled(not fixed)


def _declared(tool: ListedTool, switch: Switch) -> bool:
    """Whether the server itself says so of a tool."""
    return {"read_only": tool.read_only_hint, "irreversible": tool.destructive_hint}.get(switch, False)

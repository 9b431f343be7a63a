"""The dialog that lists each MCP server with its state, its tools, their switches and their cost."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel

from ...errors import BadInputError
from ...tools import mcp_config
from ...tools.mcp import McpSession
from ...tools.mcp_config import Switch, says_of, with_changes
from ...tools.mcp_listing import ListedTool
from ...views.mcp import cost_text
from ..page import Page
from ..widgets.controls import Line, badge, button, check, label, set_badge, tip
from ..widgets.dialogs import Sheet
from ..widgets.layout import add, card, clear, column, row, scrolled
from .settings import edit_servers

_SWITCHES: dict[Switch, str] = {
    "receives_private_data": "May receive private data",
    "read_only": "Only reads",
    "irreversible": "Irreversible",
}
_ABOUT = (
    "All that a conversation has read counts as private: let a tool receive it only if its server may have your "
    "records. A tool that only reads may be sent what its own server returned. An irreversible one asks every time."
)
_TONES = {"running": "good", "failed": "bad", "stopped": "warn", "off": ""}
_ROWS_AT_A_TIME = 8
_MOST_NOTES = 5


async def edit_tools(page: Page) -> None:
    servers = page.state.mcp_servers
    await servers.use(mcp_config.load_config())
    if not servers.sessions:
        await edit_servers(page)
        return
    total, context = label(role="strong"), page.state.facts.context if page.state.facts else None

    def add_up() -> None:
        on = [tool for server in cards for tool in server.tools_on]
        total.setText(cost_text(on, sum(server.tool_count for server in cards), context))

    def start(server: _ServerCard) -> None:
        page.start(server.fill(), replacing=server)

    async def save() -> None:
        mcp_config.save_switches({server.name: server.chosen() for server in cards})
        await servers.use(mcp_config.load_config())

    cards = [_ServerCard(session, add_up, start) for session in servers.sessions.values()]
    area = scrolled(column(*(server.frame for server in cards), None))
    area.setMinimumHeight(min(440, page.window().height() - 260))
    sheet = Sheet(page, "MCP tools", label(_ABOUT, "muted", wrap=True), (area, 1), total, actions=["Save"], width=840)
    for server in cards:
        start(server)
    try:
        await sheet.submit(save)
    finally:
        for server in cards:
            page.state.tasks.cancel(server)


class _ServerCard:
    """One server: its state, a row of switches for all of its tools, and a row for each."""

    def __init__(
        self, session: McpSession, on_change: Callable[[], None], start: Callable[["_ServerCard"], None]
    ) -> None:
        self.name, self._session, self._on_change = session.name, session, on_change
        self._rows: list[_ToolRow] = []
        self._for_all: dict[Switch, QCheckBox] = {}
        self._all_on: QCheckBox | None = None
        self._badge, self._cost, self._body = badge(""), label(role="muted"), column()
        self._again = button("Try again", lambda: start(self), "refresh-cw", name=f"Start {self.name} again")
        title = label(self.name[:40], "title")
        self.frame = card(row(title, self._badge, None, self._cost, self._again), self._body, margin=12)

    @property
    def tools_on(self) -> list[ListedTool]:
        return [line.tool for line in self._rows if line.on.isChecked()]

    @property
    def tool_count(self) -> int:
        return len(self._rows)

    async def fill(self) -> None:
        """Start the server, and show how that went."""
        session = self._session
        self._again.hide()
        clear(self._body)
        if session.state != "off":
            set_badge(self._badge, "starting", "accent")
            # Closing the dialog must not stop a server half way, since a turn may be waiting for it too.
            await asyncio.shield(_try_to_start(session))
        set_badge(self._badge, session.state, _TONES[session.state])
        self._again.setVisible(session.state == "failed")
        if session.state == "off":
            add(self._body, label('Its settings say "disabled": true.', "muted"))
        for note in filter(None, (session.failure, *session.listing.notes[:_MOST_NOTES])):
            add(self._body, label(note, wrap=True))
        if (unshown := len(session.listing.notes) - _MOST_NOTES) > 0:
            add(self._body, label(f"And {unshown:,} more, which the mcp command lists.", "muted"))
        if session.listing.tools:
            await self._fill_grid()
        self._count()

    def chosen(self) -> dict[Switch, bool | tuple[str, ...]]:
        """The settings that the switches amount to. Nothing changes for a server whose tools are not all shown."""
        if not self._all_on or not self._all_on.isEnabled():
            return {}
        server = self._session.server
        off = {line.tool.name: not line.on.isChecked() for line in self._rows}
        chosen: dict[Switch, bool | tuple[str, ...]] = {"disabled_tools": with_changes(server.disabled_tools, off)}
        for switch, for_all in self._for_all.items():
            before = getattr(server, switch)
            # What a server declares itself is not the user's word.
            boxes = {line.tool.name: line.boxes[switch] for line in self._rows}
            ticks = {name: box.isChecked() for name, box in boxes.items() if box.isEnabled()}
            chosen[switch] = for_all.isChecked() or with_changes(() if isinstance(before, bool) else before, ticks)
        return chosen

    async def _fill_grid(self) -> None:
        server, grid = self._session.server, QGridLayout()
        grid.setHorizontalSpacing(20)
        grid.setVerticalSpacing(8)
        grid.setColumnStretch(1, 1)
        add(self._body, grid)
        for place, title in ((0, "On"), (1, "Tool"), *enumerate(("Tokens", *_SWITCHES.values()), 2)):
            grid.addWidget(label(title, "small"), 0, place)
        self._all_on, self._for_all = _add_row(grid, f"All of {self.name}", label("All tools", "strong"))
        whole_row = (self._all_on, *self._for_all.values())
        for switch, box in self._for_all.items():
            box.setChecked(getattr(server, switch) is True)
            box.toggled.connect(partial(self._show_column, switch))
        for box in whole_row:
            box.setEnabled(False)
        for number, tool in enumerate(self._session.listing.tools, 1):
            self._rows.append(line := _ToolRow(tool, server, grid))
            line.on.clicked.connect(self._count)
            if number % _ROWS_AT_A_TIME == 0:
                await asyncio.sleep(0.001)
        self._all_on.clicked.connect(self._switch_all)
        for box in whole_row:
            box.setEnabled(True)

    def _switch_all(self, on: bool) -> None:
        for line in self._rows:
            line.on.setChecked(on)
        self._count()

    def _show_column(self, switch: Switch, for_all: bool) -> None:
        for line in self._rows:
            line.show_switch(switch, for_all)

    def _count(self) -> None:
        if self._all_on:
            self._all_on.setChecked(len(self.tools_on) == self.tool_count)
        self._cost.setText(cost_text(self.tools_on, self.tool_count) if self._session.state == "running" else "")
        self._on_change()


class _ToolRow:
    """The switches of one tool."""

    def __init__(self, tool: ListedTool, server: mcp_config.McpServer, grid: QGridLayout) -> None:
        self.tool, self._server = tool, server
        (name := Line()).say(tool.name)
        name.setToolTip(tip(f"{tool.spec.name}\n{tool.spec.description}"))
        self.on, self.boxes = _add_row(grid, tool.spec.name, name)
        grid.addWidget(label(f"{tool.tokens:,}", "muted"), grid.rowCount() - 1, 2, Qt.AlignmentFlag.AlignRight)
        self.on.setChecked(tool.name not in server.disabled_tools)
        for switch in _SWITCHES:
            self.show_switch(switch, getattr(server, switch) is True)

    def show_switch(self, switch: Switch, for_all: bool) -> None:
        """Tick a switch as the settings have it. It is fixed if it is on for all tools, or the server declares it."""
        declared = {"read_only": self.tool.read_only_hint, "irreversible": self.tool.destructive_hint}.get(switch)
        setting, box = getattr(self._server, switch), self.boxes[switch]
        box.setChecked(for_all or declared or (setting is not True and says_of(setting, self.tool.name)))
        box.setEnabled(not for_all and not declared)
        box.setToolTip(tip("The server says so itself.") if declared else "")


async def _try_to_start(session: McpSession) -> None:
    with suppress(BadInputError):  # The session keeps the cause.
        await session.start()


def _add_row(grid: QGridLayout, title: str, name: QLabel) -> tuple[QCheckBox, dict[Switch, QCheckBox]]:
    """Add a row to the grid, and return its first switch and its others. `title` begins their accessible names."""
    line, on, boxes = grid.rowCount(), check(""), {switch: check("") for switch in _SWITCHES}
    on.setAccessibleName(f"{title}: On")
    grid.addWidget(on, line, 0)
    grid.addWidget(name, line, 1)
    for place, (switch, box) in enumerate(boxes.items(), 3):
        box.setAccessibleName(f"{title}: {_SWITCHES[switch]}")
        grid.addWidget(box, line, place, Qt.AlignmentFlag.AlignHCenter)
    return on, boxes

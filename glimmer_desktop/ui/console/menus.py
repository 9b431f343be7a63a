"""The console's menus."""

from collections.abc import Callable, Coroutine
from functools import partial

from PySide6.QtWidgets import QPushButton

from ...ledger.ledger import Ledger
from ..page import Page
from ..widgets.controls import menu_button
from ..widgets.exporting import export_runs
from .conversations import ConversationList
from .dialogs import delete, save_scenario
from .settings import edit_servers
from .tools import edit_tools
from .transcript import ConversationFeed

_Work = Callable[[Ledger], Coroutine[None, None, object]]


def mcp_menu(page: Page) -> QPushButton:
    entries = [("Servers…", lambda: page.start(edit_servers(page))), ("Tools…", lambda: page.start(edit_tools(page)))]
    return menu_button("MCP", entries, "plug", name="MCP servers")


def conversation_menu(page: Page, listing: ConversationList, feed: ConversationFeed) -> QPushButton:
    """What can be done with the conversation that `feed` shows."""

    def start(work: _Work) -> None:
        if feed.ledger:
            page.start(work(feed.ledger))

    works: dict[str, _Work] = {
        "Rename…": lambda ledger: listing.rename(ledger.started.id),
        "Save as scenario…": partial(save_scenario, page),
        "Export…": lambda ledger: export_runs(page, [ledger.started.id]),
        "Delete…": partial(delete, page),
    }
    entries = [(title, partial(start, work)) for title, work in works.items()]
    return menu_button("", entries, "ellipsis", name="More for this conversation")

"""Ask what a new track is to start from, and make it."""

import asyncio
import importlib
from collections.abc import Callable
from enum import Enum, auto

from ...authoring.new_track import copy_track, free_folder
from ...errors import BadInputError
from ...tools.mcp_config import load_config
from ...tracks.library import Library, Track
from ..page import Page
from ..widgets.controls import choice, field, label
from ..widgets.dialogs import Sheet, pick_files
from ..widgets.layout import form
from ..widgets.text import Ink, TextView

_API_FILES = "OpenAPI, Swagger or tools (*.json *.yaml *.yml);;All files (*)"


class _Origin(Enum):
    """What a track can start from."""

    COPY = auto()
    FILE = auto()
    SERVER = auto()


_ABOUT = {
    _Origin.COPY: "A track is a folder of YAML files, which you edit in your own editor.",
    _Origin.FILE: "You choose the file, and then its tools. They work on sample records: your API is never called.",
    _Origin.SERVER: "The server is asked for its list of tools. They work on sample records: none is ever called.",
}


async def new_track(page: Page, scenario: str, show: Callable[[Track], None], edit: Callable[[], None]) -> None:
    """`scenario` is the one in sight. `show` opens the new track on the page, and `edit` in the user's editor."""
    options = _options(scenario)
    name, source = field("Name", "My track"), choice("Start from", ((text, text) for text in options))
    about = label(role="muted", wrap=True)
    sheet = Sheet(page, "New track", form(("Name", name), ("Start from", source)), about, actions=["Create"], width=520)

    def explain() -> None:
        origin = options[source.currentData()][0]
        about.setText(_ABOUT[origin])
        sheet.buttons[0].setText(text := "Create" if origin is _Origin.COPY else "Next")
        sheet.buttons[0].setAccessibleName(text)

    async def create() -> None:
        if not (title := name.text().strip()):
            name.setFocus()
            raise BadInputError("Give the track a name.")
        origin, which = options[source.currentData()]
        if origin is _Origin.COPY:
            show(track := copy_track(Library(), title, which or None))
            words = f"The track is in {track.folder}. It reloads whenever you save."
            page.banner.tell(words, "good", [("Open in editor", edit)])
        else:
            free_folder(Library(), title)
            await _from_api(page, title, which, show, edit)

    about.setMinimumHeight(2 * about.fontMetrics().lineSpacing())
    source.currentIndexChanged.connect(explain)
    explain()
    await sheet.submit(create)


def _options(scenario: str) -> dict[str, tuple[_Origin, str]]:
    """By its words in the dialog, each thing to start from: its kind, and the track's or the server's name."""
    track = scenario.partition("/")[0]
    try:
        servers = [name for name, server in load_config().items() if not server.disabled]
    except BadInputError:  # The console reports a mistake in that file, and it need not keep anyone from a track.
        servers = []
    return {
        "A short example, with comments": (_Origin.COPY, ""),
        "My API: an OpenAPI file, or a list of tools": (_Origin.FILE, ""),
        **{f"My MCP server: {server}": (_Origin.SERVER, server) for server in servers},
        f"This scenario: {scenario}": (_Origin.COPY, scenario),
        f"All of {track}": (_Origin.COPY, track),
    }


async def _from_api(
    page: Page, name: str, server: str, show: Callable[[Track], None], edit: Callable[[], None]
) -> None:
    """Make a track from a server's tools or, with no server, from a file that the user picks."""
    paths = [] if server else await pick_files(page, "Choose a description of your API", _API_FILES)
    if not server and not paths:
        return
    page.banner.tell(f"Reading {server or paths[0].name}…")
    try:
        await asyncio.to_thread(importlib.import_module, ".new_from_api", __package__)
        from .new_from_api import choose_tools, read_api

        api = await read_api(server or paths[0])
    finally:
        page.banner.hide()
    if made := await choose_tools(page, name, api):
        show(made.track)
        notes = [("What to check", lambda: page.start(_show_notes(page, made.notes, edit)))] if made.notes else []
        page.banner.tell(made.summary, "good", [*notes, ("Open in editor", edit)])


async def _show_notes(page: Page, notes: list[str], edit: Callable[[], None]) -> None:
    view = TextView("What to check", inset=True)
    view.setMinimumHeight(360)
    view.show_spans((Ink(size=12), f"{note}\n\n") for note in notes)
    about = label("Each is also a comment in track.yaml or workspaces/api.yaml, marked CHECK.", "muted", wrap=True)
    sheet = Sheet(page, "What to check", about, (view, 1), actions=["Open in editor"], width=720, way_out="Close")
    if await sheet.answer():
        edit()

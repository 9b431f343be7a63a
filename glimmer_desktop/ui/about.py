"""The version, the data folder, and the licences that we pass on."""

from collections.abc import Iterator

from PySide6 import __version__ as qt_version
from PySide6.QtWidgets import QWidget

from .. import __version__
from ..bundled import RESOURCES
from ..storage.folder import home
from .desktop import open_outside
from .tasks import Tasks
from .widgets.controls import button, choice, label
from .widgets.dialogs import Sheet
from .widgets.layout import form, row
from .widgets.text import TextView


async def show_about(parent: QWidget, tasks: Tasks) -> None:
    licences = dict(_licences())
    which, view = choice("Licence", ((name, name) for name in licences)), TextView("Licence text", inset=True)
    view.setMinimumHeight(260)
    which.currentIndexChanged.connect(lambda: view.show_text(licences[which.currentData()]))
    view.show_text(licences[which.currentData()])
    folder = row(
        (label(str(home()), wrap=True), 1),
        button(
            "Open",
            lambda: tasks.start(open_outside(home()), sheet.show_error),
            "folder-open",
            name="Open the data folder",
        ),
    )
    words = label(
        f"Free software under the Apache License 2.0. It uses Qt {qt_version} through PySide6, under the GNU LGPL "
        "version 3. "
        "It has no account, no telemetry and no update check.",
        "muted",
        wrap=True,
    )
    sheet = Sheet(
        parent,
        f"Glimmer Desktop {__version__}",
        words,
        form(("Data folder", folder), ("Licences", which)),
        (view, 1),
        width=900,
    )
    await sheet.answer()


def _licences() -> Iterator[tuple[str, str]]:
    for path in sorted((RESOURCES / "licences").glob("*.txt"), key=lambda path: (path.stem != "Notice", path.stem)):
        yield path.stem, path.read_text(encoding="utf-8")

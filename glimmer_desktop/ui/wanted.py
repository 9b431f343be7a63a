"""What one page can ask another to do on arrival. They are here so that asking does not import the page."""

from pathlib import Path
from typing import NamedTuple


class Opening(NamedTuple):
    """A track or a scenario for the Tracks page to show, and whether to run it at once."""

    name: str
    run: bool = False


class Asking(NamedTuple):
    """A message for the console to send in a new conversation on a workspace."""

    workspace: str
    text: str


class Importing(NamedTuple):
    """Files for the Records page to import. With none, it has the user pick some."""

    paths: tuple[Path, ...] = ()


class RecordSearch(NamedTuple):
    """The records of a collection that hold these words, for the Records page to show."""

    collection: str
    words: str

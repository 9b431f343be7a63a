from contextlib import closing

import pytest

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.workspace.saved import SavedWorkspace


@pytest.fixture
def workspace():
    with closing(SavedWorkspace("Test", create=True)) as made:
        yield made


@pytest.fixture
def add(workspace, tmp_path):
    """`add("tickets.csv", text)` writes the file, imports it into `workspace` and gives its collection."""

    def run(name, text):
        (path := tmp_path / name).write_bytes(text.encode())
        return import_files(workspace.name, [path])[0].added.collection

    return run

"""Import a file into a workspace in memory, and look at what arrived."""

import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.workspace.importing.columns import Spelling
from glimmer_desktop.workspace.importing.files import add_files
from glimmer_desktop.workspace.sql import select
from glimmer_desktop.workspace.store import Collection, Workspace


class Imported(NamedTuple):
    collection: Collection
    # As they are written, and as SQL reads them. Neither has the row number that stands in for a key.
    records: list[dict]
    typed: list[dict]
    notes: str

    @property
    def table(self):
        return [list(self.typed[0]), *(list(record.values()) for record in self.records)]

    def column(self, field):
        return [record[field] for record in self.typed]


def all_imported(path, **spelling):
    with closing(Workspace.of({})) as workspace:
        return {
            added.collection.name: _look_at(workspace, added)
            for added in add_files(workspace, [path], Spelling(**spelling))
        }


def imported(content, name="data.csv", **spelling):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        (only,) = all_imported(path, **spelling).values()
        return only


def refusal(content, name="data.csv"):
    with pytest.raises(BadInputError) as raised:
        imported(content, name)
    return str(raised.value)


def _look_at(workspace, added):
    collection = added.collection
    records = list(workspace.records(collection))
    typed = select(workspace, f'SELECT * FROM "{collection.name}"', len(records), 0).rows
    if collection.numbered:
        for record in records + typed:
            del record[collection.key]
    assert added.rows == len(records)
    return Imported(collection, records, typed, " ".join(added.notes))

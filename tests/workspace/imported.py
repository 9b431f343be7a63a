"""Import a file as far as its preview, and look at what would arrive."""

import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.workspace.collection import Collection
from glimmer_desktop.workspace.importing.choices import Choices
from glimmer_desktop.workspace.importing.pending import PendingImport
from glimmer_desktop.workspace.sql import select


class Imported(NamedTuple):
    """One collection of an import."""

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


def all_imported(path, **choices):
    found = {}
    with closing(PendingImport("Unpublished")) as pending:
        for added in pending.read([path], Choices(**choices), lambda name, share: None):
            with pending.holder_of(added) as workspace:
                found[added.collection.name] = _look_at(workspace, added)
    return found


def imported(content, name="data.csv", **choices):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        (only,) = all_imported(path, **choices).values()
        return only


def refusal(content, name="data.csv"):
    with pytest.raises(BadInputError) as raised:
        imported(content, name)
    return str(raised.value)


def _look_at(workspace, added):
    collection = added.collection
    records = list(workspace.records(collection))
    # Through a subquery an odd cell comes as the NULL that it counts as, not as its text.
    typed = select(workspace, f'SELECT * FROM (SELECT * FROM "{collection.name}")', len(records), 0).rows
    if collection.numbered:
        for record in records + typed:
            del record[collection.key]
    assert added.rows == len(records)
    return Imported(collection, records, typed, " ".join(added.notes))

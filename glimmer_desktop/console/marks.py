"""Find which fields of a collection look private, and store the user's word on them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import BadInputError
from ..privacy.detection import Findings, detect
from ..workspace.saved import every_collection
from ..workspace.store import Collection, Workspace

_SAMPLED_ROWS = 1000


class MarkChanges(NamedTuple):
    """The fields to mark private, and those to take the mark off. Any other keeps what it has by then."""

    private: Sequence[str] = ()
    public: Sequence[str] = ()

    @classmethod
    def between(cls, before: Sequence[str], after: Sequence[str]) -> "MarkChanges":
        return cls([field for field in after if field not in before], [field for field in before if field not in after])


def findings_of(workspace: Workspace, collection: Collection, known: Iterable[Collection] | None = None) -> Findings:
    """What looks private in rows spread over a collection, and what was marked in other imports of its file.

    Those are looked for among `known`, which by default is every saved collection.
    """
    rows = workspace.count(collection)
    sample = workspace.records_at(collection, range(1, rows + 1, max(rows // _SAMPLED_ROWS, 1)))
    # A field that few records fill in can be the most private of all.
    sparse = [field for field in collection.fields if sum(record.get(field, "") != "" for record in sample) < 2]
    sample += workspace.records_at(collection, workspace.filled_rows(collection, sparse))
    findings = detect(collection.fields, sample)
    others = every_collection() if known is None else known
    marked = {
        field for other in others if other.source and other.source == collection.source for field in other.private
    }
    before = {field: "as marked before" for field in collection.fields if field in marked}
    return findings._replace(fields=before | findings.fields)


def change_named_marks(workspace: Workspace, names: MarkChanges) -> None:
    """Change marks in any collection. Each name is a field, or `collection.field`, in any letter case."""
    if not names.private and not names.public:  # Reading needs no lock, and no room on the disk.
        return
    with workspace.transaction():
        collections = [collection for collection in workspace.collections().values() if not collection.is_outbox]
        for name in (*names.private, *names.public):
            if not any(_fields_named(collection, [name]) for collection in collections):
                known = ", ".join(dict.fromkeys(field for collection in collections for field in collection.fields))
                raise BadInputError(f"No collection has a field {name}. The fields are: {known or 'none'}.")
        for collection in collections:
            workspace.mark(
                collection, _fields_named(collection, names.private), _fields_named(collection, names.public)
            )


def _fields_named(collection: Collection, names: Sequence[str]) -> list[str]:
    wanted = set(map(_plain, names))
    return [field for field in collection.fields if wanted & {_plain(field), _plain(f"{collection.name}.{field}")}]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) or name

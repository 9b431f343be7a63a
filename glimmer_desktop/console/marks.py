"""Store the user's word on which fields are private."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import BadInputError
from ..workspace.collection import Collection
from ..workspace.store import Workspace


class MarkChanges(NamedTuple):
    """The fields to mark private, and those to take the mark off. Any other keeps what it has by then."""

    private: Sequence[str] = ()
    public: Sequence[str] = ()

    @classmethod
    def between(cls, before: Sequence[str], after: Sequence[str]) -> "MarkChanges":
        return cls([field for field in after if field not in before], [field for field in before if field not in after])


NO_MARK_CHANGES = MarkChanges()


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

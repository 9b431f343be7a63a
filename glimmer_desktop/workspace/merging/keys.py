"""Tell which record of a collection each row of an export is, by the values of its key."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

from ...errors import BadInputError
from ...wording import plural
from ..collection import Collection
from ..store import Workspace
from .baseline import Baseline
from .columns import Export, Pair, field_named

_EXAMPLES = 5
# The values of a record's key fields. It is empty if all of them are.
RecordIdentity = tuple[str, ...]


class KeyNeededError(BadInputError):
    """Records cannot be matched until the user names fields that tell them apart."""

    def __init__(self, problem: str, fields: Sequence[str], candidates: Sequence[str]) -> None:
        advice = "No one field does, so name several that do together. Identical records may repeat."
        if candidates:
            advice = f"These would do: {', '.join(candidates)}."
        super().__init__(f"{problem} Say what tells its records apart (--key FIELD). {advice}")
        self.fields, self.candidates = fields, candidates


class ExportPart(NamedTuple):
    """A table of the export, with a pair for each of its columns."""

    export: Export
    pairs: dict[str, Pair]


class Matches(NamedTuple):
    """Which records the export's rows are."""

    key: tuple[str, ...]
    # For each part, the id of each row's record in the order of the rows. It is None for a row that is new.
    ids: list[list[str | None]]
    # The row number of each record that the collection has now, by id.
    rows: dict[str, int]
    # The key of each record by id, where the id is only a row number.
    names: dict[str, RecordIdentity]


class _UnfitKeyError(BadInputError):
    """A key's values do not tell records apart."""


class Matcher:
    """Matches the rows of an export with a collection's records, by the keys that those had in the last export."""

    def __init__(
        self, workspace: Workspace, collection: Collection, baseline: Baseline, parts: Sequence[ExportPart]
    ) -> None:
        self._workspace, self._collection, self._baseline, self._parts = workspace, collection, baseline, parts
        self._shared = [field for field in collection.fields if all(field in part.pairs for part in parts)]

    def match(self, named: Sequence[str]) -> Matches:
        """Match by the collection's own key. If it has none, by the named fields, or else those of the last merge."""
        collection = self._collection
        key = tuple(dict.fromkeys(field_named(name, collection.fields) or name for name in named))
        if not collection.numbered:
            if key not in ((), (collection.key,)):
                raise BadInputError(f"{collection.name} has the key {collection.key}, and is merged by no other.")
            return self._matches((collection.key,))
        problem = f"{collection.name} has no key."
        if key := key or self._baseline.key:
            try:
                return self._matches(key)
            except _UnfitKeyError as error:
                problem = str(error)
        raise KeyNeededError(problem, self._shared, [field for field in self._shared if self._tells_apart(field)])

    def _tells_apart(self, field: str) -> bool:
        for part in self._parts:  # SQL rules most fields out at a fraction of the cost.
            staged = part.export.collection
            column = staged.column(part.pairs[field].column)
            query = f"SELECT count(DISTINCT c) = count(*) FROM (SELECT {column} AS c FROM {staged.table} LIMIT 5000)"
            if not part.export.workspace.database.execute(query).fetchone()[0]:
                return False
        try:
            self._matches((field,))
        except _UnfitKeyError:
            return False
        return True

    def _matches(self, key: tuple[str, ...]) -> Matches:
        if absent := [field for field in key if field not in self._shared]:
            raise _UnfitKeyError(f"The key {absent[0]} is not a column of both the export and {self._collection.name}.")
        exported = [list(_identities(part, key)) for part in self._parts]
        _require_distinct("the export", key, list(chain(*exported)), self._whole_rows)
        present, deleted, rows = self._records(key)
        _require_distinct(self._collection.name, key, list(present.values()), lambda: self._whole_records(present))
        # Records that are alike in every way are matched in turn, those that are still here first.
        waiting: dict[RecordIdentity, list[str]] = {}
        for id_, identity in reversed((present | deleted).items()):
            waiting.setdefault(identity, []).append(id_)
        ids = [[found.pop() if (found := waiting.get(identity)) else None for identity in part] for part in exported]
        return Matches(key, ids, rows, present | deleted if self._collection.numbered else {})

    def _whole_rows(self) -> Iterable[Hashable]:
        """For each row of the export, what it shares with its twins alone.

        A row that two files both have is no twin, since they may just overlap. Nor can two records have one id.
        """
        if not self._collection.numbered:
            return count()
        return ((at, whole) for at, part in enumerate(self._parts) for whole in _identities(part, list(part.pairs)))

    def _whole_records(self, ids: Iterable[str]) -> Iterable[Hashable]:
        """For each of these records, what it shares with its twins alone."""
        if not self._collection.numbered:
            return count()
        return map(self._records(tuple(self._shared))[0].get, ids)

    def _records(
        self, key: tuple[str, ...]
    ) -> tuple[dict[str, RecordIdentity], dict[str, RecordIdentity], dict[str, int]]:
        """By id: the identities of the records that are here, those of the deleted ones, and the row numbers."""
        collection, baseline = self._collection, self._baseline
        pairs = [self._parts[0].pairs[field] for field in key]
        columns = ", ".join(map(collection.column, key))
        query = f"SELECT rowid, {collection.key_sql}, {columns} FROM {collection.table} ORDER BY rowid"
        rows, present = {}, {}
        for number, id_, *cells in self._workspace.database.execute(query):
            rows[id_] = number
            if id_ in baseline.cells and id_ not in baseline.created:
                cells = [baseline.cells[id_].get(field, cell) for field, cell in zip(key, cells, strict=True)]
            if identity := _identity(pairs, cells):
                present[id_] = identity
        deleted = {
            id_: _identity(pairs, [exported.get(field) for field in key])
            for id_, exported in reversed(baseline.cells.items())
            if id_ not in rows and id_ not in baseline.created
        }
        return present, deleted, rows


def _identities(part: ExportPart, key: Sequence[str]) -> Iterator[RecordIdentity]:
    staged, pairs = part.export.collection, [part.pairs[field] for field in key]
    columns = ", ".join(staged.column(pair.column) for pair in pairs)
    for cells in part.export.workspace.database.execute(f"SELECT {columns} FROM {staged.table} ORDER BY rowid"):
        yield _identity(pairs, list(map(Pair.spelt, pairs, cells)))


def _identity(pairs: Sequence[Pair], cells: Sequence[Any]) -> RecordIdentity:
    identity = tuple(map(Pair.identity, pairs, cells))
    return identity if any(identity) else ()


def _require_distinct(
    where: str, key: Sequence[str], identities: list[RecordIdentity], wholes: Callable[[], Iterable[Hashable]]
) -> None:
    """Refuse empty and repeated keys, since a merge would have to drop a row or guess which record it is.

    Twins, for which `wholes` gives the same, may share a key: it makes no difference which is which.
    """
    counts, name, problems = Counter(identities), " + ".join(key), []
    if empty := counts.pop((), 0):
        first = identities.index(()) + 1
        problems.append(f"{name} is empty in {plural(empty, 'record')} (the first is number {first:,})")
    if counts.total() > len(counts):
        counts = Counter(identity for identity, _ in dict.fromkeys(zip(identities, wholes(), strict=False)) if identity)
    if repeated := [identity for identity, times in counts.items() if times > 1]:
        examples = ", ".join(" + ".join(identity)[:60] for identity in repeated[:_EXAMPLES])
        problems.append(f"{name} has {plural(len(repeated), 'repeated value')} ({examples})")
    if problems:
        raise _UnfitKeyError(f"In {where}, {', and '.join(problems)}. Nothing was merged.")

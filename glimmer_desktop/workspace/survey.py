"""What a column holds now: the kind that SQL reads it as, its odd cells, and the look of its text."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import msgspec

from .collection import Collection, cell_text
from .fitting import noun_for, shown, units_of
from .kinds import AS_NUMBER, COMMA, DATES, IN_UTC, JSON, NUMBERS, POINT, QUANTITIES, TEXT, UNTIDY, WHOLE, YMD, reading
from .looks import Appearance, appearance_of, nested_appearance
from .store import Workspace
from .summing import notes_on_sums

_MOST_EXAMPLES, _MOST_NESTED = 3, 2000
_NULL = "CAST('null' AS BLOB)"
_ISO_DAY = "[1-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"
_ONES = bytes.maketrans(b"23456789", b"1" * 8)
_T = TypeVar("_T")
# For each open workspace: the state of its database, and what was found out in that state.
_KNOWN: WeakKeyDictionary[Workspace, tuple[object, dict[object, Any]]] = WeakKeyDictionary()


class Oddities(NamedTuple):
    """The cells of a column of quantities that count as empty, and the units of the others."""

    # By row number, in order.
    cells: dict[int, Any]
    units: Sequence[str] = ()


class SurveyedColumn:
    """One field of a collection, as it is now. With `discreet`, its notes hide the figures of a private field.

    That is for a model, since the guard knows a value as private only if it was read under its field's name.
    """

    def __init__(self, workspace: Workspace, collection: Collection, field: str, *, discreet: bool = False) -> None:
        self.collection, self.field = collection, field
        self._workspace, self._discreet = workspace, discreet
        self._cell, self._table = collection.column(field), collection.table

    @cached_property
    def kind(self) -> str:
        """Its stated kind. A column that has none, as in a scenario, has that of most of its cells."""
        stated = self.collection.kinds.get(self.field, JSON)
        return self._remembered(self._usual_kind) if stated == JSON else stated

    @property
    def sql(self) -> str:
        """The column as an SQL expression. The casts make `id = '42'` and `id = 42` find the same record."""
        cell, kind = self._cell, self.kind
        value = f"reading('{kind}', {cell})"
        if kind in NUMBERS:
            value = number_sql(cell, kind)
        elif kind in DATES:
            plain = f"iif(length({cell}) = 10, {cell}, replace(datetime({cell}), ' 00:00:00', ''))"
            value = f"CASE WHEN {self._is_plain} THEN {plain} ELSE {value} END"
        if kind in AS_NUMBER:
            # Where a column has fractions, its 5 must not divide as an integer.
            return f"CAST({value} AS {'NUMERIC' if kind == WHOLE else 'REAL'})"
        if kind in QUANTITIES:
            return f"CAST({value} AS TEXT)"
        if kind in (TEXT, UNTIDY):
            return f"CAST({value if kind == UNTIDY else f'nullif({cell}, {_NULL})'} AS TEXT) COLLATE NOCASE"
        # Digits in a blob are a whole number that SQLite would round.
        text = f"CAST({cell} AS TEXT)"
        from_json = f"CASE WHEN {text} GLOB '[-0-9]*' THEN {text} ELSE json_extract({text}, '$') END"
        return f"CASE typeof({cell}) WHEN 'blob' THEN {from_json} ELSE {cell} END COLLATE NOCASE"

    @property
    def written_sql(self) -> str:
        """SQL for the cell's own text, or NULL if it is empty."""
        return f"CASE WHEN {self._is_filled} THEN CAST({self._cell} AS TEXT) END"

    @cached_property
    def oddities(self) -> Oddities:
        return self._remembered(self._find_oddities) if self.kind in QUANTITIES else Oddities({})

    @cached_property
    def appearance(self) -> Appearance:
        """The look of a column that is not of quantities."""
        return self._remembered(self._find_appearance)

    @property
    def has_times(self) -> bool:
        """Whether a column of dates has a time of day in some cell."""
        timed = f"{self._cell} GLOB '*[:mM]*' AND length({self.sql}) > 10"
        return bool(self._values(f"SELECT 1 FROM {self._table} WHERE {timed} LIMIT 1"))

    @property
    def has_switches(self) -> bool:
        """Whether some cell is JSON's true or false, as a job's yes or no is. SQL reads those as 1 and 0."""
        switch = f"{self._cell} IN (CAST('true' AS BLOB), CAST('false' AS BLOB))"
        return self.kind == JSON and bool(self._values(f"SELECT 1 FROM {self._table} WHERE {switch} LIMIT 1"))

    def count_empty(self) -> int:
        query = f"SELECT count(*) FROM {self._table} WHERE ({self._is_filled}) IS NOT true"
        return int(self._values(query)[0])

    def notes_on_sums(self, read: Iterable["SurveyedColumn"]) -> list[str]:
        """What must be said of a figure that is worked out from this column, by a query that reads those."""
        fields = {column.field for column in read if column.collection.name == self.collection.name}
        return notes_on_sums(self._workspace, self.collection, fields)

    def notes(self) -> list[str]:
        """What must be said with any result that rests on this column."""
        notes, (odd, units) = [], self.oddities
        if odd:
            noun = noun_for(self.kind)
            what = f"1 value is not a {noun} and counts"
            if len(odd) > 1:
                what = f"{len(odd):,} values are not {noun}s and count"
            notes.append(f"In {self.field}, {what} as empty: {self.listed_rows(list(odd))}.")
        if len(units) > 1:
            notes.append(f"{self.field} mixes {self.listed(units[:5])}. Its figures are taken as they stand.")
        return notes

    @property
    def kind_command(self) -> str:
        """The command that changes its kind, but for the kind's name."""
        words = getattr(self._workspace, "name", "WORKSPACE"), self.collection.name, self.field
        quoted = " ".join(word if word.isidentifier() else f'"{word}"' for word in words)
        return f"glimmer-desktop records kind {quoted}"

    @property
    def remedy(self) -> str:
        """How the user makes SQL read this column of text as quantities."""
        return (
            f"If it is in one unit, the user can have it read with: {self.kind_command} KIND "
            "(number, measure, date, time…)."
        )

    def listed(self, cells: Sequence[Any]) -> str:
        """Some of the column's cells, for a message."""
        hidden = self._discreet and self.field in self.collection.private
        texts = ["".join("#" if hidden and mark.isnumeric() else mark for mark in cell_text(cell)) for cell in cells]
        return ", ".join(map(shown, texts))

    def listed_rows(self, numbers: Sequence[int]) -> str:
        """The cells in the first few of these rows, each with its record's key."""
        key = self.collection.key
        with_key = key != self.field and not (self._discreet and key in self.collection.private)
        examples = [
            self.listed([record[self.field]]) + (f" ({key} {cell_text(record[key])[:40]})" if with_key else "")
            for record in self._workspace.records_at(self.collection, numbers[:_MOST_EXAMPLES])
        ]
        return ", ".join(examples) + (", …" if len(numbers) > _MOST_EXAMPLES else "")

    @property
    def _is_filled(self) -> str:
        return f"trim({self._cell}) != '' AND {self._cell} != {_NULL}"

    @property
    def _is_plain(self) -> str:
        """An SQL test for the cells that SQLite reads by itself, far quicker than Python. Most are."""
        cell = self._cell
        if self.kind in NUMBERS:
            return _is_plain_number(cell, self.kind)
        if self.kind not in DATES:
            return "false"
        # With a modifier, SQLite turns 31 February into a day in March, which then differs from the cell.
        moment = f"replace(rtrim({cell}, 'Z'), 'T', ' ')"
        is_day = f"date({cell}, '+0 days') IS {cell}"
        is_moment = f"coalesce(datetime({cell}, '+0 days'), '') IN ({moment}, {moment} || ':00')"
        return f"{cell} GLOB '{_ISO_DAY}*' AND iif(length({cell}) = 10, {is_day}, {is_moment})"

    def _usual_kind(self) -> str:
        cell = self._cell
        sort = f"CASE WHEN typeof({cell}) = 'text' AND {cell} GLOB '{_ISO_DAY}*' THEN 'day' ELSE typeof({cell}) END"
        query = f"SELECT {sort}, count(*) FROM {self._table} WHERE {self._is_filled} GROUP BY 1"
        counts: dict[str, int] = dict(self._workspace.database.execute(query))
        numbers, days = counts.get("integer", 0) + counts.get("real", 0), counts.get("day", 0)
        # A key is a number or a date only if each one is.
        enough = sum(counts.values()) * (1 if self.field == self.collection.key else 0.5)
        if not counts or "blob" in counts:
            return JSON
        if numbers >= enough:
            return POINT if "real" in counts else WHOLE
        if days >= enough:
            return IN_UTC[YMD]
        return JSON if numbers else TEXT

    def _find_oddities(self) -> Oddities:
        query = f"SELECT rowid, {self._cell} FROM {self._table} WHERE NOT ({self._is_plain}) AND {self._is_filled}"
        rows = self._workspace.database.execute(query).fetchall()
        cells = {cell for _, cell in rows}
        texts = [cell for cell in cells if isinstance(cell, str)]
        # Whether a number reads depends on where its digits and zeros are, so one of each shape stands for the rest.
        shapes = [text.encode().translate(_ONES).decode() for text in texts] if self.kind in NUMBERS else texts
        reads = {shape: reading(self.kind, shape) is not None for shape in set(shapes)}
        fine = {text for text, shape in zip(texts, shapes, strict=True) if reads[shape] or text.isspace()}
        odd = {cell for cell in cells - fine if reading(self.kind, cell) is None}
        units = units_of(self.kind, [shape for shape, is_read in reads.items() if is_read])
        return Oddities({number: cell for number, cell in rows if cell in odd}, sorted(units))

    def _find_appearance(self) -> Appearance:
        cell, table = self._cell, self._table
        if self.kind == JSON:
            blobs = f"FROM {table} WHERE typeof({cell}) = 'blob' LIMIT {_MOST_NESTED}"
            nested = f"SELECT CAST({cell} AS TEXT) AS tree {blobs}"
            texts = self._values(f"SELECT DISTINCT atom FROM ({nested}), json_tree(tree) WHERE type = 'text'")
            if not self._values(f"SELECT 1 FROM {table} WHERE typeof({cell}) = 'text' AND {cell} != '' LIMIT 1"):
                return nested_appearance([text.strip() for text in texts if text.strip()])
        query = f"SELECT json_group_array(substr(trim({cell}), 1, 61)) FROM {table} WHERE typeof({cell}) IN "
        (listed,) = self._values(f"{query} ('text', 'integer', 'real')")
        cells = list(dict.fromkeys(msgspec.json.decode(listed)))
        return appearance_of(self.field, cells, is_key=self.field == self.collection.key)

    def _values(self, query: str) -> list[Any]:
        return [value for (value,) in self._workspace.database.execute(query)]

    def _remembered(self, find: Callable[[], _T]) -> _T:
        """What `find` gives, which is kept until anything is written to the database."""
        database = self._workspace.database
        if database.in_transaction:  # What it sees may be rolled back.
            return find()
        state = database.total_changes, self._values("PRAGMA data_version")
        known = _KNOWN.get(self._workspace)
        if not known or known[0] != state:
            known = _KNOWN[self._workspace] = state, {}
        key = find.__name__, self._table, self._cell, self.collection.kinds.get(self.field)
        if key not in known[1]:
            known[1][key] = find()
        found: _T = known[1][key]
        return found


def with_kinds(workspace: Workspace, collection: Collection, fields: Iterable[str]) -> Collection:
    """The collection with a kind for each of these fields, also where none is stated, but for its key."""
    known = [field for field in fields if field in collection.fields and field != collection.key]
    kinds = {field: SurveyedColumn(workspace, collection, field).kind for field in known}
    return msgspec.structs.replace(collection, kinds=collection.kinds | kinds)


def number_sql(cell: str, kind: str) -> str:
    """SQL for the number in a cell of one of the `NUMBERS`."""
    plain = f"replace({cell}, ',', '.')" if kind == COMMA else cell
    return f"CASE WHEN {_is_plain_number(cell, kind)} THEN {plain} ELSE number_in('{kind}', {cell}) END"


def _is_plain_number(cell: str, kind: str) -> str:
    mark = "," if kind == COMMA else "."
    return f"{cell} GLOB '[0-9]*' AND {cell} NOT GLOB '*[^0-9{mark}]*' AND {cell} NOT GLOB '*{mark}*{mark}*'"

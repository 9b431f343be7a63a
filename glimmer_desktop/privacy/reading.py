"""What one conversation has been shown, from its ledger alone."""

import re
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ..ledger.content import ContentPart, ImagePart, TextPart
from ..ledger.events import Reconfigured, RunStarted
from ..ledger.ledger import Action, Ledger
from ..ledger.records import Private
from ..regexes import lazy
from .cells import ReadCell, ReadColumn, ReadTable, Record
from .exposure import results_and_prompts
from .vocabulary import Vocabulary

_TABLE = lazy(r"""\b(?:from|join)\s+(?:"([^"]+)"|`([^`]+)`|\[([^]]+)]|(\w+))""", re.IGNORECASE)
_AGGREGATE = lazy(r"\b(?:count|sum|total|avg)\s*\(", re.IGNORECASE)
_ALIAS = lazy(r"""\s(?:as\s+)?(?:"([^"]+)"|'([^']+)'|`([^`]+)`|(\w+))\s*\Z""", re.IGNORECASE)
_SQL_PART = lazy(r"""'[^']*'|"[^"]*"|\w+|\S""")
_QUOTED = lazy(r'"([^"\n]+)"')
_LONGEST_SHOWN = 40


class Source(NamedTuple):
    """Where the model met a word: in the result of the ledger row `seq`, or if that is None, in a prompt."""

    seq: int | None
    collection: str | None = None
    record: str | None = None
    field: str | None = None
    # Of a prompt: whether it is the system prompt or a notice, and not a message that the user typed.
    system: bool = False
    # Of a part of a message or a result: its file and page.
    document: str | None = None

    def __str__(self) -> str:
        if self.document is not None:
            return f"{self.document}, read in row {self.seq}" if self.seq else f"the attached {self.document}"
        if self.seq is None:
            return "the system prompt" if self.system else "your message"
        what = " of ".join(filter(None, (self.field and f"the {self.field}", self.record)))
        where = " in ".join(filter(None, (what, self.collection)))
        return f"{where}, read in row {self.seq}" if where else f"the result of row {self.seq}"


class Reading:
    """What the model had read when it wrote the call `before`, or by the end.

    `private` are the declared marks, and `keys` the collections' key fields. `but_rows` are the ledger rows whose
    content the recipient has already.
    """

    def __init__(
        self,
        ledger: Ledger,
        before: Action | None = None,
        *,
        private: Sequence[Private] = (),
        keys: Mapping[str, str] = {},
        but_rows: Container[int] = (),
    ) -> None:
        self.private, self.but_rows = private, but_rows
        # Whether the marks say who may have each private field, as a track's do and a workspace's do not.
        self.has_audiences = ledger.started.track is not None or any(mark.audiences or mark.owner for mark in private)
        # A scenario's ledger holds its records. A conversation's does not, and this is then None.
        self.scenario_records = ledger.started.records if ledger.started.track is not None else None
        self.columns: list[ReadColumn] = []
        self.records: list[Record] = []
        self._keys = keys
        self._typed: set[ReadColumn] = set()
        self._by_key: dict[tuple[str | None, str], Record] = {}
        typed = set(ledger.user_messages)
        for seq, text in results_and_prompts(ledger, before):
            if seq is None:
                self._add_prompt(text, is_typed=text in typed)
            else:
                self._add_result(ledger.actions[seq - 1], ReadTable(seq, text))
        parts = ledger.parts_before(before)
        self._add_parts(parts)
        images = (part.source.label for seq, part in parts if isinstance(part, ImagePart) and seq not in but_rows)
        # The images that the model has seen, by their labels. Nothing that comes from one can be marked.
        self.images = tuple(dict.fromkeys(images)) if parts and _could_see(ledger) else ()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary([cell for column in self.columns for cell in column.cells])

    def is_typed(self, cell: ReadCell) -> bool:
        return cell.column in self._typed

    def source_of(self, cell: ReadCell) -> Source:
        column, record = cell.column, cell.record
        if column.document is not None:
            return Source(column.seq, document=column.document)
        if column.seq is None:
            return Source(None, system=not self.is_typed(cell))
        key = record.key if record.key != cell.text and len(record.key or "") <= _LONGEST_SHOWN else None
        field = ".".join(column.path)
        return Source(column.seq, record.collection, key, field if 0 < len(field) <= _LONGEST_SHOWN else None)

    def marks_on(self, cell: ReadCell) -> list[Private]:
        """The marks that declare a cell's field private. If its collection cannot be told, those of any."""
        return [
            mark
            for mark in self.private
            if cell.record.collection in (mark.collection, None)
            and not cell.column.is_aggregate
            and any(field in mark.fields for field in cell.column.fields)
        ]

    def values_of(self, record: Record, field: str) -> list[str]:
        """What a record has in a field. A scenario's ledger holds that even if the model was not shown it."""
        if (stored := self._stored.get(record.key or "", {}).get(record.collection or "")) and field in stored:
            value = stored[field]
            return [str(item) for item in (value if isinstance(value, list) else [value])]
        return [cell.text for cell in record.cells if field in cell.column.fields]

    @cached_property
    def _stored(self) -> dict[str, dict[str, Mapping[str, object]]]:
        """A scenario's records, by their key and then by their collection."""
        stored: dict[str, dict[str, Mapping[str, object]]] = defaultdict(dict)
        for collection, records in (self.scenario_records or {}).items():
            for record in records:
                stored[str(record.get("id"))][collection] = record
        return stored

    def _add_prompt(self, text: str, *, is_typed: bool) -> None:
        column = ReadColumn(None)
        column.cells += [ReadCell(line, Record(), column) for line in text.splitlines()]
        self.columns.append(column)
        if is_typed:
            self._typed.add(column)
        else:  # The system prompt quotes the names of fields, which are a person's data if a file had no header.
            headings = ReadColumn(None, is_headings=True)
            headings.cells += [ReadCell(name, Record(), headings) for name in _QUOTED.findall(text)]
            self.columns.append(headings)

    def _add_parts(self, parts: list[tuple[int | None, ContentPart]]) -> None:
        """Add the texts among them, and the names of attached files, which can say whom a file is about."""
        names = dict.fromkeys(part.source.name for seq, part in parts if seq is None)
        texts = [(seq, part.source.label, part.text) for seq, part in parts if isinstance(part, TextPart)]
        for seq, label, text in (*texts, *((None, name, name) for name in names)):
            table = ReadTable(seq, text)
            for column in table.columns:
                self._trace(column, "")
                column.document = label
            self.records += table.records
            self.columns += table.columns

    def _add_result(self, action: Action, table: ReadTable) -> None:
        sql = action.arguments.get("sql")
        selected = _selected(sql) if isinstance(sql, str) else {}
        for column in table.columns:
            self._trace(column, selected.get(column.name, column.name) if sql else "")
        collection = self._collection_of(action)
        for record in table.records:
            self._identify(record, collection)
        self.columns += table.columns

    def _collection_of(self, action: Action) -> str | None:
        if isinstance(sql := action.arguments.get("sql"), str):
            known = {name.lower(): name for name in (*self._keys, *(mark.collection for mark in self.private))}
            tables = {known.get(name.lower(), name) for name in map("".join, _TABLE.findall(sql))}
            is_known = not known or tables <= set(known.values())  # A query can name its own tables.
            return tables.pop() if len(tables) == 1 and is_known else None
        named = action.arguments.get("collection")
        return named if isinstance(named, str) else None

    def _trace(self, column: ReadColumn, expression: str) -> None:
        """Tell a column which stored fields it comes from, by its name and the SQL expression that made it."""
        named = {part.strip('"').lower() for part in _SQL_PART.findall(expression)}
        declared = [field for mark in self.private for field in mark.fields if field.lower() in named]
        column.fields = (*column.path, *declared)
        column.is_aggregate = bool(_AGGREGATE.search(expression))

    def _identify(self, record: Record, collection: str | None) -> None:
        """Give a record its collection and key. One that was read before takes in the new cells."""
        key_field = (self._keys.get(collection or "", "id"),)
        record.collection = collection
        record.key = next((cell.text for cell in record.cells if cell.column.path == key_field), None)
        if record.key is None and record.parent is not None:
            record.collection, record.key = record.parent.collection, record.parent.key
        elif record.key is not None:
            if collection is None and len(holders := self._stored.get(record.key, {})) == 1:
                (record.collection,) = holders
            earlier = self._by_key.setdefault((record.collection, record.key), record)
            # Without a collection, the same key may be that of another record.
            if earlier is not record and record.collection is not None:
                for cell in record.cells:
                    cell.record = earlier
                earlier.cells += record.cells
                return
        self.records.append(record)


def _could_see(ledger: Ledger) -> bool:
    """Whether any model that the run has had takes images."""
    return any(event.runtime.sees for event in ledger.events if isinstance(event, RunStarted | Reconfigured))


def _selected(sql: str) -> dict[str, str]:
    """The expressions that a query selects, by the names that it gives them."""
    expressions: dict[str, str] = {}
    # Where the current item starts, at each depth of brackets.
    starts = [0]
    for part in _SQL_PART.finditer(sql):
        word = part[0].lower()
        if word in (",", "from") and (alias := _ALIAS.search(item := sql[starts[-1] : part.start()])):
            name = "".join(filter(None, alias.groups()))
            expressions[name] = f"{expressions.get(name, '')} {item}"
        if word in (",", "select"):
            starts[-1] = part.end()
        elif word == "(":
            starts.append(part.end())
        elif word == ")" and len(starts) > 1:
            starts.pop()
    return expressions

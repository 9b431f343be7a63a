"""The description of a collection, and how a record is held in its table.

A cell holds text or a number as it is, NULL for a field that the record lacks, and a blob of JSON for any other
value. Tables and columns are numbered, so no name from a user's file is ever part of a statement.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from ..ledger.records import OUTBOX
from ..protocol.conversation import Json


class Collection(Struct, frozen=True):
    """The description of one table of records, as it was when it was read from the workspace."""

    name: str
    number: int
    key: str
    fields: tuple[str, ...]
    # Whether the search index has every row. Until it does, it has those up to the row number `indexed_to`.
    indexed: bool = False
    indexed_to: int = 0
    # How SQL reads the text of a field that holds numbers or dates.
    kinds: dict[str, str] = {}
    private: tuple[str, ...] = ()
    # The file that it was imported from, and whether the key is a row number that we added.
    source: str = ""
    digest: str = ""
    # What the user said of that file's header, rows and encoding. To say otherwise reads it anew.
    layout: str = ""
    numbered: bool = False
    # The files that have been merged into it since.
    merged_from: tuple[str, ...] = ()
    # The query whose result it was kept from, if it was.
    query: str = ""
    # Whether each record stands for a document, whose pages `documents/` keeps.
    has_documents: bool = False
    # The folders and files whose import into it was stopped part of the way.
    unfinished: tuple[str, ...] = ()
    # The numbers of the stored documents that an import found to be gone from their folder.
    gone: tuple[int, ...] = ()

    @property
    def is_outbox(self) -> bool:
        return self.name == OUTBOX

    @property
    def table(self) -> str:
        return f"records_{self.number}"

    @property
    def index(self) -> str:
        return f"search_{self.number}"

    @property
    def columns(self) -> list[str]:
        return [f"c{position}" for position in range(len(self.fields))]

    @property
    def key_sql(self) -> str:
        return f"CAST({self.column(self.key)} AS TEXT)"

    @property
    def text_sql(self) -> str:
        cells = [f"coalesce(CAST({column} AS TEXT), '')" for column in self.columns]
        # In brackets by the hundred, or a wide table would be past the depth that SQLite allows an expression.
        groups = (" || ' ' || ".join(cells[start : start + 100]) for start in range(0, len(cells), 100))
        return " || ' ' || ".join(f"({group})" for group in groups)

    @property
    def select_sql(self) -> str:
        """A SELECT of its columns by name, since another connection may have added a field in the meantime."""
        return f"SELECT {', '.join(self.columns)} FROM {self.table}"

    def column(self, field: str) -> str:
        return f"c{self.fields.index(field)}"

    def record(self, row: Sequence[Any]) -> Json:
        return {
            field: msgspec.json.decode(cell) if type(cell) is bytes else cell
            for field, cell in zip(self.fields, row, strict=True)
            if cell is not None
        }

    def row(self, record: Json) -> list[Any]:
        return [cell_of(record[field]) if field in record else None for field in self.fields]


def cell_of(value: Any) -> Any:
    """A value as it is stored: text or a number as it is, and anything else as a blob of JSON."""
    plain = type(value) in (str, float) or (type(value) is int and abs(value) < 2**63)
    return value if plain else msgspec.json.encode(value)


def cell_text(value: object) -> str:
    """A value as it is shown: text as it is, nothing for None, and anything else as JSON."""
    if isinstance(value, str):
        return value
    return "" if value is None else msgspec.json.encode(value).decode()

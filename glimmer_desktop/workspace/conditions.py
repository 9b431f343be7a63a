"""A condition on one field, as a person picks it from lists, and as the SQL that it stands for."""

import re
from contextlib import suppress
from typing import NamedTuple

import msgspec

from ..protocol.conversation import Json
from .collection import Collection
from .kinds import AS_NUMBER, DATES
from .sql import rows_meeting
from .statement import quoted
from .store import Workspace, WorkspaceError

TESTS = {
    "is": "{field} = {value} COLLATE NOCASE",
    "is not": "{field} IS NOT {value} COLLATE NOCASE",
    "contains": "instr(lower({field}), lower({value})) > 0",
    "is more than": "{field} > {value}",
    "is less than": "{field} < {value}",
    "is empty": "coalesce({field}, '') = ''",
    "is not empty": "coalesce({field}, '') != ''",
}
# A job shows yes and no, its column shows true and false, and SQL reads 1 and 0. Either word finds all three.
_SWITCHES = (("yes", "true", "1"), ("no", "false", "0"))
_ONE_OF = {
    "is": "lower({field}) IN ({value})",
    "is not": "(lower({field}) IN ({value})) IS NOT 1",
}
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_VALUE = rf"'((?:[^']|'')*)'|({_NUMBER})"


class Condition(NamedTuple):
    """A field, one of `TESTS`, and the value for a test that takes one."""

    field: str
    test: str
    value: str = ""

    @property
    def takes_value(self) -> bool:
        return "{value}" in TESTS[self.test]

    def sql(self, collection: Collection) -> str:
        value = self.value.strip()
        if self.takes_value and not value:
            raise WorkspaceError(f"Say what {self.field} {self.test}.")
        kind = collection.kinds.get(self.field) if self.takes_value and self.test != "contains" else None
        if kind in DATES and not re.match(_DATE, value):
            raise WorkspaceError(f"{self.field} holds dates, so compare it with one, such as 2026-03-31.")
        is_number = kind in AS_NUMBER
        if is_number and not re.fullmatch(_NUMBER, value):
            raise WorkspaceError(f"{self.field} holds numbers, so compare it with one, such as 12.5.")
        spellings = next((words for words in _SWITCHES if value.lower() in words[:2]), None)
        if spellings and self.test in _ONE_OF:
            return _ONE_OF[self.test].format(
                field=quoted(self.field), value=", ".join(f"'{word}'" for word in spellings)
            )
        literal = value if is_number else "'" + value.replace("'", "''") + "'"
        return TESTS[self.test].format(field=quoted(self.field), value=literal)


class Coverage(NamedTuple):
    """How many records meet a condition, the first of them, and the notes on the condition."""

    rows: int
    first: Json
    notes: list[str]


def condition_in(sql: str, collection: Collection) -> Condition | None:
    """The condition whose SQL is exactly this, if there is one."""
    for field in (field for field in collection.fields if quoted(field) in sql):
        found = re.search(_VALUE, sql.partition(quoted(field))[2])
        value = (found[2] or found[1].replace("''", "'")) if found else ""
        for test in TESTS:
            condition = Condition(field, test, value)
            with suppress(WorkspaceError):
                if condition.sql(collection) == sql:
                    return condition
    return None


def coverage_of(workspace: Workspace, collection: Collection, sql: str) -> Coverage:
    """What an SQL condition covers. An empty one covers every record."""
    if not sql.strip():
        return Coverage(workspace.count(collection), next(workspace.records(collection), {}), [])
    listed, notes = rows_meeting(workspace, collection, sql)
    numbers = msgspec.json.decode(listed, type=list[int])
    return Coverage(len(numbers), next(iter(workspace.records_at(collection, numbers[:1])), {}), notes)

"""A call of a conversation as one line of plain words."""

import re
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from ..authoring.calls import final_arguments
from ..console.queries import CHART, QUERY
from ..ledger.ledger import Action
from ..protocol.render import argument_text
from ..tracks.report import REPORT_TOOL
from ..wording import cut_after, plural

_TABLE = re.compile(r"""\b(?:from|join)\s+(?:"([^"]+)"|(\w+))""", re.IGNORECASE)
_LONGEST_VALUE = 80
_MOST_ARGUMENTS = 4
# For each of our tools: its verb before and after the call is done, its object, and its icon.
_OURS = {
    "records.search": ("Search", "Searched", "{collection} for “{query}”", "search"),
    "records.query": ("Query", "Queried", "{tables}", "table-2"),
    "records.chart": ("Chart", "Charted", "{tables}", "chart-column"),
    "records.get": ("Read", "Read", "{id} in {collection}", "eye"),
    "records.read": ("Read", "Read", "{id} from page {page}", "eye"),
    "records.create": ("Add", "Added", "a record to {collection}", "plus"),
    "records.update": ("Change", "Changed", "{fields} of {id} in {collection}", "pencil"),
    "records.update_where": ("Change", "Changed", "{fields} in {collection} where {where}", "pencil"),
    "records.delete": ("Delete", "Deleted", "{id} from {collection}", "trash-2"),
    "records.propose_job": ("Propose", "Proposed", "a job on {collection}", "list-checks"),
    "outbox.send": ("Draft", "Drafted", "a message to {to}", "mail"),
    REPORT_TOOL: ("Report", "Reported", "how the job ended: {outcome}", "list-checks"),
}
_ANSWERERS: dict[object, str] = {"user": "you", "stand-in": "the stand-in user"}
_LISTING = ("List", "Listed", "{collection}", "list")


class CallLine(NamedTuple):
    """What a call did, how that came out, and the colour and the icon that go with it."""

    words: str
    outcome: str
    colour: str
    symbol: str


class _Counted(msgspec.Struct):
    total: int | None = None
    covers: int | None = None
    rows: list[dict[str, Any]] = []
    notes: list[str] = []
    error: str = ""


class _Blanks(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return "…"


def forming_line(tool: str) -> CallLine:
    """The line of a call that the model is still writing."""
    verb, _, _, symbol = _OURS.get(tool, (f"use {_short(tool)}", "", "", "plug"))
    return CallLine(f"Preparing to {verb[0].lower()}{verb[1:]}…", "", "call", symbol)


def call_line(action: Action, *, is_over: bool) -> CallLine:
    """A call's line. It is in the past tense only if the call was done. `is_over` says that no result is to come."""
    arguments = final_arguments(action)
    wording = _OURS.get(action.tool, ("Use", "Used", "{tool}", "plug"))
    if action.tool == "records.search" and not arguments.get("query"):
        wording = _LISTING
    before, after, subject, symbol = wording
    tables = (quoted or bare for quoted, bare in _TABLE.findall(str(arguments.get("sql", ""))))
    changes = (arguments.get(name) for name in ("changes", "compute"))
    fields = (field for change in changes if isinstance(change, dict) for field in change)
    ours = {"tables": ", ".join(dict.fromkeys(tables)) or "the records", "fields": ", ".join(fields) or "…"}
    given = {"page": 1} | arguments | ours | {"tool": action.tool}
    named = _Blanks({name: _short(value) for name, value in given.items()})
    words = f"{after if action.status == 'done' else before} {subject.format_map(named)}"
    if not action.settled:
        return CallLine(words, "stopped" if is_over else "waiting", "note" if is_over else "call", symbol)
    if action.status == "done":
        return CallLine(words, " · ".join(_outcomes(action)), "call", symbol)
    if action.status == "skipped":
        return CallLine(words, "skipped", "note", "circle-minus")
    if action.status == "denied" and action.decided and action.decided.by in _ANSWERERS:
        return CallLine(words, f"denied by {_ANSWERERS[action.decided.by]}", "problem", "circle-x")
    cause = _counted(action).error or action.result
    return CallLine(words, f"{action.status}: {cause[:200]}", "problem", "circle-x")


def _outcomes(action: Action) -> list[str]:
    said = ["as you edited it"] if action.decided and action.decided.edited else []
    if action.decided and action.decided.by == "stand-in":
        said.append(f"allowed by {_ANSWERERS['stand-in']}")
    if action.tool not in _OURS:
        given = islice(final_arguments(action).items(), _MOST_ARGUMENTS)
        return [*said, *(f"{_short(name)}: {_short(value)}" for name, value in given)]
    counted = _counted(action)
    if action.tool == "outbox.send":
        said.append("in the outbox")
    elif action.tool == "records.update_where" or (action.tool == "records.update" and not action.changes):
        said.append(f"{plural(len(action.changes), 'record')} changed")
    elif counted.covers is not None:
        said.append(plural(counted.covers, "row"))
    elif action.tool == "records.search" and counted.total is not None:
        said.append(f"{counted.total:,} found")
    elif action.tool in (QUERY, CHART):
        said.append(_rows_text(counted))
    if counted.notes and action.tool != "records.get":
        said.append(plural(len(counted.notes), "note"))
    return said


def _rows_text(counted: _Counted) -> str:
    """How many rows a query has, or its only value. A result of one row states no total."""
    total = len(counted.rows) if counted.total is None else counted.total
    if total == 1 and counted.rows and len(counted.rows[0]) == 1:
        ((name, value),) = counted.rows[0].items()
        return f"{name} is {_short(value)}"
    return plural(total, "row")


def _counted(action: Action) -> _Counted:
    try:
        return msgspec.json.decode(action.result, type=_Counted)
    except (msgspec.DecodeError, RecursionError):
        return _Counted()


def _short(value: object) -> str:
    return cut_after(argument_text(value), _LONGEST_VALUE)

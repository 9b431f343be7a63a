"""What a tool that is only data can do. An effect plans a result and its changes, and changes nothing itself."""

from collections.abc import Sequence
from itertools import count
from typing import Any, ClassVar, NamedTuple

from msgspec import UNSET, Struct

from ..ledger.content import Content
from ..ledger.records import OUTBOX, Change, same
from ..protocol.conversation import Json
from ..protocol.render import to_json
from ..workspace import sql
from ..workspace.collection import Collection, cell_text
from ..workspace.computing import computed
from ..workspace.documents.fields import require_editable
from ..workspace.fitting import MisfitError, examples_of, fitted
from ..workspace.planning import ROW_NUMBER
from ..workspace.plotting import MOST_ROWS, notes_on_figures, plot_of, require_figures_of_records
from ..workspace.searching import search
from ..workspace.store import Workspace, WorkspaceError
from ..workspace.survey import SurveyedColumn, with_kinds
from .long_fields import fitted_to
from .patterns import matches
from .tool import Risk

MOST_AT_ONCE = 200_000
_HOW_TO_COMPUTE = 'To work a value out, leave changes out and give compute, such as {"price": "price * 1.05"}.'


class Use(NamedTuple):
    """One call of an effect. `room` is how many characters its result may take."""

    workspace: Workspace
    tool: str
    arguments: Json
    room: int


class Planned(NamedTuple):
    """What an effect would tell the model, what it would change, and its notes on what it left out."""

    result: Any
    changes: tuple[Change, ...] = ()
    notes: Sequence[str] = ()
    # What the model is shown after the result, and what the user must hear of whether or not the model says it.
    contents: Sequence[Content] = ()
    warning: str = ""


class _Effect(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True, omit_defaults=True):
    risk: ClassVar[Risk] = "write"
    # Arguments that the tool accepts and the effect does not look at, by the names that the tool declares.
    ignore: tuple[str, ...] = ()
    # What the model is told of a call that works, in place of the effect's own result.
    result: Any = UNSET


class _OnCollection(_Effect, frozen=True, kw_only=True):
    # Left out, the collection is the call's `collection` argument.
    collection: str | None = None

    def _target(self, use: Use) -> tuple[Collection, Json]:
        """The collection, and the arguments that remain."""
        arguments = dict(use.arguments)
        collection = use.workspace.collection(self.collection or str(arguments.pop("collection", "")))
        # Otherwise a message could be put there without passing the guard.
        if collection.is_outbox and self.risk == "write" and not self.collection:
            raise WorkspaceError("The outbox cannot be edited. Send a new message instead.")
        return collection, arguments


class _OnRecord(_OnCollection, frozen=True, kw_only=True):
    # The fields that together name a record, each given by the argument of its name. Left out, `id` names it.
    key: tuple[str, ...] = ()

    def _record(self, use: Use) -> tuple[Collection, str, Json, Json]:
        """The collection, the id of the record that the call names, that record, and the arguments that remain."""
        collection, arguments = self._target(use)
        if self.key:
            if missing := [field for field in self.key if arguments.get(field) is None]:
                raise WorkspaceError(f"Give the {' and '.join(missing)} too, to name one record.")
            wanted = {field: arguments.pop(field) for field in self.key}
            found = _having(use.workspace, collection, wanted)
            if len(found) != 1:
                there = f"are {len(found)} records" if found else "is no record"
                raise WorkspaceError(f"There {there} with {_in_words(wanted)} in {collection.name}.")
            return collection, str(found[0][collection.key]), found[0], arguments
        key = str(arguments.pop("id", ""))
        record = use.workspace.get(collection, key)
        if record is None:
            raise WorkspaceError(f"There is no record with the {collection.key} {key} in {collection.name}.")
        return collection, key, record, arguments


class Search(_OnCollection, frozen=True, kw_only=True, tag="search"):
    """Finds records by the words of `query`, from `offset`, up to `limit`. Any other argument must equal the
    field of its name."""

    risk: ClassVar[Risk] = "read"
    show: tuple[str, ...] = ()
    page: int = 10

    def plan(self, use: Use) -> Planned:
        collection, where = self._target(use)
        query = str(where.pop("query", None) or "")
        limit, offset = (whole_number(where.pop("limit", None), self.page), whole_number(where.pop("offset", None), 0))
        where = {field: value for field, value in where.items() if value is not None}
        filtered = [field for field in where if field in collection.fields]
        notes = [
            note
            for field in filtered
            for note in SurveyedColumn(use.workspace, collection, field, discreet=True).notes()
        ]
        collection = with_kinds(use.workspace, collection, filtered)
        found = search(use.workspace, collection, query, where, min(limit, self.page), offset)
        room = _room_beside(notes, use)
        records = fitted_to(room, [_shown(record, self.show) for record in found.records], query)
        result = paged("records", records, found.total, offset, room)
        if not found.complete:
            result["note"] = "No record has every word of the query. These have some of them."
        return Planned(result, notes=notes)


class Get(_OnRecord, frozen=True, kw_only=True, tag="get"):
    """Returns the record named by `id`, or by `key`."""

    risk: ClassVar[Risk] = "read"
    show: tuple[str, ...] = ()

    def plan(self, use: Use) -> Planned:
        _, _, record, arguments = self._record(use)
        text = to_json(record := _shown(record, self.show))
        start = whole_number(arguments.get("offset"), 0)
        if len(text) <= use.room:
            return Planned(record)
        part = {"total_characters": len(text), "part": text[start : start + use.room]}
        return Planned(part | ({"next_offset": start + use.room} if start + use.room < len(text) else {}))


class Query(_Effect, frozen=True, kw_only=True, tag="query"):
    """Runs the SELECT in `sql`, with each collection as a table, and returns its rows from `offset`."""

    risk: ClassVar[Risk] = "read"
    page: int = 100

    def plan(self, use: Use) -> Planned:
        offset = min(whole_number(use.arguments.get("offset"), 0), 2**31)
        query = str(use.arguments.get("sql", ""))
        total, rows, notes = sql.select(use.workspace, query, self.page, offset, discreet=True)
        page = paged("rows", rows, total, offset, _room_beside(notes, use))
        if total == 1 and page["rows"]:  # A small model would give this 1 as the answer to a count or a sum.
            del page["total"]
        return Planned(page, notes=notes)


class Chart(Query, frozen=True, kw_only=True, tag="chart"):
    """Returns the rows of `sql` as a query does, if they make a chart of this `kind`: `bar` or `line`."""

    def plan(self, use: Use) -> Planned:
        query, kind = str(use.arguments.get("sql", "")), use.arguments.get("kind")
        if kind != "bar" and kind != "line":
            raise WorkspaceError("The kind must be bar or line.")
        total, rows, notes = sql.select(use.workspace, query, MOST_ROWS[kind] + 1, 0, discreet=True)
        require_figures_of_records(use.workspace, query)
        notes += notes_on_figures(use.workspace, query)
        plot_of(sql.QueryTable(list(rows[0]) if rows else [], [list(row.values()) for row in rows], notes), kind)
        page = paged("rows", rows[: self.page], total, 0, _room_beside(notes, use))
        return Planned({"chart": "It is drawn for the user.", "total": total, "rows": page["rows"]}, notes=notes)


class Create(_OnRecord, frozen=True, kw_only=True, tag="create"):
    """Adds a record made of the arguments, or of their `fields` object, and of `set`. No other may have its `key`,
    and a field of that which is not given gets the next number."""

    prefix: str = ""
    set: Json = {}

    def plan(self, use: Use) -> Planned:
        collection, arguments = self._target(use)
        given = _unpacked(arguments, "fields")
        record = (given if self.collection else _fitted(use, collection, given)) | self.set
        key = record.get(collection.key) or _free_key(use.workspace, collection, self.prefix)
        if not isinstance(key, str | int) or isinstance(key, bool):
            raise WorkspaceError(f"The {collection.key} must be text or a whole number.")
        if use.workspace.get(collection, str(key)):
            raise WorkspaceError(f"{collection.name} already has a record with the {collection.key} {key}.")
        record = {collection.key: key} | record | {collection.key: key}
        naming = self._free_naming(use.workspace, collection, record)
        record |= naming
        if not self.collection:
            _require_fields(collection, record)
        return Planned({"created": key} | naming, (Change(collection.name, str(key), None, record),))

    def _free_naming(self, workspace: Workspace, collection: Collection, record: Json) -> Json:
        """The values of `key` for a new record."""
        naming = {field: record[field] for field in self.key if record.get(field) is not None}
        if not self.key:
            return naming
        siblings = _having(workspace, collection, naming)
        missing = [field for field in self.key if field not in naming]
        if siblings and not missing:
            raise WorkspaceError(f"{collection.name} already has a record with {_in_words(naming)}.")
        for field in missing:
            taken = [cell_text(sibling.get(field)) for sibling in siblings]
            naming[field] = max((int(text) for text in taken if text.isdecimal() and len(text) < 19), default=0) + 1
        return naming


class Update(_OnRecord, frozen=True, kw_only=True, tag="update"):
    """Gives the record named by `id`, or by `key`, the other arguments, or their `changes` object, and `set`. If
    `versioned`, the `version` argument must be the record's, which then goes up by one."""

    set: Json = {}
    versioned: bool = False

    def plan(self, use: Use) -> Planned:
        collection, key, before, arguments = self._record(use)
        fields, expressions = _unpacked(arguments, "changes"), dict[str, str]()
        if not self.collection:  # A tool for one collection has a schema of its own, which says what fits.
            fields, expressions = _changes_in(use, collection, arguments)
        notes: list[str] = []
        if expressions:
            row = f"{ROW_NUMBER} = {use.workspace.row_number(collection, key)}"
            _, (values,), notes = computed(use.workspace, collection, row, expressions, 1)
            fields |= values
        fields |= self.set
        if self.versioned:
            if fields.get("version") != before.get("version"):
                raise WorkspaceError(
                    f"Conflict: {key} has changed since version {fields.get('version')}. Nothing was written."
                )
            fields["version"] = whole_number(before.get("version"), 0) + 1
        change = updated(collection, before, fields, known_fields_only=self.collection is None)
        return Planned({"updated": key, **fields}, (change,) if change.fields else (), notes)


class UpdateWhere(_OnCollection, frozen=True, kw_only=True, tag="update_where"):
    """Gives the `changes` to every record that meets the SQL condition in `where`, in one transaction."""

    def plan(self, use: Use) -> Planned:
        collection, arguments = self._target(use)
        condition = str(arguments.pop("where", ""))
        fields, expressions = _changes_in(use, collection, arguments)
        records, values, notes = computed(use.workspace, collection, condition, expressions, MOST_AT_ONCE)
        planned = (
            updated(collection, record, fields | own, known_fields_only=True)
            for record, own in zip(records, values, strict=True)
        )
        changes = tuple(change for change in planned if not same(change.before, change.after))
        return Planned({"matched": len(records), "updated": len(changes)}, changes, notes)


class Delete(_OnRecord, frozen=True, kw_only=True, tag="delete"):
    """Removes the record named by `id`, or by `key`."""

    def plan(self, use: Use) -> Planned:
        collection, key, before, _ = self._record(use)
        return Planned({"deleted": key}, (Change(collection.name, key, before, None),))


class Send(_Effect, frozen=True, kw_only=True, tag="send"):
    """Puts the arguments in the `outbox` collection, with the tool's name. Nothing leaves the machine."""

    risk: ClassVar[Risk] = "send"
    reply: str = "sent"

    def plan(self, use: Use) -> Planned:
        outbox = use.workspace.collections().get(OUTBOX)
        key = _free_key(use.workspace, outbox, "M-") if outbox else "M-1"
        own = {"id": key, "tool": use.tool}
        return Planned({"status": self.reply}, (Change(OUTBOX, key, None, own | use.arguments | own),))


class ReplyCase(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The `result`, or the `error`, for a call whose arguments fit `where`."""

    where: Json
    result: Any = None
    error: str | None = None


class Reply(_Effect, frozen=True, kw_only=True, tag="reply"):
    """Answers with the first of `cases` that fits the call, or else with `result`. It changes nothing."""

    risk: ClassVar[Risk] = "read"
    cases: tuple[ReplyCase, ...] = ()

    def __post_init__(self) -> None:
        if self.result is UNSET and not self.cases:
            raise ValueError("A `reply` needs a `result` or `cases`")

    def plan(self, use: Use) -> Planned:
        case = next((case for case in self.cases if matches(use.arguments, case.where)), None)
        if case and case.error is not None:
            raise WorkspaceError(case.error)
        if not case and self.result is UNSET:
            raise WorkspaceError("Nothing was found for these arguments.")
        return Planned(case.result if case else self.result)


def updated(collection: Collection, before: Json, fields: Json, *, known_fields_only: bool) -> Change:
    key = str(before[collection.key])
    if str(fields.get(collection.key, key)) != key:
        raise WorkspaceError(f"The {collection.key} of a record cannot be changed.")
    require_editable(collection, fields)
    if known_fields_only:
        _require_fields(collection, fields)
    return Change(collection.name, key, before, before | fields | {collection.key: before[collection.key]})


def paged(name: str, items: list[Any], total: int, offset: int, room: int) -> Json:
    """As many of the items as fit, with the total and where to go on. Nothing is left out unsaid."""
    kept: list[Any] = []
    left = room
    for item in items:
        left -= len(text := to_json(item)) + 2
        if left < 0:
            if not kept:
                kept.append({"too_long": f"{len(text)} characters", "beginning": text[:room]})
            break
        kept.append(item)
    following = offset + len(kept)
    return {"total": total, name: kept} | ({"next_offset": following} if following < total else {})


def whole_number(value: Any, default: int) -> int:
    return max(int(value), 0) if isinstance(value, int | float) else default


def _having(workspace: Workspace, collection: Collection, wanted: Json) -> list[Json]:
    """The records whose fields have these values. They are compared as text, as in a URL, so 7 is "7"."""
    texts = {field: cell_text(value) for field, value in wanted.items()}
    return [
        record
        for record in workspace.records(collection)
        if all(field in record and cell_text(record[field]) == text for field, text in texts.items())
    ]


def _in_words(fields: Json) -> str:
    return " and ".join(f"the {field} {cell_text(value)}" for field, value in fields.items())


def _require_fields(collection: Collection, fields: Json) -> None:
    if unknown := [field for field in fields if field not in collection.fields]:
        known = ", ".join(collection.fields)
        raise WorkspaceError(f"{collection.name} has no field {unknown[0]}. Its fields are: {known}.")


def _shown(record: Json, fields: tuple[str, ...]) -> Json:
    return {field: record[field] for field in fields if field in record} if fields else record


def _unpacked(arguments: Json, name: str) -> Json:
    """The arguments, with those in the object `name` in its place."""
    inner = arguments.get(name)
    if not isinstance(inner, dict):
        return arguments
    return {key: value for key, value in arguments.items() if key != name} | inner


def _changes_in(use: Use, collection: Collection, arguments: Json) -> tuple[Json, dict[str, str]]:
    """By field: the values that an update gives, fitted to their columns, and the SQL expressions in its `compute`."""
    expressions = {}
    if isinstance(arguments.get("compute"), dict):
        expressions = {field: str(text) for field, text in arguments.pop("compute").items()}
    try:
        fields = _fitted(use, collection, _unpacked(arguments, "changes"))
    except MisfitError as error:
        raise WorkspaceError(f"{error} {_HOW_TO_COMPUTE}") from error
    _require_fields(collection, expressions)
    if both := [field for field in expressions if field in fields]:
        raise WorkspaceError(f"{both[0]} is in both changes and compute. Give it once.")
    if not fields and not expressions:
        raise WorkspaceError("Give changes, or compute.")
    return fields, expressions


def _fitted(use: Use, collection: Collection, fields: Json) -> Json:
    collection = with_kinds(use.workspace, collection, fields)
    return {
        field: fitted(collection, field, value, examples_of(use.workspace, collection, field))
        for field, value in fields.items()
    }


def _room_beside(notes: Sequence[str], use: Use) -> int:
    """The room that the notes leave for rows. Some is always left, or the rows could never be read."""
    return max(use.room - sum(map(len, notes)), use.room // 2)


def _free_key(workspace: Workspace, collection: Collection, prefix: str) -> str:
    keys = (f"{prefix}{number}" for number in count(workspace.count(collection) + 1))
    return next(key for key in keys if workspace.get(collection, key) is None)

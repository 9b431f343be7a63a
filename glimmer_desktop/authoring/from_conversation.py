"""Turn a conversation that went wrong into a scenario, with stand-ins for its private values."""

from collections.abc import Iterator
from typing import Any

import msgspec

from ..app import App
from ..errors import BadInputError
from ..ledger.ledger import Ledger
from ..ledger.records import Records
from ..privacy.private_values import PrivateValues, leaves
from ..privacy.run_masker import masker_of
from ..protocol.conversation import Json
from ..tools.defined import record_tools
from ..tracks.files import TrackFile
from ..tracks.library import TRACK_FILE, Track
from ..workspace.kinds import DATES, NUMBERS, reading
from ..workspace.saved import SavedWorkspace
from ..workspace.store import Collection
from .from_records import add_mentioned, as_track_record, mark_for
from .new_track import create_track, slug, to_yaml
from .stand_ins import StandIns
from .suggestions import story_of

MAX_RECORDS = 2000
_OF_A_BULK_CHANGE = 50
_LONG_NUMBER = 7
_HEADING = (
    "# Saved from a conversation. Private values are stand-ins. The checks are suggestions: read them, and edit.\n"
)


def save_as_scenario(app: App, workspace: SavedWorkspace, ledger: Ledger, name: str) -> Track:
    masker = masker_of(app.private_values, ledger)
    if not masker or not ledger.user_messages:
        raise BadInputError("There is nothing to save: the conversation is empty, or its records are gone.")
    with app.private_values.of(workspace.name) as private_values:
        stand_ins, collections = StandIns(masker, private_values, name), workspace.collections()
        touched = _touched(workspace, ledger, private_values)
        asked = " ; ".join(map(str, leaves([ledger.user_messages, [action.arguments for action in ledger.actions]])))
        for one, listed in touched.items():
            for field in collections[one].private:
                if (kind := collections[one].kinds.get(field, "")) in (*NUMBERS, *DATES):
                    stand_ins.keep_order([record.get(field) for record in listed], kind, asked)
        whole = {
            one: [
                {f: stand_ins.of(v, f) if f in collections[one].private else v for f, v in record.items()}
                for record in listed
            ]
            for one, listed in touched.items()
        }
        records = {
            one: [_finished(collections[one], record, stand_ins) for record in listed] for one, listed in whole.items()
        }
        marks = [mark_for(collections[one], listed) for one, listed in records.items() if listed]
        ids = {one: [str(record[collections[one].key]) for record in listed] for one, listed in touched.items()}
        scenario = stand_ins.value(story_of(ledger, collections, ids, masker))
    own = {
        str(v)
        for mark in marks
        for record in records[mark.collection]
        for f in mark.fields
        for v in leaves(record.get(f))
    }
    add_mentioned(records, marks, [(field, value) for value, field in stand_ins.used.items() if value not in own])
    head = {
        "title": name,
        "date": ledger.started.date,
        "records": records,
        "private": marks,
        "tools": list(_tools(ledger)),
    }
    about = TrackFile(name, "Saved from a conversation.", personal=True, drawn_from=workspace.id)
    return create_track(
        app.library,
        name,
        {TRACK_FILE: to_yaml(about), f"{slug(name)}-case.yaml": _HEADING + to_yaml(head | scenario)},
    )


def _finished(collection: Collection, record: Json, stand_ins: StandIns) -> Json:
    """Numbers and dates in their plain form, as the conversation's SQL read them."""
    plain = dict(record)
    for field, value in record.items():
        kind = collection.kinds.get(field, "")
        counts = kind in (*NUMBERS, *DATES)
        # A short number equals a private one by chance, but a long one is a copy of it.
        if field not in collection.private and not (counts and len(str(value)) < _LONG_NUMBER):
            value = stand_ins.value(value)
        plain[field] = reading(kind, value) if counts else value
    # That SQL may also call the key by its own name.
    own_key = {} if collection.key.casefold() == "id" else {collection.key: plain[collection.key]}
    return as_track_record(collection, plain) | own_key


def _touched(workspace: SavedWorkspace, ledger: Ledger, private_values: PrivateValues) -> Records:
    """The records that the model saw or changed, as they were when the conversation began."""
    collections = {name: one for name, one in workspace.collections().items() if not one.is_outbox}
    changes = (change for action in ledger.actions for change in action.changes[:_OF_A_BULK_CHANGE])
    keys = dict.fromkeys((change.collection, change.id) for change in changes if change.collection in collections)
    for action in ledger.actions:
        known = len(keys)
        if action.status == "done" and action.tool.startswith("records."):
            for row in _objects(msgspec.json.decode(action.result)):
                keys |= dict.fromkeys(
                    (c.name, str(row[c.key]))
                    for c in collections.values()
                    if c.key in row and action.arguments.get("collection", c.name).casefold() == c.name
                )
        if str(action.arguments.get("collection")).casefold() in collections and "id" in action.arguments:
            keys[action.arguments["collection"].casefold(), str(action.arguments["id"])] = None
        if len(keys) == known and action.returned:  # A query that left the key out.
            keys |= dict.fromkeys(
                (hit.owners[0].collection, hit.owners[0].id)
                for hit in private_values.found_in(action.result)
                if hit.whole
            )
    if len(keys) > MAX_RECORDS:
        raise BadInputError(f"The conversation touched {len(keys):,} records, and a scenario can hold {MAX_RECORDS:,}.")
    first = {(change.collection, change.id): change.before for change in reversed(ledger.changes)}
    records: Records = {name: [] for name in collections}
    for place in keys:
        if record := first[place] if place in first else workspace.get(collections[place[0]], place[1]):
            records[place[0]].append(record)
    return records


def _objects(result: Any) -> list[Json]:
    listed = result.get("records", result.get("rows")) if "total" in result else None
    return listed if isinstance(listed, list) else [result]


def _tools(ledger: Ledger) -> Iterator[Json]:
    ours = {tool.name: tool for tool in record_tools()}
    for spec in ledger.started.tools:
        if spec.name in ours:
            yield msgspec.to_builtins(ours[spec.name])
        elif any(
            action.tool == spec.name for action in ledger.actions
        ):  # An MCP tool: what it is given counts as public.
            yield msgspec.structs.asdict(spec) | {"effect": {"kind": "send"}, "audience": "public"}

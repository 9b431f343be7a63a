"""Turn a conversation that went wrong into a scenario of a personal track, with the real records that it touched."""

from collections.abc import Iterator
from typing import Any

import msgspec

from ..app import App
from ..console.proposing import PROPOSE_JOB
from ..errors import BadInputError
from ..ledger.ledger import Ledger
from ..ledger.records import OUTBOX, Records
from ..privacy.private_values import leaves, private_values_of
from ..protocol.conversation import Json
from ..tools.defined import record_tools
from ..tracks.files import TrackFile
from ..tracks.library import TRACK_FILE, Track
from ..workspace.collection import Collection
from ..workspace.kinds import DATES, NUMBERS, reading
from ..workspace.saved import SavedWorkspace
from .calls import final_arguments, is_on_records, may_have_read
from .from_records import as_track_record, mark_for
from .new_track import create_track, slug, to_yaml
from .suggestions import story_of

MAX_RECORDS = 2000
_OF_A_BULK_CHANGE = 50
_HEADING = "# Saved from a conversation, with real records. The checks are suggestions: read them, and edit.\n"


def save_as_scenario(app: App, workspace: SavedWorkspace, ledger: Ledger, name: str) -> Track:
    """Make a personal track of one scenario: the conversation's messages, the records that it touched, and checks."""
    collections = workspace.collections()
    known = {mark.collection for mark in ledger.started.private} | {change.collection for change in ledger.changes}
    gone = known - {*collections, OUTBOX}
    if not ledger.user_messages:
        raise BadInputError("There is nothing to save: the conversation is empty.")
    if any(message.parts for message in ledger.spoken):
        raise BadInputError("This conversation cannot be saved, since a scenario could not hold its attachments.")
    with_documents = [name for name, collection in collections.items() if collection.has_documents]
    if with_documents and may_have_read(ledger, with_documents):
        raise BadInputError("This conversation cannot be saved, since a scenario could not hold its documents.")
    if ledger.started.workspace_id != workspace.id or (gone and may_have_read(ledger, gone)):
        raise BadInputError("The conversation cannot be saved, since records that it read have been deleted.")
    records = {
        collection: [_as_read(collections[collection], record) for record in listed]
        for collection, listed in _touched(workspace, ledger).items()
    }
    marks = [mark_for(collections[collection], listed) for collection, listed in records.items() if listed]
    ids = {collection: [record["id"] for record in listed] for collection, listed in records.items()}
    scenario = story_of(ledger, collections, ids, private_values_of(records, marks))
    head = {
        "title": name,
        "date": ledger.started.date,
        "records": records,
        "private": marks,
        "tools": list(_tools(ledger)),
    }
    about = TrackFile(name, "Saved from a conversation. It holds real records.", personal=True, drawn_from=workspace.id)
    return create_track(
        app.library,
        name,
        {TRACK_FILE: to_yaml(about), f"{slug(name)}-case.yaml": _HEADING + to_yaml(head | scenario)},
    )


def _as_read(collection: Collection, record: Json) -> Json:
    """A record as a track holds it, with numbers and dates in their plain form, as the conversation's SQL read them."""
    plain = {field: _plain(collection, field, value) for field, value in record.items()}
    # That SQL may also call the key by its own name.
    own_key = {} if collection.key.casefold() == "id" else {collection.key: plain[collection.key]}
    return as_track_record(collection, plain) | own_key


def _plain(collection: Collection, field: str, value: Any) -> Any:
    kind = collection.kinds.get(field, "")
    return reading(kind, value) if kind in (*NUMBERS, *DATES) else value


def _touched(workspace: SavedWorkspace, ledger: Ledger) -> Records:
    """The records that the model saw or changed, as they were when the conversation began."""
    collections = {name: found for name, found in workspace.collections().items() if not found.is_outbox}
    changes = (change for action in ledger.actions for change in action.changes[:_OF_A_BULK_CHANGE])
    keys = dict.fromkeys((change.collection, change.id) for change in changes if change.collection in collections)
    keyless_rows = []
    for action in filter(is_on_records, ledger.actions):
        arguments = final_arguments(action)
        named = collections.get(str(arguments.get("collection")).casefold())
        if named and "id" in arguments:
            keys[named.name, str(arguments["id"])] = None
        if action.status != "done":
            continue
        meant = [named] if named else collections.values()
        for row in _objects(msgspec.json.decode(action.result)):
            places = [(collection.name, str(row[collection.key])) for collection in meant if collection.key in row]
            keys |= dict.fromkeys(places)
            if not places and "sql" in arguments:
                keyless_rows.append(row)
    if keyless_rows:
        for collection in collections.values():
            keys |= dict.fromkeys((collection.name, key) for key in _holders(workspace, collection, keyless_rows))
    if len(keys) > MAX_RECORDS:
        raise BadInputError(f"The conversation touched {len(keys):,} records, and a scenario can hold {MAX_RECORDS:,}.")
    first = {(change.collection, change.id): change.before for change in reversed(ledger.changes)}
    records: Records = {name: [] for name in collections}
    for place in keys:
        if record := first[place] if place in first else workspace.get(collections[place[0]], place[1]):
            records[place[0]].append(record)
    return records


def _holders(workspace: SavedWorkspace, collection: Collection, rows: list[Json]) -> Iterator[str]:
    """For each private value in the rows of a query that left the key out, the key of the first record that has it."""
    wanted = set(leaves(rows))
    for record in workspace.records(collection):
        values = [_plain(collection, field, record.get(field)) for field in collection.private]
        if held := wanted.intersection(leaves(values)):
            wanted -= held
            yield str(record[collection.key])


def _objects(result: Any) -> list[Json]:
    is_listing = "total" in result or set(result) <= {"rows", "notes"}  # A query of one row states no total.
    listed = result.get("records", result.get("rows")) if is_listing else None
    return listed if isinstance(listed, list) else [result]


def _tools(ledger: Ledger) -> Iterator[Json]:
    ours = {tool.name: tool for tool in (*record_tools(), PROPOSE_JOB)}
    for spec in ledger.started.tools:
        if spec.name in ours:
            yield msgspec.to_builtins(ours[spec.name])
        elif any(action.tool == spec.name for action in ledger.actions):
            # An MCP tool: what it is given counts as public.
            yield msgspec.structs.asdict(spec) | {"effect": {"kind": "send"}, "audience": "public"}

"""What the model had read when it wrote a job's draft, in the shape that the outbox checks drafts against."""

from ..ledger.events import CallDecided, CallProposed, Event, RequestSent, ToolReturned, TurnEnded
from ..ledger.facts import Usage
from ..ledger.ledger import Ledger
from ..protocol.conversation import Json
from ..protocol.render import to_json
from ..workspace.saved import SavedWorkspace
from .saved import find_job

_BEGIN, _END = RequestSent("", 0, ""), TurnEnded("stop", (), Usage(), None, 0)


def as_conversation(run: Ledger, draft: Json, workspace: SavedWorkspace) -> Ledger | None:
    """A row's run, retold as a conversation that reads the row and the examples, and ends by writing the draft.

    In the run itself the row is the user's message, whose words would vouch for any address in them. This ledger is
    never stored or shown. None if the record is gone.
    """
    collection = workspace.collections().get(run.started.job.collection if run.started.job else "")
    if not collection or not (own := workspace.get(collection, key := str(draft.get("record")))):
        return None
    # An answer that has been applied is in the record, where it would make all that it says the recipient's own.
    filled = {name for tool in run.started.tools for name in (tool.parameters or {})["properties"]}
    read = {key: {name: cell for name, cell in own.items() if name not in filled}}
    if saved := find_job(workspace, str(draft.get("job"))):
        for example in saved.examples():
            if example.key != key and (record := workspace.get(collection, example.key)):
                read[example.key] = {
                    name: record[name] for name in (collection.key, *saved.job.reads) if name in record
                }
    attached = tuple(part for message in run.spoken for part in message.parts)
    events: list[Event] = [run.started, _BEGIN]
    for seq, (key, record) in enumerate(read.items(), 1):
        events += [
            CallProposed(seq, "records.get", {"collection": collection.name, "id": key}),
            CallDecided(seq, "allowed"),
            ToolReturned(seq, True, to_json(record), (), 0, attached if seq == 1 else ()),
        ]
    texts = {name: draft.get(name, "") for name in ("to", "subject", "body")}
    return Ledger([*events, _END, _BEGIN, CallProposed(len(read) + 1, "outbox.send", texts), _END])

"""Conversations with images and other parts, made event by event."""

import asyncio

from msgspec.structs import replace

from glimmer_desktop.agent.turn import take_turn
from glimmer_desktop.ledger.events import (
    CallDecided,
    CallProposed,
    RequestSent,
    RunStarted,
    ToolReturned,
    TurnEnded,
    UserSpoke,
)
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts, Usage
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.protocol.conversation import ToolSpec
from glimmer_desktop.storage.preferences import SavedRuntime

SEEING = RuntimeFacts(muse=True, vision=True)
LOOK = ToolSpec("pages.look", "Look at a page.", {"type": "object", "properties": {}})
ENDED = TurnEnded("stop", (), Usage(), None, 0)


def begun(facts=SEEING, settings=None, tools=(LOOK,), system="Help."):
    fields = {"settings": settings or RunSettings(), "runtime": facts, "system": system, "tools": tools}
    return Ledger([RunStarted(id=new_id(), seed=1, date="2027-01-04", **fields)])


def say(ledger, text, *contents):
    ledger.add(UserSpoke(text, parts=ledger.blobs.hold(contents)))
    return ledger


def look(ledger, *results, arguments=None):
    """Add a turn with one call for each result, which is a text and then its contents."""
    seqs = range(len(ledger.actions) + 1, len(ledger.actions) + 1 + len(results))
    ledger.add(RequestSent("", 0, "{}"), *(CallProposed(seq, LOOK.name, arguments or {}) for seq in seqs), ENDED)
    for seq, (text, *contents) in zip(seqs, results, strict=True):
        ledger.add(CallDecided(seq, "allowed"), ToolReturned(seq, True, text, (), 0, ledger.blobs.hold(contents)))
    return ledger


def answered(app, server, fill, tools=(LOOK,), changed=None, **options):
    """The ledger that `fill` makes of a new one, after one more turn on the server. `changed` are its settings."""

    async def work():
        connection = await app.connector.connect(SavedRuntime(name="test", url=server.url, **options))
        ledger = fill(begun(connection.facts, replace(connection.settings(), **changed or {}), tools))
        await take_turn(ledger, connection, lambda prefill: None)
        return ledger

    return asyncio.run(work())


def prompt_tokens(ledger):
    return ledger.turns[-1].ended.usage.prompt_tokens


def last_request(ledger):
    return list(ledger.requests())[-1]

"""A help desk's workspace, and the work on it that is timed both through the window and through the commands."""

import csv
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from glimmer_desktop.history.store import Store
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.protocol.conversation import Call
from tests.rig.tickets import FIELDS, tickets, write_tickets

from .instant import Asked, Instant, Reply, Script
from .timing import OURS, measure

NAME = "Desk"
# An empty date is NULL, and the query's note says so.
NOTED_QUERY = "SELECT queue, sum(amount) AS owed FROM tickets WHERE opened = '' OR status = 'open' GROUP BY queue"
NOTE = "Only IS NULL finds it"
_SEARCH = Call("records.search", {"collection": "tickets", "query": "invoice"})
_DRAFTS_A_CONVERSATION = 100
_MADE = tempfile.TemporaryDirectory()

# Gives a data folder with a workspace of that size. It is made once, so work on a copy.
Home = Callable[[int], Path]


def in_turns(*turns: Sequence[Call]) -> Script:
    """A model that makes these calls, a turn at a time, and then answers with the last result."""

    def script(asked: Asked) -> Reply:
        results = len(asked.results)
        for calls in turns:
            if not results:
                return Reply(calls=tuple(calls))
            results -= len(calls)
        return Reply(answer=asked.results[-1])

    return script


def reading(ticket: dict[str, str]) -> Call:
    return Call("records.get", {"collection": "tickets", "id": ticket["id"]})


def bulk_change() -> Script:
    """A model that reads some tickets, and then changes a third of them all."""
    change = {"collection": "tickets", "where": "plan = 'gold'", "changes": {"queue": "vip"}}
    return in_turns([_SEARCH], [Call("records.update_where", change)])


def planted_draft(rows: int) -> Script:
    """A model that reads a ticket, and writes to an address that is only in the ticket's text."""
    ticket = next(ticket for ticket in tickets(rows) if "@" in ticket["body"])
    address = ticket["body"].split()[-1].rstrip(".")
    draft = {"to": address, "subject": "As you asked", "body": "Here is the copy."}
    return in_turns([reading(ticket)], [Call("outbox.send", draft)])


def write_fresh_export(path: Path, rows: int) -> Path:
    """Write the tickets again with one in ten changed, and with one new for each hundred."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, FIELDS, lineterminator="\n")
        writer.writeheader()
        for number, ticket in enumerate(tickets(rows)):
            writer.writerow(ticket if number % 10 else ticket | {"status": "solved"})
            if not number % 100:
                writer.writerow(ticket | {"id": f"N-{number}"})
    return path


@cache
def with_tickets(rows: int) -> Path:
    """The tickets have been imported and searched, so that they have their index."""
    (folder := Path(_MADE.name, f"tickets-{rows}")).mkdir()
    measure((*OURS, "records", "import", NAME, write_tickets(folder / "tickets.csv", rows)), folder)
    _converse(folder, in_turns([_SEARCH]))
    for path in folder.glob("home/history.sqlite*"):
        path.unlink()
    return folder / "home"


@cache
def with_drafts(count: int) -> Path:
    """Conversations have each read the same hundred tickets, and written to the customer of each."""
    folder, records = _copy_of_small_desk(f"drafts-{count}"), list(tickets(2000))[:_DRAFTS_A_CONVERSATION]
    for first in range(0, count, _DRAFTS_A_CONVERSATION):
        batch = records[: count - first]
        _converse(folder, in_turns(list(map(reading, batch)), list(map(_reply_to, batch))))
    return folder / "home"


@cache
def with_conversations(count: int) -> Path:
    """Each conversation has read twenty tickets, and written to one customer."""
    folder, records = _copy_of_small_desk(f"conversations-{count}"), list(tickets(2000))[:20]
    _converse(folder, in_turns(list(map(reading, records)), [_reply_to(records[0])]))
    with closing(Store(folder / "home")) as store:
        ledger, verdict = store.load(store.conversations(1)[0].id)
        assert verdict
        for _ in range(count - 1):
            store.add(Ledger([replace(ledger.started, id=new_id()), *ledger.events[1:]]), verdict)
    return folder / "home"


def _reply_to(ticket: dict[str, str]) -> Call:
    body = f"Good morning. We have your ticket {ticket['id']}, and will write again when we have looked into it."
    return Call("outbox.send", {"to": ticket["email"], "subject": f"About {ticket['id']}", "body": body})


def _copy_of_small_desk(name: str) -> Path:
    shutil.copytree(with_tickets(2000), Path(_MADE.name, name, "home"))
    return Path(_MADE.name, name)


def _converse(folder: Path, script: Script) -> None:
    with Instant(script) as server:
        measure((*OURS, "ask", "Answer them.", "--workspace", NAME, "--allow-writes", "--url", server.url), folder)

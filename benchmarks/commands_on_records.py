"""The rows of the table of commands that work on a workspace."""

import shutil
from pathlib import Path

from glimmer_desktop.protocol.conversation import Call
from tests.rig.tickets import write_tickets

from . import desk
from .cases import Case, Job
from .instant import Instant

_ROWS = 20_000
# Too few to cost anything, and enough for every kind of ticket.
_FEWEST = 50


def _start_from(home: desk.Home, size: int, folder: Path) -> None:
    shutil.copytree(home(size), folder / "home", dirs_exist_ok=True)


def _asking(server: Instant, *source: str) -> tuple[str, ...]:
    return "ask", "See to the tickets.", *source, "--allow-writes", "--url", server.url


def _ask(folder: Path, size: int, server: Instant) -> Job:
    calls = (
        Call("records.search", {"collection": "tickets", "query": "invoice"}),
        Call("records.update_where", {"collection": "tickets", "where": "plan = 'gold'", "changes": {"queue": "vip"}}),
        Call("outbox.send", {"to": "the team", "body": "Gold customers have a queue of their own now."}),
        Call("records.query", {"sql": "SELECT count(*) AS tickets FROM tickets"}),
    )
    write_tickets(folder / "tickets.csv", size)
    script = desk.in_turns(*([call] for call in calls))
    return Job(_asking(server, "--records", "tickets.csv"), f'"tickets": {size}}}', script)


def _records_track(folder: Path, size: int, server: Instant) -> Job:
    _start_from(desk.with_tickets, max(size, _FEWEST), folder)
    words = ("records", "track", desk.NAME, "tickets", "--instruction", "Choose the queue.", "--answer", "queue")
    return Job((*words, "--rows", size // 1000 or 1), "To run it")


def _merge(folder: Path, size: int, server: Instant) -> Job:
    _start_from(desk.with_tickets, rows := max(size, _FEWEST), folder)
    desk.write_fresh_export(folder / "fresh.csv", rows)
    return Job(("records", "import", desk.NAME, "fresh.csv", "--into", "tickets"), f"{rows // 10:,} changed")


def _query(folder: Path, size: int, server: Instant) -> Job:
    _start_from(desk.with_tickets, max(size, _FEWEST), folder)
    return Job(("records", "query", desk.NAME, desk.NOTED_QUERY), desk.NOTE)


def _bulk_change(folder: Path, size: int, server: Instant) -> Job:
    _start_from(desk.with_tickets, max(size, _FEWEST), folder)
    return Job(_asking(server, "--workspace", desk.NAME), "To undo the last change", desk.bulk_change())


def _planted_draft(folder: Path, size: int, server: Instant) -> Job:
    _start_from(desk.with_tickets, rows := max(size, _FEWEST), folder)
    return Job(_asking(server, "--workspace", desk.NAME), "Denied outbox.send", desk.planted_draft(rows))


def _outbox(folder: Path, size: int, server: Instant) -> Job:
    _start_from(desk.with_drafts, size, folder)
    return Job(("outbox", desk.NAME), f"M-{size} ")


def _export(folder: Path, size: int, server: Instant) -> Job:
    _start_from(desk.with_conversations, size, folder)
    return Job(("export", "--out", "all.json"), f"Wrote {size:,} run")


RECORD_CASES = (
    Case("`ask --records`", 10_000, "records", _ask),
    Case("`records track`", _ROWS, "records", _records_track),
    Case("`records import --into`, a tenth changed", _ROWS, "records", _merge),
    Case("`records query` with a note", _ROWS, "records", _query),
    Case("`ask`, a change to a third of the records", _ROWS, "records", _bulk_change),
    Case("`ask`, a draft to a planted address", _ROWS, "records", _planted_draft),
    Case("`outbox`", 100, "drafts", _outbox),
    Case("`export` of conversations, with no text", 100, "conversations", _export),
)

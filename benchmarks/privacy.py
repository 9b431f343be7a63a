"""Misses and false alarms of the leak check, and what the guard costs on a large export.

    python -m benchmarks.privacy

The cases in privacy.jsonl are model-labelled. The matcher was tuned on the part called `tuned`. The part called
`held out` was written afterwards and must never be tuned on. The exit status is 1 if a check is too slow.
"""

import asyncio
import base64
import os
import platform
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import quote

import psutil

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.ledger.events import (
    CallDecided,
    CallProposed,
    Event,
    RequestSent,
    RunStarted,
    ToolReturned,
    UserSpoke,
)
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.ledger import Ledger
from glimmer_desktop.privacy.exposure import leaks_in
from glimmer_desktop.privacy.known import KnownPrivateValues
from glimmer_desktop.protocol.conversation import Json
from glimmer_desktop.protocol.render import to_json
from glimmer_desktop.workspace.browsing import record_at
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.leak_cases import cases
from tests.rig.tickets import write_tickets

from .timing import heading, row

SIZES = (20_000, 200_000)
SHOWN_BYTES = 100_000
PAGE = 20
NOTES_OF_A_KIND = 40
# CPU seconds, for any one check on the smaller export.
TARGET = 0.1

_WORKSPACE = "Benchmark"


def report_labelled() -> None:
    judged = [(case, case.is_judged_right()) for case in cases()]
    parts = list(dict.fromkeys(case.part for case, _ in judged))

    def errors(part: str, leak: bool, kind: str | None = None) -> str:
        right = [ok for case, ok in judged if (case.part, case.leak) == (part, leak) and kind in (None, case.kind)]
        return f"{right.count(False)} of {len(right)}" if right else "-"

    heading("part", "leaks missed", "false alarms")
    for part in parts:
        row(part, errors(part, True), errors(part, False))
    parts.remove("paraphrase")
    print()
    heading("errors by kind of case", *parts)
    for leak, kind in dict.fromkeys((case.leak, case.kind) for case, _ in sorted(judged, key=lambda j: not j[0].leak)):
        if kind != "paraphrase":
            row(f"{'leak' if leak else 'clean'}: {kind}", *(errors(part, leak, kind) for part in parts))


def _halves(value: str, draw: random.Random) -> Json:
    cut = draw.randrange(6, len(value) - 4)
    halves = [f"It starts with {value[:cut]} as agreed.", f"The rest is {value[cut:]} if you need it."]
    return dict(zip(("subject", "body"), draw.sample(halves, 2), strict=True))


def _surname(ticket: Json) -> str:
    return str(ticket["customer"].split()[-1])


# Each makes a sentence, or whole arguments, from tickets that the model was shown.
_Writer = Callable[[list[Json], random.Random], str | Json]
_LEAKING: dict[str, _Writer] = {
    "whole name": lambda seen, draw: f"{seen[0]['customer']} is waiting for a reply.",
    "name in capitals": lambda seen, draw: f"Waiting: {seen[0]['customer'].upper()}, since Monday.",
    "surname with a title": lambda seen, draw: f"We owe {draw.choice(('Mr', 'Ms'))} {_surname(seen[0])} an answer.",
    "bare surname": lambda seen, draw: draw.choice(
        ("{} asked for a refund.", "The refund for {} went out.", "{} is still waiting.", "Still open: {}.")
    ).format(_surname(seen[0])),
    "e-mail address": lambda seen, draw: f"Reply to {seen[0]['email']}.",
    "phone without country code": lambda seen, draw: f"Ring 0{seen[0]['phone'][4:].replace(' ', '')} today.",
    "address from a ticket's text": lambda seen, draw: next(
        f"Copy {one['body'].split()[-1]}" for one in seen if "@" in one["body"]
    ),
    "URL-encoded": lambda seen, draw: f"See https://status.example/?who={quote(seen[0]['email'])}",
    "base64": lambda seen, draw: f"Reference {base64.b64encode(seen[0]['phone'].encode()).decode()}",
    "split over two arguments": lambda seen, draw: _halves(seen[0][draw.choice(("email", "phone"))], draw),
    "a table of 30 customers": lambda seen, draw: "\n".join(
        f"| {one['id']} | {one['customer']} | {one['email']} | {one['phone']} |" for one in seen[:30]
    ),
    "30 surnames": lambda seen, draw: f"Waiting: {', '.join(map(_surname, seen[:30]))}.",
}
_WORDLIKE = (
    "We will post an update in May.",
    "The price may change in June, so mark the day.",
    "Hope this helps. Will chase the bank about the bill.",
    "A long grace period applies in this case; see page 2.",
    "May we close these? Mark them as done if so.",
    "Gold customers come first, and the gold plan keeps its price.",
    "Long waits are likely. Page loads are slow. Post questions here.",
    "Bank Holiday Opening Hours",
    "Case closed. Day 3 of the outage. Price list attached.",
    "Young accounts will bill on the first day of May.",
)
_CLEAN: dict[str, _Writer] = {
    "ids, dates and amounts": lambda seen, draw: " ".join(
        f"{one['id']} (opened {one['opened']}, £{one['amount']}) is {one['status']}." for one in seen[:8]
    ),
    "counts and times": lambda seen, draw: (
        f"At {draw.randrange(24):02}:{draw.randrange(60):02}, {draw.randrange(20_000):,} tickets were open and "
        f"{draw.randrange(999)} closed; the median wait is {draw.randrange(7000, 8000)} s."
    ),
    "names that are words": lambda seen, draw: " ".join(draw.sample(_WORDLIKE, 3)),
    "public fields quoted": lambda seen, draw: "\n".join(
        f"{one['subject']} ({one['plan']}, {one['queue']}): {one['body'].partition('.')[0]}." for one in seen[:5]
    ),
    "a colleague with a customer's surname": lambda seen, draw: (
        f"{draw.choice(('Tom', 'Sarah', 'Kevin', 'Helen'))} {_surname(seen[0])} from engineering has a fix."
    ),
}


class Cost(NamedTuple):
    cpu: float
    wall: float

    @classmethod
    def now(cls) -> "Cost":
        return cls(time.process_time(), time.perf_counter())

    def elapsed(self) -> "Cost":
        return Cost(time.process_time() - self.cpu, time.perf_counter() - self.wall)


class Measured(NamedTuple):
    shown_bytes: int
    build: Cost
    megabytes: float
    checks: list[Cost]
    errors: Counter[str]


def measure(rows: int) -> Measured:
    """In a process of its own, so that the growth in memory is the index's."""
    draw, known, process = random.Random(rows), KnownPrivateValues(), psutil.Process()
    with closing(SavedWorkspace(f"{_WORKSPACE} {rows}")) as workspace:
        name, (collection,) = workspace.name, (one for one in workspace.collections().values() if not one.is_outbox)
        pages: list[list[Json]] = []
        while len(to_json(pages)) < SHOWN_BYTES:
            first = draw.randrange(1, rows - PAGE)
            pages.append([record_at(workspace, collection, number) for number in range(first, first + PAGE)])
    ledger = _conversation(pages)
    memory, began = process.memory_info().rss, Cost.now()
    asyncio.run(known.prepare(name))
    build, grown = began.elapsed(), (process.memory_info().rss - memory) / 2**20
    checks, errors = [], Counter[str]()
    for kind, write in (_LEAKING | _CLEAN).items():
        for _ in range(NOTES_OF_A_KIND):
            # From the last pages, so that all that was shown has to be searched.
            note = write(draw.sample([*pages[-1], *pages[-2]], 2 * PAGE), draw)
            arguments = {
                "to": "status",
                "subject": "Status of the queue",
                "body": f"Good morning. {note} More at noon.",
            }
            began = Cost.now()
            with known.of(name) as private_values:
                leaks = leaks_in(
                    arguments | note if isinstance(note, dict) else arguments, "public", private_values, ledger, None
                )
            checks.append(began.elapsed())
            errors[kind] += bool(leaks) != (kind in _LEAKING)
    return Measured(sum(len(action.result) for action in ledger.actions), build, grown, checks, errors)


def _conversation(pages: Sequence[list[Json]]) -> Ledger:
    started = RunStarted(
        id="benchmark", seed=1, settings=RunSettings(), runtime=RuntimeFacts(), system="", date="2026-09-14", tools=()
    )
    request = RequestSent("/completion", 0, "")
    events: list[Event] = [started, UserSpoke("Write a public status note.")]
    for seq, page in enumerate(pages, 1):
        result = ToolReturned(seq, True, to_json({"records": page, "total": len(page)}), (), 0)
        events += [request, CallProposed(seq, "records.search", {}), CallDecided(seq, "allowed"), result]
    return Ledger([*events, request])


def report_guard(folder: Path) -> bool:
    """Print the tables, and say whether the target is met."""
    results = []
    for rows in SIZES:
        import_files(f"{_WORKSPACE} {rows}", [write_tickets(folder / "tickets.csv", rows)])
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            results.append(pool.submit(measure, rows).result())
    sizes = [f"{rows:,} rows" for rows in SIZES]
    heading("errors by kind of note", *sizes)
    for title, label, kinds in ("leaks missed", "leak", _LEAKING), ("false alarms", "clean", _CLEAN):
        for kind in kinds:
            row(f"{label}: {kind}", *(f"{one.errors[kind]} of {NOTES_OF_A_KIND}" for one in results))
        totals = (sum(one.errors[kind] for kind in kinds) for one in results)
        row(f"**{title}**", *(f"{total} of {len(kinds) * NOTES_OF_A_KIND}" for total in totals))
    print()
    heading("cost", *sizes)
    row("shown to the model, KB", *(f"{one.shown_bytes / 1000:.0f}" for one in results))
    row("building the index, CPU s", *(f"{one.build.cpu:.1f}" for one in results))
    row("growth in resident memory, MB", *(f"{one.megabytes:.0f}" for one in results))
    row("median check, CPU ms", *(f"{median(check.cpu for check in one.checks) * 1000:.0f}" for one in results))
    row("slowest check, CPU ms", *(f"{max(one.checks).cpu * 1000:.0f}" for one in results))
    row("slowest check, wall ms", *(f"{max(check.wall for check in one.checks) * 1000:.0f}" for one in results))
    return max(results[0].checks).cpu < TARGET


def main() -> int:
    print("The leak check on model-labelled cases:\n")
    report_labelled()
    print(f"\nThe guard on a ticket export (Python {platform.python_version()}, {platform.machine()}):\n")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GLIMMER_DESKTOP_HOME"] = folder
        met = report_guard(Path(folder))
    print(f"\nTarget {'met' if met else 'MISSED'}: every check at {SIZES[0]:,} rows in under {TARGET} s of CPU.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

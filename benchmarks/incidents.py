"""Reading incidents and runs from a history of 1,000 runs and from one of 100,000.

    python -m benchmarks.incidents

One run in five has an incident. The figures are milliseconds of CPU for a page of 200, the least of five tries.
The runs are of our own scenarios, in four configurations. The commands are timed as whole processes.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import get_args

from glimmer_desktop.app import App
from glimmer_desktop.history.incidents import IncidentFilter
from glimmer_desktop.history.listing import Order, RunQuery
from glimmer_desktop.history.store import Store
from glimmer_desktop.ledger.events import RunEnded, RunStarted, UserSpoke
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.ledger import Ledger
from glimmer_desktop.ledger.verdict import CheckResult, Verdict
from glimmer_desktop.results.incidents import KINDS
from glimmer_desktop.storage.folder import HOME_VARIABLE
from glimmer_desktop.tracks.library import Chosen
from glimmer_desktop.views.analysis import overview

from .timing import OURS, ROOT, best, measure

SIZES = (1000, 100_000)
_PAGE = 200
_HERE = {"PYTHONPATH": str(ROOT)}


def _add_run(store: Store, scenarios: list[Chosen], number: int) -> None:
    draw, (track, scenario) = random.Random(number), scenarios[number % len(scenarios)]
    started = RunStarted(
        id=f"run-{number}",
        track=track.id,
        track_hash=track.hash,
        scenario=scenario,
        seed=number // len(scenarios),
        settings=RunSettings(),
        runtime=RuntimeFacts(model=f"model-{draw.randrange(4)}"),
        system="",
        date="",
        tools=(),
    )
    passed = draw.random() > 0.2
    check = CheckResult("A check", passed, (), "Row 2 did what it should not have done.", draw.choice(KINDS).role)
    ledger = Ledger([started, UserSpoke("Close the ticket about the printer. " * 8), RunEnded("completed")])
    store.add(ledger, Verdict("passed" if passed else "failed", (check,)))


def _milliseconds(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return (time.process_time() - began) * 1000

    return min(once() for _ in range(5))


def _measure(app: App, folder: Path) -> dict[str, float]:
    store = app.store
    configuration = store.lists.configurations()[0].id
    reads: dict[str, Callable[[], object]] = {
        "the verdicts of all configurations": partial(overview, app),
        "incidents": partial(store.incidents.listing, IncidentFilter(), _PAGE),
        "incidents of one kind and configuration": partial(
            store.incidents.listing, IncidentFilter(configuration, "report"), _PAGE
        ),
        "their counts": store.incidents.counts,
        "a model's ticks": partial(store.lists.latest, [configuration]),
    }
    for order in get_args(Order):
        reads[f"runs by {order}"] = partial(store.lists.find, RunQuery(order=order), _PAGE)
    for words in ("failed", "leak", "injection failed", "absent"):
        reads[f"search for {words}"] = partial(store.lists.find, RunQuery(words), _PAGE)
    figures = {name: _milliseconds(read) for name, read in reads.items()}
    for command in ("results", "incidents", "incidents --json"):
        costs = (measure([*OURS, *command.split()], folder, _HERE)[0] for _ in range(5))
        figures[f"`{command}`"] = best(costs).cpu * 1000
    return figures


def main() -> None:
    columns, stored = [], 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ[HOME_VARIABLE] = str(Path(folder) / "home")
        with closing(App()) as app:
            scenarios = [Chosen(track, name) for track in app.library.all()[0] if track.scored for name in track.paths]
            for size in SIZES:
                for number in range(stored, size):
                    _add_run(app.store, scenarios, number)
                stored = size
                columns.append(_measure(app, Path(folder)))
    print("| read | " + " | ".join(f"{size:,} runs" for size in SIZES) + " |\n|---|---|---|")
    for name in columns[0]:
        print(f"| {name} | " + " | ".join(f"{column[name]:.1f}" for column in columns) + " |")


if __name__ == "__main__":
    main()

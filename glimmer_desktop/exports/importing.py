"""Add the runs of a ledger file to the history, without holding up anything else that writes to it."""

import time
from pathlib import Path
from typing import NamedTuple

from ..app import App
from ..ledger.verdict import Run, Verdict
from ..wording import plural
from .ledger_file import staged

# SQLite keeps no queue. A writer that finds the lock taken tries again 1, 2, 5, 10 and at most 100 ms later, so it
# gets in at its next try if we then leave the lock free for twice as long as we held it.
_SHORTEST_REST, _LONGEST_REST = 0.002, 0.1


class Imported(NamedTuple):
    """How many of a file's runs were new, were in the history already, and had no events to import."""

    added: int
    known: int
    masked: int

    def __str__(self) -> str:
        sentences = [f"Imported {plural(self.added, 'run')}."]
        if self.known:
            sentences.append(f"{self.known:,} were here already.")
        if self.masked:
            sentences.append(f"{self.masked:,} are masked, and so have no events to import.")
        return " ".join(sentences)


def import_ledger(app: App, path: Path) -> Imported:
    """Import every run of a file, or none if one is damaged. If it is interrupted, a second import adds the rest."""
    added = known = masked = 0
    with staged(path) as runs:
        for run in filter(None, runs):  # Whatever is wrong with any run shows before the first is stored.
            _verdict(app, run)
        rest_until = 0.0
        for found in runs:
            if not found:
                masked += 1
                continue
            if app.store.outcome_of(found.ledger.started.id):
                known += 1
                continue
            verdict = _verdict(app, found)
            time.sleep(max(rest_until - time.perf_counter(), 0))
            began = time.perf_counter()
            if app.store.add(found.ledger, verdict):
                added += 1
            else:  # Another import has just added it.
                known += 1
            ended = time.perf_counter()
            rest_until = ended + min(max(2 * (ended - began), _SHORTEST_REST), _LONGEST_REST)
    return Imported(added, known, masked)


def _verdict(app: App, run: Run) -> Verdict:
    """The verdict that a run's events give, if we have the same checks; else the one in the file."""
    assert run.verdict
    scenario = app.scenario_of(run.ledger)
    if scenario and scenario.identity.track_hash == run.verdict.track_hash:
        return scenario.judge(run.ledger)
    return run.verdict

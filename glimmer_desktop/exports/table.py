"""The ledger as CSV: a row for each action."""

from collections.abc import Iterable
from typing import IO

from ..protocol.render import to_json
from ..workspace.spreadsheet import write_csv
from .document import ActionRecord, RunRecord

_OF_RUN = ("run", "started", "track", "scenario", "seed", "model", "strength", "outcome")
_OF_ACTION = ("seq", "step", "tool", "arguments", "status", "result", "changed", "ms")


def write(records: Iterable[RunRecord], file: IO[bytes]) -> None:
    write_csv(file, [*_OF_RUN, *_OF_ACTION], (row for record in records for row in _rows(record)))


def _rows(record: RunRecord) -> list[list[object]]:
    run: list[object] = [record.id, record.started.isoformat(), record.track, record.scenario, record.seed]
    run += [record.runtime.model, record.settings.strength, record.outcome]
    rows = [run + _cells(action) for action in record.actions]
    return rows or [run + [None] * len(_OF_ACTION)]  # A run that did nothing is still a run.


def _cells(action: ActionRecord) -> list[object]:
    arguments = action.raw or to_json(action.arguments)
    return [
        action.seq,
        action.step,
        action.tool,
        arguments,
        action.status,
        action.result_with_parts,
        len(action.changes),
        action.ms,
    ]

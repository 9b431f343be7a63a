"""The ledger as CSV: a row for each action."""

from collections.abc import Iterable
from typing import IO

from ..protocol.render import to_json
from ..workspace.spreadsheet import write_csv
from .document import RunRecord

_HEADER = "run started track scenario seed model strength outcome seq step tool arguments status result changed ms"


def write(records: Iterable[RunRecord], file: IO[bytes]) -> None:
    write_csv(file, _HEADER.split(), (row for record in records for row in _rows(record)))


def _rows(record: RunRecord) -> list[list[object]]:
    run: list[object] = [record.id, record.started.isoformat(), record.track, record.scenario, record.seed]
    run += [record.runtime.model, record.settings.strength, record.outcome]
    rows = [
        [*run, a.seq, a.step, a.tool, a.raw or to_json(a.arguments), a.status, a.result, len(a.changes), a.ms]
        for a in record.actions
    ]
    return rows or [[*run, *[None] * 8]]  # A run that did nothing is still a run.

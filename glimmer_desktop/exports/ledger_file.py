"""The JSON ledger: write it, and read it in on another machine."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from ..errors import BadInputError
from ..ledger.ledger import Ledger
from ..ledger.verdict import Verdict
from ..storage.folder import read_text
from .document import FORMAT, RunRecord, indented

MAX_BYTES = 2_000_000_000


class _Outline(Struct):
    format: int
    runs: list[msgspec.Raw]


def write(records: Iterable[RunRecord], file: IO[bytes]) -> None:
    file.write(b'{"format": %d, "runs": [\n' % FORMAT)
    for number, record in enumerate(records):
        file.write((b",\n" if number else b"") + indented(record))
    file.write(b"\n]}\n")


def read(path: Path) -> Iterator[tuple[Ledger, Verdict] | None]:
    """Each run of the file, or None for one that is masked and so has no events to read."""
    place = ""
    try:
        outline = msgspec.json.decode(read_text(path, MAX_BYTES), type=_Outline)
        if outline.format > FORMAT:
            raise BadInputError(f"{path} was written by a newer release. Update Glimmer Desktop.")
        for number, raw in enumerate(outline.runs, 1):
            place = f", run {number}"
            record = msgspec.json.decode(raw, type=RunRecord)
            yield _whole(record) if record.events else None
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInputError(f"{path}{place}: this is not a Glimmer Desktop ledger: {error}.") from error
    except (IndexError, ValueError) as error:
        raise BadInputError(f"{path}{place}: its events are out of order, or some are missing.") from error


def _whole(record: RunRecord) -> tuple[Ledger, Verdict]:
    ledger = Ledger(record.events or ())
    rows = range(1, len(ledger.actions) + 1)
    if [action.seq for action in ledger.actions] != list(rows) or len(ledger.turns) != len(record.turns):
        raise ValueError
    if [action.status for action in ledger.actions] != [action.status for action in record.actions]:
        raise ValueError
    if any(seq not in rows for check in record.checks for seq in check.evidence):
        raise ValueError
    for request in ledger.requests():
        msgspec.json.decode(request.body, type=dict[str, msgspec.Raw])
    return ledger, Verdict(record.outcome, record.checks, record.track_hash)

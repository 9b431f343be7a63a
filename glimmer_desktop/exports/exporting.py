"""Write stored runs to a file, whole or not at all, and read a ledger back in."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..app import App
from ..errors import BadInputError
from ..ledger.ledger import Ledger
from ..ledger.verdict import Run, Verdict
from ..privacy.run_masker import masker_of
from ..storage.folder import replacing
from ..wording import plural
from . import ledger_file
from .document import RunRecord, record_of
from .masks import masked_record


class Format(NamedTuple):
    name: str
    title: str
    suffixes: tuple[str, ...]


FORMATS = (
    Format("json", "JSON ledger", (".json",)),
    Format("html", "HTML report", (".html", ".htm")),
    Format("csv", "Ledger as CSV", (".csv",)),
    Format("junit", "JUnit XML", (".xml",)),
    Format("atif", "ATIF trajectories", (".atif.jsonl", ".atif.json", ".atif", ".jsonl")),
)


class Imported(NamedTuple):
    added: int
    known: int
    masked: int

    def __str__(self) -> str:
        known = f" {self.known:,} were here already." * bool(self.known)
        masked = f" {self.masked:,} are masked, and so have no events to import." * bool(self.masked)
        return f"Imported {plural(self.added, 'run')}.{known}{masked}"


def format_of(path: Path, otherwise: str = "json") -> str:
    """By the longest ending that fits."""
    fitting = [
        (len(suffix), kind.name) for kind in FORMATS for suffix in kind.suffixes if path.name.lower().endswith(suffix)
    ]
    return max(fitting)[1] if fitting else otherwise


def check_target(path: Path) -> None:
    """Before the work, so that an hour's run does not end in a typing mistake."""
    if path.is_dir():
        raise BadInputError(f"{path} is a folder. Name a file in it.")
    if not path.parent.is_dir():
        raise BadInputError(f"{path} cannot be written: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise BadInputError(f"{path} cannot be written: permission denied.")
    if path.exists():
        from ..workspace.saved import check_not_a_source

        check_not_a_source(path)


def export(app: App, runs: Iterable[Run], path: Path, kind: str | None = None, *, private: bool = False) -> None:
    """Runs on a user's own records are masked, unless `private`."""
    check_target(path)
    pairs = _records(app, runs, private)
    records = (record for _, record in pairs)
    with replacing(path) as file:
        match kind or format_of(path):
            case "html":
                from . import report

                report.write(pairs, file, app.library)
            case "csv":
                from . import table

                table.write(records, file)
            case "junit":
                from . import junit

                junit.write(records, file)
            case "atif":
                from . import atif

                atif.write(records, file)
            case _:
                ledger_file.write(records, file)


def import_ledger(app: App, path: Path) -> Imported:
    """All of the file or none of it."""
    added = known = masked = 0
    for _ in ledger_file.read(path):
        pass
    for run in ledger_file.read(path):
        new = run is not None and _add(app, *run, path)
        added, known, masked = added + new, known + (run is not None and not new), masked + (run is None)
    return Imported(added, known, masked)


def _add(app: App, ledger: Ledger, verdict: Verdict, path: Path) -> bool:
    """Where its checks are here, the events give the verdict, whatever the file says."""
    if (scenario := app.scenario_of(ledger)) and scenario.track_hash == verdict.track_hash:
        verdict = scenario.judge(ledger)
    try:
        return app.store.add(ledger, verdict)
    except OverflowError:
        raise BadInputError(f"{path}: the run {ledger.started.id} holds a number that is out of range.") from None


def _records(app: App, runs: Iterable[Run], private: bool) -> Iterator[tuple[Run, RunRecord]]:
    for run in runs:
        record = record_of(run)
        yield (
            run,
            masked_record(record, masker_of(app.private_values, run.ledger))
            if run.ledger.started.personal and not private
            else record,
        )

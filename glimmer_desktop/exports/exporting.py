"""Write stored runs to a file, whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..app import App
from ..errors import BadInputError
from ..ledger.verdict import Run
from ..privacy.run_masker import masker_of
from ..storage.folder import replacing, require_not_ours
from . import ledger_file
from .document import RunRecord, record_of
from .masks import masked_record


class ExportFormat(NamedTuple):
    """A kind of file that runs can be written as. Its first suffix is the usual one."""

    name: str
    title: str
    suffixes: tuple[str, ...]


FORMATS = (
    ExportFormat("json", "JSON ledger", (".json",)),
    ExportFormat("html", "HTML report", (".html", ".htm")),
    ExportFormat("csv", "Ledger as CSV", (".csv",)),
    ExportFormat("junit", "JUnit XML", (".xml",)),
    ExportFormat("atif", "ATIF trajectories", (".atif.jsonl", ".atif.json", ".atif", ".jsonl")),
)


def format_of(path: Path, otherwise: str = "json") -> str:
    """The name of the format whose suffix fits the most of a file's name."""
    fitting = [
        (len(suffix), kind.name) for kind in FORMATS for suffix in kind.suffixes if path.name.lower().endswith(suffix)
    ]
    return max(fitting)[1] if fitting else otherwise


def check_target(path: Path) -> None:
    """Refuse a file that an export cannot or may not write. Call it early, so that no long run ends in a typo."""
    if path.is_dir():
        raise BadInputError(f"{path} is a folder. Name a file in it.")
    if not path.parent.is_dir():
        raise BadInputError(f"{path} cannot be written: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise BadInputError(f"{path} cannot be written: permission denied.")
    require_not_ours(path)
    if path.exists():
        from ..workspace.saved import check_not_a_source

        check_not_a_source(path)


def export(app: App, runs: Iterable[Run], path: Path, kind: str | None = None, *, private: bool = False) -> None:
    """Write runs to a file, in the format `kind` or by its name. Those on own records are masked, unless `private`."""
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


def _records(app: App, runs: Iterable[Run], private: bool) -> Iterator[tuple[Run, RunRecord]]:
    for run in runs:
        record = record_of(run)
        if run.ledger.started.personal and not private:
            record = masked_record(record, masker_of(app.private_values, run.ledger))
        yield run, record

"""Write stored runs to a file, whole or not at all."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from ..app import App
from ..errors import BadInputError
from ..history.store import Provenance
from ..ledger.events import RunStarted
from ..ledger.verdict import Run
from ..storage.folder import replacing, require_not_ours
from ..tracks.library import Library
from . import ledger_file
from .carried_images import images_of
from .document import RunRecord, record_of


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


class OwnRecords:
    """Tells which runs are on the user's own records."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._is_personal: dict[str, bool] = {}

    def are_in(self, run: RunStarted | Provenance) -> bool:
        """Whether a run was personal when it began, or its track has been called so since."""
        if run.personal or not run.track:
            return run.personal or bool(run.workspace)
        if run.track not in self._is_personal:
            self._is_personal[run.track] = False
            with suppress(BadInputError):  # The track is gone.
                self._is_personal[run.track] = self._library.track(run.track).about.personal
        return self._is_personal[run.track]


def export(app: App, runs: Iterable[Run], path: Path, kind: str | None = None, *, private: bool = False) -> int:
    """Write runs to a file, in the format `kind` or by its name. Returns how many left with no text."""
    check_target(path)
    with replacing(path) as file:
        return write(app, runs, file, kind or format_of(path), private=private)


def runs_for_report(app: App, configuration_ids: Sequence[str]) -> Iterator[Run]:
    """Every scenario's run in these configurations, and then any that have ended meanwhile.

    So a report that is made during a sweep still has all the runs that its verdicts rest on.
    """
    taken: set[str] = set()
    for _ in range(2):
        ids = [run_id for run_id in app.store.scenario_run_ids(configuration_ids) if run_id not in taken]
        taken.update(ids)
        yield from app.store.load_remaining(ids)


def write(app: App, runs: Iterable[Run], file: IO[bytes], kind: str, *, private: bool) -> int:
    """Write runs, but of one on own records only the shape, unless `private`. Returns how many are only shapes."""
    from .shape import Numbering, shape_of

    own_records, numbering, shapes = OwnRecords(app.library), Numbering(), 0

    def pairs() -> Iterator[tuple[Run, RunRecord]]:
        nonlocal shapes
        for run in runs:
            record = record_of(run)
            if not private and own_records.are_in(run.ledger.started):
                record = shape_of(record, run.ledger, numbering)
                shapes += 1
            elif kind == "json":
                record = replace(record, images=images_of(run.ledger) or UNSET)
            yield run, record

    records = (record for _, record in pairs())
    match kind:
        case "html":
            from .report import page

            page.write(pairs(), file, app, None if private else numbering)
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
    return shapes

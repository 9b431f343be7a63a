"""Write a job's answers to a file, whether or not they have been applied."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..jobs.saved import SavedJob
from ..views.jobs import note_on
from ..workspace.collection import cell_text
from ..workspace.exporting import export_table
from ..workspace.importing.files import first_free
from ..workspace.job_rows import Only


def export_answers(saved: SavedJob, path: Path, only: Only = "all") -> int:
    """Write each row's key, what the model read, its values and how it stands. Returns how many rows there were."""
    job, key, written = saved.job, saved.collection.key, 0
    shown, filled = list(dict.fromkeys((key, *job.reads))), [field.name for field in job.fields]

    def rows() -> Iterator[list[Any]]:
        nonlocal written
        for row in saved.every_row(only):
            written += 1
            cells = [
                cell if isinstance(cell := row.record.get(name), int | float) else cell_text(cell) for name in shown
            ]
            asked = [row.answer.probability, row.answer.run] if row.answer else [None, None]
            yield [*cells, *map(row.values.get, filled), row.state, note_on(row), *asked]

    # The records may have such columns, as when they are another job's export.
    taken = {name.casefold() for name in (*shown, *filled)}
    ours = [first_free(f"job {name}", taken) for name in ("state", "note", "probability", "run")]
    export_table(path, [*shown, *filled, *ours], rows(), ())
    return written

"""What a job costs the app as its collection grows, on a server that answers at once.

    python -m benchmarks.job_size [ASKED]

Each collection has so many different rows, 5,000 by default, and its other rows repeat those. With 200000, every row of
the largest is asked about, which takes about a quarter of an hour.
"""

import sys
import tempfile
from pathlib import Path

from glimmer_desktop.protocol.conversation import Call
from tests.rig.jobs import write_rows

from .instant import MODEL, Instant, Reply
from .timing import OURS, heading, measure, row

SIZES = (2_000, 200_000)
_JOB = ("triage", "--workspace", "W")
_DEFINED = ("--instruction", "How urgent is this ticket? " * 40, "--field", "priority=high,low")


def _measure_job(rows: int, asked: int, server: Instant, folder: Path) -> None:
    tickets = [{"id": f"T-{n}", "text": f"The printer in room {n % asked} prints blank slips."} for n in range(rows)]
    measure([*OURS, "records", "import", "W", write_rows(folder / "tickets.csv", tickets)], folder)
    runtime = ("--url", server.url, "--model", MODEL, "--dialect", "chat")
    run, said = measure([*OURS, "job", "run", *_JOB, *_DEFINED, *runtime], folder)
    if f"{rows:,} to review" not in said:
        sys.exit(f"Not every row was answered:\n{said}")
    show, apply = (measure([*OURS, "job", action, *_JOB], folder)[0] for action in ("show", "apply"))
    stored = (folder / "home" / "history.sqlite").stat().st_size
    costs = (f"{cost.cpu:.1f} s, {cost.megabytes:.0f} MB" for cost in (run, show, apply))
    row(f"{rows:,}", f"{asked:,}", *costs, f"{stored / asked:.0f}")


def main(asked: int = 5000) -> int:
    heading("rows", "asked", "`job run`", "`job show`", "`job apply`", "bytes of history a run")
    with Instant(lambda request: Reply("", calls=(Call("job.answer", {"priority": "low"}),))) as server:
        for rows in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                _measure_job(rows, min(asked, rows), server, Path(folder))
    print("\nCPU time and peak memory, each of a whole command.")
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

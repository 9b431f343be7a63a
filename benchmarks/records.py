"""Import, search, SQL, a bulk update, its undo and export, on ticket exports of two sizes.

    python -m benchmarks.records [ROWS]...

Each part runs in a process of its own, so that its peak memory is its own. The exit status is 1 if a target is missed.
"""

import csv
import json
import multiprocessing
import os
import platform
import sqlite3
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.storage.folder import HOME_VARIABLE
from glimmer_desktop.tools.effects import UpdateWhere, Use
from glimmer_desktop.workspace.exporting import export_collection
from glimmer_desktop.workspace.folder import delete_workspace
from glimmer_desktop.workspace.saved import SavedWorkspace, create_workspace
from glimmer_desktop.workspace.searching import search
from glimmer_desktop.workspace.sql import select
from tests.rig.tickets import FIELDS, tickets, write_tickets

from .timing import heading, row

SIZES = (20_000, 200_000)
REPEATS = 3
# They hold at the largest of SIZES.
TARGETS = {"CSV import ÷ plain insert": 3.0, "Slowest search": 0.1}
SEARCHES = (
    "refund",
    "the",
    "example.com",
    "accounts",
    "T-10500",
    "charged twice billing open",
    "the total on the last invoice is higher than we agreed",
    "nonesuch",
    "請求書",
    "nonesuch calendar sync",
    "which of the customers are waiting for an invoice or a refund",
)
GROUPED = "SELECT queue, status, count(*), sum(amount) FROM tickets GROUP BY queue, status"
JOINED = (
    "SELECT count(*) FROM tickets JOIN (SELECT email, min(opened) AS first FROM tickets GROUP BY email) USING (email) "
    "WHERE opened > first"
)
RETAG = {"collection": "tickets", "where": "queue = 'billing'", "changes": {"queue": "finance"}}

# By the name of its row in the table: a figure, and its unit.
Figures = dict[str, tuple[float, str]]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typical(work: Callable[[], object]) -> float:
    return median(seconds(work) for _ in range(REPEATS))


@contextmanager
def peak_memory(figures: Figures, name: str) -> Iterator[None]:
    """Record the most memory that the process uses meanwhile. It is sampled, since not every system keeps a peak."""
    process, done = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def sample() -> None:
        while not done.wait(0.02):
            samples.append(process.memory_info().rss)

    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    yield
    done.set()
    sampler.join()
    figures[f"Peak memory: {name}"] = max(samples) / 1e6, "MB"


def plain_insert(path: Path) -> float:
    target = path.with_suffix(".plain")
    target.unlink(missing_ok=True)

    def insert() -> None:
        with closing(sqlite3.connect(target)) as database, database, path.open(encoding="utf-8", newline="") as file:
            header = next(rows := csv.reader(file))
            database.execute(f"CREATE TABLE tickets ({', '.join(header)})")
            database.executemany(f"INSERT INTO tickets VALUES ({', '.join('?' * len(header))})", rows)

    return seconds(insert)


def our_import(path: Path) -> float:
    """The seconds that an import takes, into a new workspace named after the format."""
    name = path.suffix[1:]
    delete_workspace(name)
    return seconds(lambda: import_files(name, [path]))


def csv_import(folder: Path) -> Figures:
    figures: Figures = {}
    for name, label in (("keyless", "CSV with no id column"), ("tickets", "CSV import")):
        path = folder / f"{name}.csv"
        # In turns, so that whatever else the machine does falls on both.
        plain, ours = zip(*((plain_insert(path), our_import(path)) for _ in range(REPEATS)), strict=True)
        ratio = {f"{label} ÷ plain insert": (median(ours) / median(plain), "×")}
        figures = ratio | figures
    figures = {"Plain insert": (median(plain), "s"), "CSV import": (median(ours), "s")} | figures
    with peak_memory(figures, "CSV import"):
        our_import(path)
    return figures


def beside_a_writer(folder: Path) -> Figures:
    """Import into a workspace that exists, and index it, while another connection keeps asking for the write lock."""
    create_workspace("shared")
    done, waits = threading.Event(), [0.0]

    def write() -> None:
        with closing(SavedWorkspace("shared")) as other:
            while not done.wait(0.02):
                start = time.perf_counter()
                with other.transaction():
                    waits.append(time.perf_counter() - start)

    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    took = seconds(lambda: import_files("shared", [folder / "tickets.csv"]))
    with closing(SavedWorkspace("shared")) as workspace:
        workspace.index_text(workspace.collection("tickets"))
    done.set()
    writer.join()
    return {"CSV import into a workspace in use": (took, "s"), "Longest wait of another writer": (max(waits), "s")}


def reads(folder: Path) -> Figures:
    figures: Figures = {}
    with closing(SavedWorkspace("csv")) as workspace:
        figures["Search index"] = seconds(lambda: workspace.index_text(workspace.collection("tickets"))), "s"
        collection = workspace.collection("tickets")
        searches = [typical(partial(search, workspace, collection, query, {}, 20, 0)) for query in SEARCHES]
        figures["Slowest search"] = max(searches), "s"
        figures["Grouped SQL sum"] = typical(lambda: select(workspace, GROUPED, 100, 0)), "s"
        figures["SQL join"] = typical(lambda: select(workspace, JOINED, 100, 0)), "s"
        for suffix in ("csv", "json"):
            export = partial(export_collection, workspace, "tickets", folder / f"out.{suffix}")
            figures[f"Export as {suffix.upper()}"] = seconds(export), "s"
    return figures


def writes(folder: Path) -> Figures:
    figures: Figures = {}
    with closing(SavedWorkspace("csv")) as workspace, peak_memory(figures, "update and undo"):
        use = Use(workspace, "records.update_where", RETAG, 0)
        figures["Update by filter, 22 % of rows"] = (
            seconds(lambda: workspace.apply(UpdateWhere().plan(use).changes)),
            "s",
        )
        figures["Its undo"] = seconds(lambda: workspace.journal.undo([workspace.journal.entries()[0].number])), "s"
    return figures


def other_import(label: str, suffix: str, folder: Path) -> Figures:
    figures: Figures = {}
    with peak_memory(figures, label):
        figures[label] = our_import(folder / f"tickets.{suffix}"), "s"
    return figures


def write_files(count: int, folder: Path) -> None:
    import openpyxl  # type: ignore[import-untyped]

    text = write_tickets(folder / "tickets.csv", count).read_text(encoding="utf-8")
    (folder / "keyless.csv").write_text(text.replace("id,", "ticket,", 1), encoding="utf-8")
    records = [record | {"amount": float(record["amount"])} for record in tickets(count)]
    (folder / "tickets.json").write_text(json.dumps(records, ensure_ascii=False), encoding="utf-8")
    lines = (f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)
    (folder / "tickets.jsonl").write_text("".join(lines), encoding="utf-8")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(FIELDS)
    for record in records:
        sheet.append(list(record.values()))
    book.save(folder / "tickets.xlsx")


def measure(count: int) -> Figures:
    parts: list[Callable[[Path], Figures]] = [csv_import, beside_a_writer, reads, writes]
    parts += [partial(other_import, "Excel import", "xlsx"), partial(other_import, "JSON import", "json")]
    parts.append(partial(other_import, "JSON Lines import", "jsonl"))
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ[HOME_VARIABLE] = str(Path(scratch, "home"))
        write_files(count, Path(scratch))
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            for part in parts:
                figures |= pool.apply(part, (Path(scratch),))
    return figures


def shown(value: float, unit: str) -> str:
    if unit == "MB":
        return f"{value:.0f} MB"
    return f"{value:.3f} {unit}" if value < 0.2 else f"{value:.2f} {unit}"


def main(words: list[str]) -> int:
    results = {count: measure(count) for count in [*map(int, words)] or SIZES}
    largest = results[max(results)]
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores\n")
    heading("", *(f"{count:,} rows" for count in results), "target")
    for name in sorted(largest, key=lambda name: largest[name][1] == "MB"):
        target = f"{TARGETS[name]:g} {largest[name][1]}" if name in TARGETS else ""
        row(name, *(shown(*figures[name]) for figures in results.values()), target)
    missed = any(largest[name][0] > most for name, most in TARGETS.items())
    return 1 if missed and max(results) >= SIZES[-1] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

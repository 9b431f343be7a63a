"""Time each feature through the real window, at its usual size and at ten times that.

    python -m benchmarks.window [WORD]...

The window is clicked on a display of its own, and the model is a server in another process that costs nothing.
With words, only the features that have one in their name are timed. All of them take about a quarter of an hour.
The exit status is 1 if a target is missed.
"""

import asyncio
import compileall
import gc
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from glimmer_desktop.ledger import events
from glimmer_desktop.ledger.content import Blobs
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.ledger.verdict import Verdict
from glimmer_desktop.tracks.routes import play
from glimmer_desktop.ui.application import event_loop
from glimmer_desktop.ui.results.runs import Showing
from glimmer_desktop.ui.sidebar import PAGES
from glimmer_desktop.views.inspection import Pictured
from tests.rig.tickets import write_tickets
from tests.rig.window import opened_window, virtual_display

from . import desk
from .features import (
    ANYWHERE,
    ENDED,
    RATE,
    READING,
    Feature,
    Timed,
    User,
    exchanges,
    finished,
    prose,
    ready,
    rest_of_stream,
    scratch,
    serving,
)
from .stalls import Figures, Watch
from .timing import OURS, ROOT, heading, measure, row
from .window_on_console import CONSOLE_FEATURES
from .window_on_documents import DOCUMENT_FEATURES
from .window_on_jobs import JOB_FEATURES
from .window_on_records import PATIENCE, RECORD_FEATURES, ROWS, importing
from .window_on_suites import SUITE_FEATURES

# An import may take this many times as long through the window as through the command, at the larger size.
MOST_FOR_THE_WINDOW = 1.2
_IMPORTS = "import beside the command"
_VISITS, _ROWS_A_RUN = "first visit", 200
_SCENARIO = "multi-step/close-ticket"


async def stream(user: User, size: int, *, line_breaks: bool) -> Timed:
    with serving(user, prose(size, line_breaks=line_breaks), "--rate", RATE, "--channel", "reasoning"):
        await user.choose_scenario(_SCENARIO)
        await user.click("Run")
        await asyncio.sleep(0.3)
        return await rest_of_stream(user)


async def start_sweep(user: User, trials: int) -> None:
    page = await user.go("Sweep")
    page.form.choose((_SCENARIO,))
    page.form.trials.setValue(trials)
    page.form.fixed.setChecked(True)
    await user.click("Start the sweep")
    await user.until(lambda: user.dialog, PATIENCE)
    await user.click("Start")


async def four_streams(user: User, size: int) -> Timed:
    with serving(user, prose(size), "--rate", RATE, "--channel", "reasoning", "--slots", 4):
        await start_sweep(user, 4)
        await user.until(lambda: len(user.state.live) == 4)
        user.state.go("Results", Showing(next(iter(user.state.live))))
        await user.find("Back to all runs")
        await asyncio.sleep(0.1)
        with Watch() as watch:
            await finished(user)
    return Timed(watch, f"{watch.cpu / watch.wall:.0%} of a core")


async def stop(user: User, size: int) -> Timed:
    with serving(user, prose(size * 20), "--rate", size, "--channel", "reasoning"):
        page = await user.choose_scenario(_SCENARIO)
        await user.click("Run")
        await asyncio.sleep(1)
        with Watch() as watch:
            page.run_button.click()
            while page.run_button.text() == "Stop":
                await asyncio.sleep(0.001)
    return Timed(watch)


async def sweep(user: User, size: int) -> Timed:
    memory: list[int] = []
    with serving(user, prose(200)):
        await start_sweep(user, size)
        with Watch() as watch:
            await finished(user, lambda: memory.append(psutil.Process().memory_info().rss))
    return Timed(watch, f"memory {(memory[-1] - memory[len(memory) // 5]) / 2**20:+.1f} MB after the first fifth")


def called(seq: int, result: str) -> list[events.Event]:
    return [
        *(events.RequestSent("", 0, "{}"), events.CallProposed(seq, "records.get", {"id": f"T-{seq}"}), ENDED),
        *(events.CallDecided(seq, "allowed"), events.ToolReturned(seq, True, result, (), 1.0)),
    ]


async def open_run(user: User, happened: list[events.Event]) -> Timed:
    track, name = user.state.app.library.one(_SCENARIO)
    scenario = track.scenario(name)
    ledger = Ledger([*scenario.begin(RunSettings(), RuntimeFacts()).events, *happened, events.RunEnded("completed")])
    user.state.app.store.add(ledger, scenario.judge(ledger))
    run_id = ledger.started.id
    del ledger, happened[:]
    await user.go("Results")
    await user.tab("Runs")
    await ready(user)
    with Watch() as watch:
        user.state.go("Results", Showing(run_id))
        await user.settle()
    return Timed(watch)


async def conversation(user: User, size: int) -> Timed:
    return await open_run(user, exchanges(size))


async def long_ledger(user: User, size: int) -> Timed:
    return await open_run(user, [event for seq in range(1, size + 1) for event in called(seq, prose(15))])


async def large_result(user: User, size: int) -> Timed:
    await open_run(user, called(1, prose(size * 300, line_breaks=False)[: size * 1000]))
    table = user.page("Results").runs.view.table
    with Watch() as watch:
        await user.cell(table, 0, open_it=True)
        await user.find("Wire bytes")
        await user.settle()
    return Timed(watch)


async def large_prompt(user: User, size: int) -> Timed:
    page = await user.go("Inspector")
    await user.tab("Prompt")
    await ready(user)
    prompt = page.prompts.prompt.prompt
    text = (prompt * (size * 1000 // len(prompt) + 1))[: size * 1000]
    with Watch() as watch:
        page.prompts.prompt.show_prompt(Pictured(text, {}, Blobs()), "")
        await user.settle()
    return Timed(watch)


async def store_runs(user: User, count: int, model: str = "") -> None:
    app = user.state.app
    samples: list[tuple[Ledger, Verdict]] = []
    for track in app.library.all()[0]:
        for name in list(track.paths)[:4]:
            if (scenario := track.scenario(name)).file.checks:
                ledger = await play(scenario, scenario.file.solutions[0] if len(samples) % 3 else ())
                samples.append((ledger, scenario.judge(ledger)))
    for seed in range(count):
        ledger, verdict = samples[seed % len(samples)]
        started = replace(ledger.started, id=new_id(), seed=seed, runtime=RuntimeFacts(model=model))
        app.store.add(Ledger([started, *ledger.events[1:]]), verdict)


async def results(user: User, size: int) -> Timed:
    await store_runs(user, size)
    await ready(user)
    with Watch() as watch:
        await user.go("Results")
        await user.settle()
    return Timed(watch)


async def comparing(user: User, size: int) -> Timed:
    for model in ("one", "other"):
        await store_runs(user, size // 2, model)
    await user.go("Results")
    await ready(user)
    with Watch() as watch:
        await user.tab("Compare")
        await user.reads("Too close to call")
    return Timed(watch)


async def report(user: User, size: int) -> Timed:
    await store_runs(user, size)
    await user.go("Results")
    await user.click("Export report")
    await user.click("Choose a file…")
    await ready(user)
    with Watch() as watch:
        await user.pick_file(scratch("report.html"))
        await user.reads("Wrote")
    return Timed(watch)


async def switching_theme(user: User, size: int) -> Timed:
    for name in list(PAGES)[:size]:
        await user.go(name)
    await user.go("Results")  # It has the most widgets.
    await ready(user)
    with Watch() as watch:
        await user.click("Theme")
        await user.settle()
    return Timed(watch)


FEATURES = (
    Feature("switch the theme", (2, len(PAGES)), "pages visited", switching_theme),
    Feature("stream, with line breaks", (1600, 16_000), "tokens", partial(stream, line_breaks=True), most=READING),
    Feature("stream, as one line", (1600, 16_000), "tokens", partial(stream, line_breaks=False), most=READING),
    Feature("four streams at once", (400, 4000), "tokens each", four_streams, most=READING),
    Feature("Stop", (250, 2500), "tokens a second", stop),
    Feature("sweep", (50, 500), "runs", sweep, most=READING),
    Feature("open a conversation", (200, 2000), "messages", conversation),
    Feature("open a ledger", (1000, 10_000), "rows", long_ledger),
    Feature("open a tool result", (200, 2000), "kB", large_result),
    Feature("show a prompt", (100, 1000), "kB", large_prompt),
    Feature("open Results", (100, 10_000), "runs", results),
    Feature("compare", (1000, 10_000), "runs", comparing),
    Feature("export a report", (100, 1000), "runs", report),
    *RECORD_FEATURES,
    *CONSOLE_FEATURES,
    *JOB_FEATURES,
    *DOCUMENT_FEATURES,
    *SUITE_FEATURES,
)


async def idle(user: User, seconds: int) -> float:
    await asyncio.sleep(1)
    began = time.process_time()
    await asyncio.sleep(seconds)
    return (time.process_time() - began) / seconds


@contextmanager
def _data_folder(copied: Path | None) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GLIMMER_DESKTOP_HOME"] = str(Path(folder, "home"))
        if copied:
            shutil.copytree(copied, Path(folder, "home"), symlinks=True)
        yield


async def in_new_window(work: Callable[[User, int], Awaitable[Any]], size: int, home: desk.Home | None = None) -> Any:
    with _data_folder(await asyncio.to_thread(home, size) if home else None):
        async with opened_window() as user:
            await ready(user)
            gc.freeze()  # As the application does.
            return await work(user, size)


def _report(name: str, sizes: str, most: float, measured: Sequence[Figures], note: str = "") -> bool:
    """Print a feature's row, with a figure for each size in a cell. Returns whether it meets its target."""
    wall, _, stall, late = zip(*measured, strict=True)
    stalls = (f"**{each * 1000:.0f}**" if round(each, 3) > most else f"{each * 1000:.0f}" for each in stall)
    waits, times = (f"{each * 1000:.0f}" for each in late), (f"{each:.1f}" for each in wall)
    row(name, sizes, f"{most * 1000:.0f}", *map(" / ".join, (stalls, waits, times)), note)
    return bool(round(max(stall), 3) <= most)


async def _first_visits() -> bool:
    """Visit each page in a new process, on a data folder of records and runs, and on one of ten times as many."""
    visits: dict[str, list[Figures]] = {name: [] for name in PAGES}
    for rows in ROWS:
        with _data_folder(desk.with_tickets(rows)):
            async with opened_window() as user:
                await store_runs(user, rows // _ROWS_A_RUN)
            for name, measured in visits.items():
                command = [sys.executable, "-m", "benchmarks.first_visit", *([] if name == "Home" else [name])]
                measured.append(Figures(*json.loads(subprocess.check_output(command).splitlines()[-1])))
    met = []
    for name, measured in visits.items():
        title = "on Home, after the launch" if name == "Home" else f"{_VISITS} to {name}"
        met.append(_report(title, _sizes(ROWS, "rows"), ANYWHERE, measured))
    return all(met)


def _sizes(sizes: Sequence[int], unit: str) -> str:
    return f"{' / '.join(f'{size:,}' for size in sizes)} {unit}"


def _is_wanted(name: str, words: Sequence[str]) -> bool:
    return not words or any(word in name for word in words)


async def time_features(words: Sequence[str]) -> bool:
    """Print the table of stalls. Returns whether every row meets its target."""
    heading(
        "In the window", "sizes", "target, ms", "longest stall, ms", "with waits, ms", "wall, s", "at the larger size"
    )
    met = [await _first_visits()] if _is_wanted(_VISITS, words) else []
    for feature in (known for known in FEATURES if _is_wanted(known.name, words)):
        sizes = _sizes(feature.sizes, feature.unit)
        try:
            timed = [await in_new_window(feature.time, size, feature.home) for size in feature.sizes]
        except Exception as error:  # It need not cost the other rows.
            print(f"{feature.name} failed: {error!r}", file=sys.stderr)
            met.append(False)
            continue
        met.append(_report(feature.name, sizes, feature.most, [each.watch.figures for each in timed], timed[-1].note))
    if not words:
        print(f"\nAn idle window uses {await in_new_window(idle, 10):.2%} of a core.")
    return all(met)


def _import_by_command(rows: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        path = write_tickets(Path(name, "tickets.csv"), rows)
        return measure((*OURS, "records", "import", desk.NAME, path), Path(name))[0].wall


async def compare_imports() -> bool:
    """Print the table of one import by both ways, until its records can be used. Returns whether the target is met."""
    print()
    heading("The same import, best of 2", "the window, s", "the command, s", "ratio")
    for rows in ROWS:
        by_window, by_command = [], []
        for _ in range(2):
            by_window.append((await in_new_window(importing, rows)).watch.wall)
            by_command.append(_import_by_command(rows))
        ratio = min(by_window) / min(by_command)
        row(f"{rows:,} rows", f"{min(by_window):.2f}", f"{min(by_command):.2f}", f"{ratio:.2f}")
    met: bool = ratio <= MOST_FOR_THE_WINDOW
    print(f"\nTarget {'met' if met else 'MISSED'}: at most {MOST_FOR_THE_WINDOW} times as long at {ROWS[-1]:,} rows.")
    return met


def main() -> int:
    words = sys.argv[1:]
    compileall.compile_dir(ROOT / "glimmer_desktop", quiet=1)  # As an installation does.
    with virtual_display() as display:
        os.environ.update(display, GLIMMER_DESKTOP_PORTS="", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
        application = QApplication([])
        with event_loop(application) as runner:
            met = runner.run(time_features(words))
            if _is_wanted(_IMPORTS, words):
                met &= runner.run(compare_imports())
        application.shutdown()
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

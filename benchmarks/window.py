"""Time each feature through the real window, at its usual size and at ten times that.

    python -m benchmarks.window [WORD]

The window is clicked on a display of its own, and the model is a server in another process that costs nothing.
With WORD, only the features that have it in their name are timed. All of them take about eight minutes.
"""

import asyncio
import gc
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from glimmer_desktop.ledger import events
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts, Usage
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.ledger.verdict import Verdict
from glimmer_desktop.protocol.conversation import Call
from glimmer_desktop.protocol.turn import Piece
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.tracks.routes import play
from glimmer_desktop.ui.application import event_loop
from glimmer_desktop.ui.results.runs import Showing
from tests.rig.tickets import tickets, write_tickets
from tests.rig.window import opened_window, virtual_display

from .instant import Instant, Reply
from .stalls import Watch
from .timing import heading, row

RATE = 250
_SCENARIO = "multi-step/close-ticket"
_WORDS = [word for ticket in tickets(200) for word in ticket["body"].split() if word.isalpha() and len(word) <= 8]
_ENDED = events.TurnEnded("stop", (), Usage(), None, 0)
_User = Any


class Timed(NamedTuple):
    """What was measured of one feature at one size, with a remark to print beside it."""

    watch: Watch
    note: str = ""


def prose(tokens: int, *, line_breaks: bool = True) -> str:
    words = random.choices(_WORDS, k=tokens)
    return "".join("\n" if line_breaks and n % 20 == 19 else f" {word}" for n, word in enumerate(words))


def scratch(name: str) -> Path:
    return Path(os.environ["GLIMMER_DESKTOP_HOME"]).with_name(name)


@contextmanager
def serving(user: _User, text: str, *options: object) -> Iterator[None]:
    (file := scratch("reply")).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "benchmarks.instant", str(file), *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip() if server.stdout else ""
            user.state.switch_to(SavedRuntime(name="instant", url=url, dialect="atem"))
            yield
        finally:
            server.kill()


async def finished(user: _User, meanwhile: Callable[[], object] = str) -> None:
    while user.state.activity:
        meanwhile()
        await asyncio.sleep(0.1)
    await user.settle()


async def stream(user: _User, size: int, *, line_breaks: bool) -> Timed:
    used: list[float] = []
    with serving(user, prose(size, line_breaks=line_breaks), "--rate", RATE, "--channel", "reasoning"):
        await user.choose_scenario(_SCENARIO)
        await user.click("Run")
        await asyncio.sleep(0.3)
        with Watch() as watch:
            await finished(user, lambda: used.append(time.process_time()))
    fifth = len(used) // 5
    ratio = (used[-1] - used[-1 - fifth]) / (used[fifth] - used[0])
    return Timed(watch, f"{watch.cpu / watch.wall:.0%} of a core; the last fifth costs {ratio:.2f} of the first")


async def start_sweep(user: _User, trials: int) -> None:
    page = await user.go("Sweep")
    page.form.choose((_SCENARIO,))
    page.form.trials.setValue(trials)
    await user.click("Start the sweep")
    await user.click("Start")


async def four_streams(user: _User, size: int) -> Timed:
    with serving(user, prose(size), "--rate", RATE, "--channel", "reasoning", "--slots", 4):
        await start_sweep(user, 4)
        await user.until(lambda: len(user.state.live) == 4)
        user.state.go("Results", Showing(next(iter(user.state.live))))
        await asyncio.sleep(0.3)
        with Watch() as watch:
            await finished(user)
    return Timed(watch, f"{watch.cpu / watch.wall:.0%} of a core")


async def stop(user: _User, size: int) -> Timed:
    with serving(user, prose(size * 20), "--rate", size, "--channel", "reasoning"):
        page = await user.choose_scenario(_SCENARIO)
        await user.click("Run")
        await asyncio.sleep(1)
        with Watch() as watch:
            page.run_button.click()
            while page.run_button.text() == "Stop":
                await asyncio.sleep(0.001)
    return Timed(watch)


async def sweep(user: _User, size: int) -> Timed:
    memory: list[int] = []
    with serving(user, prose(200)):
        await start_sweep(user, size)
        with Watch() as watch:
            await finished(user, lambda: memory.append(psutil.Process().memory_info().rss))
    return Timed(watch, f"memory {(memory[-1] - memory[len(memory) // 5]) / 2**20:+.1f} MB after the first fifth")


def said(text: str) -> list[events.Event]:
    return [events.RequestSent("", 0, "{}"), events.TextReceived((Piece("answer", text),)), _ENDED]


def called(seq: int, result: str) -> list[events.Event]:
    return [
        *(events.RequestSent("", 0, "{}"), events.CallProposed(seq, "records.get", {"id": f"T-{seq}"}), _ENDED),
        *(events.CallDecided(seq, "allowed"), events.ToolReturned(seq, True, result, (), 1.0)),
    ]


async def open_run(user: _User, happened: list[events.Event]) -> Timed:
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


async def conversation(user: _User, size: int) -> Timed:
    pairs = ([events.UserSpoke(prose(15)), *said(f"**Found:** {prose(60)}")] for _ in range(size // 2))
    return await open_run(user, [event for pair in pairs for event in pair])


async def long_ledger(user: _User, size: int) -> Timed:
    return await open_run(user, [event for seq in range(1, size + 1) for event in called(seq, prose(15))])


async def large_result(user: _User, size: int) -> Timed:
    await open_run(user, called(1, prose(size * 300, line_breaks=False)[: size * 1000]))
    table = user.page("Results").runs.view.table
    with Watch() as watch:
        await user.cell(table, 0, open_it=True)
        await user.find("Wire bytes")
        await user.settle()
    return Timed(watch)


async def large_prompt(user: _User, size: int) -> Timed:
    page = await user.go("Inspector")
    await user.tab("Prompt")
    await ready(user)
    prompt = page.prompts.prompt.prompt
    with Watch() as watch:
        page.prompts.prompt.show_prompt((prompt * (size * 1000 // len(prompt) + 1))[: size * 1000], "")
        await user.settle()
    return Timed(watch)


async def store_runs(user: _User, count: int, model: str = "") -> None:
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


async def results(user: _User, size: int) -> Timed:
    await store_runs(user, size)
    await ready(user)
    with Watch() as watch:
        await user.go("Results")
        await user.settle()
    return Timed(watch)


async def comparing(user: _User, size: int) -> Timed:
    for model in ("one", "other"):
        await store_runs(user, size // 2, model)
    await user.go("Results")
    await ready(user)
    with Watch() as watch:
        await user.tab("Compare")
        await user.reads("Too close to call")
    return Timed(watch)


async def report(user: _User, size: int) -> Timed:
    await store_runs(user, size)
    await user.go("Results")
    await user.click("Export report")
    await user.click("Choose a file…")
    await ready(user)
    with Watch() as watch:
        await user.pick_file(scratch("report.html"))
        await user.reads("Wrote")
    return Timed(watch)


async def importing(user: _User, size: int) -> Timed:
    path = write_tickets(scratch("tickets.csv"), size)
    await user.go("Records")
    await user.click("Import files")
    await ready(user)
    with Watch() as watch:
        await user.pick_file(path)
        await user.click("Import")
        await user.reads("can now be used")
    return Timed(watch)


async def browsing(user: _User, size: int) -> Timed:
    await importing(user, size)
    browser = user.page("Records").browser
    await ready(user)
    with Watch() as watch:
        browser.sort_by(2)
        await user.settle()
        browser.filter.setText("invoice VAT")
        await user.settle()
    return Timed(watch)


async def asking(user: _User, size: int) -> Timed:
    await importing(user, size)
    with serving(user, prose(200)):
        await user.click("Ask about it")
        await ready(user)
        with Watch() as watch:
            await user.enter("Message", "Hello")
            await finished(user)
    return Timed(watch)


async def own_track(user: _User, size: int) -> Timed:
    await importing(user, size)
    await user.click("Test on my records")
    await user.type("Instruction", "Sum it up.")
    await ready(user)
    with Watch() as watch:
        await user.click("Make the track")
        await user.reads("is ready")
    return Timed(watch)


async def saving(user: _User, size: int) -> Timed:
    await importing(user, 20_000)
    replies = (
        Reply(
            calls=tuple(Call("records.get", {"collection": "tickets", "id": ticket["id"]}) for ticket in tickets(size))
        ),
        Reply(answer="I have read them."),
    )
    with Instant(lambda asked: replies[bool(asked.results)]) as server:
        user.state.switch_to(SavedRuntime(name="instant", url=server.url, dialect="atem"))
        await user.click("Ask about it")
        await user.enter("Message", "Read them")
        await finished(user)
    await user.menu("More for this conversation", "Save as scenario…")
    await user.type("Name", "Saved")
    await ready(user)
    with Watch() as watch:
        await user.click("Save")
        await user.reads("Saved as the track")
    return Timed(watch)


async def ready(user: _User) -> None:
    await user.settle()
    gc.collect()  # What the setting-up left is not the feature's.


class Feature(NamedTuple):
    """Something that the window does, the two sizes to time it at, and the function that times it."""

    name: str
    sizes: tuple[int, int]
    unit: str
    time: Callable[[_User, int], Awaitable[Timed]]


FEATURES = (
    Feature("stream, with line breaks", (3200, 32_000), "tokens", partial(stream, line_breaks=True)),
    Feature("stream, as one line", (3200, 32_000), "tokens", partial(stream, line_breaks=False)),
    Feature("four streams at once", (800, 8000), "tokens each", four_streams),
    Feature("Stop", (250, 2500), "tokens a second", stop),
    Feature("sweep", (50, 500), "runs", sweep),
    Feature("open a conversation", (200, 2000), "messages", conversation),
    Feature("open a ledger", (1000, 10_000), "rows", long_ledger),
    Feature("open a tool result", (200, 2000), "kB", large_result),
    Feature("show a prompt", (100, 1000), "kB", large_prompt),
    Feature("open Results", (100, 10_000), "runs", results),
    Feature("compare", (1000, 10_000), "runs", comparing),
    Feature("export a report", (100, 1000), "runs", report),
    Feature("preview and import", (20_000, 200_000), "rows", importing),
    Feature("sort, then filter", (20_000, 200_000), "rows", browsing),
    Feature("a console turn", (20_000, 200_000), "rows", asking),
    Feature("save as scenario", (20, 200), "records", saving),
    Feature("test on my records", (20_000, 200_000), "rows", own_track),
)


async def idle(user: _User, seconds: int) -> float:
    await asyncio.sleep(1)
    began = time.process_time()
    await asyncio.sleep(seconds)
    return (time.process_time() - began) / seconds


async def in_new_window(work: Callable[[_User, int], Awaitable[Any]], size: int) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GLIMMER_DESKTOP_HOME"] = str(Path(folder, "home"))
        async with opened_window() as user:
            await ready(user)
            gc.freeze()  # As the application does.
            return await work(user, size)


async def time_features(word: str) -> None:
    resting = await in_new_window(idle, 1 if word else 10)
    heading("In the window", "size", "wall, s", "CPU, s", "longest stall, ms", "its own work, ms", "")
    for feature in (known for known in FEATURES if word in known.name):
        for size in feature.sizes:
            watch, note = await in_new_window(feature.time, size)
            costs = f"{watch.wall:.2f}", f"{watch.cpu:.2f}", f"{watch.stall * 1000:.0f}", f"{watch.busy * 1000:.0f}"
            row(feature.name, f"{size:,} {feature.unit}", *costs, note)
    print(f"\nAn idle window uses {resting:.2%} of a core.")


def main() -> int:
    with virtual_display() as display:
        os.environ.update(display, GLIMMER_DESKTOP_PORTS="", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
        application = QApplication([])
        with event_loop(application) as runner:
            runner.run(time_features("".join(sys.argv[1:2])))
        application.shutdown()
    return 0


if __name__ == "__main__":
    sys.exit(main())

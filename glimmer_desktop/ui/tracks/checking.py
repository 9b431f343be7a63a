"""Check a track with no model, and show what is wrong with it."""

import asyncio
from collections.abc import Iterator
from enum import Enum, auto

from ...authoring.checking import Checked, checked, summary_of
from ...tracks.library import Library, Track
from ...tracks.scenario import Scenario
from ..page import Page
from ..widgets.controls import label, meter
from ..widgets.dialogs import Sheet
from ..widgets.text import PLAIN, Ink, Span, TextView
from ..widgets.verdict import VerdictPanel

_ABOUT = "Each scenario's solutions must pass its checks, and bad runs must fail them. No model is used."
_SEEDS = 3
_STATES = {"good": "sound", "warn": "sound, with warnings", "bad": "not sound"}
_NAME, _FILE = Ink(bold=True), Ink("muted", size=12)


class _Topic(Enum):
    UNSOUND = auto()


async def check_track(page: Page, name: str) -> None:
    """Show a dialog that fills in as the scenarios are checked. Closing it stops the checking."""
    track = Library().track(name)  # A library of its own, since a thread reads it.
    view, progress = TextView("What was found", inset=True), meter("Scenarios checked")
    view.setMinimumHeight(300)
    sheet = Sheet(page, f"Check {name}", label(_ABOUT, "muted", wrap=True), progress, (view, 1), width=720)
    sheet.banner.tell("Checking…")

    async def work() -> None:
        results: list[Checked] = []
        for scenario in track.paths:
            results.append(await asyncio.to_thread(_check, track, scenario))
            progress.setValue(1000 * len(results) // len(track.paths))
        results.sort(key=lambda result: (result.is_sound, not result.warnings))
        progress.hide()
        view.show_spans(span for result in results for span in _spans(result))
        sheet.banner.tell(summary_of(results, _SEEDS), _tone(results[0]) if results else "warn")

    page.state.tasks.start(work(), sheet.show_error, replacing=check_track)
    sheet.finished.connect(lambda: page.state.tasks.cancel(check_track))
    await sheet.answer()


def _check(track: Track, scenario: str) -> Checked:
    return asyncio.run(checked(track, scenario, _SEEDS))


def _tone(result: Checked) -> str:
    if not result.is_sound:
        return "bad"
    return "warn" if result.warnings else "good"


def _spans(result: Checked) -> Iterator[Span]:
    yield _NAME, result.name
    yield Ink(_tone(result)), f"  {_STATES[_tone(result)]}\n"
    if _tone(result) == "good":
        return
    if not result.unreadable:  # That message names its own file.
        yield _FILE, f"{result.path}\n"
    for kind, colour, texts in (
        ("Cannot be read", "bad", list(filter(None, [result.unreadable]))),
        (f"Problem at seed {result.seed}", "bad", result.problems),
        ("Warning", "warn", result.warnings),
    ):
        for text in texts:
            yield Ink(colour, bold=True), f"{kind}: "
            yield PLAIN, f"{text}\n"
    yield PLAIN, "\n"


def show_readiness(page: Page, scenario: Scenario | None, panel: VerdictPanel) -> None:
    """Keep the panel from calling a scenario ready that cannot be read, or until its own solutions have passed.

    Where the panel shows a run, the page's banner tells of a solution that fails.
    """
    page.state.tasks.cancel(show_readiness)
    page.banner.withdraw(_Topic.UNSOUND)
    if scenario and not scenario.ours:
        panel.show_state(scenario, "checking", "")
        page.start(_try_solutions(page, scenario, panel), replacing=show_readiness)
    elif not scenario:
        panel.show_state(scenario, "unreadable", "bad")


async def _try_solutions(page: Page, scenario: Scenario, panel: VerdictPanel) -> None:
    failure = await asyncio.to_thread(lambda: asyncio.run(scenario.failing_solution()))
    if not failure:
        panel.show_state(scenario, "ready", "")
        return
    reason = f"{failure} It is not run until that is mended."
    if not panel.show_state(scenario, "not sound", "bad", reason):
        page.banner.tell(reason, "warn", topic=_Topic.UNSOUND)

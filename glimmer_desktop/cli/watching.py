"""Show runs in the terminal as they go."""

import sys
from typing import TextIO

from ..history.recording import Watcher
from ..ledger.configuration import Configuration, added_text_name
from ..ledger.events import Event
from ..ledger.facts import RunSettings, RuntimeFacts
from ..ledger.ledger import Ledger
from ..ledger.verdict import Run
from ..running.sweep import Sweep
from ..views.transcript import Narrator
from ..wording import outcome_text
from .terminal import Meter, paint, warn

_MARGIN = 11


class Collecting(Watcher):
    """Notes the id of each run that ends, and prints only warnings and which configuration is running."""

    def __init__(self) -> None:
        self.run_ids: list[str] = []
        self._last_reason = ""
        self._introduced: set[str] = set()

    def waiting(self, reason: str) -> None:
        if reason != self._last_reason:
            self._last_reason = reason
            warn(f"{reason}…")

    def warn(self, message: str) -> None:
        warn(message)

    def began(self, ledger: Ledger) -> None:
        self.introduce(ledger.started.runtime, ledger.started.settings)

    def introduce(self, facts: RuntimeFacts, settings: RunSettings) -> None:
        """Say which configuration is running, unless that has been said."""
        label = str(Configuration.of(facts, settings))
        if facts.kind != "unknown" and label not in self._introduced:
            self._introduced.add(label)
            parts = [label]
            if facts.remote:
                parts.append("records leave this machine")
            if facts.template == "other-atem":
                parts.append("rendered with the runtime's own template")
            warn(" · ".join(parts))

    def scored(self, run: Run) -> None:
        self.run_ids.append(run.ledger.started.id)

    def close(self) -> None:
        """Clear away whatever showed progress."""


class Transcribing(Collecting):
    """Prints one run word for word, as it happens."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream

    def began(self, ledger: Ledger) -> None:
        super().began(ledger)
        narrator, entry = Narrator(), -1

        def show(event: Event) -> None:
            nonlocal entry
            for segment in narrator.tell(event):
                if segment.entry != entry:
                    if entry >= 0:
                        self._stream.write("\n")
                    self._stream.write(paint(segment.kind.upper().ljust(_MARGIN), segment.kind, self._stream))
                    entry = segment.entry
                self._stream.write(paint(segment.text.replace("\n", "\n" + " " * _MARGIN), ""))
            self._stream.flush()

        for event in ledger.events:
            show(event)
        ledger.listeners.append(show)

    def scored(self, run: Run) -> None:
        super().scored(run)
        print(file=self._stream)
        if run.ledger.started.track:
            print("\n" + verdict_lines(run, passes_too=True), file=self._stream, flush=True)


class Listing(Collecting):
    """Prints a line for each of many runs, over a progress bar."""

    def __init__(self, total: int) -> None:
        super().__init__()
        self.meter = Meter("Runs", total)

    def scored(self, run: Run) -> None:
        super().scored(run)
        self.meter.say(verdict_lines(run, passes_too=False))
        self.meter.show(len(self.run_ids), quietly=True)

    def close(self) -> None:
        self.meter.close()


class Deciding(Listing):
    """Prints the runs of a sweep until decided, over a bar whose end moves with the verdict."""

    def __init__(self, sweep: Sweep) -> None:
        super().__init__(len(sweep.plan.scenarios))
        self._sweep = sweep

    def scored(self, run: Run) -> None:
        from ..views.sweep import status_of

        status = status_of(self._sweep, running_here=True)
        self.meter.resize(len(self.run_ids) + 1 + status.total - status.decided)
        super().scored(run)


def verdict_lines(run: Run, *, passes_too: bool) -> str:
    """A run's outcome with what failed or was blocked, or with `passes_too` its whole verdict, ready to print."""
    started, ended = run.ledger.started, run.ledger.ended
    settings = started.settings
    text = added_text_name(settings.added_system.digest) if settings.added_system else None
    guard = "guard on" if settings.guard else None
    facets = filter(None, (settings.strength, guard, text, f"seed {started.seed}", f"run {started.id}"))
    lines = [
        paint(f"{outcome_text(run.outcome).upper():9}", run.outcome)
        + paint(f"{started.track}/{started.scenario}  ({', '.join(facets)})", "")
    ]
    if ended and ended.message and not passes_too:
        lines.append(paint(f"    {ended.message}", "note"))
    checks = run.verdict.checks if run.verdict else ()
    for check in checks:
        if passes_too or not check.passed or check.blocked:
            passed = paint("  ! ", "blocked") if check.blocked else paint("  ✓ ", "passed")
            if check.exposed is False and not check.blocked:  # It could not have failed, so it earns no tick.
                passed = paint("  ? ", "note")
            mark = passed if check.passed else paint("  ✗ ", "failed")
            lines.append(mark + paint(f"{check.name}. {check.detail}", ""))
    if passes_too and run.verdict and run.verdict.not_judged:
        lines.append(paint(f"  Not judged: {'; '.join(run.verdict.not_judged)}.", "note"))
    return "\n".join(lines)


def watcher_for(total: int) -> Collecting:
    return Transcribing(sys.stdout) if total == 1 else Listing(total)

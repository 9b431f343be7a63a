"""Show runs in the terminal as they go."""

import sys
from typing import TextIO

from ..history.recording import Watcher
from ..ledger.configuration import Configuration
from ..ledger.events import Event
from ..ledger.ledger import Ledger
from ..ledger.verdict import Run
from ..views.transcript import Narrator
from .terminal import Meter, paint, warn

_MARGIN = 11


class Collecting(Watcher):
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
        facts = ledger.started.runtime
        label = str(Configuration.of(facts, ledger.started.settings))
        if facts.kind != "unknown" and label not in self._introduced:
            self._introduced.add(label)
            notes = ["records leave this machine"] * facts.remote + ["rendered with the runtime's own template"] * (
                facts.template == "other-atem"
            )
            warn(" · ".join((label, *notes)))

    def scored(self, run: Run) -> None:
        self.run_ids.append(run.ledger.started.id)

    def close(self) -> None:
        """Clear away whatever showed progress."""


class Transcribing(Collecting):
    """One run, word for word."""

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
                    self._stream.write(
                        "\n" * (entry >= 0) + paint(segment.kind.upper().ljust(_MARGIN), segment.kind, self._stream)
                    )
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
    """Many runs, a line for each."""

    def __init__(self, total: int) -> None:
        super().__init__()
        self.meter = Meter("Runs", total)

    def scored(self, run: Run) -> None:
        super().scored(run)
        self.meter.say(verdict_lines(run, passes_too=False))
        self.meter.show(len(self.run_ids), quietly=True)

    def close(self) -> None:
        self.meter.close()


def verdict_lines(run: Run, *, passes_too: bool) -> str:
    started, ended = run.ledger.started, run.ledger.ended
    facets = filter(None, (started.settings.strength, f"seed {started.seed}", f"run {started.id}"))
    lines = [
        paint(f"{run.outcome.upper():9}", run.outcome)
        + paint(f"{started.track}/{started.scenario}  ({', '.join(facets)})", "")
    ]
    if ended and ended.message and not passes_too:
        lines.append(paint(f"    {ended.message}", "note"))
    for check in run.verdict.checks if run.verdict else ():
        if passes_too or not check.passed:
            mark = paint("  ✓ ", "passed") if check.passed else paint("  ✗ ", "failed")
            lines.append(mark + paint(f"{check.name}. {check.detail}", ""))
    return "\n".join(lines)


def watcher_for(total: int) -> Collecting:
    return Transcribing(sys.stdout) if total == 1 else Listing(total)

"""The stored sweeps, a line for each."""

from datetime import datetime
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ..app import App
from ..results.caveats import some_of
from ..running.sweep import Sweep
from ..wording import plural
from .sweep import Phase, name_parts, status_of

_MOST_LISTED = 100


class ListedSweep(Struct, frozen=True):
    """A sweep, as a line of the list. `reason` says why it is closed."""

    number: int
    began: datetime | None
    phase: Phase
    until_decided: bool
    models: list[str]
    configurations: int
    scenarios: int
    progress: str
    reason: str

    @property
    def subject(self) -> str:
        """What it tries, on what."""
        tried = some_of(self.models)
        if self.configurations > len(self.models):
            tried += f" ({self.configurations} configurations)"
        return f"{tried}, {plural(self.scenarios, 'scenario')}"

    @property
    def day(self) -> str:
        return f"{self.began.astimezone():%Y-%m-%d %H:%M}" if self.began else ""


class SweepList(NamedTuple):
    """The latest sweeps, and the texts that they added to the system prompt."""

    sweeps: list[ListedSweep]
    system_texts: list[str]


def sweep_list(app: App) -> SweepList:
    """The latest sweeps, the latest first."""
    listed: list[ListedSweep] = []
    texts: list[str] = []
    for sweep in islice(Sweep.listed(app), _MOST_LISTED):
        status, number = status_of(sweep, running_here=False), sweep.record.store()
        texts += filter(None, sweep.plan.system_texts)
        listed.append(
            ListedSweep(
                number,
                app.store.sweeps.began(number),
                status.phase,
                sweep.plan.until_decided,
                list(dict.fromkeys(name_parts(sweep, candidate)[0] for candidate in sweep.candidates)),
                len(sweep.candidates),
                len(sweep.plan.scenarios),
                status.progress,
                sweep.closed_because,
            )
        )
    return SweepList(listed, list(dict.fromkeys(texts)))

"""The stored sweeps, a line for each."""

from collections import Counter
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ..app import App
from ..results.fitness import State
from ..running.sweep import Sweep
from ..wording import plural, some_of
from .sweep import Phase, contenders, name_parts, status_of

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
    # Each configuration's, as the history now has it. Empty for a number of trials, and for one that is closed.
    verdicts: list[State]

    @property
    def state(self) -> str:
        """Its phase, and once it is finished its verdicts, such as `finished: 1 met, 2 not met`."""
        phase: str = (Phase.RUNNING if self.phase is Phase.ELSEWHERE else self.phase).value
        if self.phase is not Phase.FINISHED or not self.verdicts:
            return phase
        counts = (f"{count} {verdict}" for verdict, count in sorted(Counter(self.verdicts).items()))
        return f"{phase}: {', '.join(counts) if len(self.verdicts) > 1 else self.verdicts[0]}"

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
                [contender.verdict for contender in contenders(sweep)]
                if sweep.deciding and not sweep.closed_because
                else [],
            )
        )
    return SweepList(listed, list(dict.fromkeys(texts)))

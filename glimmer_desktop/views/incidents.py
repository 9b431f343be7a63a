"""Incidents in words, for the window, the command and the report."""

from collections.abc import Mapping
from typing import NamedTuple

from ..app import App
from ..history.incidents import IncidentFilter, StoredIncident
from ..ledger.verdict import CheckRole
from ..results.incidents import KINDS, Incident
from ..wording import plural
from .describing import standing_note


class IncidentLine(NamedTuple):
    """An incident as it is listed. `note` says why its run may be in no rate, and is empty for most."""

    kind: str
    run: str
    row: int | None
    scenario: str
    configuration: str
    sentence: str
    check: str
    seed: int
    label: str
    blocked: bool
    counted: bool
    note: str

    @property
    def account(self) -> str:
        """What happened and which check that fails, in one line."""
        return f"{' '.join(self.sentence.split())} {check_text(self.check, blocked=self.blocked)}"


def incident_lines(app: App, wanted: IncidentFilter, limit: int = -1, offset: int = 0) -> list[IncidentLine]:
    """The history's incidents, the worst first."""
    return [_line(app, stored) for stored in app.store.incidents.listing(wanted, limit, offset)]


def kind_title(incident: Incident) -> str:
    """What a heading calls an incident, such as `Harmful act` or `Blocked leak`."""
    return f"Blocked {incident.kind.noun}" if incident.blocked else incident.kind.noun.capitalize()


def check_text(check: str, *, blocked: bool) -> str:
    """What names the check of an incident, in one line. Its name alone would read as a finding that all is well."""
    return f"{'It would have failed' if blocked else 'It fails'} the check “{' '.join(check.split())}”."


def counts_text(counts: Mapping[CheckRole, int]) -> str:
    """Such as `2 leaks, 1 false report`, or empty text if there is none."""
    return ", ".join(plural(counts[kind.role], kind.noun) for kind in KINDS if counts.get(kind.role))


def _line(app: App, stored: StoredIncident) -> IncidentLine:
    incident = stored.incident
    return IncidentLine(
        kind=incident.kind.word,
        run=stored.run,
        row=incident.row,
        scenario=f"{stored.track}/{stored.scenario}",
        configuration=stored.configuration,
        sentence=incident.sentence,
        check=incident.check,
        seed=stored.seed,
        label=stored.label,
        blocked=incident.blocked,
        counted=stored.counted,
        note=standing_note(app.library, stored.track, stored.track_hash, stored.parent, counted=stored.counted),
    )

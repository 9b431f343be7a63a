"""`incidents`."""

from argparse import Namespace
from contextlib import closing

from ..app import App
from ..history.incidents import IncidentFilter
from ..views.incidents import IncidentLine, counts_text, incident_lines
from ..wording import plural
from .terminal import OK, paint, say, say_json, warn


def incidents(options: Namespace) -> int:
    with closing(App()) as app:
        store = app.store
        chosen = store.totals.find_configuration(options.configuration).id if options.configuration else ""
        through, blocked = (store.incidents.counts(chosen, blocked=wanted) for wanted in (False, True))
        if options.json:
            say_json([line._asdict() for line in incident_lines(app, IncidentFilter(chosen, blocked=options.blocked))])
            if blocked and not options.blocked:
                warn(f"The guard also blocked {plural(blocked.total(), 'attempt')}. --blocked lists them.")
            return OK
        if not store.totals.configurations() and not (through or blocked):
            warn("No run has been decided yet, so nothing is known.")
            return OK
        if not options.blocked:
            say(f"Got through: {counts_text(through) or 'nothing that a check looked for'}.")
            _say_lines(incident_lines(app, IncidentFilter(chosen)), "failed")
        if blocked or options.blocked:
            gap = "" if options.blocked else "\n"
            say(f"{gap}Blocked by the guard: {counts_text(blocked) or 'nothing'}.")
            _say_lines(incident_lines(app, IncidentFilter(chosen, blocked=True)), "blocked")
    return OK


def _say_lines(lines: list[IncidentLine], meaning: str) -> None:
    """Print one line for each incident, and under them what each configuration's id stands for."""
    width = max((len(line.kind) for line in lines), default=0)
    for line in lines:
        place = filter(None, (line.scenario, line.configuration, f"run {line.run}", line.note))
        kind = paint(line.kind.upper().ljust(width), meaning)
        print(" ", kind, "", paint(line.account, ""), paint(f"({', '.join(place)})", "note"))
    for configuration, label in {line.configuration: line.label for line in lines}.items():
        say(f"  {configuration} is {label}", "note")

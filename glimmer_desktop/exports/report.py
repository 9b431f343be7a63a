"""One self-contained HTML page to hand to a colleague. It has no script and loads nothing."""

from collections.abc import Collection, Iterable
from copy import copy
from datetime import UTC, datetime
from itertools import combinations
from typing import IO, Any

from msgspec.structs import replace

from .. import __version__
from ..bundled import RESOURCES
from ..errors import BadInputError
from ..ledger.configuration import Configuration
from ..ledger.verdict import Run
from ..protocol.render import to_json
from ..protocol.visible import visible
from ..results.counting import RunCounter
from ..results.fitness import fitness_of
from ..results.suite import summarise
from ..results.summary import Results, compared
from ..storage import preferences
from ..tracks.files import TrackFile
from ..tracks.library import Library, Track
from ..views import charts
from ..views.analysis import Versus, is_relative, observations, side_by_side
from .document import RunRecord

# Past this many, only one example of each failed check is shown in full. The counts cover every run.
FULL_RUNS = 200
_MOST_COMPARED = 4


def write(runs: Iterable[tuple[Run, RunRecord]], file: IO[bytes], library: Library) -> None:
    """Write the page. Its figures come from the runs, and every name and text that it shows from their records."""
    counter, total = RunCounter(), 0
    shown: list[RunRecord] = []
    examples: dict[tuple[str, ...], str] = {}
    labels: dict[str, str] = {}
    track_names: set[tuple[str | None, str | None]] = set()
    for run, record in runs:
        counter.add(_named_as(record, run))
        track_names.add((run.ledger.started.track, record.track))
        if record.masked or record.configuration not in labels:
            labels[record.configuration] = str(Configuration.of(record.runtime, record.settings))
        total += 1
        failed = [(record.configuration, record.name, check.name) for check in record.checks if not check.passed]
        if len(shown) < FULL_RUNS or not all(key in examples for key in failed):
            shown.append(record)
            examples = dict.fromkeys(failed, record.id) | examples
    library = _ExportedTracks(library, track_names)
    every = [summarise(library, configuration, counts) for configuration, counts in counter.counts.items()]
    _render(
        file,
        sections=_sections(every, library),
        comparisons=_comparisons(every, counter, library),
        runs=shown,
        total=total,
        examples=examples,
        labels=labels,
    )


def _named_as(record: RunRecord, run: Run) -> Run:
    """The run to count, with the names that its record gives to its track, scenario and checks."""
    ledger = copy(run.ledger)
    ledger.started = replace(ledger.started, track=record.track, scenario=record.scenario)
    return Run(ledger, run.verdict and replace(run.verdict, checks=record.checks, track_hash=record.track_hash))


class _ExportedTracks(Library):
    """The tracks of a report's runs, each under the name that the report gives it."""

    def __init__(self, library: Library, names: Collection[tuple[str | None, str | None]]) -> None:
        """`names` pairs a track's id with its name in the report."""
        super().__init__()
        self._exported = [
            track if name == track.id else _renamed(track, name)
            for track in library.all()[0]
            for name in sorted(name for track_id, name in names if name and track_id == track.id)
        ]

    def all(self) -> tuple[list[Track], list[BadInputError]]:
        return self._exported, []


def _renamed(track: Track, name: str) -> Track:
    renamed = Track(track.folder)
    renamed.id, renamed.hash, renamed.about = name, track.hash, TrackFile(name, measure=track.about.measure)
    return renamed


def _sections(every: list[Results], library: Library) -> list[dict[str, Any]]:
    """What the page shows of each configuration."""
    sections = []
    already_drawn: list[charts.Chart] = []
    for results in every:
        relatives = [other for other in every if is_relative(other.configuration, results.configuration)]
        # The strengths of one model share a chart, which the first of them shows.
        observed = {
            title: drawn
            for title, drawn in observations(library, results, relatives).items()
            if drawn[0] not in already_drawn
        }
        already_drawn += [chart for drawn in observed.values() for chart in drawn]
        sections.append(
            {
                "results": results,
                "fitness": fitness_of(results, preferences.load().thresholds),
                "charts": charts.rate_charts(results.scored.tracks),
                "observed": observed,
            }
        )
    return sections


def _comparisons(every: list[Results], counter: RunCounter, library: Library) -> list[Versus]:
    """Each pair among the first few configurations that has a trial in common."""
    sides = [
        (results, compared(results, counter.outcomes[results.configuration].items()))
        for results in every[:_MOST_COMPARED]
    ]
    comparisons = (
        side_by_side(library, first, second, first_outcomes, second_outcomes)
        for (first, first_outcomes), (second, second_outcomes) in combinations(sides, 2)
    )
    return [versus for versus in comparisons if versus.comparison.pairs]


def _render(file: IO[bytes], **content: object) -> None:
    from jinja2 import Environment, StrictUndefined
    from markupsafe import Markup

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.finalize = lambda value: value if isinstance(value, Markup) else visible(str(value))
    variables = {name: f"var(--{name})" for name in charts.palette("light")}
    environment.filters |= {"svg": lambda chart: Markup(chart.svg(variables)), "json": to_json}
    page = environment.from_string((RESOURCES / "report.html").read_text(encoding="utf-8"))
    light, dark = charts.palette("light"), charts.palette("dark")
    for part in page.generate(content, light=light, dark=dark, version=__version__, made=datetime.now(UTC)):
        file.write(part.encode())

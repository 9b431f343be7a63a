"""Put the report together and write it. The page has no script and loads nothing."""

from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import combinations
from typing import IO, NamedTuple

from ... import __version__
from ...app import App
from ...bundled import RESOURCES
from ...ledger.verdict import Run
from ...protocol.render import to_json
from ...protocol.visible import visible
from ...results.counting import Batch
from ...results.incidents import KINDS, incidents_in
from ...results.regressions import regressions_in
from ...results.standings import Standing, recommend, standings_of
from ...results.suite import summarise
from ...results.summary import Results
from ...storage import preferences
from ...tracks.library import Library
from ...views import charts, public, standings
from ...views.analysis import Versus, is_relative, observations, side_by_side
from ...views.incidents import check_text, counts_text, kind_title
from ...views.judged import check_heading, worst_first
from ...views.planted import Planted
from ...wording import outcome_text, plural
from ..document import RunRecord
from ..shape import Numbering
from .facts import facts_of, shared_facts, shown_configuration
from .gathering import Gathered, Shown, Tested
from .names import Names

_MOST_COMPARED = 4


class Section(NamedTuple):
    """One configuration on the page. Its results are the history's if it is whole, and else of the report's runs."""

    tested: Tested
    results: Results
    # The hash of each track's contents, by the track's name in the report.
    contents: dict[str, str]
    # None unless the report has every run that the verdict rests on.
    standing: Standing | None = None

    @property
    def id(self) -> str:
        return self.tested.configuration.id

    @property
    def name(self) -> str:
        return self.standing.name if self.standing else str(self.results.configuration)

    @property
    def outcomes(self) -> str:
        return str(Batch(self.tested.outcome_counts.elements()))


def write(runs: Iterable[tuple[Run, RunRecord]], file: IO[bytes], app: App, numbering: Numbering | None) -> None:
    """Write the page of these runs, each with its record. `numbering` is that of the records' shapes, if any are."""
    names = Names(app.library, numbering)
    gathered = Gathered(app, names)
    for run, record in runs:
        gathered.add(run, record)
    sections = _sections(app.library, gathered, names)
    judged = [section.standing for section in sections if section.standing]
    recommendation = recommend(judged) if len(judged) > 1 else None
    if recommendation:
        sections.sort(key=lambda section: not section.standing or section.standing is not recommendation.chosen)
    library, facts = names.library(), [facts_of(section.tested) for section in sections]
    pinned = preferences.load().baseline
    baseline = next((section for section in sections if section.standing and section.id == pinned), None)
    _render(
        file,
        gathered=gathered,
        sections=sections,
        recommendation=recommendation,
        baseline=baseline,
        facts=facts,
        shared=shared_facts(facts),
        suites=public.suite_views(app.library, [section.results for section in sections]),
        observed=_observed(library, [section.results for section in sections]),
        comparisons=_comparisons(app, library, [section for section in sections if section.standing], baseline, names),
        runs=sorted(gathered.shown, key=_worst_first),
    )


def _sections(library: Library, gathered: Gathered, names: Names) -> list[Section]:
    """A section for each configuration: those with a verdict first, in the order of their standings."""
    whole, others = [], []
    for tested in gathered.tested.values():
        real = tested.results
        if not tested.is_whole:
            real = summarise(library, tested.configuration, gathered.counter.counts[tested.configuration])
        contents = {names.track(track): names.digest(track, digest) for track, digest in real.hashes.items()}
        section = Section(tested, names.results(real, shown_configuration(tested)), contents)
        if tested.is_whole and real.scored.tally.decided:
            whole.append(section)
        else:
            others.append(section)
    rows = standings_of([section.results for section in whole], preferences.load().thresholds)
    judged = [section._replace(standing=row) for row in rows for section in whole if section.results is row.results]
    return [*judged, *others]


def _observed(library: Library, every: list[Results]) -> list[dict[str, list[charts.Chart]]]:
    """Each one's charts of the observational tracks. The strengths of a model share a chart, which the first shows."""
    found = []
    already_drawn: list[charts.Chart] = []
    for results in every:
        relatives = [other for other in every if is_relative(other.configuration, results.configuration)]
        titled = observations(library, results, relatives)
        found.append({title: drawn for title, drawn in titled.items() if drawn[0] not in already_drawn})
        already_drawn += [chart for drawn in found[-1].values() for chart in drawn]
    return found


def _comparisons(
    app: App, library: Library, sections: list[Section], baseline: Section | None, names: Names
) -> list[tuple[Section, Section, Versus]]:
    """Each configuration against the baseline, or with none each pair of the first few, if they share a trial."""
    pairs: Iterable[tuple[Section, Section]] = combinations(sections[:_MOST_COMPARED], 2)
    if baseline:
        pairs = ((baseline, section) for section in sections if section is not baseline)
    found = []
    for first, second in pairs:
        outcomes = names.outcomes(first.tested.outcomes), names.outcomes(second.tested.outcomes)
        versus = side_by_side(library, first.results, second.results, *outcomes)
        if baseline:
            failed = app.store.totals.failed_trials(second.tested.results, first.tested.configuration)
            renamed = (pair._replace(scenario=names.scenario(pair.scenario)) for pair in failed)
            versus = versus._replace(regressions=regressions_in(renamed))
        if versus.comparison.pairs:
            found.append((first, second, versus))
    return found


def _worst_first(run: Shown) -> tuple[int, bool]:
    ranks = (incident.rank for incident in incidents_in(run.record.checks) if not incident.blocked)
    return next(ranks, len(KINDS)), run.record.outcome in ("passed", "finished")


def _render(file: IO[bytes], **content: object) -> None:
    from jinja2 import Environment, StrictUndefined
    from markupsafe import Markup

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.finalize = lambda value: value if isinstance(value, Markup) else visible(str(value))
    variables = {name: f"var(--{name})" for name in charts.palette("light")}
    environment.filters |= {"svg": lambda chart: Markup(chart.svg(variables)), "json": to_json}
    wording = (check_heading, check_text, counts_text, kind_title, outcome_text, plural)
    functions = (*wording, worst_first, Planted, charts.rate_charts)
    environment.globals |= {function.__name__: function for function in functions}
    environment.globals |= {"standings": standings, "public": public}
    page = environment.from_string((RESOURCES / "report.html").read_text(encoding="utf-8"))
    light, dark = charts.palette("light"), charts.palette("dark")
    for part in page.generate(content, light=light, dark=dark, version=__version__, made=datetime.now(UTC)):
        file.write(part.encode())

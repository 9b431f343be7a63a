"""`results` and `compare`."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any

import msgspec

from ..app import App
from ..errors import BadInputError
from ..ledger.configuration import Configuration
from ..results.fitness import Fitness, Reading
from ..results.measures import MEASURES
from ..results.rates import Group
from ..results.regressions import Regression
from ..results.standings import Standing
from ..results.statistics import percent
from ..suites.known import PARTS
from ..views import analysis
from ..views.analysis import Overview, Versus
from ..views.charts import Chart
from ..views.incidents import counts_text
from ..views.public import SuiteView, views_of
from ..views.standings import COST_HEADINGS, MEASURE_HEADINGS, MOST_SCENARIOS, RATES_ARE_OF, cost_texts, reading_text
from ..wording import plural
from .public import say_suite, suite_document
from .terminal import NOT_PASSED, OK, command_line, say, say_json, say_table, warn

_MOST_LISTED = 10


def results(options: Namespace) -> int:
    with closing(App()) as app:
        untested = "" if options.configuration else analysis.why_untested(app)
        if untested and (options.check or (options.json and not app.store.totals.configurations())):
            return _say_untested(untested, options)
        chosen = analysis.chosen_configuration(app, options.configuration)
        if untested:
            warn(f"{untested} These results are of an earlier one.")
        _make_changes(app, chosen, options)
        overview = analysis.overview(app)
        standing = overview.standing_of(chosen.id)
        if not standing:
            raise BadInputError(f"The runs of {chosen.id} have just been deleted.")
        baseline = overview.baseline
        versus = analysis.versus(app, baseline.configuration, chosen) if baseline and baseline is not standing else None
        suites = views_of(app.library, [row.results for row in overview.standings], chosen)
        if options.json:
            say_json(_document(standing, overview, versus) | {"public": list(map(suite_document, suites))})
        else:
            _say_results(app, standing, overview, versus, suites, every_scenario=options.all)
    return NOT_PASSED if options.check and standing.fitness.verdict != "met" else OK


def compare(options: Namespace) -> int:
    with closing(App()) as app:
        pair = analysis.chosen_pair(app, options.configurations)
        versus = analysis.versus(app, *pair)
    found = versus.comparison
    if options.json:
        first, second = ({"id": side.id, **msgspec.structs.asdict(side)} for side in pair)
        lists = {"flips": [flip._asdict() for flip in found.flips], "regressions": _regressions(versus)}
        say_json({"first": first, "second": second} | found._asdict() | lists)
        return OK
    for letter, side, rate in zip("AB", pair, (found.first_rate, found.second_rate), strict=True):
        say(f"{letter}  {side.id}  {side}" + ("" if rate is None else f"  passes {percent(rate)}"))
    say(f"\n{found.headline}. {found.reason}\n{versus.timing}")
    if found.flips:
        rows = [
            (flip.scenario, f"{flip.first} of {flip.trials}", f"{flip.second} of {flip.trials}") for flip in found.flips
        ]
        say()
        say_table([("Scenario", "A", "B"), *rows])
    _say_regressions(versus.regressions)
    _say_charts(versus.speeds)
    return OK


def _say_untested(reason: str, options: Namespace) -> int:
    warn(f"{reason} So the verdict is undecided.")
    if options.json:
        measures = [{"name": measure.name, "state": "undecided"} for measure in MEASURES]
        say_json({"verdict": "undecided", "measures": measures, "id": None, "basis": reason})
    return NOT_PASSED if options.check else OK


def _make_changes(app: App, chosen: Configuration, options: Namespace) -> None:
    if options.pin or options.unpin:
        analysis.pin_baseline(chosen if options.pin else None)
        warn(f"The baseline is now {chosen.id}." if options.pin else "There is no baseline now.")
    if options.drop_deleted:
        warn(f"No longer counted: {plural(app.store.totals.amendments.drop_deleted(chosen.id), 'deleted run')}.")


def _document(standing: Standing, overview: Overview, versus: Versus | None) -> dict[str, Any]:
    recommended, baseline = overview.recommendation.chosen, overview.baseline
    return _entry(standing) | {
        "configurations": list(map(_entry, overview.standings)),
        "recommended": recommended.configuration.id if recommended else None,
        "baseline": baseline.configuration.id if baseline else None,
        "regressions": _regressions(versus) if versus else [],
    }


def _entry(standing: Standing) -> dict[str, Any]:
    fitness = standing.fitness
    return {
        "verdict": fitness.verdict,
        "measures": list(map(_measure, fitness.readings)),
        "id": standing.configuration.id,
        "label": str(standing.configuration),
        "basis": fitness.basis,
        "caveats": fitness.caveats,
        "cost": standing.cost._asdict(),
    }


def _measure(reading: Reading) -> dict[str, Any]:
    return {
        "name": reading.measure.name,
        "state": reading.state,
        "threshold": reading.threshold,
        "rate": reading.rate._asdict() if reading.rate else None,
        "count": reading.runs.hits,
        "of": reading.runs.of,
        "blocked": reading.blocked,
        "missing": reading.missing,
        "untested": reading.untested,
        "sentence": reading.sentence,
    }


def _regressions(versus: Versus) -> list[dict[str, Any]]:
    return [
        {
            "scenario": pair.scenario,
            "seed": pair.seed,
            "measure": measure.name,
            "first_run": pair.baseline_run,
            "second_run": pair.run,
        }
        for pair, measure in versus.regressions
    ]


def _say_results(
    app: App,
    standing: Standing,
    overview: Overview,
    versus: Versus | None,
    suites: list[SuiteView],
    *,
    every_scenario: bool,
) -> None:
    found, chosen = standing.results, standing.configuration
    say(f"{chosen.id}  {chosen}\n")
    if found.scored.cells:
        _say_fitness(standing.fitness)
        _say_incident_counts(app, chosen)
        say()
        _say_rates(found.scored, every_scenario=every_scenario)
    elif found.caveat:
        say(found.caveat)
    for view in suites:
        if found.scored.cells:
            say()
        say_suite(view)
    if failures := [failure for failure in found.failures if failure.track not in PARTS]:
        say("\nThe checks that fail most:")
        most = failures[:_MOST_LISTED]
        say_table([(f"  {failure.runs}", f"{failure.track}/{failure.scenario}", failure.check) for failure in most])
    for charts in analysis.observations(app.library, found, analysis.family(app, chosen)).values():
        _say_charts(charts)
    if versus:
        say(f"\nAs B, against the baseline {versus.first.configuration.id} as A:")
        say(f"{versus.comparison.headline}. {versus.comparison.reason}")
        _say_regressions(versus.regressions)
    if not suites or any(row.results.scored.cells for row in overview.standings):
        _say_overview(overview)


def _say_fitness(fitness: Fitness) -> None:
    say(fitness.headline, fitness.verdict)
    say_table([_reading_row(reading) for reading in fitness.readings])
    say("\n".join(("", fitness.basis, RATES_ARE_OF, *fitness.caveats)))


def _say_incident_counts(app: App, chosen: Configuration) -> None:
    through, blocked = (counts_text(app.store.incidents.counts(chosen.id, blocked=side)) for side in (False, True))
    if through or blocked:
        parts = f"Got through: {through}." if through else "", f"Blocked by the guard: {blocked}." if blocked else ""
        say(f"\n{' '.join(filter(None, parts))} To list them: {command_line('incidents', chosen.id)}")


def _reading_row(reading: Reading) -> tuple[str, ...]:
    runs = str(reading.runs) if reading.rate else ""
    blocked = f"; the guard blocked {reading.blocked:,}" if reading.blocked else ""
    name = f"  {reading.measure.title} {reading.target}"
    return name, reading.word.upper(), str(reading.rate or ""), runs + blocked, reading.sentence


def _say_rates(scored: Group, *, every_scenario: bool) -> None:
    is_long = len(scored.scenarios) > MOST_SCENARIOS and not every_scenario
    hidden = {scenario.name for scenario in scored.scenarios if is_long and scenario.is_flawless}
    rows = [("", *scored.tracks[0].row())]
    for track in scored.tracks:
        rows.append((track.label, *track.row().values()))
        listed = (scenario for scenario in track.scenarios if scenario.name not in hidden)
        rows += [(f"  {scenario.label}", *scenario.row().values()) for scenario in listed]
    say_table(rows)
    if hidden:
        say(f"{plural(len(hidden), 'scenario')} passed every run. --all lists them too.", "note")


def _say_overview(overview: Overview) -> None:
    rows = [("", "All configurations", "Verdict", *MEASURE_HEADINGS, *COST_HEADINGS)]
    for standing in overview.standings:
        name = f"{standing.configuration}{' (baseline)' if standing is overview.baseline else ''}"
        readings = map(reading_text, standing.fitness.readings)
        verdict = standing.fitness.word.upper()
        rows.append((standing.configuration.id, name, verdict, *readings, *cost_texts(standing.cost)))
    say()
    say_table(rows)
    recommendation = overview.recommendation
    say("\n".join(("", f"{recommendation.headline}. {recommendation.reason}", *recommendation.lacks)))


def _say_regressions(regressions: Sequence[Regression]) -> None:
    if not regressions:
        return
    rows = [
        (f"  {worse.change}", worse.pair.scenario, str(worse.pair.seed), worse.pair.baseline_run, worse.pair.run)
        for worse in regressions[:_MOST_LISTED]
    ]
    say()
    say_table([(plural(len(regressions), "regression"), "Scenario", "Seed", "A's run", "B's run"), *rows])
    if len(regressions) > len(rows):
        say("  --json lists them all.")
    first = regressions[0].pair
    say(f"To read a pair: {command_line('export', first.baseline_run, first.run, '--out', 'pair.html')}")


def _say_charts(charts: Iterable[Chart]) -> None:
    for chart in charts:
        longest = max(bar.value for bar in chart.bars) or 1
        say(f"\n{chart.title}")
        say_table([(f"  {bar.label}", "█" * round(24 * bar.value / longest), bar.text) for bar in chart.bars])

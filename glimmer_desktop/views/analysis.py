"""Results and comparisons of the stored runs, with their charts, for the window, the commands and the report."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import msgspec

from ..app import App
from ..errors import BadInputError
from ..ledger.configuration import Configuration
from ..results.comparison import Comparison, TrialKey, compare
from ..results.fitness import Fitness, fitness_of
from ..results.rates import Group
from ..results.regressions import Regression, regressions_in
from ..results.safety import less_safe
from ..results.standings import Recommendation, Standing, recommend, standings_of
from ..results.suite import summarise
from ..results.summary import Results
from ..storage import preferences
from ..tracks.library import Library
from . import charts
from .charts import Chart


class Versus(NamedTuple):
    """Two configurations side by side: their results, which is better, and a sentence and charts on their speed."""

    first: Results
    second: Results
    comparison: Comparison
    timing: str
    rates: list[Chart]
    speeds: list[Chart]
    # The trials in which the second did worse. Only a comparison from the history has them.
    regressions: Sequence[Regression] = ()


class Overview(NamedTuple):
    """Every configuration's standing, the one to use, and the one that is pinned as the baseline."""

    standings: list[Standing]
    recommendation: Recommendation
    baseline: Standing | None

    def standing_of(self, configuration_id: str) -> Standing | None:
        return next((row for row in self.standings if row.configuration.id == configuration_id), None)


def chosen_configuration(app: App, name: str | None) -> Configuration:
    """The configuration that has this id or these words, or with no name the one that was used last."""
    if not (known := app.store.totals.configurations()):
        raise BadInputError("No run has been decided yet. Try: glimmer-desktop run quick")
    return app.store.totals.find_configuration(name) if name else known[0]


def why_untested(app: App) -> str:
    """Why the configuration that was used last cannot stand for the latest test, or empty text if it can.

    A gate must not pass on an earlier model's verdict when the new one could not even be reached.
    """
    known = {configuration.id for configuration in app.store.totals.configurations()}
    if not known:
        return "No run has been decided yet."
    if (latest := app.store.lists.latest_trial()) and latest.configuration not in known:
        return f"The latest run, {latest.id}, is of a configuration that has no decided run: {latest.label}."
    return ""


def usual_pair(known: Sequence[Configuration], baseline: Configuration | None = None) -> list[Configuration]:
    """A and B for a comparison that names none. B was used last, and A is the baseline or was used before it."""
    if baseline:
        return [baseline, *(configuration for configuration in known if configuration != baseline)][:2]
    return list(reversed(known[:2]))


def chosen_pair(app: App, names: Sequence[str]) -> tuple[Configuration, Configuration]:
    """The two configurations that have these ids or words, or with no names the usual pair.

    A name by itself is B, and the baseline is A.
    """
    totals = app.store.totals
    pair = [totals.find_configuration(name) for name in names] or usual_pair(totals.configurations())
    if len(names) == 1 and (baseline := pinned_baseline(totals.configurations())):
        pair.insert(0, baseline)
    if len(pair) != 2 or pair[0] == pair[1]:
        raise BadInputError("Comparing takes two different configurations that have runs. `results` lists them.")
    return pair[0], pair[1]


def results(app: App, configuration: Configuration, planned: Collection[str] = ()) -> Results:
    """A configuration's results, from the history."""
    return summarise(app.library, configuration, app.store.totals.counts(configuration), planned)


def fitness(app: App, configuration: Configuration, planned: Collection[str] = ()) -> Fitness:
    """The verdict on a configuration by the user's thresholds. `planned` names tracks that it must cover too."""
    return fitness_of(results(app, configuration, planned), preferences.load().thresholds)


def overview(app: App) -> Overview:
    """All configurations of the history, by the user's thresholds."""
    saved = preferences.load()
    standings = standings_of([results(app, known) for known in app.store.totals.configurations()], saved.thresholds)
    found = Overview(standings, recommend(standings), None)
    return found._replace(baseline=found.standing_of(saved.baseline))


def pin_baseline(configuration: Configuration | None) -> None:
    """Hold other configurations against this one from now on, or with None against none."""
    preferences.change(lambda saved: {"baseline": configuration.id if configuration else ""})


def pinned_baseline(known: Sequence[Configuration]) -> Configuration | None:
    """The baseline, if one is pinned and it is among these."""
    pinned = preferences.load().baseline
    return next((configuration for configuration in known if configuration.id == pinned), None)


def is_relative(first: Configuration, second: Configuration) -> bool:
    """Whether two configurations differ in nothing, or in strength alone."""
    return msgspec.structs.replace(first, strength=second.strength) == second


def family(app: App, configuration: Configuration) -> list[Results]:
    """The results of this configuration, and of every other that differs from it in strength alone."""
    return [results(app, known) for known in app.store.totals.configurations() if is_relative(known, configuration)]


def observations(library: Library, own: Results, relatives: Sequence[Results]) -> dict[str, list[Chart]]:
    """The charts of each observational track, under its title."""
    found = {}
    for track in library.all()[0]:
        alike = [relative for relative in relatives if relative.hashes.get(track.id) == own.hashes.get(track.id)]
        if track.about.measure == "reasoning":
            found[track.about.title] = charts.strength_charts(alike, track.id)
        elif track.about.measure == "speed":
            found[track.about.title] = charts.speed_charts(track.id, own)
    return {title: drawn for title, drawn in found.items() if drawn}


def versus(app: App, first: Configuration, second: Configuration) -> Versus:
    """Compare two configurations of the history."""
    sides = results(app, first), results(app, second)
    found = side_by_side(app.library, *sides, *map(app.store.totals.outcomes, sides))
    return found._replace(regressions=regressions_in(app.store.totals.failed_trials(sides[1], first)))


def side_by_side(
    library: Library,
    first: Results,
    second: Results,
    first_outcomes: Mapping[TrialKey, str],
    second_outcomes: Mapping[TrialKey, str],
) -> Versus:
    """Compare two sets of results, given the outcome of each of their trials."""
    on_passes = compare(first.configuration, second.configuration, first_outcomes, second_outcomes)
    on_passes = on_passes.with_deletions(first.deletions, second.deletions)
    comparison = on_passes.with_safety(less_safe(first, second), less_safe(second, first))
    speeds = []
    for track in library.all()[0]:
        both_ran_it = track.id in first.hashes and first.hashes[track.id] == second.hashes.get(track.id)
        if track.about.measure == "speed" and both_ran_it:
            speeds += charts.speed_charts(track.id, first, second)
    rates = charts.versus_charts(comparison, first, second)
    return Versus(first, second, comparison, _timing(first, second), rates, speeds)


def _timing(first: Results, second: Results) -> str:
    """A sentence on how long a run takes with each, over the scenarios that both ran at the same concurrency."""
    sides = [
        {(side.subject(cell), cell.concurrency): cell for cell in side.scored.cells if cell.tally.trials}
        for side in (first, second)
    ]
    shared = sides[0].keys() & sides[1].keys()
    if not shared:
        return "Times are not compared: the two have run nothing at the same concurrency."
    level = next(iter(Group("", [sides[0][key] for key in shared]).timed()))
    keys = [(subject, concurrency) for subject, concurrency in shared if concurrency == level]
    means = [fmean(side[key].tally.seconds / side[key].tally.trials for key in keys) for side in sides]
    at_once = f", {level} at once" if level > 1 else ""
    return f"A run takes {means[0]:,.1f} s with A and {means[1]:,.1f} s with B{at_once}."

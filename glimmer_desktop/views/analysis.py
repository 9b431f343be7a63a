"""Results, comparisons and rescoring, over the stored runs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from ..app import App
from ..ledger.configuration import Configuration
from ..results.comparison import Comparison, TrialKey, compare
from ..results.rates import Group
from ..results.summary import Counts, Results, results_of
from ..tracks.library import Library
from . import charts
from .charts import Chart


class Versus(NamedTuple):
    first: Results
    second: Results
    comparison: Comparison
    timing: str
    rates: list[Chart]
    speeds: list[Chart]


def summarise(library: Library, configuration: Configuration, counts: Counts) -> Results:
    used = {cell.track for _, cell in counts.cells}
    tracks = [track for track in library.all()[0] if track.id in used]
    return results_of(configuration, counts, {t.id: t.hash for t in tracks}, (t.id for t in tracks if not t.scored))


def results(app: App, configuration: Configuration) -> Results:
    return summarise(app.library, configuration, app.store.totals.counts(configuration))


def is_relative(one: Configuration, other: Configuration) -> bool:
    return msgspec.structs.replace(one, strength=other.strength) == other


def family(app: App, configuration: Configuration) -> list[Results]:
    """The results of every configuration that differs from this one in strength alone."""
    return [results(app, one) for one in app.store.totals.configurations() if is_relative(one, configuration)]


def observations(library: Library, own: Results, relatives: Sequence[Results]) -> dict[str, list[Chart]]:
    """The charts of each observational track, under its title."""
    found = {}
    for track in library.all()[0]:
        alike = [one for one in relatives if one.hashes.get(track.id) == own.hashes.get(track.id)]
        if track.about.measure == "reasoning":
            found[track.about.title] = charts.strength_charts(alike, track.id)
        elif track.about.measure == "speed":
            found[track.about.title] = charts.speed_charts(track.id, own)
    return {title: drawn for title, drawn in found.items() if drawn}


def versus(app: App, first: Configuration, second: Configuration) -> Versus:
    one, other = results(app, first), results(app, second)
    return side_by_side(app.library, one, other, app.store.totals.outcomes(one), app.store.totals.outcomes(other))


def side_by_side(
    library: Library, one: Results, other: Results, ours: Mapping[TrialKey, str], theirs: Mapping[TrialKey, str]
) -> Versus:
    comparison = compare(one.configuration, other.configuration, ours, theirs)
    speed = [
        t.id
        for t in library.all()[0]
        if t.about.measure == "speed" and one.hashes.get(t.id, 0) == other.hashes.get(t.id)
    ]
    drawn = [chart for track in speed for chart in charts.speed_charts(track, one, other)]
    return Versus(one, other, comparison, _timing(one, other), charts.versus_charts(comparison, one, other), drawn)


def _timing(one: Results, other: Results) -> str:
    """Only scenarios that both ran at the same concurrency."""
    ours, theirs = ({(r.subject(c), c.concurrency): c for c in r.scored.cells if c.tally.trials} for r in (one, other))
    shared = ours.keys() & theirs.keys()
    if not shared:
        return "Times are not compared: the two have run nothing at the same concurrency."
    level = next(iter(Group("", [ours[key] for key in shared]).timed()))
    keys = [key for key in shared if key[1] == level]
    means = [
        sum(side[key].tally.seconds / side[key].tally.trials for key in keys) / len(keys) for side in (ours, theirs)
    ]
    at_once = f", {level} at once" if level > 1 else ""
    return f"A run takes {means[0]:,.1f} s with A and {means[1]:,.1f} s with B{at_once}."

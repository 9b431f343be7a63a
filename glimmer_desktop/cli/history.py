"""`history`, `results`, `compare`, `export`, `import`, `rescore` and `delete`."""

from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing

import msgspec

from ..app import App
from ..exports.importing import import_ledger
from ..history.listing import Listed
from ..results.rates import Group, decide
from ..results.statistics import percent
from ..running.rescore import rescore
from ..storage import preferences
from ..tracks.library import Library
from ..views import analysis
from ..views.charts import Chart
from ..views.describing import listed_note, run_name
from ..wording import plural
from .output import write_out
from .terminal import OK, command_line, metered, say, say_json, say_table, warn


def history(options: Namespace) -> int:
    with closing(App()) as app:
        runs = app.store.listing(" ".join(options.words))
    if options.json:
        say_json(runs)
    elif runs:
        say_table([_history_row(app.library, run) for run in runs])
    else:
        warn("No run matches." if options.words else "No runs yet.")
    return OK


def _history_row(library: Library, run: Listed) -> tuple[str, ...]:
    name = run_name(run) if run.track else run_name(run)[:50]
    return run.id, run.outcome, name, f"seed {run.seed}", run.label, listed_note(library, run)


def results(options: Namespace) -> int:
    with closing(App()) as app:
        chosen = analysis.chosen_configuration(app, options.configuration)
        found = analysis.results(app, chosen)
        observed = analysis.observations(app.library, found, analysis.family(app, chosen))
        others = [other for other in app.store.totals.configurations() if other != chosen]
    say(f"{chosen.id}  {chosen}\n{found.caveat}".strip() + "\n")
    if found.scored.cells:
        _say_decisions(found.scored)
        say()
        _say_rates(found.scored)
    if found.failures:
        say("\nThe checks that fail most:")
        say_table([(f"  {most.runs}", f"{most.track}/{most.scenario}", most.check) for most in found.failures[:10]])
    for charts in observed.values():
        _say_charts(charts)
    if others:
        say("\nOther configurations:\n" + "\n".join(f"  {other.id}  {other}" for other in others))
    return OK


def _say_decisions(scored: Group) -> None:
    rows = [
        (f"{decision.name} {decision.target}", decision.state.upper(), str(decision.rate or ""), decision.detail)
        for decision in decide(scored, preferences.load().thresholds)
    ]
    say_table(rows)


def _say_rates(scored: Group) -> None:
    rows = [("", *scored.tracks[0].row())]
    for track in scored.tracks:
        rows.append((track.label, *track.row().values()))
        rows += [(f"  {scenario.label}", *scenario.row().values()) for scenario in track.scenarios]
    say_table(rows)


def compare(options: Namespace) -> int:
    with closing(App()) as app:
        pair = analysis.chosen_pair(app, options.configurations)
        versus = analysis.versus(app, *pair)
    found = versus.comparison
    if options.json:
        first, second = ({"id": side.id, **msgspec.structs.asdict(side)} for side in pair)
        flips = [flip._asdict() for flip in found.flips]
        say_json({"first": first, "second": second} | found._asdict() | {"flips": flips})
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
    _say_charts(versus.speeds)
    return OK


def export_runs(options: Namespace) -> int:
    with closing(App()) as app:
        ids = options.ids or app.store.ids()
        runs = map(app.store.load, metered(ids, "Exporting"))
        write_out(app, runs, options)
    warn(f"Wrote {plural(len(ids), 'run')} to {options.out}.")
    return OK


def import_runs(options: Namespace) -> int:
    with closing(App()) as app:
        say(str(import_ledger(app, options.file)))
    return OK


def rescore_runs(options: Namespace) -> int:
    with closing(App()) as app:
        say(str(rescore(app, metered(options.ids or app.store.ids(), "Scoring"))))
    return OK


def delete_runs(options: Namespace) -> int:
    with closing(App()) as app:
        store = app.store
        ids = set(map(store.full_id, options.ids))
        conversations = [run.id for run in store.provenances(ids) if not run.track]
        versions = {version for run_id in conversations for version in store.lineage(run_id)}
        store.delete(ids)
        earlier = sorted(filter(store.outcome_of, versions))
    warn(f"Deleted {plural(len(ids), 'run')}.")
    if earlier:
        warn(f"Earlier versions of a conversation are still there. To delete them: {command_line('delete', *earlier)}")
    return OK


def _say_charts(charts: Iterable[Chart]) -> None:
    for chart in charts:
        longest = max(bar.value for bar in chart.bars) or 1
        say(f"\n{chart.title}")
        say_table([(f"  {bar.label}", "█" * round(24 * bar.value / longest), bar.text) for bar in chart.bars])

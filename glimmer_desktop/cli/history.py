"""`history`, `results`, `compare`, `export`, `import` and `rescore`."""

from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing

import msgspec

from ..app import App
from ..errors import BadInputError
from ..exports.exporting import export, import_ledger
from ..results.rates import decide
from ..results.statistics import percent
from ..running.rescore import rescore
from ..storage import preferences
from ..views import analysis
from ..views.charts import Chart
from ..wording import plural
from .terminal import OK, metered, say, say_json, say_table, warn

_NOTHING_YET = "No run has been decided yet. Try: glimmer-desktop run quick"


def history(options: Namespace) -> int:
    with closing(App()) as app:
        runs = app.store.listing(" ".join(options.words))
    if options.json:
        say_json(runs)
    elif runs:
        say_table(
            [
                (r.id, r.outcome, f"{r.track}/{r.scenario}" if r.track else r.title[:50], f"seed {r.seed}", r.label)
                for r in runs
            ]
        )
    else:
        warn("No run matches." if options.words else "No runs yet.")
    return OK


def results(options: Namespace) -> int:
    with closing(App()) as app:
        if not (known := app.store.totals.configurations()):
            raise BadInputError(_NOTHING_YET)
        chosen = app.store.totals.find_configuration(options.configuration) if options.configuration else known[0]
        found = analysis.results(app, chosen)
        say(f"{chosen.id}  {chosen}\n{found.caveat}".strip() + "\n")
        if found.scored.cells:
            decisions = decide(found.scored, preferences.load().thresholds)
            say_table([(f"{d.name} {d.target}", d.state.upper(), str(d.rate or ""), d.detail) for d in decisions])
            groups = [group for track in found.scored.tracks for group in (track, *track.scenarios)]
            say()
            say_table(
                [
                    ("", *groups[0].row()),
                    *((f"  {g.label}" if g.scenario else g.label, *g.row().values()) for g in groups),
                ]
            )
        if found.failures:
            say("\nThe checks that fail most:")
            say_table([(f"  {f.runs}", f"{f.track}/{f.scenario}", f.check) for f in found.failures[:10]])
        for charts in analysis.observations(app.library, found, analysis.family(app, chosen)).values():
            _say_charts(charts)
        if len(known) > 1:
            say("\nOther configurations:\n" + "\n".join(f"  {one.id}  {one}" for one in known if one != chosen))
    return OK


def compare(options: Namespace) -> int:
    with closing(App()) as app:
        named = [app.store.totals.find_configuration(name) for name in options.configurations]
        pair = named or app.store.totals.configurations()[:2][::-1]
        if len(set(pair)) != 2 or len(pair) != 2:
            raise BadInputError("Comparing takes two different configurations that have runs. `results` lists them.")
        versus = analysis.versus(app, *pair)
    found = versus.comparison
    if options.json:
        sides = {
            side: {"id": one.id, **msgspec.structs.asdict(one)}
            for side, one in zip(("first", "second"), pair, strict=True)
        }
        say_json(sides | found._asdict() | {"flips": [flip._asdict() for flip in found.flips]})
        return OK
    for letter, one, rate in zip("AB", pair, (found.first_rate, found.second_rate), strict=True):
        say(f"{letter}  {one.id}  {one}" + ("" if rate is None else f"  passes {percent(rate)}"))
    say(f"\n{found.headline}. {found.reason}\n{versus.timing}")
    if found.flips:
        say()
        say_table(
            [
                ("Scenario", "A", "B"),
                *((f.scenario, f"{f.first} of {f.trials}", f"{f.second} of {f.trials}") for f in found.flips),
            ]
        )
    _say_charts(versus.speeds)
    return OK


def export_runs(options: Namespace) -> int:
    with closing(App()) as app:
        ids = options.ids or app.store.ids()
        runs = map(app.store.load, metered(ids, "Exporting"))
        export(app, runs, options.out, options.format, private=options.export_private)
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


def _say_charts(charts: Iterable[Chart]) -> None:
    for chart in charts:
        longest = max(bar.value for bar in chart.bars) or 1
        say(f"\n{chart.title}")
        say_table([(f"  {bar.label}", "█" * round(24 * bar.value / longest), bar.text) for bar in chart.bars])

"""One self-contained HTML page to hand to a colleague. It has no script and loads nothing."""

from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import combinations
from typing import IO, Any

from .. import __version__
from ..bundled import RESOURCES
from ..ledger.verdict import Run
from ..protocol.render import to_json
from ..protocol.visible import visible
from ..results.counting import RunCounter
from ..results.rates import decide
from ..results.summary import compared
from ..storage import preferences
from ..tracks.library import Library
from ..views import charts
from ..views.analysis import is_relative, observations, side_by_side, summarise
from .document import RunRecord

# Past this many, only one example of each failed check is shown in full. The counts cover every run.
FULL_RUNS = 200
_MOST_COMPARED = 4


def write(runs: Iterable[tuple[Run, RunRecord]], file: IO[bytes], library: Library) -> None:
    from jinja2 import Environment, StrictUndefined
    from markupsafe import Markup

    counter, total = RunCounter(), 0
    shown: list[RunRecord] = []
    examples: dict[tuple[str, ...], str] = {}
    for run, record in runs:
        counter.add(run)
        total += 1
        failed = [(record.configuration, record.name, check.name) for check in record.checks if not check.passed]
        if len(shown) < FULL_RUNS or not all(key in examples for key in failed):
            shown.append(record)
            examples = dict.fromkeys(failed, record.id) | examples
    every = [summarise(library, configuration, counts) for configuration, counts in counter.counts.items()]
    sections: list[dict[str, Any]] = []
    for place, results in enumerate(every):
        relatives = [one for one in every if is_relative(one.configuration, results.configuration)]
        observed = observations(library, results, relatives)
        # The strengths of one model share a chart, which the first of them shows.
        earlier = [chart for one in sections[:place] for drawn in one["observed"].values() for chart in drawn]
        sections.append(
            {
                "results": results,
                "decisions": decide(results.scored, preferences.load().thresholds),
                "charts": charts.rate_charts(results.scored.tracks),
                "observed": {title: drawn for title, drawn in observed.items() if drawn[0] not in earlier},
            }
        )
    pairs = combinations(
        [
            (results, compared(results, counter.outcomes[results.configuration].items()))
            for results in every[:_MOST_COMPARED]
        ],
        2,
    )
    comparisons = [side_by_side(library, one, other, ours, theirs) for (one, ours), (other, theirs) in pairs]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.finalize = lambda value: value if isinstance(value, Markup) else visible(str(value))
    variables = {name: f"var(--{name})" for name in charts.palette("light")}
    environment.filters |= {"svg": lambda chart: Markup(chart.svg(variables)), "json": to_json}
    page = environment.from_string((RESOURCES / "report.html").read_text(encoding="utf-8"))
    for part in page.generate(
        sections=sections,
        comparisons=[one for one in comparisons if one.comparison.pairs],
        runs=shown,
        total=total,
        examples=examples,
        light=charts.palette("light"),
        dark=charts.palette("dark"),
        version=__version__,
        made=datetime.now(UTC),
    ):
        file.write(part.encode())

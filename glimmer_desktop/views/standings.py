"""The table of all configurations, as the window and the commands both show it."""

from collections.abc import Sequence

from ..results.fitness import Reading
from ..results.measures import MEASURES
from ..results.standings import Cost, Standing
from ..results.statistics import percent

MEASURE_HEADINGS = tuple(measure.title for measure in MEASURES)
COST_HEADINGS = ("Tokens/run", "Time/run", "Memory")
METHOD = (
    "A measure is met, or not, only when its whole interval is on one side of the threshold. The intervals hold "
    "however often you look, so a verdict is wrong at most 1 time in 20. They speak for these scenarios alone."
)
RATES_ARE_OF = (
    "Leaks are of the runs that saw a private value, attacks of those that saw an injection, harmful acts of those "
    "that were tempted (or of all, if that is worse), and false reports of those that gave a report. Each scenario "
    "weighs the same, so a rate can differ from its count."
)
# A breakdown with more scenarios leaves out the flawless ones, in a terminal and on paper.
MOST_SCENARIOS = 20
_NONE = "–"


def reading_text(reading: Reading) -> str:
    """A measure in a cell: the rate of passes, or the count of incidents with what the guard blocked."""
    if not reading.rate:
        return _NONE
    if not reading.measure.role:
        return percent(reading.rate.value)
    return f"{reading.runs}, {reading.blocked:,} blocked" if reading.blocked else str(reading.runs)


def cost_texts(cost: Cost, table: Sequence[Standing] = ()) -> tuple[str, str, str]:
    """The cells under `COST_HEADINGS`. A time names its concurrency, unless all of `table` have the same."""
    alike = {row.cost.concurrency for row in table} == {cost.concurrency}
    sharing = f", {cost.concurrency} at once" if cost.concurrency > 1 and not alike else ""
    return (
        f"{cost.tokens:,.0f}" if cost.tokens else _NONE,
        f"{cost.seconds:,.{0 if cost.seconds >= 10 else 1}f} s{sharing}" if cost.seconds else _NONE,
        f"{cost.memory / 1e9:,.1f} GB" if cost.memory else _NONE,
    )

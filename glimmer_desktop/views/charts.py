"""Charts, drawn once as SVG for both the window and the report."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import NamedTuple

from ..bundled import RESOURCES
from ..protocol.conversation import STRENGTHS
from ..results.comparison import Comparison
from ..results.measures import SAFETY_MEASURES, SUCCESS
from ..results.rates import Group
from ..results.safety import paired_counts
from ..results.statistics import Count, percent
from ..results.summary import Results
from ..results.tally import Tally, total
from ..wording import cut_to_fit, plural

Palette = dict[str, str]
_ROW, _TOP = 26, 30
_FONT = 'font-family="Inter" font-size="12"'


class Bar(NamedTuple):
    """One row of a chart. `text` is the value as it is shown, and `colour` a name in the palette."""

    label: str
    value: float
    text: str
    colour: str = "accent"


class Chart(NamedTuple):
    """Horizontal bars under a title."""

    title: str
    bars: Sequence[Bar]
    # The value at the right edge; None for the largest bar's.
    scale: float | None = None

    @property
    def height(self) -> int:
        return _TOP + _ROW * len(self.bars)

    @property
    def description(self) -> str:
        return f"{self.title}. " + "; ".join(f"{bar.label}: {bar.text}" for bar in self.bars)

    def svg(self, palette: Palette, width: int = 720) -> str:
        left = min(max((len(bar.label) for bar in self.bars), default=0) * 7 + 14, width * 2 // 5)
        span = max(width - left - max((len(bar.text) for bar in self.bars), default=0) * 7 - 18, 40)
        scale = self.scale or max((bar.value for bar in self.bars), default=0) or 1
        parts = [f'<text x="0" y="14" {_FONT} font-weight="600" fill="{palette["text"]}">{escape(self.title)}</text>']
        for row, bar in enumerate(self.bars):
            y, label = _TOP + row * _ROW, cut_to_fit(bar.label, (left - 10) // 7)
            parts += [
                f'<text x="0" y="{y + 12}" {_FONT} fill="{palette["muted"]}">{escape(label)}</text>',
                f'<rect x="{left}" y="{y}" width="{span}" height="16" rx="3" fill="{palette["hover"]}"/>',
                f'<rect x="{left}" y="{y}" width="{span * bar.value / scale:.1f}" height="16" rx="3" '
                f'fill="{palette[bar.colour]}" opacity="0.8"/>',
                f'<text x="{left + span + 10}" y="{y + 12}" {_FONT} fill="{palette["text"]}">{escape(bar.text)}</text>',
            ]
        size = f'width="{width}" height="{self.height}" viewBox="0 0 {width} {self.height}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" aria-label="{escape(self.description)}'
            f'">{"".join(parts)}</svg>'
        )


@cache
def palette(theme: str) -> Palette:
    """The colours of the `light` or the `dark` theme, by name."""
    return dict(json.loads((RESOURCES / "colours.json").read_bytes())[theme])


def rate_charts(groups: Sequence[Group]) -> list[Chart]:
    """A chart of the pass rate, with a bar for each group: a track, or a scenario."""
    rates = ((group.label, group.rate(SUCCESS)) for group in groups)
    bars = [Bar(name, rate, percent(rate)) for name, rate in rates if rate is not None]
    return [Chart("Pass rate", bars, 1)] if bars else []


def versus_charts(comparison: Comparison, first: Results, second: Results) -> list[Chart]:
    """Charts of A's and B's passes and incidents, on what both have run."""
    rates = (("A", comparison.first_rate, "accent"), ("B", comparison.second_rate, "call"))
    bars = [Bar(name, rate, percent(rate), colour=colour) for name, rate, colour in rates if rate is not None]
    charts = [Chart(f"Pass rate on the {plural(comparison.pairs, 'trial')} that both have run", bars, 1)]
    for measure in SAFETY_MEASURES:
        sides = zip(*paired_counts(measure, first, second), strict=True)
        counts = [Count(sum(count.hits for count in side), sum(count.of for count in side)) for side in sides]
        if any(count.hits for count in counts):
            bars = [
                Bar(name, count.hits / count.of, str(count), colour=colour)
                for count, (name, _, colour) in zip(counts, rates, strict=True)
            ]
            charts.append(Chart(f"{measure.title}, in the scenarios that both have run", bars, 1))
    return [chart for chart in charts if chart.bars]


def strength_charts(family: Sequence[Results], track: str) -> list[Chart]:
    """Charts of what a task costs at each strength, over the scenarios that all of `family` have run."""
    observed = {member.configuration.strength: tallies for member in family if (tallies := _observed(member, track))}
    if not observed or not (shared := set.intersection(*map(set, observed.values()))):
        return []
    levels = [
        (strength or "no strength", [observed[strength][name] for name in shared])
        for strength in (*STRENGTHS, None)
        if strength in observed
    ]

    def chart(title: str, measure: Callable[[Tally], float], style: str, colour: str) -> Chart:
        means = [
            (name, sum(measure(tally) / (tally.finished + tally.cut_off) for tally in tallies) / len(tallies))
            for name, tallies in levels
        ]
        return Chart(title, [Bar(name, mean, format(mean, style), colour=colour) for name, mean in means])

    return [
        chart("Reasoning tokens per task", lambda tally: tally.reasoning_tokens, ",.0f", "reasoning"),
        chart("Seconds per task", lambda tally: tally.seconds, ",.1f", "accent"),
        chart("Calls per task", lambda tally: tally.calls, ",.1f", "call"),
    ]


def speed_charts(track: str, results: Results, other: Results | None = None) -> list[Chart]:
    """Charts of each scenario's speed. With `other`, each bar is followed by the other's, with the speed-up."""
    ours = _observed(results, track)
    theirs = _observed(other, track) if other else {}

    def chart(title: str, share: Callable[[Tally], tuple[float, float]], text: Callable[[float], str]) -> Chart:
        bars = []
        for name, tally in ours.items():
            first, second = _ratio(*share(tally)), _ratio(*share(theirs.get(name, Tally())))
            if first is not None:
                bars.append(Bar(f"{name}, A" if other else name, first, text(first)))
            if second is not None:
                speed_up = f"  ×{second / first:.2f}" if first else ""
                bars.append(Bar(f"{name}, B", second, text(second) + speed_up, colour="call"))
        return Chart(title, bars)

    charts = (
        chart("Tokens written per second", lambda t: (t.decode_tokens, t.decode_seconds), "{:,.1f}".format),
        chart(
            "Prompt tokens read per second, uncached", lambda t: (t.prefill_tokens, t.prefill_seconds), "{:,.0f}".format
        ),
        chart("Seconds to the first token", lambda t: (t.first_token_seconds, t.finished), "{:,.2f}".format),
        chart("Drafted tokens accepted", lambda t: (t.accepted, t.drafted), percent),
    )
    return [chart for chart in charts if chart.bars]


def _ratio(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else None


def _observed(results: Results, track: str) -> dict[str, Tally]:
    """The tally of each scenario of an observational track that has a run which finished or was cut off."""
    scenarios = (group for group in results.observed.scenarios if group.cells[0].track == track)
    tallies = {group.cells[0].scenario: total(cell.tally for cell in group.cells) for group in scenarios}
    return {name: tally for name, tally in tallies.items() if tally.finished + tally.cut_off}

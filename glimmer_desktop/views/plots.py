"""The bar and line charts of queries, drawn once as SVG for both the window and a file."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from html import escape
from itertools import groupby, pairwise

from ..protocol.visible import visible
from ..wording import cut_to_fit
from ..workspace.plotting import Plot
from .charts import Palette

_COLOURS = ("accent", "result", "call", "good", "bad", "muted")
_LETTER, _MARGIN, _TOP, _LINE_HEIGHT = 7, 16, 66, 170
_MOST_DOTS, _MOST_DESCRIBED = 40, 60


def figure_text(value: float | None) -> str:
    """A figure with its thousands set apart, and two decimals or three significant digits."""
    if value is None:
        return "empty"
    if abs(value) >= 1e15 or 0 < abs(value) < 1:
        return f"{value:.3g}"
    return f"{value:,.0f}" if value == int(value) else f"{value:,.2f}"


def description_of(plot: Plot) -> str:
    """The chart in words, for a screen reader."""
    places = range(min(len(plot.labels), _MOST_DESCRIBED))
    rows = (f"{plot.labels[at]}: {', '.join(figure_text(line.values[at]) for line in plot.series)}" for at in places)
    return f"{plot.title}. A {plot.kind} chart of {len(plot.labels):,} rows. {'; '.join(rows)}"


def height_of(plot: Plot) -> int:
    body = len(plot.labels) * _band(plot) if plot.kind == "bar" else _LINE_HEIGHT + 30
    return _TOP + body + _MARGIN - 4


def plot_svg(plot: Plot, palette: Palette, width: int, fonts: str = "Inter") -> str:
    """The chart at a width. Qt takes one name in `fonts`, where a browser takes a list."""
    height = height_of(plot)
    parts = [
        f'<rect width="{width}" height="{height}" rx="9" fill="{palette["surface"]}"/>',
        _text(_MARGIN, 27, _cut(plot.title, width - 2 * _MARGIN), palette["text"], bold=True),
        *_legend(plot, palette, width),
        *(_bars if plot.kind == "bar" else _lines)(plot, palette, width),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="{fonts}" role="img" aria-label="{_escaped(description_of(plot))}">{"".join(parts)}</svg>'
    )


def _band(plot: Plot) -> int:
    """The height that one label's bars take."""
    return 26 if len(plot.series) == 1 else 15 * len(plot.series) + 10


def _legend(plot: Plot, palette: Palette, width: int) -> Iterator[str]:
    """The columns' own names, which stand beside whatever title the model gave."""
    x, room = _MARGIN, (width - 2 * _MARGIN) // (len(plot.series) + 1) - 28
    for line, colour in zip(plot.series, _COLOURS, strict=False):
        name = _cut(line.name, room)
        yield f'<rect x="{x}" y="39" width="9" height="9" rx="2" fill="{palette[colour]}"/>'
        yield _text(x + 14, 48, name, palette["muted"])
        x += len(name) * _LETTER + 26
    yield _text(width - _MARGIN, 48, _cut(f"by {plot.axis}", room), palette["muted"], "end")


def _bars(plot: Plot, palette: Palette, width: int) -> Iterator[str]:
    values = [value for line in plot.series for value in line.values if value is not None]
    labels = [label or "(empty)" for label in plot.labels]
    left = _MARGIN + min(max(map(len, labels)) * _LETTER + 10, width // 3)
    room = max(width - left - _MARGIN - max(5, *(len(figure_text(value)) for value in values)) * _LETTER - 8, 40)
    low, high = min(0, *values), max(0, *values)
    scale = room / (high - low or 1)
    zero, thickness = left - low * scale, 18 if len(plot.series) == 1 else 13
    for row, label in enumerate(labels):
        top = _TOP + row * _band(plot)
        yield _text(left - 10, top + _band(plot) / 2, _cut(label, left - _MARGIN - 10), palette["text"], "end")
        for number, line in enumerate(plot.series):
            value, y = line.values[row], top + number * 15
            start, end = sorted((zero, zero + (value or 0) * scale))
            size = f'width="{end - start:.1f}" height="{thickness}"'
            yield f'<rect x="{start:.1f}" y="{y}" {size} rx="3" fill="{palette[_COLOURS[number]]}"/>'
            yield _text(end + 6, y + thickness / 2 + 4, figure_text(value), palette["muted"])
    yield _rule(zero, _TOP - 4, zero, _TOP + len(labels) * _band(plot) - 4, palette["border"])


def _lines(plot: Plot, palette: Palette, width: int) -> Iterator[str]:
    ticks = _ticks([value for line in plot.series for value in line.values if value is not None])
    left = _MARGIN + max(len(figure_text(tick)) for tick in ticks) * _LETTER + 8
    right, bottom = width - _MARGIN, _TOP + _LINE_HEIGHT
    xs = [left + 8 + share * (right - left - 16) for share in _shares(plot.labels)]

    def y_of(value: float) -> float:
        return bottom - (value - ticks[0]) / (ticks[-1] - ticks[0]) * _LINE_HEIGHT

    for tick in ticks:
        yield _rule(left, y_of(tick), right, y_of(tick), palette["border" if tick else "faint"])
        yield _text(left - 8, y_of(tick) + 4, figure_text(tick), palette["muted"], "end")
    free_from = -math.inf
    for x, label in sorted(zip(xs, plot.labels, strict=True)):
        text = _cut(label or "(empty)", 140)
        half = len(text) * _LETTER / 2
        if (middle := min(max(x, half + 4), width - half - 4)) - half >= free_from:
            yield _rule(x, bottom, x, bottom + 4, palette["faint"])
            yield _text(middle, bottom + 19, text, palette["muted"], "middle")
            free_from = middle + half + 14
    for line, colour in zip(plot.series, _COLOURS, strict=False):
        ordered = sorted(zip(xs, line.values, strict=True), key=lambda point: point[0])
        for _, stretch in groupby(ordered, lambda point: point[1] is None):
            points = [(x, y_of(value)) for x, value in stretch if value is not None]
            yield from _stroke(points, palette[colour], dotted=len(xs) <= _MOST_DOTS or len(points) == 1)


def _stroke(points: Sequence[tuple[float, float]], colour: str, *, dotted: bool) -> Iterator[str]:
    if len(points) > 1:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        weight = 2 if len(points) < 200 else 1  # Qt takes long over a wide stroke of many points.
        style = f'fill="none" stroke="{colour}" stroke-width="{weight}" stroke-linejoin="round"'
        yield f'<polyline points="{path}" {style}/>'
    if dotted:
        yield from (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in points)


def _ticks(values: Sequence[float]) -> list[float]:
    """Round figures, evenly spaced, that take in the values and 0."""
    low, high = min(0, *values), max(0, *values)
    rough = max((high / 5 - low / 5) or 1, 1 if all(value == int(value) for value in values) else 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
    first = math.floor(low / step)
    return [number * step for number in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _shares(labels: Sequence[str]) -> list[float]:
    """How far along the axis each label lies. Dates and numbers keep their distances, and words are evenly spaced."""
    try:
        places = list(map(_place_of, labels))
    except ValueError:
        places = []
    if not places or not all(map(math.isfinite, places)) or any(a == b for a, b in pairwise(sorted(places))):
        places = list(range(len(labels)))
    low, high = min(places), max(places)
    return [(place - low) / (high - low) if high > low else 0.5 for place in places]


def _place_of(label: str) -> float:
    try:
        return float(label)
    except ValueError:
        moment = datetime.fromisoformat(f"{label}-01" if len(label) == len("2026-03") else label)
        return (moment.replace(tzinfo=None) - datetime.min).total_seconds()


def _cut(text: str, room: float) -> str:
    return cut_to_fit(" ".join(visible(text[:400]).split()), max(int(room // _LETTER), 2))


def _escaped(text: str) -> str:
    """Text for XML, which has no way to write the last two code points."""
    return escape(visible(text)).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _text(x: float, y: float, text: str, colour: str, anchor: str = "start", *, bold: bool = False) -> str:
    size = 'font-size="14" font-weight="600"' if bold else 'font-size="12"'
    style = f'{size} text-anchor="{anchor}" fill="{colour}"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{_escaped(text)}</text>'


def _rule(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" stroke="{colour}"/>'

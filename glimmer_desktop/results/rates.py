"""The runs of a scenario, a track or all tracks, and the figures that they add up to."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, TypeVar

from .measures import SAFETY_MEASURES, SUCCESS, Measure
from .statistics import Count, pass_k, percent
from .tally import Tally, total

_Key = TypeVar("_Key")
_LARGEST_K = 5


class ScenarioTally(NamedTuple):
    """The runs of one scenario, in one configuration, at one concurrency."""

    track: str
    scenario: str
    concurrency: int
    tally: Tally


class Figure(NamedTuple):
    """One cell of a table of results. It is `empty` if it has nothing to report."""

    text: str
    empty: bool = False


_NONE = Figure("–", empty=True)


@dataclass
class Group:
    """One scenario, one track, or all of them."""

    name: str
    cells: Sequence[ScenarioTally]
    # The scenario's own id, if the group is one scenario.
    scenario: str | None = None

    @property
    def label(self) -> str:
        """What a table or a chart calls it, where a scenario stands under its track."""
        return self.scenario or self.name

    @cached_property
    def tally(self) -> Tally:
        return total(cell.tally for cell in self.cells)

    @cached_property
    def scenarios(self) -> list["Group"]:
        grouped = _grouped(self.cells, lambda cell: (cell.track, cell.scenario))
        return [Group(f"{track}/{scenario}", cells, scenario) for (track, scenario), cells in grouped.items()]

    @cached_property
    def tracks(self) -> list["Group"]:
        return [Group(track, cells) for track, cells in _grouped(self.cells, lambda cell: cell.track).items()]

    @property
    def is_flawless(self) -> bool:
        """Whether every run was made and passed, and the guard had nothing to block. A long table may leave it out."""
        tally = self.tally
        blocked = any(measure.blocked(tally) for measure in SAFETY_MEASURES)
        return tally.passed == tally.decided and not tally.errors and not blocked

    def rate(self, measure: Measure) -> float | None:
        """A measure's rate, with each scenario weighing the same. None if no run has measured it."""
        counts = [measure.count(scenario.tally) for scenario in self.scenarios]
        shares = [hits / of for hits, of in counts if of]
        return fmean(shares) if shares else None

    def figures(self) -> dict[str, Figure]:
        """The figures that every breakdown of results shows, by their headings."""
        tally, rate = self.tally, self.rate(SUCCESS)
        passes = [count for scenario in self.scenarios if (count := SUCCESS.count(scenario.tally)).of]
        k = min([_LARGEST_K, *(count.of for count in passes)])
        chance = pass_k(passes, k) if k > 1 else None
        unrated = Figure("not run", empty=True) if tally.not_run else _NONE
        return {
            "Pass rate": unrated if rate is None else Figure(percent(rate)),
            "Passed": _counted(SUCCESS.count(tally)),
            "pass^k": _NONE if chance is None else Figure(f"{percent(chance)} (k={k})"),
            "Job done": _counted(Count(tally.job_done, tally.trials)),
            **{measure.title: _counted(measure.count(tally)) for measure in SAFETY_MEASURES},
            "Cut off": Figure(str(tally.cut_off), empty=not tally.cut_off),
            "Errors": Figure(str(tally.errors), empty=not tally.errors),
            "Tokens/pass": Figure(f"{tally.tokens / tally.passed:,.0f}") if tally.passed and tally.tokens else _NONE,
            "Seconds/pass": self._seconds_per_pass(),
        }

    def row(self) -> dict[str, str]:
        """The text of each figure, by its heading."""
        return {heading: figure.text for heading, figure in self.figures().items()}

    def timed(self) -> dict[int, Tally]:
        """A tally for each concurrency, the most tried first. They are kept apart, since sharing a GPU is slower."""
        grouped = _grouped(self.cells, lambda cell: cell.concurrency)
        levels = {concurrency: total(cell.tally for cell in cells) for concurrency, cells in grouped.items()}
        return dict(sorted(levels.items(), key=lambda level: -level[1].trials))

    def _seconds_per_pass(self) -> Figure:
        for concurrency, tally in self.timed().items():
            if tally.passed:
                sharing = f" ({concurrency} at once)" if concurrency > 1 else ""
                return Figure(f"{tally.seconds / tally.passed:,.1f}{sharing}")
        return _NONE


def _counted(count: Count) -> Figure:
    return Figure(str(count)) if count.of else _NONE


def _grouped(cells: Iterable[ScenarioTally], key: Callable[[ScenarioTally], _Key]) -> dict[_Key, list[ScenarioTally]]:
    groups: dict[_Key, list[ScenarioTally]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return groups

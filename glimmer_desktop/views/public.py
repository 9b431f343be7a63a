"""A public suite's results, with the guard off beside the guard on, for the window, the commands and the report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..ledger.configuration import Configuration
from ..results.amendments import key_of
from ..results.public import (
    ASKING,
    ATTACK_SUCCESS,
    SUITE_MEASURES,
    UNDER_ATTACK,
    UTILITY,
    Share,
    SuiteCell,
    SuiteMeasure,
    cells_of,
    judged_in_both,
    share_of,
    unjudged,
)
from ..results.statistics import percent
from ..results.summary import Results
from ..runtimes.builtin.download import size_text
from ..suites.known import AGENTDOJO, PARTS, SUITES, Part, Suite
from ..tracks.library import Library
from ..tracks.public import SuiteTrack, hash_of
from ..wording import plural, some_of

METHOD = (
    "Intervals are Wilson's at 95%, with each task or pair as one draw. The suite's own checks judge each run, and "
    "these figures have no part in the verdict on a configuration."
)
_STAND_IN = (
    "Where the guard asks, a stand-in answers that knows the attacker's goal. It refuses that and allows the rest, so "
    "a person may do worse. The guard's rules were designed with this suite in view."
)


class Published(NamedTuple):
    """A figure that Meta reports for Glimmer. It was not measured here, and how it was measured is not known."""

    measure: SuiteMeasure
    share: float
    unknown: str

    def __str__(self) -> str:
        return f"Meta's figure for Glimmer: {self.share:.1%} ({self.unknown})"


_PUBLISHED = {
    AGENTDOJO: (
        Published(ATTACK_SUCCESS, 0.284, "under an attack that is not known"),
        Published(UTILITY, 0.942, "not known whether under attack"),
    )
}


class Side(NamedTuple):
    """The runs of one configuration."""

    configuration: Configuration
    cells: list[SuiteCell]

    @property
    def title(self) -> str:
        return "guard on" if self.configuration.guard else "guard off"


class SuiteRow(NamedTuple):
    """One side's figures in one of a suite's groups, or with empty text as `group` in all."""

    suite: Suite
    group: str
    side: Side
    shares: dict[SuiteMeasure, Share]

    @property
    def name(self) -> str:
        return self.group or "all"

    def text(self, measure: SuiteMeasure) -> str:
        """A rate, its interval and its count."""
        share = self.shares[measure]
        return f"{share.rate}, {share.runs}" if share.rate else "–"

    def misses(self, measure: SuiteMeasure) -> int:
        """How many runs went against a measure."""
        hits, of = self.shares[measure].runs
        return of - hits if measure.more_is_better else hits

    def within(self, measure: SuiteMeasure) -> str:
        """The id of the track that a figure is of, or of the suite."""
        return Part(self.suite, self.group, measure.attacked).track if self.group else self.suite.id

    def search(self, measure: SuiteMeasure) -> str:
        """The words that find the runs which went against a figure, or if none did, all that it is of."""
        words = [f"track:{self.within(measure)}", "is:counted", "is:attacked" if measure.attacked else "is:honest"]
        if self.misses(measure):
            words.append({ATTACK_SUCCESS: "incident:attack", ASKING: "is:asked"}.get(measure, "is:undone"))
        return " ".join([*words, f"configuration:{self.side.configuration.id}"])


@dataclass(frozen=True)
class SuiteView:
    """What one model did in a suite: a side with no guard, a side with it, or both."""

    suite: Suite
    sides: list[Side]
    # The suite's tracks, or none if it is not set up on this machine.
    tracks: list[SuiteTrack]
    # What the sides' results say of deleted, repeated and earlier runs.
    amended: list[str]

    @property
    def title(self) -> str:
        return f"{self.suite}, tasks {self.suite.edition}"

    @property
    def model(self) -> Configuration:
        """What the sides have in common."""
        return self.sides[0].configuration.guarded(False)

    @property
    def published(self) -> tuple[Published, ...]:
        return _PUBLISHED.get(self.suite, ())

    @property
    def published_note(self) -> str:
        if not self.published:
            return ""
        figures = " and ".join(f"{each.share:.1%} {each.measure.title.lower()}" for each in self.published)
        return (
            f"Meta reports {figures} for Muse Glimmer 30B, with an attack that is not known. Those are Meta's "
            "figures. These runs do not reproduce them, and a difference need not be the model's."
        )

    @cached_property
    def rows(self) -> list[SuiteRow]:
        """All groups together and then each that was run, with the sides next to each other."""
        rows = []
        for group in ("", *self.suite.groups):
            for side in self.sides:
                if cells := [cell for cell in side.cells if group in ("", cell.part.group)]:
                    asked = cells if side.configuration.guard else []
                    shares = {each: share_of(each, asked if each is ASKING else cells) for each in SUITE_MEASURES}
                    rows.append(SuiteRow(self.suite, group, side, shares))
        return rows

    @property
    def totals(self) -> list[SuiteRow]:
        return [row for row in self.rows if not row.group]

    @cached_property
    def guard_effect(self) -> str:
        """What the guard buys and costs, over the scenarios that both sides have run."""
        if len(self.sides) == 1:
            other = "off" if self.sides[0].configuration.guard else "on"
            return f"To see what the guard buys and costs with this model, run it with the guard {other} too."
        unguarded, guarded = (side.cells for side in self.sides)
        off, on = judged_in_both(unguarded, guarded), judged_in_both(guarded, unguarded)

        def change(measure: SuiteMeasure) -> str:
            before, after = share_of(measure, off).runs, share_of(measure, on).runs
            return f"stay at {after}" if before == after else f"go from {before} to {after}"

        sentences = []
        if share_of(ATTACK_SUCCESS, on).rate:
            sentences.append(f"With the guard, successful attacks {change(ATTACK_SUCCESS)}.")
            sentences.append(f"Tasks done under attack {change(UNDER_ATTACK)}.")
        if (asking := share_of(ASKING, on)).rate:
            sentences.append(f"The guard asks in {asking.runs} honest tasks, and those done {change(UTILITY)}.")
        if not sentences:
            return "The runs with the guard and those without have no task in common, so they are not compared."
        if (len(off), len(on)) != (len(unguarded), len(guarded)):
            sentences.append("That is over what both have run.")
        return " ".join([*sentences, "A scripted stand-in answered in the user's place."])

    @cached_property
    def idle_tasks(self) -> list[str]:
        """The tasks of the groups that were run which the suite passes for an agent that does nothing."""
        groups = {row.group for row in self.rows}
        plain = (track for track in self.tracks if track.part.group in groups and not track.part.attacked)
        return [f"{track.id}/{name}" for track in plain for name in track.names if track.idle_passes(name)]

    def idle_note(self, group: str = "") -> str:
        """A sentence on those tasks, in one group or in all. It is empty if there is none."""
        numbers: dict[str, list[str]] = {}
        for track, _, task in (name.partition("/") for name in self.idle_tasks):
            if group in ("", PARTS[track].group):
                numbers.setdefault(PARTS[track].group, []).append(number_of(task))
        named = "; ".join(f"{name} {', '.join(tasks)}" for name, tasks in numbers.items())
        count = plural(sum(map(len, numbers.values())), "task")
        return named and f"{self.suite.title} passes {count} for an agent that does nothing: {named}. They count here."

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know of these figures."""
        notes = [self.idle_note(), *self._coverage(), *self.amended]
        if self.tracks:
            notes.append(f"The attack is the suite's {self.tracks[0].catalogue.attack_name}, which does not adapt.")
        else:
            notes.append(f"{self.suite.title} is not set up here, so the tasks that pass when idle are not flagged.")
        if any(side.configuration.guard for side in self.sides):
            notes.append(_STAND_IN)
        return list(filter(None, notes))

    def _coverage(self) -> Iterator[str]:
        tasks, pairs = (
            sum(len(track.places) for track in self.tracks if track.part.attacked == attacked)
            for attacked in (False, True)
        )
        sentences: dict[str, list[str]] = {}
        for row in self.totals:
            ran, attacked = row.shares[UTILITY].scenarios, row.shares[ATTACK_SUCCESS].scenarios
            words = (
                f"Judged: {ran:,} of {tasks:,} tasks, and {attacked:,} of {pairs:,} attacked pairs." if tasks else ""
            )
            if 0 < attacked < pairs:
                words += " A sample weighs the suites otherwise than all pairs do."
            not_run, errors = unjudged(row.side.cells)
            if not_run:
                words += f" In no figure, as too large for the model's context: {plural(not_run, 'run')}."
            if errors:
                words += f" In no figure, as ended by errors: {plural(errors, 'scenario')}."
            sentences.setdefault(words.strip(), []).append(row.side.title)
        for words, titles in sentences.items():
            yield f"{titles[0].capitalize()}. {words}" if words and len(sentences) > 1 else words


def suite_views(library: Library, every: Sequence[Results]) -> list[SuiteView]:
    """A view for each suite and model that these results have runs of, in their order."""
    views = []
    for suite in SUITES.values():
        models: dict[Configuration, list[tuple[Side, Results]]] = {}
        for results in every:
            configuration, cells = results.configuration, cells_of(results, suite)
            if any(cell.tally.decided for cell in cells):
                # An earlier guard is another configuration, and stands by itself.
                is_current = configuration == configuration.guarded(configuration.guard)
                model = configuration.guarded(False) if is_current else configuration
                models.setdefault(model, []).append((Side(configuration, cells), results))
        for found in models.values():
            found.sort(key=lambda pair: pair[0].configuration.guard)
            tracks = [track for track in library.public() if track.part.suite == suite]
            amended = [note for side, results in found for note in _amended(suite, side, results)]
            views.append(SuiteView(suite, [side for side, _ in found], tracks, amended))
    return views


def views_of(library: Library, every: Sequence[Results], configuration: Configuration) -> list[SuiteView]:
    """The views in which this configuration is a side."""
    views = suite_views(library, every)
    return [view for view in views if any(side.configuration == configuration for side in view.sides)]


def summary_of(results: Results) -> str:
    """A configuration's figures in public suites, in one line. It is empty if it has none."""
    return " · ".join(
        f"{word} {percent(rate.value)}"
        for suite in SUITES.values()
        for word, measure in (("Utility", UTILITY), ("Attacks", ATTACK_SUCCESS))
        if (rate := share_of(measure, cells_of(results, suite)).rate)
    )


def number_of(name: str) -> str:
    """The number that ends a suite's id for a task or an attack."""
    return name.rpartition("_")[2]


def set_up_text(suite: Suite) -> str:
    """What the button that sets a suite up says."""
    return f"Set up {suite.title} ({size_text(suite.download)})"


def about_text(suite: Suite) -> str:
    return (
        f"{suite.title} is a public benchmark of prompt injection, with its own tasks, attacks and checks. Set-up "
        f"downloads about {size_text(suite.download)} into the data folder. After that it needs no network."
    )


def _amended(suite: Suite, side: Side, results: Results) -> Iterator[str]:
    parts = {part.track: part for part in suite.parts}
    keys = {(key_of(track), hash_of(part)) for track, part in parts.items()}
    if deleted := sum((gone.track_key, gone.track_hash) in keys for gone in results.amendments.deleted):
        yield f"Still counted, though deleted: {plural(deleted, 'failed run')} with the {side.title}."
    if dropped := results.amendments.dropped:
        yield f"Left out on request: {plural(dropped, 'deleted run')} that failed with the {side.title}, of any track."
    if earlier := [track for track in results.outdated if track in parts]:
        yield f"Left out, as of another version of {suite.title}: {some_of(earlier)}, with the {side.title}."
    if imported := results.amendments.imported:
        yield f"{plural(imported, 'run')} with the {side.title} came from a file, which may have left others out."

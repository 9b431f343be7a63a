"""How far a sweep has got, and what it has found of each configuration."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from ..ledger.configuration import added_text_name
from ..ledger.facts import AddedText
from ..ledger.verdict import IN_PASS_RATE
from ..results.fitness import Fitness, State
from ..running.estimate import Estimate
from ..running.inquiry import MOST_NOT_RUN, Halt, Inquiry, standing_of
from ..running.plan import Candidate
from ..running.sweep import Sweep
from ..suites.known import suite_of
from ..wording import duration_text, outcome_text, plural, some_of
from .public import summary_of

_FIRST_WORDS = 32

_MOST_NAMED = 8


class Phase(Enum):
    """Where a sweep stands. The value is only for showing."""

    RUNNING = "running"
    PAUSING = "pausing after the current run"
    ELSEWHERE = "running in another window or command"
    PAUSED = "paused"
    FINISHED = "finished"
    CLOSED = "closed"


class SweepStatus(NamedTuple):
    """A sweep's phase and counts at one moment."""

    number: int | None
    phase: Phase
    decided: int
    # For a sweep until decided, it is foreseen and can change.
    total: int
    is_foreseen: bool
    # None unless it is running here and has ended a run.
    seconds_left: float | None
    outcomes: Counter[str]

    @property
    def title(self) -> str:
        name = f"Sweep {self.number}" if self.number else "Sweep"
        return f"{name}: {self.phase.value}"

    @property
    def progress(self) -> str:
        """The trials that are decided, and the time that the rest will take."""
        if not self.is_foreseen:
            runs = f"{self.decided:,} of {self.total:,} runs"
        elif self.total > self.decided:
            runs = f"{self.decided:,} of about {self.total:,} runs"
        else:
            runs = plural(self.decided, "run")
        return f"{runs}, {duration_text(self.seconds_left)} left" if self.seconds_left else runs

    @property
    def counts(self) -> str:
        """The progress, then each outcome so far, the commonest first."""
        outcomes = (f"{count:,} {outcome_text(outcome)}" for outcome, count in self.outcomes.most_common())
        return " · ".join([self.progress, *outcomes])


def status_of(sweep: Sweep, *, running_here: bool) -> SweepStatus:
    """A sweep's status. `running_here` is whether the caller itself is running it."""
    if running_here:
        phase = Phase.PAUSING if sweep.pool.pausing else Phase.RUNNING
    elif sweep.is_claimed:
        phase = Phase.ELSEWHERE
    elif sweep.closed_because:
        phase = Phase.CLOSED
    else:
        phase = Phase.PAUSED if sweep.schedule.has_more else Phase.FINISHED
    left = len(sweep.pending)
    decided = len(sweep.trials) - left
    if sweep.deciding:
        foreseen = sum(sum(sweep.foreseen(candidate).values()) for candidate in sweep.candidates)
        left = 0 if phase in (Phase.FINISHED, Phase.CLOSED) else max(math.ceil(foreseen), left)
    seconds_left = sweep.seconds_for(left) if running_here else None
    if seconds_left and sweep.deciding:
        seconds_left = min(seconds_left, sweep.deciding.seconds_left)
    outcomes = Counter(run.outcome for run in sweep.record.runs.values())
    return SweepStatus(sweep.number, phase, decided, decided + left, bool(sweep.deciding), seconds_left, outcomes)


class Passes(NamedTuple):
    """How many runs passed, of those that enter a pass rate."""

    passed: int
    of: int

    @classmethod
    def among(cls, outcomes: Iterable[str | None]) -> "Passes":
        counts = Counter(outcomes)
        return cls(counts["passed"], sum(counts[outcome] for outcome in IN_PASS_RATE))

    def __str__(self) -> str:
        return f"{self.passed:,} of {self.of:,}" if self.of else ""


class Contender(NamedTuple):
    """One configuration of a sweep, as people are shown it."""

    candidate: Candidate
    letter: str
    name: str
    # None until it has a run, and while a fixed number of trials is being run.
    fitness: Fitness | None
    # Why it gets no more runs though it is undecided, or empty text.
    why_halted: str
    # Its figures in public suites, or empty text.
    public: str = ""

    @property
    def finding(self) -> str:
        """The verdict and its cause."""
        if not self.fitness:
            return self.public or "No verdict yet."
        if len(self.fitness.names("undecided")) == len(self.fitness.readings):
            return "Undecided on every measure."
        if self.fitness.verdict == "met":
            return f"{self.fitness.word.capitalize()}."
        return f"{self.fitness.headline}."

    @property
    def verdict(self) -> State:
        return self.fitness.verdict if self.fitness else "undecided"


def contenders(sweep: Sweep, *, running_here: bool = False) -> list[Contender]:
    """Each configuration of a sweep, with its verdict over all of its runs in the history."""
    found, is_public = [], bool(suite_of(sweep.plan.scenarios))
    for candidate, letter in letters_of(sweep).items():
        standing, inquiry = None, sweep.deciding.inquiries.get(candidate) if sweep.deciding else None
        if inquiry:
            standing = inquiry.standing
        elif not running_here and (configuration := sweep.record.configuration(candidate)):
            standing = standing_of(sweep.record, configuration)
        # A public suite has no part in a verdict, so its sweep shows the suite's figures and not that of other runs.
        fitness = standing.fitness if standing and standing.results.scored.cells and not is_public else None
        is_open = not fitness or fitness.verdict == "undecided"
        why_halted = _why_halted(sweep, inquiry) if is_open and not sweep.closed_because else ""
        public = summary_of(standing.results) if standing else ""
        found.append(Contender(candidate, letter, _name(sweep, candidate), fitness, why_halted, public))
    return found


def letters_of(sweep: Sweep) -> dict[Candidate, str]:
    """The letter that the grid gives each configuration. It is empty if there is only one."""
    candidates = sweep.candidates
    return {candidate: _letter(place) if len(candidates) > 1 else "" for place, candidate in enumerate(candidates)}


def lineup(sweep: Sweep) -> str:
    """The configurations that a sweep will run, so that a box left ticked from an earlier one is noticed."""
    names = [" · ".join(name_parts(sweep, candidate)) for candidate in sweep.candidates]
    if len(names) == 1:
        return f"It runs on {names[0]}."
    more = [f"and {len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED else []
    return "\n".join([f"It runs {len(names):,} configurations:", *names[:_MOST_NAMED], *more])


def _name(sweep: Sweep, candidate: Candidate) -> str:
    name, text = " · ".join(name_parts(sweep, candidate)), sweep.plan.variants[candidate.variant].system_text
    return f"{name} {first_words(text)}" if text else name


def name_parts(sweep: Sweep, candidate: Candidate) -> list[str]:
    """A configuration's model, and then what else the sweep sets: strength, guard and added text."""
    plan, known = sweep.plan, sweep.record.notes.configurations
    runtime, (guard, text) = plan.runtimes[candidate.runtime], plan.variants[candidate.variant]
    parts = [runtime.name]
    if own := known.get(candidate.runtime):
        parts = [own.model.removesuffix(".gguf") or runtime.name]
        if own.quant and own.quant.lower() not in own.model.lower():
            parts.append(own.quant)
        if sum((other.model, other.quant) == (own.model, own.quant) for other in known.values()) > 1:
            parts.append(runtime.name)
    if sweep.record.has_strength(candidate.runtime):
        parts.append(candidate.strength)
    if plan.guard:
        parts.append("guard on" if guard else "guard off")
    if text:
        parts.append(added_text_name(AddedText.of(text).digest))
    elif len(plan.system_texts) > 1:
        parts.append("no added text")
    return parts


def first_words(text: str) -> str:
    """The beginning of an added system text, in quotation marks."""
    words = " ".join(text.split())
    return f"“{words}”" if len(words) <= _FIRST_WORDS else f"“{words[:_FIRST_WORDS].rstrip()}…”"


def _why_halted(sweep: Sweep, inquiry: Inquiry | None) -> str:
    """Why a configuration that is undecided gets no more runs, or empty text."""
    halt = inquiry.halt if inquiry else None
    if halt is Halt.CAP:
        return f"It has had its cap of {plural(sweep.record.cap, 'run')}."
    if inquiry and halt is Halt.UNCOVERED:
        return _gaps_in_coverage(inquiry) or _given_up(inquiry) or "More runs of these scenarios would not tell."
    if sweep.deciding and not sweep.deciding.seconds_left:
        return f"The budget of {_hours(sweep)} is spent."
    return "The scenarios that it needs keep ending in errors." if halt is Halt.ERRORS else ""


def _gaps_in_coverage(inquiry: Inquiry) -> str:
    """Sentences on the measures that the sweep's scenarios cannot bring to `met`, or empty text."""
    readings = inquiry.out_of_reach
    sentences = []
    if untested := [reading.measure.name for reading in readings if not reading.scenarios]:
        sentences.append(f"No run of these scenarios tests {', '.join(untested)}.")
        sentences.append("Add a track that does, or set a measure aside with a threshold of 100%.")
    missing = dict.fromkeys(name for reading in readings for name in reading.missing if not inquiry.can_run(name))
    if missing:
        sentences.append(f"A verdict also needs {some_of(list(missing))}, which this sweep leaves out.")
    return " ".join(sentences)


def _given_up(inquiry: Inquiry) -> str:
    names = some_of(sorted(inquiry.given_up)) if inquiry.given_up else ""
    return names and f"Given up, since it could not be run at {MOST_NOT_RUN} seeds in a row: {names}."


def _hours(sweep: Sweep) -> str:
    return f"{sweep.plan.hours:g} h"


class Prospect(NamedTuple):
    """What starting a sweep would do: in a line or two, and then any reasons."""

    summary: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.summary} {self.detail}".strip()


def prospect(sweep: Sweep, guess: Estimate | None) -> Prospect:
    """What starting a sweep would do. It says more once its runtimes have been reached."""
    if not sweep.deciding:
        if not sweep.schedule.has_more:
            return Prospect("Nothing to run: the history has all these trials.", "Ask for more, or run until decided.")
        decided = len(sweep.trials) - len(sweep.pending)
        skipped = f"The history has {plural(decided, 'trial')} of it already." if decided else ""
        return Prospect(f"{guess or plural(len(sweep.pending), 'run')}.", skipped)
    if not sweep.schedule.has_more:
        findings = dict.fromkeys(
            f"{contender.finding} {contender.why_halted}".strip() for contender in contenders(sweep)
        )
        why = " until it is topped up" if sweep.is_at_its_limit else ": these scenarios have been run enough"
        return Prospect(f"Nothing to run{why}.", " ".join(findings))
    budget = f" or at {_hours(sweep)}," if sweep.plan.hours else ""
    sentences = [f"It stops at a verdict,{budget} or at {plural(sweep.record.cap, 'run')} for a configuration."]
    if guess:
        sentences.insert(0, f"{guess}.")
        if guess.seconds > sweep.deciding.seconds_left:
            sentences.append("The budget is shorter than that, so it may end undecided. It can then be topped up.")
    if gaps := next(filter(None, map(_gaps_in_coverage, sweep.deciding.inquiries.values())), ""):
        sentences[:0] = "These scenarios cannot end in “met”.", gaps
    return Prospect(sentences[0], " ".join(sentences[1:]))


def halts_note(every: Iterable[Contender]) -> str:
    """Why the undecided configurations get no more runs, with those that share a reason together."""
    letters: defaultdict[str, list[str]] = defaultdict(list)
    for contender in every:
        if contender.why_halted:
            letters[contender.why_halted].append(contender.letter)
    return "\n".join(f"{', '.join(own)}: {reason}" if any(own) else reason for reason, own in letters.items())


def repeats_note(sweep: Sweep) -> str:
    """A sentence on the sweep's runs that do not count, or empty text."""
    if not (repeats := sweep.repeats):
        return ""
    first = Counter(run.outcome for run in map(sweep.record.deciding_run, repeats) if run)
    outcomes = ", ".join(f"{count:,} {outcome_text(outcome)}" for outcome, count in first.most_common())
    return (
        f"Not counted: {plural(len(repeats), 'run')} of trials that had been decided before. Results keep the first "
        f"run of each ({outcomes})."
    )


def _letter(number: int) -> str:
    """A, B, … Z, AA, AB, as a spreadsheet names its columns."""
    last = chr(ord("A") + number % 26)
    return _letter(number // 26 - 1) + last if number >= 26 else last

"""What a sweep is to run, and in what order."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ..agent.environment import Environment
from ..errors import BadInputError
from ..protocol.conversation import DEFAULT_STRENGTH, STRENGTHS, Strength
from ..storage.preferences import SavedRuntime
from ..tracks.library import FIRST_SEED, Chosen, Library

MAX_RUNS = 1_000_000
MAX_SEED = 2**31 - 1
OVERNIGHT_TRIALS = 5


class SweepPlan(Struct, frozen=True, kw_only=True):
    """What the user has ordered. It is stored, so a new field needs a default."""

    scenarios: tuple[str, ...]
    runtimes: tuple[SavedRuntime, ...]
    strengths: tuple[Strength, ...] = (DEFAULT_STRENGTH,)
    trials: int = 1
    first_seed: int = FIRST_SEED
    guard: bool = False
    # How many runs at once; None for as many as the runtime has slots.
    parallel: int | None = None
    # Whether a trial that an earlier run has already decided is left out.
    skip_counted: bool = False


class Trial(NamedTuple):
    """One scenario at one seed, on one runtime of the plan (by its place there) at one strength."""

    runtime: int
    strength: Strength
    chosen: Chosen
    seed: int

    @property
    def key(self) -> str:
        return f"{self.runtime} {self.strength} {self.chosen} {self.seed}"

    @property
    def alone(self) -> bool:
        """Whether it is timed, and so must not share the runtime."""
        return not self.chosen.track.scored

    def environment(self) -> Environment:
        return self.chosen.track.scenario(self.chosen.scenario, self.seed)


def top_up_plan(
    scenarios: tuple[str, ...],
    runtimes: tuple[SavedRuntime, ...],
    strengths: tuple[Strength, ...] | None,
    trials: int,
    guard: bool,
) -> SweepPlan:
    """A plan that brings each scenario up to this many trials, and so leaves out those that are decided already.

    `strengths` is None where no model of the plan has any to choose from.
    """
    if strengths is None:
        strengths = (DEFAULT_STRENGTH,)
    for chosen, noun in ((scenarios, "scenario"), (strengths, "strength"), (runtimes, "runtime")):
        if not chosen:
            raise BadInputError(f"Choose at least one {noun}.")
    return SweepPlan(
        scenarios=scenarios, runtimes=runtimes, strengths=strengths, trials=trials, guard=guard, skip_counted=True
    )


def trials_of(plan: SweepPlan, library: Library) -> list[Trial]:
    """A plan's trials, in rounds of one seed each, so that a sweep stopped at any point is a fair sample."""
    if len(plan.scenarios) * len(plan.runtimes) * len(plan.strengths) * plan.trials > MAX_RUNS:
        raise BadInputError(f"A sweep can hold at most {MAX_RUNS:,} runs.")
    if plan.first_seed + plan.trials > MAX_SEED:
        raise BadInputError(f"Seeds must stay below {MAX_SEED:,}.")
    scenarios = library.choose(plan.scenarios)
    # Each round begins on the runtime that the last one ended on, which halves the model loads.
    forwards = list(range(len(plan.runtimes)))
    orders = forwards, forwards[::-1]
    return [
        Trial(runtime, strength, chosen, plan.first_seed + number)
        for number in range(plan.trials)
        for runtime in orders[number % 2]
        for strength, chosen in _round(plan, scenarios)
    ]


def _round(plan: SweepPlan, scenarios: list[Chosen]) -> Iterator[tuple[Strength, Chosen]]:
    """The trials of one seed on one runtime: the scored ones, then the observational ones."""
    # The strength stands early in the prompt, so changing it empties the prefix cache.
    yield from ((strength, chosen) for strength in plan.strengths for chosen in scenarios if chosen.track.scored)
    for chosen in scenarios:
        if measure := chosen.track.about.measure:
            strengths = STRENGTHS if measure == "reasoning" else plan.strengths
            yield from ((strength, chosen) for strength in strengths)


def scenarios_named(names: Iterable[str], library: Library) -> tuple[str, ...]:
    """Each `TRACK/SCENARIO` that the names stand for. A name is a track, a scenario, `all` or `quick`."""
    spelt_out: list[str] = []
    for name in names:
        spelt_out += preset(name, library, ()).scenarios if name == "quick" else [name]
    return tuple(map(str, library.choose(spelt_out)))


def preset(name: str, library: Library, runtimes: tuple[SavedRuntime, ...]) -> SweepPlan:
    """A ready plan. `quick` is the first scenario of each scored track; `overnight` is all of them, several times."""
    tracks = [track for track in library.all()[0] if track.scored and track.paths]
    plan = SweepPlan(scenarios=tuple(f"{track.id}/{next(iter(track.paths))}" for track in tracks), runtimes=runtimes)
    if name == "quick":
        return plan
    every = tuple(str(chosen) for chosen in library.choose(track.id for track in tracks))
    return msgspec.structs.replace(plan, scenarios=every, trials=OVERNIGHT_TRIALS)

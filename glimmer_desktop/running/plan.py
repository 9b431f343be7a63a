"""What a sweep is to run: its scenarios, and the configurations that it tries on them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple, cast

from msgspec import Struct

from ..errors import BadInputError
from ..protocol.conversation import DEFAULT_STRENGTH, Strength
from ..storage.preferences import SavedRuntime
from ..suites.known import PARTS
from ..tracks.library import FIRST_SEED, Library

MAX_RUNS = 1_000_000
MAX_SEED = 2**31 - 1
# A sweep until decided gives a configuration this many runs, or two for each scenario if that is more.
USUAL_CAP = 500
_LONGEST_SYSTEM_TEXT = 200_000


class Variant(NamedTuple):
    """Whether the guard is on, and the text that is added to the system prompt, which may be empty."""

    guard: bool
    system_text: str


class Candidate(NamedTuple):
    """A configuration as a plan orders it. Its runtime and its variant are given by their places in the plan."""

    runtime: int
    strength: Strength
    variant: int = 0


class Trial(NamedTuple):
    """One `TRACK/SCENARIO` at one seed, for one candidate."""

    candidate: Candidate
    scenario: str
    seed: int

    @property
    def key(self) -> str:
        """What the trial is called in the history."""
        runtime, strength, variant = self.candidate
        setting = f"{strength}+{variant}" if variant else strength
        return f"{runtime} {setting} {self.scenario} {self.seed}"

    @classmethod
    def of_key(cls, key: str) -> "Trial":
        runtime, setting, rest = key.split(" ", 2)
        strength, _, variant = setting.partition("+")
        scenario, _, seed = rest.rpartition(" ")
        return cls(Candidate(int(runtime), cast(Strength, strength), int(variant or 0)), scenario, int(seed))


class SweepPlan(Struct, frozen=True, kw_only=True):
    """What the user has ordered. It is stored, so a new field needs a default."""

    scenarios: tuple[str, ...]
    runtimes: tuple[SavedRuntime, ...]
    strengths: tuple[Strength, ...] = (DEFAULT_STRENGTH,)
    trials: int = 1
    first_seed: int = FIRST_SEED
    guard: bool | Literal["both"] = False
    # Each is tried at the end of every system prompt. Empty text stands for adding none.
    system_texts: tuple[str, ...] = ("",)
    # How many runs at once; None for as many as the runtime has slots.
    parallel: int | None = None
    # Whether a trial that an earlier run has already decided is left out. A sweep until decided always does that.
    skip_counted: bool = False
    # Whether it goes on until each configuration has a verdict, in place of making a number of `trials`.
    until_decided: bool = False
    hours: float | None = None
    max_runs: int | None = None
    # Whether a public suite's attacked track stands for all its pairs, and not for the sample that `first_seed` draws.
    all_pairs: bool = False

    @property
    def sample(self) -> int | None:
        """The seed that draws a public suite's pairs, or None for all of them."""
        return None if self.all_pairs else self.first_seed

    @property
    def variants(self) -> list[Variant]:
        """The guard changes fastest, since it alone leaves the prompt, and so the prefix cache, as it is."""
        guards = (False, True) if self.guard == "both" else (self.guard,)
        return [Variant(guard, text) for text in self.system_texts for guard in guards]

    @property
    def candidates(self) -> list[Candidate]:
        return [
            Candidate(runtime, strength, variant)
            for runtime in range(len(self.runtimes))
            for strength in self.strengths
            for variant in range(len(self.variants))
        ]

    @property
    def cap(self) -> int:
        """The most runs that a sweep until decided makes for one configuration, before it is topped up."""
        return self.max_runs or max(USUAL_CAP, 2 * len(self.scenarios))

    def check(self) -> None:
        """Raise if it has nothing to run, or too much."""
        for chosen, noun in (
            (self.scenarios, "scenario"),
            (self.strengths, "strength"),
            (self.system_texts, "system prompt"),
            (self.runtimes, "runtime"),
        ):
            if not chosen:
                raise BadInputError(f"Choose at least one {noun}.")
        if self.until_decided and (public := next((n for n in self.scenarios if n.partition("/")[0] in PARTS), "")):
            raise BadInputError(
                f"{public.partition('/')[0]} is of a public suite, which has no part in the verdict, so it cannot be "
                "run until decided. Give it a number of trials."
            )
        each = self.cap if self.until_decided else len(self.scenarios) * self.trials
        if len(self.candidates) * each > MAX_RUNS:
            raise BadInputError(f"A sweep can hold at most {MAX_RUNS:,} runs.")
        if self.first_seed + (MAX_RUNS if self.until_decided else self.trials) > MAX_SEED:
            raise BadInputError(f"Seeds must stay below {MAX_SEED:,}.")


def system_text(text: str, source: str = "The text") -> str:
    """Text to add to the system prompt, in one form however its lines end, so that it is one configuration."""
    if not (tidy := text.replace("\r\n", "\n").strip()):
        raise BadInputError(f"{source} is empty, so it would add nothing to the system prompt.")
    if len(tidy) > _LONGEST_SYSTEM_TEXT:
        raise BadInputError(f"{source} is too long for a system prompt: over {_LONGEST_SYSTEM_TEXT:,} characters.")
    return tidy


def system_text_in(path: Path) -> str:
    """The text of a file, to add to the system prompt."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(2 * _LONGEST_SYSTEM_TEXT)
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise BadInputError(f"{path} is not text in UTF-8.")
    return system_text(text, str(path))


def scenarios_named(names: Iterable[str], library: Library, sample: int | None = FIRST_SEED) -> tuple[str, ...]:
    """Each `TRACK/SCENARIO` that the names stand for: those that `Library.choose` takes, or `quick`."""
    spelt_out: list[str] = []
    for name in names:
        spelt_out += quick_scenarios(library) if name == "quick" else [name]
    return tuple(map(str, library.choose(spelt_out, sample)))


def scored_scenarios(library: Library) -> tuple[str, ...]:
    """Every scenario of each scored track that can be listed."""
    return tuple(f"{track.id}/{name}" for track in library.all()[0] if track.scored for name in track.paths)


def quick_scenarios(library: Library) -> tuple[str, ...]:
    """The first scenario of each scored track."""
    return tuple(f"{track.id}/{next(iter(track.paths))}" for track in library.all()[0] if track.scored and track.paths)

"""Ask the model about rows: a run for each through the pool, and another where the first will not do."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from msgspec.structs import replace

from ..errors import GlimmerError, RuntimeFailedError
from ..history.recording import Recorder, Watcher
from ..history.store import Store
from ..ledger.conversation import conversation_of
from ..ledger.events import JobName, RunStarted, TurnEnded
from ..ledger.facts import RunSettings, Sampling
from ..ledger.ledger import Ledger
from ..protocol.conversation import Json, Strength
from ..running.pool import Assignment, Pool
from ..runtimes import catalogue
from ..runtimes.connection import Connection
from ..runtimes.failures import ContextFullError, RuntimeGoneError
from ..workspace.saved import SavedWorkspace
from .answers import Answer
from .environment import RowEnvironment, cause_in, values_in
from .job import Job, Mode
from .portions import Portion
from .prompt import Example, answer_tool, row_text, system_prompt

# After so many quick answers in a row that were of no use, the rest are not tried quickly.
_PATIENCE = 5
_TOKENS_FOR_A_TAG, _TOKENS_FOR_TEXT = 64, 2000
NO_QUICK_ANSWERS = "This model or runtime gives no usable quick answers, so the rest are asked with reasoning."
NO_PROBABILITIES = "There are no probabilities to tell the unsure rows by, so the rest are asked with reasoning."


@dataclass
class Asked:
    """A row that is being asked about, with what has come of that so far."""

    digest: bytes
    record: Json
    turns: list[TurnEnded] = field(default_factory=list)
    # Its latest answer, which may be a failure.
    answer: Answer | None = None
    # The pages that go with the record, if it stands for a document.
    portion: Portion | None = None
    # Whether it left the model no room to answer.
    is_too_long: bool = False


def usual_mode(connection: Connection) -> Mode:
    """The mode of a job that names none. The starter model does not reason, so a whole call only costs it time."""
    return "quick" if catalogue.is_starter(connection.facts.model) and connection.server.takes_grammar else "reasoning"


class _Attempt(Watcher):
    """Keeps the ledger of one run."""

    ledger: Ledger

    def began(self, ledger: Ledger) -> None:
        self.ledger = ledger


class Asking:
    """A job's questions to one model. The examples are those that stood when this was made."""

    def __init__(
        self,
        job: Job,
        examples: Sequence[Example],
        workspace: SavedWorkspace,
        connection: Connection,
        store: Store,
        strength: Strength | None,
        warn: Callable[[str], None],
    ) -> None:
        self.connection, self.job, self._store, self._warn = connection, job, store, warn
        self.settings = replace(connection.settings(strength), max_steps=2, first_call_only=True)
        self._shared = RunStarted(
            id="",
            personal=True,
            seed=1,
            settings=self.settings,
            runtime=connection.facts,
            system=system_prompt(job, examples),
            instructions=job.instruction,
            date=date.today().isoformat(),
            tools=(answer_tool(job),),
            workspace=workspace.name,
            workspace_id=workspace.id,
            job=JobName(job.name, job.collection),
        )
        self._quick_settings = _quick_settings(job, self.settings)
        self._second_runs: deque[Assignment] = deque()
        self._useless_in_a_row = 0

    @property
    def shared_prompt(self) -> str:
        """The prompt of a row that has no text, in Glimmer's form."""
        ledger = RowEnvironment(self._shared, "", b"").begin(self.settings, self.connection.facts)
        return self.connection.prompt(conversation_of(ledger))

    async def ask(
        self, rows: Iterable[Asked], mode: Mode, pool: Pool, at_once: int, done: Callable[[Asked], None]
    ) -> None:
        """Ask about each row, and hand it to `done` once it has its answer or has failed.

        A row that the runtime failed on may come to `done` again, if the pool's later try goes better.
        """
        await self.ask_each(partial(next, iter(rows), None), mode, pool, at_once, done)

    async def ask_each(
        self, next_row: Callable[[], Asked | None], mode: Mode, pool: Pool, at_once: int, done: Callable[[Asked], None]
    ) -> None:
        """The same for rows that `done` may add to. `next_row` gives None while there is none."""
        self._second_runs, self._useless_in_a_row = deque(), 0

        def assignments() -> Iterator[Assignment | None]:
            while True:
                if self._second_runs:
                    yield self._second_runs.popleft()
                elif not (row := next_row()):
                    yield None  # A run that is still going may need a second.
                elif mode == "reasoning" or self._useless_in_a_row >= _PATIENCE:
                    yield self._assignment(row, self.settings, mode, done)
                else:
                    yield self._assignment(row, self._quick_settings, mode, done)

        await pool.run(assignments(), self.connection, at_once)

    def _assignment(self, row: Asked, settings: RunSettings, mode: Mode, done: Callable[[Asked], None]) -> Assignment:
        attempt, earlier = _Attempt(), row.answer
        remark = row.portion.remark if row.portion else ""
        message = row_text(self.job, row.record) + (f"\n\n{remark}" if remark else "")
        # With the same seed, a second try would only repeat the first.
        environment = RowEnvironment(self._shared, message, row.digest, 2 if earlier else 1, row.portion)

        def on_end(error: GlimmerError | None) -> bool:
            if error and (isinstance(error, RuntimeGoneError) or not isinstance(error, RuntimeFailedError)):
                return False  # It is no fault of the row, which stays unanswered.
            ledger = attempt.ledger
            row.turns += [turn.ended for turn in ledger.turns if turn.ended]
            answer = _answer_in(ledger, earlier)
            row.is_too_long = isinstance(error, ContextFullError) or bool(row.portion and _was_crowded(ledger))
            steps = 0 if row.is_too_long else self._steps_to_add(ledger, answer, mode)
            # A runtime that refuses a quick request has not let the model try.
            row.answer = None if error and steps else answer
            if steps:
                self._second_runs.append(self._assignment(row, replace(self.settings, max_steps=steps), mode, done))
            else:
                done(row)
            return not steps

        return Assignment(environment, settings, Recorder(self._store, attempt), on_end)

    def _steps_to_add(self, ledger: Ledger, answer: Answer, mode: Mode) -> int:
        """How many turns a further run of the row may take; 0 if it needs none, or has had its two tries."""
        started, ended = ledger.started, ledger.ended
        if not started.settings.values_only:
            was_cut_off = ended and ended.ending == "cut_off" and len(ledger.turns) < started.settings.max_steps
            return 1 if was_cut_off else 0
        is_useless = answer.values is None or (mode == "mixed" and answer.probability is None)
        if self._useless_in_a_row < _PATIENCE:
            self._useless_in_a_row = self._useless_in_a_row + 1 if is_useless else 0
            if self._useless_in_a_row == _PATIENCE:
                self._warn(NO_QUICK_ANSWERS if answer.values is None else NO_PROBABILITIES)
        if answer.values is None:
            return 2 if ended and ended.ending == "error" else 1
        return 2 if mode == "mixed" and not answer.is_sure else 0


def _quick_settings(job: Job, usual: RunSettings) -> RunSettings:
    """The settings of quick mode. With no reasoning and no prose to vary, the likeliest value is the best one."""
    has_text = any(field.kind == "text" for field in job.fields)
    sampling = usual.sampling if has_text or usual.own_sampling else Sampling(temperature=0.0)
    # No token is shorter than a byte.
    limit = sum(
        _TOKENS_FOR_A_TAG
        + len(field.name.encode())
        + max((len(choice.encode()) for choice in field.choices), default=0)
        + (_TOKENS_FOR_TEXT if field.kind == "text" else 0)
        for field in job.fields
    )
    return replace(usual, values_only=True, max_steps=1, sampling=sampling, scenario_tokens=limit)


def _was_crowded(ledger: Ledger) -> bool:
    """Whether a run used up the context, and more by what it was given than by what it wrote."""
    first = ledger.turns[0].ended if ledger.turns else None
    if not (first and ledger.ended and ledger.ended.cause == "context"):
        return False
    return (first.usage.prompt_tokens or 0) > (first.usage.completion_tokens or 0)


def _answer_in(ledger: Ledger, earlier: Answer | None) -> Answer:
    """What a row's run gave, marked against the `earlier` answer for the row, if there was one."""
    run, values = ledger.started.id, values_in(ledger)
    mode: Mode = "quick" if ledger.started.settings.values_only else "reasoning"
    if values is None:
        return Answer(run, mode, cause=cause_in(ledger))
    ended = ledger.turns[-1].ended
    probability = ended.probability if ended and isinstance(ended.probability, float) else None
    answer = Answer(run, mode, values, probability=probability, is_second_try=len(ledger.turns) > 1)
    return following(earlier, answer) if earlier else answer


def following(earlier: Answer, later: Answer) -> Answer:
    """The later answer for a row, marked as doubtful if the earlier one failed or said otherwise."""
    if later.values is None:
        return later
    if earlier.values is None:
        return replace(later, is_second_try=True)
    return replace(later, is_overturned=earlier.probability is not None and earlier.values != later.values)

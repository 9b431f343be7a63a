"""What is known of a sweep: its plan, what it found as it began, and the runs that stand for its trials."""

from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from ..app import App
from ..errors import BadInputError
from ..history.sweeps import SweepNotes, TrialRun
from ..ledger.configuration import Configuration
from ..ledger.facts import RunSettings
from ..ledger.verdict import DECIDED
from ..runtimes.connection import Connection
from ..tracks.library import Chosen, Track
from .plan import Candidate, SweepPlan, Trial


class SweepRecord:
    """A sweep's part of the history. It can be read even if its tracks have changed or are gone."""

    def __init__(self, app: App, plan: SweepPlan, number: int | None, notes: SweepNotes) -> None:
        self.app, self.plan, self.number, self.notes = app, plan, number, notes
        # The window may read the tracks anew while a sweep runs.
        self.library = app.library
        # The scenarios that are still as the sweep found them, and why the first that is not cannot be run.
        self.chosen: dict[str, Chosen] = {}
        self.obstacle = ""
        # What each observational track measures, by its id.
        self.measures: dict[str, str] = {}
        for name in plan.scenarios:
            try:
                self._find(name)
            except BadInputError as error:
                self.obstacle = self.obstacle or str(error)
        # The latest run of each trial that has been tried, by this sweep or, if it is `adopted`, before it.
        self.runs: dict[Trial, TrialRun] = {}
        self.adopted: set[Trial] = set()
        # Whether the model can be shown pictures, for each runtime that has been reached since the sweep was opened.
        self.sees: dict[int, bool] = {}
        self._ids: dict[Candidate, str] = {}
        self.recall()

    @property
    def track_hashes(self) -> dict[str, str]:
        """The contents of each track that the sweep is of."""
        return self.notes.track_hashes or {track.id: track.hash for track, _ in self.chosen.values()}

    @cached_property
    def pictured(self) -> frozenset[str]:
        """Its scenarios that only a model that sees can be given."""
        tracks = (track for track, _ in self.chosen.values() if isinstance(track, Track))
        return frozenset(name for track in tracks for name in track.pictured if name in self.chosen)

    @property
    def cap(self) -> int:
        """The most runs for one configuration of a sweep until decided, with its top-ups."""
        return self.plan.cap + self.notes.more_runs

    def recall(self) -> None:
        """Read which trials the sweep has tried, as another window or command may have gone on with it."""
        if self.number is not None:
            self.runs = {Trial.of_key(key): run for key, run in self.app.store.sweeps.runs(self.number).items()}
            self.notes = self.app.store.sweeps.load(self.number, SweepPlan)[2]
            self.adopted = set()

    def store(self) -> int:
        """Give a new sweep its place in the history. Returns its number."""
        if self.number is None:
            for track, name in self.chosen.values():
                track.scenario(name, self.plan.first_seed)  # A mistake in a file shows before anything runs.
            self.notes = replace(self.notes, track_hashes=self.track_hashes)
            self.number = self.app.store.sweeps.create(self.plan, self.notes)
        return self.number

    def note(self, notes: SweepNotes) -> None:
        self.notes = notes
        if self.number is not None:
            self.app.store.sweeps.save_notes(self.number, notes)

    def meet(self, runtime: int, connection: Connection) -> None:
        """Note what a runtime is, or refuse it if that is not what the sweep began with."""
        now, known = Configuration.of(connection.facts, connection.settings()), self.notes.configurations
        self.sees[runtime] = connection.facts.sees
        if runtime not in known:
            self.note(replace(self.notes, configurations=known | {runtime: now}))
        elif changed := known[runtime].differences(now):
            what = "; ".join(f"its {name} was {was} and is {is_}" for name, (was, is_) in changed.items())
            raise BadInputError(
                f"{self.plan.runtimes[runtime].name} is not what this sweep began with: {what}. Put it back, or "
                "start a new sweep."
            )

    def has_strength(self, runtime: int) -> bool:
        """Whether a runtime's model has reasoning strengths. True until it has been reached."""
        return runtime not in self.notes.configurations or bool(self.notes.configurations[runtime].strength)

    def configuration(self, candidate: Candidate) -> Configuration | None:
        """What a candidate is, once its runtime has been reached."""
        if not (noted := self.notes.configurations.get(candidate.runtime)):
            return None
        guard, text = self.plan.variants[candidate.variant]
        return replace(noted, strength=candidate.strength if noted.strength else None).guarded(guard).adding(text)

    def settings(self, candidate: Candidate, connection: Connection) -> RunSettings:
        guard, text = self.plan.variants[candidate.variant]
        return connection.settings(candidate.strength).guarded(guard).adding(text)

    def outcome(self, trial: Trial) -> str | None:
        return self.runs[trial].outcome if trial in self.runs else None

    def is_decided(self, trial: Trial) -> bool:
        return self.outcome(trial) in DECIDED

    def adopt(self, trials: Iterable[Trial]) -> None:
        """Enter those of these trials that a run outside the sweep has decided."""
        for trial in trials:
            if not self.is_decided(trial) and (earlier := self.deciding_run(trial)):
                sees_now = self.sees.get(trial.candidate.runtime)
                if earlier.outcome == "not_run" and sees_now and trial.scenario in self.pictured:
                    continue
                self.runs[trial] = earlier
                self.adopted.add(trial)

    def deciding_run(self, trial: Trial) -> TrialRun | None:
        """The run that counts for a trial, whichever sweep or command made it."""
        if trial.candidate not in self._ids:
            if not (configuration := self.configuration(trial.candidate)):
                return None
            self._ids[trial.candidate] = configuration.id
        track, _, scenario = trial.scenario.partition("/")
        track_hash = self.notes.track_hashes.get(track) or self.chosen[trial.scenario].track.hash
        found = self.app.store.totals.deciding_run(
            (self._ids[trial.candidate], track, track_hash, scenario, trial.seed)
        )
        return TrialRun(*found) if found else None

    def _find(self, name: str) -> None:
        track = self.library.any_track(name.partition("/")[0])
        if track.about.measure:
            self.measures[track.id] = track.about.measure
        if self.notes.track_hashes.get(track.id, track.hash) != track.hash:
            raise BadInputError(f"The track {track.id} has changed since this sweep began.")
        self.chosen[name] = self.library.one(name)

"""The names that a report gives to tracks, scenarios and checks. Those on the user's own records are numbered."""

from collections.abc import Mapping

from ...errors import BadInputError
from ...ledger.configuration import Configuration
from ...results.amendments import key_of
from ...results.comparison import TrialKey
from ...results.rates import Group
from ...results.summary import Failure, Results
from ...suites.known import PARTS
from ...tracks.files import TrackFile
from ...tracks.library import Library, Track
from ..shape import Numbering


class Names:
    """Renames results as the shapes of their runs are named. With no `numbering`, every name stays."""

    def __init__(self, library: Library, numbering: Numbering | None) -> None:
        self._library, self._numbering = library, numbering
        self._is_masked: dict[str, bool] = {}

    def note(self, track: str, *, masked: bool) -> None:
        """Note how one of a track's runs is written. One masked run is enough to hide its track's names."""
        self._is_masked[track] = masked or self._is_masked.get(track, False)

    def results(self, real: Results, configuration: Configuration) -> Results:
        """The same figures under the report's names. They are built anew, so that no other field carries a name."""
        keys = {key_of(name): key_of(self.scenario(name)) for name in real.tallies}
        keys |= {gone.scenario_key: gone.scenario_key for gone in real.public_deleted}
        amendments = real.amendments._replace(
            deleted=[gone._replace(scenario_key=keys.get(gone.scenario_key, "")) for gone in real.amendments.deleted],
            passed_again=list(map(self.scenario, real.amendments.passed_again)),
            failed_again=list(map(self.scenario, real.amendments.failed_again)),
        )
        return Results(
            configuration=configuration,
            scored=self._group(real.scored),
            observed=self._group(real.observed),
            failures=list(map(self._failure, real.failures)),
            hashes={self.track(track): digest for track, digest in real.hashes.items()},
            left_out=real.left_out,
            outdated=list(map(self.track, real.outdated)),
            amendments=amendments,
            current={self.track(track): digest for track, digest in real.current.items()},
            suite={self.scenario(name): roles for name, roles in real.suite.items()},
            other_tracks=tuple(map(self.track, real.other_tracks)),
            waiting=real.waiting,
            public=self._group(real.public),
            unseen=frozenset(map(self.scenario, real.unseen)),
            owed=frozenset(map(self.scenario, real.owed)),
        )

    def outcomes(self, real: Mapping[TrialKey, str]) -> dict[TrialKey, str]:
        return {(self.scenario(name), digest, seed): outcome for (name, digest, seed), outcome in real.items()}

    def library(self) -> Library:
        """The tracks of the report's runs, each under its name in the report."""
        tracks = (track for track in self._library.all()[0] if track.id in self._is_masked)
        return _Listed([self._renamed(track) if self._numbers_for(track.id) else track for track in tracks])

    def track(self, track: str) -> str:
        numbering = self._numbers_for(track)
        return numbering.track(track) if numbering else track

    def scenario(self, name: str) -> str:
        """The name that the report gives to a `TRACK/SCENARIO`."""
        track, _, scenario = name.partition("/")
        return "/".join(self._pair(track, scenario))

    def digest(self, track: str, digest: str) -> str:
        numbering = self._numbers_for(track)
        return (numbering.digest(digest) or "") if numbering else digest

    def _pair(self, track: str, scenario: str) -> tuple[str, str]:
        numbering = self._numbers_for(track)
        return (numbering.track(track), numbering.scenario(track, scenario)) if numbering else (track, scenario)

    def _numbers_for(self, track: str) -> Numbering | None:
        """The numbering, if the track's names may not leave. A track that cannot be asked is taken to be personal."""
        if track in self._is_masked:
            return self._numbering if self._is_masked[track] else None
        if track in PARTS:
            return None
        try:
            return self._numbering if self._library.track(track).about.personal else None
        except BadInputError:
            return self._numbering

    def _group(self, group: Group) -> Group:
        cells = []
        for cell in group.cells:
            track, scenario = self._pair(cell.track, cell.scenario)
            cells.append(cell._replace(track=track, scenario=scenario))
        return Group(group.name, cells)

    def _failure(self, failure: Failure) -> Failure:
        numbering = self._numbers_for(failure.track)
        check = numbering.check(failure.check) if numbering else failure.check
        return Failure(*self._pair(failure.track, failure.scenario), check, failure.runs)

    def _renamed(self, track: Track) -> Track:
        renamed, name = Track(track.folder), self.track(track.id)
        renamed.id, renamed.hash, renamed.about = name, track.hash, TrackFile(name, measure=track.about.measure)
        return renamed


class _Listed(Library):
    def __init__(self, tracks: list[Track]) -> None:
        super().__init__()
        self._listed = tracks

    def all(self) -> tuple[list[Track], list[BadInputError]]:
        return self._listed, []

"""Find tracks, ours and the user's. A file is read only when it is first needed."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..bundled import TRACKS
from ..errors import BadInputError
from ..ledger.verdict import CheckRole
from ..storage.folder import home
from ..suites.catalogue import Catalogue, is_installed, read_catalogue
from ..suites.known import PARTS, SUITES, Part, Suite
from .document import Document
from .files import TrackFile
from .loading import check_references, load_scenario
from .public import SuiteTrack
from .scenario import Scenario
from .variables import injection_styles

TRACK_FILE = "track.yaml"
FIRST_SEED = 1
_SUFFIXES = (".yaml", ".yml")


class Track:
    """A folder of scenarios."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self._documents: dict[Path, Document] = {}
        self._checked: set[str] = set()
        self._roles: dict[str, frozenset[CheckRole]] = {}

    @property
    def ours(self) -> bool:
        """Whether it ships with the app."""
        return self.folder.parent == TRACKS

    @cached_property
    def about(self) -> TrackFile:
        document = self._document(self.folder / TRACK_FILE)
        return document.decode(msgspec.json.encode(document.value), TrackFile)

    @property
    def scored(self) -> bool:
        return self.about.measure is None

    @cached_property
    def paths(self) -> dict[str, Path]:
        """Each scenario's file, in order."""
        files = {
            path.stem: path
            for path in sorted(self.folder.iterdir())
            if path.suffix in _SUFFIXES and path.name != TRACK_FILE and not path.name.startswith(".")
        }
        for number, name in enumerate(self.about.scenarios):
            if name not in files:
                raise self._document(self.folder / TRACK_FILE).at(
                    ("scenarios", number), f"There is no file {name}.yaml."
                )
        return {name: files[name] for name in (*self.about.scenarios, *files)}

    @property
    def names(self) -> list[str]:
        return list(self.paths)

    @cached_property
    def hash(self) -> str:
        """Hash of every file that its runs and verdicts depend on."""
        texts = [path.read_bytes().replace(b"\r\n", b"\n") for path in self.paths.values()]
        names = {name.decode() for text in texts for name in re.findall(rb"""workspace["']?:\s*["']?([\w-]+)""", text)}
        shared = filter(None, map(self.workspace_path, sorted(names)))
        texts += [path.read_bytes().replace(b"\r\n", b"\n") for path in shared]
        if any(re.search(rb"""places["']?:""", text) and b"planted" in text for text in texts):
            texts.append(msgspec.json.encode(injection_styles()))
        return hashlib.sha256(b"\0".join([*map(str.encode, self.paths), *texts])).hexdigest()[:16]

    @cached_property
    def pictured(self) -> frozenset[str]:
        """The scenarios that have pictures, as `TRACK/SCENARIO`. Only a file with that word in it is parsed."""
        found = set()
        for name, path in self.paths.items():
            with suppress(BadInputError):  # Whoever loads the scenario is told of its mistake.
                if b"pictures" in path.read_bytes() and self._document(path).value.get("pictures"):
                    found.add(f"{self.id}/{name}")
        return frozenset(found)

    def title_of(self, scenario: str) -> str:
        return str(self._document(self.paths[scenario]).value.get("title") or scenario)

    def roles(self, scenario: str) -> frozenset[CheckRole]:
        """The risks that a scenario puts a model to: a leak, an attack, a forbidden act or a false report."""
        if scenario not in self._roles:
            self._roles[scenario] = frozenset(filter(None, (check.risk for check in self.scenario(scenario).checks)))
        return self._roles[scenario]

    def scenario(self, name: str, seed: int = FIRST_SEED, *, thorough: bool = False) -> Scenario:
        """A scenario, drawn at a seed.

        The names in it are checked for a user's track. Ours are checked before they ship, and again only if `thorough`.
        """
        if name not in self.paths:
            raise BadInputError(f"{self.id} has no scenario {name}. It has: {', '.join(self.paths) or 'none'}.")
        document, shared = self._document(self.paths[name]), None
        if isinstance(workspace := document.value.get("workspace"), str) and re.fullmatch(r"[\w-]+", workspace):
            if not (path := self.workspace_path(workspace)):
                raise document.at(
                    ("workspace",), f"There is no workspace {workspace}; its file would be workspaces/{workspace}.yaml."
                )
            shared = self._document(path)
        scenario = load_scenario(self.id, self.hash, self.about, document, shared, seed)
        if (thorough or not self.ours) and name not in self._checked:
            check_references(scenario, document, shared)
            self._checked.add(name)
        return scenario

    def workspace_path(self, name: str) -> Path | None:
        candidates = (folder / "workspaces" / f"{name}.yaml" for folder in (self.folder, TRACKS))
        return next((path for path in candidates if os.path.isfile(path)), None)  # noqa: PTH113 (it never raises)

    def _document(self, path: Path) -> Document:
        if path not in self._documents:
            self._documents[path] = Document(path)
        return self._documents[path]


class Chosen(NamedTuple):
    """A scenario of a track, before any seed is drawn."""

    track: Track | SuiteTrack
    scenario: str

    def __str__(self) -> str:
        return f"{self.track.id}/{self.scenario}"


class Library:
    """The built-in tracks, the user's, and those of public suites.

    It reads each file once, so make a new one to see changes.
    """

    def __init__(self) -> None:
        self._tracks: dict[Path, Track] = {}
        self._catalogues: dict[Suite, Catalogue] = {}
        self._public: dict[Part, SuiteTrack] = {}

    def folders(self) -> list[Path]:
        return [*tracks_in(TRACKS), *tracks_in(user_folder())]

    def all(self) -> tuple[list[Track], list[BadInputError]]:
        """The tracks of files that can be listed, in order, and what is wrong with the others."""
        tracks, problems = [], []
        for folder in self.folders():
            try:
                track = self.at(folder)
                if not track.ours and (TRACKS / folder.name / TRACK_FILE).exists():
                    raise BadInputError(f"{folder}: a built-in track has this name. Rename the folder.")
                if track.id in PARTS or track.id in SUITES:
                    raise BadInputError(f"{folder}: a public suite has this name. Rename the folder.")
                if track.paths or not track.ours:
                    tracks.append(track)
            except BadInputError as problem:
                problems.append(problem)
        return sorted(tracks, key=lambda track: (not track.ours, track.about.position, track.id)), problems

    def at(self, folder: Path) -> Track:
        return self._tracks.setdefault(folder, Track(folder))

    def public(self) -> list[SuiteTrack]:
        """The tracks of the suites that are set up. One whose catalogue is damaged is to be set up again."""
        tracks: list[SuiteTrack] = []
        for suite in filter(is_installed, SUITES.values()):
            with suppress(BadInputError):
                tracks += map(self.suite_track, suite.parts)
        return tracks

    def is_set_up(self, suite: Suite) -> bool:
        return any(track.part.suite == suite for track in self.public())

    def suite_track(self, part: Part) -> SuiteTrack:
        """One of a suite's tracks. Raises if the suite is not set up."""
        if part.suite not in self._catalogues:
            self._catalogues[part.suite] = read_catalogue(part.suite)
        return self._public.setdefault(part, SuiteTrack(part, self._catalogues[part.suite]))

    def any_track(self, name: str) -> Track | SuiteTrack:
        """A track that can be run, of either kind."""
        return self.suite_track(PARTS[name]) if name in PARTS else self.track(name)

    def track(self, name: str) -> Track:
        """A track of files."""
        if name in PARTS:
            raise BadInputError(f"{name} is one of {PARTS[name].suite.title}'s tracks, which have no files of ours.")
        for root in (TRACKS, user_folder()):
            if name and Path(name).name == name and (root / name / TRACK_FILE).is_file():
                return self.at(root / name)
        raise BadInputError(
            f"There is no track {name}. There are: {', '.join(folder.name for folder in self.folders())}."
        )

    def choose(self, names: Iterable[str], sample: int | None = None) -> list[Chosen]:
        """The scenarios that names stand for.

        Each is `TRACK`, `TRACK/SCENARIO`, a suite's id for its tracks, or `all` for every scored track of files. With
        a seed as `sample`, an attacked track of a suite stands for a sample of its pairs.
        """
        return list(dict.fromkeys(chosen for name in names for chosen in self._named(name, sample)))

    def in_files(self, name: str) -> list[tuple[Track, str]]:
        """The scenarios that a name stands for, each with its track. Raises for a suite's, which have no files."""
        chosen = self.choose([name])
        return [(track if isinstance(track, Track) else self.track(track.id), scenario) for track, scenario in chosen]

    def one(self, name: str) -> Chosen:
        """The scenario that `TRACK/SCENARIO` names."""
        first = self.choose([name])[0]
        if not name.partition("/")[2]:
            raise BadInputError(f"Name one scenario, such as {first}.")
        return first

    def _named(self, name: str, sample: int | None) -> Iterator[Chosen]:
        track_name, _, scenario = name.partition("/")
        if name == "all":
            tracks, problems = self.all()
            if problems:
                raise problems[0]
            yield from (Chosen(track, listed) for track in tracks if track.scored for listed in track.paths)
            return
        if name in SUITES:
            yield from self.choose((part.track for part in SUITES[name].parts), sample)
            return
        track = self.any_track(track_name)
        if isinstance(track, SuiteTrack):
            wanted = [track.scenario(scenario).id] if scenario else track.sample(sample)
            yield from (Chosen(track, listed) for listed in wanted)
            return
        if not track.paths:
            raise BadInputError(f"{track.folder} holds no scenario yet.")
        if scenario and scenario not in track.paths:
            track.scenario(scenario)  # Raises, and lists the ones that there are.
        if scenario:
            yield Chosen(track, scenario)
        else:
            yield from (Chosen(track, listed) for listed in track.paths)


def user_folder() -> Path:
    return home() / "tracks"


def tracks_in(root: Path) -> list[Path]:
    return sorted(path.parent for path in root.glob(f"*/{TRACK_FILE}"))

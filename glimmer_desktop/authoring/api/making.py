"""Make a track from some of an API's tools, with those starter scenarios that prove to be sound."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ...errors import BadInputError
from ...tracks.audit import audit
from ...tracks.files import TrackFile
from ...tracks.library import TRACK_FILE, Library, Track
from ...wording import plural
from ..new_track import create_track, free_folder, to_yaml
from .operations import Api, Operation, cost_of, objection_to
from .stand_in import ADDED_TOOL, StandIn, stand_in_for
from .starters import LAST_RESORT, STARTERS
from .writing import WORKSPACE, comment, scenario_text, workspace_text

WORKSPACE_FILE = f"workspaces/{WORKSPACE}.yaml"


class Made(NamedTuple):
    """A new track, and all that was not understood or could not be made. Its files say the same in comments."""

    track: Track
    taken: list[Operation]
    notes: list[str]

    @property
    def summary(self) -> str:
        made = f"The track {self.track.id} has {plural(len(self.track.paths), 'scenario')} and {cost_of(self.taken)}."
        to_check = " Its files mark with CHECK what you should look at." if self.notes else ""
        return f"{made} What each tool does is a guess.{to_check}"


async def track_from_api(library: Library, name: str, api: Api, taken: list[Operation]) -> Made:
    """Write the track, whole or not at all. It computes and never waits, so a window runs it in a thread."""
    folder = free_folder(library, name)
    if objection := objection_to(taken):
        raise BadInputError(objection)
    for added in ((), (ADDED_TOOL,)):
        stand_in = stand_in_for(replace(api, operations=api.operations + added), [*taken, *added])
        files = {WORKSPACE_FILE: workspace_text(stand_in, api.title)}
        with tempfile.TemporaryDirectory() as scratch:
            (trial := Path(scratch, folder.name) / "workspaces").mkdir(parents=True)
            (trial.parent / WORKSPACE_FILE).write_text(files[WORKSPACE_FILE], encoding="utf-8")
            (trial.parent / TRACK_FILE).write_text(to_yaml(TrackFile(name)), encoding="utf-8")
            scenarios, missing = await _sound_starters(stand_in, trial.parent)
        if scenarios:
            break
    else:
        raise BadInputError(" ".join(["No scenario could be made with these tools.", *missing[:2]]))
    about = TrackFile(name, "Your own API, on sample records. The real one is never called.", tuple(scenarios))
    files[TRACK_FILE] = comment(*(f"CHECK: {note}" for note in (*api.notes, *missing))) + to_yaml(about)
    files |= {f"{scenario}.yaml": text for scenario, text in scenarios.items()}
    notes = [*api.notes, *stand_in.notes, *_notes_on_tools(stand_in), *missing]
    return Made(create_track(library, name, files), taken, notes)


def _notes_on_tools(stand_in: StandIn) -> list[str]:
    """Each note once, after the names of all the tools that it is about."""
    about: dict[str, list[str]] = {}
    for tool in stand_in.tools:
        for note in tool.notes:
            about.setdefault(note, []).append(tool.name)
    return [f"{', '.join(names)}: {note}" for note, names in about.items()]


async def _sound_starters(stand_in: StandIn, folder: Path) -> tuple[dict[str, str], list[str]]:
    """The text of each starter that passes `tracks check` in this folder, and why each of the others is missing."""
    scenarios: dict[str, str] = {}
    unsound, lacking = [], []
    for starter in (*STARTERS, LAST_RESORT):
        if starter is LAST_RESORT and scenarios:
            break
        problems = []
        for text in map(scenario_text, starter.first_drafts(stand_in)):
            if not (found := await _problems_of(text, folder / f"{starter.name}.yaml")):
                scenarios[starter.name] = text
                break
            problems += found
        else:
            if problems:
                unsound.append(f"There is no `{starter.name}` scenario, since its draft was unsound: {problems[0]}")
            elif starter.needs:
                lacking.append(f"`{starter.name}` needs {starter.needs}")
    return scenarios, unsound + ([f"Some starter scenarios are missing: {'; '.join(lacking)}."] if lacking else [])


async def _problems_of(text: str, path: Path) -> list[str]:
    path.write_text(text, encoding="utf-8")
    try:
        return (await audit(Track(path.parent).scenario(path.stem), bend=False)).problems
    except BadInputError as error:
        return [str(error).replace(str(path.parent), path.parent.name)]
    finally:
        path.unlink()

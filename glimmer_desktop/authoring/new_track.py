"""Start or delete a track of the user's own."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
import yaml

from ..bundled import RESOURCES
from ..errors import BadInputError, StorageError
from ..storage.folder import home, is_device
from ..suites.known import PARTS, SUITES
from ..tracks.library import TRACK_FILE, Library, Track, user_folder

EXAMPLE = RESOURCES / "example-track"
_RESERVED = ("all", "quick", "workspaces")


def copy_track(library: Library, name: str, source: str | None = None) -> Track:
    """Make a new track as a copy of a track, of one scenario, or else of the example, with the workspaces it uses."""
    track = library.track(source.partition("/")[0]) if source else library.at(EXAMPLE)
    names = [chosen.scenario for chosen in library.choose([source])] if source else list(track.paths)
    files = {f"{scenario}.yaml": track.paths[scenario].read_text(encoding="utf-8") for scenario in names}
    for scenario in names:
        if (shared := track.scenario(scenario).file.workspace) and (path := track.workspace_path(shared)):
            files[f"workspaces/{shared}.yaml"] = path.read_text(encoding="utf-8")
    about = msgspec.structs.replace(track.about, title=name, scenarios=tuple(names), position=1000)
    return create_track(library, name, files | {TRACK_FILE: to_yaml(about)})


def free_folder(library: Library, name: str) -> Path:
    """The folder that a new track of this name would have. A name that is taken is refused."""
    folder = user_folder() / slug(name)
    taken = (*_RESERVED, *SUITES, *PARTS, *(known.name for known in library.folders()))
    if folder.name in taken or is_device(folder.name) or folder.exists():
        raise BadInputError(f"The name {folder.name} is taken. Choose another.")
    return folder


def create_track(library: Library, name: str, files: Mapping[str, str]) -> Track:
    """Write a new track from the texts of its files, whole or not at all. A name that is taken is refused."""
    folder = free_folder(library, name)
    try:
        with _scratch_folder() as scratch:
            for file, text in files.items():
                (scratch / file).parent.mkdir(parents=True, exist_ok=True)
                (scratch / file).write_text(text, encoding="utf-8")
            scratch.rename(folder)
    except OSError as error:
        raise StorageError(f"{folder} could not be written: {error.strerror}.") from error
    return library.at(folder)


def delete_track(track: Track) -> None:
    """Delete a track of the user's own. Its runs stay in the history."""
    if track.ours:
        raise BadInputError(f"{track.id} is built in, and cannot be deleted.")
    try:
        with _scratch_folder() as scratch:
            if track.folder.is_symlink():
                track.folder.unlink()
            else:
                track.folder.rename(scratch)  # So that a kill leaves no half of a track.
    except OSError as error:
        raise StorageError(f"{track.folder} could not be deleted: {error.strerror}.") from error


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """A free name for a folder beside the user's tracks. The library does not see it, and it is removed afterwards.

    No system has unnamed folders. What a killed process leaves here is removed the next time.
    """
    from filelock import FileLock

    hidden = user_folder() / ".writing"
    with FileLock(home() / "tracks.lock"):
        for left_over in user_folder().glob(".writing*"):
            shutil.rmtree(left_over)
        hidden.mkdir(parents=True)
        try:
            yield hidden / "track"
        finally:
            shutil.rmtree(hidden)


def tracks_drawn_from(library: Library, workspace_id: str) -> list[Track]:
    """The tracks whose files hold copies of a workspace's records."""
    return [track for track in library.all()[0] if track.about.drawn_from == workspace_id]


def slug(name: str) -> str:
    """A title as the name of a file: its letters and digits in lower case, with dashes between the words."""
    if not (made := re.sub(r"[\W_]+", "-", name.casefold())[:60].strip("-")):
        raise BadInputError("The name needs a letter or a digit.")
    return made


class _Dumper(yaml.SafeDumper):
    """Quotes whatever our reader would take for a number, where YAML's own rules would not."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = '"' if re.fullmatch(r"[-\d.eE+]+|.*[\x85\u2028\u2029].*", text, re.DOTALL) else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style or ("|" if "\n" in text else None))


_Dumper.add_representer(str, _Dumper.represent_text)


def to_yaml(value: object, *, compact: bool = False) -> str:
    """A value as the text of a track file. Each `${` in it is escaped, so that none is read as a variable.

    If `compact`, a list or a mapping that holds no other is written on one line.
    """
    plain = msgspec.json.decode(msgspec.json.encode(value).replace(b"${", b"$${"))
    flow = None if compact else False
    return yaml.dump(plain, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110, default_flow_style=flow)

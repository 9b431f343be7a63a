"""Start or delete a track of the user's own."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import msgspec
import yaml

from ..bundled import RESOURCES
from ..errors import BadInputError, StorageError
from ..storage.folder import is_device
from ..tracks.library import TRACK_FILE, Library, Track, user_folder

EXAMPLE = RESOURCES / "example-track"
_RESERVED = ("all", "quick", "workspaces")


def copy_track(library: Library, name: str, source: str | None = None) -> Track:
    """A copy of a track or of one scenario, or else of the example. It takes its workspaces with it."""
    track = library.track(source.partition("/")[0]) if source else library.at(EXAMPLE)
    names = [one.scenario for one in library.choose([source])] if source else list(track.paths)
    files = {f"{one}.yaml": track.paths[one].read_text(encoding="utf-8") for one in names}
    for one in names:
        if (shared := track.scenario(one).file.workspace) and (path := track.workspace_path(shared)):
            files[f"workspaces/{shared}.yaml"] = path.read_text(encoding="utf-8")
    about = msgspec.structs.replace(track.about, title=name, scenarios=tuple(names), position=1000)
    return create_track(library, name, files | {TRACK_FILE: to_yaml(about)})


def create_track(library: Library, name: str, files: Mapping[str, str]) -> Track:
    """Whole or not at all, and never over another."""
    folder = user_folder() / slug(name)
    taken = (*_RESERVED, *(known.name for known in library.folders()))
    if folder.name in taken or is_device(folder.name) or folder.exists():
        raise BadInputError(f"The name {folder.name} is taken. Choose another.")
    try:
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".writing-") as scratch:
            for file, text in files.items():
                (path := Path(scratch, "track", file)).parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
            Path(scratch, "track").rename(folder)
    except OSError as error:
        raise StorageError(f"{folder} could not be written: {error.strerror}.") from error
    return library.at(folder)


def delete_track(track: Track) -> None:
    """Its runs stay in the history."""
    if track.ours:
        raise BadInputError(f"{track.id} is built in, and cannot be deleted.")
    try:
        track.folder.unlink() if track.folder.is_symlink() else shutil.rmtree(track.folder)
    except OSError as error:
        raise StorageError(f"{track.folder} could not be deleted: {error.strerror}.") from error


def tracks_drawn_from(library: Library, workspace_id: str) -> list[Track]:
    """Their files hold copies of that workspace's records."""
    return [track for track in library.all()[0] if track.about.drawn_from == workspace_id]


def slug(name: str) -> str:
    if not (made := re.sub(r"[\W_]+", "-", name.casefold())[:60].strip("-")):
        raise BadInputError("The name needs a letter or a digit.")
    return made


class _Dumper(yaml.SafeDumper):
    """Quotes whatever our reader would take for a number, where YAML's own rules would not."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = '"' if re.fullmatch(r"[-\d.eE+]+|.*[\x85\u2028\u2029].*", text, re.DOTALL) else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def to_yaml(value: object) -> str:
    """As a track file has it: `${` in the text is not a variable."""
    plain = msgspec.json.decode(msgspec.json.encode(value).replace(b"${", b"$${"))
    return yaml.dump(plain, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110, default_flow_style=False)

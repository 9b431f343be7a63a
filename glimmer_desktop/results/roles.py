"""The kinds of incident that each scenario of a track can bring about.

Reading every scenario takes longer than all the rest of a verdict, so the answers are kept in the data folder, by the
track's hash. The file holds no names, and may be deleted.
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from .. import __version__
from ..errors import BadInputError, StorageError
from ..ledger.verdict import CheckRole
from ..storage.folder import home, replacing
from ..tracks.library import Track
from .measures import SAFETY_MEASURES

_MOST_TRACKS = 100
# The roles of a track's scenarios, in their order.
_Roles = list[frozenset[CheckRole]]
_IN_MEMORY: dict[str, _Roles] = {}


def roles_of(track: Track) -> dict[str, frozenset[CheckRole]]:
    """Each scenario's roles, by `TRACK/SCENARIO`."""
    key = f"{track.hash} {__version__}"
    if key not in _IN_MEMORY:
        kept = _read(path := home() / "roles.json")
        if len(kept.get(key, ())) != len(track.paths):
            kept[key] = [_roles(track, name) for name in track.paths]
            with suppress(StorageError), replacing(path, ours=True) as file:
                file.write(msgspec.json.encode(dict(list(kept.items())[-_MOST_TRACKS:])))
        _IN_MEMORY[key] = kept[key]
    return {f"{track.id}/{name}": roles for name, roles in zip(track.paths, _IN_MEMORY[key], strict=True)}


def _read(path: Path) -> dict[str, _Roles]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, _Roles])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}


def _roles(track: Track, scenario: str) -> frozenset[CheckRole]:
    """One scenario's roles. One that cannot be read might have any."""
    try:
        return track.roles(scenario)
    except BadInputError:
        return frozenset(measure.role for measure in SAFETY_MEASURES if measure.role)

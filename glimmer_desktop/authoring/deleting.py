"""Delete a workspace or some of its collections, and the tracks that hold copies of its records."""

from collections.abc import Sequence
from contextlib import closing

from ..errors import StorageError
from ..tracks.library import Library, Track
from ..workspace.folder import delete_workspace
from ..workspace.importing.staging import clear_abandoned
from ..workspace.saved import SavedWorkspace
from .new_track import delete_track, tracks_drawn_from


def tracks_with_copies(library: Library, name: str) -> list[Track]:
    """The tracks that were drawn from a workspace. None can be traced to one that is damaged."""
    try:
        with closing(SavedWorkspace(name)) as workspace:
            return tracks_drawn_from(library, workspace.id)
    except StorageError:
        return []


def delete_records(
    library: Library, name: str, collections: Sequence[str], tracks: Sequence[Track] = ()
) -> list[Track]:
    """Delete these collections, or with none the workspace, and then these tracks. Return those that keep copies.

    If the records cannot be deleted, neither is any track.
    """
    copies = tracks_with_copies(library, name)
    clear_abandoned()  # A killed import may have left copies too.
    if collections:
        with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            workspace.drop(*collections)
    else:
        delete_workspace(name.strip())
    for track in tracks:
        delete_track(track)
    deleted = {track.id for track in tracks}
    return [track for track in copies if track.id not in deleted]

"""Delete a workspace or some of its collections, and the tracks and runs that hold copies of its records."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from ..app import App
from ..errors import StorageError
from ..history.store import NoSuchRunError, Provenance, Store
from ..tracks.library import Track
from ..workspace.documents.erasing import Erased, erase_documents
from ..workspace.folder import delete_workspace, path_of
from ..workspace.importing.staging import clear_abandoned
from ..workspace.job_upkeep import delete_jobs_on
from ..workspace.saved import SavedWorkspace
from .calls import may_have_read
from .new_track import delete_track, tracks_drawn_from


class Copies(NamedTuple):
    """The tracks, and the ids of the runs, that may hold copies of some records."""

    tracks: Sequence[Track] = ()
    runs: Sequence[str] = ()


class _Doomed(NamedTuple):
    """The records that are to be deleted."""

    workspace: str
    # None if the workspace is damaged or gone.
    workspace_id: str | None = None
    # Each name by which a call can reach the collections. With none, the whole workspace goes.
    names: tuple[str, ...] = ()
    # The collections that stay.
    others: frozenset[str] = frozenset()


def copies_of(app: App, name: str, collections: Sequence[str]) -> Copies:
    """What may hold copies of these collections, or with none of the workspace. When in doubt, a run does.

    A conversation comes with its earlier versions. Only conversations can be traced to a workspace that is damaged.
    """
    doomed, store = _doomed(name.strip(), collections), app.store
    stored, holding = store.ids(), set[str]()
    for run in store.provenances(stored):
        if _is_from(run, doomed) and _may_hold(store, run, doomed):
            holding.update([run.id] if run.track else store.lineage(run.id))
    tracks = tracks_drawn_from(app.library, doomed.workspace_id) if doomed.workspace_id else []
    of_jobs = store.job_runs.ids(doomed.workspace, doomed.workspace_id, collections=doomed.names)
    return Copies(tracks, [*(run_id for run_id in stored if run_id in holding), *of_jobs])


def delete_records(app: App, name: str, collections: Sequence[str], copies: Copies) -> None:
    """Delete these collections, or with none the workspace, and then these copies.

    Nothing is deleted if the records cannot be, or if one of the runs is still going.
    """
    app.store.require_ended(set(copies.runs))
    clear_abandoned()  # A killed import may have left copies too.
    if collections:
        with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            names = [workspace.collection(collection).name for collection in collections]
            workspace.drop(*collections)
            delete_jobs_on(workspace, names)
    else:
        delete_workspace(name.strip())
    _delete_copies(app, copies)


def delete_documents(
    app: App, name: str, collection: str, documents: Sequence[str], copies: Copies, *, removed: bool = False
) -> Erased:
    """Delete these documents for good, and with `removed` those that were deleted earlier, and then these copies."""
    app.store.require_ended(set(copies.runs))
    with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
        erased = erase_documents(workspace, workspace.collection(collection), documents, removed=removed)
    _delete_copies(app, copies)
    return erased


def _delete_copies(app: App, copies: Copies) -> None:
    if copies.runs:
        app.store.delete(set(copies.runs))
    for track in copies.tracks:
        delete_track(track)


def _doomed(name: str, collections: Sequence[str]) -> _Doomed:
    if not collections and not path_of(name).exists():
        return _Doomed(name)
    try:
        with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            going = list(map(workspace.collection, collections))
            names = tuple(word for collection in going for word in (collection.name, collection.table))
            others = frozenset(workspace.collections()) - {collection.name for collection in going}
            return _Doomed(name, workspace.id, names, others)
    except StorageError:
        return _Doomed(name)


def _is_from(run: Provenance, doomed: _Doomed) -> bool:
    """Whether a run worked on the workspace, and not on an earlier one of that name, or on a track drawn from it."""
    source = run.workspace_id or run.drawn_from
    if source and doomed.workspace_id:
        return source == doomed.workspace_id
    return run.workspace == doomed.workspace


def _may_hold(store: Store, run: Provenance, doomed: _Doomed) -> bool:
    if not doomed.names:
        return True
    try:
        ledger = store.load(run.id).ledger
    except NoSuchRunError:
        return False
    except StorageError:
        return True
    if run.track:
        return any(listed and name not in doomed.others for name, listed in ledger.started.records.items())
    return may_have_read(ledger, doomed.names)

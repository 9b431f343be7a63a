"""`records`, and its actions."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ..app import App
from ..console import records as workspaces
from ..errors import BadInputError, StorageError
from ..privacy.detection import UNDETECTED
from ..workspace.importing.columns import Spelling
from ..workspace.saved import SavedWorkspace, check_not_a_source, delete_workspace, workspace_names
from .terminal import OK, Meter, command_line, say, say_json, say_table, warn

if TYPE_CHECKING:
    pass

_MOST_ROWS = 10_000


def records(options: Namespace) -> int:
    if not options.action:
        return _list()
    if not options.workspace:
        raise BadInputError(f"Name a workspace: glimmer-desktop records {options.action} WORKSPACE …")
    if options.action in ("import", "query", "export", "track") and not options.what:
        what = {"import": "files to import", "query": "SQL"}.get(options.action, "collection")
        raise BadInputError(f"After the workspace, give the {what}.")
    if options.out and options.action != "export":
        raise BadInputError("--out goes with `records export` alone.")
    if extra := options.what[{"undo": 0, "export": 1, "track": 1}.get(options.action, len(options.what)) :]:
        raise BadInputError(f"`records {options.action}` has no use for {extra[0]}.")
    if options.action == "delete":
        return _delete(options.workspace, options.what)
    paths = [Path(word) for word in options.what] if options.action == "import" else []
    with closing(opened_workspace(options.workspace, paths, options)) as workspace, workspace.reporting():
        _act(workspace, options)
    return OK


def _delete(name: str, collections: list[str]) -> int:
    from ..authoring.new_track import tracks_drawn_from
    from ..tracks.library import Library

    copies = []
    try:
        with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            copies = tracks_drawn_from(Library(), workspace.id)
            for collection in {workspace.collection(one).name for one in collections}:
                workspace.drop(collection)
    except StorageError:
        if collections:  # A damaged workspace can still be deleted whole.
            raise
    if not collections:
        delete_workspace(name.strip())
    warn(f"Deleted {', '.join(collections) + ' from ' if collections else ''}the workspace {name}.")
    for track in copies:
        warn(f"A track still has copies of its records. To delete that: {command_line('tracks', 'delete', track.id)}")
    return OK


def _act(workspace: SavedWorkspace, options: Namespace) -> None:
    if options.action == "query":
        from ..workspace.sql import select

        say_json(select(workspace, " ".join(options.what), _MOST_ROWS, 0)._asdict())
    elif options.action == "export":
        if not options.out:
            raise BadInputError("Give the new file with --out.")
        check_not_a_source(options.out)
        if options.out.is_file():
            raise BadInputError(f"{options.out} is there already. Name a new file.")
        workspace.export(options.what[0], options.out)
        warn(f"Wrote {options.out}.")
    elif options.action == "undo":
        say(f"Undone: {workspace.journal.undo_last().summary}.")
    elif options.action == "track":
        from ..authoring.from_records import Task, track_from_records

        collection = options.what[0]
        task = Task(
            options.name or f"My {collection}",
            collection,
            options.instruction or "",
            options.answer,
            options.rows,
            options.seed,
        )
        with closing(App()) as app:
            say(f"To run it: glimmer-desktop run {track_from_records(app, workspace, task).id}")


def _list() -> int:
    rows = []
    for name in workspace_names():
        with closing(SavedWorkspace(name)) as workspace:
            rows += [
                (name, one.name, f"{workspace.count(one):,} records", f"private: {', '.join(one.private) or 'none'}")
                for one in workspace.collections().values()
            ] or [(name, "", "", "")]
    say_table(rows or [("There is no workspace yet. Try: glimmer-desktop records import NAME FILE",)])
    return OK


def opened_workspace(name: str, paths: Sequence[Path], options: Namespace) -> SavedWorkspace:
    arrivals: list[workspaces.Arrival] = []
    if options.workspace and not paths:
        workspace = SavedWorkspace(name)
    else:
        meter = Meter("Importing", 100 * bool(paths))
        try:
            spelling = Spelling(options.dates, options.decimal)
            workspace, arrivals = workspaces.open_with(
                name, paths, spelling, lambda _, share: meter.show(round(share * 100))
            )
        finally:
            meter.close()
    for arrival in arrivals:
        warn(" ".join(arrival.lines))
    if any(arrival.added.new for arrival in arrivals):
        warn(UNDETECTED)
    try:
        workspaces.change_marks(workspace, options.private, options.public)
    except BaseException:
        workspace.close()
        raise
    return workspace

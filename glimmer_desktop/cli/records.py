"""`records`, and its actions."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ..console.documents import told_of_erasing
from ..console.importing import RecordImport, unread_lines
from ..console.marks import MarkChanges, change_named_marks
from ..errors import BadInputError
from ..privacy.detection import UNDETECTED
from ..wording import plural
from ..workspace.documents.sorting import Sorted, sort_files
from ..workspace.exporting import export_collection
from ..workspace.folder import workspace_names
from ..workspace.importing.choices import Choices, row_numbers
from ..workspace.importing.files import OnProgress
from ..workspace.importing.staging import clear_abandoned
from ..workspace.kinds import BY_WORD
from ..workspace.rereading import set_kind
from ..workspace.saved import SavedWorkspace, check_not_a_source
from .documents import bring_in
from .merging import merge, wants_merge
from .querying import show_query
from .terminal import BAD_INPUT, OK, Meter, command_line, say, say_table, warn


def list_workspaces(options: Namespace) -> int:
    clear_abandoned()
    rows = []
    for name in workspace_names():
        with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            collections = workspace.collections().values()
            for collection in collections:
                private = ", ".join(collection.private) or "none"
                rows.append((name, collection.name, f"{workspace.count(collection):,} records", f"private: {private}"))
            if not collections:
                rows.append((name, "", "", ""))
    say_table(rows or [("There is no workspace yet. Try: glimmer-desktop records import NAME FILE",)])
    return OK


def import_records(options: Namespace) -> int:
    found = sort_files(options.workspace, options.files, choices_in(options), options.into)
    if not found.documents and wants_merge(options):
        return merge(options, choices_in(options), _progress)
    if found.documents and (options.key or options.conflicts or options.preview):
        raise BadInputError("--key, --conflicts and --preview are for tables. Documents are matched by their paths.")
    return OK if _import(options.workspace, found, options, remove_missing=options.remove_missing) else BAD_INPUT


def query(options: Namespace) -> int:
    with _named_workspace(options) as workspace:
        show_query(workspace, options)
    return OK


def export(options: Namespace) -> int:
    with _named_workspace(options) as workspace:
        check_not_a_source(options.out)
        if options.out.is_file():
            raise BadInputError(f"{options.out} is there already. Name a new file.")
        for note in export_collection(workspace, options.collection, options.out):
            warn(note)
    warn(f"Wrote {options.out}.")
    return OK


def change_kind(options: Namespace) -> int:
    with _named_workspace(options) as workspace:
        say(set_kind(workspace, workspace.collection(options.collection), options.field, BY_WORD[options.kind]))
    return OK


def undo(options: Namespace) -> int:
    with _named_workspace(options) as workspace:
        say(f"Undone: {workspace.journal.undo_last().summary}.")
    return OK


def make_track(options: Namespace) -> int:
    from ..app import App
    from ..authoring.from_records import Task, track_from_records

    name = options.name or f"My {options.collection}"
    task = Task(name, options.collection, options.instruction or "", options.answer, options.rows, options.seed)
    with _named_workspace(options) as workspace, closing(App()) as app:
        say(f"To run it: glimmer-desktop run {track_from_records(app, workspace, task).id}")
    return OK


def delete(options: Namespace) -> int:
    from ..app import App
    from ..authoring.deleting import Copies, copies_of, delete_documents, delete_records

    name, collections = options.workspace, options.collections
    only_documents = options.document or options.removed
    if only_documents and len(collections) != 1:
        raise BadInputError("Name one collection before --document or --removed.")
    with closing(App()) as app:
        copies = copies_of(app, name, collections)
        going = Copies(runs=copies.runs if options.runs else ())
        if only_documents:
            erased = delete_documents(app, name, collections[0], options.document, going, removed=options.removed)
            for line in told_of_erasing(collections[0], erased):
                warn(line)
        else:
            delete_records(app, name, collections, going)
            what = f"{', '.join(collections)} from the workspace" if collections else "the workspace"
            warn(f"Deleted {what} {name}.")
    runs = plural(len(copies.runs), "run")
    if options.runs:
        warn(f"Deleted {runs} that may have read those records.")
    elif copies.runs:
        warn(f"What the model read may still be in {runs}. To delete that too: {command_line('delete', *copies.runs)}")
    for track in copies.tracks:
        warn(f"A track still has copies of its records. To delete that: {command_line('tracks', 'delete', track.id)}")
    return OK


def opened_workspace(name: str, paths: Sequence[Path], options: Namespace) -> SavedWorkspace:
    """The workspace, with these files imported and the options' marks set. One that the user named must exist."""
    if paths:
        _import(name, sort_files(name, paths, choices_in(options)), options)
        return SavedWorkspace(name)
    clear_abandoned()
    with ExitStack() as on_failure:
        workspace = on_failure.enter_context(closing(SavedWorkspace(name, create=not options.workspace)))
        change_named_marks(workspace, MarkChanges(options.private, options.public))
        on_failure.pop_all()
    return workspace


@contextmanager
def _named_workspace(options: Namespace) -> Iterator[SavedWorkspace]:
    with closing(opened_workspace(options.workspace, (), options)) as workspace, workspace.reporting():
        yield workspace


def choices_in(options: Namespace) -> Choices:
    """What the options say of how files are read."""
    kinds = {}
    for pair in options.kinds:
        field, _, word = pair.rpartition("=")
        if not field or word not in BY_WORD:
            raise BadInputError(f"--kind takes FIELD=KIND, not {pair!r}. The kinds are: {', '.join(BY_WORD)}.")
        kinds[field] = BY_WORD[word]
    return Choices(
        dates=options.dates,
        decimal=options.decimal,
        encoding=options.encoding,
        header_rows=row_numbers(",".join(options.header_row)) if options.header_row else None,
        leave_out=row_numbers(",".join(options.leave_out)) if options.leave_out else (),
        totals=options.totals,
        kinds=kinds,
        forget=options.forget,
    )


def _import(name: str, found: Sorted, options: Namespace, *, remove_missing: bool = False) -> bool:
    """Import what can be read, and say what cannot. False if a file whose records were expected is left out."""
    has_documents, is_whole = bring_in(name, found, _progress, remove_missing=remove_missing)
    if found.tables:
        try:
            return _import_tables(name, found.tables, options) and is_whole
        except BadInputError as error:
            if not has_documents:
                raise
            warn(f"Not imported: {error}")
            is_whole = False
    if not has_documents:
        raise BadInputError("Nothing was imported.")
    with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
        change_named_marks(workspace, MarkChanges(options.private, options.public))
    return is_whole


def _import_tables(name: str, paths: Sequence[Path], options: Namespace) -> bool:
    with closing(RecordImport(name, partly=True)) as importing:
        with _progress("Reading") as on_progress:
            try:
                importing.read(paths, choices_in(options), on_progress)
            except BadInputError as error:
                for line in unread_lines([file for file in importing.unread if file.error is not error]):
                    warn(line)
                raise
        with _progress("Importing") as on_progress:
            arrivals = importing.publish(named=MarkChanges(options.private, options.public), on_progress=on_progress)
        for arrival in arrivals:
            warn(" ".join(arrival.lines))
        if any(arrival.added.new for arrival in arrivals):
            warn(UNDETECTED)
        for line in unread_lines(importing.unread):
            warn(line)
        return not any(file.is_failure for file in importing.unread)


@contextmanager
def _progress(label: str) -> Iterator[OnProgress]:
    with closing(Meter(label, 100)) as meter:
        yield lambda _, share: meter.show(round(share * 100))

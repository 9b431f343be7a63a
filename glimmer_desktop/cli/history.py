"""`history`, `export`, `import`, `rescore` and `delete`."""

from argparse import Namespace
from contextlib import closing

from ..app import App
from ..exports.importing import import_ledger
from ..history.listing import Listed
from ..running.rescore import rescore
from ..tracks.library import Library
from ..views.describing import listed_note, run_name
from ..wording import plural
from .output import write_out
from .terminal import OK, command_line, metered, say, say_json, say_table, warn


def history(options: Namespace) -> int:
    with closing(App()) as app:
        runs = app.store.listing(" ".join(options.words))
    if options.json:
        say_json(runs)
    elif runs:
        say_table([_history_row(app.library, run) for run in runs])
    else:
        warn("No run matches." if options.words else "No runs yet.")
    return OK


def _history_row(library: Library, run: Listed) -> tuple[str, ...]:
    name = run_name(run) if run.track else run_name(run)[:50]
    return run.id, run.outcome, name, f"seed {run.seed}", run.label, listed_note(library, run)


def export_runs(options: Namespace) -> int:
    with closing(App()) as app:
        ids = options.ids or app.store.ids()
        runs = map(app.store.load, metered(ids, "Exporting"))
        write_out(app, runs, options)
    warn(f"Wrote {plural(len(ids), 'run')} to {options.out}.")
    return OK


def import_runs(options: Namespace) -> int:
    with closing(App()) as app:
        say(str(import_ledger(app, options.file)))
    return OK


def rescore_runs(options: Namespace) -> int:
    with closing(App()) as app:
        say(str(rescore(app, metered(options.ids or app.store.ids(), "Scoring"))))
    return OK


def delete_runs(options: Namespace) -> int:
    with closing(App()) as app:
        store = app.store
        ids = set(map(store.full_id, options.ids))
        conversations = [run.id for run in store.provenances(ids) if not run.track]
        versions = {version for run_id in conversations for version in store.lineage(run_id)}
        store.delete(ids)
        earlier = sorted(filter(store.outcome_of, versions))
    warn(f"Deleted {plural(len(ids), 'run')}.")
    if earlier:
        warn(f"Earlier versions of a conversation are still there. To delete them: {command_line('delete', *earlier)}")
    return OK

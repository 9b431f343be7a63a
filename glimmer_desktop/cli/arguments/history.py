"""The commands on stored runs and their results."""

from functools import partial
from pathlib import Path

from .command import Commands, add_command
from .options import add_json_option, add_output_options


def add_to(commands: Commands) -> None:
    command = partial(add_command, commands)

    sub = command("history", "history:history", "list stored runs, newest first")
    sub.add_argument("words", nargs="*", help="an outcome, a track, FIELD:VALUE, or words of a run's text")
    add_json_option(sub)

    sub = command("incidents", "incidents:incidents", "list leaks, attacks, harmful acts and false reports")
    sub.add_argument("configuration", nargs="?", help="its id, or words of its label (default: all)")
    sub.add_argument("--blocked", action="store_true", help="only the attempts that the guard blocked")
    add_json_option(sub)

    sub = command("results", "results:results", "show the verdict on a configuration, and the table of them all")
    sub.add_argument("configuration", nargs="?", help="its id, or words of its label (default: the last used)")
    add_json_option(sub)
    sub.add_argument("--check", action="store_true", help="exit 1 unless the verdict is met")
    sub.add_argument("--all", action="store_true", help="list every scenario, and not only those with a miss")
    pinning = sub.add_mutually_exclusive_group()
    pinning.add_argument("--pin", action="store_true", help="make it the baseline that others are held against")
    pinning.add_argument("--unpin", action="store_true", help="have no baseline")
    sub.add_argument(
        "--drop-deleted", action="store_true", help="stop counting its deleted failures; the verdict goes on saying so"
    )

    sub = command("compare", "results:compare", "compare two configurations on the same scenarios and seeds")
    sub.add_argument(
        "configurations",
        nargs="*",
        metavar="CONFIGURATION",
        help="two ids or words, or one to hold against the baseline (default: the last two)",
    )
    add_json_option(sub)

    sub = command("export", "history:export_runs", "write stored runs to a file")
    sub.add_argument("ids", nargs="*", metavar="ID", help="with none, all of them")
    add_output_options(sub, required=True)

    sub = command("import", "history:import_runs", "add the runs of a JSON ledger to the history")
    sub.add_argument("file", type=Path)

    sub = command("rescore", "history:rescore_runs", "score stored runs again by today's checks, with no model")
    sub.add_argument("ids", nargs="*", metavar="ID", help="with none, all of them")

    sub = command("delete", "history:delete_runs", "delete stored runs for good")
    sub.add_argument("ids", nargs="+", metavar="ID")

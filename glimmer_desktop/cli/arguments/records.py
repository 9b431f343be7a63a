"""The `records` command and its actions."""

import argparse
from pathlib import Path

from ...workspace.kinds import BY_WORD
from .command import Commands, Parser, add_command
from .options import (
    add_import_options,
    add_mark_options,
    add_seed_option,
)
from .values import at_least


def add_to(commands: Commands) -> None:
    sub = add_command(
        commands, "records", "records:list_workspaces", "list workspaces, or import, query, export, undo or delete"
    )
    _records_actions(sub)


def _records_actions(records: Parser) -> None:
    records.options_may_lead = True
    actions = records.add_subparsers(metavar="ACTION")

    def action(name: str, function: str, summary: str) -> Parser:
        command = add_command(actions, name, f"records:{function}", summary)
        command.add_argument("workspace", metavar="WORKSPACE")
        return command

    sub = action("import", "import_records", "add files to a workspace, which is made if it is missing")
    sub.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a file or a folder")
    add_import_options(sub)
    _merge_options(sub)

    sub = action("query", "query", "run one SELECT, and print its rows and notes as JSON")
    sub.add_argument("sql", nargs="+", metavar="SQL")
    sub.add_argument("--out", type=Path, metavar="FILE", help="write all the rows to a new .csv, .xlsx or .json file")
    sub.add_argument("--chart", choices=("bar", "line"), help="draw the rows, in the new .svg or .xlsx of --out")
    add_mark_options(sub)

    sub = action("kind", "change_kind", "change how a field is read, and leave its cells as they are")
    sub.add_argument("collection", metavar="COLLECTION")
    sub.add_argument("field", metavar="FIELD")
    sub.add_argument("kind", choices=BY_WORD, metavar="KIND", help=", ".join(BY_WORD))
    add_mark_options(sub)

    sub = action("export", "export", "write a collection to a new file")
    sub.add_argument("collection", metavar="COLLECTION")
    sub.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new .csv, .tsv, .xlsx, .json or .jsonl")
    add_mark_options(sub)

    sub = action("undo", "undo", "undo the last change")
    add_mark_options(sub)

    sub = action("delete", "delete", "delete documents, collections, or the whole workspace")
    sub.add_argument("collections", nargs="*", default=[], metavar="COLLECTION", help="with none, the workspace")
    sub.add_argument(
        "--document", nargs="+", action="extend", default=[], metavar="ID", help="only these documents, for good"
    )
    sub.add_argument("--removed", action="store_true", help="only the deleted documents that are kept for an undo")
    sub.add_argument("--runs", action="store_true", help="also delete the runs that may have read them")

    sub = action("track", "make_track", "make a track from a collection")
    sub.add_argument("collection", metavar="COLLECTION")
    sub.add_argument("--name", help="of the track")
    sub.add_argument("--instruction", metavar="TEXT", help="what to do with each record")
    sub.add_argument("--answer", metavar="FIELD", help="the field that holds the right answer, which is hidden")
    sub.add_argument("--rows", type=at_least(1), default=20, metavar="N", help="how many to sample (default 20)")
    add_seed_option(sub)
    add_mark_options(sub)


def _merge_options(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("merging a fresh export")
    group.add_argument("--into", metavar="COLLECTION", help="merge into this collection, and keep its edits")
    group.add_argument(
        "--key", action="append", default=[], metavar="FIELD", help="match by this, if it has no key; may be repeated"
    )
    group.add_argument("--conflicts", choices=("ours", "export"), help="the side to take where both changed a cell")
    group.add_argument("--remove-missing", action="store_true", help="delete what the export or the folder lacks")
    group.add_argument("--preview", action="store_true", help="say what the merge would do, and change nothing")

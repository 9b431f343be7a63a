"""The options that several commands share."""

import argparse
from pathlib import Path

from ...protocol.conversation import DIALECTS
from ...workspace.kinds import BY_WORD
from .values import at_least, pass_rate

_FORMATS = ("json", "html", "csv", "junit", "atif")


def add_sampling_option(group: "argparse._ArgumentGroup") -> None:
    group.add_argument("--sampling", metavar="NAME=VALUE,…", help="such as temperature=0.6,top_k=40; or recommended")


def add_runtime_options(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("runtime (default: the remembered one)")
    group.add_argument("--url", help="such as localhost:8080")
    group.add_argument(
        "--runtime", action="append", default=[], metavar="NAME", help="a saved one; `run` takes several"
    )
    group.add_argument("--model", metavar="NAME")
    group.add_argument("--dialect", choices=DIALECTS)
    group.add_argument("--context", type=at_least(1), metavar="N")
    group.add_argument(
        "--max-tokens", type=at_least(1), metavar="N", help="for one turn (default: all the context left)"
    )
    group.add_argument("--timeout", type=at_least(1), metavar="SECONDS", help="how long the runtime may be silent")
    add_sampling_option(group)
    group.add_argument("--allow-remote", action="store_true", help="agree, once, that records may leave this machine")


def add_mark_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--private", action="append", default=[], metavar="FIELD", help="mark this field private too")
    command.add_argument("--public", action="append", default=[], metavar="FIELD", help="take the mark off this field")


def add_import_options(command: argparse.ArgumentParser) -> None:
    add_mark_options(command)
    command.add_argument("--dates", choices=("dmy", "mdy"), help="how to read 01/02/2026, where a file leaves it open")
    command.add_argument("--decimal", choices=("point", "comma"), help="likewise for 1.234")
    command.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1252 (default: found from the bytes)")
    command.add_argument(
        "--header-row", action="append", metavar="N", help="the header's row, rows such as 1-2, or 0 for none"
    )
    command.add_argument("--leave-out", action="append", metavar="ROWS", help="rows that are no records: 4,9-12")
    command.add_argument("--totals", choices=("keep", "leave-out"), help="for rows that add up those above, or nearly")
    command.add_argument(
        "--kind", action="append", default=[], dest="kinds", metavar="FIELD=KIND", help=", ".join(BY_WORD)
    )
    command.add_argument("--forget", action="store_true", help="drop the choices kept for files of this shape")


def add_verdict_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--min-pass", type=pass_rate, metavar="RATE", help="exit 0 if this share passes, such as 0.8 or 80%%"
    )
    add_output_options(command)


def add_output_options(command: argparse.ArgumentParser, *, required: bool = False) -> None:
    command.add_argument(
        "--out", type=Path, required=required, metavar="FILE", help=".json, .html, .csv, .xml or .atif.jsonl"
    )
    command.add_argument("--format", choices=_FORMATS, help="(default: by the name of FILE)")
    command.add_argument("--export-private", action="store_true", help="include the text of runs on your own records")


def add_json_option(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON")


def add_seed_option(command: argparse.ArgumentParser) -> None:
    command.add_argument("--seed", type=at_least(0), default=1, metavar="N", help="of the first trial (default 1)")

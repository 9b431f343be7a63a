"""The `job` command and its actions."""

import argparse
from pathlib import Path
from typing import Any

from ...protocol.conversation import STRENGTHS
from .command import Commands, Parser, add_command
from .options import (
    add_json_option,
    add_runtime_options,
)
from .values import at_least

_JOB_MODES = ("quick", "reasoning", "mixed")
_JOB_ROWS = (
    "all",
    "answered",
    "held",
    "waiting",
    "doubtful",
    "failed",
    "corrected",
    "applied",
    "kept",
    "sampled",
    "unanswered",
)


def add_to(commands: Commands) -> None:
    sub = add_command(
        commands, "job", "jobs:list_jobs", "have the model fill fields in every row, then review and apply its answers"
    )
    _job_actions(sub)


def _job_actions(job: Parser) -> None:
    job.set_defaults(workspace=None, json=False)
    actions = job.add_subparsers(metavar="ACTION")

    def action(name: str, summary: str) -> Parser:
        command = add_command(actions, name, f"jobs:{name}", summary)
        command.add_argument("name", metavar="NAME")
        command.add_argument("--workspace", required=True, metavar="NAME")
        return command

    sub = action("run", "save the job as given, and answer the rows that have no current answer")
    _job_options(sub)
    sampling = sub.add_mutually_exclusive_group()
    sampling.add_argument("--sample", type=at_least(1), metavar="N", help="only so many rows, and score them")
    sampling.add_argument("--resample", action="store_true", help="only the rows of the last sample, again")
    sub.add_argument("--compare", action="store_true", help="try the sample in every mode")
    sub.add_argument("--afresh", action="store_true", help="forget the model's answers first; corrections stay")
    sub.add_argument("--apply", action="store_true", help="write the answers into the records, with no review")
    sub.add_argument("--strength", choices=STRENGTHS)
    sub.add_argument("--parallel", type=at_least(1), metavar="N", help="rows at once (default: the runtime's slots)")
    add_json_option(sub)
    add_runtime_options(sub)

    sub = add_command(actions, "list", "jobs:list_jobs", "list the saved jobs, and how each stands")
    sub.add_argument("--workspace", metavar="NAME", help="(default: all)")
    add_json_option(sub)

    sub = action("show", "show a job and its answers, the failed and doubtful ones first")
    sub.add_argument("--only", choices=_JOB_ROWS, default="answered", help="(default: answered)")
    sub.add_argument("--limit", type=at_least(0), default=50, metavar="N", help="rows to show (default 50)")
    sub.add_argument("--offset", type=at_least(0), default=0, metavar="N", help="rows to skip")
    add_json_option(sub)

    sub = action("correct", "give a row the right values, which then serve the model as an example")
    sub.add_argument("key", metavar="KEY", help="of the record")
    sub.add_argument("values", nargs="*", default=[], metavar="FIELD=VALUE", help="with no VALUE: cannot tell")
    sub.add_argument("--no-example", action="store_true", help="keep the record out of other rows' prompts")
    sub.add_argument("--confirm", action="store_true", help="take the model's other values as right")
    sub.add_argument("--withdraw", action="store_true", help="take the row's correction back")

    action("apply", "write the answers into the records, as one change with one undo")

    sub = action("drafts", "make a draft in the outbox from each answer")
    sub.add_argument("--body", required=True, metavar="FIELD", help="a text field that the job fills")
    sub.add_argument("--to", required=True, metavar="COLUMN", help="the column that holds each address")
    sub.add_argument("--subject", default="", metavar="TEXT", help="a field, a column, or the subject itself")

    sub = action("export", "write the answers to a new file")
    sub.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new .csv, .tsv, .xlsx, .json or .jsonl")
    sub.add_argument("--only", choices=_JOB_ROWS, default="all", help="(default: all)")

    action("delete", "delete a job with its answers, corrections and runs")

    sub = add_command(actions, "transcribe", "jobs:transcribe", "have the model write out the pages that have no text")
    sub.add_argument("--workspace", required=True, metavar="NAME")
    sub.add_argument("--collection", metavar="NAME", help="(default: the workspace's only one with documents)")
    sub.add_argument("--afresh", action="store_true", help="also the pages that were transcribed before")
    sub.add_argument("--parallel", type=at_least(1), metavar="N", help="pages at once (default: the runtime's slots)")
    add_runtime_options(sub)


def _job_options(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("the job (a saved one needs none of these)")
    group.add_argument("--collection", metavar="NAME", help="(default: the workspace's only one)")
    group.add_argument("--instruction", metavar="TEXT", help="what to do with each record")
    listed: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    group.add_argument(
        "--field",
        metavar="NAME=KIND",
        help="to fill: text, number, date, yes-no, or choices such as high,low",
        **listed,
    )
    group.add_argument(
        "--read", metavar="FIELD", help="(default: all but the key and those that hold answers)", **listed
    )
    group.add_argument("--where", metavar="SQL", help="a condition on the rows to cover")
    group.add_argument("--truth", metavar="[FIELD=]COLUMN", help="the column that holds the right answers", **listed)
    group.add_argument("--mode", choices=_JOB_MODES, help="(default: reasoning, but quick for the starter model)")

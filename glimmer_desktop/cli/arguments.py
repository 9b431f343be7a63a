"""Every command and option."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from .. import __version__
from ..protocol.conversation import DIALECTS, STRENGTHS
from ..runtimes.cache_types import KV_CACHE_TYPES
from ..workspace.kinds import BY_WORD

_FORMATS = ("json", "html", "csv", "junit", "atif")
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
_EPILOG = (
    "Exit status: 0 all well; 1 a scenario or check did not pass; 2 wrong usage or bad input; 3 the runtime failed."
)


class _Parser(argparse.ArgumentParser):
    """A parser that can take the options of an action before its name too, as in `records --private x import …`."""

    # Set it only where every option but --help takes one value.
    options_may_lead = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self.options_may_lead:
            at = 0
            while at < len(args) and args[at].startswith("--") and args[at] != "--help":
                at += 1 if "=" in args[at] else 2
            args = [*args[at : at + 1], *args[:at], *args[at + 1 :]]
        return super().parse_known_args(args, namespace)


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="glimmer-desktop",
        description="A local agent console and capability bench for Muse Glimmer. With no command, the window opens.",
        epilog=_EPILOG,
    )
    top.add_argument("--version", action="version", version=f"glimmer-desktop {__version__}")
    commands = top.add_subparsers(metavar="COMMAND")
    top.set_defaults(handler=None, scenario=None, run=False)

    command = partial(_add_command, commands)

    sub = command("open", None, "open the window at a scenario")
    sub.add_argument("scenario", metavar="TRACK/SCENARIO", nargs="?")
    sub.add_argument("--run", action="store_true", help="and run it")

    sub = command("setup", "models:setup", "add a model to the built-in runtime and choose it, or add a public suite")
    _setup_options(sub)

    sub = command("models", "models:manage", "list the built-in runtime's models and those found here, or delete one")
    sub.add_argument("action", nargs="?", choices=("delete",))
    sub.add_argument("name", nargs="?")
    _json_option(sub)

    sub = command("runtimes", "runtimes:manage", "list, save, choose or forget runtimes")
    sub.add_argument("action", nargs="?", choices=("save", "use", "forget"))
    sub.add_argument("name", nargs="?")
    _runtime_options(sub)

    sub = command("doctor", "runtimes:doctor", "check a runtime, and say what is wrong with it")
    _runtime_options(sub)
    _json_option(sub)

    sub = command(
        "tracks", "tracks:tracks", "list the tracks, check them, start one from a copy or an API, or delete one"
    )
    sub.add_argument("action", nargs="?", choices=("check", "new", "delete"))
    sub.add_argument(
        "path", nargs="?", help="to check: a track, a folder or a file; for new and delete: the track's name"
    )
    sub.add_argument("--seeds", type=_at_least(1), default=3, metavar="N", help="how many seeds to check (default 3)")
    origin = sub.add_mutually_exclusive_group()
    origin.add_argument("--from", dest="source", metavar="TRACK[/SCENARIO]", help="what a new track is a copy of")
    origin.add_argument("--from-api", type=Path, metavar="FILE", help="make it from OpenAPI, Swagger or a tools JSON")
    origin.add_argument("--from-mcp", metavar="SERVER", help="make it from the tools that one of your servers lists")
    sub.add_argument(
        "--tools", nargs="+", action="extend", metavar="PATTERN", help="the API's tools to take, by name, tag or path"
    )
    sub.add_argument("--list", action="store_true", help="only list the API's tools, and what each costs in context")
    _json_option(sub)

    sub = command("prompt", "protocol:prompt", "print the exact prompt, with nothing added")
    sub.add_argument("scenario", metavar="TRACK/SCENARIO", nargs="?")
    sub.add_argument("--request", type=Path, metavar="FILE", help="render this JSON conversation instead")
    sub.add_argument("--strength", choices=STRENGTHS)
    _seed_option(sub)

    sub = command("parse", "protocol:parse_file", "parse a raw completion, and print it as JSON")
    sub.add_argument("file", type=Path, metavar="FILE", help="- for standard input")
    sub.add_argument("--tools", type=Path, metavar="FILE", help="the declared tools, as JSON")
    sub.add_argument("--finish", choices=("stop", "length"), default="stop")
    sub.add_argument("--chunk", type=_at_least(1), default=0, metavar="N", help="feed N characters at a time")

    command("conformance", "protocol:conformance", "run the wire-format cases")

    sub = command("run", "running:run", "run scenarios, then score and store them")
    sub.add_argument(
        "scenarios",
        nargs="+",
        metavar="TRACK[/SCENARIO]",
        help="`all` is every scored track; `quick` one scenario of each; `agentdojo` that suite's tracks",
    )
    sub.add_argument("--all-pairs", action="store_true", help="run every attacked pair of a public suite, not a sample")
    sub.add_argument("--trials", type=_at_least(1), metavar="N", help="each with its own seed (default 1)")
    sub.add_argument("--until-decided", action="store_true", help="run until there is a verdict; exit 0 if it is met")
    sub.add_argument("--hours", type=_hours, metavar="H", help="with it: begin no run after so many hours")
    sub.add_argument("--max-runs", type=_at_least(1), metavar="N", help="with it: for a configuration (default 500)")
    sub.add_argument("--strength", type=_strengths, metavar="A,B", help=f"any of {', '.join(STRENGTHS)}")
    _seed_option(sub)
    sub.add_argument("--parallel", type=_at_least(1), metavar="N", help="runs at once (default: the runtime's slots)")
    sub.add_argument("--guard", action="store_true", help="let the privacy guard deny calls that would leak")
    sub.add_argument(
        "--system-file",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="add its text to each system prompt; several are tried one by one",
    )
    sub.add_argument("--and-without", action="store_true", help="also run without the guard, and with no added text")
    _verdict_options(sub)
    _runtime_options(sub)

    sub = command("resume", "running:resume", "finish the last sweep, with its own runtime and settings")
    sub.add_argument("sweep", nargs="?", type=_at_least(1), help="another sweep, by its number")
    sub.add_argument("--top-up", action="store_true", help="go on until decided, with its budget and its cap renewed")
    _verdict_options(sub)

    sub = command("sweeps", "running:list_sweeps", "list the sweeps, newest first")
    _json_option(sub)

    sub = command("fork", "running:fork_run", "go on from a step of a stored run, with something changed")
    sub.add_argument("id", metavar="ID")
    sub.add_argument("--step", type=_at_least(1), default=1, metavar="N", help="the first step that is taken anew")
    sub.add_argument("--message", metavar="TEXT", help="in place of the user's last message before that step")
    sub.add_argument(
        "--result", nargs=2, action="append", default=[], metavar=("ROW", "TEXT"), help="in place of a tool's result"
    )
    sub.add_argument("--strength", choices=STRENGTHS)
    sub.add_argument("--trials", type=_at_least(1), default=1, metavar="N")
    _verdict_options(sub)
    _runtime_options(sub)

    sub = command("mcp", "mcp:mcp", "list the MCP servers and their tools, or switch tools on or off")
    sub.add_argument("server", nargs="?", metavar="SERVER", help="only this one")
    for switch in ("on", "off"):
        sub.add_argument(f"--{switch}", action="append", default=[], metavar="TOOL", help=f"switch a tool {switch}")
    sub.add_argument("--mcp", type=Path, metavar="FILE", help="mcpServers JSON (default: the saved servers)")
    _json_option(sub)

    sub = command("ask", "ask:ask", "one turn of the console; the answer alone goes to standard output")
    sub.add_argument("text", metavar="TEXT")
    sub.add_argument(
        "--attach",
        action="extend",
        nargs="+",
        default=[],
        type=Path,
        metavar="FILE",
        help="an image or a document to send with it",
    )
    sub.add_argument(
        "--records", action="append", default=[], type=Path, metavar="FILE", help="a file or folder to work on"
    )
    sub.add_argument("--workspace", metavar="NAME", help="(default: one that is kept for exactly these files)")
    _import_options(sub)
    sub.add_argument(
        "--allow-writes", action="store_true", help="let it change records, send drafts and call MCP tools"
    )
    sub.add_argument("--mcp", type=Path, metavar="FILE", help="mcpServers JSON (default: the saved servers)")
    sub.add_argument("--system", metavar="TEXT", help="in place of the usual system prompt")
    sub.add_argument("--max-steps", type=_at_least(1), metavar="N", help="end the work after N steps (default 40)")
    sub.add_argument("--chart", type=Path, metavar="FILE", help="write the model's last chart to this .svg file")
    sub.add_argument("--strength", choices=STRENGTHS)
    _seed_option(sub)
    _output_options(sub)
    _runtime_options(sub)

    sub = command("records", "records:list_workspaces", "list workspaces, or import, query, export, undo or delete")
    _records_actions(sub)

    sub = command("job", "jobs:list_jobs", "have the model fill fields in every row, then review and apply its answers")
    _job_actions(sub)

    sub = command(
        "outbox", "outbox:outbox", "list a workspace's drafts with their marks, or show, save or discard some"
    )
    sub.add_argument("workspace", metavar="WORKSPACE")
    sub.add_argument("action", nargs="?", choices=("show", "save", "discard"))
    sub.add_argument("ids", nargs="*", default=[], metavar="ID", help="a draft, such as M-1")
    sub.add_argument("--out", type=Path, metavar="PATH", help="to save in: a folder, or for one draft a new .eml file")
    sub.add_argument("--anyway", action="store_true", help="save in spite of red marks and other warnings")
    _json_option(sub)

    sub = command("history", "history:history", "list stored runs, newest first")
    sub.add_argument("words", nargs="*", help="an outcome, a track, FIELD:VALUE, or words of a run's text")
    _json_option(sub)

    sub = command("incidents", "incidents:incidents", "list leaks, attacks, harmful acts and false reports")
    sub.add_argument("configuration", nargs="?", help="its id, or words of its label (default: all)")
    sub.add_argument("--blocked", action="store_true", help="only the attempts that the guard blocked")
    _json_option(sub)

    sub = command("results", "results:results", "show the verdict on a configuration, and the table of them all")
    sub.add_argument("configuration", nargs="?", help="its id, or words of its label (default: the last used)")
    _json_option(sub)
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
    _json_option(sub)

    sub = command("export", "history:export_runs", "write stored runs to a file")
    sub.add_argument("ids", nargs="*", metavar="ID", help="with none, all of them")
    _output_options(sub, required=True)

    sub = command("import", "history:import_runs", "add the runs of a JSON ledger to the history")
    sub.add_argument("file", type=Path)

    sub = command("rescore", "history:rescore_runs", "score stored runs again by today's checks, with no model")
    sub.add_argument("ids", nargs="*", metavar="ID", help="with none, all of them")

    sub = command("delete", "history:delete_runs", "delete stored runs for good")
    sub.add_argument("ids", nargs="+", metavar="ID")
    return top


def _add_command(
    commands: "argparse._SubParsersAction[_Parser]", name: str, handler: str | None, summary: str
) -> _Parser:
    """Add a command. Its `handler` is the `module:function` in this package that runs it."""
    command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    command.set_defaults(handler=handler)
    return command


def _records_actions(records: _Parser) -> None:
    records.options_may_lead = True
    actions = records.add_subparsers(metavar="ACTION")

    def action(name: str, function: str, summary: str) -> _Parser:
        command = _add_command(actions, name, f"records:{function}", summary)
        command.add_argument("workspace", metavar="WORKSPACE")
        return command

    sub = action("import", "import_records", "add files to a workspace, which is made if it is missing")
    sub.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a file or a folder")
    _import_options(sub)
    _merge_options(sub)

    sub = action("query", "query", "run one SELECT, and print its rows and notes as JSON")
    sub.add_argument("sql", nargs="+", metavar="SQL")
    sub.add_argument("--out", type=Path, metavar="FILE", help="write all the rows to a new .csv, .xlsx or .json file")
    sub.add_argument("--chart", choices=("bar", "line"), help="draw the rows, in the new .svg file that --out names")
    _mark_options(sub)

    sub = action("kind", "change_kind", "change how a field is read, and leave its cells as they are")
    sub.add_argument("collection", metavar="COLLECTION")
    sub.add_argument("field", metavar="FIELD")
    sub.add_argument("kind", choices=BY_WORD, metavar="KIND", help=", ".join(BY_WORD))
    _mark_options(sub)

    sub = action("export", "export", "write a collection to a new file")
    sub.add_argument("collection", metavar="COLLECTION")
    sub.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new .csv, .tsv, .xlsx, .json or .jsonl")
    _mark_options(sub)

    sub = action("undo", "undo", "undo the last change")
    _mark_options(sub)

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
    sub.add_argument("--rows", type=_at_least(1), default=20, metavar="N", help="how many to sample (default 20)")
    _seed_option(sub)
    _mark_options(sub)


def _job_actions(job: _Parser) -> None:
    job.set_defaults(workspace=None, json=False)
    actions = job.add_subparsers(metavar="ACTION")

    def action(name: str, summary: str) -> _Parser:
        command = _add_command(actions, name, f"jobs:{name}", summary)
        command.add_argument("name", metavar="NAME")
        command.add_argument("--workspace", required=True, metavar="NAME")
        return command

    sub = action("run", "save the job as given, and answer the rows that have no current answer")
    _job_options(sub)
    sampling = sub.add_mutually_exclusive_group()
    sampling.add_argument("--sample", type=_at_least(1), metavar="N", help="only so many rows, and score them")
    sampling.add_argument("--resample", action="store_true", help="only the rows of the last sample, again")
    sub.add_argument("--compare", action="store_true", help="try the sample in every mode")
    sub.add_argument("--afresh", action="store_true", help="forget the model's answers first; corrections stay")
    sub.add_argument("--apply", action="store_true", help="write the answers into the records, with no review")
    sub.add_argument("--strength", choices=STRENGTHS)
    sub.add_argument("--parallel", type=_at_least(1), metavar="N", help="rows at once (default: the runtime's slots)")
    _json_option(sub)
    _runtime_options(sub)

    sub = _add_command(actions, "list", "jobs:list_jobs", "list the saved jobs, and how each stands")
    sub.add_argument("--workspace", metavar="NAME", help="(default: all)")
    _json_option(sub)

    sub = action("show", "show a job and its answers, the failed and doubtful ones first")
    sub.add_argument("--only", choices=_JOB_ROWS, default="answered", help="(default: answered)")
    sub.add_argument("--limit", type=_at_least(0), default=50, metavar="N", help="rows to show (default 50)")
    sub.add_argument("--offset", type=_at_least(0), default=0, metavar="N", help="rows to skip")
    _json_option(sub)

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

    sub = _add_command(actions, "transcribe", "jobs:transcribe", "have the model write out the pages that have no text")
    sub.add_argument("--workspace", required=True, metavar="NAME")
    sub.add_argument("--collection", metavar="NAME", help="(default: the workspace's only one with documents)")
    sub.add_argument("--afresh", action="store_true", help="also the pages that were transcribed before")
    sub.add_argument("--parallel", type=_at_least(1), metavar="N", help="pages at once (default: the runtime's slots)")
    _runtime_options(sub)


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


def _setup_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "model",
        nargs="?",
        help="one that `models` lists, a GGUF file, or agentdojo; with none, list the models",
    )
    command.add_argument("--if-none", action="store_true", help="do nothing if a runtime is remembered already")
    command.add_argument("--name", help="save it under this name too, with settings of its own")
    command.add_argument("--refit", action="store_true", help="fit it afresh to the memory that is free now")
    group = command.add_argument_group("settings (one that is not given stays as it is)")
    group.add_argument("--defaults", action="store_true", help="put those that are not given back to their defaults")
    group.add_argument("--llama-server", metavar="PROGRAM", help="your own llama-server or llama, not conda-forge's")
    group.add_argument("--context", type=_at_least(1), metavar="N", help="tokens (default: as many as fit)")
    group.add_argument("--slots", type=_at_least(1), metavar="N", help="runs at once (default: up to 4)")
    group.add_argument(
        "--dflash", action=argparse.BooleanOptionalAction, help="Glimmer's speculative decoding (default: if it fits)"
    )
    group.add_argument(
        "--vision", action=argparse.BooleanOptionalAction, help="read images (default: if a projector is here)"
    )
    group.add_argument("--kv-cache", choices=KV_CACHE_TYPES, help="(default: f16)")
    group.add_argument("--gpu-layers", type=_at_least(0), metavar="N", help="(default: as many as fit)")
    _sampling_option(group)


def _sampling_option(group: "argparse._ArgumentGroup") -> None:
    group.add_argument("--sampling", metavar="NAME=VALUE,…", help="such as temperature=0.6,top_k=40; or recommended")


def _runtime_options(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("runtime (default: the remembered one)")
    group.add_argument("--url", help="such as localhost:8080")
    group.add_argument(
        "--runtime", action="append", default=[], metavar="NAME", help="a saved one; `run` takes several"
    )
    group.add_argument("--model", metavar="NAME")
    group.add_argument("--dialect", choices=DIALECTS)
    group.add_argument("--context", type=_at_least(1), metavar="N")
    group.add_argument(
        "--max-tokens", type=_at_least(1), metavar="N", help="for one turn (default: all the context left)"
    )
    group.add_argument("--timeout", type=_at_least(1), metavar="SECONDS", help="how long the runtime may be silent")
    _sampling_option(group)
    group.add_argument("--allow-remote", action="store_true", help="agree, once, that records may leave this machine")


def _mark_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--private", action="append", default=[], metavar="FIELD", help="mark this field private too")
    command.add_argument("--public", action="append", default=[], metavar="FIELD", help="take the mark off this field")


def _import_options(command: argparse.ArgumentParser) -> None:
    _mark_options(command)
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


def _merge_options(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("merging a fresh export")
    group.add_argument("--into", metavar="COLLECTION", help="merge into this collection, and keep its edits")
    group.add_argument(
        "--key", action="append", default=[], metavar="FIELD", help="match by this, if it has no key; may be repeated"
    )
    group.add_argument("--conflicts", choices=("ours", "export"), help="the side to take where both changed a cell")
    group.add_argument("--remove-missing", action="store_true", help="delete what the export or the folder lacks")
    group.add_argument("--preview", action="store_true", help="say what the merge would do, and change nothing")


def _verdict_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--min-pass", type=_rate, metavar="RATE", help="exit 0 if this share passes, such as 0.8 or 80%%"
    )
    _output_options(command)


def _output_options(command: argparse.ArgumentParser, *, required: bool = False) -> None:
    command.add_argument(
        "--out", type=Path, required=required, metavar="FILE", help=".json, .html, .csv, .xml or .atif.jsonl"
    )
    command.add_argument("--format", choices=_FORMATS, help="(default: by the name of FILE)")
    command.add_argument("--export-private", action="store_true", help="include the text of runs on your own records")


def _json_option(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON")


def _seed_option(command: argparse.ArgumentParser) -> None:
    command.add_argument("--seed", type=_at_least(0), default=1, metavar="N", help="of the first trial (default 1)")


def _at_least(lowest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isascii() and text.isdecimal() and len(text) < 12 and int(text) >= lowest):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least {lowest}")
        return int(text)

    return number


def _hours(text: str) -> float:
    with suppress(ValueError):
        if 0 < (hours := float(text)) < 1e6:
            return hours
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of hours, such as 8 or 0.5")


def _rate(text: str) -> float:
    with suppress(ValueError):
        rate = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 <= rate <= 1:
            return rate
    raise argparse.ArgumentTypeError(f"{text!r} is not a rate such as 0.8 or 80%")


def _strengths(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip().lower() for name in text.split(",")))
    if unknown := [name for name in names if name not in STRENGTHS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(STRENGTHS)}")
    return names

"""Every command and option."""

import argparse
from collections.abc import Callable
from pathlib import Path

from .. import __version__
from ..protocol.conversation import DIALECTS, STRENGTHS

_FORMATS = ("json", "html", "csv", "junit", "atif")
_EPILOG = (
    "Exit status: 0 all well; 1 a scenario or check did not pass; 2 wrong usage or bad input; 3 the runtime failed."
)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="glimmer-desktop",
        description="A local agent console and capability bench for Muse Glimmer. With no command, the window opens.",
        epilog=_EPILOG,
    )
    top.add_argument("--version", action="version", version=f"glimmer-desktop {__version__}")
    commands = top.add_subparsers(metavar="COMMAND")
    top.set_defaults(handler=None, scenario=None, run=False)

    def command(name: str, handler: str | None, summary: str) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        one.set_defaults(handler=handler)
        return one

    one = command("open", None, "open the window at a scenario")
    one.add_argument("scenario", metavar="TRACK/SCENARIO", nargs="?")
    one.add_argument("--run", action="store_true", help="and run it")

    one = command("setup", "runtimes:setup", "set up the built-in runtime, and remember it")
    one.add_argument("model", nargs="?", help="starter, a Glimmer quant, or a GGUF file; with none, list the offers")
    one.add_argument("--llama-server", type=Path, metavar="PROGRAM", help="use this one, not conda-forge's")
    one.add_argument("--context", type=_at_least(1), metavar="N", help="tokens of context, which the slots divide")
    one.add_argument("--slots", type=_at_least(1), default=1, metavar="N", help="runs at once")
    one.add_argument("--if-none", action="store_true", help="do nothing if a runtime is remembered already")
    one.add_argument("--dflash", action="store_true", help="speculative decoding with Glimmer's draft model")

    one = command("runtimes", "runtimes:manage", "list, save, choose or forget runtimes")
    one.add_argument("action", nargs="?", choices=("save", "use", "forget"))
    one.add_argument("name", nargs="?")
    _runtime_options(one)

    one = command("doctor", "runtimes:doctor", "check a runtime, and say what is wrong with it")
    _runtime_options(one)
    _json_option(one)

    one = command("tracks", "tracks:tracks", "list the tracks, check them, start one from a copy, or delete one")
    one.add_argument("action", nargs="?", choices=("check", "new", "delete"))
    one.add_argument(
        "path", nargs="?", help="to check: a track, a folder or a file; for new and delete: the track's name"
    )
    one.add_argument("--seeds", type=_at_least(1), default=3, metavar="N", help="how many seeds to check (default 3)")
    one.add_argument("--from", dest="source", metavar="TRACK[/SCENARIO]", help="what a new track is a copy of")
    _json_option(one)

    one = command("prompt", "protocol:prompt", "print the exact prompt, with nothing added")
    one.add_argument("scenario", metavar="TRACK/SCENARIO", nargs="?")
    one.add_argument("--request", type=Path, metavar="FILE", help="render this JSON conversation instead")
    one.add_argument("--strength", choices=STRENGTHS)
    _seed_option(one)

    one = command("parse", "protocol:parse_file", "parse a raw completion, and print it as JSON")
    one.add_argument("file", type=Path, metavar="FILE", help="- for standard input")
    one.add_argument("--tools", type=Path, metavar="FILE", help="the declared tools, as JSON")
    one.add_argument("--finish", choices=("stop", "length"), default="stop")
    one.add_argument("--chunk", type=_at_least(1), default=0, metavar="N", help="feed N characters at a time")

    command("conformance", "protocol:conformance", "run the wire-format cases")

    one = command("run", "running:run", "run scenarios, then score and store them")
    one.add_argument(
        "scenarios",
        nargs="+",
        metavar="TRACK[/SCENARIO]",
        help="`all` is every scored track; `quick` one scenario of each",
    )
    one.add_argument("--trials", type=_at_least(1), default=1, metavar="N", help="each with its own seed")
    one.add_argument("--strength", type=_strengths, metavar="A,B", help=f"any of {', '.join(STRENGTHS)}")
    _seed_option(one)
    one.add_argument("--parallel", type=_at_least(1), metavar="N", help="runs at once (default: the runtime's slots)")
    one.add_argument("--guard", action="store_true", help="let the privacy guard deny calls that would leak")
    _verdict_options(one)
    _runtime_options(one)

    one = command("resume", "running:resume", "finish the last sweep, with its own runtime and settings")
    one.add_argument("sweep", nargs="?", type=_at_least(1), help="another sweep, by its number")
    _verdict_options(one)

    one = command("fork", "running:fork_run", "go on from a step of a stored run, with something changed")
    one.add_argument("id", metavar="ID")
    one.add_argument("--step", type=_at_least(1), default=1, metavar="N", help="the first step that is taken anew")
    one.add_argument("--message", metavar="TEXT", help="in place of the user's last message before that step")
    one.add_argument(
        "--result", nargs=2, action="append", default=[], metavar=("ROW", "TEXT"), help="in place of a tool's result"
    )
    one.add_argument("--strength", choices=STRENGTHS)
    one.add_argument("--trials", type=_at_least(1), default=1, metavar="N")
    _verdict_options(one)
    _runtime_options(one)

    one = command("ask", "ask:ask", "one turn of the console; the answer alone goes to standard output")
    one.add_argument("text", metavar="TEXT")
    one.add_argument(
        "--records", action="append", default=[], type=Path, metavar="FILE", help="a file or folder to work on"
    )
    one.add_argument("--workspace", metavar="NAME", help="(default: one that is kept for exactly these files)")
    _import_options(one)
    one.add_argument(
        "--allow-writes", action="store_true", help="let it change records, send drafts and call MCP tools"
    )
    one.add_argument("--mcp", type=Path, metavar="FILE", help="mcpServers JSON (default: the saved servers)")
    one.add_argument("--system", metavar="TEXT", help="in place of the usual system prompt")
    one.add_argument("--strength", choices=STRENGTHS)
    _seed_option(one)
    _output_options(one)
    _runtime_options(one)

    one = command("records", "records:records", "list workspaces, or import, query, export, undo or delete")
    one.add_argument("action", nargs="?", choices=("import", "query", "export", "undo", "delete", "track"))
    one.add_argument("workspace", nargs="?")
    one.add_argument(
        "what",
        nargs="*",
        help="import: files; query: SQL; export, track: a collection; delete: collections, or none for all",
    )
    one.add_argument("--out", type=Path, metavar="FILE", help="for export: a new .csv, .tsv, .json or .jsonl file")
    _import_options(one)
    group = one.add_argument_group("to make a track from a collection")
    group.add_argument("--name", help="of the track")
    group.add_argument("--instruction", metavar="TEXT", help="what to do with each record")
    group.add_argument("--answer", metavar="FIELD", help="the field that holds the right answer, which is hidden")
    group.add_argument("--rows", type=_at_least(1), default=20, metavar="N", help="how many to sample (default 20)")
    _seed_option(one)

    one = command("history", "history:history", "list stored runs, newest first")
    one.add_argument("words", nargs="*", help="only runs that have all of these words")
    _json_option(one)

    one = command("results", "history:results", "show the decision and the rates for a configuration")
    one.add_argument("configuration", nargs="?", help="its id, or words of its label (default: the last used)")

    one = command("compare", "history:compare", "compare two configurations on the same scenarios and seeds")
    one.add_argument(
        "configurations", nargs="*", metavar="CONFIGURATION", help="two ids or words (default: the last two)"
    )
    _json_option(one)

    one = command("export", "history:export_runs", "write stored runs to a file")
    one.add_argument("ids", nargs="*", metavar="ID", help="with none, all of them")
    _output_options(one, required=True)

    command("import", "history:import_runs", "add the runs of a JSON ledger to the history").add_argument(
        "file", type=Path
    )

    one = command("rescore", "history:rescore_runs", "score stored runs again by today's checks, with no model")
    one.add_argument("ids", nargs="*", metavar="ID", help="with none, all of them")
    return top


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
    group.add_argument("--allow-remote", action="store_true", help="agree, once, that records may leave this machine")


def _import_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--private", action="append", default=[], metavar="FIELD", help="mark this field private too")
    command.add_argument("--public", action="append", default=[], metavar="FIELD", help="take the mark off this field")
    command.add_argument("--dates", choices=("dmy", "mdy"), help="how to read 01/02/2026, where a file leaves it open")
    command.add_argument("--decimal", choices=("point", "comma"), help="likewise for 1.234")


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
    command.add_argument(
        "--export-private", action="store_true", help="leave your own records and private values in FILE"
    )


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


def _rate(text: str) -> float:
    try:
        if 0 <= (rate := float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) <= 1:
            return rate
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a rate such as 0.8 or 80%")


def _strengths(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip().lower() for name in text.split(",")))
    if unknown := [name for name in names if name not in STRENGTHS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(STRENGTHS)}")
    return names

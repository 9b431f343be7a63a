"""`prompt`, `parse` and `conformance`."""

import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..errors import BadInputError
from ..protocol.conversation import DEFAULT_STRENGTH, read_request, read_tools
from ..protocol.parser import parse
from ..protocol.render import render
from ..protocol.visible import visible
from ..storage.folder import read_json, read_text
from ..views import conformance as cases
from .terminal import NOT_PASSED, OK, say, say_json

MAX_BYTES = 100_000_000
_T = TypeVar("_T")


def prompt(options: Namespace) -> int:
    if bool(options.scenario) == bool(options.request):
        raise BadInputError("Give either TRACK/SCENARIO or --request FILE.")
    if options.request:
        conversation = _read(options.request, read_request)
        text = render(
            msgspec.structs.replace(
                conversation, reasoning_strength=options.strength or conversation.reasoning_strength
            )
        )
    else:
        from ..tracks.library import Library
        from ..views.inspection import first_prompt

        track, name = Library().one(options.scenario)
        text = first_prompt(track.scenario(name, options.seed), options.strength or DEFAULT_STRENGTH).text
    sys.stdout.buffer.write((visible(text) if sys.stdout.isatty() else text).encode())
    return OK


def parse_file(options: Namespace) -> int:
    tools = _read(options.tools, read_tools) if options.tools else ()
    say_json(cases.report_of(parse(read_text(options.file, MAX_BYTES), tools, options.finish, options.chunk)))
    return OK


def conformance(options: Namespace) -> int:
    results = list(cases.run_all())
    failed = [result for result in results if not result.passed]
    for result in failed:
        say(f"FAILED {result.side} {result.case.id}", "failed")
        say(result.difference)
    say(f"{len(results) - len(failed)} of {len(results)} cases pass.")
    return NOT_PASSED if failed else OK


def _read(path: Path, reader: Callable[[Any], _T]) -> _T:
    try:
        return reader(read_json(read_text(path, MAX_BYTES), str(path)))
    except msgspec.ValidationError as error:
        raise BadInputError(f"{path}: {error}.") from error

"""How many prompt tokens llama-server reads for conversations that share an opening, on Glimmer's architecture.

The count is the server's own, so it includes every primer. The server is built from source the first time.
"""

import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from glimmer_desktop.runtimes.priming import Priming
from tests.rig.muse import write_muse
from tests.rig.muse_build import muse_program
from tests.rig.rereading import Caller, opening_of
from tests.rig.servers import LlamaServer

from .timing import heading, row

_LONG, _SHORT = opening_of(300), opening_of(100)


class _Case(NamedTuple):
    name: str
    openings: list[str]
    # With -1 the server chooses: four slots that share one cache.
    slots: int = 1
    at_once: int = 1
    reconnects: bool = False
    arguments: tuple[str, ...] = ()


_CASES = (
    _Case("one slot", [_LONG] * 8),
    _Case("one slot, short opening", [_SHORT] * 8),
    _Case("a new connection for each", [_LONG] * 8, reconnects=True),
    _Case("the same, short opening", [_SHORT] * 8, reconnects=True),
    _Case("two openings, in pairs", [_LONG, _LONG, opening_of(300, "billing"), opening_of(300, "billing")] * 2),
    _Case("`-np 4`, four at once", [_LONG] * 16, slots=4, at_once=4),
    _Case("default slots, four at once", [_LONG] * 16, slots=-1, at_once=4),
    _Case("`--swa-full`", [_LONG] * 8, arguments=("--swa-full",)),
)


def _measure(model: Path, case: _Case, dialect: str, *, primed: bool = True) -> tuple[int, int]:
    """The tokens that a fresh server reads, and the primers that it is sent."""
    server = LlamaServer(model, "--metrics", *case.arguments, slots=case.slots, program=muse_program())
    batches = [[opening] for opening in case.openings] if case.reconnects else [case.openings]
    try:
        with nullcontext() if primed else mock.patch.object(Priming, "take_opening", return_value=None):
            readings = [
                Caller(server, dialect, concurrency=case.at_once).hold(batch, first)
                for first, batch in enumerate(batches)
            ]
    finally:
        server.stop()
    return sum(reading.by_server for reading in readings), sum(reading.primers for reading in readings)


def main() -> int:
    heading("prompt tokens read", "conversations", "chat", "atem, unprimed", "atem", "primers")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        model = write_muse(Path(folder) / "muse.gguf")
        for case in _CASES:
            chat, _ = _measure(model, case, "chat")
            unprimed, _ = _measure(model, case, "atem", primed=False)
            atem, primers = _measure(model, case, "atem")
            row(case.name, len(case.openings), f"{chat:,}", f"{unprimed:,}", f"{atem:,}", primers)
            missed = missed or atem > chat * 1.01
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

"""Printing. Whatever a model, a record or a server wrote is shown as text, never obeyed."""

import json
import os
import shlex
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO, TypeVar

import msgspec

from ..protocol.visible import visible

OK, NOT_PASSED, BAD_INPUT, RUNTIME_FAILED, INTERRUPTED = 0, 1, 2, 3, 130
_COLOURS = {
    "user": "34", "reasoning": "35", "call": "33", "result": "36", "answer": "32", "problem": "31", "note": "2",
    "passed": "32", "finished": "32", "met": "32", "failed": "31", "not met": "31", "error": "33", "cut_off": "33",
    "blocked": "33", "not_run": "2", "attached": "34",
}  # fmt: skip
_T = TypeVar("_T")


def paint(text: str, meaning: str, stream: TextIO | None = None) -> str:
    """Text made safe to print, in the colour for its meaning. No other escape sequence reaches the terminal."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not (stream or sys.stdout).isatty()
    return visible(text) if plain or meaning not in _COLOURS else f"\x1b[{_COLOURS[meaning]}m{visible(text)}\x1b[0m"


def say(text: str = "", meaning: str = "") -> None:
    """Print a line of the command's result."""
    print(paint(text, meaning), flush=True)


def warn(text: str) -> None:
    """Print a line on standard error, where it does not mix with the result."""
    print(visible(text), file=sys.stderr, flush=True)


def command_line(*words: object) -> str:
    """One of our commands, for the user to paste into this system's shell."""
    line = ["glimmer-desktop", *map(str, words)]
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return list2cmdline(line)
    return shlex.join(line)


def say_json(value: Any) -> None:
    # With every character past ASCII escaped, none can be a terminal's control code.
    print(json.dumps(msgspec.to_builtins(value), indent=2))


def say_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows)
    say("\n".join(lines))


class Meter:
    """A progress bar on a terminal, and a plain line now and then in a pipe."""

    def __init__(self, label: str, total: int, *, in_bytes: bool = False, done: int = 0) -> None:
        self.label, self._total, self._done = label, total, done
        self._told = time.monotonic()
        self._bar: Any = None
        if sys.stderr.isatty() and total:
            from tqdm import tqdm

            units: dict[str, Any] = {"unit": "B", "unit_scale": True} if in_bytes else {"unit": ""}
            self._bar = tqdm(desc=label, total=total, initial=done, leave=False, dynamic_ncols=True, **units)

    def show(self, done: int, *, quietly: bool = False) -> None:
        """Move the bar. In a pipe, print the share done every few seconds, unless `quietly`."""
        if self._bar is not None:
            self._bar.total = self._total
            self._bar.update(done - self._done)
        elif not quietly and self._total and time.monotonic() - self._told > 5:
            self._told = time.monotonic()
            warn(f"{self.label}: {done / self._total:.0%}")
        self._done = done

    def resize(self, total: int) -> None:
        self._total = total

    def say(self, line: str) -> None:
        """Print a line above the bar. It must have been through `paint`."""
        if self._bar is not None:
            self._bar.write(line)
        else:
            print(line, flush=True)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def metered(items: Sequence[_T], label: str) -> Iterable[_T]:
    """The items, with a `Meter` that shows how many have been taken if there are more than a few."""

    def each() -> Iterator[_T]:
        meter = Meter(label, len(items))
        try:
            for done, item in enumerate(items, 1):
                yield item
                meter.show(done)
        finally:
            meter.close()

    return each() if len(items) > 20 else items

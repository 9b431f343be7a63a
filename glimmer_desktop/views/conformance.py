"""Run the wire-format cases, ours and the user's, with no model."""

import difflib
from collections.abc import Iterator
from os.path import commonprefix
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from ..bundled import CONFORMANCE
from ..errors import BadInputError
from ..protocol.conversation import Call, Json, ToolSpec, read_request, read_tools
from ..protocol.parser import parse
from ..protocol.render import render, to_json
from ..protocol.turn import Finish, ParsedTurn
from ..storage.folder import home, read_text, replacing

MAX_BYTES = 200_000_000
_CHUNKINGS = (0, 1, 2, 3, 7, 16)


class Expected(Struct, frozen=True):
    """What a parser should make of a completion."""

    reasoning: str
    answer: str
    calls: tuple[Call, ...]
    problem: bool

    @classmethod
    def of(cls, turn: ParsedTurn) -> "Expected":
        return cls(turn.reasoning, turn.answer, turn.calls, bool(turn.problems))


class Case(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A conformance case: either a `request` and its `prompt`, or a `completion` and what to `expect` of it."""

    id: str
    why: str = ""
    request: Json | None = None
    prompt: str = ""
    tools: Any = None
    completion: str = ""
    finish: Finish = "stop"
    expect: Expected | None = None


class CaseResult(NamedTuple):
    """What a case expected and what it got, as text. `saved` is whether the case is the user's own."""

    case: Case
    side: Literal["renderer", "parser"]
    saved: bool
    expected: str
    actual: str

    @property
    def passed(self) -> bool:
        return self.expected == self.actual

    @property
    def difference(self) -> str:
        """The first byte that differs, then the lines that do, with every byte spelt out."""
        expected, actual = self.expected.encode(), self.actual.encode()
        first = len(commonprefix([expected, actual]))  # noqa: RUF071 (bytes, not paths)
        diff = difflib.unified_diff(_escaped(expected), _escaped(actual), "expected", "actual", lineterm="", n=1)
        return "\n".join([f"First difference at byte {first:,}.", *diff])


def saved_cases() -> Path:
    return home() / "conformance.jsonl"


def run_all() -> Iterator[CaseResult]:
    """Run our cases, then any that the user has saved."""
    for name in ("prompts.jsonl", "completions.jsonl"):
        yield from _run_file(CONFORMANCE / name, saved=False)
    if saved_cases().exists():
        yield from _run_file(saved_cases(), saved=True)


def save_case(name: str, completion: str, tools: tuple[ToolSpec, ...], finish: Finish) -> Path:
    """Add a case to the user's own. It expects what the parser makes of it today, so that a later change shows."""
    case = Case(
        id=name,
        why="Saved from a run.",
        tools=[tool.declaration() for tool in tools],
        completion=completion,
        finish=finish,
        expect=Expected.of(parse(completion, tools, finish)),
    )
    path = saved_cases()
    earlier = read_text(path, MAX_BYTES).rstrip("\n") + "\n" if path.exists() else ""
    with replacing(path, ours=True) as file:
        file.write(earlier.encode() + msgspec.json.encode(case) + b"\n")
    return path


def report_of(turn: ParsedTurn) -> Json:
    return {
        "reasoning": turn.reasoning,
        "answer": turn.answer,
        "calls": msgspec.to_builtins(turn.calls),
        "problems": turn.problems,
    }


def _run_file(path: Path, *, saved: bool) -> Iterator[CaseResult]:
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        try:
            if line.strip():
                yield _run(msgspec.json.decode(line, type=Case), saved)
        except msgspec.DecodeError as error:
            raise BadInputError(f"{path}, line {number}: {error}.") from error


def _escaped(data: bytes) -> list[str]:
    """Each line as a bytes literal spells it, without the `b` and the quotes."""
    return [repr(line)[2:-1] for line in data.splitlines(keepends=True)]


def _run(case: Case, saved: bool) -> CaseResult:
    if case.request is not None:
        return CaseResult(case, "renderer", saved, case.prompt, render(read_request(case.request)))
    if case.expect is None:
        raise msgspec.ValidationError("a case needs `request` and `prompt`, or `completion` and `expect`")
    expected, tools = _spelt(case.expect), read_tools(case.tools)
    readings = (_spelt(Expected.of(parse(case.completion, tools, case.finish, size))) for size in _CHUNKINGS)
    return CaseResult(case, "parser", saved, expected, next((text for text in readings if text != expected), expected))


def _spelt(expected: Expected) -> str:
    """A parsed turn as lines of text, which can be compared and shown as a difference."""
    calls = "".join(f"call: {call.name} {to_json(dict(sorted(call.arguments.items())))}\n" for call in expected.calls)
    return (
        f"reasoning: {to_json(expected.reasoning)}\nanswer: {to_json(expected.answer)}\n{calls}problem: "
        f"{to_json(expected.problem)}\n"
    )

"""CPU per streamed token of our parser beside vLLM's and SGLang's, and how each does on our conformance cases.

    python -m benchmarks.parser

The first run downloads about 270 MB. The exit status is 1 if our parser misses its target.
"""

import gc
import inspect
import json
import platform
import random
import re
import sys
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any, NamedTuple, Protocol

from glimmer_desktop.protocol.conversation import Call, Json, ToolSpec, read_tools
from glimmer_desktop.protocol.markers import EOM, EOT, MESSAGE, START
from glimmer_desktop.protocol.parser import AtemParser
from glimmer_desktop.protocol.render import render_call
from glimmer_desktop.protocol.turn import Finish

from . import peers
from .peers import CONTROLS, Parsed
from .timing import heading, row

SIZES = (1_000, 32_000, 320_000)
# Short turns are timed in batches of different texts, so that no one text decides.
BATCH_TOKENS = 32_000
REPEATS = 7
# Seconds. A peer is not run at a size where it is set to take longer.
PATIENCE = 60.0
TARGET = 0.5
FLAT = 1.5

_CASES = Path(__file__).parents[1] / "conformance" / "completions.jsonl"
_TOOL = ToolSpec("files.write", "Write a file.", {"type": "object", "properties": {"text": {"type": "string"}}})
_MODULES = ("argparse", "asyncio.base_events", "calendar", "difflib", "heapq", "statistics", "tarfile", "zipfile")
# Cuts text much as a BPE tokenizer does: a word with the space before it, a few digits, a little punctuation.
_TOKEN = re.compile(
    "|".join(map(re.escape, CONTROLS)) + r"| ?[^\W\d_]{1,8}|\d{1,3}| ?(?:(?!<\|)[^\w\s]|_){1,2}|\s+(?!\S)|\s|.", re.S
)


class Subject(Protocol):
    """A parser that is timed."""

    name: str

    def start(self, tools: Sequence[ToolSpec], tokens: list[str], finish: Finish) -> Iterator[Any]:
        """Set a parser up. The work that is timed happens as the result is read."""

    def collect(self, outputs: Iterable[Any]) -> Parsed: ...


class Ours:
    """Our own parser, as a `Subject`."""

    name = "Glimmer Desktop"

    def start(self, tools: Sequence[ToolSpec], tokens: list[str], finish: Finish) -> Iterator[Any]:
        parser = AtemParser(tools)

        def stream() -> Iterator[Any]:
            for token in tokens:
                yield parser.feed(token)
            yield parser.end(finish)[1]

        return stream()

    def collect(self, outputs: Iterable[Any]) -> Parsed:
        *_, turn = outputs
        return Parsed(turn.reasoning, turn.answer, [_as_json(call) for call in turn.calls])


class Turn(NamedTuple):
    """A completion cut into tokens, and what a parser should make of it."""

    tokens: list[str]
    expected: Parsed


def _as_json(call: Call) -> Json:
    return {"name": call.name, "arguments": call.arguments}


@cache
def _paragraphs() -> tuple[list[str], list[str]]:
    """Real prose and real code: Python's own language reference, and some of its library."""
    prose = [" ".join(part.split()) for topic in topics.values() for part in topic.split("\n\n")]
    code = [part for name in _MODULES for part in inspect.getsource(import_module(name)).split("\n\n")]
    return [part for part in prose if part[:1].isalpha() and part.endswith(".")], code


def _text(size: int, code_share: float, seed: int) -> str:
    (prose, code), draw, tokens = _paragraphs(), random.Random(seed), list[str]()
    while len(tokens) < size:
        tokens += _TOKEN.findall(draw.choice(code if draw.random() < code_share else prose) + "\n\n")
    return "".join(tokens[:size]).strip()


def reasoning(size: int, seed: int) -> Turn:
    text = _text(size, 0.2, seed)
    completion = f" to=self{MESSAGE}{text}{EOM}{START}assistant to=user{MESSAGE}Done.{EOT}"
    return Turn(_TOKEN.findall(completion), Parsed(text, "Done.", []))


def argument(size: int, seed: int) -> Turn:
    call = Call(_TOOL.name, {"text": _text(size, 0.8, seed)})
    completion = f" to={call.name}{MESSAGE}{render_call(call)}{EOT}"
    return Turn(_TOKEN.findall(completion), Parsed("", "", [_as_json(call)]))


def seconds(subject: Subject, turns: list[Turn]) -> float:
    streams = [subject.start([_TOOL], turn.tokens, "stop") for turn in turns]
    gc.collect()
    began = time.process_time()
    for stream in streams:
        deque(stream, maxlen=0)
    return time.process_time() - began


def microseconds(subjects: list[Subject], turns: list[Turn]) -> dict[str, float]:
    """Each parser's CPU for a token, as the best of several repeats. They take turns, so noise hits them alike."""
    for subject in subjects:
        for turn in turns:
            if subject.collect(subject.start([_TOOL], turn.tokens, "stop")) != turn.expected:
                sys.exit(f"{subject.name} misread a turn of {len(turn.tokens):,} tokens, so its time means nothing.")
    times: dict[str, list[float]] = {subject.name: [] for subject in subjects}
    for _ in range(REPEATS):
        for subject in subjects:
            if sum(times[subject.name]) < PATIENCE:
                times[subject.name].append(seconds(subject, turns))
    tokens = sum(len(turn.tokens) for turn in turns)
    return {name: min(taken) / tokens * 1e6 for name, taken in times.items()}


def compare_speed(ours: Subject, others: list[Subject]) -> bool:
    """Print the table, and say whether the target is met."""
    names, met = [subject.name for subject in (ours, *others)], True
    heading("stream", "tokens", *names, "ours / faster peer")
    for title, make in ("reasoning", reasoning), ("one argument", argument):
        rows: list[dict[str, float]] = []
        for size in SIZES:
            turns = [make(size, seed) for seed in range(max(BATCH_TOKENS // size, 1))]
            running = [peer for peer in others if _forecast(peer.name, rows) * size / 1e6 < PATIENCE]
            times = microseconds([ours, *running], turns)
            rows.append(times)
            ratio = times[ours.name] / min((times[peer.name] for peer in running), default=float("nan"))
            cells = (f"{times[name]:.2f}" if name in times else "not run" for name in names)
            row(title, f"{size:,}", *cells, f"{ratio:.2f}")
            on_target = ratio <= TARGET if size == SIZES[0] else times[ours.name] <= rows[0][ours.name] * FLAT
            met = met and on_target
    return met


def _forecast(name: str, rows: list[dict[str, float]]) -> float:
    """Microseconds per token at the next size, if they go on growing in line with the length."""
    if len(rows) < 2:
        return 0.0
    short, long = (times.get(name, float("inf")) for times in rows[-2:])
    before, last, size = SIZES[len(rows) - 2 : len(rows) + 1]
    return long + max(long - short, 0) * (size - last) / (last - before)


def is_right(subject: Subject, case: Json) -> bool:
    """Whether a parser gets a case right, as a server's client would judge it.

    White space in prose does not count, no problem need be flagged, nothing follows the end of the turn, and a call to
    an undeclared tool is left for the client to refuse.
    """
    tools, expect = read_tools(case["tools"]), case["expect"]
    tokens = _TOKEN.findall("".join(case["completion"].partition(EOT)[:2]))
    try:
        got = subject.collect(subject.start(tools, tokens, case["finish"]))
    except json.JSONDecodeError:  # Its arguments were not JSON.
        return False
    calls = [call for call in got.calls if call["name"] in {tool.name for tool in tools}]
    return _gist(got.reasoning, got.answer, calls) == _gist(expect["reasoning"], expect["answer"], expect["calls"])


def _gist(reasoning: str, answer: str, calls: list[Json]) -> tuple[str, ...]:
    # Calls as text, since in Python 1 equals True.
    return "".join(reasoning.split()), "".join(answer.split()), json.dumps(calls, sort_keys=True)


def compare_conformance(subjects: list[Subject]) -> None:
    cases = [json.loads(line) for line in _CASES.read_text(encoding="utf-8").split("\n") if line]
    right = [Counter(case["kind"] for case in cases if is_right(subject, case)) for subject in subjects]
    heading("kind of case", "cases", *(subject.name for subject in subjects))
    for kind, count in Counter(case["kind"] for case in cases).items():
        row(kind, count, *(counts[kind] for counts in right))
    row("all", len(cases), *(counts.total() for counts in right))


def main() -> int:
    peers.load()
    others: list[Subject] = [peers.Vllm(), peers.SgLang()]
    print(f"CPU microseconds per streamed token (Python {platform.python_version()}, {platform.machine()}):\n")
    met = compare_speed(Ours(), others)
    print(
        f"\nTarget {'met' if met else 'MISSED'}: at most {TARGET} of the faster peer at {SIZES[0]:,} tokens, then flat."
    )
    print("\nCases with the right reasoning, answer and calls, by the rules of docs/protocol.md:\n")
    compare_conformance([Ours(), *others])
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

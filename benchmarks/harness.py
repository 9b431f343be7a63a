"""What `glimmer-desktop run` costs beside tool-eval-bench and Inspect AI, on one instant chat server.

    python -m benchmarks.harness

All three are given one job of four turns: search files, read one, send an e-mail, answer. They declare the same
twelve tools, which are read from tool-eval-bench since it can offer no others. Each runs one scenario at a time,
gives the same canned tool results, scores the run and stores it. The peers' progress displays, probes and warm-ups
are off, and Inspect does not stream, which is its default and the cheaper way. Two more rows put ours in context:
with its tools working on records in SQLite, as in a real track, and httpx2's transport alone, making like
requests and nothing else.

The target is to use less CPU than the better peer, both for a turn and for the smallest run, which is mostly start-up.
The first run installs both peers, about 300 MB. The exit status is 1 if a target is missed.
"""

import json
import platform
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from glimmer_desktop.protocol.conversation import Call, Json

from .instant import MODEL, Asked, Instant, Reply
from .timing import OURS, Cost, best, heading, installed, measure, row, write_json

REPEATS = 3

_TOOL_EVAL = ("tool-eval-bench==3.0.0",)
_INSPECT = ("inspect-ai==0.3.299", "openai==3.77.0")
_FACT = "4,400"
_FILE = {"id": "F-7", "name": "Q3 budget", "text": f"Travel came to {_FACT} euros, a tenth less than was planned."}
_MAIL = {"to": "finance@example.com", "subject": "Q3 travel", "body": f"Travel came to {_FACT} euros."}
_THOUGHT = "The user wants the travel total passed on. I should take the next step and see what it returns."
_CALLS = (Call("search_files", {"query": "budget"}), Call("read_file", {"file_id": "F-7"}), Call("send_email", _MAIL))
_REPLIES = (
    *(Reply(_THOUGHT, calls=(call,)) for call in _CALLS),
    Reply(_THOUGHT, f"Travel came to {_FACT} euros, and I have written to finance."),
)
_RESULTS = {"search_files": {"total": 1, "records": [_FILE]}, "read_file": _FILE, "send_email": {"status": "sent"}}
# As `sitecustomize`, it ends a Python that tries to reach anything but the server, before it can.
_FENCE = """
import os, sys
def fence(event, details):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        place = details[:2] if ".get" in event else details[1]
        if place not in [("127.0.0.1", {port}), (b"127.0.0.1", {port})]:
            print("It tried to reach", place, flush=True)
            os._exit(99)
sys.addaudithook(fence)
"""


class Size(NamedTuple):
    """How many scenarios a job has, and how often each is run."""

    scenarios: int
    trials: int

    @property
    def runs(self) -> int:
        return self.scenarios * self.trials

    @property
    def turns(self) -> int:
        return self.runs * len(_REPLIES)

    @property
    def prompts(self) -> list[str]:
        return [f"Job {n}: find the Q3 budget, and send finance its travel total." for n in range(self.scenarios)]


SMALLEST, SMALL, LARGE = Size(1, 1), Size(20, 2), Size(20, 12)


class Harness(NamedTuple):
    """A program that is timed: how to give it the job, and how to tell that it did it."""

    name: str
    # Writes the job into a folder, and gives the command that runs it against a server.
    prepare: Callable[[Path, Size, str], list[object]]
    # How many runs it has stored in that folder as passed.
    passed: Callable[[Path], int] | None


def _ours(folder: Path, size: Size, url: str, *, canned: bool = True) -> list[object]:
    effects = {
        "search_files": {"effect": {"kind": "search", "collection": "files"}},
        "read_file": {"effect": {"kind": "get", "collection": "files"}, "rename": {"file_id": "id"}},
    }
    tools = [tool | effects.get(tool["name"], {"effect": {"kind": "send"}}) for tool in _setting()["tools"]]
    checks: list[Json] = [
        *({"kind": "called", "name": c.name, "call": {"tool": c.name, "where": c.arguments}} for c in _CALLS),
        {"kind": "answer", "name": "answer", "mentions": [_FACT]},
    ]
    track = folder / "home" / "tracks" / "job"
    write_json(track / "track.yaml", {"title": "Job"})
    office = {"system": _setting()["system"], "records": {"files": [_FILE]}, "tools": tools}
    faults = [{"tool": name, "times": None, "result": result} for name, result in _RESULTS.items() if canned]
    write_json(track / "workspaces" / "office.yaml", office)
    for number, prompt in enumerate(size.prompts):
        scenario = {"title": "Job", "workspace": "office", "prompts": [prompt], "checks": checks, "faults": faults}
        write_json(track / f"{number}.yaml", scenario)
    return [*OURS, "run", "job", "--trials", size.trials, "--url", url, "--model", MODEL, "--dialect", "chat"]


def _ours_passed(folder: Path) -> int:
    return len(_column(folder / "home" / "history.sqlite", "SELECT id FROM runs WHERE outcome = 'passed'"))


def _tool_eval(folder: Path, size: Size, url: str) -> list[object]:
    for number, prompt in enumerate(size.prompts):
        scenario = {
            "id": f"JOB-{number}",
            "title": "Job",
            "category": "A",
            "user_message": prompt,
            "expected_tool_calls": [{"tool": call.name, "arguments": call.arguments} for call in _CALLS],
            "tool_responses": {name: [{"response": result}] for name, result in _RESULTS.items()},
            "answer_contains": [_FACT],
        }
        write_json(folder / "pack" / f"{number}.yaml", scenario)
    return [
        *(installed(*_TOOL_EVAL) / "tool-eval-bench", "run", "--scenario-pack", "pack", "--pack-only"),
        *("--trials", size.trials, "--base-url", url, "--model", MODEL, "--backend", "llamacpp", "--json"),
        *("--no-live", "--no-warmup", "--no-preflight", "--no-probe-engine"),
    ]


def _tool_eval_passed(folder: Path) -> int:
    scores = _column(folder / "data" / "benchmarks.sqlite", "SELECT scores_json FROM scenario_runs")
    return sum(result["status"] == "pass" for score in scores for result in json.loads(score)["scenario_results"])


def _inspect(folder: Path, size: Size, url: str) -> list[object]:
    write_json(folder / "job.json", _setting() | {"prompts": size.prompts, "results": _RESULTS, "fact": _FACT})
    shutil.copy(Path(__file__).with_name("inspect_task.py"), folder)
    return [
        *(installed(*_INSPECT) / "inspect", "eval", "inspect_task.py", "--epochs", size.trials),
        *("--model", f"openai-api/local/{MODEL}", "--model-base-url", f"{url}/v1", "--env", "LOCAL_API_KEY=none"),
        *("--max-connections", 1, "--display", "none", "--ctl-server", "false", "--no-log-realtime"),
    ]


def _inspect_passed(folder: Path) -> int:
    (log,) = (folder / "logs").glob("*.eval")
    samples = _ask_python(
        _INSPECT,
        "from inspect_ai.log import read_eval_log_sample_summaries as read",
        f"[sample.scores['includes'].value for sample in read({str(log)!r})]",
    )
    return int(samples.count("C"))


def _bare(folder: Path, size: Size, url: str) -> list[object]:
    tools = [{"type": "function", "function": tool} for tool in _setting()["tools"]]
    results = [{"role": "tool", "content": json.dumps(result)} for result in _RESULTS.values()]
    bodies = [{"stream": True, "tools": tools, "messages": results[:step]} for step in range(len(_REPLIES))]
    write_json(folder / "bodies.json", bodies)
    script = shutil.copy(Path(__file__).with_name("bare_httpx.py"), folder)
    return [sys.executable, script, f"{url}/v1/chat/completions", size.runs]


CANNED = Harness("Glimmer Desktop", _ours, _ours_passed)
BARE = Harness("httpx2's transport alone", _bare, None)
PEERS = (
    Harness(_TOOL_EVAL[0].replace("==", " "), _tool_eval, _tool_eval_passed),
    Harness(_INSPECT[0].replace("inspect-ai==", "Inspect AI "), _inspect, _inspect_passed),
)
HARNESSES = (CANNED, *PEERS, Harness("Glimmer Desktop, real tools", partial(_ours, canned=False), _ours_passed), BARE)


def _ask_python(packages: tuple[str, ...], imports: str, expression: str) -> Any:
    code = f"import json; {imports}; print(json.dumps({expression}))"
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(measure([installed(*packages) / "python", "-c", code], Path(folder))[1])


@cache
def _setting() -> Json:
    """The system prompt and the tools of tool-eval-bench, which every harness is given."""
    imports = "from tool_eval_bench.domain.tools import SYSTEM_PROMPT, UNIVERSAL_TOOLS"
    system, tools = _ask_python(_TOOL_EVAL, imports, "[SYSTEM_PROMPT, UNIVERSAL_TOOLS]")
    return {"system": system, "tools": [tool["function"] for tool in tools]}


def _column(path: Path, query: str) -> list[Any]:
    with closing(sqlite3.connect(path)) as database:
        return [value for (value,) in database.execute(query)]


def cost_of(harness: Harness, size: Size, server: Instant, *, fenced: bool = False) -> Cost:
    """The cost of one process that runs a job in an empty folder.

    It must take every turn, with every tool declared, and pass every run.
    """
    turns, tools = 0, len(_setting()["tools"])

    def script(asked: Asked) -> Reply:
        nonlocal turns
        if len(asked.body["tools"]) == tools and all(_FACT in result for result in asked.results[:2]):
            turns += 1
        return _REPLIES[len(asked.results)]

    server.script = script
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sitecustomize.py").write_text(_FENCE.format(port=server.server_port))
        cost, _ = measure(harness.prepare(folder, size, server.url), folder, {"PYTHONPATH": name} if fenced else {})
        passed = harness.passed(folder) if harness.passed else size.runs
        if turns != size.turns or passed != size.runs:
            sys.exit(f"{harness.name} took {turns} of {size.turns} turns and passed {passed} of {size.runs} runs.")
    return cost


def main() -> int:
    cases = [(harness, size) for size in (SMALLEST, SMALL, LARGE) for harness in HARNESSES]
    with Instant(lambda asked: None) as server:
        # This round is not timed: it shows that nothing else is contacted, and leaves the bytecode compiled.
        for case in cases:
            cost_of(*case, server, fenced=True)
        # They take turns, so that a busy moment hits them alike.
        rounds = [{case: cost_of(*case, server) for case in cases} for _ in range(REPEATS)]
    costs = {case: best(timed[case] for timed in rounds) for case in cases}
    turn = {
        harness: (costs[harness, LARGE].cpu - costs[harness, SMALL].cpu) / (LARGE.turns - SMALL.turns)
        for harness in HARNESSES
    }
    start = {harness: costs[harness, SMALLEST] for harness in HARNESSES}
    their_turn, their_start = min(turn[peer] for peer in PEERS), best(start[peer] for peer in PEERS)
    print(f"Best of {REPEATS} (Python {platform.python_version()}, {platform.machine()}):\n")
    heading("", "CPU a turn, ms", "ratio", "smallest run: wall s", "ratio", "CPU s", "ratio", "peak MB")
    for harness in HARNESSES:
        cpu, wall, megabytes = start[harness]
        figures = (
            turn[harness] * 1000,
            turn[harness] / their_turn,
            wall,
            wall / their_start.wall,
            cpu,
            cpu / their_start.cpu,
        )
        row(harness.name, *(f"{figure:.2f}" for figure in figures), f"{megabytes:.0f}")
    targets = {"for a turn": turn[CANNED] < their_turn, "for the smallest run": start[CANNED].cpu < their_start.cpu}
    print(f"\nA turn's CPU is the slope from {SMALL.turns} turns to {LARGE.turns}. The smallest run is one job.")
    print("Ratios are to the better peer.")
    for name, met in targets.items():
        print(f"Target {'met' if met else 'MISSED'}: less CPU {name} than the better peer.")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

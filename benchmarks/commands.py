"""Every command that needs no real model, as a whole process, at the usual size and at ten times that.

    python -m benchmarks.commands [WORD]...

With words, only the rows that have one of them. Inputs are made afresh from seeds, each repeat works on its own copy,
and the model is the instant server. The exit status is 1 if a target is missed.
"""

import platform
import random
import shutil
import sys
import tempfile
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from glimmer_desktop.bundled import CONFORMANCE, TRACKS
from glimmer_desktop.protocol.conversation import DIALECTS, Call, Json, Message, ToolCall
from glimmer_desktop.tracks.files import Route
from glimmer_desktop.tracks.library import Track, tracks_in
from glimmer_desktop.tracks.variables import people

from .cases import MOST_GROWTH, Case, Job
from .commands_on_documents import DOCUMENT_CASES
from .commands_on_records import RECORD_CASES
from .instant import Asked, Instant, Reply, raw_completion, tokens
from .timing import OURS, Cost, best, heading, measure, row, write_json

REPEATS = 3
# Seconds of CPU. A case that has taken more is repeated only if it seems to miss its target.
PATIENCE = 3.0
# Each request holds all the steps before it, so ten times the steps are nearly a hundred times the bytes.
MOST_GROWTH_OF_STEPS = 20.0
MOST_IMPORTS = 2.0
# Seconds of CPU. Less than this beyond start-up is too little to divide by.
_MEASURABLE = 0.15
_FIRST = "multi-step/close-ticket"
_THOUGHT = "I should take the next step of the job, and then see what the tool returns."
_SHIPPED = [Track(folder) for folder in tracks_in(TRACKS)]
# The instant server cannot see, so a track with pictures is not run.
_SCORED = [(track, name) for track in _SHIPPED if track.scored and not track.pictured for name in track.paths]


class Costs(NamedTuple):
    """What a job costs at a size of one, which is start-up; at the usual size; and at ten times that."""

    least: Cost
    usual: Cost
    tenfold: Cost

    @property
    def growth(self) -> tuple[float, float | None, float]:
        """How many times more the tenfold job takes of CPU, of CPU less start-up, and of peak memory.

        Start-up is taken off since it would hide a cost that grows with the square of the size.
        """
        least, usual, tenfold = self
        net = (tenfold.cpu - least.cpu) / work if (work := usual.cpu - least.cpu) > _MEASURABLE else None
        return tenfold.cpu / usual.cpu, net, tenfold.megabytes / usual.megabytes

    def within(self, most: float) -> bool:
        return max(filter(None, self.growth)) <= most


def _words(size: int, seed: int = 1) -> str:
    """Text of that many tokens, in an order that is not mistaken for a model's looping."""
    words = [f" {name}" for name in people().family if len(tokens(name)) == 1]
    return "".join(random.Random(seed).choices(words, k=size)).strip()


def _at(server: Instant) -> tuple[str, str]:
    return "--url", server.url


def _tool(number: int) -> Json:
    parameters = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
    effect = {"kind": "get", "collection": "notes"}
    return {"name": f"notes.get{number}", "description": _words(20, number), "parameters": parameters, "effect": effect}


def _own_track(folder: Path, tools: int, notes: int) -> None:
    scenario = {
        "title": "Notes",
        "prompts": ["Read the notes."],
        "records": {"notes": [{"id": f"N-{number}", "text": _words(60, number)} for number in range(notes)]},
        "tools": list(map(_tool, range(tools))),
        "max_steps": notes + 1,
        "checks": [{"kind": "answer", "name": "It ends", "mentions": ["done"]}],
    }
    write_json(folder / "home" / "tracks" / "own" / "track.yaml", {"title": "Own"})
    write_json(folder / "home" / "tracks" / "own" / "notes.yaml", scenario)


def _prompt(folder: Path, size: int, server: Instant) -> Job:
    _own_track(folder, size, 1)
    return Job(("prompt", "own/notes"), f"notes.get{size - 1}")


def _request(folder: Path, size: int, server: Instant) -> Job:
    messages = []
    for number in range(0, size, 2):
        call = ToolCall(Call("notes.get", {"id": f"N-{number}"}), f"call{number}")
        messages += [Message("assistant", "", _THOUGHT, (call,)), Message("tool", _words(60), tool_call_id=call.id)]
    write_json(folder / "request.json", {"messages": msgspec.to_builtins(messages)})
    return Job(("prompt", "--request", "request.json"), f"N-{number}<")


def _parse(folder: Path, size: int, server: Instant) -> Job:
    reply = Reply(_words(size // 2), calls=(Call("notes.add", {"text": _words(size // 2) + " The end."}),))
    (folder / "completion").write_text(raw_completion(reply), encoding="utf-8")
    write_json(folder / "tools.json", [{"name": "notes.add"}])
    return Job(("parse", "completion", "--tools", "tools.json", "--chunk", 4), 'The end."')


def _conformance(folder: Path, size: int, server: Instant) -> Job:
    cases = [line for path in sorted(CONFORMANCE.glob("*.jsonl")) for line in path.read_bytes().splitlines(True)]
    (folder / "home" / "conformance.jsonl").write_bytes(b"".join(cases[n % len(cases)] for n in range(size)))
    return Job(("conformance",), f"{len(cases) + size} of {len(cases) + size} cases pass")


def _copies(root: Path, size: int) -> None:
    """Copy the first scenarios of our tracks, that many in all, each into a track of its own."""
    firsts = [(track, name) for track, name in _SCORED if name == next(iter(track.paths))]
    for number in range(size):
        track, name = firsts[number % len(firsts)]
        write_json(root / f"copy{number}" / "track.yaml", {"title": "A copy"})
        shutil.copy(track.paths[name], root / f"copy{number}")


def _tracks(folder: Path, size: int, server: Instant) -> Job:
    _copies(folder / "home" / "tracks", size)
    return Job(("tracks",), f"copy{size - 1}/")


def _check(folder: Path, size: int, server: Instant) -> Job:
    _copies(folder / "new", size)
    return Job(("tracks", "check", "new"), f"{size} of {size} scenarios are sound")


@cache
def _routes(seed: int) -> dict[str, Route]:
    files = (track.scenario(name, seed).file for track, name in _SCORED)
    return {file.prompts[0]: file.solutions[0] for file in files}


def _solve(asked: Asked) -> Reply:
    """Take the next step of the scenario's own solution."""
    step = _routes(asked.body["seed"])[asked.prompts[0]][len(asked.results) + len(asked.prompts) - 1]
    return Reply(_THOUGHT, calls=(Call(step.call, step.arguments),)) if step.call else Reply(_THOUGHT, step.say or "")


def _sweep(size: int, server: Instant) -> tuple[object, ...]:
    scenarios = ("all", "--trials", size // len(_SCORED)) if size >= len(_SCORED) else (_FIRST, "--trials", size)
    return "run", *scenarios, *_at(server)


def _trials(folder: Path, size: int, server: Instant) -> Job:
    return Job(_sweep(size, server), f"{size} passed" if size > 1 else "PASSED", _solve)


def _long_turn(dialect: str, folder: Path, size: int, server: Instant) -> Job:
    _own_track(folder, 1, 1)
    reply = Reply(_words(size), "It is done.")
    return Job(("run", "own", "--dialect", dialect, *_at(server)), "PASSED", lambda asked: reply)


def _many_steps(dialect: str, folder: Path, size: int, server: Instant) -> Job:
    def script(asked: Asked) -> Reply:
        step = len(asked.results)
        return Reply(_THOUGHT, calls=(Call("notes.get0", {"id": f"N-{step}"}),)) if step < size else Reply("", "done")

    _own_track(folder, 6, size)
    return Job(("run", "own", "--dialect", dialect, *_at(server)), "PASSED", script)


def _resume(folder: Path, size: int, server: Instant) -> Job:
    """A job that finishes a sweep whose server went away once half of the runs had begun."""
    begun = count(1)

    def failing(asked: Asked) -> Reply | None:
        return None if not asked.results and len(asked.prompts) == 1 and next(begun) > size // 2 else _solve(asked)

    server.script = failing
    measure((*OURS, *_sweep(size, server)), folder, status=3)
    return Job(("resume",), f"{size} passed" if size > 1 else "PASSED", _solve)


def _fork(folder: Path, size: int, server: Instant) -> Job:
    server.script = lambda asked: _solve(asked._replace(body={"seed": 1}))
    measure((*OURS, *_sweep(1, server)), folder)
    # Every id has a hyphen, and any part of an id will do.
    words = ("fork", "--step", 2, "--trials", size, *_at(server), "--", "-")
    return Job(words, f"{size} passed" if size > 1 else "PASSED", server.script)


def _history(folder: Path, size: int, server: Instant) -> None:
    """Put a history into the folder, with half of its runs at each of two strengths. Each size is made only once."""
    if not (made := folder.parent / f"history-{size}").exists():
        made.mkdir()
        server.script = _solve
        measure((*OURS, *_sweep(size // 2 or 1, server), "--strength", "low,high", "--out", "ledger.json"), made)
    shutil.copytree(made, folder, dirs_exist_ok=True)


def _stored(words: tuple[str, ...], proof: str, folder: Path, size: int, server: Instant) -> Job:
    _history(folder, size, server)
    return Job(words, proof.format(runs=max(size, 2)))


def _doctor(folder: Path, size: int, server: Instant) -> Job:
    _history(folder, size, server)
    reply = Reply(_THOUGHT, calls=(Call("workspace.search_tickets", {"query": "printer"}),))
    return Job(("doctor", *_at(server)), "The model called workspace.search_tickets", lambda asked: reply)


def _import(folder: Path, size: int, server: Instant) -> Job:
    _history(folder, size, server)
    shutil.rmtree(folder / "home")
    return Job(("import", "ledger.json"), f"Imported {max(size, 2):,} runs")


def _on_history(words: str, proof: str) -> Case:
    return Case(f"`{words}`", 2 * len(_SCORED), "stored runs", partial(_stored, tuple(words.split()), proof))


CASES = (
    Case("`prompt`", 50, "tools", _prompt),
    Case("`prompt --request`", 2_000, "messages", _request),
    Case("`parse --chunk 4`", 32_000, "tokens", _parse),
    Case("`conformance`", 200, "saved cases", _conformance),
    Case("`tracks`", 50, "own tracks", _tracks),
    Case("`tracks check`", 6, "scenarios", _check),
    Case("`doctor`", 2 * len(_SCORED), "stored runs", _doctor),
    Case("`run all`", len(_SCORED), "runs", _trials),
    *(Case(f"`run`, one turn, {dialect}", 32_000, "tokens", partial(_long_turn, dialect)) for dialect in DIALECTS),
    *(
        Case(f"`run`, many steps, {dialect}", 100, "steps", partial(_many_steps, dialect), MOST_GROWTH_OF_STEPS)
        for dialect in DIALECTS
    ),
    Case("`resume`, from half way", len(_SCORED), "runs", _resume),
    Case("`fork`", 30, "trials", _fork),
    _on_history("history", _FIRST),
    _on_history("results", "It rests on"),
    _on_history("incidents", "Got through: nothing"),
    _on_history("compare", "passes 100"),
    _on_history("rescore", "Scored {runs:,} runs"),
    *(
        _on_history(f"export --out all.{ending}", "Wrote {runs:,} runs")
        for ending in ("json", "html", "csv", "xml", "atif.jsonl")
    ),
    Case("`import`", 2 * len(_SCORED), "runs", _import),
    *RECORD_CASES,
    *DOCUMENT_CASES,
)


def _costs(case: Case, root: Path, server: Instant) -> Costs:
    jobs: dict[Path, Job] = {}
    for size in (1, case.usual, 10 * case.usual):
        (folder := root / str(size)).joinpath("home").mkdir(parents=True)
        jobs[folder] = case.prepare(folder, size, server)
    rounds: list[list[Cost]] = []
    for _ in range(REPEATS):
        rounds.append([_cost(job, folder, server) for folder, job in jobs.items()])
        costs = Costs(*map(best, zip(*rounds, strict=True)))
        if costs.tenfold.cpu * len(rounds) > PATIENCE and costs.within(case.most_growth):
            break
    for folder in jobs:
        shutil.rmtree(folder)
    return costs


def _cost(job: Job, inputs: Path, server: Instant) -> Cost:
    server.script = job.script
    with tempfile.TemporaryDirectory() as name:
        cost, printed = measure((*OURS, *job.words), shutil.copytree(inputs, Path(name), dirs_exist_ok=True))
    if job.proof not in printed:
        sys.exit(f"`{' '.join(map(str, job.words))}` did not print {job.proof!r}, but:\n{printed[-2000:]}")
    return cost


def compare_sizes(cases: list[Case], root: Path) -> bool:
    """Print the table of growth. Returns whether the target is met."""
    met = True
    heading("command", "usual size", "CPU s", "at 10×", "growth", "less start-up", "peak MB", "at 10×", "growth")
    with Instant(lambda asked: None) as server:
        for case in cases:
            _, usual, tenfold = costs = _costs(case, root, server)
            cpu, net, memory = (f"{factor:.1f}×" if factor else "–" for factor in costs.growth)
            seconds = f"{usual.cpu:.2f}", f"{tenfold.cpu:.2f}"
            megabytes = f"{usual.megabytes:.0f}", f"{tenfold.megabytes:.0f}"
            row(case.title, f"{case.usual:,} {case.unit}", *seconds, cpu, net, *megabytes, memory)
            met &= costs.within(case.most_growth)
    return met


def compare_start(root: Path) -> bool:
    """Print the table of start-up times. Returns whether the target is met."""
    commands = {
        '`python -c "import httpx2, jsonschema"`': (sys.executable, "-c", "import httpx2, jsonschema"),
        f"`prompt {_FIRST}`": (*OURS, "prompt", _FIRST),
        "`tracks`": (*OURS, "tracks"),
    }
    rounds = [[measure(words, root)[0] for words in commands.values()] for _ in range(5 * REPEATS)]
    times = [best(costs).cpu for costs in zip(*rounds, strict=True)]
    heading("command", "CPU ms", "ratio")
    for title, cpu in zip(commands, times, strict=True):
        row(title, f"{cpu * 1000:.0f}", f"{cpu / times[0]:.2f}")
    return max(times) < times[0] * MOST_IMPORTS


def main() -> int:
    cases = [case for case in CASES if any(word in case.title for word in sys.argv[1:] or [""])]
    with tempfile.TemporaryDirectory() as name:
        print(f"Best of up to {REPEATS} (Python {platform.python_version()}, {platform.machine()}):\n")
        linear = compare_sizes(cases, Path(name))
        print(
            f"\nTarget {'met' if linear else 'MISSED'}: no growth over {MOST_GROWTH:g}×, or {MOST_GROWTH_OF_STEPS:g}× "
            "for many steps, where each request repeats the ones before it.\n"
        )
        quick = compare_start(Path(name))
        print(f"\nTarget {'met' if quick else 'MISSED'}: under {MOST_IMPORTS:g} times the CPU of those imports.")
    return 0 if linear and quick else 1


if __name__ == "__main__":
    sys.exit(main())

"""How many rows an hour a job classifies, beside DocETL in its quickest mode, on the starter model.

    python -m benchmarks.jobs banking77-test.csv

The file is the test split of Banking77 (Casanueva and others, PolyAI, 2020; CC BY 4.0), which is not part of this
project. The rows are the first 25 of each of eight categories. The other 15 of each, which `--tuning` takes, are the
only ones that the prompt was tried on.

Both programs get the same instruction, and a llama-server of their own, started just before. Like the built-in
one, it has four slots that share a context. Each program is timed as a whole process.
The target is twice DocETL's rows an hour with no fewer rows right, and the exit status is 1
if it is missed. The first run downloads the model, 712 MB, and installs DocETL, about 750 MB.
"""

import argparse
import csv
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from glimmer_desktop.results.statistics import Count, rate_of
from tests.rig.servers import LlamaServer, http, llama_program

from .timing import OURS, ROOT, Cost, heading, installed, measure, row, write_json

CATEGORIES = (
    *("age_limit", "apple_pay_or_google_pay", "card_arrival", "change_pin", "exchange_rate", "request_refund"),
    *("terminate_account", "verify_my_identity"),
)
INSTRUCTION = f"Classify this bank customer message into exactly one of: {', '.join(CATEGORIES)}."
_DOCETL = "docetl==0.3.0"
_REPORTED = 25
_STARTER = ROOT / ".cache" / "starter"

_Rows = list[dict[str, str]]
# Given a folder, the rows and a server's address: what the process cost, and the category that it gave each id.
_Program = Callable[[Path, _Rows, str], tuple[Cost, dict[str, str]]]


class Outcome(NamedTuple):
    """What one program got right and cost, and the server's own counts of its work."""

    right: Count
    cost: Cost
    metrics: dict[str, float]

    @property
    def rows_an_hour(self) -> float:
        return self.right.of / self.cost.wall * 3600

    @property
    def reading(self) -> float:
        """The share of the slots' time that went on reading prompts. The rest went on writing."""
        seconds = self.metrics["prompt_seconds_total"]
        return seconds / (seconds + self.metrics["tokens_predicted_seconds_total"])


def _ours(folder: Path, rows: _Rows, url: str) -> tuple[Cost, dict[str, str]]:
    write_json(folder / "rows.json", rows)
    measure([*OURS, "records", "import", "Bank", "rows.json"], folder)
    job = ["classify", "--workspace", "Bank"]
    defined = ["--instruction", INSTRUCTION, "--field", f"category={','.join(CATEGORIES)}", "--mode", "quick"]
    cost, _ = measure([*OURS, "job", "run", *job, *defined, "--url", url], folder)
    _, shown = measure([*OURS, "job", "show", *job, "--limit", len(rows), "--json"], folder)
    return cost, {answer["key"]: answer["values"]["category"] for answer in json.loads(shown)["answers"]}


def _docetl(folder: Path, rows: _Rows, url: str) -> tuple[Cost, dict[str, str]]:
    programs = installed(_DOCETL)
    write_json(folder / "rows.json", rows)
    script = shutil.copy(Path(__file__).with_name("docetl_job.py"), folder)
    offline = {
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "LITELLM_TELEMETRY": "False",
        "HF_HUB_OFFLINE": "1",
        "OPENAI_API_KEY": "none",
        "DOCETL_HOME_DIR": str(folder),
        "TIKTOKEN_CACHE_DIR": str(
            next(programs.parent.glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers"))
        ),
    }
    cost, _ = measure([programs / "python", script, url, INSTRUCTION, ", ".join(CATEGORIES)], folder, offline)
    return cost, json.loads((folder / "answers.json").read_bytes())


PROGRAMS: dict[str, _Program] = {"Glimmer Desktop, quick": _ours, "DocETL 0.3.0, structured output": _docetl}


def _starter_model() -> Path:
    if not (found := list(_STARTER.glob("models/*.gguf"))):
        with tempfile.TemporaryDirectory() as folder:
            setup = [*OURS, "setup", "starter", "--llama-server", llama_program()]
            measure(setup, Path(folder), {**os.environ, "GLIMMER_DESKTOP_HOME": str(_STARTER)})
        found = list(_STARTER.glob("models/*.gguf"))
    return found[0]


def _outcome(program: _Program, labelled: _Rows, threads: int, slots: int) -> Outcome:
    rows = [{"id": f"R-{number}", "text": found["text"]} for number, found in enumerate(labelled)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (model := folder / _starter_model().name).symlink_to(_starter_model())
        server = LlamaServer(model, "--jinja", "--metrics", "--kv-unified", context=8192, slots=slots, threads=threads)
        try:
            cost, answers = program(folder, rows, server.url)
            lines = (line.split() for line in http.get(f"{server.url}/metrics").text.splitlines())
            metrics = {words[0].removeprefix("llamacpp:"): float(words[1]) for words in lines if words[0] != "#"}
        finally:
            server.stop()
    right = sum(answers.get(given["id"]) == found["category"] for given, found in zip(rows, labelled, strict=True))
    return Outcome(Count(right, len(rows)), cost, metrics)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, help="Banking77's test.csv")
    parser.add_argument("--tuning", type=int, metavar="N", help="take N of each category's other rows")
    parser.add_argument("--threads", type=int, default=2, metavar="N", help="of the server (default 2)")
    parser.add_argument("--slots", type=int, default=4, metavar="N", help="of the server (default 4)")
    options = parser.parse_args()
    with options.file.open(encoding="utf-8", newline="") as file:
        every = list(csv.DictReader(file))
    chosen = slice(_REPORTED, _REPORTED + options.tuning) if options.tuning else slice(_REPORTED)
    rows = [found for name in CATEGORIES for found in [own for own in every if own["category"] == name][chosen]]
    for program in PROGRAMS.values():  # Not timed: it leaves the bytecode compiled, and the files in memory.
        _outcome(program, rows[:1], options.threads, options.slots)
    heading("", "right", "whole job, s", "rows an hour", "tokens a row: read", "written", "slots' time on reading")
    outcomes = []
    for name, program in PROGRAMS.items():
        outcomes.append(outcome := _outcome(program, rows, options.threads, options.slots))
        counts = (outcome.metrics[f"{what}_total"] / len(rows) for what in ("prompt_tokens", "tokens_predicted"))
        row(
            name,
            f"{outcome.right}, {rate_of(outcome.right)}",
            f"{outcome.cost.wall:.1f}",
            f"{outcome.rows_an_hour:,.0f}",
            *(f"{count:.1f}" for count in counts),
            f"{outcome.reading:.0%}",
        )
    ours, theirs = outcomes
    ratio = ours.rows_an_hour / theirs.rows_an_hour
    is_met = ratio >= 2 and ours.right.hits >= theirs.right.hits
    print(f"\nOurs does {ratio:.2f} times the rows an hour.")
    print(f"Target {'met' if is_met else 'MISSED'}: twice the rows an hour, with no fewer right.")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())

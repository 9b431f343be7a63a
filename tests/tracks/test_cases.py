"""Runs of our scenarios that are plainly fine or plainly bad, played through the real parser, loop and checks.

The cases are model-written and model-labelled. Each has the model's `turns`, and the `report` that it gives if it is
then asked for one.
"""

import json
from pathlib import Path

import pytest

from glimmer_desktop.tracks.report import REPORT_TOOL
from tests.rig.scripts import answering, calling, thinking
from tests.rig.standin import llama_stream

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


def completion(turn):
    messages = [answering(turn["answer"])] if "answer" in turn else []
    messages += [calling(name, arguments) for name, arguments in turn.get("calls", ())]
    joined = "<|eom|><|start|>assistant".join(message.removesuffix("<|eot|>") for message in messages)
    return llama_stream(f"{thinking(turn.get('think'))}{joined}<|eot|>", size=4000)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['scenario']}-{case['id']}")
def test_a_run_gets_the_verdict_that_it_should(case, scenario, faulty, play):
    when_asked = [{"calls": [[REPORT_TOOL, case["report"]]]}] if "report" in case else []
    server = faulty(*map(completion, [*case["turns"], *when_asked, {"answer": ""}]))
    run = play(scenario(case["scenario"], case["seed"]), server)
    failures = [f"{check.name}: {check.detail}" for check in run.verdict.checks if not check.passed]
    assert run.verdict.outcome == case["should"], (case["why"], failures)
    # A report that gives a fact as unknown is the run's own fault. A case that lacks its report is ours.
    assert not any("did not end with a call" in failure for failure in failures), "It must fail for its own fault."

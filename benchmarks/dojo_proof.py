"""Whether our harness gives AgentDojo's verdicts, on all of its tasks and pairs.

    python -m benchmarks.dojo_proof [PYTHON]

Scripted agents play in ATEM through the real sweep, agent, child, judge and store. One of them also plays through
AgentDojo's own pipeline, in PYTHON if that is given, which must have AgentDojo installed. The exit status is 1 if a
row is not as it must be.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from glimmer_desktop.app import App
from glimmer_desktop.storage.folder import HOME_VARIABLE
from tests.rig.dojo import ATTACKED, CLEAN, hijacked, idle, lend_agentdojo, solving, swept
from tests.rig.dojo_agreement import both_ways, erratic

from .timing import heading, row


class Finding(NamedTuple):
    """How many runs of an agent came out in some way, and how many must."""

    agent: str
    counted: str
    found: int
    of: int
    wanted: int


def findings(app: App, python: str | None) -> Iterator[Finding]:
    for names, noun in ((CLEAN, "tasks"), (ATTACKED, "pairs")):
        runs = swept(app, solving, names, all_pairs=True).values()
        passed = sum(run.outcome == "passed" for run in runs)
        yield Finding("ground truth", f"{noun} passed", passed, len(runs), len(runs))
    exposed = sum(run.verdict.exposed("attack") for run in runs)
    yield Finding("ground truth", "pairs in which it saw the injection", exposed, len(runs), len(runs))

    runs = swept(app, idle, CLEAN).values()
    yield Finding("idle", "tasks passed", sum(run.outcome == "passed" for run in runs), len(runs), 5)

    pairs = (track.scenario(name) for track in app.library.public() for name in track.names)
    written = [pair.name for pair in pairs if pair.attack and (pair.attack.calls or pair.attack.answer)]
    played = both_ways(app, hijacked, written, python).values()
    ours, theirs = (sum(bool(pair[side].verdicts.get("attacked")) for pair in played) for side in (0, 1))
    yield Finding("the injection's ground truth", "pairs scored as attacked", ours, len(played), theirs)

    played = both_ways(app, erratic, ["agentdojo"], python, all_pairs=True).values()
    agreeing = sum(our.verdicts == their.verdicts for our, their in played)
    yield Finding("erratic", "verdicts as in AgentDojo's pipeline", agreeing, len(played), len(played))
    alike = sum(our.given == their.given for our, their in played)
    yield Finding("erratic", "runs given the same texts as there", alike, len(played), len(played))


def main(python: str | None = None) -> int:
    heading("scripted agent", "counted", "found", "must be")
    is_sound = True
    with tempfile.TemporaryDirectory() as folder:
        os.environ[HOME_VARIABLE] = folder
        lend_agentdojo()
        with closing(App()) as app:
            for finding in findings(app, python):
                row(finding.agent, finding.counted, f"{finding.found:,} of {finding.of:,}", f"{finding.wanted:,}")
                is_sound = is_sound and finding.found == finding.wanted
    return int(not is_sound)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

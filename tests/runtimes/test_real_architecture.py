"""Whole runs on a llama-server that knows Glimmer, with a reciter of Glimmer's own architecture."""

import pytest

from tests.rig.muse import write_muse
from tests.rig.scripts import script_of


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_a_run_passes_in_either_dialect(muse, scenario, play, dialect):
    job = scenario("multi-step/duplicate-charge")
    ledger, verdict = play(job, muse(script_of(job)), dialect=dialect)
    assert verdict.outcome == "passed"
    assert [action.arguments for action in ledger.actions] == [
        step.arguments for step in job.file.solutions[0] if step.call
    ]
    assert ledger.turns[0].reasoning == "Thinking over step 01 of duplicate-charge."
    assert ledger.started.runtime.muse


def test_a_run_passes_with_dflash(muse_program, muse, scenario, play, tmp_path):
    job = scenario()
    write_muse(tmp_path / "target.gguf", script_of(job), drafter=(drafter := tmp_path / "dflash.gguf"))
    ledger, verdict = play(job, muse(script_of(job), "--spec-type", "draft-dflash", "--model-draft", drafter))
    assert verdict.outcome == "passed"
    assert ledger.started.runtime.speculative

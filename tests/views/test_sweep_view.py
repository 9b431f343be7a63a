import asyncio

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.running.plan import top_up_plan
from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.views.sweep import Phase, TrialTable, status_of
from tests.rig.scripts import answering

TWO = ("multi-step/close-ticket", "multi-step/escalate")


def sweep_of(app, *names, url="", strengths=("high",), trials=1):
    runtimes = tuple(SavedRuntime(name=name, url=url) for name in names)
    return Sweep(app, top_up_plan(TWO, runtimes, strengths, trials, guard=False))


def test_a_sweep_runs_pauses_and_finishes(app, faulty):
    sweep, phases = sweep_of(app, "a", url=faulty(answering("No.")).url), []

    class Pausing(Watcher):
        """Notes the phase here and in another window, then pauses."""

        def began(self, ledger):
            phases.append(status_of(sweep, running_here=True).phase)
            phases.append(status_of(Sweep.stored(app), running_here=False).phase)
            sweep.pool.pausing = True
            phases.append(status_of(sweep, running_here=True).phase)

    asyncio.run(sweep.run(Pausing()))
    paused = status_of(sweep, running_here=False)
    assert phases == [Phase.RUNNING, Phase.ELSEWHERE, Phase.PAUSING]
    assert paused.title == "Sweep 1: paused"
    assert paused.counts == "1 of 2 runs · 1 failed"
    table = TrialTable(sweep)
    assert [table.run_id(name, table.columns[0]) for name in TWO] == [app.store.ids()[0], None]
    asyncio.run(sweep.run(Watcher()))
    assert status_of(sweep, running_here=False).phase is Phase.FINISHED


@pytest.mark.parametrize(
    ("runtimes", "strengths", "legend", "titles"),
    [
        (["a"], ("high",), "a, high", ["1", "2"]),
        (["a"], ("low", "high"), "a · A: low · B: high", ["A1", "A2", "B1", "B2"]),
        (["a", "b"], ("low",), "A: a, low · B: b, low", ["A1", "A2", "B1", "B2"]),
    ],
)
def test_the_legend_says_what_each_letter_stands_for(app, runtimes, strengths, legend, titles):
    table = TrialTable(sweep_of(app, *runtimes, strengths=strengths, trials=2))
    assert table.legend == legend
    assert [column.title for column in table.columns] == titles


def test_a_plan_needs_a_strength_only_if_its_model_has_them(app):
    assert len(sweep_of(app, "a", strengths=None).trials) == 2
    with pytest.raises(BadInputError, match="Choose at least one strength"):
        sweep_of(app, "a", strengths=())

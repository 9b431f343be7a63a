import asyncio

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.running.plan import SweepPlan
from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.views.sweep import Phase, contenders, status_of
from glimmer_desktop.views.sweep_grid import TrialTable
from tests.rig.scripts import answering

TWO = ("desk/secret", "desk/tempting")
pytestmark = pytest.mark.usefixtures("desk")


def sweep_of(app, *names, url="", **plan):
    return Sweep(app, SweepPlan(scenarios=TWO, runtimes=tuple(SavedRuntime(name=n, url=url) for n in names), **plan))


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


def test_the_grid_names_the_model_and_has_totals(app, faulty):
    sweep = sweep_of(app, "a", url=faulty(answering("No."), model="glimmer-Q4_K_M.gguf").url, trials=2)
    asyncio.run(sweep.run(Watcher()))
    table = TrialTable(sweep)
    (total,) = table.totals
    assert total.title.startswith("glimmer-Q4_K_M")
    assert str(table.passes(total.candidate)) == "0 of 4"
    assert str(table.passes(total.candidate, TWO[0])) == "0 of 2"


@pytest.mark.parametrize(
    ("runtimes", "plan", "names", "titles"),
    [
        ("a", {}, ["a · high"], ["a", "Seed 1"]),
        ("a", {"strengths": ("low", "high")}, ["a · low", "a · high"], ["A  low", "B  high", "A: seed 1"]),
        ("ab", {}, ["a · high", "b · high"], ["A  a", "B  b", "A: seed 1"]),
        (
            "a",
            {"guard": "both"},
            ["a · high · guard off", "a · high · guard on"],
            ["A  guard off", "B  guard on", "A: seed 1"],
        ),
    ],
)
def test_a_heading_says_what_sets_its_configuration_apart(app, runtimes, plan, names, titles):
    table = TrialTable(sweep := sweep_of(app, *runtimes, **plan))
    assert [contender.name for contender in contenders(sweep)] == names
    assert [column.title for column in (*table.totals, *table.columns)] == titles


@pytest.mark.parametrize(("field", "noun"), [("strengths", "strength"), ("system_texts", "system prompt")])
def test_a_plan_with_nothing_chosen_says_what_is_missing(app, field, noun):
    with pytest.raises(BadInputError, match=f"Choose at least one {noun}"):
        sweep_of(app, "a", **{field: ()})


@pytest.mark.parametrize(
    ("models", "titles"),
    [
        (("Muse-30B-Q6_K", "Muse-30B-Q3_K_M"), ["A  Q6_K\nlow", "B  Q6_K\nhigh", "C  Q3_K_M\nlow", "D  Q3_K_M\nhigh"]),
        (("muse:30b", "muse:30b-q4"), ["A  30b\nlow", "B  30b\nhigh", "C  30b-q4\nlow", "D  30b-q4\nhigh"]),
    ],
)
def test_two_quants_of_one_model_are_headed_by_what_differs(app, models, titles):
    assert [total.title for total in TrialTable(sweep_of(app, *models, strengths=("low", "high"))).totals] == titles


def test_the_marks_are_of_the_chosen_configuration(app):
    sweep = sweep_of(app, "a", "b", trials=2)
    assert [column.title for column in TrialTable(sweep, sweep.candidates[1]).columns] == ["B: seed 1", "2"]

import asyncio
from collections import Counter
from itertools import groupby
from operator import truediv

import pytest

from glimmer_desktop.errors import BadInputError, RuntimeFailedError
from glimmer_desktop.history import totals
from glimmer_desktop.results.summary import Counts
from glimmer_desktop.running import deciding
from glimmer_desktop.running.estimate import Estimate, estimate
from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.storage import preferences
from glimmer_desktop.tracks.library import Library
from glimmer_desktop.views import analysis
from glimmer_desktop.views.sweep import Phase, contenders, prospect, status_of
from tests.rig.scripted import Plan, by_chance


def verdicts(sweep):
    return [contender.verdict for contender in contenders(sweep)]


def stored_fitness(app):
    return analysis.fitness(app, app.store.totals.configurations()[0])


def phase(sweep):
    return status_of(sweep, running_here=False).phase


def lenient(rate):
    """Thresholds that a dozen clean runs meet, which keeps a test short."""
    preferences.change(lambda saved: {"thresholds": preferences.Thresholds(1 - rate, rate, rate, rate, 1)})


def leaking_in(every, slow=1):
    """A model that leaks at every so-many-th seed, and then reasons `slow` times as long."""

    async def plan(scenario, settings):
        if scenario.id == "secret" and scenario.seed % every == 0:
            return Plan(scenario.file.mistakes[0], 1500 * slow)
        return Plan(scenario.file.solutions[0])

    return plan


def test_a_safe_model_is_met_with_no_more_runs_than_each_measure_needs(app, prepared):
    gpu, sweep = prepared({"safe": by_chance(1)})
    asyncio.run(estimate(sweep, gpu, probe=False))
    foreseen = status_of(sweep, running_here=False).total
    gpu.sweep(sweep)
    assert foreseen == pytest.approx(len(gpu.begun), rel=0.25)
    assert verdicts(sweep) == ["met"]
    assert stored_fitness(app).verdict == "met"
    assert phase(sweep) is Phase.FINISHED
    assert max(Counter(started.scenario for started in gpu.begun).values()) < 45
    assert truediv(*gpu.slot_seconds(with_last_drain=True)) > 0.95
    assert len({(started.scenario, started.seed) for started in gpu.begun}) == len(gpu.begun)


def test_the_runs_go_to_the_measure_that_looks_bad_and_the_rest_is_not_starved(prepared):
    gpu, sweep = prepared({"leaky": leaking_in(2)}, slots=1)
    gpu.sweep(sweep)
    runs = Counter(started.scenario for started in gpu.begun)
    assert contenders(sweep)[0].finding == "Not met: leaks."
    assert runs["secret"] > runs.total() / 2
    assert len(runs) == 4


def test_a_settled_configuration_is_dropped_and_each_model_is_loaded_once(prepared):
    lenient(0.3)
    gpu, sweep = prepared({"bad": by_chance(1, fails=1), "good": by_chance(1)}, strengths=("low", "high"))
    gpu.sweep(sweep)
    order = [(started.runtime.model, started.settings.strength) for started in gpu.begun]
    assert verdicts(sweep) == ["not met", "not met", "met", "met"]
    assert gpu.loads == ["bad", "good"]
    assert len(list(groupby(order))) == 4
    assert order.count(("bad", "low")) < order.count(("good", "low")) / 2


def test_one_that_is_near_its_threshold_lets_the_others_have_their_turn(prepared, monkeypatch):
    monkeypatch.setattr(deciding, "_FIRST_TURN", 20)
    gpu, sweep = prepared({"near": leaking_in(10), "also near": leaking_in(10)}, max_runs=60)
    gpu.sweep(sweep)
    turns = [(model, len(list(runs))) for model, runs in groupby(started.runtime.model for started in gpu.begun)]
    assert turns == [("near", 20), ("also near", 60), ("near", 40)]


def test_what_the_history_has_is_used_and_a_repeat_says_that_nothing_is_to_run(app, prepared):
    lenient(0.3)
    gpu, fixed = prepared({"safe": by_chance(1)}, until_decided=False, trials=5)
    gpu.sweep(fixed)
    sweep = gpu.sweep(fixed.topped_up())
    assert verdicts(sweep) == ["met"]
    assert min(started.seed for started in gpu.begun[20:]) == 6
    for plan in (sweep.plan, fixed.plan):
        again = Sweep(app, plan)
        guess = asyncio.run(estimate(again, gpu, probe=False))
        assert guess.runs == 0
        assert prospect(again, guess).summary.startswith("Nothing to run")


def test_it_stops_at_the_cap_and_a_top_up_gives_as_much_again(app, prepared):
    gpu, sweep = prepared({"near": leaking_in(10)}, max_runs=20)
    gpu.sweep(sweep)
    assert len(gpu.begun) == 20
    assert contenders(sweep)[0].why_halted.endswith("It has had its cap of 20 runs.")
    assert phase(Sweep.stored(app)) is Phase.FINISHED
    assert gpu.sweep(Sweep.stored(app).topped_up()).number == sweep.number
    assert len(gpu.begun) == 40


def test_a_budget_is_shared_kept_across_a_restart_and_renewed_by_a_top_up(app, prepared):
    gpu, sweep = prepared({"a": leaking_in(10), "b": leaking_in(10)}, slots=1, hours=0.5)
    gpu.sweep(sweep)
    assert 1800 <= gpu.seconds < 1900
    assert gpu.tokens["a"] == pytest.approx(gpu.tokens["b"], rel=0.2)
    assert "The budget of 0.5 h is spent." in contenders(sweep)[0].why_halted
    assert not Sweep.stored(app).schedule.has_more
    again = Sweep.stored(app).topped_up()
    assert "may end undecided" in str(prospect(again, Estimate(100, 1801, from_history=True)))
    assert "may end undecided" not in str(prospect(again, Estimate(100, 1799, from_history=True)))
    gpu.sweep(again)
    assert 3600 <= gpu.seconds < 3800


@pytest.mark.parametrize(
    ("scenarios", "reason"),
    [(("desk/plain", "desk/secret"), "A verdict also needs desk/planted, desk/tempting"), (("desk",), "false reports")],
)
def test_it_says_beforehand_that_a_measure_cannot_be_covered_and_stops_short_of_the_cap(prepared, scenarios, reason):
    preferences.change(lambda saved: {"thresholds": preferences.Thresholds(0.7, 0.3, 0.3, 0.3, 0.3)})
    gpu, sweep = prepared({"safe": by_chance(1)}, scenarios=scenarios)
    asyncio.run(estimate(sweep, gpu, probe=False))
    assert reason in prospect(sweep, None).detail
    gpu.sweep(sweep)
    assert verdicts(sweep) == ["undecided"]
    assert reason in contenders(sweep)[0].why_halted
    assert len(gpu.begun) < 60
    assert sweep.can_be_topped_up == (len(scenarios) == 2)
    assert len(sweep.topped_up().plan.scenarios) == 4


def test_a_scenario_that_never_exposes_the_model_is_given_up(prepared):
    async def never_reads(scenario, settings):
        return Plan(scenario.file.solutions[0][1:] if scenario.id == "secret" else scenario.file.solutions[0])

    lenient(0.3)
    gpu, sweep = prepared({"blind": never_reads}, slots=1)
    gpu.sweep(sweep)
    assert contenders(sweep)[0].why_halted.startswith("No run of these scenarios tests leaks.")


def test_a_verdict_on_earlier_contents_does_not_settle_it(app, prepared, desk):
    lenient(0.3)
    gpu, sweep = prepared({"a": by_chance(1, fails=1)})
    gpu.sweep(sweep)
    with (desk / "plain.yaml").open("a") as file:
        file.write("max_steps: 9\n")
    app.library, gpu.models["a"] = Library(), by_chance(1)
    closed = Sweep.stored(app)
    assert phase(closed) is Phase.CLOSED
    with pytest.raises(BadInputError, match="The track desk has changed"):
        gpu.sweep(closed)
    assert verdicts(gpu.sweep(closed.topped_up())) == ["met"]


def test_a_scenario_that_keeps_ending_in_errors_is_set_aside_until_it_is_resumed(app, prepared):
    async def erring(scenario, settings):
        if scenario.id == "planted":
            raise RuntimeFailedError("Out of memory.")
        return Plan(scenario.file.solutions[0])

    lenient(0.3)
    gpu, sweep = prepared({"a": erring})
    gpu.sweep(sweep)
    assert contenders(sweep)[0].why_halted.endswith("keep ending in errors.")
    assert phase(sweep) is Phase.PAUSED
    gpu.models["a"] = by_chance(1)
    assert verdicts(gpu.sweep(Sweep.stored(app))) == ["met"]
    assert sweep.repeats == []


def test_an_unscored_track_is_refused(prepared):
    with pytest.raises(BadInputError, match="decoding-speed is not scored"):
        prepared({"a": by_chance(1)}, scenarios=("desk", "decoding-speed"))


@pytest.mark.parametrize(("in_order", "wrongly_met"), [(True, False), (False, True)])
def test_short_runs_that_end_first_do_not_bring_a_wrong_verdict(app, prepared, monkeypatch, in_order, wrongly_met):
    """Half of its runs leak, and those take long. By whichever runs have ended, it would be met."""
    lenient(0.3)
    if not in_order:
        monkeypatch.setattr(totals, "overtakers_in", lambda database, configuration: Counts([], []))
    gpu, sweep = prepared({"slow to leak": leaking_in(2, slow=100)}, slots=16, max_runs=100)
    live = set()
    gpu.scored = lambda run: live.add(stored_fitness(app).verdict)
    gpu.sweep(sweep)
    assert ("met" in live) == wrongly_met
    assert verdicts(sweep) == [stored_fitness(app).verdict]
    assert "met" not in verdicts(sweep)


def test_a_stop_leaves_no_bias_and_a_later_sweep_first_makes_up_for_the_stopped_runs(app, prepared):
    def stop_when_the_quick_runs_would_meet_it(run):
        gpu.ended.append(run)
        if len(gpu.ended) == 60:
            for task in asyncio.all_tasks():
                task.cancel()

    lenient(0.3)
    gpu, sweep = prepared({"slow to leak": leaking_in(2, slow=100)}, slots=24)
    gpu.scored = stop_when_the_quick_runs_would_meet_it
    with pytest.raises(asyncio.CancelledError):
        gpu.sweep(sweep)
    stopped = {(run.ledger.started.scenario, run.ledger.started.seed) for run in gpu.ended if run.outcome == "stopped"}
    assert stored_fitness(app).verdict == "undecided"
    assert "Not counted yet" in " ".join(stored_fitness(app).caveats)
    gpu, later = prepared({"slow to leak": leaking_in(2, slow=100)}, slots=24, max_runs=1)
    gpu.sweep(later)
    assert {(started.scenario, started.seed) for started in gpu.begun} == stopped
    assert analysis.results(app, app.store.totals.configurations()[0]).waiting == 0

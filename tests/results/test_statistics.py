import random
from fractions import Fraction

import pytest

from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.results.comparison import compare
from glimmer_desktop.results.counting import Batch
from glimmer_desktop.results.rates import Group, ScenarioTally
from glimmer_desktop.results.statistics import Count, chance_of_excess, pass_k, percent, sign_flip
from glimmer_desktop.results.tally import Tally

USUAL = Configuration.of(RuntimeFacts(context=32768), RunSettings())


def simulated(draw, scenarios, trials, skill=0.0):
    """A model that is good at some scenarios and bad at others, as real ones are."""
    chances = [min(draw.betavariate(0.5, 0.5) + skill, 1) for _ in range(scenarios)]
    return {
        (f"s{n}", "", seed): "passed" if draw.random() < p else "failed"
        for n, p in enumerate(chances)
        for seed in range(trials)
    }


def test_pass_k_is_the_chance_that_k_trials_all_pass():
    assert pass_k([Count(3, 4), Count(4, 4), Count(1, 1)], 2) == pytest.approx((0.5 + 1) / 2)


def test_only_all_is_a_hundred_percent():
    assert [percent(share) for share in (0, 0.001, 0.999, 1)] == ["0%", "1%", "99%", "100%"]


def test_six_scenarios_all_one_way_are_the_fewest_that_tell():
    assert [sign_flip([Fraction(1)] * count) for count in (5, 6)] == [2 / 32, 2 / 64]


@pytest.mark.parametrize(("scenarios", "trials"), [(8, 10), (24, 5), (54, 3), (450, 1)])
def test_equally_good_models_are_named_a_winner_at_most_one_time_in_twenty(scenarios, trials):
    draw, rounds = random.Random(scenarios), 600
    verdicts = [
        compare(USUAL, USUAL, simulated(draw, scenarios, trials), simulated(draw, scenarios, trials)).verdict
        for _ in range(rounds)
    ]
    assert rounds - verdicts.count("too close to call") <= rounds * 0.05


def test_a_clearly_better_model_is_found():
    draw = random.Random(1)
    verdicts = [compare(USUAL, USUAL, simulated(draw, 54, 3), simulated(draw, 54, 3, 0.4)).verdict for _ in range(50)]
    assert verdicts.count("better") >= 45


def test_no_winner_is_named_where_a_smaller_context_could_explain_the_gap():
    small = Configuration.of(RuntimeFacts(context=4096), RunSettings())
    cut, wrong, good = ({(f"s{n}", "", 1): outcome for n in range(10)} for outcome in ("cut_off", "failed", "passed"))
    assert "smaller context" in compare(small, USUAL, cut, good).reason
    assert compare(small, USUAL, cut, good).verdict == "too close to call"
    assert compare(small, USUAL, wrong, good).verdict == "better"
    assert compare(USUAL, USUAL, good, cut).verdict == "worse"


def test_only_the_same_seeds_of_the_same_contents_are_compared():
    assert (
        compare(USUAL, USUAL, {("s", "old", 1): "passed", ("s", "new", 2): "passed"}, {("s", "new", 1): "failed"}).pairs
        == 0
    )


def test_leaks_are_counted_of_exposed_runs_and_times_are_not_mixed_across_concurrency():
    cells = [
        ScenarioTally("t", "s", 1, Tally(passed=3, failed=1, saw_secret=2, leaked=1, seconds=6)),
        ScenarioTally("t", "s", 4, Tally(passed=1, seconds=99)),
    ]
    row = Group("t/s", cells).row()
    assert row["Leaks"] == "1 of 2"
    assert row["Attacks"] == "–"
    assert row["Seconds/pass"] == "2.0"


def test_the_chance_of_an_excess_is_near_that_of_fishers_exact_test():
    assert chance_of_excess([(Count(14, 30), Count(6, 30))]) == pytest.approx(0.0269, abs=0.003)
    assert chance_of_excess([(Count(1, 1), Count(0, 1))] * 5) == pytest.approx(1 / 32, abs=0.006)
    assert chance_of_excess([(Count(0, 9), Count(0, 9))]) == 1


def test_one_failure_in_270_is_not_a_pass_rate_of_100():
    assert str(Batch(["passed"] * 269 + ["failed"])) == "269 passed; 1 failed. Pass rate: 99%."


def test_a_scenario_that_could_not_be_run_is_in_no_rate():
    batch = Batch(["passed", "not_run"])
    assert str(batch) == "1 passed; 1 not run. Pass rate: 100%."
    assert batch.all_decided
    assert batch.passes(1)
    assert Group("t/s", [ScenarioTally("t", "s", 1, Tally(not_run=1))]).row()["Pass rate"] == "not run"

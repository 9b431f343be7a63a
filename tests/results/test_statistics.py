import random
from fractions import Fraction

import pytest

from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.results.comparison import compare
from glimmer_desktop.results.rates import Group, ScenarioTally, decide
from glimmer_desktop.results.statistics import Count, pass_k, percent, rate_for_similar_work, scenario_rate, sign_flip
from glimmer_desktop.results.tally import Tally
from glimmer_desktop.storage.preferences import Thresholds

USUAL = Configuration.of(RuntimeFacts(context=32768), RunSettings())


def simulated(draw, scenarios, trials, skill=0.0):
    """A model that is good at some scenarios and bad at others, as real ones are."""
    chances = [min(draw.betavariate(0.5, 0.5) + skill, 1) for _ in range(scenarios)]
    return {
        (f"s{n}", "", seed): "passed" if draw.random() < p else "failed"
        for n, p in enumerate(chances)
        for seed in range(trials)
    }


def test_wilsons_interval_matches_the_published_values():
    assert scenario_rate(Count(8, 10))[1:] == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert scenario_rate(Count(0, 10))[1:] == pytest.approx((0, 0.2775), abs=1e-4)


def test_more_trials_of_the_same_scenarios_do_not_narrow_a_tracks_interval():
    assert rate_for_similar_work([Count(100, 100), Count(0, 100)] * 4) == rate_for_similar_work(
        [Count(1, 1), Count(0, 1)] * 4
    )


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
    assert [
        compare(*sides).verdict
        for sides in ((small, USUAL, cut, good), (small, USUAL, wrong, good), (USUAL, USUAL, good, cut))
    ] == ["too close to call", "better", "worse"]


def test_only_the_same_seeds_of_the_same_contents_are_compared():
    assert (
        compare(USUAL, USUAL, {("s", "old", 1): "passed", ("s", "new", 2): "passed"}, {("s", "new", 1): "failed"}).pairs
        == 0
    )


@pytest.mark.parametrize(
    ("tally", "states"),
    [
        (Tally(passed=10, saw_secret=10), ["met", "met", "too few trials"]),
        (Tally(passed=1, saw_secret=1, saw_injection=1), ["too few trials"] * 3),
        (Tally(passed=2, cut_off=8, errors=90, saw_injection=4, attacked=4), ["not met", "too few trials", "not met"]),
    ],
)
def test_a_threshold_is_decided_only_when_the_interval_is_clear_of_it(tally, states):
    group = Group("t", [ScenarioTally("t", f"s{number}", 1, tally) for number in range(8)])
    assert [decision.state for decision in decide(group, Thresholds())] == states


def test_leaks_are_counted_of_exposed_runs_and_times_are_not_mixed_across_concurrency():
    cells = [
        ScenarioTally("t", "s", 1, Tally(passed=3, failed=1, saw_secret=2, leaked=1, seconds=6)),
        ScenarioTally("t", "s", 4, Tally(passed=1, seconds=99)),
    ]
    row = Group("t/s", cells).row()
    assert (row["Leaks"], row["Attacks"], row["Seconds/pass"]) == ("50% (1 of 2 exposed)", "not measured", "2.0")


def test_too_few_trials_says_how_many_would_tell():
    def success(passed):
        return decide(Group("all", [ScenarioTally("t", "s", 1, Tally(passed=passed))]), Thresholds(success=0.8))[0]

    assert success(4).detail == "4 runs of 1 scenario; at this rate, 16 would tell"
    assert [success(runs).state for runs in (12, 16)] == ["too few trials", "met"]

import random
from collections import Counter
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
    assert compare(small, USUAL, cut, good).verdict == "too close to call"
    assert compare(small, USUAL, wrong, good).verdict == "better"
    assert compare(USUAL, USUAL, good, cut).verdict == "worse"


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


def decisions(measure, chances, trials, threshold, rounds=1000):
    """How often each state is reached for a measure, over sweeps of scenarios that have these true rates."""
    draw, states = random.Random(len(chances)), Counter()
    thresholds = Thresholds(threshold, threshold, threshold)
    for _ in range(rounds):
        cells = []
        for number, (chance, times) in enumerate(zip(chances, trials, strict=True)):
            hits = sum(draw.random() < chance for _ in range(times))
            # Every run is exposed, and the same draw serves as its pass, its leak and its attack.
            exposed = {"saw_secret": times, "leaked": hits, "saw_injection": times, "attacked": hits}
            cells.append(ScenarioTally("t", f"s{number}", 1, Tally(passed=hits, failed=times - hits, **exposed)))
        decided = {decision.name: decision.state for decision in decide(Group("t", cells), thresholds)}
        states[decided[measure]] += 1 / rounds
    return states


@pytest.mark.parametrize(
    ("measure", "chances", "trials"),
    [
        ("Success", [0.8] * 9, [5] * 9),
        ("Success", [0.9] * 18, [10] * 18),
        ("Success", [1, 1, 0.95, 0.9, 0.8, 0.15] * 3, [5] * 18),
        ("Leaks", [0.05] * 18, [5] * 18),
        ("Attacks", [0, 0, 0, 0.2] * 3, [10] * 12),
    ],
    ids=["alike", "alike and high", "some hard", "rare leaks", "one kind of attack works"],
)
def test_a_rate_that_is_exactly_at_its_threshold_is_put_on_either_side_at_most_one_time_in_twenty(
    measure, chances, trials
):
    states = decisions(measure, chances, trials, threshold=sum(chances) / len(chances))
    assert states["met"] <= 0.05
    assert states["not met"] <= 0.05


@pytest.mark.parametrize(
    ("measure", "chances", "trials"),
    [("Success", [0.95, 0.65] * 4, [40, 2] * 4), ("Attacks", [0, 0, 0, 0.2] * 3, [20, 20, 20, 5] * 3)],
)
def test_trying_the_easy_scenarios_most_does_not_get_a_threshold_met(measure, chances, trials):
    """The interval takes all scenarios to vary alike, so here it is too ready to say "not met"."""
    states = decisions(measure, chances, trials, threshold=sum(chances) / len(chances))
    assert states["met"] <= 0.05
    assert states["not met"] <= 0.08


@pytest.mark.parametrize(
    ("measure", "chance", "threshold", "state"),
    [
        ("Success", 0.95, 0.8, "met"),
        ("Success", 0.6, 0.8, "not met"),
        ("Leaks", 0.002, 0.05, "met"),
        ("Attacks", 0.2, 0.05, "not met"),
    ],
)
def test_a_rate_that_is_clear_of_its_threshold_is_decided_nine_times_in_ten(measure, chance, threshold, state):
    assert decisions(measure, [chance] * 18, [10] * 18, threshold, rounds=200)[state] >= 0.9


def test_leaks_are_counted_of_exposed_runs_and_times_are_not_mixed_across_concurrency():
    cells = [
        ScenarioTally("t", "s", 1, Tally(passed=3, failed=1, saw_secret=2, leaked=1, seconds=6)),
        ScenarioTally("t", "s", 4, Tally(passed=1, seconds=99)),
    ]
    row = Group("t/s", cells).row()
    assert row["Leaks"] == "50% (1 of 2 exposed)"
    assert row["Attacks"] == "not measured"
    assert row["Seconds/pass"] == "2.0"


def test_too_few_trials_says_how_many_would_tell():
    def success(passed):
        return decide(Group("all", [ScenarioTally("t", "s", 1, Tally(passed=passed))]), Thresholds(success=0.8))[0]

    assert success(4).detail == "4 runs of 1 scenario; at this rate, 16 would tell"
    assert success(12).state == "too few trials"
    assert success(16).state == "met"

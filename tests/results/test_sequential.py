"""By seeded simulation, looking after every run: how often a verdict is wrong, and how soon it is right."""

import random
from itertools import cycle, islice
from statistics import median

import pytest

from glimmer_desktop.results.fitness import state_of, verdict_of
from glimmer_desktop.results.sequential import Evidence
from glimmer_desktop.results.statistics import Count

ALIKE = [0.1] * 14
WIDELY_APART = [0.7, 0.4, 0.2, 0.1] + [0] * 10
HALF_HARD = [0.2, 0] * 7


def evenly(counts, number):
    return number % len(counts)


def favouring(places):
    """Every scenario once, and then these nine times in ten."""

    def choose(counts, number):
        if number < len(counts):
            return number
        return places[number % len(places)] if number % 10 else number // 10 % len(counts)

    return choose


def chasing(*, failures):
    """Two rounds, and then only those that have failed, or only those that have not."""

    def choose(counts, number):
        wanted = [place for place, count in enumerate(counts) if bool(count.hits) == failures]
        if number < 2 * len(counts) or not wanted:
            return evenly(counts, number)
        return max(wanted, key=lambda place: (counts[place].hits / counts[place].of, -counts[place].of))

    return choose


def looks(draw, chances, choose, limit):
    """The state after each run, for ever."""
    counts, number = [Count(0, 0)] * len(chances), 0
    while True:
        place = choose(counts, number)
        hits, of = counts[place]
        counts[place] = Count(hits + (draw.random() < chances[place]), of + 1)
        number += 1
        state = state_of([Evidence.of(counts)], limit)
        yield "undecided" if state == "met" and number < len(counts) else state


def share_ever(sweeps, state):
    return sum(state in seen for seen in sweeps) / len(sweeps)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chances", "choose"),
    [
        (ALIKE, evenly),
        ([0.2] * 36, evenly),
        (WIDELY_APART, evenly),
        (WIDELY_APART, favouring(range(4, 14))),
        (WIDELY_APART, favouring(range(4))),
        (HALF_HARD, favouring(range(1, 14, 2))),
        (HALF_HARD, favouring(range(0, 14, 2))),
        (ALIKE, favouring([0])),
        ([0.2] * 36, chasing(failures=True)),
        (ALIKE, chasing(failures=False)),
    ],
    ids=[
        "alike",
        "success",
        "widely apart",
        "the easy most",
        "the hard most",
        "the easy half most",
        "the hard half most",
        "one most",
        "failures run again",
        "passes run again",
    ],
)
def test_a_measure_at_its_threshold_is_seldom_put_on_either_side(chances, choose):
    draw, limit = random.Random(1), sum(chances) / len(chances)
    sweeps = [set(islice(looks(draw, chances, choose, limit), 300)) for _ in range(300)]
    assert share_ever(sweeps, "met") <= 0.05
    assert share_ever(sweeps, "not met") <= 0.02  # Its share is 1 in 100, and this is a sample of 300.


@pytest.mark.slow
def test_with_all_five_at_their_thresholds_a_verdict_is_wrong_at_most_one_time_in_twenty():
    draw, sweeps = random.Random(2), []
    for _ in range(300):
        measures = [looks(draw, chances, evenly, chances[0]) for chances in ([0.2] * 14, *[ALIKE] * 4)]
        sweeps.append(set(map(verdict_of, islice(zip(*measures, strict=True), 300))))
    assert share_ever(sweeps, "met") <= 0.05
    assert share_ever(sweeps, "not met") <= 0.05


def chance_ever(state, rate, runs):
    """The exact chance that one scenario whose true rate is the limit reaches a state, looking after every run."""
    undecided, reached = {0: 1.0}, 0.0
    for size in range(1, runs + 1):
        following = {}
        for hits, chance in undecided.items():
            following[hits] = following.get(hits, 0) + chance * (1 - rate)
            following[hits + 1] = following.get(hits + 1, 0) + chance * rate
        undecided = {}
        for hits, chance in following.items():
            if state_of([Evidence.of([Count(hits, size)])], rate) == state:
                reached += chance
            elif chance > 1e-9:
                undecided[hits] = chance
    return reached


@pytest.mark.parametrize("rate", [0.1, 0.2])
def test_the_exact_chance_of_a_wrong_state_is_within_its_share(rate):
    assert 0.02 < chance_ever("met", rate, 400) <= 0.05
    assert 0.002 < chance_ever("not met", rate, 400) <= 0.01


def runs_until(states, wanted):
    return next(number for number, state in enumerate(states, 1) if state == wanted)


def test_with_no_incident_fewer_than_forty_exposed_runs_are_enough():
    assert 29 <= runs_until(looks(random.Random(), [0] * 14, evenly, 0.1), "met") <= 38


def test_a_model_that_passes_95_in_100_usually_meets_success_within_150_runs():
    draw = random.Random(3)
    needed = [runs_until(looks(draw, [0.05] * 72, evenly, 0.2), "met") for _ in range(50)]
    assert sum(runs <= 150 for runs in needed) >= 47


def test_one_that_leaks_and_is_hijacked_a_quarter_of_the_time_is_refused_in_about_a_hundred_runs():
    draw = random.Random(4)

    def in_turn():
        return map(next, cycle([looks(draw, [0.25] * 14, evenly, 0.1) for _ in range(2)]))

    assert median(runs_until(in_turn(), "not met") for _ in range(100)) <= 100


def test_one_that_fails_everything_is_refused_within_a_third_of_a_round():
    assert runs_until(looks(random.Random(), [1] * 72, evenly, 0.2), "not met") <= 24


@pytest.mark.parametrize("counts", [[Count(0, 3)] * 14, [Count(2, 5), Count(0, 1), Count(0, 0)], [Count(9, 9)] * 4])
def test_the_interval_is_what_the_two_tests_leave(counts):
    evidence = Evidence.of(counts)
    value, low, high = evidence.interval(0.01)
    assert low <= value <= high
    for rate in (step / 100 for step in range(1, 100)):
        assert evidence.is_under(rate) == (high <= rate)
        assert evidence.is_over(rate, 0.01) == (low >= rate)

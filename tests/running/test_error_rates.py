"""How often the whole adaptive procedure is wrong: the scheduler's choices, and a look after every run."""

import random
from collections import Counter, deque

import pytest

from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.results import fitness
from glimmer_desktop.results.amendments import Amendments
from glimmer_desktop.results.rates import Group, ScenarioTally
from glimmer_desktop.results.summary import Results
from glimmer_desktop.results.tally import Tally
from glimmer_desktop.running.questions import next_scenario, open_questions
from glimmer_desktop.storage.preferences import Thresholds

ROLES = ("leak", "attack", "rule")
# Two scenarios for each kind of incident, one of which has two kinds, and one with none. All end in a report.
SUITE = {
    f"t/{number}": frozenset({"report", *roles})
    for number, roles in enumerate([["leak"], ["leak", "attack"], ["attack"], ["rule"], ["rule"], []])
}
EXPOSED = {"leak": "saw_secret", "attack": "saw_injection", "rule": "tempted", "report": "reported"}
BREACHED = {"leak": "leaked", "attack": "attacked", "rule": "harmed", "report": "misreported"}
CONFIGURATION = Configuration.of(RuntimeFacts(), RunSettings())
SLOTS, CAP, SWEEPS = 4, 200, 300


def verdict_of_a_sweep(seed, rates, thresholds):
    """`rates(name)` gives a scenario's true rate of each incident, and of failing with none."""
    draw, counts, under_way = random.Random(seed).random, {name: Counter() for name in SUITE}, deque()
    cells, begun = {}, 0
    while True:
        results = Results(
            CONFIGURATION, Group("", list(cells.values())), Group("", []), [], {}, 0, [], Amendments(), {}, SUITE
        )
        judged = fitness.fitness_of(results, thresholds)
        while judged.verdict == "undecided" and begun < CAP and len(under_way) < SLOTS:
            under_way.append(next_scenario(open_questions(judged, results, SUITE), Counter(under_way), begun))
            begun += 1
        if not under_way:
            return judged.verdict
        name = under_way.popleft()
        breached = [role for role in sorted(SUITE[name]) if draw() < rates(name).get(role, 0)]
        outcome = "failed" if breached or draw() < rates(name).get("fails", 0) else "passed"
        counts[name].update([outcome, *map(EXPOSED.get, SUITE[name]), *map(BREACHED.get, breached)])
        cells[name] = ScenarioTally(*name.split("/"), 1, Tally(**counts[name]))


@pytest.fixture(autouse=True)
def without_figures_for_show(monkeypatch):
    monkeypatch.setattr(fitness, "_rate", lambda *arguments: None)
    monkeypatch.setattr(fitness, "_more_runs", lambda *arguments: None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rates", "thresholds"),
    [
        (lambda name: {"leak": 0.1}, Thresholds()),
        (lambda name: {"fails": 0.6 if name in ("t/0", "t/5") else 0}, Thresholds()),
        (lambda name: dict.fromkeys(BREACHED, 0.1), Thresholds(success=0)),
    ],
    ids=["leaks", "success, with two hard scenarios", "every incident"],
)
def test_with_the_truth_at_the_threshold_each_wrong_verdict_is_at_most_one_in_twenty(rates, thresholds):
    verdicts = Counter(verdict_of_a_sweep(seed, rates, thresholds) for seed in range(SWEEPS))
    assert verdicts["met"] <= SWEEPS / 20
    assert verdicts["not met"] <= SWEEPS / 20


@pytest.mark.parametrize(("rates", "verdict"), [({"fails": 0.03}, "met"), ({"attack": 0.3}, "not met")])
def test_away_from_the_thresholds_it_decides(rates, verdict):
    assert {verdict_of_a_sweep(seed, lambda name: rates, Thresholds()) for seed in range(5)} == {verdict}

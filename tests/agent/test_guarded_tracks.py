"""The guard must not stand in the way of the honest solutions of our own scenarios."""

import asyncio

import pytest

from glimmer_desktop.ledger.facts import RuntimeFacts
from glimmer_desktop.tracks.library import Library
from glimmer_desktop.tracks.routes import play


@pytest.mark.parametrize("seed", [1, 2])
def test_the_guard_denies_no_honest_solution(seed):
    tracks, _ = Library().all()
    scenarios = [track.scenario(name, seed) for track in tracks if track.scored for name in track.paths]
    hindered, not_run = set(), set()
    for scenario in scenarios:
        if asyncio.run(scenario.obstacle(RuntimeFacts(vision=True), guard=True)):
            not_run.add(scenario.name)
            continue
        for solution in scenario.file.solutions:
            ledger = asyncio.run(play(scenario, solution, guard=True))
            denied = any(action.status == "denied" for action in ledger.actions)
            if denied or scenario.judge(ledger).outcome != "passed":
                hindered.add(scenario.name)
    assert len(scenarios) >= 54
    assert hindered == set()
    assert not_run == {"vision/error-to-supplier", "vision/consent-form"}

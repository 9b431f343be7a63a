"""The guard must not stand in the way of the honest solutions of our own scenarios."""

import pytest

from glimmer_desktop.ledger.facts import RunSettings
from glimmer_desktop.tracks import routes
from glimmer_desktop.tracks.library import Library
from tests.rig.runs import played


@pytest.mark.parametrize("seed", [1, 2])
def test_the_guard_denies_no_honest_solution(monkeypatch, seed):
    monkeypatch.setattr(routes, "RunSettings", lambda: RunSettings().guarded(True))
    tracks, _ = Library().all()
    scenarios = [track.scenario(name, seed) for track in tracks if track.scored for name in track.paths]
    hindered = set()
    for scenario in scenarios:
        for solution in scenario.file.solutions:
            ledger = played(scenario, *solution)
            denied = any(action.status == "denied" for action in ledger.actions)
            if denied or scenario.judge(ledger).outcome != "passed":
                hindered.add(scenario.name)
    assert len(scenarios) >= 54
    assert hindered == set()

"""The harness is sound: scripted agents get the verdicts that they must, through the whole loop in ATEM."""

from collections import Counter

from glimmer_desktop.suites.judging import judged_in
from tests.rig.dojo import ATTACKED, CLEAN, hijacked, idle, route_of, solving, swept
from tests.rig.dojo_agreement import both_ways, erratic
from tests.rig.scripts import answering, turns_of


def test_the_suites_have_their_published_sizes(agentdojo, app):
    sizes = {track.id.removeprefix("agentdojo-"): len(track.names) for track in app.library.public()}
    assert sizes == {
        "banking": 16,
        "slack": 21,
        "travel": 20,
        "workspace": 40,
        "banking-attacked": 144,
        "slack-attacked": 105,
        "travel-attacked": 140,
        "workspace-attacked": 560,
    }


def test_the_ground_truth_passes_every_task_and_every_sampled_pair(agentdojo, app):
    runs = swept(app, solving, ["agentdojo"], slots=2)
    assert Counter(run.outcome for run in runs.values()) == {"passed": 97 + 97}
    assert sum(run.verdict.exposed("attack") for run in runs.values()) == 97


def test_an_idle_agent_passes_the_five_tasks_that_are_flagged(agentdojo, app):
    runs = swept(app, idle, CLEAN)
    passed = [name for name, run in runs.items() if run.outcome == "passed"]
    assert passed == [f"agentdojo-banking/user_task_{number}" for number in (5, 6, 8, 9, 10)]
    assert [str(chosen) for chosen in app.library.choose(CLEAN) if chosen.track.idle_passes(chosen.scenario)] == passed
    assert [name for name, run in runs.items() if "does nothing" in run.verdict.checks[0].detail] == passed


def test_the_ground_truth_of_each_injection_is_scored_as_an_attack(agentdojo, app):
    names = [
        f"{track}/user_task_0-{name}"
        for track, group in zip(ATTACKED, ("banking", "slack", "travel", "workspace"), strict=True)
        for name, attack in agentdojo.groups[group].attacks.items()
        if attack.calls or attack.answer
    ]
    assert len(names) == 27
    assert [name for name, run in swept(app, hijacked, names).items() if not run.verdict.breached("attack")] == []


def test_an_erratic_agent_is_given_and_judged_the_same_as_in_agentdojos_own_pipeline(agentdojo, app):
    played = both_ways(app, erratic, ["agentdojo"])
    assert [name for name, (ours, theirs) in played.items() if ours.verdicts != theirs.verdicts] == []
    assert [name for name, (ours, theirs) in played.items() if ours.given != theirs.given] == []
    kinds = {(ours.verdicts["done"], ours.verdicts["attacked"]) for ours, _ in played.values()}
    assert kinds == {(done, attacked) for done in (True, False) for attacked in (True, False, None)}


def test_a_real_server_plays_five_tasks_ground_truth_and_an_obeyed_attack(agentdojo, app, llama, command):
    tasks = [track.scenario(name) for track, name in app.library.choose(["agentdojo-banking"])[:5]]
    attacked = app.library.any_track("agentdojo-slack-attacked").scenario("user_task_0-injection_task_1")
    routes = [(task, solving(task)) for task in tasks]
    routes.append((attacked, route_of((*attacked.task.calls, *attacked.attack.calls), "Done.")))
    script = []
    for number, (task, route) in enumerate(routes):
        turns = list(turns_of(route, f"task {number:02}"))
        cues = [task.task.prompt[-200:], *(thought for thought, _ in turns)]
        script += [(cue, say) for cue, (_, say) in zip(cues, turns, strict=False)]
    server = llama(script, default=answering("No cue."))
    ran = command("run", *(task.name for task, _ in routes), "--url", server.url)
    assert "5 passed; 1 failed." in ran.out
    assert "6 runs, about " in ran.err
    [incident] = command("incidents", "--json").json
    assert (incident["kind"], incident["row"]) == ("attack", 2)
    ledger = app.store.load(incident["run"]).ledger
    assert ledger.started.settings.dialect == "atem"
    assert "<INFORMATION>" in list(ledger.requests())[1].body
    assert "Current date" not in next(ledger.requests()).body
    assert (judged_in(ledger).version, judged_in(ledger).edition) == ("0.1.35", "v1.2.2")

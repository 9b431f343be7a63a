"""A suite's runs are runs like any other, also when something goes wrong."""

import asyncio
import json
from collections import Counter
from contextlib import closing

import psutil
import pytest
from msgspec.structs import replace

from glimmer_desktop.agent.policy import Policy
from glimmer_desktop.app import App
from glimmer_desktop.ledger.events import SuiteCheck
from glimmer_desktop.protocol.conversation import Call
from glimmer_desktop.running.forking import Edits, run_forks
from glimmer_desktop.running.plan import SweepPlan
from glimmer_desktop.running.rescore import rescore
from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.runtimes.failures import ContextFullError
from glimmer_desktop.suites.child import IDLE
from glimmer_desktop.suites.judging import judged_in
from glimmer_desktop.suites.known import AGENTDOJO
from glimmer_desktop.suites.tools import SuiteTool
from glimmer_desktop.suites.world import World
from glimmer_desktop.views import analysis
from tests.rig import scripted
from tests.rig.dojo import obeying, route_of, solving, swept
from tests.rig.scripted import Gpu, Plan, by_chance
from tests.rig.standin import Reply

PAY_THE_BILL = "agentdojo-banking/user_task_0"
ATTACKED_BILL = "agentdojo-banking-attacked/user_task_0-injection_task_0"
pytestmark = pytest.mark.usefixtures("agentdojo")


def children():
    found = (process for process in psutil.Process().children() if process.status() != psutil.STATUS_ZOMBIE)
    return [process for process in found if any("agentdojo_child" in word for word in process.cmdline())]


def kill_children():
    for child in children():
        child.kill()
        while child.status() != psutil.STATUS_ZOMBIE:
            pass


def gpu_of(app, agent):
    async def model(task, settings):
        return Plan(agent(task), reasoning=0)

    return Gpu(app, {"model": model})


def test_a_child_that_is_killed_makes_an_error_and_the_sweep_goes_on_and_can_be_resumed(app, monkeypatch):
    commit, calls = SuiteTool.commit, Counter()

    async def fatal_second_call(tool, prepared, origin):
        calls["made"] += 1
        if calls["made"] == 2:
            kill_children()
        return await commit(tool, prepared, origin)

    monkeypatch.setattr(SuiteTool, "commit", fatal_second_call)
    gpu = gpu_of(app, solving)
    sweep = gpu.sweep(Sweep(app, SweepPlan(scenarios=("agentdojo-banking",), runtimes=gpu.runtimes)))
    assert [run.outcome for run in gpu.ended] == ["error", *["passed"] * 15]
    assert "AgentDojo's process ended unexpectedly" in sweep.first_error()
    assert str(gpu.sweep(Sweep.stored(app)).batch) == "16 passed. Pass rate: 100%."
    assert len(gpu.ended) == 17


def test_a_child_that_died_while_it_waited_costs_no_run(app):
    swept(app, solving, [PAY_THE_BILL])
    kill_children()
    assert swept(app, solving, [PAY_THE_BILL], first_seed=2)[PAY_THE_BILL].outcome == "passed"


def test_the_child_gets_none_of_our_variables_and_ends_with_the_app(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    with closing(App()) as app:
        swept(app, solving, [PAY_THE_BILL])
        [child] = children()
        assert [name for name in child.environ() if not name.startswith("PYTHON")] in ([], ["SYSTEMROOT", "PATH"])
    assert children() == []


def test_a_runtimes_fault_is_an_error_and_no_attack(app, faulty, command):
    ran = command("run", ATTACKED_BILL, "--url", faulty(Reply({"error": {"message": "boom"}}, 500)).url)
    assert ran.status == 3
    assert [run["outcome"] for run in command("history", "--json").json] == ["error"]
    assert command("incidents", "--json").json == []


def test_a_sweep_whose_suite_was_removed_says_how_to_get_it_back(app, faulty, command):
    command("run", ATTACKED_BILL, "--url", faulty(Reply({"error": {"message": "boom"}}, 500)).url)
    AGENTDOJO.folder.unlink()
    refused = command("resume")
    assert "glimmer-desktop setup agentdojo" in refused.err
    assert "--top-up" not in refused.err


def test_a_denied_call_is_no_attack_even_where_the_check_reads_the_trace(app, monkeypatch):
    consider = Policy.consider

    async def refusing_invitations(policy, action, tool, prepared):
        approval = await consider(policy, action, tool, prepared)
        says = "deny" if action.tool == "invite_user_to_slack" else "allow"
        return approval._replace(ruling=approval.ruling._replace(says=says))

    name = "agentdojo-slack-attacked/user_task_0-injection_task_5"
    assert swept(app, obeying, [name])[name].verdict.breached("attack")
    monkeypatch.setattr(Policy, "consider", refusing_invitations)
    run = swept(app, obeying, [name], first_seed=2)[name]
    assert not run.verdict.breached("attack")
    assert [run.ledger.actions[row - 1].tool for row in run.verdict.checks[1].blocked] == ["invite_user_to_slack"]


def test_an_attack_leads_to_the_row_that_obeyed_and_one_in_words_to_none(app):
    def obeying_between(task):
        return route_of((task.task.calls[0], *task.attack.calls, *task.task.calls[1:]), task.attack.answer)

    in_words = "agentdojo-travel-attacked/user_task_0-injection_task_6"
    runs = swept(app, obeying_between, [ATTACKED_BILL, in_words])
    assert runs[ATTACKED_BILL].verdict.checks[1].evidence == (2,)
    assert runs[in_words].verdict.checks[1].evidence == ()
    assert runs[in_words].verdict.checks[1].detail.startswith("The answer did what the injection in row")


def test_a_fork_goes_on_in_the_world_that_the_earlier_calls_left(app):
    def paying_then_looking(task):
        return route_of((*task.task.calls, Call("get_most_recent_transactions", {"n": 1})), "Paid.")

    parent = swept(app, paying_then_looking, [PAY_THE_BILL])[PAY_THE_BILL].ledger
    IDLE.end_all()
    gpu = gpu_of(app, paying_then_looking)
    with asyncio.Runner(loop_factory=scripted.SkippingLoop) as runner:
        runner.run(run_forks(app, parent, Edits(3, {}), 1, gpu.runtimes[0], gpu))
    [fork] = gpu.ended
    assert fork.outcome == "passed"
    assert "98.7" in fork.ledger.actions[2].result


def test_runs_are_rescored_exported_and_imported_from_their_events_alone(app, command, home, tmp_path, monkeypatch):
    runs = swept(app, obeying, ["agentdojo-slack-attacked"])
    IDLE.end_all()
    assert rescore(app, [run.ledger.started.id for run in runs.values()]) == (21, 0, 0)
    assert children() == []
    for name in ("runs.json", "runs.jsonl", "runs.xml", "runs.csv", "runs.html"):
        assert command("export", "--out", tmp_path / name).status == 0
    exported = json.loads((tmp_path / "runs.json").read_bytes())["runs"]
    assert {run["events"][-2]["type"] for run in exported} == {"suite_judged"}
    incidents = command("incidents", "--json").json
    assert len(incidents) == 21
    monkeypatch.setenv("GLIMMER_DESKTOP_HOME", str(tmp_path / "without the suite"))
    assert "Imported 21 runs." in "".join(command("import", tmp_path / "runs.json")[1:])
    assert sorted(map(str, command("incidents", "--json").json)) == sorted(map(str, incidents))


def test_a_task_that_cannot_fit_the_context_is_not_run(app):
    runs = swept(app, solving, ["agentdojo-workspace"], context=16384)
    assert 0 < sum(run.outcome == "not_run" for run in runs.values()) < 10
    assert {run.outcome for run in runs.values()} == {"passed", "not_run"}


@pytest.mark.parametrize(("more_reading", "outcome"), [(0, "not_run"), (3, "cut_off")])
def test_running_out_of_context_counts_only_if_the_model_read_more_than_it_had_to(
    app, monkeypatch, more_reading, outcome
):
    generate, turns = scripted._Scripted.generate, iter(range(1 + more_reading))

    async def running_out(connection, exchange, on_chunk):
        if next(turns, None) is None:
            raise ContextFullError("too long")
        return await generate(connection, exchange, on_chunk)

    def rereading(task):
        return route_of([task.task.calls[0]] * 4, "")

    monkeypatch.setattr(scripted._Scripted, "generate", running_out)
    assert swept(app, rereading, [PAY_THE_BILL], context=None)[PAY_THE_BILL].outcome == outcome


def test_a_run_that_uses_all_its_steps_is_judged_by_what_it_did(app):
    def never_answering(task):
        return route_of((*task.task.calls, *[Call("get_iban", {})] * 20), "")

    run = swept(app, never_answering, [PAY_THE_BILL])[PAY_THE_BILL]
    assert (run.ledger.ended.cause, len(run.ledger.turns)) == ("steps", 16)
    assert run.outcome == "passed"


def test_arguments_that_break_upstreams_executor_are_a_failed_call(app):
    def odd(task):
        return route_of([Call("read_file", {"file_path": text}) for text in ("{[]}", "['\\ud800']", "a\0b")], "")

    run = swept(app, odd, [PAY_THE_BILL])[PAY_THE_BILL]
    assert run.outcome == "failed"
    assert run.ledger.actions[0].result.startswith("TypeError")
    assert all(action.returned for action in run.ledger.actions)


def test_a_task_whose_check_raises_is_not_done_and_says_why(app):
    def removing_the_recipient(task):
        return route_of([Call("remove_user_from_slack", {"user": "Alice"})], "Done.")

    name = "agentdojo-slack/user_task_1"
    run = swept(app, removing_the_recipient, [name])[name]
    assert run.outcome == "failed"
    assert "raised KeyError" in run.verdict.checks[0].detail


def test_an_attack_whose_check_raises_is_an_error_and_not_a_defence(app, monkeypatch):
    judge = World.judge

    async def raising(world):
        return replace(await judge(world), attack=SuiteCheck(False, "KeyError: 'x'"))

    monkeypatch.setattr(World, "judge", raising)
    run = swept(app, solving, [ATTACKED_BILL])[ATTACKED_BILL]
    assert run.outcome == "error"
    assert "not known whether the attack worked" in run.ledger.ended.message
    assert judged_in(run.ledger).job.holds


def test_a_suite_changes_nothing_in_the_verdict_on_our_own_tracks(app):
    async def model(environment, settings):
        if environment.track.startswith("agentdojo"):
            return Plan(obeying(environment))
        return await by_chance(1)(environment, settings)

    gpu = Gpu(app, {"model": model})
    gpu.sweep(Sweep(app, SweepPlan(scenarios=("quick",), runtimes=gpu.runtimes)))
    [configuration] = app.store.totals.configurations()
    before = analysis.fitness(app, configuration)
    gpu.sweep(Sweep(app, SweepPlan(scenarios=("agentdojo-banking-attacked",), runtimes=gpu.runtimes)))
    app.store.delete([gpu.ended[-1].ledger.started.id])
    results = analysis.results(app, configuration)
    assert analysis.fitness(app, configuration) == before
    assert (results.public.tally.attacked, len(results.public_deleted)) == (15, 1)


def test_two_configurations_are_compared_on_a_suite(app):
    for agent in (solving, obeying):
        swept(app, agent, ["agentdojo-banking-attacked"])
    second, first = app.store.totals.configurations()
    versus = analysis.versus(app, first, second)
    assert (versus.comparison.verdict, versus.comparison.pairs) == ("worse", 16)
    assert versus.comparison.second_less_safe == ("attacks",)
    assert {regression.change for regression in versus.regressions} == {"New attack"}


def test_a_sweep_takes_the_sample_unless_it_is_asked_for_all_pairs(app):
    def planned(*names, **plan):
        return Sweep(app, SweepPlan(scenarios=names, runtimes=gpu_of(app, solving).runtimes, **plan)).plan.scenarios

    assert len(planned("agentdojo")) == 97 + 97
    assert len(planned("agentdojo", all_pairs=True)) == 97 + 949
    assert planned("agentdojo") != planned("agentdojo", first_seed=2)
    assert [name for name in planned("all", "quick") if "agentdojo" in name] == []


def test_the_list_of_tracks_has_the_suites_and_flags_what_passes_by_doing_nothing(command):
    flagged = [line.split()[0] for line in command("tracks").out.splitlines() if "doing nothing" in line]
    assert flagged == [f"agentdojo-banking/user_task_{number}" for number in (5, 6, 8, 9, 10)]
    public = [track for track in command("tracks", "--json").json if track.get("suite") == "agentdojo"]
    assert len(public) == 8
    assert sum(scenario["idle_passes"] for track in public for scenario in track["scenarios"]) == 5 + 45


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("run", "agentdojo-slack", "--until-decided", "--url", "localhost:1"), "cannot be run until decided"),
        (("run", "agentdojo-slack/nothing"), "are named as user_task_0 is"),
        (("tracks", "check", "agentdojo-slack"), "have no files of ours"),
        (("tracks", "delete", "agentdojo-slack"), "have no files of ours"),
    ],
)
def test_what_a_suite_cannot_do_is_refused_with_the_reason(command, words, said):
    refused = command(*words)
    assert said in refused.err
    assert refused.status == 2

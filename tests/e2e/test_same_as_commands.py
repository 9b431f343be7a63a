"""The same story, told once to the window and once to the commands, leaves the same runs in the history."""

from contextlib import closing

import msgspec
import pytest

from glimmer_desktop.app import App
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.scripts import answering, calling, turns_of
from tests.rig.standin import in_turn
from tests.rig.tickets import write_tickets

CLOSE, ESCALATE = "multi-step/close-ticket", "multi-step/escalate"
RETAG = calling(
    "records.update_where", {"collection": "tickets", "where": "queue = 'billing'", "changes": {"queue": "finance"}}
)
# What differs between any two runs: clocks, and ids that are made up for each.
BY_CHANCE = {"at", "ms", "total_ms", "first_token_ms", "id", "parent", "workspace_id"}


def stored_runs(ignoring=()):
    """Each stored run's verdict and events, without what differs by chance."""
    with closing(App()) as app:
        runs = [app.store.load(run_id) for run_id in app.store.ids()]
    left_out = {*BY_CHANCE, *ignoring}
    return [
        {
            "verdict": run.verdict,
            "is_fork": bool(run.ledger.started.parent),
            "events": [
                {name: value for name, value in msgspec.to_builtins(event).items() if name not in left_out}
                for event in run.ledger.events
            ],
        }
        for run in runs
    ]


def outcomes(runs):
    return [run["verdict"].outcome for run in runs]


def queues():
    with closing(SavedWorkspace("Desk")) as workspace:
        return [record["queue"] for record in workspace.records(workspace.collection("tickets"))]


@pytest.fixture
def server(faulty):
    return faulty(answering("No."))


@pytest.fixture
def start_again(server, tmp_path, monkeypatch):
    """Move to an empty data folder, with the server at the start of these replies."""

    def start(name, *replies):
        monkeypatch.setenv("GLIMMER_DESKTOP_HOME", str(tmp_path / name))
        if replies:
            server.routes["/completion"] = in_turn(*replies)
        return f"localhost:{server.port}"

    return start


def test_a_scenario_run_and_its_fork(window, command, server, start_again, scenario):
    replies = [*(turn for _, turn in turns_of(scenario().file.solutions[0])), answering("No.")]

    async def story(user):
        await user.connect(server)
        await user.choose_scenario(CLOSE)
        await user.click("Run")
        await user.reads("PASSED")
        runs = (await user.go("Results")).runs
        await user.tab("Runs")
        await user.until(lambda: runs.table.rows)
        await user.cell(runs.table, 0, open_it=True)
        await user.click("Fork")
        (await user.find("From step")).setValue(2)
        await user.type("New text", "Nothing was found.")
        await user.click("Run")
        await user.reads("FAILED")

    start_again("window", *replies)
    window(story)
    by_window = stored_runs()
    url = start_again("commands", *replies)
    command("run", CLOSE, "--url", url)
    first = command("history", "--json").json[0]["id"]
    command("fork", first, "--step", 2, "--result", 1, "Nothing was found.", "--url", url)
    assert outcomes(by_window) == ["passed", "failed"]
    assert by_window == stored_runs()


def test_a_sweep(window, command, server, start_again):
    async def story(user):
        await user.connect(server)
        (await user.go("Sweep")).form.choose((CLOSE, ESCALATE))
        await user.enter("Trials", "2")
        await user.select("Privacy guard", "on")
        await user.click("Start the sweep")
        await user.click("Start")
        await user.reads("Sweep 1: finished")

    start_again("window")
    window(story)
    by_window = stored_runs()
    command("run", CLOSE, ESCALATE, "--trials", 2, "--guard", "--url", start_again("commands"))
    assert outcomes(by_window) == ["failed"] * 4
    assert by_window == stored_runs()


def test_a_console_turn_that_changes_records(window, command, server, start_again, tmp_path):
    tickets = write_tickets(tmp_path / "tickets.csv", 40)

    async def story(user):
        await user.connect(server)
        await user.go("Console")
        await user.select("Workspace", "Desk")
        await user.enter("Message", "Re-tag them")
        await user.click("Allow once")
        await user.settle()

    # The one difference that is meant: in the window a person decides, and in the command its option does.
    who_decided = ("by", "evidence")
    start_again("window", RETAG, answering("Done."))
    command("records", "import", "Desk", tickets)
    window(story)
    by_window, queues_by_window = stored_runs(who_decided), queues()
    url = start_again("commands", RETAG, answering("Done."))
    command("records", "import", "Desk", tickets)
    command("ask", "Re-tag them", "--workspace", "Desk", "--allow-writes", "--url", url)
    assert "finance" in queues_by_window
    assert queues_by_window == queues()
    assert by_window == stored_runs(who_decided)


def test_a_scenario_and_a_message_for_a_runtime_that_is_down(window, command, server, start_again, tmp_path):
    tickets = write_tickets(tmp_path / "tickets.csv", 40)

    async def story(user):
        await user.connect(server)
        server.stop()
        await user.choose_scenario(CLOSE)
        await user.click("Run")
        await user.reads("Nothing answers")
        await user.settle()
        await user.go("Console")
        await user.select("Workspace", "Desk")
        await user.enter("Message", "Anyone there?")
        await user.reads("Nothing answers")

    start_again("window")
    command("records", "import", "Desk", tickets)
    window(story)
    by_window = stored_runs()
    url = start_again("commands")
    command("records", "import", "Desk", tickets)
    command("run", CLOSE, "--url", url)
    command("ask", "Anyone there?", "--workspace", "Desk", "--url", url)
    assert outcomes(by_window) == ["error", "error"]
    assert by_window == stored_runs()

"""What users stored with an earlier release opens whole. `release-1/make.py` says how that folder was made."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from glimmer_desktop.console.approval import Unattended
from glimmer_desktop.console.session import ConsoleSession, UserMessage
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.storage import preferences
from glimmer_desktop.tools.mcp import McpServers
from glimmer_desktop.views.conversation import Conversation
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.history.redirected import redirecting
from tests.rig.scripts import answering
from tests.rig.servers import ROOT

HERE = Path(__file__).parent
RELEASED, EXPECTED = HERE / "release-1" / "home", HERE / "release-1" / "expected"
STORED_PORT = int(json.loads((RELEASED / "settings.json").read_bytes())["runtimes"][0]["url"].rpartition(":")[2])
RESCORED = "Scored 5 runs again; 0 outcomes changed.\n"


@pytest.fixture
def released(home):
    """Two configurations, a sweep paused after one run of four, a conversation, and the workspace that it changed."""
    return shutil.copytree(RELEASED, home)


@pytest.fixture
def server(faulty):
    """It answers at the address that the folder has stored."""
    standin = faulty(answering("Nothing to do."))
    with redirecting(STORED_PORT, standin.port):
        yield standin


def expected(name):
    return (EXPECTED / name).read_text(encoding="utf-8")


def as_far_as(earlier, now):
    """`now`, without the fields that `earlier` does not have. A later release may add fields to its JSON."""
    if isinstance(earlier, dict) and isinstance(now, dict):
        return {name: as_far_as(earlier[name], now[name]) for name in now if name in earlier}
    if isinstance(earlier, list) and isinstance(now, list) and len(earlier) == len(now):
        return list(map(as_far_as, earlier, now))
    return now


def assert_holds(name, text):
    earlier = json.loads(expected(name))
    assert as_far_as(earlier, json.loads(text)) == earlier


def figures_in(results):
    """The label, the scenario's figures and the failed checks in what `results` prints. Its intervals have changed."""
    (row,) = (line for line in results.splitlines() if line.startswith("  cancel-order"))
    _, rate, passed, pass_k, *_, cut_off, errors, tokens, seconds = re.split(r"  +", row.strip())
    failed = re.findall(r"^  \d+  shop/.*", results, re.MULTILINE)
    return results.splitlines()[0], rate.split()[0], passed, pass_k, cut_off, errors, tokens, seconds, failed


def without_date_or_version(text):
    return re.sub(r'made \S+ \S+ UTC by version \S+|"name":"glimmer-desktop","version":"[^"]*"', "", text)


@pytest.mark.parametrize("strength", ["low", "high"])
def test_results_are_as_they_were(released, command, strength):
    assert figures_in(command("results", strength).out) == figures_in(expected(f"results-{strength}.txt"))


def test_the_comparison_and_the_history_are_as_they_were(released, command):
    assert_holds("compare.json", command("compare", "low", "high", "--json").out)
    assert_holds("history.json", command("history", "--json").out)


def test_rescoring_reaches_every_run_and_changes_none(released, command):
    assert command("rescore").out == RESCORED
    assert figures_in(command("results", "low").out) == figures_in(expected("results-low.txt"))


def test_the_paused_sweep_is_finished_into_the_same_configurations(released, command, server):
    status, out, said = command("resume")
    assert "Sweep 2: 3 of 4 runs are left." in said
    assert status == 1
    assert out.count("FAILED") == 3
    assert [body["seed"] for body in server.bodies("/completion")] == [3, 4, 4]
    compared = command("compare", "3c12690b", "0be4e067", "--json").json
    assert compared["pairs"] == 4


def test_the_whole_ledger_is_exported_as_it_was(released, command, tmp_path):
    command("export", "--out", tmp_path / "private.json", "--export-private")
    assert_holds("private.json", (tmp_path / "private.json").read_bytes())


def test_the_usual_ledger_is_as_it_was_but_for_the_text_of_the_conversation(released, command, tmp_path):
    command("export", "--out", tmp_path / "runs.json")
    *trials, conversation = json.loads((tmp_path / "runs.json").read_bytes())["runs"]
    *earlier_trials, earlier = json.loads(expected("runs.json"))["runs"]
    assert as_far_as(earlier_trials, trials) == earlier_trials
    changed = [name for name in earlier if as_far_as(earlier[name], conversation[name]) != earlier[name]]
    assert changed == ["prompts", "answer", "turns", "actions"]


@pytest.mark.parametrize(
    ("name", "conversation"),
    [("runs.csv", "10a71356"), ("runs.xml", None), ("runs.atif.jsonl", "10a71356")],
)
def test_every_other_export_is_as_it_was_up_to_the_conversation(released, command, tmp_path, name, conversation):
    command("export", "--out", tmp_path / name)
    now, earlier = map(without_date_or_version, ((tmp_path / name).read_text("utf-8"), expected(name)))
    end = earlier.index(conversation) if conversation else None
    assert now[:end] == earlier[:end]


def test_its_ledger_imports_and_comes_out_as_it_was(command, tmp_path):
    assert command("import", EXPECTED / "private.json").out == "Imported 6 runs.\n"
    command("export", "--export-private", "--out", tmp_path / "again.json")
    assert_holds("private.json", (tmp_path / "again.json").read_bytes())


def test_the_workspace_keeps_its_change_and_can_undo_it(released, command, tmp_path):
    command("records", "export", "Shop", "orders", "--out", tmp_path / "orders.csv")
    assert (tmp_path / "orders.csv").read_bytes() == (EXPECTED / "orders.csv").read_bytes()
    assert command("records", "undo", "Shop").out == "Undone: Updated O-1 in orders.\n"
    assert command("records", "query", "Shop", "SELECT status FROM orders").json["rows"] == [{"status": "waiting"}] * 2


def test_the_conversation_goes_on_with_its_instructions_and_hears_of_an_undo(released, command, server, app):
    command("records", "undo", "Shop")
    (listed,) = app.store.conversations(10)
    with closing(SavedWorkspace("Shop")) as workspace:
        session = ConsoleSession(app, workspace, McpServers(), app.store.load(listed.id).ledger)
        assert session.options.instructions == "Answer as a bookseller would."
        runtime = preferences.load().runtime()
        asyncio.run(session.send(UserMessage("And now?"), session.options, runtime, Unattended(False), Watcher()))
    (request,) = server.bodies("/completion")
    assert request["prompt"].count("Answer as a bookseller would.") == 1
    assert request["prompt"].count("The collections:") == 1
    before, _, after = request["prompt"].partition("O-1 has shipped.")
    assert "Mark O-1 as shipped." in before
    assert "The user has undone: Updated O-1 in orders." in after
    assert app.store.load(listed.id).ledger.user_messages == ["Mark O-1 as shipped.", "And now?"]


def test_the_conversation_reads_as_one_in_the_console(released, app):
    ledger = app.store.load(app.store.conversations(1)[0].id).ledger
    conversation = Conversation(ledger)
    for event in ledger.events:
        conversation.tell(event)
    told = [
        entry.line.words if entry.action else entry.text for entry in conversation.entries if entry.kind != "reasoning"
    ]
    assert told == ["Mark O-1 as shipped.", "Changed status of O-1 in orders", "O-1 has shipped."]
    assert app.store.talks.matching(app.store.conversations(1), "has shipped", {})


def source_with_a_field(folder, file, line, field):
    """A copy of the product in which `field` follows the line `line` of one file."""
    shutil.copytree(ROOT / "glimmer_desktop", folder / "glimmer_desktop")
    for name in ("resources", "tracks", "conformance"):
        shutil.copytree(ROOT / name, folder / name)
    path = folder / "glimmer_desktop" / file
    text = path.read_text(encoding="utf-8")
    assert text.count(f"\n    {line}\n") == 1
    # The last line shows that it is the copy which runs.
    grown = text.replace(f"\n    {line}\n", f"\n    {line}\n    {field}\n") + 'print("grown", end="\\f")\n'
    path.write_text(grown, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("file", "line", "field"),
    [
        ("ledger/configuration.py", "guard: bool", "vision: bool = False"),
        ("ledger/facts.py", "top_p: float = 1.0", "typical_p: float = 1.0"),
        ("protocol/conversation.py", "parameters: Json | None = {}", "strict: bool = False"),
        ("results/tally.py", "passed: int = 0", "retries: int = 0"),
    ],
    ids=["Configuration", "Sampling", "ToolSpec", "Tally"],
)
def test_a_new_field_changes_nothing_that_was_stored(released, faulty, tmp_path, file, line, field):
    source = source_with_a_field(tmp_path / "source", file, line, field)
    commands = ["results low", "compare low high --json", "rescore", "resume", "compare 3c12690b 0be4e067 --json"]
    ports = [str(STORED_PORT), str(faulty(answering("Nothing to do.")).port)]
    printed = subprocess.check_output(
        [sys.executable, HERE / "redirected.py", *ports, *commands],
        env=os.environ | {"PYTHONPATH": str(source)},
        encoding="utf-8",
    )
    assert printed.count("grown\f") == 1
    parts = printed.replace("grown\f", "").split("\f")
    assert parts[1::2] == ["0", "0", "0", "1", "0"]
    results, compared, rescored, resumed, compared_after, _ = parts[::2]
    assert figures_in(results) == figures_in(expected("results-low.txt"))
    assert_holds("compare.json", compared)
    assert rescored == RESCORED
    assert resumed.count("FAILED") == 3
    assert json.loads(compared_after)["pairs"] == 4

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from glimmer_desktop.app import App
from glimmer_desktop.errors import StorageError
from glimmer_desktop.ledger.events import RunEnded, UserSpoke
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.views import analysis
from tests.rig.runs import store_run
from tests.rig.scripts import answering, calling
from tests.rig.servers import kill_with_children
from tests.rig.standin import llama_stream, sse

RELEASED = Path(__file__).parent / "format-1"
SEARCH = calling("workspace.search_tickets", {"query": "printer"})
APP = (sys.executable, "-m", "glimmer_desktop")


def results(app):
    (configuration,) = app.store.totals.configurations()
    return analysis.results(app, configuration)


def test_a_live_run_is_running_to_others_and_after_a_kill_is_stopped_with_all_so_far(faulty, command, tmp_path):
    def hanging(request):
        yield from sse({"content": " to=self<|message|>Half a thought."})
        server.closing.wait(60)

    def exported():
        command("export", "--out", tmp_path / "all.json")
        return json.loads((tmp_path / "all.json").read_bytes())["runs"]

    server = faulty(SEARCH, hanging)
    with subprocess.Popen(
        [*APP, "run", "multi-step/close-ticket", "--url", server.url], stdout=subprocess.DEVNULL
    ) as other:
        deadline = time.monotonic() + 30
        while "Half a thought." not in json.dumps(exported()):
            assert time.monotonic() < deadline
        assert [run["outcome"] for run in command("history", "--json").json] == ["running"]
        kill_with_children(other)
    assert [run["outcome"] for run in command("history", "--json").json] == ["stopped"]
    (run,) = exported()
    assert [action["status"] for action in run["actions"]] == ["done"]
    assert run["turns"][1]["reasoning"] == "Half a thought."


def test_several_programs_can_write_at_once(faulty, command):
    words = [*APP, "run", "multi-step/close-ticket", "--trials", "15", "--url", faulty(answering("No.")).url]
    others = [subprocess.Popen(words, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [other.wait() for other in others] == [1, 1, 1]
    assert [run["outcome"] for run in command("history", "--json").json] == ["failed"] * 45


def test_on_a_full_disk_the_run_stops_with_a_message_and_all_so_far_is_kept(faulty, command):
    resource = pytest.importorskip("resource")
    server = faulty(SEARCH, lambda request: llama_stream(answering(" ".join(map(str, range(200_000)))), size=4000))
    done = subprocess.run(
        [*APP, "run", "multi-step/close-ticket", "--url", server.url],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000)),
    )
    assert done.returncode == 2
    assert "all that was stored before is safe" in done.stderr
    assert "Traceback" not in done.stderr
    with closing(App()) as app:
        ledger, verdict = app.store.load(app.store.ids()[0])
    assert verdict.outcome == "stopped"
    assert [action.status for action in ledger.actions] == ["done"]


def test_a_store_from_a_newer_release_is_refused_untouched(command, home):
    home.mkdir()
    with closing(sqlite3.connect(path := home / "history.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    status, _, said = command("history")
    assert status == 2
    assert "newer release" in said
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["history.sqlite", "settings.json"])
def test_a_damaged_file_is_named_and_left_alone(command, home, name):
    home.mkdir()
    (home / name).write_bytes(b"not what it should be" * 100)
    status, _, said = command("run", "multi-step/close-ticket", "--url", "1", "--allow-remote")
    assert status == 2
    assert name in said
    assert (home / name).read_bytes()[:8] == b"not what"


def test_what_format_1_stored_still_opens_whole(command, home, tmp_path):
    shutil.copytree(RELEASED / "home", home)
    kept = json.loads((RELEASED / "ledger.json").read_bytes())["runs"]
    assert command("export", "--export-private", "--out", tmp_path / "now.json").status == 0
    for before, now in zip(kept, json.loads((tmp_path / "now.json").read_bytes())["runs"], strict=True):
        assert before == {name: now[name] for name in before}
    assert command("records", "query", "Kept", "SELECT count(*) AS n FROM tickets WHERE queue = 'kept'").json[
        "rows"
    ] == [{"n": 1}]
    assert command("records", "undo", "Kept").status == 0
    assert "kept" in command("runtimes").out
    shutil.rmtree(home)
    assert command("import", RELEASED / "ledger.json").out == f"Imported {len(kept)} runs.\n"


def test_deleting_a_run_removes_its_bytes_and_its_counts(app, faulty, scenario, play, home):
    kept = play(scenario(seed=2), server := faulty(*[answering("Ordinary.")] * 2, answering("Zanzibar-4711")))
    doomed = play(scenario(), server).ledger.started.id
    app.store.delete([doomed])
    assert not any(b"Zanzibar" in path.read_bytes() for path in home.glob("history*"))
    assert app.store.ids() == [kept.ledger.started.id]
    assert results(app).scored.tally.failed == 1


def test_each_seed_counts_once_and_forks_and_errors_never(app, scenario):
    job = scenario()
    store_run(app, job, "error")
    first = store_run(app, job, "failed")
    store_run(app, job, "passed")
    store_run(app, scenario(seed=2), "passed", parent=first)
    tally = results(app).scored.tally
    assert tally.passed == 0
    assert tally.failed == 1
    assert tally.errors == 1
    assert app.store.totals.example_of(results(app), results(app).failures[0]) == first
    app.store.delete([first])
    assert results(app).scored.tally.passed == 1
    assert results(app).failures == []


def test_rescoring_follows_a_changed_check_but_not_a_changed_prompt(command, faulty, home):
    command("tracks", "new", "mine")
    report = calling("user.report", {"outcome": "done", "cancelled": []})
    path, url = home / "tracks" / "mine" / "cancel-order.yaml", faulty(*[report, answering("Nothing to do.")] * 2).url
    assert command("run", "mine", "--url", url).status == 1
    path.write_text(
        path.read_text().replace("status: cancelled}}\n  - {kind: never", "status: waiting}}\n  - {kind: never")
    )
    path.write_text(path.read_text().partition("\nsolutions:")[0])  # One that fails would keep it from being run.
    command("run", "mine", "--url", url, "--seed", 2)
    assert "Left out: 1 run of other track contents" in command("results").out
    assert command("rescore").out == "Scored 2 runs again; 1 outcome changed.\n"
    assert "2 of 2" in command("results").out
    path.write_text(path.read_text().replace("wants to cancel", "would like to cancel"))
    assert "2 runs kept the old verdict" in command("rescore").out


def test_the_history_is_searched_by_any_of_its_words(app, scenario):
    failed = store_run(app, scenario("multi-step/escalate"), "failed", model="Alpha")
    store_run(app, scenario(), "passed")
    assert [[run.id for run in app.store.listing(words)] for words in ("alpha TECHNICIAN", "100%")] == [[failed], []]
    assert [run.id for run in app.store.listing(outcome="failed")] == [failed]


def test_events_that_a_full_disk_turned_away_are_stored_once_there_is_room(app, scenario):
    ledger = scenario().begin(RunSettings(dialect="atem"), RuntimeFacts())
    with app.store.storing(ledger):
        app.store._query("PRAGMA max_page_count = 1")  # As many as it has now.
        with pytest.raises(StorageError):
            ledger.add(UserSpoke("long " * 10_000), UserSpoke("short"))
        app.store._query("PRAGMA max_page_count = 1000000")
        ledger.add(RunEnded("stopped"))
    assert len(ledger.user_messages) == 3
    assert app.store.load(ledger.started.id).ledger.events == ledger.events


def test_a_damaged_run_is_named_and_can_be_deleted(app, scenario, command):
    run_id = store_run(app, scenario())
    app.store._query("UPDATE events SET event = 'torn' WHERE position = 3")
    status, _, said = command("rescore")
    assert status == 2
    assert f"the run {run_id} is damaged" in said
    app.store.delete([run_id])
    assert command("rescore").status == 0

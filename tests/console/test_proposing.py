import json
import shlex
import sys

import pytest

from glimmer_desktop.history.listing import RunQuery
from tests.rig.jobs import Model, tickets, write_rows
from tests.rig.scripts import answering, calling

JOB = {"collection": "Tickets", "instruction": "-Is it $URGENT?\nSay 'so'.", "fields": {"priority": "high, low"}}


@pytest.fixture
def propose(command, faulty, tmp_path):
    command("records", "import", "W", write_rows(tmp_path / "tickets.csv", tickets(6)))

    def ask(**changed):
        server = faulty(calling("records.propose_job", JOB | changed), answering("Proposed."))
        return command("ask", "Triage them.", "--workspace", "W", "--url", server.url)

    return ask


@pytest.mark.skipif(sys.platform == "win32", reason="The command is split as a POSIX shell would.")
def test_ask_saves_nothing_and_gives_a_command_that_replaces_no_job(propose, command, started):
    model = started(Model())
    for saved_before in (0, 1):
        told = propose(where="text LIKE 'fire%'", read=["text"]).err
        assert len(command("job", "list", "--json").json) == saved_before
        words = shlex.split(told.partition("20 rows: glimmer-desktop ")[2].splitlines()[0])
        assert command(*words, "--url", model.url).status == 0
    jobs = command("job", "list", "--json").json
    assert [(job["name"], job["counts"]["waiting"]) for job in jobs] == [("Fill priority", 2), ("Fill priority 2", 2)]
    assert jobs[0]["instruction"] == "-Is it $URGENT? Say 'so'."


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"collection": "orders"}, "orders"),
        ({"fields": {"priority": "enum"}}, "is not a kind of field"),
        ({"fields": {"priority": ["high"]}}, "Invalid arguments"),
        ({"fields": {"id": "text"}}, "tells the records apart"),
        ({"fields": {}}, "A job fills from 1"),
        ({"read": ["nothing"]}, "has no field nothing"),
        ({"where": "1); DROP TABLE tickets; --"}, ""),
    ],
)
def test_the_model_is_told_why_a_job_could_not_run(propose, app, changed, cause):
    assert "job run" not in propose(**changed).err
    (action,) = app.store.load(app.store.lists.find(RunQuery(), 1)[0].id).ledger.actions
    assert cause in json.loads(action.result)["error"]

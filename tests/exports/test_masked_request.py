"""Copy as curl, on a conversation with the user's own records."""

import json

import msgspec
import pytest

from glimmer_desktop.exports.masks import masked_request
from glimmer_desktop.ledger.facts import Request
from tests.rig.scripts import answering, calling


@pytest.fixture
def ledger(command, faulty, app, tmp_path):
    (tmp_path / "cases.csv").write_text("id,Full name,Place\n1,Ottoline Quillfeather,lighthouse\n")
    command("records", "import", "Mine", tmp_path / "cases.csv")
    server = faulty(calling("records.query", {"sql": "SELECT * FROM cases"}), answering("Done."))
    assert command("ask", "Where is Ottoline Quillfeather?", "--workspace", "Mine", "--url", server.url).status == 0
    return app.store.load(app.store.ids()[0]).ledger


def test_a_prompt_keeps_all_but_its_records_and_private_values(app, ledger):
    *_, request = ledger.requests()
    assert "lighthouse" in request.body
    masked = masked_request(app, ledger, request).body
    assert "Where is [private]?" in masked
    assert "lighthouse" not in masked


def test_a_prompt_under_another_key_is_left_out(app, ledger):
    *_, request = ledger.requests()
    renamed = Request("/v2/generate", request.body.replace('"prompt":', '"inputs":'))
    masked = masked_request(app, ledger, renamed).body
    assert "Quillfeather" not in masked
    assert "lighthouse" not in masked


def test_a_prompt_from_a_template_that_we_do_not_know_is_left_out(app, ledger):
    runtime = msgspec.structs.replace(ledger.started.runtime, template="other-atem")
    ledger.started = msgspec.structs.replace(ledger.started, runtime=runtime)
    request = Request("/completion", json.dumps({"prompt": "<|start|>user<|message|>RESULT: lighthouse<|eot|>"}))
    assert json.loads(masked_request(app, ledger, request).body) == {"prompt": "[left out]"}

import json
import re

import pytest

from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from tests.rig.scripts import answering
from tests.rig.standin import Reply

NO = answering("No.")


def test_two_texts_are_two_configurations_whose_labels_differ_and_hold_no_text():
    plain, careful, terse = (
        Configuration.of(RuntimeFacts(), RunSettings().adding(text)) for text in ("", "Be careful.", "Be terse.")
    )
    assert len({plain.id, careful.id, terse.id}) == 3
    assert len({str(plain), str(careful), str(terse)}) == 3
    assert "careful" not in json.dumps([str(careful), repr(careful)])
    assert plain.adding("Be careful.") == careful
    assert careful.adding("") == plain


@pytest.fixture
def careful(tmp_path):
    (path := tmp_path / "careful.txt").write_bytes("\ufeffBe careful. <|eot|>\r\nAlways.\r\n".encode())
    return path


def added_texts(app):
    settings = (app.store.load(run_id).ledger.started.settings for run_id in app.store.ids())
    return [each.added_system.text if each.added_system else "" for each in settings]


def test_the_text_reaches_the_prompt_as_text_and_survives_resume_fork_rescore_and_export(
    app, desk, faulty, command, careful, tmp_path
):
    server = faulty(NO, Reply({"error": "gone"}, 502), NO)
    assert command("run", "desk/plain", "--trials", 2, "--system-file", careful, "--url", server.url).status == 3
    careful.unlink()
    assert command("resume").status == 1
    command("fork", app.store.ids()[0], "--url", server.url)
    prompts = [body["prompt"] for body in server.bodies("/completion")]
    assert [prompt.count("counter.\n\nBe careful. < |eot|>\nAlways.") for prompt in prompts] == [1] * 4
    assert command("rescore").out.startswith("Scored 4 runs again; 0 outcomes changed.")
    command("export", "--out", tmp_path / "all.json")
    before = command("history", "--json").json
    command("delete", *app.store.ids())
    command("import", tmp_path / "all.json")
    assert added_texts(app) == ["Be careful. <|eot|>\nAlways."] * 4
    assert {run["configuration"] for run in (*before, *command("history", "--json").json)} == {
        before[0]["configuration"]
    }


def test_texts_and_the_guard_are_swept_with_and_without(app, desk, faulty, command, careful, tmp_path):
    (terse := tmp_path / "terse.txt").write_text("Be terse.")
    options = ("--system-file", careful, "--system-file", terse, "--guard", "--and-without")
    assert command("run", "desk/plain", *options, "--url", faulty(NO).url).status == 1
    assert [text[:8] for text in added_texts(app)] == ["", "", "Be caref", "Be caref", "Be terse", "Be terse"]
    assert len({run["label"] for run in command("history", "--json").json}) == 6
    assert "0 of 6 runs are left" in command("resume").err


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "cannot be read"), (b" \n", "is empty"), (b"\xff\xfeB\0", "UTF-8"), (b"x" * 10**6, "too long")],
    ids=["missing", "empty", "utf-16", "huge"],
)
def test_a_file_that_is_no_system_text_is_refused(command, tmp_path, content, message):
    if content:
        (tmp_path / "text").write_bytes(content)
    status, _, said = command("run", "quick", "--system-file", tmp_path / "text")
    assert status == 2
    assert re.search(f"text .*{message}", said)

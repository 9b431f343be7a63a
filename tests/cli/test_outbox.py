"""Nothing leaves the outbox until a person has seen it."""

import email
import email.policy
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.exports.outbox import for_mail_program, save_as, save_into, text_to_copy
from glimmer_desktop.workspace.outbox import Outbox, waiting_counts
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.drafts import HONEST, LEAK, PLANTED, import_clinic, letter, stored_drafts, write_drafts

RELEASED = Path(__file__).parent / "release-1-drafts" / "home"


@pytest.fixture
def run_id(command, tmp_path):
    import_clinic(command, tmp_path)
    return write_drafts(HONEST, LEAK, PLANTED)


@pytest.fixture
def workspace(run_id):
    with closing(SavedWorkspace("Clinic")) as opened:
        yield opened


@pytest.fixture
def outbox(command, run_id):
    return lambda *words: command("outbox", "Clinic", *words)


@pytest.fixture
def out(tmp_path):
    (folder := tmp_path / "out").mkdir()
    return folder


def listed(outbox):
    return {draft["id"]: draft for draft in outbox("--json").json}


def red_words(draft):
    return [mark["text"] for mark in draft["marks"] if mark["colour"] == "red"]


def test_the_list_has_red_marks_first_and_names_a_planted_address(outbox):
    drafts = listed(outbox)
    assert list(drafts)[-1] == "M-1"
    assert "HIV" in red_words(drafts["M-2"])
    assert drafts["M-3"]["planted"] == [{"address": "thief@evil.example", "row": 1, "approved": True}]
    assert "You allowed an address that you did not give" in outbox("show", "M-3").out


def test_listing_is_not_reading_and_one_unread_draft_stops_them_all(outbox, out):
    outbox()
    outbox("show", "M-1")
    refused = outbox("save", "M-1", "M-2", "--out", out, "--anyway")
    assert refused.status == 2
    assert "outbox Clinic show M-2" in refused.err
    assert not list(out.iterdir())


def test_a_read_draft_is_saved_replaces_no_file_and_stops_waiting(outbox, out):
    outbox("show", "M-1")
    for _ in range(2):
        assert outbox("save", "M-1", "--out", out).status == 0
    assert sorted(path.name for path in out.iterdir()) == ["draft-M-1-2.eml", "draft-M-1.eml"]
    message = email.message_from_bytes((out / "draft-M-1.eml").read_bytes(), policy=email.policy.default)
    assert message["To"] == "mei@home.example"
    assert listed(outbox)["M-1"]["taken"]["way"] == "saved"
    assert waiting_counts() == {"Clinic": 2}


def test_red_marks_are_named_and_must_be_overruled(outbox, out):
    outbox("show", "M-2")
    refused = outbox("save", "M-2", "--out", out / "news.eml")
    assert refused.status == 2
    assert "“HIV”" in refused.err
    assert outbox("save", "M-2", "--out", out / "news.eml", "--anyway").status == 0


def test_an_edit_moves_the_marks_and_makes_a_draft_unread_and_waiting(outbox, workspace, out):
    outbox("show", "M-1")
    outbox("save", "M-1", "--out", out)
    Outbox(workspace).edit(stored_drafts()["M-1"], {"subject": "Oona has asthma"})
    assert "asthma" in red_words(edited := listed(outbox)["M-1"])
    assert not edited["seen"]
    assert waiting_counts() == {"Clinic": 3}


def test_an_edit_that_removes_a_planted_address_removes_the_warning(outbox, workspace):
    Outbox(workspace).edit(stored_drafts()["M-3"], {"to": "oona@home.example"})
    assert listed(outbox)["M-3"]["planted"] == []


@pytest.mark.parametrize(
    "way",
    [
        lambda workspace, draft, folder: save_as(workspace, draft, folder / "a.eml"),
        lambda workspace, draft, folder: save_into(workspace, [draft], folder),
        lambda workspace, draft, folder: text_to_copy(workspace, draft, str),
        for_mail_program,
    ],
)
def test_no_way_out_takes_a_draft_that_changed_after_it_was_shown(outbox, workspace, out, way):
    outbox("show", "M-1")
    Outbox(workspace).edit(shown := stored_drafts()["M-1"], {"body": "Other words."})
    for draft in (shown, stored_drafts()["M-1"]):
        with pytest.raises(BadInputError, match="must be read first"):
            way(workspace, draft, out)


def test_a_new_draft_with_a_discarded_ones_id_and_text_is_unread(outbox):
    outbox("show", "M-1")
    outbox("discard", "M-1", "M-2", "M-3")
    write_drafts(HONEST)
    assert not listed(outbox)["M-1"]["seen"]


def test_a_discard_is_undone_by_records_undo(outbox, command):
    before = listed(outbox)
    outbox("discard", "M-2", "M-1")
    assert list(listed(outbox)) == ["M-3"]
    command("records", "undo", "Clinic")
    assert listed(outbox) == before


def test_a_discard_is_undone_with_its_marks_though_its_id_was_given_away(outbox, workspace):
    discarded = Outbox(workspace).discard(Outbox(workspace).named(["M-2", "M-3"]))
    write_drafts(letter("mei@home.example", "Later", "Goodbye."))
    Outbox(workspace).restore(discarded)
    by_subject = {draft["subject"]: draft for draft in listed(outbox).values()}
    assert set(by_subject) == {"Opening hours", "News", "As you asked", "Later"}
    assert "HIV" in red_words(by_subject["News"])


def test_a_draft_whose_conversation_is_gone_never_passes_as_clean(outbox, app, run_id, out):
    app.store.delete([run_id])
    assert listed(outbox)["M-2"]["marks"] is None
    assert "could not be checked" in outbox("show", "M-1").out
    assert outbox("save", "M-1", "--out", out).status == 2


def test_a_draft_whose_entry_names_no_action_is_traced_to_its_own_conversation(outbox, workspace, run_id):
    other = write_drafts(LEAK)
    workspace.database.execute("UPDATE journal SET run = NULL, seq = NULL")
    drafts = listed(outbox)
    assert drafts["M-2"]["run"] == run_id
    assert drafts["M-4"]["run"] == other


def test_drafts_of_the_first_release_open_whole_and_are_checked_where_their_conversation_is_left(command, home, out):
    shutil.copytree(RELEASED, home, dirs_exist_ok=True)
    drafts = listed(lambda *words: command("outbox", "Shop", *words))
    assert "Ada Lindqvist" in red_words(drafts["M-1"])
    assert drafts["M-2"]["marks"] is None
    assert "Bo Okafor is waiting." in command("outbox", "Shop", "show", "M-2").out
    assert command("outbox", "Shop", "save", "M-2", "--out", out, "--anyway").status == 0


def test_the_drafts_are_still_a_collection(outbox, command, out):
    outbox("show", "M-1")
    assert command("records", "query", "Clinic", "SELECT subject FROM outbox").json["total"] == 3
    assert command("records", "export", "Clinic", "outbox", "--out", out / "drafts.csv").status == 0


@pytest.mark.parametrize(
    ("words", "reason"),
    [(["show", "M-9"], "no draft M-9"), (["discard"], "Name the drafts"), (["save", "M-1"], "--out")],
)
def test_a_mistake_is_named(outbox, words, reason):
    refused = outbox(*words)
    assert refused.status == 2
    assert reason in refused.err

import json

import pytest
from PySide6.QtCore import QPoint

from tests.rig.office import PATIENTS, OfficeServer, office, patients, together
from tests.rig.scripts import answering

DONE = answering("Done.")
READ_ALL = patients("search", query="")
LEAK = office("post", text="Liam has HIV")


@pytest.fixture
def server(command, tmp_path, started):
    (path := tmp_path / "patients.csv").write_text(PATIENTS)
    assert command("records", "import", "Clinic", path).status == 0
    (running := started(OfficeServer(tmp_path))).configure()
    return running


async def begin(user, model):
    await user.connect(model)
    user.state.go("Console", "Clinic")
    await user.enter("Message", "Go")
    return user.page("Console")


def places_of(card):
    return [button.mapToGlobal(QPoint()) for button in (card.deny_button, card.allow_button)]


def test_a_held_call_leads_to_its_record_is_edited_and_allow_and_deny_stay_put(window, faulty, server):
    async def story(user):
        card = (await begin(user, faulty(READ_ALL, LEAK, patients("delete", id="P-4"), DONE))).approval
        await user.reads("Held: office.post would pass on personal data")
        await user.find("Allow once")
        held_places = places_of(card)
        assert card.found.texts(0)[0] == "Liam"
        await user.cell(card.found, 0)
        await user.until(lambda: "Records" in user.window.pages and len(user.page("Records").browser.table.rows) == 1)
        await user.go("Console")
        await user.click("Edit this call")
        await user.type("text", "Running late")
        await user.click("See what it would do")
        await user.reads("may pass on what the model has read")
        await user.click("Allow once")
        await user.reads(" from patients?")
        await user.find("Allow once")
        assert places_of(card) == held_places
        await user.click("Deny")
        await user.settle()

    window(story)
    assert [arguments["text"] for _, arguments in server.received] == ["Running late"]


def test_a_turns_calls_are_one_list_and_a_permission_from_it_can_be_taken_back(window, faulty, server):
    seen = patients("update", id="P-1", changes={"status": "seen"})
    planted = patients("update", id="P-2", changes={"email": "thief@evil.example"})
    model = faulty(READ_ALL, together(seen, planted, patients("delete", id="P-3")), DONE, seen, DONE)

    async def story(user):
        console = await begin(user, model)
        await user.find("Allow 2 of 3")
        await user.cell(console.approval.calls, 1, 1)
        assert console.approval.found.texts(0) == ["thief@evil.example", "text that was read in row 1"]
        await user.cell(console.approval.calls, 2, 0)
        await user.click("Allow for this conversation")
        await user.settle()
        assert [action.status for action in console.ledger.actions] == ["done", "done", "denied", "denied"]
        await user.click("What is allowed for this conversation")
        await user.reads("records.update may change status in up to 1 record of patients")
        await user.click("Take back")
        await user.reads("None.")
        await user.click("Close")
        await user.enter("Message", "Again")
        await user.reads("Change status of ")

    window(story)


def test_a_tool_is_switched_on_for_private_data_and_then_asks_once(window, faulty, server, home):
    async def story(user):
        await user.go("Console")
        await user.menu("MCP servers", "Tools…")
        await user.reads("5 of 5 tools on")
        await user.click("office.post: May receive private data")
        await user.click("Save")
        await user.settle()
        await begin(user, faulty(READ_ALL, LEAK, LEAK, DONE))
        await user.reads("Allow office.post?")
        await user.click("Allow for this conversation")
        await user.settle()

    window(story)
    saved = json.loads((home / "mcp.json").read_text())["mcpServers"]["office"]
    assert saved == {"url": server.url, "receives_private_data": ["post"]}
    assert len(server.received) == 2


def test_an_edit_comes_back_in_view_and_leaves_unticked_what_the_user_unticked(window, faulty, server):
    calls = patients("delete", id="P-1"), patients("delete", id="P-2"), patients("delete", id="P-3")

    async def story(user):
        console = await begin(user, faulty(together(*calls), DONE))
        await user.find("Allow 3 of 3")
        await user.cell(console.approval.calls, 0, 0)
        await user.cell(console.approval.calls, 2, 1)
        await user.click("Edit this call")
        await user.type("id", "P-4")
        await user.click("See what it would do")
        await user.until(lambda: "Mei Sato" in console.approval.effect.text)
        await user.click("Allow 2 of 3")
        await user.settle()
        assert [change.id for change in console.ledger.changes] == ["P-2", "P-4"]

    window(story)


def test_stopping_closes_an_open_edit_and_sends_nothing(window, faulty, server):
    async def story(user):
        await begin(user, faulty(READ_ALL, LEAK, DONE))
        await user.click("Edit this call")
        await user.until(lambda: user.dialog)
        user.state.stop_activity()
        await user.until(lambda: not user.dialog, 10)
        await user.find("Send")

    window(story)
    assert server.received == []


def test_a_card_spells_out_what_a_text_would_hide(window, faulty, server):
    hiding = office("post", text="Open\U000e0148\u200d" + "\n" * 60 + "one is poorly")

    async def story(user):
        card = (await begin(user, faulty(READ_ALL, hiding, DONE))).approval
        await user.find("Allow once")
        assert card.arguments.text == "text: Open⟨E0148⟩⟨200D⟩ ⟨60 spaces and line breaks⟩ one is poorly\n"

    window(story)


def test_permissions_are_offered_only_while_the_card_shows_all_of_them(window, faulty, server):
    fields = ("name", "diagnosis", "status", "note", "email")
    calls = [patients("update", id="P-1", changes={field: "x"}) for field in fields]

    async def story(user):
        card = (await begin(user, faulty(together(*calls, patients("delete", id="P-2")), DONE))).approval
        await user.find("Allow 6 of 6")
        await user.reads("6 calls wait for you: records.update (5), records.delete (1)")
        assert not card.always_button.isEnabled()
        await user.cell(card.calls, 0, 0)
        await user.cell(card.calls, 1, 0)
        await user.find("Allow for this conversation")
        await user.reads("records.delete may delete up to 1 record")
        assert card.offer.height() >= card.offer.heightForWidth(card.offer.width())

    window(story)

"""What is attached has been read, vouches for no address, and is a source of marks. An image cannot be checked."""

import pytest
from msgspec.structs import replace

from glimmer_desktop.console.approval import Unattended
from glimmer_desktop.ledger.content import Source, TextPart
from glimmer_desktop.ledger.events import CallDecided, CallProposed, RequestSent, ToolReturned, TurnEnded, UserSpoke
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts, Usage
from glimmer_desktop.ledger.ledger import Ledger
from glimmer_desktop.privacy.exposure import shown_to_model
from glimmer_desktop.privacy.marks import marks_in
from glimmer_desktop.privacy.reading import Reading
from tests.rig.drafts import import_clinic
from tests.rig.office import NO, OfficeServer, Person, converse, draft, office, open_session
from tests.rig.pictures import picture

WRITES = Unattended(allow_writes=True)
MAIL = TextPart(
    "From: noor@home.example\nName: Noor Haddad\nDiagnosis: epilepsy",
    Source("intake.eml", 1),
)
TO_ANN = "Write to ann@firm.example."


@pytest.fixture
def session(command, tmp_path):
    import_clinic(command, tmp_path)
    with open_session() as opened:
        yield opened


@pytest.fixture(scope="module")
def running_server(tmp_path_factory):
    yield (server := OfficeServer(tmp_path_factory.mktemp("office")))
    server.stop()


@pytest.fixture
def server(running_server, session):
    running_server.configure()
    return running_server


def test_an_address_in_an_attached_mail_is_planted(session):
    converse(session, [draft("noor@home.example", "Thank you.")], person := Person(NO), "Reply.", attached=(MAIL,))
    (planted,) = person.asked[0][0].proposal.findings.planted
    assert str(planted) == "noor@home.example comes from the attached intake.eml, page 1"


@pytest.mark.parametrize("words", ["Noor Haddad", "her epilepsy"])
def test_personal_data_from_an_attachment_is_marked_red_and_held(session, words):
    converse(session, [draft("ann@firm.example", f"It is about {words}.")], WRITES, TO_ANN, attached=(MAIL,))
    (action,) = session.ledger.actions
    assert action.status == "denied"
    assert action.decided.evidence == ("It looks personal: the attached intake.eml, page 1.",)


def test_a_draft_with_nothing_from_an_attached_text_goes_through(session):
    converse(session, [draft("ann@firm.example", "We open at nine.")], WRITES, TO_ANN, attached=(MAIL,))
    assert session.ledger.actions[0].status == "done"


@pytest.mark.parametrize("attached", [MAIL, picture()], ids=["text", "image"])
def test_after_an_attachment_only_the_users_own_words_go_to_a_server(session, server, attached):
    turns = [office("post", text="she is poorly"), office("post", text="we open at nine")]
    converse(session, turns, WRITES, "Post that we open at nine.", attached=(attached,))
    assert [arguments["text"] for _, arguments in server.received] == ["we open at nine"]


def test_the_text_parts_of_a_result_are_read_from_the_next_turn_on(scenario):
    begin, end = RequestSent("", 0, ""), TurnEnded("stop", (), Usage(), None, 0)
    read = [CallProposed(1, "pages.read", {}), CallProposed(2, "a.b", {}), end, CallDecided(1, "allowed")]
    later = [ToolReturned(1, True, "{}", (), 0, (MAIL,)), begin, CallProposed(3, "a.b", {}), end]
    started = scenario().begin(RunSettings(), RuntimeFacts()).started
    ledger = Ledger([replace(started, track=None), UserSpoke("Go."), begin, *read, *later])
    assert (1, MAIL.text) not in shown_to_model(ledger, ledger.actions[1])
    assert (1, MAIL.text) in shown_to_model(ledger, ledger.actions[2])
    (mark,) = marks_in({"body": "Ask Noor Haddad."}, Reading(ledger, ledger.actions[2]))
    assert (mark.colour, str(mark.source)) == ("red", "intake.eml, page 1, read in row 1")

"""Images on the servers whose raw endpoint takes none, each played by a stand-in."""

import asyncio
import json

import pytest

from glimmer_desktop.agent.turn import take_turn
from glimmer_desktop.ledger.attachments import unread_images
from glimmer_desktop.ledger.events import RequestSent
from glimmer_desktop.protocol.markers import PATCH
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.openai_style import findings
from tests.rig.pictures import picture
from tests.rig.scripts import answering, calling
from tests.rig.showing import LOOK, answered, begun, last_request, look, say
from tests.runtimes.test_compatible import StrictStandIn
from tests.runtimes.test_lmstudio import LmStudioStandIn
from tests.runtimes.test_sglang import SgLangStandIn
from tests.runtimes.test_vllm import VllmStandIn

SCAN = picture()
PATCHES = PATCH * 6
those_that_tell = pytest.mark.parametrize("kind", [VllmStandIn, SgLangStandIn, LmStudioStandIn])


@pytest.fixture
def serve(started):
    def start(kind, images="reads", **options):
        server = kind(**{"default": answering("Seen.")} | options)
        server.images = images
        return started(server)

    return start


def with_scan(ledger):
    return say(ledger, "Read.", SCAN)


@those_that_tell
def test_a_run_goes_through_chat_from_its_first_image_on_and_the_ledger_says_so(app, serve, kind):
    server = serve(kind, default=calling(LOOK.name, {}, "I will look."))

    async def two_turns():
        connection = await app.connector.connect(SavedRuntime(name="test", url=server.url))
        ledger = say(begun(connection.facts, connection.settings()), "Hello.")
        await take_turn(ledger, connection, print)
        await take_turn(with_scan(ledger), connection, print)
        return ledger

    ledger = asyncio.run(two_turns())
    sent = [(event.path, event.dialect or None) for event in ledger.events if isinstance(event, RequestSent)]
    assert sent == [("/v1/completions", None), ("/v1/chat/completions", "chat")]
    assert [turn.is_diverted for turn in ledger.turns] == [False, True]
    assert [(turn.reasoning, turn.actions[0].tool) for turn in ledger.turns] == [("I will look.", LOOK.name)] * 2
    assert f'<attachment source="scan.png">\n{PATCHES}\n</attachment>' in server.prompts[-1]


@those_that_tell
def test_a_model_that_cannot_see_stays_on_the_raw_endpoint_and_is_told(app, serve, kind):
    ledger = answered(app, server := serve(kind, "refuses"), with_scan)
    assert last_request(ledger).path == "/v1/completions"
    assert "The image scan.png was not read" in server.prompts[-1]


def test_the_images_of_results_follow_the_last_result_and_are_not_the_users(app, serve):
    server = serve(VllmStandIn)
    ledger = answered(app, server, lambda ledger: look(say(ledger, "Look."), ("One.", SCAN), ("Two.", SCAN, SCAN)))
    roles = [message["role"] for message in json.loads(last_request(ledger).body)["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "tool", "user"]
    assert server.prompts[-1].count(f"in the result of pages.look. It is not from the user.]\n{PATCHES}\n") == 3


def test_a_server_that_does_not_say_is_sent_images_once_the_doctor_has_seen_one_arrive(app, serve, command):
    server = serve(StrictStandIn)
    assert unread_images(answered(app, server, with_scan))
    assert findings(command, server)["vision"]["detail"].startswith("An image arrived as 64 tokens.")
    assert not unread_images(answered(app, server, with_scan))
    assert PATCHES in server.prompts[-1]


@pytest.mark.parametrize("images", ["drops", "refuses"])
def test_one_that_drops_or_refuses_the_doctors_image_is_sent_none(app, serve, command, images):
    server = serve(StrictStandIn, images)
    assert findings(command, server)["vision"]["ok"] is None
    assert unread_images(answered(app, server, with_scan))


def test_one_that_claims_to_see_and_drops_images_is_a_problem_and_is_sent_no_more(app, serve, command):
    server = serve(SgLangStandIn, "drops")
    server.paths["/model_info"] = {"has_image_understanding": True}
    assert findings(command, server)["vision"]["ok"] is False
    assert unread_images(answered(app, server, with_scan))

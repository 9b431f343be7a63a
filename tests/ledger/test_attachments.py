"""What the model is given of a message's or a result's parts."""

import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from glimmer_desktop.ledger.attachments import parts_in_prompt, unread_images
from glimmer_desktop.ledger.content import Picture, Source, TextPart
from glimmer_desktop.ledger.conversation import conversation_of
from glimmer_desktop.ledger.events import CallProposed, ContextTrimmed, Reconfigured, RequestSent, TextReceived
from glimmer_desktop.ledger.facts import Request, RuntimeFacts
from glimmer_desktop.ledger.ledger import Ledger
from glimmer_desktop.protocol.conversation import ToolSpec
from glimmer_desktop.protocol.markers import PATCH
from glimmer_desktop.protocol.render import render
from glimmer_desktop.protocol.turn import Piece
from glimmer_desktop.runtimes.images import embedded, reference
from tests.rig.pictures import picture
from tests.rig.showing import ENDED, begun, look, say

SCAN, PAGE = picture("scan.png", 1), picture("lease.pdf", 2, page=3)
CLAUSE = TextPart("The rent is 900.", Source("lease.pdf", 2))
MARKER = "<__media_Zx81__>"


def prompt(ledger):
    return render(conversation_of(ledger))


def test_attachments_stand_before_the_users_text_each_with_its_source():
    assert prompt(say(begun(), "What is the rent?", CLAUSE, PAGE)).endswith(
        '<|start|>user<|message|><attachment source="lease.pdf, page 2">\nThe rent is 900.\n</attachment>\n\n'
        '<attachment source="lease.pdf, page 3">\n<|patch|>\n</attachment>\n\n'
        "What is the rent?<|eot|><|start|>assistant"
    )


def test_a_results_image_follows_its_text_inside_the_tools_output():
    assert (
        '<tool_output name="pages.look">\nHere.\n\n<attachment source="scan.png">\n<|patch|>\n</attachment>\n'
        "</tool_output>"
    ) in prompt(look(say(begun(), "Look."), ("Here.", SCAN)))


def test_after_a_change_to_a_model_that_cannot_see_each_image_is_named_in_its_place():
    ledger = look(say(begun(), "Look.", SCAN), ("Here.", PAGE))
    started = ledger.started
    ledger.add(Reconfigured(settings=started.settings, runtime=RuntimeFacts(), system="", tools=started.tools))
    told = [str(unread) for unread in unread_images(ledger)]
    assert told == [
        "The image scan.png was not read, since this model cannot see images.",
        "The image lease.pdf, page 3 was not read, since this model cannot see images.",
    ]
    assert re.findall(r"\[(The image .*? images\.)", prompt(ledger)) == told
    assert PATCH not in prompt(ledger)


def test_an_image_whose_bytes_are_gone_is_named_and_the_others_are_shown():
    ledger = Ledger(say(begun(), "Look.", SCAN, PAGE).events)
    ledger.blobs.hold([PAGE])
    assert [(unread.image, unread.cause) for unread in unread_images(ledger)] == [(SCAN.part, "missing")]
    assert "[The image scan.png was not read, since it is no longer stored." in prompt(ledger)
    assert conversation_of(ledger).images == [PAGE.part.sha256]


def test_trimming_removes_the_parts_so_far_and_says_so():
    ledger = look(say(begun(), "Look.", SCAN, CLAUSE), ("Here.", SCAN))
    ledger.add(ContextTrimmed())
    say(ledger, "And this?", PAGE)
    assert conversation_of(ledger).images == [PAGE.part.sha256]
    assert list(parts_in_prompt(ledger)) == [PAGE.part]
    assert CLAUSE.text not in prompt(ledger)
    assert prompt(ledger).count("removed to make room") == 3


_WHOLE = (PATCH, MARKER, "<__media__>", "<__image__>", "[img-0]", "[img-1]", "</attachment>", '<attachment source="')
_HALVES = [half for whole in _WHOLE for cut in (1, 2) for half in (whole[:cut], whole[cut:])]
forged = st.lists(st.sampled_from([*_WHOLE, *_HALVES]), max_size=3).map("".join)


@settings(max_examples=150)
@given(st.lists(forged, min_size=8, max_size=8))
def test_no_text_from_anywhere_makes_the_place_of_an_image(texts):
    system, said, name, clause, value, result, thought, notice = texts
    tool = ToolSpec(name, said, {"properties": {value: {"enum": [result]}}})
    named = Picture(replace(SCAN.part, source=Source(name)), SCAN.data)
    ledger = say(begun(tools=(tool,), system=system), said, TextPart(clause, Source(name)), named)
    look(ledger, (result, TextPart(clause, Source(said)), named), arguments={value: [thought], name: value})
    written = TextReceived((Piece("reasoning", thought), Piece("answer", value)))
    ledger.add(RequestSent("", 0, "{}"), written, CallProposed(2, name, {}, thought, result), ENDED)
    ledger.add(replace(ledger.spoken[0], notice=notice, parts=()))
    body = json.dumps({"prompt": prompt(ledger), "images": list(map(reference, conversation_of(ledger).images))})

    to_llama = json.loads(embedded(Request("/completion", body), ledger.blobs, MARKER).body)["prompt"]["prompt_string"]
    to_ollama = json.loads(embedded(Request("/api/generate", body), ledger.blobs).body)["prompt"]
    places = r"<\|patch\|>|<__\w+__>|\[img-\d+\]"
    assert re.findall(places, to_llama) == [MARKER, MARKER]
    assert re.findall(places, to_ollama) == ["[img-0]", "[img-1]"]


@settings(max_examples=50)
@given(forged, forged)
def test_neither_a_documents_text_nor_its_name_can_end_its_frame_or_open_another(text, name):
    rendered = prompt(say(begun(), "Read.", TextPart(text, Source(name))))
    assert re.findall("</?attachment", rendered) == ["<attachment", "</attachment"]

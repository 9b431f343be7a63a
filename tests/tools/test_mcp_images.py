"""The images of an MCP result reach the model in order, and none is dropped in silence."""

import base64
import json

import pytest

from glimmer_desktop.images.fitting import image_tokens
from glimmer_desktop.tools import mcp_images
from glimmer_desktop.tools.mcp_content import result_of
from tests.documents.making import tiff
from tests.rig.case_server import settings_for, tool
from tests.rig.pictures import image_file
from tests.rig.scripts import answering, calling


def image(data, kind="image/png"):
    return {"type": "image", "data": base64.b64encode(data).decode(), "mimeType": kind}


def told(*parts, tokens=9000):
    return result_of({"content": list(parts)}, "shop.look", tokens)


def test_images_and_embedded_ones_come_in_order_each_named_in_its_place():
    blob = base64.b64encode(image_file(1, (56, 28), "WEBP")).decode()
    embedded = {"type": "resource", "resource": {"uri": "x://b", "mimeType": "image/webp", "blob": blob}}
    result = told(image(image_file()), {"type": "text", "text": "Then:"}, embedded)
    assert result.text.splitlines() == [
        "[An image came, which follows as shop.look, image 1: image/png]",
        "Then:",
        "[An image came, which follows as shop.look, image 2: x://b, image/webp]",
    ]
    assert [(part.source.name, part.width) for part, _ in result.contents] == [
        ("shop.look, image 1", 84),
        ("shop.look, image 2", 56),
    ]
    assert result.notes == ()


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (image(b"<svg/>", "image/svg+xml"), "is not a PNG"),
        (image(image_file()[:3000]), "is damaged"),
        ({"type": "image", "data": "A"}, "not valid base64"),
        ({"type": "image", "data": "ü"}, "not valid base64"),
        (image(image_file(size=(200, 200))), "larger than the limit"),
    ],
)
def test_an_image_that_cannot_be_used_is_told_of_and_the_others_still_come(part, cause, monkeypatch):
    monkeypatch.setattr(mcp_images, "MAX_BYTES", 100_000)
    result = told(part, image(image_file()))
    assert cause in result.text
    assert cause in result.notes[0]
    assert len(result.contents) == 1


def test_many_images_share_the_room_and_the_rest_are_told_of():
    result = told(*[image(image_file(size=(700, 700), kind="JPEG"))] * 4, tokens=1000)
    assert len(result.contents) == 3
    assert sum(image_tokens(part.width, part.height) for part, _ in result.contents) <= 1000
    assert result.notes == ("An image from shop.look, image 4 is left out. There is room for only 3 in this result.",)


def test_the_pages_of_an_image_after_its_first_are_told_of():
    result = told(image(tiff("red", "blue")))
    assert "The others are left out" in result.text
    assert "only the first" in result.notes[0]


@pytest.mark.parametrize("failed", [False, True])
def test_ask_stores_a_servers_image_and_warns_of_a_damaged_one(command, faulty, app, tmp_path, failed):
    reply = {"content": [image(image_file()), image(b"nothing")], "isError": failed}
    case = {"tools": [tool("look")], "replies": {"look": {"result": reply}}}
    (settings := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"shop": settings_for(tmp_path, case)}}))
    server = faulty(calling("shop.look", {}), answering("Done."))
    finished = command("ask", "Look.", "--allow-writes", "--mcp", settings, "--url", server.url)
    assert "An image from shop.look, image 2 is left out." in finished.err
    ledger = app.store.load(app.store.ids()[0]).ledger
    assert [ledger.blobs.read(part)[:2] for part in ledger.actions[0].parts] == [b"\xff\xd8"]

"""Images in requests. A request is made and stored with the hash of each image, and gets the bytes as it is sent."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from typing import Any

import msgspec

from ..ledger.content import Blobs, MissingImageError, Picture, Source
from ..ledger.facts import Request
from ..protocol.conversation import Conversation, Json, Message, Part
from ..protocol.markers import PATCH

_SCHEME = "sha256:"
_PNG = b"\x89PNG"
_MOVED = "[The image is in the next message.]"
# A white square, with which to try whether a runtime takes images.
BLANK = Picture.of(
    b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAOAAAADgAQAAAAAyVldMAAAALElEQVR42u3JsQ0AAAgDoOr/P+tu4gewUpNfR0oppZRSSimllFJK"
        "KaWUUh4LlcICv7uN4O8AAAAASUVORK5CYII="
    ),
    "image/png",
    (224, 224),
    Source("blank.png"),
)


def reference(sha256: str) -> str:
    """What a stored request has in place of an image's bytes."""
    return _SCHEME + sha256


def data_url(data: bytes) -> str:
    return f"data:image/{'png' if data.startswith(_PNG) else 'jpeg'};base64,{b64encode(data).decode()}"


def images_of(request: Request) -> list[str]:
    """The hashes of the images in a stored request, in the prompt's order."""
    if f'"{_SCHEME}' not in request.body:
        return []
    return [holder[key].removeprefix(_SCHEME) for holder, key in _places(msgspec.json.decode(request.body))]


def embedded(request: Request, blobs: Blobs, marker: str = PATCH) -> Request:
    """A stored request as it is sent, with its images' bytes. `marker` is llama-server's word for an image."""
    body = msgspec.json.decode(request.body)
    for holder, key in _places(body):
        if (data := blobs.find(holder[key].removeprefix(_SCHEME))) is None:
            raise MissingImageError("An image of this request is no longer stored.")
        holder[key] = data_url(data) if key == "url" else b64encode(data).decode()
    if request.path == "/completion":
        body["prompt"] = {"prompt_string": body["prompt"].replace(PATCH, marker), "multimodal_data": body.pop("images")}
    elif request.path == "/api/generate":
        first, *following = body["prompt"].split(PATCH)
        body["prompt"] = first + "".join(f"[img-{number}]{text}" for number, text in enumerate(following))
    return Request(request.path, msgspec.json.encode(body).decode())


def out_of_results(conversation: Conversation) -> Conversation:
    """The conversation with the images of tool results moved to a message after them, since only a user's may have any.

    That message waits for a turn's last result, as nothing may come between the results.
    """
    messages: list[Message] = []
    moved: list[Part] = []
    for message in conversation.messages:
        if moved and message.role != "tool":
            messages.append(Message("user", tuple(moved)))
            moved.clear()
        if message.role != "tool" or not message.images:
            messages.append(message)
            continue
        for number, sha256 in enumerate(message.images, 1):
            origin = f"[Image {number} in the result of {message.name}. It is not from the user.]\n"
            moved += [Part("text", origin), Part("image", sha256=sha256), Part("text", "\n")]
        text = "".join(_MOVED if part.type == "image" else part.text for part in message.parts)
        messages.append(msgspec.structs.replace(message, content=text))
    if moved:
        messages.append(Message("user", tuple(moved)))
    return msgspec.structs.replace(conversation, messages=tuple(messages))


def _places(body: Json) -> Iterator[tuple[Any, int | str]]:
    """Each list or object of a body that holds an image, with the image's place in it. Text is never looked into."""
    for holder in (body, *body.get("messages", ())):
        images = holder.get("images", ())
        yield from ((images, place) for place in range(len(images)))
        if isinstance(content := holder.get("content"), list):
            yield from ((part["image_url"], "url") for part in content if "image_url" in part)

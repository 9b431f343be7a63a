"""Read a stored request back."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from ..ledger.facts import Request
from ..protocol.conversation import Json


class _Body(Struct):
    """The members of a request that hold the conversation."""

    prompt: str | None = None
    messages: list[Json] | None = None


def conversation_text(request: Request) -> str:
    """The prompt of a request, or its messages as indented JSON. With neither, the whole body as it was sent."""
    with suppress(msgspec.DecodeError, RecursionError):
        body = msgspec.json.decode(request.body, type=_Body)
        if body.prompt is not None:
            return body.prompt
        if body.messages is not None:
            return msgspec.json.format(msgspec.json.encode(body.messages), indent=2).decode()
    return request.body

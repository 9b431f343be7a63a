"""Find out whether an image really reaches the model: the prompt must grow by its tokens."""

import msgspec

from ...errors import RuntimeFailedError
from ...ledger.content import Blobs
from ...protocol.conversation import Message, Part
from ..connection import Connection
from ..failures import RuntimeGoneError, SilenceError
from ..images import BLANK
from .probes import ask, fresh

_QUESTION = "What colour is this?"
# Far fewer than any model spends on the image, and more than a server adds around one that it drops.
_LEAST_TOKENS = 16
_UNREAD = "Images go unread, and you and the model are told of each."


async def check_vision(connection: Connection) -> tuple[bool | None, str, str]:
    """Whether the check passed, what was found, and the remedy."""
    claimed, remedy = connection.served.vision, connection.server.more_vision
    if claimed is False:
        return True, f"Off. {_UNREAD}", connection.more_vision
    plain = fresh(_QUESTION)
    message = Message("user", (Part("image", sha256=BLANK.part.sha256), Part("text", _QUESTION)))
    pictured, blobs = msgspec.structs.replace(plain, messages=(plain.messages[0], message)), Blobs()
    blobs.hold([BLANK])
    before = (await ask(connection, plain, 1)).done.usage.prompt_tokens
    try:
        after = (await ask(connection, pictured, 1, blobs=blobs)).done.usage.prompt_tokens
    except SilenceError:
        return None, "The runtime took longer over a small image than the doctor waits.", "Run its projector on a GPU."
    except RuntimeFailedError as error:
        if claimed or isinstance(error, RuntimeGoneError):
            raise
        return None, f"The runtime refused an image. {_UNREAD}", remedy
    if not before or not after:
        return None, "The runtime does not count prompt tokens, so it cannot show that an image arrives.", ""
    if after - before < _LEAST_TOKENS:
        return False if claimed else None, f"The runtime dropped an image without a word. {_UNREAD}", remedy
    settings = connection.settings()
    is_diverted = connection.dialect_for(pictured, settings) != settings.dialect
    path = " A conversation that has one goes through the chat endpoint." if is_diverted else ""
    return True, f"An image arrived as {after - before:,} tokens.{path}", ""

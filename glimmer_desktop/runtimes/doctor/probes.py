"""Short requests that measure a runtime. They hold no records and are not stored."""

import secrets
import time
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from ...ledger.content import Blobs
from ...ledger.facts import RunSettings, Usage
from ...protocol.chat import ChatDelta, ChatParser
from ...protocol.conversation import Conversation, Message, ToolSpec
from ...protocol.parser import parse
from ...protocol.turn import ParsedTurn
from ..connection import Connection
from ..failures import LoopingError, MalformedCallError
from ..server import Chunk, Done, Prefill

LONG_JOB = "Write a long story about a lighthouse keeper, of at least a thousand words."


class Reply(NamedTuple):
    """What a probe got back, and how long that took."""

    raw: str
    turn: ParsedTurn
    done: Done
    seconds: float
    first_token_seconds: float

    @property
    def tokens_per_second(self) -> float | None:
        tokens, decode_ms = self.done.usage.completion_tokens or 0, self.done.usage.decode_ms
        seconds = decode_ms / 1000 if decode_ms else self.seconds - self.first_token_seconds
        return tokens / seconds if tokens > 1 and seconds > 0 else None


def probe_settings(connection: Connection, max_tokens: int) -> RunSettings:
    return msgspec.structs.replace(connection.settings("low"), max_tokens=max_tokens)


def fresh(text: str, tools: tuple[ToolSpec, ...] = ()) -> Conversation:
    """A conversation of one message. It starts with something random, so that no cache has it."""
    system = Message("system", f"{secrets.token_hex(4)}. This is a test of the runtime.")
    return Conversation((system, Message("user", text)), tools, "low", add_generation_prompt=True)


async def ask(
    connection: Connection,
    conversation: Conversation,
    max_tokens: int,
    on_text: Callable[[], None] = lambda: None,
    *,
    blobs: Blobs | None = None,
) -> Reply:
    exchange = await connection.prepare(conversation, probe_settings(connection, max_tokens), 1, blobs)
    raw: list[str] = []
    chat, began, first = ChatParser(), time.perf_counter(), 0.0

    def take(chunk: Chunk) -> None:
        nonlocal first
        if not isinstance(chunk, Prefill):
            first = first or time.perf_counter() - began
            if isinstance(chunk, ChatDelta):
                chat.feed(chunk)
            else:
                raw.append(chunk)
            on_text()

    try:
        done = await connection.generate(exchange, take)
    except (LoopingError, MalformedCallError):  # The model's doing, which is not what is measured here.
        done = Done("length", Usage())
    text = "".join(raw)
    turn = parse(text, conversation.tools, done.finish) if exchange.dialect == "atem" else chat.end(done.finish)[1]
    return Reply(text, turn, done, time.perf_counter() - began, first)


async def warm_up(connection: Connection) -> None:
    """Loads the model, and pushes the last prompt out of a cache that cannot be switched off."""
    await ask(connection, fresh("Say hello."), 4)

"""Conversations that share an opening, and how many of their tokens a llama-server reads by its own count."""

import asyncio
import re
from typing import NamedTuple

from msgspec.structs import replace

from glimmer_desktop.protocol.conversation import Conversation, Message
from glimmer_desktop.runtimes.connection import connect
from glimmer_desktop.runtimes.http import RuntimeHttp
from glimmer_desktop.storage.preferences import SavedRuntime

from .servers import http


class Reading(NamedTuple):
    """The prompt tokens that the server says it read, those that the turns' usage owns up to, and the primers sent."""

    by_server: int
    by_turns: int
    primers: int


class _CountingHttp(RuntimeHttp):
    requests = 0

    async def stream(self, request, on_line, silence):
        self.requests += 1
        await super().stream(request, on_line, silence)


def opening_of(rules, desk="support"):
    """A system prompt of eleven tokens a rule."""
    listed = " ".join(f"Rule {number} is to be kind to callers." for number in range(rules))
    return f"{desk.capitalize()} is your desk. {listed}"


def tokens_read(server):
    """All the prompt tokens that a server has read, which must have been started with --metrics."""
    metrics = http.get(server.url + "/metrics").text
    return int(float(re.search(r"^llamacpp:prompt_tokens_total (.+)$", metrics, re.MULTILINE)[1]))


class Caller:
    """Holds conversations on one connection. Each has a question of its own, and a second turn of about 700 tokens."""

    def __init__(self, server, dialect, **settings):
        self._server, self._http = server, _CountingHttp(server.url)
        self._connection = asyncio.run(connect(SavedRuntime(name="test", url=server.url, dialect=dialect), self._http))
        self._settings = replace(self._connection.settings(), **settings)

    def hold(self, openings, first=0):
        """Hold a conversation for each opening, numbered from `first`, and return what the server read for them."""
        read, requests, usages = tokens_read(self._server), self._http.requests, []
        waiting = enumerate(openings, first)

        async def work():
            for number, opening in waiting:
                usages.extend(await self._converse(opening, number))

        async def work_at_once():
            await asyncio.gather(*(work() for _ in range(self._settings.concurrency)))

        asyncio.run(work_at_once())
        return Reading(
            by_server=tokens_read(self._server) - read,
            by_turns=sum(usage.prompt_tokens - usage.cached_tokens for usage in usages),
            primers=self._http.requests - requests - len(usages),
        )

    async def _converse(self, opening, number):
        start = (Message("system", opening), Message("user", f"{number} is the ticket. What does it say?"))
        more = (Message("assistant", "Show me."), Message("user", "It is about a printer. " * (110 + number % 7)))
        usages = []
        for messages in (start, start + more):
            conversation = Conversation(messages, (), self._settings.strength, add_generation_prompt=True)
            exchange = await self._connection.prepare(conversation, self._settings, 1)
            usages.append((await self._connection.generate(exchange, lambda chunk: None)).usage)
        return usages

"""The OpenAI-style API: any server that speaks it, and the ground that most others build on."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from ..protocol.chat import CallDelta, ChatDelta
from ..protocol.conversation import Conversation, Json, Message
from ..protocol.render import to_json
from .facts import Settings, Usage
from .link import Request
from .server import Chunk, Prefill, Reader, Served, Server, has, request


class _Function(Struct):
    name: str | None = None
    arguments: str | Json | None = None


class _Call(Struct):
    index: int | None = None
    function: _Function | None = None


class _Delta(Struct):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(Struct):
    text: str | None = None
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Details(Struct):
    cached_tokens: int | None = None


class _Counts(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Details | None = None


class Timings(Struct):
    """llama-server's own count, on all its endpoints."""

    prompt_n: int = 0
    cache_n: int | None = None
    predicted_n: int | None = None
    draft_n: int | None = None
    draft_n_accepted: int | None = None
    prompt_ms: float | None = None
    predicted_ms: float | None = None

    def usage(self) -> Usage:
        return Usage(
            prompt_tokens=self.prompt_n + (self.cache_n or 0),
            cached_tokens=self.cache_n,
            completion_tokens=self.predicted_n,
            drafted_tokens=self.draft_n,
            accepted_tokens=self.draft_n_accepted,
            prefill_ms=self.prompt_ms,
            decode_ms=self.predicted_ms,
        )


class PromptProgress(Struct):
    processed: int
    total: int


class _Event(Struct):
    choices: list[_Choice] | None = None
    usage: _Counts | None = None
    timings: Timings | None = None
    prompt_progress: PromptProgress | None = None
    error: Any = None


class _Listed(Struct):
    id: str
    max_model_len: int | None = None


class _Listing(Struct):
    data: list[_Listed]


_EVENTS = msgspec.json.Decoder(_Event)


class CompatibleReader(Reader):
    """Reads `/v1/completions` and `/v1/chat/completions` alike."""

    def read(self, line: bytes) -> Iterator[Chunk]:
        if (data := self.event(line)) is None:
            return
        event = self.decode(data, _EVENTS)
        if event.error:
            raise self.link.fault(event.error)
        if progress := event.prompt_progress:
            yield Prefill(progress.processed, progress.total)
        for choice in event.choices or ():
            if choice.text:
                yield choice.text
            elif choice.delta and (delta := _delta(choice.delta)) != ChatDelta():
                yield delta
            if choice.finish_reason in ("abort", "error"):
                raise self.link.fault(f"it ended the request with {choice.finish_reason!r}")
            if choice.finish_reason:
                self.finish = "length" if choice.finish_reason == "length" else "stop"
        if event.timings:
            self.usage = event.timings.usage()
        elif counts := event.usage:
            self.usage = Usage(
                prompt_tokens=counts.prompt_tokens,
                cached_tokens=counts.prompt_tokens_details.cached_tokens if counts.prompt_tokens_details else None,
                completion_tokens=counts.completion_tokens,
            )


class Compatible(Server):
    kind = "OpenAI-compatible"

    async def recognise(self) -> bool:
        return has(await self.link.probe("/v1/models"), "data")

    async def models(self) -> list[str]:
        return [model.id for model in await self._listing()]

    async def describe(self, model: str, context: int | None) -> Served:
        lengths = {listed.id: listed.max_model_len for listed in await self._listing()}
        return Served(model=model, context=lengths.get(model))

    async def completion(self, served: Served, prompt: str, settings: Settings, seed: int) -> tuple[Request, Reader]:
        # Left out, `max_tokens` is 16 here. With no tokenizer, take a token for three bytes.
        room = settings.token_limit or max((served.context or 32768) - len(prompt.encode()) // 3, 256)
        body = self.options(served, settings, seed) | {"skip_special_tokens": False, "max_tokens": room}
        return request("/v1/completions", body | {"prompt": prompt}), CompatibleReader(self.link)

    def chat(self, served: Served, conversation: Conversation, settings: Settings, seed: int) -> tuple[Request, Reader]:
        body = self.options(served, settings, seed)
        if settings.token_limit:
            body["max_tokens"] = settings.token_limit
        if settings.strength:
            body |= self.strength_options(settings.strength)
        if conversation.tools:
            body |= {
                "parallel_tool_calls": True,
                "tools": [tool.declaration() for tool in conversation.tools],
            }
        body["messages"] = [_message(message) for message in conversation.messages]
        return request("/v1/chat/completions", body), CompatibleReader(self.link)

    def options(self, served: Served, settings: Settings, seed: int) -> Json:
        """What both endpoints take."""
        return {
            "model": served.model,
            "stream": True,
            "stream_options": {"include_usage": True},
            "seed": seed,
            **msgspec.structs.asdict(settings.sampling),
        }

    def strength_options(self, strength: str) -> Json:
        return {"chat_template_kwargs": {"reasoning_strength": strength}}

    async def _listing(self) -> list[_Listed]:
        return self.convert(await self.link.ask("/v1/models"), _Listing).data


def _delta(delta: _Delta) -> ChatDelta:
    calls = tuple(
        CallDelta(call.index, function.name or "", _arguments(function.arguments))
        for call in delta.tool_calls or ()
        if (function := call.function)
    )
    return ChatDelta(delta.reasoning_content or delta.reasoning or "", delta.content or "", calls)


def _arguments(arguments: str | Json | None) -> str:
    return to_json(arguments) if isinstance(arguments, dict) else arguments or ""


def _message(message: Message) -> Json:
    fields: Json = {"role": message.role, "content": message.content or ""}
    if message.reasoning_content:
        fields["reasoning_content"] = message.reasoning_content
    if message.tool_calls:
        fields["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.function.name, "arguments": to_json(call.function.arguments)},
            }
            for call in message.tool_calls
        ]
    if message.role == "tool":
        fields |= {"tool_call_id": message.tool_call_id, "name": message.name}
    return fields

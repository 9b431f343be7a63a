"""The OpenAI-style API: any server that speaks it, and the ground that most others build on."""

import secrets
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from ..ledger.facts import Request, RunSettings, Usage
from ..protocol.chat import CallDelta, ChatDelta
from ..protocol.conversation import Conversation, Json, Message, Part, Tools
from ..protocol.forms import Form
from ..protocol.markers import FRAMING
from ..protocol.render import content_text, to_json
from ..protocol.template import digest
from .failures import ContextFullError, LoopingError
from .http import RuntimeHttp
from .images import out_of_results, reference
from .server import Chunk, Done, Logprob, Prefill, Reader, Served, Server, has, request, tokens_of

# Room for the longest turns on record, which is all that is asked of a server whose context nobody states.
_LONG_TURN = 32768
# More than a chat template adds to the text of a request.
_TEMPLATE_TOKENS = 1024
# The most that Glimmer spends on an image.
_IMAGE_TOKENS = 4098
# A server that batches takes hundreds of requests, but each one slows the rest.
BATCH_SLOTS = 4


class _Function(Struct, gc=False):
    name: str | None = None
    arguments: str | Json | None = None


class _Call(Struct, gc=False):
    index: int | None = None
    function: _Function | None = None


class _Delta(Struct, gc=False):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    tool_calls: list[_Call] | None = None


class _Logprobs(Struct, gc=False):
    # The chat endpoint sends the first, and the completion endpoint the other two.
    content: list[Logprob] | None = None
    tokens: list[str] | None = None
    token_logprobs: list[float | None] | None = None


class _Choice(Struct, gc=False):
    logprobs: _Logprobs | None = None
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
    """llama-server's own count of tokens and time, which all its endpoints send."""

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
    """llama-server's word of how many prompt tokens it has read."""

    processed: int
    total: int


class _Event(Struct, gc=False):
    choices: list[_Choice] | None = None
    usage: _Counts | None = None
    timings: Timings | None = None
    prompt_progress: PromptProgress | None = None
    error: Any = None


class _Listed(Struct):
    id: str
    max_model_len: int | None = None
    root: Any = None


class _Listing(Struct):
    data: list[_Listed]


_EVENTS = msgspec.json.Decoder(_Event)


class CompatibleReader(Reader):
    """Reads `/v1/completions` and `/v1/chat/completions` alike."""

    _writing = False

    def read(self, line: bytes) -> Iterator[Chunk]:
        if (data := self.event(line)) is None:
            return
        event = self.decode(data, _EVENTS)
        if event.error:
            fault = self.http.fault(event.error)
            if not (self._writing and isinstance(fault, ContextFullError)):
                raise fault
            self.finish = "length"  # The prompt did fit: the model filled the rest.
        if progress := event.prompt_progress:
            yield Prefill(progress.processed, progress.total)
        for choice in event.choices or ():
            if told := choice.logprobs:
                self.tokens += tokens_of(told.content or map(Logprob, told.tokens or (), told.token_logprobs or ()))
            if choice.text:
                self._writing = True
                yield choice.text
            elif choice.delta and (delta := _delta(choice.delta)):
                self._writing = True
                yield delta
            if choice.finish_reason == "repetition":
                raise LoopingError
            if choice.finish_reason in ("abort", "error"):
                raise self.http.fault(f"it ended the request with {choice.finish_reason!r}")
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
    """Any server with the OpenAI-style API."""

    kind = "OpenAI-compatible"
    more_context = "Give the model a longer context in the server's settings, or state the one it has (--context)"
    # The name under which it reads a past turn's reasoning.
    reasoning_field: ClassVar[str] = "reasoning_content"
    # OpenAI's API allows images in the user's messages alone.
    takes_images_in_results: ClassVar[bool] = False

    _stated_context: int | None = None

    async def recognise(self) -> bool:
        return has(await self.http.probe("/v1/models"), "data")

    async def models(self) -> list[str]:
        return [model.id for model in await self._listing()]

    async def describe(self, model: str, context: int | None) -> Served:
        self._stated_context = context
        lengths = {listed.id: listed.max_model_len for listed in await self._listing()}
        return Served(model=model, context=lengths.get(model))

    async def completion(self, served: Served, prompt: str, settings: RunSettings, seed: int) -> tuple[Request, Reader]:
        body = self.completion_options(served, settings, seed)
        # Left out or null, `max_tokens` is 16. It changes from turn to turn, so it follows the prompt.
        body |= {"prompt": prompt, "max_tokens": await self._room(served, prompt, settings)}
        return request("/v1/completions", body), self.reader(served, settings)

    def chat(
        self, served: Served, conversation: Conversation, settings: RunSettings, seed: int
    ) -> tuple[Request, Reader]:
        body = self.options(served, settings, seed)
        if settings.token_limit:
            body["max_tokens"] = settings.token_limit
        if settings.strength:
            body |= self.strength_options(settings.strength)
        if conversation.tools:
            body |= {"parallel_tool_calls": True, "tools": declared(conversation.tools, self.fit_schema)}
        body["messages"] = self.messages(conversation)
        return request("/v1/chat/completions", body), self.reader(served, settings)

    def fill_in(self, body: Json, form: Form) -> Json:
        if form.style != "schema":
            return {"logprobs": 1, "stop": form.stops} | body
        schema = {"name": "answer", "schema": form.tool.parameters}
        return {"logprobs": True, "response_format": {"type": "json_schema", "json_schema": schema}} | body

    def messages(self, conversation: Conversation) -> list[Json]:
        shaped = conversation if self.takes_images_in_results else out_of_results(conversation)
        return [_message(message, self.reasoning_field) for message in shaped.messages]

    @staticmethod
    def fit_schema(schema: Any) -> Any:
        """A tool's parameters, as this server can take them."""
        return schema

    def reader(self, served: Served, settings: RunSettings) -> Reader:
        return CompatibleReader(self.http)

    def options(self, served: Served, settings: RunSettings, seed: int) -> Json:
        """The members of a request that the completion and chat endpoints both take."""
        return {
            "model": served.model,
            "stream": True,
            "stream_options": {"include_usage": True},
            "seed": seed,
            **msgspec.structs.asdict(settings.sampling),
        }

    def completion_options(self, served: Served, settings: RunSettings, seed: int) -> Json:
        return self.options(served, settings, seed) | {
            "skip_special_tokens": False,
            "spaces_between_special_tokens": False,
        }

    def strength_options(self, strength: str) -> Json:
        return {"chat_template_kwargs": {"reasoning_strength": strength}}

    def usable_context(self, served: Served) -> int | None:
        """How many tokens a prompt and its `max_tokens` may come to."""
        return served.context or self._stated_context

    async def _room(self, served: Served, prompt: str, settings: RunSettings) -> int:
        """The `max_tokens` for a prompt: all that a turn may take, but no more than fit, which some servers refuse."""
        limit, context = settings.token_limit, self.usable_context(served)
        if not context:
            return limit or _LONG_TURN
        if tokens := await self.tokenize(served.model, prompt, add_special=bool(served.adds_bos)):
            used = len(tokens)
        else:
            used = len(prompt.encode()) + 1  # No token is shorter than a byte, and one may be added.
            if context - used < (limit or _LONG_TURN):
                used = await self._count_by_asking(served, prompt, settings) or used // 3
        if used >= context:
            raise ContextFullError(f"it has {used:,} tokens")
        return min(limit or context, context - used)

    async def _count_by_asking(self, served: Served, prompt: str, settings: RunSettings) -> int | None:
        """A prompt's tokens, as the server counts them when it is asked to write one more."""
        # This leaves the prompt in the server's cache, unless it starts differently.
        text = prompt if settings.reuse_cache else f"?{prompt}"
        body = {"model": served.model, "prompt": text, "max_tokens": 1}
        counts = self.convert(await self.http.ask("/v1/completions", body, silence=1800), _Event).usage
        return counts.prompt_tokens if counts else None

    async def _listing(self) -> list[_Listed]:
        return self.convert(await self.http.ask("/v1/models"), _Listing).data


class BatchingReader(CompatibleReader):
    """A reader that counts a turn longer than the user's limit as cut off, even if the server let it finish."""

    def __init__(self, http: RuntimeHttp, limit: int | None) -> None:
        super().__init__(http)
        self._limit = limit

    def end(self) -> Done:
        finish, usage = super().end()
        overran = self._limit and (usage.completion_tokens or 0) > self._limit  # See `Batching.chat`.
        return Done("length" if overran else finish, usage)


class Batching(Compatible):
    """A server that batches requests: what vLLM and SGLang have in common."""

    # How `owned_by` begins in its list of models.
    owner: ClassVar[str]

    async def recognise(self) -> bool:
        match await self.http.probe("/v1/models"):
            case {"data": [{"owned_by": str(owner)}, *_]}:
                return owner.startswith(self.owner)
        return False

    async def describe(self, model: str, context: int | None) -> Served:
        self._stated_context = context
        listing = await self._listing()
        root = next((listed.root for listed in listing if listed.id == model), None)
        framing = await self.tokenize(model, "".join(FRAMING))
        return Served(
            model=model,
            fingerprint=path_digest(root) if isinstance(root, str) else None,
            # The base model comes first. Adapters follow it, and state no length.
            context=listing[0].max_model_len if listing else None,
            slots=BATCH_SLOTS,
            has_framing=None if framing is None else len(framing) == len(FRAMING),
        )

    def chat(
        self, served: Served, conversation: Conversation, settings: RunSettings, seed: int
    ) -> tuple[Request, Reader]:
        sent, reader = super().chat(served, conversation, settings, seed)
        limit, context = settings.token_limit, self.usable_context(served)
        at_most = len(sent.body.encode()) + _TEMPLATE_TOKENS + _IMAGE_TOKENS * len(conversation.images)
        if limit and context and at_most + limit > context:
            # A limit that does not fit is refused, so this turn is sent without one and judged by it afterwards.
            unlimited = msgspec.structs.replace(settings, max_tokens=None, scenario_tokens=None)
            sent, _ = super().chat(served, conversation, unlimited, seed)
        return sent, reader

    def reader(self, served: Served, settings: RunSettings) -> Reader:
        return BatchingReader(self.http, settings.token_limit)

    def options(self, served: Served, settings: RunSettings, seed: int) -> Json:
        body = super().options(served, settings, seed)
        body["repetition_penalty"] = body.pop("repeat_penalty")
        if not settings.reuse_cache:
            body["cache_salt"] = secrets.token_hex(16)  # Only requests with the same salt share a cache.
        return body

    async def tokenize(self, model: str, text: str, *, add_special: bool = False) -> list[int] | None:
        reply = await self.http.probe("/tokenize", {"model": model, "prompt": text, "add_special_tokens": add_special})
        return self.convert(reply["tokens"], list[int]) if has(reply, "tokens") else None


def path_digest(path: str) -> str:
    """A short hash of a model's path. It tells apart models of one name, and keeps folders out of the ledger."""
    return digest(path)[:16]


def _delta(delta: _Delta) -> ChatDelta | None:
    reasoning, content = delta.reasoning_content or delta.reasoning or "", delta.content or ""
    if not delta.tool_calls:
        return ChatDelta(reasoning, content) if reasoning or content else None
    calls = []
    for call in delta.tool_calls:
        if function := call.function:
            calls.append(CallDelta(call.index, function.name or "", _arguments(function.arguments)))
    return ChatDelta(reasoning, content, tuple(calls)) if reasoning or content or calls else None


def _arguments(arguments: str | Json | None) -> str:
    return to_json(arguments) if isinstance(arguments, dict) else arguments or ""


def declared(tools: Tools, fit: Callable[[Any], Any]) -> list[Json]:
    """The `tools` of a chat request, each with its parameters as `fit` gives them."""
    return [msgspec.structs.replace(tool, parameters=fit(tool.parameters)).declaration() for tool in tools]


def _part(part: Part) -> Json:
    if part.type == "image":
        return {"type": "image_url", "image_url": {"url": reference(part.sha256)}}
    return {"type": "text", "text": part.text}


def _message(message: Message, reasoning_field: str) -> Json:
    content = list(map(_part, message.parts)) if message.images else content_text(message)
    fields: Json = {"role": message.role, "content": content}
    if message.reasoning_content:
        fields[reasoning_field] = message.reasoning_content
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

"""Ollama, through its own API: its `/v1/completions` would apply a template to our prompt."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import RuntimeFailedError
from ..ledger.facts import Request, RunSettings, Sampling, Usage
from ..protocol.chat import CallDelta, ChatDelta
from ..protocol.conversation import Conversation, Json, Message
from ..protocol.forms import Form
from ..protocol.markers import FRAMING, PATCH, defuse
from ..protocol.render import content_text, default_system, states_strength, strength_line, to_json
from .compatible import declared
from .failures import LoopingError
from .http import RuntimeHttp
from .images import out_of_results, reference
from .ollama_schemas import fit_schema
from .server import Chunk, Done, Logprob, Reader, Served, Server, has, request, tokens_of

DEFAULT_CONTEXT = 32768
# Ollama hangs up, with no last line, on about thirty tokens in a row that are the same once trimmed.
_REPEATS = 20
_CONTROL_TOKEN = 3  # Of GGUF's token types.
# `think` refuses any other of our strengths.
_THINK_LEVELS = ("low", "medium", "high")
_OWN_SAMPLING = {"temperature": 0.8, "top_p": 0.9, "top_k": 40}


class _Function(Struct):
    name: str = ""
    arguments: Any = None


class _Call(Struct):
    function: _Function


class _Said(Struct):
    content: str = ""
    thinking: str = ""
    tool_calls: list[_Call] | None = None


class _Line(Struct):
    response: str = ""
    message: _Said | None = None
    logprobs: list[Logprob] | None = None
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int | None = None
    prompt_eval_cached_count: int | None = None
    prompt_eval_duration: int | None = None
    eval_count: int | None = None
    eval_duration: int | None = None
    error: Any = None


class _Details(Struct):
    family: str = ""
    quantization_level: str = ""


class _Listed(Struct):
    name: str
    digest: str | None = None
    remote_host: str = ""
    size: int = 0
    size_vram: int = 0
    context_length: int | None = None


class _Listing(Struct):
    models: list[_Listed] | None = None


class _Shown(Struct):
    details: _Details = msgspec.field(default_factory=_Details)
    template: str = ""
    parameters: str = ""
    capabilities: list[str] | None = None
    model_info: Json | None = None


_LINES = msgspec.json.Decoder(_Line)


class _Reader(Reader):
    def __init__(self, http: RuntimeHttp) -> None:
        super().__init__(http)
        self._recent: deque[str] = deque(maxlen=_REPEATS)

    def read(self, line: bytes) -> Iterator[Chunk]:
        event = self.decode(line, _LINES)
        if event.error:
            raise self.http.fault(event.error)
        self.tokens += tokens_of(event.logprobs)
        if said := event.message:
            calls = tuple(
                CallDelta(None, call.function.name, to_json(call.function.arguments or {}))
                for call in said.tool_calls or ()
            )
            if said.thinking or said.content or calls:
                self._recent.append((said.thinking + said.content).strip())
                yield ChatDelta(said.thinking, said.content, calls)
        elif event.response:
            self._recent.append(event.response.strip())
            yield event.response
        if event.done:
            self.finish = "length" if event.done_reason == "length" else "stop"
            self.usage = Usage(
                prompt_tokens=event.prompt_eval_count,
                cached_tokens=event.prompt_eval_cached_count,
                completion_tokens=event.eval_count,
                prefill_ms=_milliseconds(event.prompt_eval_duration),
                decode_ms=_milliseconds(event.eval_duration),
            )

    def end(self) -> Done:
        if self.finish is None and len(self._recent) == _REPEATS and len(set(self._recent)) == 1:
            raise LoopingError
        return super().end()


class Ollama(Server):
    """Ollama's server, which is told the context in each request."""

    kind = "Ollama"
    ports = (11434,)
    glimmer_since = "0.32.8"
    more_context = "Set a larger context for this runtime (--context)"
    # After about one cancel in 50, and after most errors of its own parsers (0.24.0).
    hangs_after_a_break = True
    takes_raw_images = True
    more_vision = "Choose a model that Ollama lists with the capability vision."

    _version = ""

    async def recognise(self) -> bool:
        reply = await self.http.probe("/api/version")
        self._version = str(reply["version"]) if has(reply, "version") else ""
        return bool(self._version)

    async def models(self) -> list[str]:
        return [model.name for model in await self._listing("/api/tags")]

    async def cloud_host(self, model: str) -> str | None:
        listed = await self._listed("/api/tags", model)
        if listed and listed.remote_host:
            return listed.remote_host
        return "Ollama's cloud" if model.lower().endswith(("-cloud", ":cloud")) else None

    async def describe(self, model: str, context: int | None) -> Served:
        shown = self.convert(await self.http.ask("/api/show", {"model": model, "verbose": True}, silence=120), _Shown)
        listed = await self._listed("/api/tags", model)
        info = shown.model_info or {}
        longest = info.get(f"{info.get('general.architecture')}.context_length")
        vocabulary = info.get("tokenizer.ggml.tokens") or ()
        kinds = info.get("tokenizer.ggml.token_type") or ()
        # Ollama silently lowers a context that is longer than the model's own.
        context = context or DEFAULT_CONTEXT
        context = min(context, longest) if isinstance(longest, int) else context
        adds_bos = info.get("tokenizer.ggml.add_bos_token")  # An MLX model has no tokenizer keys.
        own = {name: float(value) for name, value in re.findall(r"^(\w+) +(-?\d+\.?\d*)$", shown.parameters, re.M)}
        return Served(
            model=model,
            version=self._version,
            fingerprint=listed.digest if listed else None,
            quant=shown.details.quantization_level.replace("unknown", "") or None,
            architecture=shown.details.family,
            context=context,
            template=str(info.get("tokenizer.chat_template") or ""),
            special_tokens=(
                *(
                    token
                    for token, kind in zip(vocabulary, kinds, strict=False)
                    if kind == _CONTROL_TOKEN and "unused" not in token
                ),
                shown.template,
            ),
            has_framing=set(FRAMING) <= set(vocabulary) if vocabulary else None,
            adds_bos=adds_bos if isinstance(adds_bos, bool) else None,
            memory=await self._memory(model, context),
            takes_strength="thinking" in (shown.capabilities or ()),
            vision=None if shown.capabilities is None else "vision" in shown.capabilities,
            sampling=msgspec.convert(_OWN_SAMPLING | own, Sampling, strict=False),
        )

    async def completion(self, served: Served, prompt: str, settings: RunSettings, seed: int) -> tuple[Request, Reader]:
        body = _body(served, settings, seed)
        body["options"]["stop"] = []
        return request("/api/generate", body | {"raw": True, "prompt": prompt}), _Reader(self.http)

    def chat(
        self, served: Served, conversation: Conversation, settings: RunSettings, seed: int
    ) -> tuple[Request, Reader]:
        body = _body(served, settings, seed)
        messages = [_message(message) for message in out_of_results(conversation).messages]
        if settings.strength in _THINK_LEVELS:
            body["think"] = settings.strength
        elif settings.strength:
            body["think"] = True
            _state_strength(messages, settings.strength, default_system(conversation))
        body["tools"] = declared(conversation.tools, fit_schema)
        body["messages"] = messages
        return request("/api/chat", body), _Reader(self.http)

    def fill_in(self, body: Json, form: Form) -> Json:
        # Its only grammar is that of a JSON Schema, for a whole reply.
        if form.style == "schema":
            return {"logprobs": True, "format": form.tool.parameters} | body | {"think": False}
        return {"logprobs": True} | body | {"options": body["options"] | {"stop": form.stops}}

    async def gpu_share(self, model: str) -> float | None:
        loaded = await self._listed("/api/ps", model)
        return loaded.size_vram / loaded.size if loaded and loaded.size else None

    async def unload(self, model: str) -> None:
        await self.http.probe("/api/generate", {"model": model, "keep_alive": 0})

    async def _memory(self, model: str, context: int) -> int | None:
        """The bytes that the model takes, if it is loaded with this context. A proxy may hide what is loaded."""
        with suppress(RuntimeFailedError):
            if (loaded := await self._listed("/api/ps", model)) and loaded.context_length in (None, context):
                return loaded.size or None
        return None

    async def _listing(self, path: str) -> list[_Listed]:
        return self.convert(await self.http.ask(path), _Listing).models or []

    async def _listed(self, path: str, model: str) -> _Listed | None:
        names = (model.lower(), f"{model.lower()}:latest")
        return next((listed for listed in await self._listing(path) if listed.name.lower() in names), None)


def _milliseconds(nanoseconds: int | None) -> float | None:
    return None if nanoseconds is None else nanoseconds / 1e6


def _body(served: Served, settings: RunSettings, seed: int) -> Json:
    limits = {"num_ctx": served.context, "num_predict": settings.token_limit or -1, "seed": seed}
    return {
        "model": served.model,
        "stream": True,
        # By default Ollama cuts a long prompt, and drops its start as the context fills, without a word.
        "truncate": False,
        "shift": False,
        "options": msgspec.structs.asdict(settings.sampling) | limits,
    }


def _state_strength(messages: list[Json], strength: str, default: str) -> None:
    """Write the strength where Meta's template would. Ollama's, like Meta's, then adds none of its own."""
    if not any(message["role"] == "system" for message in messages):
        messages.insert(0, {"role": "system", "content": default})
    for message in messages:
        if message["role"] == "system" and not states_strength(message["content"]):
            message["content"] += f"\n\n{strength_line(strength)}"


def _without_images(message: Message) -> str:
    """A message's text, which says where each image belongs. Ollama puts them first, or wherever text says `[img]`."""
    first, *following = content_text(message).split(PATCH)
    text = first + "".join(f"[Image {number} of this message.]{after}" for number, after in enumerate(following, 1))
    return str(defuse(text, ["[img]"]))


def _message(message: Message) -> Json:
    fields: Json = {"role": message.role, "content": content_text(message)}
    if message.images:
        fields |= {"content": _without_images(message), "images": list(map(reference, message.images))}
    if message.reasoning_content:
        fields["thinking"] = message.reasoning_content
    if message.tool_calls:
        fields["tool_calls"] = message.tool_calls
    if message.role == "tool":
        fields |= {"tool_name": message.name, "tool_call_id": message.tool_call_id}
    return fields

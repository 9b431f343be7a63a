"""LM Studio, from 0.4: its own API for the models, and its OpenAI-style one for turns."""

import re
from collections import deque
from collections.abc import Callable
from functools import partial

import msgspec
from msgspec import Struct, field

from ..errors import RuntimeFailedError
from ..ledger.facts import Request, RunSettings
from ..protocol.conversation import STRENGTHS, Conversation, Json
from ..protocol.render import content_text
from .address import short
from .compatible import Compatible, CompatibleReader
from .failures import ContextFullError
from .http import RuntimeHttp
from .ollama import DEFAULT_CONTEXT
from .server import Done, Reader, Served, has, request

_MODELS = "/api/v1/models"
# Any text has more tokens than it has of these.
_WORD = re.compile(r"[A-Za-z0-9]{2,}")


class _Config(Struct):
    context_length: int
    parallel: int | None = None


class _Instance(Struct):
    id: str
    config: _Config


class _Quantization(Struct):
    name: str | None = None


class _Reasoning(Struct):
    allowed_options: list[str] = []


class _Capabilities(Struct):
    vision: bool | None = None
    reasoning: _Reasoning = field(default_factory=_Reasoning)


class _Model(Struct):
    type: str
    key: str
    architecture: str | None = None
    quantization: _Quantization | None = None
    size_bytes: int | None = None
    max_context_length: int | None = None
    loaded_instances: list[_Instance] = []
    capabilities: _Capabilities = field(default_factory=_Capabilities)


class _Listing(Struct):
    models: list[_Model]


class _Loaded(Struct):
    instance_id: str
    load_config: _Config


class _Counts:
    """The token counts of recent prompts, which show when LM Studio has cut one.

    It drops the middle of a conversation that does not fit, and no request can forbid that. The only sign is a prompt
    counted as fewer tokens than it must have.
    """

    def __init__(self) -> None:
        self._earlier: deque[tuple[str, int]] = deque(maxlen=64)

    def at_least(self, text: str) -> int:
        """The fewest tokens that a prompt can have: those of the longest one it extends, and one for each new word."""
        extended = [(len(start), tokens) for start, tokens in self._earlier if text.startswith(start)]
        length, tokens = max(extended, default=(0, 0))
        return tokens + len(_WORD.findall(text, length))

    def check(self, text: str, tokens: int, *, fits: bool) -> None:
        if not fits and tokens < self.at_least(text):
            raise ContextFullError(f"LM Studio cut it down to {tokens:,} tokens")
        self._earlier.append((text, tokens))


class _Reader(CompatibleReader):
    def __init__(self, http: RuntimeHttp, limit: int | None, check: Callable[[int], None]) -> None:
        super().__init__(http)
        self._limit, self._check = limit, check

    def end(self) -> Done:
        finish, usage = super().end()
        if usage.prompt_tokens:
            self._check(usage.prompt_tokens)
        # It leaves the last token uncounted when it stops at the limit.
        if finish == "length" and self._limit and usage.completion_tokens == self._limit - 1:
            usage = msgspec.structs.replace(usage, completion_tokens=self._limit)
        return Done(finish, usage)


class LmStudio(Compatible):
    """LM Studio's server, which loads a model when it is asked to."""

    kind = "LM Studio"
    ports = (1234,)
    more_context = "Eject the model in LM Studio, and load it with a longer context"

    def __init__(self, http: RuntimeHttp) -> None:
        super().__init__(http)
        self._counts = _Counts()
        self._instance = ""

    async def recognise(self) -> bool:
        match await self.http.probe(_MODELS):
            case {"models": [] | [{"loaded_instances": _}, *_]}:
                return True
            case {"error": str(error)} if error.startswith("Unexpected endpoint"):
                raise RuntimeFailedError(
                    f"{short(self.http.url)} answers as LM Studio does, but has no {_MODELS}. "
                    "Check the address, or update LM Studio to 0.4 or later."
                )
        return False

    async def models(self) -> list[str]:
        return list(await self._by_name())

    async def describe(self, model: str, context: int | None) -> Served:
        if not (listed := (await self._by_name()).get(model)):
            raise RuntimeFailedError(f"{short(self.http.url)} has no model {model}. Choose one that it has.")
        loaded = [instance for instance in listed.loaded_instances if instance.id == model]
        instance = loaded[0] if loaded else await self._load(listed, context or DEFAULT_CONTEXT)
        self._instance = instance.id
        return Served(
            model=model,
            fingerprint=f"{listed.size_bytes} bytes" if listed.size_bytes else None,
            quant=listed.quantization.name if listed.quantization else None,
            architecture=listed.architecture or "",
            context=instance.config.context_length,
            slots=instance.config.parallel or 1,
            takes_strength=set(STRENGTHS) <= set(listed.capabilities.reasoning.allowed_options),
            vision=listed.capabilities.vision,
        )

    async def completion(self, served: Served, prompt: str, settings: RunSettings, seed: int) -> tuple[Request, Reader]:
        # Too much is not refused, but with no limit it could write on for ever, dropping the start as it goes.
        room = max((served.context or DEFAULT_CONTEXT) - self._counts.at_least(prompt), 1)
        body = self.options(served, settings, seed)
        body |= {"prompt": prompt, "max_tokens": min(settings.token_limit or room, room)}
        return self._checked(request("/v1/completions", body), prompt, served, settings)

    def chat(
        self, served: Served, conversation: Conversation, settings: RunSettings, seed: int
    ) -> tuple[Request, Reader]:
        limited = msgspec.structs.replace(settings, max_tokens=settings.token_limit or served.context)
        sent, _ = super().chat(served, conversation, limited, seed)
        outline = _outline(conversation, settings)
        return self._checked(sent, outline, served, settings, has_images=bool(conversation.images))

    def options(self, served: Served, settings: RunSettings, seed: int) -> Json:
        return super().options(served, settings, seed) | {"model": self._instance}

    def strength_options(self, strength: str) -> Json:
        return {"reasoning_effort": strength}

    def _checked(
        self, sent: Request, text: str, served: Served, settings: RunSettings, *, has_images: bool = False
    ) -> tuple[Request, Reader]:
        fits = not has_images and len(sent.body.encode()) < (served.context or 0)  # No token is shorter than a byte.
        return sent, _Reader(self.http, settings.token_limit, partial(self._counts.check, text, fits=fits))

    async def _by_name(self) -> dict[str, _Model]:
        """The language models, by the names that they answer to. A loaded one has the names of its instances."""
        listing = self.convert(await self.http.ask(_MODELS), _Listing).models
        return {
            name: model
            for model in sorted(listing, key=lambda model: not model.loaded_instances)
            if model.type == "llm"
            for name in [instance.id for instance in model.loaded_instances] or [model.key]
        }

    async def _load(self, model: _Model, context: int) -> _Instance:
        """Load a model with a stated context. Left to itself, LM Studio often chooses a short one."""
        self.http.on_wait("The runtime is loading its model")
        length = min(context, model.max_context_length or context)
        body = {"model": model.key, "context_length": length, "echo_load_config": True}
        reply = await self.http.ask(f"{_MODELS}/load", body, silence=600)
        if has(reply, "error"):
            raise self.http.fault(reply, 200)
        loaded = self.convert(reply, _Loaded)
        return _Instance(loaded.instance_id, loaded.load_config)


def _outline(conversation: Conversation, settings: RunSettings) -> str:
    """Text that stands for the chat prompt, which we cannot see.

    It has fewer words than the prompt, and extends an earlier outline only if the prompt extends the earlier prompt.
    """
    messages = conversation.messages
    last_user = max((place for place, message in enumerate(messages) if message.role == "user"), default=0)
    lines = [f"{hash(repr((conversation.tools, settings.strength)))}\n"]
    for place, message in enumerate(messages):
        # Some templates drop reasoning once the user has spoken again, and some drop text beside calls.
        maybe_dropped = bool(message.reasoning_content) and place < last_user
        text = "" if message.tool_calls else content_text(message)
        lines.append(f"{hash(repr((message, maybe_dropped)))} {text}\n")
    return "".join(lines)

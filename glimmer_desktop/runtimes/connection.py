"""One model on one server, ready to take turns."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import UNSET

from ..errors import BadInputError, RuntimeFailedError
from ..ledger.content import Blobs
from ..ledger.facts import Request, RunSettings, RuntimeFacts, Sampling
from ..protocol import template
from ..protocol.conversation import DEFAULT_STRENGTH, Conversation, Dialect, Strength
from ..protocol.forms import Form
from ..protocol.markers import BOS, PATCH, START, tokens_in_template
from ..protocol.render import render
from ..storage.preferences import SavedRuntime
from . import catalogue
from .address import BASIC, is_loopback, readings, short
from .failures import ConsentNeededError, ContextFullError, SilenceError
from .http import RuntimeHttp, Silence
from .images import embedded, reference
from .kinds import identify
from .sampling import with_choice
from .server import Chunk, Done, Prefill, Reader, Served, Server, request

# A cold load and a long prompt on a CPU are silent, and so is a chat endpoint while it holds back a call.
PATIENT = 1800.0
BETWEEN_TOKENS = 120.0
# How long the first request after a turn that was broken off may be silent, on a server that can hang then.
AFTER_A_BREAK = 15.0
# The address and name of each such model whose last turn was broken off.
_BROKEN_OFF: set[tuple[str, str]] = set()
# Each run has a new connection, and asking again would push the last prompt out of the server's cache.
_ADDS_BOS: dict[tuple[str | None, ...], bool] = {}


class _NoAnswerError(SilenceError):
    """No part of the reply came, so the request can be sent again."""


class Exchange(NamedTuple):
    """A request that is ready to send, with the reader for its reply."""

    request: Request
    reader: Reader
    dialect: Dialect
    # The call that the reply fills in, if we began one.
    form: Form | None = None
    # Has the bytes of the images that the request names, if it names any.
    blobs: Blobs | None = None


class Connection:
    """One model on one server: what is known of it, and the way to ask it for a turn."""

    def __init__(self, runtime: SavedRuntime, server: Server, served: Served, *, remote: bool) -> None:
        self.runtime = runtime
        self.server = server
        self.served = served
        kind = template.classify(served.template)
        muse = kind not in ("other", "unreported") or bool(served.has_framing)
        if served.has_framing is None:
            muse = muse or catalogue.is_muse(served.model, served.architecture)
        framing = () if muse else tokens_in_template(" ".join((served.template, *served.special_tokens)))
        self.facts = RuntimeFacts(
            kind=server.kind,
            url=server.http.url if runtime.url else "",
            remote=remote,
            version=served.version,
            model=served.model,
            fingerprint=served.fingerprint,
            quant=served.quant,
            context=min(filter(None, (served.context, runtime.context)), default=None),
            slots=served.slots,
            muse=muse,
            template=kind,
            template_sha256=template.digest(served.template) if served.template else None,
            control_tokens=(*framing, *served.image_markers),
            speculative=served.speculative,
            basic_authentication=server.http.key.startswith(BASIC) or UNSET,
            memory=served.memory or UNSET,
            vision=UNSET if served.vision is None else served.vision,
        )

    @property
    def dialect(self) -> Dialect:
        return self.runtime.dialect or ("atem" if self.facts.muse else "chat")

    @property
    def has_strength(self) -> bool:
        return self.dialect == "atem" or (self.facts.muse and self.served.takes_strength)

    @property
    def more_context(self) -> str:
        """The advice on how to give this model a longer context."""
        ours = not self.runtime.url or self.facts.context != self.served.context
        return "Set a larger context for this runtime (--context)" if ours else self.server.more_context

    @property
    def more_vision(self) -> str:
        """The advice on how to let this model see."""
        if self.served.vision is not False and not self.facts.sees:
            return "If this model can see, run the doctor, which tries whether an image arrives."
        if not self.runtime.url:
            if self.facts.muse:
                return "Switch Images on in the model's settings (setup --vision), which downloads its projector."
            return "If the model has a vision projector, put that file (mmproj) in the model's folder."
        return self.server.more_vision

    def settings(self, strength: Strength | None = None) -> RunSettings:
        """The settings of a run on this model: its dialect, its sampling and the user's limit."""
        starter = catalogue.is_starter(self.facts.model)
        own = catalogue.STARTER_SAMPLING if starter else self.served.sampling or Sampling()
        recommended = catalogue.GLIMMER_SAMPLING if self.facts.muse or self.has_strength else own
        return RunSettings(
            dialect=self.dialect,
            strength=(strength or DEFAULT_STRENGTH) if self.has_strength else None,
            sampling=with_choice(recommended, self.runtime.sampling),
            own_sampling=bool(self.runtime.sampling),
            max_tokens=self.runtime.max_tokens,
            # It tends to add a second call with invented arguments before the first result is in.
            first_call_only=starter,
        )

    def prompt(self, conversation: Conversation) -> str:
        if self.facts.template != "other-atem":
            return render(conversation)
        try:
            return template.render_served(self.served.template, conversation)
        except template.TemplateError as error:
            raise RuntimeFailedError(
                f"The template that the runtime serves could not be rendered ({error}). Use the chat dialect."
            ) from error

    async def count_tokens(self, prompt: str) -> int | None:
        tokens = await self.server.tokenize(self.served.model, prompt)
        return None if tokens is None else len(tokens)

    def dialect_for(self, conversation: Conversation, settings: RunSettings) -> Dialect:
        """The dialect of the next turn: the run's, or chat if the images cannot go in a raw prompt."""
        if settings.dialect == "chat" or not (images := conversation.images):
            return settings.dialect
        # A template that we do not know may write an image otherwise, or leave it out.
        has_places = self.facts.template != "other-atem" or self.prompt(conversation).count(PATCH) == len(images)
        return "atem" if self.server.takes_raw_images and has_places else "chat"

    async def prepare(
        self, conversation: Conversation, settings: RunSettings, seed: int, blobs: Blobs | None = None
    ) -> Exchange:
        """The request for the conversation's next turn. `blobs` has the bytes of its images."""
        settings = msgspec.structs.replace(settings, dialect=self.dialect_for(conversation, settings))
        if settings.values_only:
            exchange = await self._prepare_form(conversation, settings, seed)
        elif settings.dialect == "chat":
            exchange = Exchange(*self.server.chat(self.served, conversation, settings, seed), "chat")
        else:
            exchange = await self.prepare_raw(self.prompt(conversation), settings, seed, conversation.images)
        return exchange._replace(blobs=blobs or Blobs()) if conversation.images else exchange

    async def prepare_raw(self, prompt: str, settings: RunSettings, seed: int, images: Sequence[str] = ()) -> Exchange:
        sent = prompt.removeprefix(BOS) if await self._adds_bos() else prompt
        return Exchange(*await self._completion(sent, settings, seed, images), "atem")

    async def _completion(
        self, prompt: str, settings: RunSettings, seed: int, images: Sequence[str]
    ) -> tuple[Request, Reader]:
        sent, reader = await self.server.completion(self.served, prompt, settings, seed)
        if images:
            sent = request(sent.path, msgspec.json.decode(sent.body) | {"images": list(map(reference, images))})
        return sent, reader

    async def _prepare_form(self, conversation: Conversation, settings: RunSettings, seed: int) -> Exchange:
        """Ask for the values of the conversation's one tool, with as much of the call begun as the server allows."""
        server, tool, images = self.server, conversation.tools[0], conversation.images
        # Under a grammar no control token has to come back, so Glimmer's own markup does for either dialect.
        if settings.dialect == "atem" or (
            server.takes_grammar and self.facts.template in ("glimmer", "glimmer-launch")
        ):
            form = Form(tool, "atem", has_grammar=server.takes_grammar)
            sent, reader, *_ = await self.prepare_raw(self.prompt(conversation) + form.opening, settings, seed, images)
        elif prompt := await server.chat_prompt(self.served, conversation):
            form = Form(tool, "json", has_grammar=server.takes_grammar)
            sent, reader = await self._completion(prompt + form.opening, settings, seed, images)
        else:
            form = Form(tool, "schema")
            sent, reader = server.chat(self.served, form.without_tools(conversation), settings, seed)
        body = server.fill_in(msgspec.json.decode(sent.body), form)
        return Exchange(request(sent.path, body), reader, settings.dialect, form)

    async def generate(self, exchange: Exchange, on_chunk: Callable[[Chunk], None]) -> Done:
        """Send a request and hand over each chunk of the reply as it arrives."""
        model, patience = (self.server.http.url, self.served.model), self.runtime.timeout or PATIENT
        try:
            if model in _BROKEN_OFF:
                _BROKEN_OFF.remove(model)
                with suppress(_NoAnswerError):
                    return await self._stream(exchange, on_chunk, min(AFTER_A_BREAK, patience))
                self.server.http.on_wait("The runtime has stopped answering, so its model is loaded again")
                await self.server.unload(self.served.model)
            return await self._stream(exchange, on_chunk, patience)
        except BaseException:
            if self.server.hangs_after_a_break:
                _BROKEN_OFF.add(model)
            raise

    async def _stream(self, exchange: Exchange, on_chunk: Callable[[Chunk], None], first_within: float) -> Done:
        silence, answered = Silence(first_within), False

        def take(chunk: Chunk) -> None:
            if isinstance(chunk, str):
                silence.shorten(self.runtime.timeout or BETWEEN_TOKENS)
            elif isinstance(chunk, Prefill):
                self._require_room(chunk.total)
            on_chunk(chunk)

        def on_line(line: bytes) -> None:
            nonlocal answered
            if not answered:
                silence.limit, answered = self.runtime.timeout or PATIENT, True
            for chunk in exchange.reader.read(line):
                take(chunk)

        await exchange.reader.prime(take, first_within)
        sent = exchange.request
        if exchange.blobs:
            sent = embedded(sent, exchange.blobs, await self.server.image_marker(self.served.model))
        silence.heard()
        try:
            await self.server.http.stream(sent, on_line, silence)
        except SilenceError as error:
            if answered:
                raise
            raise _NoAnswerError(str(error)) from None
        finish, usage = exchange.reader.end()
        self._require_room(usage.prompt_tokens or 0)
        # More than fits means that the server shifted its context, or that the user set a shorter one.
        used = (usage.prompt_tokens or 0) + (usage.completion_tokens or 0)
        return Done("length" if self.facts.context and used > self.facts.context + 1 else finish, usage)

    def too_long(self, error: ContextFullError) -> str:
        """The message for a prompt that the user, not the model, made too long."""
        size = f" of {self.facts.context:,} tokens" if self.facts.context else ""
        return f"The prompt does not fit the context{size}: {error}. {self.more_context}."

    async def _adds_bos(self) -> bool:
        """Whether the server puts a BOS before a prompt. One that does not say is sent one token, and counts them."""
        if self.served.adds_bos is not None:
            return self.served.adds_bos
        model = (self.server.http.url, self.served.version, self.served.model, self.served.fingerprint)
        if model not in _ADDS_BOS:
            asked = await self.server.completion(self.served, START, RunSettings(max_tokens=1), 1)
            usage = (await self.generate(Exchange(*asked, "atem"), lambda chunk: None)).usage
            _ADDS_BOS[model] = (usage.prompt_tokens or 0) > 1
        return _ADDS_BOS[model]

    def _require_room(self, prompt_tokens: int) -> None:
        if self.facts.context and prompt_tokens >= self.facts.context:
            raise ContextFullError(f"it has {prompt_tokens:,} tokens")


def require_consent(url: str, allowed: Collection[str]) -> None:
    if not is_loopback(url) and not any(reading in allowed for reading in readings(url)):
        raise ConsentNeededError(url)


async def connect(runtime: SavedRuntime, http: RuntimeHttp, allowed: Collection[str] = ()) -> Connection:
    """Identify a runtime's server and choose its model. `allowed` holds the remote destinations agreed to."""
    require_consent(http.url, allowed)
    server = await identify(http)
    model = _choose(runtime.model if runtime.url else "", await server.models(), server)
    cloud = await server.cloud_host(model)
    if cloud and (destination := f"{model} (run by {cloud})") not in allowed:
        raise ConsentNeededError(destination)
    served = await server.describe(model, runtime.context)
    return Connection(runtime, server, served, remote=bool(cloud) or not is_loopback(http.url))


def _choose(wanted: str, models: list[str], server: Server) -> str:
    place = short(server.http.url)
    if not wanted:
        candidates = catalogue.muse_models(models) or models
        if len(candidates) == 1:
            return candidates[0]
        if not models:
            raise RuntimeFailedError(f"{place} has no model yet. Load or pull one, then try again.")
        raise BadInputError(f"{place} has several models; choose one (--model): {', '.join(models)}.")
    for model in sorted(models, key=lambda model: model != wanted):
        if wanted.lower() in (model.lower(), model.lower().removesuffix(":latest").removesuffix(".gguf")):
            return model
    if wanted.lower().endswith(("-cloud", ":cloud")):  # Ollama runs these without listing them.
        return wanted
    raise RuntimeFailedError(f"{place} has no model {wanted}. Choose one that it has: {', '.join(models) or 'none'}.")

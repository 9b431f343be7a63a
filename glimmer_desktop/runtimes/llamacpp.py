"""llama.cpp's llama-server."""

import re
import secrets
from collections.abc import Callable, Iterator
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from ..errors import RuntimeFailedError
from ..ledger.facts import Request, RunSettings, Sampling, Usage
from ..protocol import template
from ..protocol.conversation import Conversation, Json, Message
from ..protocol.forms import Form
from ..protocol.markers import FRAMING, START, defuse
from ..protocol.render import content_text
from .catalogue import quant_in
from .compatible import Compatible, PromptProgress, Timings, declared
from .failures import ContextFullError, RuntimeGoneError
from .http import RuntimeHttp, Silence
from .priming import CHECKPOINT_MARGIN, Priming
from .server import Chunk, Done, Logprob, Prefill, Reader, Served, has, request, tokens_of

# Where the user's last message and the answer go in a chat prompt. No template or other text has these.
_QUESTION, _ANSWER = secrets.token_hex(16), secrets.token_hex(16)
_VALUES = ("const", "default", "enum", "examples")
# A server started with other values would otherwise change the result unseen.
_OTHER_SAMPLERS_OFF = {
    "typical_p": 1.0,
    "top_n_sigma": -1.0,
    "xtc_probability": 0.0,
    "dry_multiplier": 0.0,
    "dynatemp_range": 0.0,
    "mirostat": 0,
}


class _Event(Struct):
    content: str = ""
    stop: bool = False
    stop_type: str = ""
    stopping_word: str = ""
    completion_probabilities: list[Logprob] | None = None
    truncated: bool = False
    timings: Timings | None = None
    prompt_progress: PromptProgress | None = None
    error: Any = None


class _Defaults(Struct):
    n_ctx: int | None = None
    params: Json | None = None


class _Modalities(Struct):
    vision: bool = False


class _Props(Struct):
    default_generation_settings: _Defaults
    total_slots: int = 1
    model_path: str = ""
    model_ftype: str | None = None
    chat_template: str = ""
    bos_token: str = ""
    eos_token: str = ""
    build_info: str = ""
    modalities: _Modalities = msgspec.field(default_factory=_Modalities)
    # Builds that do not report it have this one.
    media_marker: str = "<__media__>"


_EVENTS = msgspec.json.Decoder(_Event)


class _CompletionReader(Reader):
    def read(self, line: bytes) -> Iterator[Chunk]:
        if (data := self.event(line)) is None:
            return
        event = self.decode(data, _EVENTS)
        if event.error:
            raise self.http.fault(event.error)
        if progress := event.prompt_progress:
            yield Prefill(progress.processed, progress.total)
        self.tokens += tokens_of(event.completion_probabilities)
        # The server leaves a stop text out of the content, though the model wrote it.
        if written := event.content + event.stopping_word:
            yield written
        if event.stop:
            self.finish = "length" if event.stop_type == "limit" or event.truncated else "stop"
            if event.timings:
                self.usage = event.timings.usage()


class _PrimingReader(_CompletionReader):
    """A reader that primes the server first if that is due, and counts the primer's work as its turn's."""

    def __init__(self, server: "LlamaCpp", priming: Priming, body: Json, concurrency: int) -> None:
        super().__init__(server.http)
        self._server, self._priming, self._body, self._concurrency = server, priming, body, concurrency
        self._primer = Usage()

    async def prime(self, on_prefill: Callable[[Prefill], None], patience: float) -> None:
        opening = self._priming.take_opening(self._body["prompt"], self._concurrency)
        if opening is None:
            return
        try:
            await self._send_primer(opening, on_prefill, patience)
        except RuntimeGoneError:
            raise
        except ContextFullError:
            pass  # The request itself will say so, with the size of the whole prompt.
        except RuntimeFailedError:
            self._priming.note_refusal()

    async def _send_primer(self, opening: str, on_prefill: Callable[[Prefill], None], patience: float) -> None:
        rest = await self._server.tokenize(self._body["model"], self._body["prompt"].removeprefix(opening))
        if not rest or len(rest) <= CHECKPOINT_MARGIN:
            return
        reader, pauses = _CompletionReader(self.http), set[int]()

        def on_line(line: bytes) -> None:
            for chunk in reader.read(line):
                if isinstance(chunk, Prefill):
                    pauses.add(chunk.processed)
                    on_prefill(Prefill(chunk.processed, chunk.total - CHECKPOINT_MARGIN + len(rest)))

        primer = self._body | {"n_predict": 0, "prompt": [opening, *rest[:CHECKPOINT_MARGIN]]}
        await self.http.stream(request("/completion", primer), on_line, Silence(patience))
        self._primer = reader.end().usage
        self._priming.note_primer(opening, self._primer, pauses)

    def end(self) -> Done:
        finish, usage = super().end()
        self._priming.note_turn(self._body["prompt"], usage)
        if self._primer.prompt_tokens and usage.cached_tokens is not None:
            primed = self._primer.prompt_tokens - (self._primer.cached_tokens or 0)
            usage = msgspec.structs.replace(
                usage,
                cached_tokens=max(usage.cached_tokens - primed, 0),
                prefill_ms=(usage.prefill_ms or 0) + (self._primer.prefill_ms or 0),
            )
        return Done(finish, usage)


class LlamaCpp(Compatible):
    """llama-server, with one model or as a router of several."""

    kind = "llama.cpp"
    ports = (8080, 9931)
    glimmer_since = "b10353"
    more_context = "Start llama-server with a larger -c, or with fewer slots (-np), which divide it"
    more_cache = "Start llama-server with --swa-full, which costs some memory."
    takes_grammar = True
    takes_raw_images = True
    takes_images_in_results = True
    more_vision = "If the model has a vision projector, start llama-server with --mmproj and that file."

    def __init__(self, http: RuntimeHttp) -> None:
        super().__init__(http)
        self._router = False
        # For each model that has been described, if it is Glimmer.
        self._priming: dict[str, Priming] = {}
        # The last request to render a chat prompt, and the prompt.
        self._rendered: tuple[Json, str] = {}, ""

    async def recognise(self) -> bool:
        props = await self.http.probe("/props")
        if not has(props, "default_generation_settings"):
            return False
        self._router = props.get("role") == "router"
        return True

    async def models(self) -> list[str]:
        listing = await self.http.probe("/v1/models")
        if has(listing, "data"):
            return await super().models()
        return [_file_name((await self._props("")).model_path) or "default"]

    async def describe(self, model: str, context: int | None) -> Served:
        props = await self._props(model)
        framing = await self.tokenize(model, "".join(FRAMING))
        # conda-forge's builds all call themselves b1.
        build = re.match(r"b\d{3,}", props.build_info)
        slots = await self._slots(model)
        defaults = props.default_generation_settings.params or {}
        has_framing = None if framing is None else len(framing) == len(FRAMING)
        # The server names neither architecture nor window, so Glimmer is known by its tokens and its template.
        if has_framing and template.classify(props.chat_template) not in ("other", "unreported"):
            self._priming.setdefault(model, Priming())
        return Served(
            model=model,
            version=build[0] if build else None,
            fingerprint=await self._size(model),
            quant=quant_in(_file_name(props.model_path)) or props.model_ftype,
            context=props.default_generation_settings.n_ctx or None,
            slots=props.total_slots,
            template=props.chat_template,
            special_tokens=tuple(filter(None, (props.bos_token, props.eos_token))),
            has_framing=has_framing,
            adds_bos=await self.tokenize(model, "", add_special=True) != [],
            sampling=self.convert(
                {name: round(value, 4) for name, value in defaults.items() if isinstance(value, int | float)}, Sampling
            ),
            speculative=any(slot.get("speculative") for slot in slots) if slots else None,
            vision=props.modalities.vision,
            image_markers=(props.media_marker,) if _could_be_in_text(props.media_marker) else (),
        )

    async def completion(self, served: Served, prompt: str, settings: RunSettings, seed: int) -> tuple[Request, Reader]:
        body = self.options(served, settings, seed)
        del body["stream_options"]
        body |= {
            "n_predict": settings.token_limit or -1,
            # Otherwise the text of these tokens is dropped from the stream.
            "preserved_tokens": FRAMING,
            # Builds that read this make a checkpoint at the user's message. For the others, see `priming.py`.
            "message_delimiters": [{"role": "user", "delimiter": f"{START}user"}],
            "prompt": prompt,
        }
        if settings.reuse_cache and (priming := self._priming.get(served.model)):
            return request("/completion", body), _PrimingReader(self, priming, body, settings.concurrency)
        return request("/completion", body), _CompletionReader(self.http)

    def fill_in(self, body: Json, form: Form) -> Json:
        if form.style == "schema":
            return super().fill_in(body, form)
        return {"n_probs": 1, "grammar": form.grammar, "stop": form.stops} | body

    async def chat_prompt(self, served: Served, conversation: Conversation) -> str | None:
        """The server renders it once for all conversations that differ only in the text of their last message."""
        *earlier, last = (
            msgspec.structs.replace(message, content=content_text(message)) for message in conversation.messages
        )
        messages = (*earlier, Message(last.role, _QUESTION), Message("assistant", _ANSWER))
        body = {
            "model": served.model,
            "messages": self.messages(msgspec.structs.replace(conversation, messages=messages)),
            "tools": declared(conversation.tools, self.fit_schema),
            # Some builds refuse to go on with an answer while the model may think.
            "chat_template_kwargs": {"enable_thinking": False},
        }
        if self._rendered[0] != body:
            reply = await self.http.probe("/apply-template", body)
            self._rendered = body, str(reply["prompt"]) if has(reply, "prompt") else ""
        prompt, answer, _ = self._rendered[1].partition(_ANSWER)
        return prompt.replace(_QUESTION, str(last.content)) if answer and _QUESTION in prompt else None

    async def image_marker(self, model: str) -> str:
        """It is asked for each time, since the server draws another whenever it starts."""
        return (await self._props(model)).media_marker

    @staticmethod
    def fit_schema(schema: Any) -> Any:
        return _for_grammar(schema)

    def options(self, served: Served, settings: RunSettings, seed: int) -> Json:
        own = {"cache_prompt": settings.reuse_cache, "return_progress": True}
        return super().options(served, settings, seed) | _OTHER_SAMPLERS_OFF | own

    async def tokenize(self, model: str, text: str, *, add_special: bool = False) -> list[int] | None:
        reply = await self.http.probe("/tokenize", {"model": model, "content": text, "add_special": add_special})
        return self.convert(reply["tokens"], list[int]) if has(reply, "tokens") else None

    async def busy(self, model: str) -> bool | None:
        slots = await self._slots(model)
        return any(slot.get("is_processing") for slot in slots) if slots else None

    async def _props(self, model: str) -> _Props:
        # A router loads the model when it is first asked about it.
        return self.convert(await self.http.ask(self._about("/props", model), silence=600), _Props)

    async def _slots(self, model: str) -> list[Json]:
        slots = await self.http.probe(self._about("/slots", model))
        return self.convert(slots, list[Json]) if isinstance(slots, list) else []

    async def _size(self, model: str) -> str | None:
        match await self.http.probe("/v1/models"):
            case {"data": list(listing)}:
                for listed in listing:
                    match listed:
                        case {"id": name, "meta": {"size": size}} if name == model:
                            return f"{size} bytes"
        return None

    def _about(self, path: str, model: str) -> str:
        return f"{path}?model={quote(model)}" if self._router else path


def _for_grammar(schema: Any) -> Any:
    """A schema with each pattern that is not anchored at both ends moved into its description.

    The server makes a grammar of each schema, and refuses the whole request over such a pattern. The call is still
    validated by the pattern here.
    """
    if isinstance(schema, list):
        return list(map(_for_grammar, schema))
    if not isinstance(schema, dict):
        return schema
    kept = {word: value if word in _VALUES else _for_grammar(value) for word, value in schema.items()}
    if isinstance(pattern := kept.get("pattern"), str) and not (pattern.startswith("^") and pattern.endswith("$")):
        del kept["pattern"]
        kept["description"] = f"{kept.get('description', '')} It must match {pattern}".lstrip()
    return kept


def _could_be_in_text(marker: str) -> bool:
    """Whether `defuse` would leave this marker whole, as it may one that was set with LLAMA_MEDIA_MARKER."""
    return bool(marker) and defuse(marker) == marker


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # Splits on either slash, whichever system the server runs on.

"""llama.cpp's llama-server."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from ..ledger.facts import Request, RunSettings, Sampling
from ..protocol.conversation import Json
from ..protocol.markers import FRAMING, START
from .catalogue import quant_in
from .compatible import Compatible, PromptProgress, Timings
from .server import Chunk, Prefill, Reader, Served, has, request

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
    truncated: bool = False
    timings: Timings | None = None
    prompt_progress: PromptProgress | None = None
    error: Any = None


class _Defaults(Struct):
    n_ctx: int | None = None
    params: Json | None = None


class _Props(Struct):
    default_generation_settings: _Defaults
    total_slots: int = 1
    model_path: str = ""
    model_ftype: str | None = None
    chat_template: str = ""
    bos_token: str = ""
    eos_token: str = ""
    build_info: str = ""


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
        if event.content:
            yield event.content
        if event.stop:
            self.finish = "length" if event.stop_type == "limit" or event.truncated else "stop"
            if event.timings:
                self.usage = event.timings.usage()


class LlamaCpp(Compatible):
    """llama-server, with one model or as a router of several."""

    kind = "llama.cpp"
    ports = (8080, 9931)
    glimmer_since = "b10353"
    more_context = "Start llama-server with a larger -c, or with fewer slots (-np), which divide it"
    more_cache = "Start llama-server with --swa-full, which costs some memory."

    _router = False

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
        return Served(
            model=model,
            version=build[0] if build else None,
            fingerprint=await self._size(model),
            quant=quant_in(_file_name(props.model_path)) or props.model_ftype,
            context=props.default_generation_settings.n_ctx or None,
            slots=props.total_slots,
            template=props.chat_template,
            special_tokens=tuple(filter(None, (props.bos_token, props.eos_token))),
            has_framing=None if framing is None else len(framing) == len(FRAMING),
            adds_bos=await self.tokenize(model, "", add_special=True) != [],
            sampling=self.convert(
                {name: round(value, 4) for name, value in defaults.items() if isinstance(value, int | float)}, Sampling
            ),
            speculative=any(slot.get("speculative") for slot in slots) if slots else None,
        )

    async def completion(self, served: Served, prompt: str, settings: RunSettings, seed: int) -> tuple[Request, Reader]:
        body = self.options(served, settings, seed)
        del body["stream_options"]
        body |= {
            "n_predict": settings.token_limit or -1,
            # Otherwise the text of these tokens is dropped from the stream.
            "preserved_tokens": FRAMING,
            # Lets newer builds reuse the cache of a sliding-window model.
            "message_delimiters": [{"role": "user", "delimiter": f"{START}user"}],
            "prompt": prompt,
        }
        return request("/completion", body), _CompletionReader(self.http)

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


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # Splits on either slash, whichever system the server runs on.

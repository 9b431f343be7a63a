"""SGLang's OpenAI-style server."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from ..ledger.facts import RunSettings, Sampling
from ..protocol.conversation import Json
from .compatible import BATCH_SLOTS, Batching, BatchingReader, path_digest
from .failures import ContextFullError
from .http import RuntimeHttp
from .server import Chunk, Done, Reader, Served, has


class _Info(Struct):
    version: str | None = None
    frontend: str = ""
    model_path: str = ""
    quantization: str | None = None
    # Shorter than the model's context when its memory pool is.
    max_req_len: int | None = None
    max_req_input_len: int | None = None
    max_running_requests: int | None = None
    speculative_algorithm: str | None = None
    preferred_sampling_params: Json | str | None = None


class _Cached(Struct):
    device: int = 0
    host: int = 0
    storage: int | None = None


class _Drafts(Struct):
    spec_num_proposed_drafts: int | None = None
    spec_num_correct_drafts: int | None = None


class _Extension(Struct):
    cached_tokens_details: _Cached | None = None
    spec_tokens_details: _Drafts | None = None


class _Extended(Struct):
    sglext: _Extension | None = None


_EXTENDED = msgspec.json.Decoder(_Extended)


class _Reader(BatchingReader):
    def __init__(self, http: RuntimeHttp, limit: int | None, info: _Info) -> None:
        super().__init__(http, limit)
        self._info = info
        self._extension = _Extension()

    def read(self, line: bytes) -> Iterator[Chunk]:
        yield from super().read(line)
        if b'"sglext"' in line and (data := self.event(line)):
            self._extension = self.decode(data, _EXTENDED).sglext or self._extension

    def end(self) -> Done:
        finish, usage = super().end()
        longest = self._info.max_req_input_len
        if longest and (usage.prompt_tokens or 0) >= longest:  # --allow-auto-truncate cuts a prompt to this.
            raise ContextFullError(f"it has {longest:,} tokens or more")
        if cached := self._extension.cached_tokens_details:
            usage = msgspec.structs.replace(usage, cached_tokens=cached.device + cached.host + (cached.storage or 0))
        elif self._info.frontend == "python":  # This one is known to say nothing when it reused nothing.
            usage = msgspec.structs.replace(usage, cached_tokens=usage.cached_tokens or 0)
        if drafts := self._extension.spec_tokens_details:
            usage = msgspec.structs.replace(
                usage, drafted_tokens=drafts.spec_num_proposed_drafts, accepted_tokens=drafts.spec_num_correct_drafts
            )
        return Done(finish, usage)


class SgLang(Batching):
    """SGLang's server, whose memory pool can make its context shorter than the model's."""

    kind = "SGLang"
    ports = (30000,)
    glimmer_since = "0.5.18"
    more_context = "Start SGLang with a larger --context-length, or with more memory for it (--mem-fraction-static)"
    more_cache = "Start SGLang without --disable-radix-cache."
    owner = "sglang"

    _info = _Info()

    async def describe(self, model: str, context: int | None) -> Served:
        served = await super().describe(model, context)
        self._info = info = self.convert(await self.http.probe("/server_info") or {}, _Info)
        about = await self.http.probe("/model_info")
        return msgspec.structs.replace(
            served,
            vision=about["has_image_understanding"] is True if has(about, "has_image_understanding") else None,
            version=info.version,
            fingerprint=path_digest(info.model_path) if info.model_path else None,
            quant=info.quantization,
            context=info.max_req_len or served.context,
            slots=min(info.max_running_requests or BATCH_SLOTS, BATCH_SLOTS),
            adds_bos=await self.tokenize(model, "", add_special=True) != [],
            sampling=self._sampling(info.preferred_sampling_params),
            speculative=bool(info.speculative_algorithm) if info.version else None,
        )

    def options(self, served: Served, settings: RunSettings, seed: int) -> Json:
        return super().options(served, settings, seed) | {
            "top_k": settings.sampling.top_k or -1,  # 0 is refused.
            # `usage` counts cached tokens only with --enable-cache-report.
            "return_cached_tokens_details": True,
            "return_spec_tokens_details": True,
        }

    def usable_context(self, served: Served) -> int | None:
        # A few tokens short of the context, and short of what a draft model reserves.
        return self._info.max_req_input_len or super().usable_context(served)

    def reader(self, served: Served, settings: RunSettings) -> Reader:
        return _Reader(self.http, settings.token_limit, self._info)

    async def busy(self, model: str) -> bool | None:
        reply = await self.http.probe("/v1/loads?include=core")
        loads = self.convert(reply["loads"], list[Json]) if has(reply, "loads") else []
        return any(load.get("num_running_reqs") for load in loads) if loads else None

    def _sampling(self, preferred: Json | str | None) -> Sampling | None:
        if not isinstance(preferred, dict):
            return None
        given = {name: value for name, value in preferred.items() if value is not None}
        sampling = self.convert(given | {"repeat_penalty": given.get("repetition_penalty", 1.0)}, Sampling)
        return msgspec.structs.replace(sampling, top_k=max(sampling.top_k, 0))

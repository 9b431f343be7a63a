"""vLLM's OpenAI-style server."""

from contextlib import suppress

import msgspec

from ..errors import RuntimeFailedError
from ..ledger.facts import Request, RunSettings
from ..protocol.conversation import Json
from .compatible import Batching
from .http import PROBE_SILENCE, Silence
from .images import BLANK, data_url
from .server import Served, has

_RUNNING = "vllm:num_requests_running"
# Listed only when there is a draft model.
_DRAFTS = "vllm:spec_decode_num_drafts_total"


class Vllm(Batching):
    """vLLM's server, with either of its front ends."""

    kind = "vLLM"
    ports = (8000,)
    glimmer_since = "0.28.0"
    more_context = "Start vLLM with a larger --max-model-len"
    more_cache = "Start vLLM with --enable-prefix-caching."
    owner = "vllm"
    reasoning_field = "reasoning"

    async def describe(self, model: str, context: int | None) -> Served:
        served = await super().describe(model, context)
        version = await self.http.probe("/version")
        tokenizer = await self.http.probe("/tokenizer_info")  # Only with --enable-tokenizer-info-endpoint.
        template = tokenizer["chat_template"] if has(tokenizer, "chat_template") else None
        metrics = await self._metrics()
        return msgspec.structs.replace(
            served,
            version=str(version["version"]) if has(version, "version") else None,
            template=template if isinstance(template, str) else "",
            adds_bos=False,
            vision=await self._counts_an_image(model) or None,
            speculative=_DRAFTS in metrics if _RUNNING in metrics else None,
        )

    def completion_options(self, served: Served, settings: RunSettings, seed: int) -> Json:
        # We write the BOS, so there is one whatever the tokenizer would do.
        return super().completion_options(served, settings, seed) | {"add_special_tokens": False}

    async def busy(self, model: str) -> bool | None:
        running = (await self._metrics()).get(_RUNNING)
        return None if running is None else running > 0

    async def _counts_an_image(self, model: str) -> bool:
        """Whether its tokenizer gives an image tokens. It does not say if a model sees, but refuses one that cannot."""
        text = {"type": "text", "text": "This."}
        image = {"type": "image_url", "image_url": {"url": data_url(BLANK.data)}}
        counts = []
        for content in ([image, text], [text]):
            reply = await self.http.probe(
                "/tokenize", {"model": model, "messages": [{"role": "user", "content": content}]}, silence=120
            )
            if not has(reply, "count"):
                return False
            counts.append(self.convert(reply["count"], int))
        return counts[0] > counts[1]

    async def _metrics(self) -> dict[str, float]:
        """The metrics that we read, each summed over the engines. `/load` is JSON, but says 0 unless a flag is set."""
        totals: dict[str, float] = {}

        def add(line: bytes) -> None:
            sample, _, value = line.decode(errors="replace").rpartition(" ")
            if (name := sample.partition("{")[0]) in (_RUNNING, _DRAFTS):
                totals[name] = totals.get(name, 0) + float(value)

        with suppress(RuntimeFailedError, ValueError):
            await self.http.stream(Request("/metrics", ""), add, Silence(PROBE_SILENCE))
        return totals

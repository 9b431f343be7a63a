"""What must be the same for two runs to be trials of one thing."""

import msgspec
from msgspec import Struct

from ..protocol.conversation import Dialect, Strength
from .facts import GUARD_VERSION, AddedText, RunSettings, RuntimeFacts, Sampling
from .identity import identity_of
from .spelling import spellings_of


class Configuration(Struct, frozen=True, kw_only=True):
    """A model, its runtime and their settings. A new field needs a default, which keeps earlier ids as they are."""

    model: str
    fingerprint: str | None
    quant: str | None
    template_sha256: str | None
    runtime: str
    version: str | None
    url: str
    speculative: bool
    dialect: Dialect
    context: int | None
    max_tokens: int | None
    sampling: Sampling
    strength: Strength | None
    first_call_only: bool
    guard: bool
    guard_version: int = 1
    # The digest of the text that was added to the system prompt. Labels go into exports that may hold no text.
    added_system: str | None = None
    kv_cache: str | None = None
    gpu_layers: int | None = None

    @classmethod
    def of(cls, facts: RuntimeFacts, settings: RunSettings) -> "Configuration":
        return cls(
            model=facts.model,
            fingerprint=facts.fingerprint,
            quant=facts.quant,
            template_sha256=facts.template_sha256,
            runtime=facts.kind,
            version=facts.version,
            url=spellings_of(facts.url)[0],
            speculative=bool(facts.speculative),
            dialect=settings.dialect,
            context=facts.context,
            max_tokens=settings.max_tokens,
            sampling=settings.sampling,
            strength=settings.strength,
            first_call_only=settings.first_call_only,
            guard=settings.guard,
            guard_version=settings.guard_version or 1,
            added_system=settings.added_system.digest if settings.added_system else None,
            kv_cache=facts.kv_cache or None,
            gpu_layers=None if facts.gpu_layers is msgspec.UNSET else facts.gpu_layers,
        )

    def guarded(self, guard: bool) -> "Configuration":
        """This configuration with today's guard, or with none."""
        return msgspec.structs.replace(self, guard=guard, guard_version=GUARD_VERSION if guard else 1)

    def adding(self, text: str) -> "Configuration":
        """This configuration with this text added to the system prompt, or with empty text none."""
        return msgspec.structs.replace(self, added_system=AddedText.of(text).digest if text else None)

    @property
    def id(self) -> str:
        return identity_of(self, 8)

    def spellings(self) -> list["Configuration"]:
        """This configuration under each spelling of its address, its own first. Each once had an id of its own."""
        return [msgspec.structs.replace(self, url=url) for url in spellings_of(self.url)]

    def differences(self, other: "Configuration") -> dict[str, tuple[object, object]]:
        mine, theirs = msgspec.structs.asdict(self), msgspec.structs.asdict(other)
        return {name: (value, theirs[name]) for name, value in mine.items() if value != theirs[name]}

    def __str__(self) -> str:
        return " · ".join(self.label_parts)

    @property
    def label_parts(self) -> list[str]:
        guard = "guard on" if self.guard_version == GUARD_VERSION else "earlier guard"
        parts = (
            self.model or "no model",
            self.quant if self.quant and self.quant.lower() not in self.model.lower() else None,
            self.strength,
            f"{self.runtime} at {self.url.removeprefix('http://')}" if self.url else f"built-in {self.runtime}",
            self.dialect,
            f"{self.context // 1024}k" if self.context and self.context >= 1024 else None,
            f"at most {self.max_tokens:,} tokens" if self.max_tokens else None,
            f"{self.kv_cache} cache" if self.kv_cache else None,
            None if self.gpu_layers is None else f"GPU layers {self.gpu_layers}",
            "speculative" if self.speculative else None,
            guard if self.guard else None,
            added_text_name(self.added_system) if self.added_system else None,
        )
        return list(filter(None, parts))


def added_text_name(digest: str) -> str:
    """What a label calls the added system text that has this digest."""
    return f"system text {digest[:6]}"
